package serving_test

import (
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

const gangIncomplete = string(v1alpha1.ReasonGangIncomplete)

// gangPod returns the pod of a gang of some size, whose members each mount a claim.
func (w *world) gangPod(name string, size int) *corev1.Pod {
	w.FirstUseClass("scratch", corev1.LabelHostname)
	return annotated(adopted(name, harness.WithEphemeral("scratch", spec("1", forever)), "run", name), v1alpha1.AnnotationMinCount, fmt.Sprint(size))
}

func templateOf(pod *corev1.Pod) (*metav1.LabelSelector, corev1.PodTemplateSpec) {
	pod.Spec.RestartPolicy = corev1.RestartPolicyAlways
	return &metav1.LabelSelector{MatchLabels: pod.Labels}, corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec}
}

func TestTheLastMembersOfAGangJobRun(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "3")
	job := harness.Job(w.gangPod("tail", 3), 3)
	job.Spec.Completions = new(int32(4))
	w.Create(job)
	running := w.awaitPods(census{"Running": 3})["Running"]

	// Only the Job is left to say that three have succeeded.
	w.Crash()
	for _, pod := range running {
		w.Exit(pod, 0)
	}
	harness.Await(w.World, w.Key("tail"), "counted", func(job *batchv1.Job) bool { return job.Status.Succeeded == 3 })
	for _, pod := range running {
		w.Must(w.Client.Delete(w.Ctx, &pod))
	}
	w.start()
	w.Exit(w.awaitPods(census{"Running": 1})["Running"][0], 0)
	harness.Await(w.World, w.Key("tail"), "complete", func(job *batchv1.Job) bool { return job.Status.CompletionTime != nil })
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
}

func TestAGangHasFirstCallOnTheRoomOfAMemberThatFails(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "3")
	w.Create(harness.Job(w.gangPod("big", 3), 3))
	members := w.awaitPods(census{"Running": 3})["Running"]
	w.Create(adopted("small", spec("1", forever)))
	w.awaitPod("small", unschedulable)

	w.Exit(members[0], 1) // The Job waits ten seconds before it creates another.
	w.awaitPods(census{"Running": 3, "Failed": 1, unschedulable: 1})
	w.awaitPod("small", unschedulable)

	// Nothing is held for a Job that is gone.
	w.Must(w.Client.Delete(w.Ctx, &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "big"}}, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	w.awaitPod("small", "Running")
}

func TestARollingUpdateOfAGangFinishes(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "1")
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "serve"}, Spec: appsv1.DeploymentSpec{Replicas: new(int32(2))}}
	deployment.Spec.Selector, deployment.Spec.Template = templateOf(w.gangPod("serve", 2))
	w.Create(deployment)
	w.awaitPods(census{unschedulable: 2})
	w.Node("b", "2")
	w.awaitPods(census{"Running": 2})

	for _, verb := range []string{"restart", "status"} {
		_, err := w.Kubectl(w.Ctx, "rollout", verb, "deployment/serve", "--namespace", w.Namespace, "--request-timeout=1m")
		w.Must(err)
	}
	w.awaitPods(census{"Running": 2})
}

func TestARollingUpdateThatFindsNoRoomLeavesTheOldPods(t *testing.T) {
	w := newWorld(t, "--gang-timeout=2s")
	w.Node("a", "3")
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "serve"}, Spec: appsv1.DeploymentSpec{Replicas: new(int32(3))}}
	deployment.Spec.Selector, deployment.Spec.Template = templateOf(annotated(adopted("serve", spec("1", forever), "run", "serve"), v1alpha1.AnnotationMinCount, "3"))
	deployment.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1))}
	w.Create(deployment)
	w.awaitPods(census{"Running": 3})

	w.Edit(deployment, func() { deployment.Spec.Template.Spec.Containers = spec("2", forever).Containers })
	w.awaitPods(census{"Running": 2, unschedulable: 1})
	// This pod outlasts the gang's timeout.
	w.Create(adopted("next", spec("1", "sleep 3")))
	w.awaitPods(census{"Running": 2, "Succeeded": 1, unschedulable: 1})
}

func TestAStatefulSetIsAGangOnlyIfItCreatesItsPodsTogether(t *testing.T) {
	for policy, want := range map[appsv1.PodManagementPolicyType]census{
		appsv1.OrderedReadyPodManagement: {"Running": 2, unschedulable: 1},
		appsv1.ParallelPodManagement:     {unschedulable: 3},
	} {
		t.Run(string(policy), func(t *testing.T) {
			w := newWorld(t)
			w.Node("a", "2")
			set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: appsv1.StatefulSetSpec{Replicas: new(int32(3)), PodManagementPolicy: policy}}
			set.Spec.Selector, set.Spec.Template = templateOf(w.gangPod("db", 3))
			w.Create(set)
			w.awaitPods(want)
			w.Node("b", "1")
			w.awaitPods(census{"Running": 3})
		})
	}
}

const podGroupCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podgroups.scheduling.x-k8s.io
spec:
  group: scheduling.x-k8s.io
  names: {kind: PodGroup, plural: podgroups}
  scope: Namespaced
  versions:
  - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`

func TestAPodGroupCountsOnceItsKindIsInstalled(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "2")
	member := func(name string) *corev1.Pod {
		return adopted(name, spec("1", forever), "scheduling.x-k8s.io/pod-group", "ranks")
	}
	w.Create(member("alone"))
	w.Exit(*w.awaitPod("alone", "Running"), 0)

	// This one fits nowhere, and shows when Bobbin has found the kind.
	w.Create(adopted("probe", spec("9", forever), "scheduling.x-k8s.io/pod-group", "missing"))
	w.Must(w.Apply(podGroupCRD))
	w.awaitPod("probe", gangIncomplete)

	w.Create(member("first"), member("second"))
	waiting := w.awaitPod("first", gangIncomplete)
	harness.Equal(w.World, "the message", waiting.Status.Conditions[0].Message, "PodGroup ranks says how many pods must start together, and it does not exist or Bobbin cannot read it.")
	w.Must(w.Apply("{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: ranks}, spec: {minMember: many}}"))
	w.awaitPod("first", string(v1alpha1.ReasonInvalidAsk))
	w.Must(w.Apply("{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: ranks}, spec: {minMember: 2}}"))
	w.awaitPods(census{"Succeeded": 1, "Running": 2, gangIncomplete: 1})
}

func TestTaskGroupsAreAGang(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "4")
	member := func(name, group string) *corev1.Pod {
		return annotated(adopted(name, spec("1", forever), "applicationId", "train"), "yunikorn.apache.org/task-group-name", group)
	}
	const key = "yunikorn.apache.org/task-groups"
	w.refused(w.Client.Create(w.Ctx, inNamespace(w, annotated(member("bad", "worker"), key, "[{"))), "must be a JSON list of task groups")
	w.Create(annotated(member("w1", "worker"), key, `[{"name": "server", "minMember": 1}, {"name": "worker", "minMember": 2}]`), member("w2", "worker"), member("w3", "worker"))
	w.awaitPods(census{gangIncomplete: 3})
	w.Create(member("server", "server"))
	w.awaitPods(census{"Running": 4})
}

func inNamespace(w *world, pod *corev1.Pod) *corev1.Pod {
	pod.Namespace = w.Namespace
	return pod
}

// classed returns a pod's spec with a new PriorityClass.
func (w *world) classed(value int32, policy corev1.PreemptionPolicy) corev1.PodSpec {
	class := &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}, Value: value, PreemptionPolicy: &policy}
	w.Must(w.Client.Create(w.Ctx, class))
	pod := spec("1", forever)
	pod.PriorityClassName = class.Name
	w.Eventually(func() error {
		return w.Client.Create(w.Ctx, inNamespace(w, harness.Pod("probe", "", pod)), client.DryRunAll)
	})
	return pod
}

func TestAPriorityClassOrdersAndPreemptsWithinItsQueue(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "1")
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 0}}")
	w.declare("root.ml", "{preemptWithin: Priority, maxPriority: 1000}")
	inQueue := func(name string, spec corev1.PodSpec) *corev1.Pod {
		return adopted(name, spec, v1alpha1.LabelQueue, "root.ml")
	}
	w.Create(harness.Job(inQueue("low", w.classed(10, corev1.PreemptLowerPriority)), 1))
	low := w.awaitPods(census{"Running": 1})["Running"][0]

	w.Create(inQueue("polite", w.classed(500, corev1.PreemptNever)))
	w.awaitPod("polite", unschedulable)
	w.awaitPod(low.Name, "Running")

	w.Submit(app("high").Queue("root.ml").Workers(1, w.classed(1000, corev1.PreemptLowerPriority)))
	high := w.AwaitRunning("high", worker, 1)[0]
	w.AwaitGone(&low)

	// A class above the queue's maximum counts as the maximum.
	w.Create(inQueue("highest", w.classed(1_000_000_000, corev1.PreemptLowerPriority)))
	w.awaitPod("highest", unschedulable)
	w.Exit(high, 0)
	w.Exit(*w.awaitPod("highest", "Running"), 0)
	w.awaitPod("polite", "Running")
}
