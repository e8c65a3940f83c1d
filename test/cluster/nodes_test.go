package cluster

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// noRetries makes any counted failure fatal.
func noRetries(s *appSpec) {
	s.MaxAttempts = 1
	for i := range s.Requests {
		s.Requests[i].MaxAttempts = 1
	}
}

func TestRefusedAskReturnsAndUsesNoAttempt(t *testing.T) {
	w := harness.New(t)
	node := w.Node("node", "2")
	node.RefuseNext(1, "OutOfcpu")
	w.Submit(app("workers").Workers(3, spec("2", "true")).With(noRetries))
	w.AwaitState("workers", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "refusals", len(w.Journal(kubelet.Refused, "workers", worker)), 1)
	ranOnce(w, "workers", 3)

	node.RefuseNext(1, "OutOfcpu")
	w.Submit(app("master").Master(spec("2", "true")).With(noRetries))
	harness.Equal(w, "attempt", w.AwaitState("master", v1alpha1.ApplicationSucceeded).Status.Attempt, 1)
}

func TestTerminatingForeignPodCountsUntilItIsGone(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "2")
	foreign := harness.Pod("foreign", corev1.DefaultSchedulerName, spec("2", forever))
	w.Create(foreign)
	confirm, err := w.Nodes.HoldStop(w.Ctx, harness.Await(w, w.Key("foreign"), "running", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning }))
	w.Must(err)
	w.Must(w.Client.Delete(w.Ctx, foreign))
	w.Submit(app("a").Workers(1, spec("2", "true")))
	w.AwaitWaiting("a", 0)
	confirm()
	w.AwaitState("a", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "peak", peak(w), 1)
}

func TestAskReturnsWhenItsNodeFailsIt(t *testing.T) {
	for name, fail := range map[string]func(*harness.World, *kubelet.Node){
		"never picked up": func(*harness.World, *kubelet.Node) {},
		"node vanished":   func(w *harness.World, n *kubelet.Node) { w.Must(n.Vanish(w.Ctx)) },
	} {
		t.Run(name, func(t *testing.T) {
			expiry := map[bool]string{true: "2s", false: "1h"}[name == "never picked up"]
			w := harness.New(t, "--node-lost-after=1s", "--expire-after="+expiry)
			deaf := w.Node("deaf", "2")
			deaf.IgnorePods(true)
			w.Submit(app("a").Workers(1, spec("1", "true")).With(noRetries))
			w.AwaitApp("a", "granted", func(s *appStatus) bool { return s.Containers.Starting == 1 })
			fail(w, deaf)
			w.Node("healthy", "8")
			w.AwaitState("a", v1alpha1.ApplicationSucceeded)
			harness.Equal(w, "node", w.Journal(kubelet.Started, "a", worker)[0].Node, "healthy")
		})
	}
}

func TestNodeThatFlapsOrRegistersAgainLosesNothing(t *testing.T) {
	w := harness.New(t)
	node := w.Node("node", "4")
	w.Submit(app("a").Master(spec("1", forever)).Workers(2, spec("1", forever)).With(noRetries))
	workers := w.AwaitRunning("a", worker, 2)
	w.Must(node.Silence(w.Ctx))
	w.Submit(app("late").Workers(1, spec("1", "true")))
	w.AwaitWaiting("late", 0)
	w.Must(node.Resume(w.Ctx))
	w.Must(node.Reregister(w.Ctx))
	w.AwaitState("late", v1alpha1.ApplicationSucceeded)

	w.Exit(workers[0], 0)
	w.Exit(workers[1], 0)
	w.AwaitApp("a", "finished with its workers", func(s *appStatus) bool { return s.Containers.Succeeded == 2 && s.Attempt == 1 })
	ranOnce(w, "a", 2)
}

