package serving_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// nodeGroups are the kinds of node that an autoscaler could add, by the partition that each would be in.
var nodeGroups = []metav1.ObjectMeta{
	{Name: "spot", Labels: map[string]string{"batch": "yes", "spot": "yes", "gpu": "yes"}},
	{Name: "gpu", Labels: map[string]string{"batch": "yes", "gpu": "yes"}},
	{Name: "default", Labels: map[string]string{"batch": "yes"}},
	{Name: "unused", Labels: map[string]string{"gpu": "yes"}},
}

// groupsFor returns the node groups that an autoscaler would consider for a pod.
func groupsFor(pod *corev1.Pod) string {
	var names []string
	for _, group := range nodeGroups {
		if matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(&corev1.Node{ObjectMeta: group}); matches {
			names = append(names, group.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestPodsThatAnAutoscalerSeesSayWhereTheyMayRun(t *testing.T) {
	w := newWorld(t, "--surface-after=1ms")
	w.startScheduler(nil)
	w.declare("root", `{cluster: {nodeSelector: {matchExpressions: [{key: batch, operator: Exists}]}, partitions: [
  {name: spot, nodeSelector: {spot: "yes"}, ceiling: {cpu: 64}}, {name: gpu, nodeSelector: {gpu: "yes"}, ceiling: {cpu: 64}}, {name: default, ceiling: {cpu: 64}}]}}`)
	w.declare("root.ml", "{defaultPartition: gpu}")
	delegated := harness.Delegated(spec("1", forever))
	for partition, queue := range map[string]string{"gpu": "root.ml", "default": v1alpha1.DefaultQueue} {
		w.Submit(app(partition+"-surfaced").Queue(queue).Workers(1, spec("1", forever)))
		w.Submit(app(partition+"-delegated").Queue(queue).Workers(1, delegated))
		w.Create(harness.Job(adopted(partition+"-job", spec("1", forever), v1alpha1.LabelQueue, queue), 1), adopted(partition+"-rerouted", delegated, v1alpha1.LabelQueue, queue))
	}
	w.Create(adopted("gpu-driver", spec("1", forever), "spark-app-selector", "pi", "spark-role", "driver", v1alpha1.LabelPartition, "gpu"))
	for _, pod := range w.awaitPods(census{unschedulable: 9})[unschedulable] {
		partition, _, _ := strings.Cut(pod.Name, "-")
		harness.Equal(w.World, pod.Name, groupsFor(&pod), partition)
	}

	for _, group := range nodeGroups[1:3] {
		_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: group.Name, Labels: group.Labels, Allocatable: kubelet.Resources("5", "64Gi")})
		w.Must(err)
	}
	w.awaitPods(census{"Running": 9})

	// An executor names no partition, and is in its driver's. Of any other member the webhook cannot be sure.
	w.grant("edit", rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: w.Namespace, Name: "default"})
	w.Must(w.inside(w.awaitPod("gpu-driver", "Running")).Create(w.Ctx, adopted("executor", spec("1", forever), "spark-app-selector", "pi")))
	harness.Equal(w.World, "executor", groupsFor(w.awaitPod("executor", unschedulable)), "gpu")
	w.Create(adopted("joiner", spec("1", forever), "spark-app-selector", "pi"))
	harness.Equal(w.World, "joiner", groupsFor(w.awaitPod("joiner", unschedulable)), "spot gpu default")
}

func TestJobGoesOnWhenItsQueuesDefaultPartitionChanges(t *testing.T) {
	w := newWorld(t)
	w.declare("root", `{cluster: {partitions: [{name: gpu, nodeSelector: {gpu: "yes"}}]}}`)
	w.declare("root.ml", "{defaultPartition: gpu}")
	w.Node("plain", "8")
	_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: "gpu", Labels: map[string]string{"gpu": "yes"}, Allocatable: kubelet.Resources("8", "64Gi")})
	w.Must(err)
	job := harness.Job(adopted("job", spec("1", forever), v1alpha1.LabelQueue, "root.ml"), 4)
	job.Spec.Parallelism = new(int32(2))
	w.Create(job)
	w.awaitPods(census{"Running": 2})
	w.declare("root.ml", "{defaultPartition: default}")
	w.Edit(job, func() { job.Spec.Parallelism = new(int32(4)) })
	w.awaitPods(census{"Running": 4})
	var pods corev1.PodList
	w.Must(w.Client.List(w.Ctx, &pods, client.InNamespace(w.Namespace)))
	for _, pod := range pods.Items {
		harness.Equal(w.World, "the node of "+pod.Name, pod.Spec.NodeName, "gpu")
	}
}
