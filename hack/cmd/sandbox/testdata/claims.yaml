# A Job whose pods each get a volume that binds on first use, and one GPU through DRA.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu}
spec:
  spec:
    devices:
      requests:
      - {name: gpu, exactly: {deviceClassName: gpu.sandbox.bobbin.dev}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: claims}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      schedulerName: bobbin
      restartPolicy: Never
      resourceClaims:
      - {name: gpu, resourceClaimTemplateName: one-gpu}
      volumes:
      - name: scratch
        ephemeral:
          volumeClaimTemplate:
            spec: {storageClassName: zonal, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      containers:
      - name: main
        image: busybox
        command: [sleep, "5"]
        volumeMounts:
        - {name: scratch, mountPath: /scratch}
        resources:
          requests: {cpu: 1}
          claims: [{name: gpu}]
