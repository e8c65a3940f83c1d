{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "bobbin.metadata" (list $ "bobbin") }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "bobbin.selector" "metrics" | nindent 6 }}
  endpoints:
  - port: https
    scheme: https
    interval: {{ .interval }}
    bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
    tlsConfig:
      # One certificate serves the webhook and the metrics.
      serverName: bobbin-webhook.{{ $.Release.Namespace }}.svc
      ca:
        secret: {name: bobbin-certs, key: ca.crt}
{{- end }}
{{- end }}
