apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bobbin.clusterMetadata" "bobbin-viewer" }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [bobbin.dev]
  resources: [applications, containerallocations, containerallocations/scale, queues]
  verbs: [get, list, watch]
---
# Status is the operator's alone: the ledger is rebuilt from it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bobbin.clusterMetadata" "bobbin-editor" }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [bobbin.dev]
  resources: [applications, containerallocations]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [bobbin.dev]
  resources: [containerallocations/scale]
  verbs: [get, update, patch]
- apiGroups: [bobbin.dev]
  resources: [queues]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bobbin.clusterMetadata" "bobbin-queue-viewer" }}
rules:
- apiGroups: [bobbin.dev]
  resources: [queues]
  verbs: [get, list, watch]
---
# The verb administer passes every queue's access rules and Bobbin's admission guards.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bobbin.clusterMetadata" "bobbin-administrator" }}
rules:
- apiGroups: [bobbin.dev]
  resources: [queues]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection, administer]
- apiGroups: [bobbin.dev]
  resources: [applications, containerallocations]
  verbs: [get, list, watch, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "bobbin.clusterMetadata" "bobbin-metrics-reader" }}
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
{{- range $role, $subjects := dict "bobbin-queue-viewer" .Values.rbac.queueViewers "bobbin-administrator" .Values.rbac.administrators "bobbin-metrics-reader" .Values.rbac.metricsReaders }}
{{- include "bobbin.clusterRoleBinding" (list $role $role $subjects) }}
{{- end }}
