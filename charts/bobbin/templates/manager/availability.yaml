{{ include "bobbin.disruptionBudget" (list $ "bobbin" "operator") }}
---
# A burst of pod writes must not queue ahead of a lease's renewal.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
{{ include "bobbin.clusterMetadata" "bobbin-leader-election" }}
spec:
  priorityLevelConfiguration: {name: leader-election}
  matchingPrecedence: 200
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects:
    {{- range list "bobbin" "bobbin-delegate" }}
    - kind: ServiceAccount
      serviceAccount: {name: {{ . }}, namespace: {{ $.Release.Namespace | quote }}}
    {{- end }}
    resourceRules:
    - apiGroups: [coordination.k8s.io]
      resources: [leases]
      verbs: [get, create, update]
      namespaces: [{{ .Release.Namespace | quote }}]
{{- if .Values.priorityClass.create }}
---
# The highest priority that is not the system's.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
{{ include "bobbin.clusterMetadata" (quote .Values.priorityClass.name) }}
value: 1000000000
description: Bobbin's operator and delegate scheduler. Not for workloads.
{{- end }}
