apiVersion: v1
kind: ServiceAccount
{{ include "bobbin.metadata" (list $ "bobbin") }}
{{- include "bobbin.clusterRoleBinding" (list "bobbin" "bobbin" (list (dict "kind" "ServiceAccount" "name" "bobbin" "namespace" .Release.Namespace))) }}
---
{{ include "bobbin.roleBinding" (list $ "bobbin" "bobbin") }}
