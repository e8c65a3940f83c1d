# A notebook with 20Gi of a GPU that others share. On a GPU of 80Gi its queue is charged a quarter of one.
# It needs Kubernetes 1.36, and a DRA driver whose devices have allowMultipleAllocations and the capacity memory.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: gpu-20gi
spec:
  spec:
    devices:
      requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.nvidia.com
          capacity:
            requests: {memory: 20Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: notebook
spec:
  schedulerName: bobbin
  resourceClaims:
  - {name: gpu, resourceClaimTemplateName: gpu-20gi}
  containers:
  - name: notebook
    image: quay.io/jupyter/pytorch-notebook:cuda12-latest
    command: [start-notebook.py]
    resources:
      requests: {cpu: 2, memory: 8Gi}
      claims: [{name: gpu}]
