# Failures that only a container runtime shows.
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: no-image
spec:
  maxAttempts: 1
  startTimeoutSeconds: 8
  master:
    template:
      spec:
        containers:
        - name: main
          image: localhost/absent:e2e
          imagePullPolicy: Never
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: no-secret
spec:
  maxAttempts: 1
  startTimeoutSeconds: 8
  master:
    template:
      spec:
        containers:
        - name: main
          image: localhost/busybox:e2e
          envFrom: [{secretRef: {name: absent}}]
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: no-program
spec:
  maxAttempts: 1
  master:
    template:
      spec:
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [absent]
---
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: no-memory
spec:
  maxAttempts: 1
  master:
    template:
      spec:
        containers:
        - name: main
          image: localhost/busybox:e2e
          command: [sh, -c, sleep 1; exec dd if=/dev/zero of=/dev/null bs=128M count=1]
          resources: {limits: {memory: 32Mi}}
