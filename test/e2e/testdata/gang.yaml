# One member must reach the other by name.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: gang
spec:
  maxAttempts: 1
  requests:
  - name: workers
    count: 2
    maxAttempts: 1
    minCount: 2
    template:
      spec:
        topologySpreadConstraints:
        - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
        containers:
        - name: main
          image: localhost/busybox:e2e
          command:
          - sh
          - -c
          - |
            if [ "$BOBBIN_INDEX" = 0 ]; then nc -l -p 7000 -e echo hello; exit; fi
            until nc "$BOBBIN_LEADER_HOST" 7000 | grep hello; do sleep 0.2; done
          resources: {requests: {cpu: 10m}}
