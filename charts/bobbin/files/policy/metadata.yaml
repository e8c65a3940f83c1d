# The ledger is rebuilt from labels, annotations and owners, so tenants may not change them.
# The webhook guards them at creation. Bobbin administrators may change or remove anything.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: bobbin-metadata
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [UPDATE]
    - apiGroups: [bobbin.dev]
      apiVersions: [v1alpha1]
      resources: [applications, containerallocations]
      operations: [UPDATE]
  matchConditions:
  - name: not-the-operator
    expression: request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin"
  variables:
  - name: administrator
    expression: authorizer.group('bobbin.dev').resource('queues').check('administer').allowed()
  - name: both
    expression: "[object, oldObject]"
  - name: scheduled
    expression: >-
      request.resource.resource == 'pods' &&
      (dyn(oldObject).spec.?schedulerName.orValue('') in ['bobbin', 'bobbin-delegate'] ||
       'bobbin.dev/rerouted' in oldObject.metadata.?annotations.orValue({}))
  - name: labels
    expression: >-
      variables.both.map(o, o.metadata.?labels.orValue({}).transformMap(k, v,
        k.startsWith('bobbin.dev/') || (variables.scheduled && k in [
          'spark-app-selector', 'spark-role', 'ray.io/node-type', 'training.kubeflow.org/job-role', 'dask.org/component']), v))
  - name: annotations
    expression: >-
      variables.both.map(o, o.metadata.?annotations.orValue({}).transformMap(k, v,
        k.startsWith('bobbin.dev/') && !(k in ['bobbin.dev/priority', 'bobbin.dev/expected-duration']), v))
  - name: finalizers
    expression: variables.both.map(o, o.metadata.?finalizers.orValue([]).filter(f, f.startsWith('bobbin.dev/')))
  - name: gates
    expression: variables.both.map(o, dyn(o).spec.?schedulingGates.orValue([]).filter(g, g.name.startsWith('bobbin.dev/')))
  - name: controllers
    expression: variables.both.map(o, o.metadata.?ownerReferences.orValue([]).filter(r, r.?controller.orValue(false)).map(r, r.uid))
  validations:
  - expression: variables.labels[0] == variables.labels[1] || variables.administrator
    reason: Forbidden
    message: the labels that give an object its queue, application and role cannot be added, changed or removed
  - expression: variables.annotations[0] == variables.annotations[1] || variables.administrator
    reason: Forbidden
    message: bobbin.dev/ annotations cannot be added, changed or removed; use kubectl apply, not replace
  - expression: variables.finalizers[0] == variables.finalizers[1] || variables.administrator
    reason: Forbidden
    message: only Bobbin and its administrators may add or remove a bobbin.dev/ finalizer
  - expression: variables.gates[0] == variables.gates[1] || variables.administrator
    reason: Forbidden
    message: only Bobbin and its administrators may remove a bobbin.dev/ scheduling gate
  # Owners may be removed, as the garbage collector does, and Kubernetes' controllers may adopt.
  - expression: >-
      !variables.scheduled || variables.controllers[0].all(uid, uid in variables.controllers[1]) ||
      request.userInfo.username == 'system:kube-controller-manager' ||
      request.userInfo.username.startsWith('system:serviceaccount:kube-system:') || variables.administrator
    reason: Forbidden
    message: a pod that Bobbin schedules cannot be given another controller
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: bobbin-metadata
spec:
  policyName: bobbin-metadata
  validationActions: [Deny]
