# A Job whose pods have an inline disk, which Bobbin leaves to the delegate.
apiVersion: batch/v1
kind: Job
metadata: {name: inline-disk}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      schedulerName: bobbin
      restartPolicy: Never
      volumes:
      - name: disk
        iscsi: {targetPortal: 127.0.0.1, iqn: "iqn.2001-04.com.example:disk", lun: 0, readOnly: true}
      containers:
      - name: main
        image: busybox
        command: ["true"]
        resources: {requests: {cpu: 1}}
