# One call for each new Application.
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
  matchConditions:
  - name: not-the-operator
    expression: request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin"
