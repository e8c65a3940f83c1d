{{- with .Values.monitoring.dashboard }}
{{- if .enabled -}}
apiVersion: v1
kind: ConfigMap
{{ include "bobbin.metadata" (list $ "bobbin-dashboard") }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  bobbin.json: |
    {{- $.Files.Get "monitoring/dashboard.json" | trim | nindent 4 }}
{{- end }}
{{- end }}
