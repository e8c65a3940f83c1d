apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: hello
spec:
  requests:
  - name: workers
    count: 3
    template:
      spec:
        containers:
        - name: main
          image: busybox
          command: [echo, "hello from $(BOBBIN_INDEX) of $(BOBBIN_COUNT)"]
          resources:
            requests: {cpu: 0.5, memory: 64Mi}
