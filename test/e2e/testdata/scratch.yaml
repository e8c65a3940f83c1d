# Each member writes to an ephemeral volume, whose claim binds on first use.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: scratch
spec:
  maxAttempts: 1
  requests:
  - name: workers
    count: 2
    maxAttempts: 1
    minCount: 2
    template:
      spec:
        volumes:
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [touch, /scratch/written]
          volumeMounts:
          - {name: scratch, mountPath: /scratch}
          resources: {requests: {cpu: 10m}}
