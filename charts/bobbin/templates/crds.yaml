{{- /* As templates the CRDs follow upgrades, which those in a chart's crds/ do not. */ -}}
{{- if .Values.crds.install }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
{{- include "bobbin.files" (list $ "files/crd/*.yaml" (dict "annotations" $keep "labels" (dict "app.kubernetes.io/component" "crd"))) }}
{{- end }}
