{{/* The labels that select one component's pods. Takes the component's name. */}}
{{- define "bobbin.selector" -}}
app.kubernetes.io/name: bobbin
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* A cluster-scoped object's metadata. Takes its name. */}}
{{- define "bobbin.clusterMetadata" -}}
metadata:
  name: {{ . }}
  labels:
    app.kubernetes.io/name: bobbin
{{- end }}

{{/* A namespaced object's metadata. Takes (list $ name). More labels may follow it. */}}
{{- define "bobbin.metadata" -}}
metadata:
  name: {{ last . }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: bobbin
{{- end }}

{{/* An image reference. Takes (list image-values default-tag). */}}
{{- define "bobbin.image" -}}
{{- $image := first . -}}
{{ $image.repository }}:{{ $image.tag | default (last .) }}{{ with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* Binds a ClusterRole. Takes (list binding-name role-name subjects). */}}
{{- define "bobbin.clusterRoleBinding" -}}
{{- if last . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "bobbin.clusterMetadata" (first .) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ index . 1 | quote }}}
subjects:
{{ toYaml (last .) }}
{{- end }}
{{- end }}

{{/* Binds a Role to a ServiceAccount. Takes (list $ role-name account-name). */}}
{{- define "bobbin.roleBinding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "bobbin.metadata" (list (first .) (last .)) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ index . 1 }}}
subjects:
- {kind: ServiceAccount, name: {{ last . }}, namespace: {{ (first .).Release.Namespace | quote }}}
{{- end }}

{{/*
A Deployment's spec, as far as its pod's containers, for the operator and the delegate alike.
Takes a dict of root, component, account, values and annotations.
*/}}
{{- define "bobbin.deploymentSpec" -}}
{{- $selector := include "bobbin.selector" .component -}}
spec:
  replicas: {{ .values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (fromYaml $selector) (.values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with merge (.annotations | default dict) (.values.podAnnotations | default dict) }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .account }}
      priorityClassName: {{ .root.Values.priorityClass.name | quote }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
      - topologyKey: {{ . }}
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys: [pod-template-hash]
        labelSelector:
          matchLabels:
            {{- $selector | nindent 12 }}
      {{- end }}
      {{- range $field, $value := merge (pick .values "nodeSelector" "tolerations" "affinity") (pick .root.Values "imagePullSecrets") }}
      {{- if $value }}
      {{ $field }}:
        {{- toYaml $value | nindent 8 }}
      {{- end }}
      {{- end }}
{{- end }}

{{/* What the two containers share. Takes the component's values. */}}
{{- define "bobbin.container" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- with .resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* Lets a drain take one of a component's pods at a time. Takes (list $ name component). */}}
{{- define "bobbin.disruptionBudget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "bobbin.metadata" (initial .) }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "bobbin.selector" (last .) | nindent 6 }}
{{- end }}

{{/*
The manifests under files/ that match a pattern, moved to the release's namespace.
Takes (list $ pattern metadata-to-add).
*/}}
{{- define "bobbin.files" -}}
{{- $root := first . }}
{{- $metadata := merge (dict "labels" (dict "app.kubernetes.io/name" "bobbin")) (last .) }}
{{- range $path, $_ := $root.Files.Glob (index . 1) }}
{{- range regexSplit "(?m)^---$" ($root.Files.Get $path) -1 }}
{{- with fromYaml . }}
---
{{ merge . (dict "metadata" (deepCopy $metadata)) | toJson | replace "bobbin-system" $root.Release.Namespace | fromJson | toYaml }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
