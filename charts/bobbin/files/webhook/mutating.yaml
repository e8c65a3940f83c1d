# One call for each new Application or adopted pod. The webhook fails closed, so the match
# conditions keep everything that is not Bobbin's, and Bobbin's own writes, away from it.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: bobbin
webhooks:
- name: submit.applications.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /submit-application}
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 20
  rules:
  - apiGroups: [bobbin.dev]
    apiVersions: [v1alpha1]
    resources: [applications]
    operations: [CREATE]
- name: submit.pods.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /submit-pod}
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 10
  # A later webhook may add a volume or a rule that only a kube-scheduler can judge.
  reinvocationPolicy: IfNeeded
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
    operations: [CREATE]
  matchConditions:
  # One expression, since the API server evaluates every condition, and Bobbin's own pods need only the first line.
  - name: not-the-operator-and-names-bobbin-or-what-only-bobbin-writes
    expression: >-
      request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin" && (
      object.spec.?schedulerName.orValue('') in ['bobbin', 'bobbin-delegate'] ||
      'bobbin.dev/application-uid' in object.metadata.?labels.orValue({}) ||
      object.metadata.?annotations.orValue({}).exists(k, k.startsWith('bobbin.dev/') &&
        !(k in ['bobbin.dev/min-count', 'bobbin.dev/priority'])) ||
      object.metadata.?finalizers.orValue([]).exists(f, f.startsWith('bobbin.dev/')) ||
      object.spec.?schedulingGates.orValue([]).exists(g, g.name.startsWith('bobbin.dev/')))
