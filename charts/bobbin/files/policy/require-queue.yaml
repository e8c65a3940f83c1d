# In a namespace labelled bobbin.dev/require-queue=true, every pod must go through a queue.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: bobbin-require-queue
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchLabels:
        bobbin.dev/require-queue: "true"
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [CREATE]
  matchConditions:
  - name: not-the-operator
    expression: request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin"
  validations:
  # Only the webhook can put the gate on a pod, which it does as it hands the pod to a kube-scheduler.
  - expression: >-
      object.spec.?nodeName.orValue('') == '' &&
      (object.spec.?schedulerName.orValue('') == 'bobbin' ||
       object.spec.?schedulingGates.orValue([]).exists(g, g.name == 'bobbin.dev/quota'))
    reason: Forbidden
    message: "pods in this namespace must go through a queue: set schedulerName: bobbin, and no nodeName"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: bobbin-require-queue
spec:
  policyName: bobbin-require-queue
  validationActions: [Deny]
