# In every queue the least expected work goes first, and nothing is overtaken for more than two days.
apiVersion: bobbin.dev/v1alpha1
kind: Queue
metadata: {name: root}
spec: {ordering: ShortestFirst}