func TestEvictedContainerIsNeitherSuccessNorFailure(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	w.Submit(app("a").Workers(2, spec("1", "trap 'exit 0' TERM; "+forever)).With(noRetries))
	pods := w.AwaitRunning("a", worker, 2)
	w.Must(w.Nodes.Evict(w.Ctx, &pods[0]))
	w.Must(w.Client.Delete(w.Ctx, &pods[1]))
	allocation := w.AwaitAllocation("a.workers", "running again", func(s *allocStatus) bool { return len(s.RecentExits) == 2 && s.Running == 2 })
	harness.Equal(w, "containers", allocation.Status.ContainerCounts, v1alpha1.ContainerCounts{Running: 2})
	harness.Equal(w, "cause", allocation.Status.RecentExits[1].Cause, v1alpha1.ExitLost)
}

func TestSilentMastersSuccessorStartsElsewhereAndItsAsksAreRefused(t *testing.T) {
	w := harness.New(t, "--node-lost-after=1s")
	silent := w.Node("silent", "4")
	a := w.Submit(app("a").Master(spec("1", forever)).Workers(0, spec("1", forever)).With(noRetries))
	old := w.AwaitRunning("a", master, 1)[0]
	w.Node("other", "4")
	w.Must(silent.Silence(w.Ctx))

	second := w.AwaitApp("a", "in attempt 2", func(s *appStatus) bool { return s.Attempt == 2 && s.State == v1alpha1.ApplicationRunning }).Status
	harness.Equal(w, "first attempt", second.Attempts[0].State, v1alpha1.AttemptLost)
	harness.Equal(w, "second node", second.Attempts[1].Node, "other")
	harness.Equal(w, "says that something may still run", meta.IsStatusConditionTrue(second.Conditions, v1alpha1.ConditionContainersLost), true)
	w.AwaitUsed(v1alpha1.DefaultQueue, "1")

	w.Create(&v1alpha1.ContainerAllocation{ObjectMeta: metav1.ObjectMeta{Name: "stale"}, Spec: v1alpha1.ContainerAllocationSpec{
		Application: v1alpha1.ApplicationReference{Name: "a", UID: a.UID, Attempt: 1}, Request: "workers", Count: 1,
	}})
	w.AwaitAllocation("stale", "refused", func(s *allocStatus) bool {
		done := meta.FindStatusCondition(s.Conditions, v1alpha1.ConditionDone)
		return done != nil && done.Reason == string(v1alpha1.ReasonStaleAttempt)
	})
	w.Must(silent.Resume(w.Ctx))
	w.AwaitGone(&old)
	w.AwaitApp("a", "free of lost containers", func(s *appStatus) bool {
		return meta.FindStatusCondition(s.Conditions, v1alpha1.ConditionContainersLost) == nil
	})
	ranOnce(w, "a", 0)
}

func TestDrainingNodeTakesNothingNewAndSaysWhenItIsSafe(t *testing.T) {
	w := harness.New(t)
	draining := w.Node("draining", "4")
	draining.IgnorePods(true) // So that the grant is still on its way.
	w.Submit(app("a").Workers(1, spec("1", forever)))
	w.AwaitApp("a", "granted", func(s *appStatus) bool { return s.Containers.Starting == 1 })
	awaitDrained := func(want corev1.ConditionStatus) {
		harness.Await(w, client.ObjectKey{Name: "draining"}, "drained: "+string(want), func(n *corev1.Node) bool {
			i := slices.IndexFunc(n.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == v1alpha1.NodeConditionDrained })
			return (i < 0 && want == "") || (i >= 0 && n.Status.Conditions[i].Status == want)
		})
	}
	_, err := w.Kubectl(w.Ctx, "cordon", "draining")
	w.Must(err)
	awaitDrained(corev1.ConditionFalse)
	w.AwaitAllocation("a.workers", "told", func(s *allocStatus) bool { return s.Indexes.Draining == "0" })
	w.Submit(app("late").Workers(1, spec("1", "true")))
	w.AwaitWaiting("late", 0)

	draining.IgnorePods(false)
	w.Exit(w.AwaitRunning("a", worker, 1)[0], 0)
	awaitDrained(corev1.ConditionTrue)
	_, err = w.Kubectl(w.Ctx, "uncordon", "draining")
	w.Must(err)
	awaitDrained("")
	w.AwaitState("late", v1alpha1.ApplicationSucceeded)
}
