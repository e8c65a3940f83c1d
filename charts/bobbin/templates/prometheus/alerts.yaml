{{- with .Values.monitoring.alerts }}
{{- if .enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "bobbin.metadata" (list $ "bobbin") }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- $.Files.Get "monitoring/alerts.yaml" | trim | nindent 2 }}
{{- end }}
{{- end }}
