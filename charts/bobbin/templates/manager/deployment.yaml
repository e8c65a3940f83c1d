apiVersion: apps/v1
kind: Deployment
{{ include "bobbin.metadata" (list $ "bobbin") }}
    app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{ include "bobbin.deploymentSpec" (dict "root" $ "component" "operator" "account" "bobbin" "values" .Values.operator) }}
      containers:
      - name: operator
        image: {{ include "bobbin.image" (list .Values.image .Chart.AppVersion) | quote }}
        imagePullPolicy: {{ .Values.image.pullPolicy }}
        args:
        - --leader-elect
        - --leader-election-namespace=$(POD_NAMESPACE)
        - --service-namespace=$(POD_NAMESPACE)
        - --advertise-address=$(POD_IP)
        - --cert-dir=/var/run/bobbin
        - --webhook-bind-address=:9443
        - --extender-bind-address=:9444
        - --metrics-bind-address=:8443
        - --health-probe-bind-address=:8081
        - --zap-log-level={{ .Values.operator.logLevel }}
        {{- range .Values.operator.extraArgs }}
        - {{ quote . }}
        {{- end }}
        env:
        - name: POD_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
        - name: POD_IP
          valueFrom: {fieldRef: {fieldPath: status.podIP}}
        ports:
        - {name: webhook, containerPort: 9443}
        - {name: extender, containerPort: 9444}
        - {name: metrics, containerPort: 8443}
        - {name: health, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          timeoutSeconds: 5
          failureThreshold: 6
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 2
          timeoutSeconds: 5
        lifecycle:
          # The webhook fails closed, so it serves until its Service has dropped this pod.
          preStop: {sleep: {seconds: 5}}
        volumeMounts:
        - {name: certs, mountPath: /var/run/bobbin}
        {{- include "bobbin.container" .Values.operator | nindent 8 }}
      volumes:
      - name: certs
        emptyDir: {medium: Memory, sizeLimit: 1Mi}
