apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/bobbin.dev_applications.yaml
- bases/bobbin.dev_containerallocations.yaml
- bases/bobbin.dev_queues.yaml
