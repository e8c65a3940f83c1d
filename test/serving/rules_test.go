package serving_test

import (
	"errors"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func podsOf(application string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelApplication: application}}
}

// apartFrom keeps a pod off the nodes of an application's pods.
func apartFrom(application string, spec corev1.PodSpec) corev1.PodSpec {
	spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: podsOf(application), TopologyKey: corev1.LabelHostname}},
	}}
	return spec
}

// inZoneOf keeps a pod in a zone that has a pod of an application.
func inZoneOf(application string, spec corev1.PodSpec) corev1.PodSpec {
	spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: podsOf(application), TopologyKey: corev1.LabelTopologyZone}},
	}}
	return spec
}

// spreadWith spreads a pod and those of an application over the nodes.
func spreadWith(application string, otherwise corev1.UnsatisfiableConstraintAction, spec corev1.PodSpec) corev1.PodSpec {
	spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
		{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: otherwise, LabelSelector: podsOf(application)},
	}
	return spec
}

// zone adds nodes of 2 CPUs in a zone.
func (w *world) zone(zone string, nodes ...string) {
	w.T.Helper()
	for _, name := range nodes {
		w.ZonedNode(name, "2", zone)
	}
}

func TestPodsSpreadOverNodesWithoutADelegate(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("8", "a", "b", "c")
		for name, otherwise := range map[string]corev1.UnsatisfiableConstraintAction{"must": corev1.DoNotSchedule, "may": corev1.ScheduleAnyway} {
			w.run(work{name: name, count: 3, spec: spreadWith(name, otherwise, spec("1", forever))})
			harness.Equal(w.World, "the nodes of the pods that "+name+" spread", w.journalled(kubelet.Started, name), "a b c")
		}
	})
}

func TestALargePodWithASpreadIsNotStarvedBySmallOnes(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.Node("a", "4")
		w.halves()
		w.Submit(app("stream").Queue("root.borrower").Workers(10_000, spec("1", forever)))
		w.AwaitRunning("stream", worker, 4)
		w.submit(work{name: "large", queue: "root.owner", count: 1, spec: spreadWith("large", corev1.ScheduleAnyway, spec("4", forever))})
		w.awaitWait("large", v1alpha1.ReasonNoRoom, "")

		// The small pods end one at a time, so the node comes free only if it is held.
		w.Within(time.Minute, 500*time.Millisecond, func() error {
			if w.journalled(kubelet.Started, "large") != "" {
				return nil
			}
			for _, pod := range w.Pods("stream", worker) {
				if pod.Status.Phase == corev1.PodRunning {
					w.Exit(pod, 0)
					break
				}
			}
			return errors.New("the large pod has not started")
		})
	})
}

func TestAGangThatMustShareAZoneStartsWholeInOneThatHoldsIt(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.zone("east", "east-1", "east-2")
		w.zone("west", "west-1", "west-2")
		w.submit(work{name: "train", count: 3, gang: true, spec: inZoneOf("train", spec("2", forever))})
		w.awaitWait("train", v1alpha1.ReasonNoRoom, "")
		w.AwaitUsed(v1alpha1.DefaultQueue, "0")

		w.zone("west", "west-3")
		w.AwaitRunning("train", worker, 3)
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "west-1 west-2 west-3")
	})
}

func TestAGangOfOneToANodeStartsWholeOrNotAtAll(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("4", "a", "b")
		w.submit(work{name: "train", count: 3, gang: true, spec: apartFrom("train", spec("1", forever))})
		w.awaitWait("train", v1alpha1.ReasonNoRoom, "")
		w.AwaitUsed(v1alpha1.DefaultQueue, "0")

		w.Node("c", "4")
		w.AwaitRunning("train", worker, 3)
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "a b c")
	})
}

func TestAGangThatMustShareAZonePreemptsOnlyWhereItStarts(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.zone("east", "east-1")
		w.zone("north", "north-1")
		w.zone("west", "west-1", "west-2")
		w.halves()
		w.run(work{name: "borrower", queue: "root.borrower", count: 8, spec: spec("1", forever)})

		w.run(work{name: "train", queue: "root.owner", count: 2, gang: true, spec: inZoneOf("train", spec("2", forever))})
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "west-1 west-2")
		harness.Equal(w.World, "victims", w.journalled(kubelet.Stopped, "borrower"), "west-1 west-1 west-2 west-2")
	})
}

func TestPreemptionRemovesThePodThatIsInTheWayByAntiAffinity(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.Node("a", "8")
		w.halves()
		w.run(work{name: "noisy", queue: "root.borrower", count: 1, spec: spec("1", forever)})
		w.run(work{name: "bystander", queue: "root.borrower", count: 5, spec: spec("1", forever)})

		w.run(work{name: "quiet", queue: "root.owner", count: 1, spec: apartFrom("noisy", spec("1", forever))})
		harness.Equal(w.World, "victims that were in the way", w.journalled(kubelet.Stopped, "noisy"), "a")
		harness.Equal(w.World, "other victims", w.journalled(kubelet.Stopped, "bystander"), "")
	})
}

func TestAPodWithAnotherControllersGateCostsNothingUntilThatIsRemoved(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		const gate = "example.com/approval"
		w.Node("a", "2")
		gated := spec("1", forever)
		gated.SchedulingGates = []corev1.PodSchedulingGate{{Name: gate}}
		w.submit(work{name: "gated", count: 2, gang: true, spec: gated})
		w.awaitPods(census{corev1.PodReasonSchedulingGated: 2})
		if !w.asJobs { // The API server has the last word on a gated pod's condition.
			w.awaitWait("gated", v1alpha1.ReasonSchedulingGated, gate)
		}
		w.AwaitUsed(v1alpha1.DefaultQueue, "0")
		w.exitAll(w.run(work{name: "other", count: 2, spec: spec("1", forever)}))

		for _, pod := range w.Pods("gated", worker) {
			w.Edit(&pod, func() { pod.Spec.SchedulingGates = nil })
		}
		w.AwaitRunning("gated", worker, 2)
		w.AwaitUsed(v1alpha1.DefaultQueue, "2")
	})
}
