# A master that sizes its own map and reduce waves, crashes once, carries on, and is cleaned up after.
# The sandbox runs the program from examples/wordcount directly, and its pods share one directory.
# On a real cluster, build that program into an image and give every pod the same volume as -scratch.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: wordcount
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: wordcount
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: bobbin-master}
subjects:
- {kind: ServiceAccount, name: wordcount}
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: wordcount
spec:
  queue: root.analytics
  master:
    keepContainers: true
    template:
      spec:
        serviceAccountName: wordcount
        containers:
        - name: master
          image: wordcount
          command: [wordcount, master, -crash-once]
          resources:
            requests: {cpu: 0.5, memory: 128Mi}
  requests:
  - name: workers
    count: 0 # Only a template: the master decides how many.
    template:
      spec:
        containers:
        - name: worker
          image: wordcount
          command: [wordcount]
          resources:
            requests: {cpu: 1, memory: 256Mi}
  cleanup:
    template:
      spec:
        containers:
        - name: cleanup
          image: wordcount
          command: [wordcount, cleanup]
          resources:
            requests: {cpu: 0.25, memory: 64Mi}
