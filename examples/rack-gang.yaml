# Four workers that must share a rack. The nodes need the label rack.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: train-in-a-rack
spec:
  requests:
  - name: workers
    count: 4
    topology: {required: rack}
    template:
      spec:
        tolerations:
        - {key: nvidia.com/gpu, operator: Exists}
        containers:
        - name: main
          image: busybox
          command: [sleep, "120"]
          resources:
            limits: {nvidia.com/gpu: 8}
