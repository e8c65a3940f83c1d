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
# A Job or a Spark job names its clean-up by a PodTemplate, which Kubernetes' own roles leave out.
- apiGroups: [""]
  resources: [podtemplates]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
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
---
# The CLI reads the lease to tell a user that the operator is down.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "bobbin.metadata" (list $ "bobbin-lease-viewer") }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [bobbin]
  verbs: [get]
{{- with concat (.Values.rbac.queueViewers | default list) (.Values.rbac.administrators | default list) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "bobbin.metadata" (list $ "bobbin-lease-viewer") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: bobbin-lease-viewer}
subjects:
{{ toYaml . }}
{{- end }}
{{- range $role, $subjects := dict "bobbin-queue-viewer" .Values.rbac.queueViewers "bobbin-administrator" .Values.rbac.administrators "bobbin-metrics-reader" .Values.rbac.metricsReaders }}
{{- include "bobbin.clusterRoleBinding" (list $role $role $subjects) }}
{{- end }}
