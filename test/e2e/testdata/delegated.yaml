# An inline disk sends this pod through the delegate. No container mounts it, so the kubelet never looks for it.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: delegated
spec:
  maxAttempts: 1
  requests:
  - name: workers
    count: 1
    maxAttempts: 1
    template:
      spec:
        volumes:
        - name: disk
          iscsi: {targetPortal: 127.0.0.1, iqn: "iqn.2001-04.com.example:disk", lun: 0, readOnly: true}
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: ["true"]
          resources: {requests: {cpu: 10m}}
