# The example master. It crashes once, and its second attempt takes the workers over.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: wordcount
spec:
  master:
    keepContainers: true
    template:
      spec:
        volumes: &volumes
        - {name: scratch, hostPath: {path: /run/wordcount, type: DirectoryOrCreate}}
        containers:
        - &container
          name: main
          image: localhost/wordcount:e2e
          command: [wordcount, master, -crash-once]
          resources: {requests: {cpu: 400m}}
          volumeMounts: [{name: scratch, mountPath: /tmp}]
  requests:
  - name: workers
    count: 0
    template:
      spec:
        volumes: *volumes
        containers:
        - {<<: *container, command: [wordcount]}
  cleanup:
    template:
      spec:
        volumes: *volumes
        containers:
        - {<<: *container, command: [wordcount, cleanup]}
