# One call for each new adopted pod, and one for its workload. The webhooks fail closed, so their match
# conditions keep everything that is not Bobbin's, and Bobbin's own writes, away from them.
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
        !(k in ['bobbin.dev/min-count', 'bobbin.dev/priority', 'bobbin.dev/cleanup', 'bobbin.dev/expected-duration', 'bobbin.dev/submitter',
          'bobbin.dev/partitions', 'bobbin.dev/restartable', 'bobbin.dev/required-topology', 'bobbin.dev/preferred-topology',
          'bobbin.dev/balanced-topology', 'bobbin.dev/slice-topology', 'bobbin.dev/slice-size'])) ||
      object.metadata.?finalizers.orValue([]).exists(f, f.startsWith('bobbin.dev/')) ||
      object.spec.?schedulingGates.orValue([]).exists(g, g.name.startsWith('bobbin.dev/')))
# One call for each new Job, or like object, whose pods go to Bobbin. It records who created the object.
- name: submit.workloads.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /submit-workload}
  failurePolicy: Fail
  sideEffects: None
  timeoutSeconds: 10
  rules: &kinds
  - {apiGroups: [batch], apiVersions: ["*"], resources: [cronjobs, jobs], operations: [CREATE, UPDATE]}
  - {apiGroups: [apps], apiVersions: ["*"], resources: [deployments, replicasets, statefulsets], operations: [CREATE, UPDATE]}
  - {apiGroups: [jobset.x-k8s.io], apiVersions: ["*"], resources: [jobsets], operations: [CREATE, UPDATE]}
  - {apiGroups: [leaderworkerset.x-k8s.io], apiVersions: ["*"], resources: [leaderworkersets], operations: [CREATE, UPDATE]}
  - {apiGroups: [kubeflow.org], apiVersions: ["*"], resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs], operations: [CREATE, UPDATE]}
  - {apiGroups: [trainer.kubeflow.org], apiVersions: ["*"], resources: [trainjobs], operations: [CREATE, UPDATE]}
  - {apiGroups: [ray.io], apiVersions: ["*"], resources: [rayclusters, rayjobs, rayservices], operations: [CREATE, UPDATE]}
  - {apiGroups: [sparkoperator.k8s.io], apiVersions: ["*"], resources: [scheduledsparkapplications, sparkapplications], operations: [CREATE, UPDATE]}
  - {apiGroups: [spark.apache.org], apiVersions: ["*"], resources: [sparkapplications], operations: [CREATE, UPDATE]}
  matchConditions:
  # The Deployment controller copies a Deployment's annotations to its ReplicaSets, whichever scheduler they name by then.
  # names and recorded each hold the object's value and then the old object's.
  - name: comes-to-name-bobbin-or-changes-the-submitter
    expression: >-
      [request.userInfo.username == 'system:kube-controller-manager' || request.userInfo.username.startsWith('system:serviceaccount:kube-system:')].exists(byKubernetes,
      !(byKubernetes && request.operation == 'UPDATE' && request.resource.resource == 'replicasets') &&
      [[object, oldObject].map(o, o == null ? '' : o.metadata.?annotations[?'bobbin.dev/submitter'].orValue(''))].exists(recorded,
      recorded[0] != recorded[1] && !(byKubernetes && request.resource.resource == 'replicasets') ||
      [[object, oldObject].map(o, o != null && has(o.spec) &&
        [o.spec, o.spec.?jobTemplate.?spec.orValue({}), o.spec.?rayClusterSpec.orValue({}), o.spec.?rayClusterConfig.orValue({}), o.spec.?template.orValue({})].exists(s,
          s.?sparkConf[?'spark.kubernetes.scheduler.name'].orValue('') == 'bobbin' || s.?driver.?schedulerName.orValue('') == 'bobbin' ||
          ([s.?template.orValue({}), s.?headGroupSpec.?template.orValue({}), s.?driver.?template.orValue({}), s.?driverSpec.?podTemplateSpec.orValue({}),
            s.?leaderWorkerTemplate.?leaderTemplate.orValue({}), s.?leaderWorkerTemplate.?workerTemplate.orValue({})] +
           s.?replicatedJobs.orValue([]).map(j, j.?template.?spec.?template.orValue({})) +
           s.?workerGroupSpecs.orValue([]).map(g, g.?template.orValue({}))
          ).exists(t, t.?spec.?schedulerName.orValue('') == 'bobbin') ||
          s.exists(k, k.endsWith('ReplicaSpecs') && s[k].exists(r, s[k][r].?template.?spec.?schedulerName.orValue('') == 'bobbin'))))
      ].exists(names, names[0] && !names[1])))
# This one guards nothing, and fails open. It judges a change of queue early, and records who
# created a TrainJob, which does not say whether its runtime names Bobbin.
- name: change.workloads.bobbin.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: bobbin-system, name: bobbin-webhook, port: 443, path: /submit-workload}
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 3
  rules: *kinds
  matchConditions:
  - name: new-trainjob-or-change-to-a-recorded-object
    expression: >-
      request.operation == 'CREATE' ? request.resource.resource == 'trainjobs' :
      'bobbin.dev/submitter' in oldObject.metadata.?annotations.orValue({}) &&
      request.userInfo.username != "system:serviceaccount:bobbin-system:bobbin" &&
      request.userInfo.username != 'system:kube-controller-manager' && !request.userInfo.username.startsWith('system:serviceaccount:kube-system:') &&
      (object.?spec != oldObject.?spec || object.metadata.?annotations[?'bobbin.dev/user'] != oldObject.metadata.annotations[?'bobbin.dev/user'])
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
