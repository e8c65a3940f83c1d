{{- /* As templates the CRDs follow upgrades, which those in a chart's crds/ do not. */ -}}
{{- if .Values.crds.install }}
{{- include "bobbin.files" (list $ "files/crd/*.yaml" (dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false")) }}
{{- end }}
