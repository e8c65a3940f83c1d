apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata: {name: root.batch}
spec: {capacity: 50%, preemptible: false}
---
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata: {name: root.adhoc}
spec: {capacity: 50%}
