package serving_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

const queueLimit = string(v1alpha1.ReasonQueueLimit)

// grouped selects the pods that have an application label.
var grouped = &metav1.LabelSelector{
	MatchExpressions: []metav1.LabelSelectorRequirement{{Key: v1alpha1.LabelApplication, Operator: metav1.LabelSelectorOpExists}},
}

// apart returns a delegated pod that keeps off the nodes of the namespace's applications.
func apart(spec corev1.PodSpec) corev1.PodSpec {
	spec = harness.Delegated(spec)
	spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: grouped, TopologyKey: corev1.LabelHostname}},
	}}
	return spec
}

func nodesOf(pods []corev1.Pod) string {
	nodes := sets.New[string]()
	for _, pod := range pods {
		nodes.Insert(pod.Spec.NodeName)
	}
	return strings.Join(sets.List(nodes), " ")
}

func (w *world) nodes(cpus string, names ...string) {
	w.T.Helper()
	for _, name := range names {
		w.Node(name, cpus)
	}
}

func TestExtenderPlacesSpreadContainersWithinQuota(t *testing.T) {
	w := newWorld(t)
	w.nodes("8", "a", "b", "c")
	w.startScheduler(nil)
	w.declare("root.three", "{resources: {cpu: {maxCapacity: 3}}}")
	spread := harness.Delegated(spec("1", forever))
	spread.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
		{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: grouped},
	}
	w.Submit(app("etl").Queue("root.three").Workers(4, spread))

	w.AwaitReason("etl", v1alpha1.ReasonQueueLimit)
	running := w.awaitPods(census{"Running": 3})["Running"]
	harness.Equal(w.World, "nodes", nodesOf(running), "a b c")
	harness.Equal(w.World, "scheduler", running[0].Spec.SchedulerName, v1alpha1.DelegateSchedulerName)

	w.Crash()
	w.start()
	w.AwaitUsed("root.three", "3")
	w.Exit(running[0], 0)
	harness.Equal(w.World, "nodes", nodesOf(w.awaitPods(census{"Running": 3, "Succeeded": 1})["Running"]), "a b c")
}

func TestExtenderPlacesReroutedPodsWithinQuota(t *testing.T) {
	w := newWorld(t)
	w.nodes("8", "a", "b", "c")
	w.startScheduler(nil)
	w.declare("root.two", "{resources: {cpu: {maxCapacity: 2}}}")
	for i := range 3 {
		w.Create(adopted(fmt.Sprint("pod-", i), apart(spec("1", forever)), v1alpha1.LabelQueue, "root.two", v1alpha1.LabelApplication, "x"))
	}
	pods := w.awaitPods(census{"Running": 2, queueLimit: 1})
	harness.Equal(w.World, "nodes used", len(strings.Fields(nodesOf(pods["Running"]))), 2)
	harness.Equal(w.World, "gates", len(pods[queueLimit][0].Spec.SchedulingGates), 1)
	harness.Equal(w.World, "granted queue", pods["Running"][0].Annotations[v1alpha1.AnnotationGrantedQueue], "root.two")

	follower := adopted("follower", harness.Delegated(spec("1", forever)))
	follower.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: grouped, TopologyKey: corev1.LabelHostname}},
	}}
	w.Create(follower)
	if node := w.awaitPod("follower", "Running").Spec.NodeName; !strings.Contains(nodesOf(pods["Running"]), node) {
		t.Errorf("the follower is on %s, away from those that it follows", node)
	}

	w.Exit(pods["Running"][0], 0)
	w.awaitPods(census{"Running": 3, "Succeeded": 1})
}

