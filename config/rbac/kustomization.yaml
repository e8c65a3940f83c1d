apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- role.yaml
- master_role.yaml
- operator.yaml
- user_roles.yaml
