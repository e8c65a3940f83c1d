# One call for each new adopted pod. The webhook fails closed, so its match condition keeps
# everything that is not Bobbin's, and Bobbin's own writes, away from it.
#
# The API server calls mutating webhooks in the order of their configurations' names, and never goes back
# to one whose condition did not match. This name sorts last, so that the webhook sees a pod to which
# another one gives schedulerName: bobbin, as Kubeflow's Spark operator does.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zzzz-bobbin-pods
webhooks:
- name: submit.pods.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /submit-pod}
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 10
  # A webhook that is called again may add something that only a kube-scheduler can judge.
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
---
# Validation follows all mutation, so this refuses a pod that became Bobbin's even later than that.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: bobbin-pods
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [CREATE]
  matchConditions:
  - name: not-the-operator-and-names-bobbin-or-an-application
    expression: >-
      request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin" && (
      object.spec.?schedulerName.orValue('') in ['bobbin', 'bobbin-delegate'] ||
      'bobbin.dev/rerouted' in object.metadata.?annotations.orValue({}) ||
      'bobbin.dev/application-uid' in object.metadata.?labels.orValue({}))
  validations:
  # The webhook records a user on every pod that it admits.
  - expression: "'bobbin.dev/user' in object.metadata.?annotations.orValue({})"
    reason: Forbidden
    message: >-
      Bobbin's webhook has not seen this pod. Set schedulerName: bobbin in the pod itself,
      or in a webhook whose configuration's name sorts before zzzz-bobbin-pods
  - expression: >-
      object.spec.?nodeName.orValue('') == '' && !('bobbin.dev/application-uid' in object.metadata.?labels.orValue({})) &&
      (object.spec.?schedulerName.orValue('') != 'bobbin') == ('bobbin.dev/rerouted' in object.metadata.?annotations.orValue({})) &&
      (object.spec.?schedulerName.orValue('') != 'bobbin') == object.spec.?schedulingGates.orValue([]).exists(g, g.name == 'bobbin.dev/quota')
    reason: Forbidden
    message: a webhook that runs after Bobbin's has changed the pod so that it would skip its queue
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: bobbin-pods
spec:
  policyName: bobbin-pods
  validationActions: [Deny]
