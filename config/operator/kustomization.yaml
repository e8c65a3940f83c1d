# All but the CRDs, so that deleting it keeps every Queue and Application.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- ../rbac
- ../manager
- ../delegate
- ../webhook
- ../policy