// Bobbin tells its own word on a pod from a kube-scheduler's by the probe time, which that scheduler must drop.
func TestExtenderHearsThatAnUngatedPodFitsNowhere(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "2")
	w.startScheduler(nil)
	w.Create(adopted("early", spec("2", forever)))
	early := w.awaitPod("early", "Running")
	w.Create(adopted("writer", harness.WritingInlineDisk(spec("0", forever))))
	w.awaitPod("writer", "Running")
	w.Create(adopted("second-writer", harness.WritingInlineDisk(spec("2", forever))))
	w.awaitPod("second-writer", corev1.PodReasonUnschedulable)

	w.Exit(*early, 0)
	harness.Await(w.World, w.Key("second-writer"), "refused by the delegate", func(p *corev1.Pod) bool {
		said := p.Status.Conditions[0]
		return strings.Contains(said.Message, "no available disk") && said.LastProbeTime.IsZero()
	})
}

func TestExtenderStartsGangsWholeOrNotAtAll(t *testing.T) {
	w := newWorld(t, "--gang-timeout=2s", "--max-surfaced=0")
	w.nodes("4", "a", "b")
	w.startScheduler(nil)
	w.Submit(app("train").Gang(3, harness.WritingInlineDisk(spec("1", forever))))

	// Bobbin's scheduler sees room for three, and only the kube-scheduler finds that two nodes will not do.
	w.Eventually(func() error {
		if stopped := w.Journal(kubelet.Stopped, "train", worker); len(stopped) < 2 {
			return fmt.Errorf("%d members of the partial gang were rolled back", len(stopped))
		}
		return nil
	})
	w.Node("c", "4")
	harness.Equal(w.World, "nodes", nodesOf(w.AwaitRunning("train", worker, 3)), "a b c")
	status := w.AwaitState("train", v1alpha1.ApplicationRunning).Status
	harness.Equal(w.World, "attempt", status.Attempt, 1)
	harness.Equal(w.World, "failures", status.Containers.Failed, 0)
}

func TestExtenderHasAReroutedGangWaitUntilItsQueueHoldsItWhole(t *testing.T) {
	w := newWorld(t)
	w.nodes("4", "a", "b", "c")
	w.startScheduler(nil)
	w.declare("root.three", "{resources: {cpu: {maxCapacity: 3}}}")
	w.Create(adopted("early", spec("1", forever), v1alpha1.LabelQueue, "root.three"))
	early := w.awaitPod("early", "Running")
	member := adopted("train", apart(spec("1", forever)), v1alpha1.LabelQueue, "root.three", v1alpha1.LabelApplication, "train")
	w.Create(harness.Job(annotated(member, v1alpha1.AnnotationMinCount, "3"), 3))
	w.awaitPods(census{"Running": 1, queueLimit: 3})

	w.Exit(*early, 0)
	harness.Equal(w.World, "nodes", nodesOf(w.awaitPods(census{"Succeeded": 1, "Running": 3})["Running"]), "a b c")
}

func TestExtenderPacksNodesUnlessAPodPrefersOtherwise(t *testing.T) {
	w := newWorld(t)
	w.nodes("8", "a", "b", "c")
	w.startScheduler(nil)
	preferring := func(selector *metav1.LabelSelector) corev1.PodSpec {
		prefers := harness.Delegated(spec("1", forever))
		prefers.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
				{Weight: 1, PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: selector, TopologyKey: corev1.LabelHostname}},
			},
		}}
		return prefers
	}
	place := func(name string, spec corev1.PodSpec) string {
		w.Create(adopted(name, spec, v1alpha1.LabelApplication, "x"))
		return w.awaitPod(name, "Running").Spec.NodeName
	}

	large := spec("6", forever)
	large.Containers[0].Resources.Requests = kubelet.Resources("6", "60Gi")
	first := place("first", large)
	nobody := &metav1.LabelSelector{MatchLabels: map[string]string{"no": "body"}}
	harness.Equal(w.World, "the indifferent pod's node", place("indifferent", preferring(nobody)), first)
	if place("shy", preferring(grouped)) == first {
		t.Error("packing outweighed the pod's own preference")
	}
}
