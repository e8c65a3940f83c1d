# Bobbin creates an Application's pods under its own name, so it must not lend that right to anyone who lacks it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: bobbin-submitter
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [bobbin.dev]
      apiVersions: [v1alpha1]
      resources: [applications]
      operations: [CREATE]
  validations:
  - expression: authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()
    reason: Forbidden
    messageExpression: "'an application runs pods, and you may not create pods in namespace ' + request.namespace"
  - expression: '!has(object.spec.workload) || request.userInfo.username == "system:serviceaccount:bobbin-system:bobbin"'
    reason: Forbidden
    message: only Bobbin creates an application with spec.workload, for pods that it has adopted
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: bobbin-submitter
spec:
  policyName: bobbin-submitter
  validationActions: [Deny]
