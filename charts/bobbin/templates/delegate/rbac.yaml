apiVersion: v1
kind: ServiceAccount
{{ include "bobbin.metadata" (list $ "bobbin-delegate") }}
{{- /* The cluster's own roles follow what each version of kube-scheduler needs. */}}
{{- $account := list (dict "kind" "ServiceAccount" "name" "bobbin-delegate" "namespace" .Release.Namespace) }}
{{- include "bobbin.clusterRoleBinding" (list "bobbin-delegate" "system:kube-scheduler" $account) }}
{{- include "bobbin.clusterRoleBinding" (list "bobbin-delegate-volumes" "system:volume-scheduler" $account) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "bobbin.metadata" (list $ "bobbin-delegate") }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [bobbin-delegate]
  verbs: [get, update]
---
{{ include "bobbin.roleBinding" (list $ "bobbin-delegate" "bobbin-delegate") }}
