# What a master needs in order to ask for containers and learn what became of them.
# Bind it with a RoleBinding, in the application's namespace, to the master's service account.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: bobbin-master
rules:
- apiGroups: [bobbin.dev]
  resources: [containerallocations]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [bobbin.dev]
  resources: [containerallocations/scale]
  verbs: [get, update, patch]
- apiGroups: [bobbin.dev]
  resources: [applications]
  verbs: [get]
