# For the Prometheus Operator and Grafana. Not part of ../default.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- monitor.yaml
- alerts.yaml
- dashboard.yaml
