apiVersion: v1
kind: Namespace
metadata:
  name: bobbin-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
