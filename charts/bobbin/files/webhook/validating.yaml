# Changes that depend on a queue's access rules. Whatever needs no rule is settled by the match
# conditions, and so still works while the operator is down.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: bobbin
webhooks:
- name: change.applications.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /change-application}
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 10
  rules:
  - apiGroups: [bobbin.dev]
    apiVersions: [v1alpha1]
    resources: [applications]
    operations: [UPDATE, DELETE]
  matchConditions:
  - name: not-the-operator
    expression: request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin"
  - name: not-kubernetes-itself
    expression: >-
      request.userInfo.username != 'system:kube-controller-manager' &&
      !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
  # An owner that does not exist would have the garbage collector delete it.
  - name: deletes-or-changes-spec-or-owners
    expression: >-
      request.operation == 'DELETE' || object.spec != oldObject.spec ||
      object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences
  - name: not-a-bobbin-administrator
    expression: "!authorizer.group('bobbin.dev').resource('queues').check('administer').allowed()"
  - name: not-its-user-unless-queue-or-priority-changes
    expression: >-
      oldObject.metadata.?annotations['bobbin.dev/user'].orValue('') != request.userInfo.username ||
      (request.operation == 'UPDATE' &&
        (object.spec.?queue.orValue('') != oldObject.spec.?queue.orValue('') ||
         object.spec.?priority != oldObject.spec.?priority))
- name: containerallocations.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /change-allocation}
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 10
  rules:
  - apiGroups: [bobbin.dev]
    apiVersions: [v1alpha1]
    resources: [containerallocations, containerallocations/scale]
    operations: [CREATE, UPDATE, DELETE]
  matchConditions:
  - name: not-the-operator
    expression: request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin"
  - name: not-kubernetes-itself
    expression: >-
      request.userInfo.username != 'system:kube-controller-manager' &&
      !request.userInfo.username.startsWith('system:serviceaccount:kube-system:')
  - name: not-a-bobbin-administrator
    expression: "!authorizer.group('bobbin.dev').resource('queues').check('administer').allowed()"
