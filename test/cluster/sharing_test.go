package cluster

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func notice(w *harness.World, seconds int32) {
	w.Queue("root", v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{PreemptionNoticeSeconds: &seconds}})
	w.Queue("root.a", harness.Capacity("50%"))
	w.Queue("root.b", harness.Capacity("50%"))
}

func TestPreemptionTakesWorkersAndSparesTheMaster(t *testing.T) {
	w := harness.New(t)
	node := w.Node("only", "4")
	notice(w, 1)
	w.Submit(app("borrower").Queue("root.a").Master(spec("1", forever)).Workers(3, spec("1", forever)).With(noRetries))
	w.AwaitRunning("borrower", worker, 3)
	node.HoldStops(true)
	w.Submit(app("owner").Queue("root.b").Workers(2, spec("1", forever)))

	w.AwaitRunning("borrower", worker, 1)
	for _, victim := range w.Pods("borrower", worker) {
		marked := slices.ContainsFunc(victim.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.DisruptionTarget })
		harness.Equal(w, victim.Name+" is marked", marked, victim.DeletionTimestamp != nil)
	}
	node.HoldStops(false)
	owners := w.AwaitRunning("owner", worker, 2)
	status := w.AwaitWaiting("borrower", 1).Status
	harness.Equal(w, "attempt", status.Attempt, 1)
	harness.Equal(w, "failures", status.Containers.Failed, 0)
	harness.Equal(w, "victims", len(w.Journal(kubelet.Stopped, "borrower", worker)), 2)
	harness.Equal(w, "masters stopped", len(w.Journal(kubelet.Stopped, "borrower", master)), 0)

	w.Exit(owners[0], 0)
	w.Exit(owners[1], 0)
	w.AwaitRunning("borrower", worker, 3)
}

func TestPreemptionNoticeIsWithdrawnWhenTheDemandGoes(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	notice(w, 3600)
	w.Submit(app("borrower").Queue("root.a").Workers(4, spec("1", forever)))
	w.AwaitRunning("borrower", worker, 4)
	awaitNoticed := func(want int) {
		w.Eventually(func() error {
			noticed := slices.DeleteFunc(w.Pods("borrower", worker), func(p corev1.Pod) bool { return p.Annotations[v1alpha1.AnnotationPreemptAt] == "" })
			if len(noticed) != want {
				return fmt.Errorf("%d pods have notice, and not %d", len(noticed), want)
			}
			return nil
		})
		w.AwaitAllocation("borrower.workers", "in step with its pods", func(s *allocStatus) bool { return (s.Preemption != nil) == (want > 0) })
	}

	owner := w.Submit(app("owner").Queue("root.b").Workers(1, spec("1", forever)))
	awaitNoticed(1)
	w.Restart()
	kill(w, owner)
	awaitNoticed(0)

	// Handing back another container does as well as the one that was named.
	w.Submit(app("second").Queue("root.b").Workers(1, spec("1", forever)))
	awaitNoticed(1)
	allocation := w.AwaitAllocation("borrower.workers", "noticed", func(s *allocStatus) bool { return s.Preemption != nil })
	other := map[bool]v1alpha1.Indexes{true: "1", false: "0"}[allocation.Status.Preemption.Indexes == "0"]
	w.Edit(allocation, func() { allocation.Spec.Release = other })
	w.AwaitRunning("second", worker, 1)
	awaitNoticed(0)
	harness.Equal(w, "workers stopped", len(w.Journal(kubelet.Stopped, "borrower", worker)), 1)
}

func TestGangStartsWholeWithItsNamesAndBlocksNobodyMeanwhile(t *testing.T) {
	w := harness.New(t)
	w.Node("a", "6")
	w.Node("b", "6")
	w.Submit(app("gang").Gang(3, spec("4", forever)))
	w.AwaitWaiting("gang", 0)
	w.Submit(app("small").Workers(1, spec("1", "true")))
	w.AwaitState("small", v1alpha1.ApplicationSucceeded)
	ranOnce(w, "gang", 0)

	w.Node("c", "6")
	members := w.AwaitRunning("gang", worker, 3)
	service := harness.Await(w, w.Key(members[0].Spec.Subdomain), "there", func(*corev1.Service) bool { return true })
	harness.Equal(w, "headless", service.Spec.ClusterIP, corev1.ClusterIPNone)
	for rank, member := range members {
		harness.Equal(w, "host name", member.Spec.Hostname, fmt.Sprint("workers-", rank))
		harness.Equal(w, "leader", harness.Env(&member, v1alpha1.EnvLeaderHost), "workers-0."+service.Name)
		harness.Equal(w, "selected", labels.Set(service.Spec.Selector).AsSelector().Matches(labels.Set(member.Labels)), true)
	}
}

func TestGangRestartsWholeAndOnlyItsOwnFailuresCount(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	w.Submit(app("gang").Gang(2, spec("2", forever)).With(func(s *appSpec) { s.MaxAttempts, s.Requests[0].OnFailure = 1, v1alpha1.RestartApplication }))
	first := w.AwaitRunning("gang", worker, 2)
	w.Must(w.Nodes.Evict(w.Ctx, &first[0]))
	w.AwaitApp("gang", "in attempt 2", func(s *appStatus) bool { return s.Attempt == 2 && s.Containers.Running == 2 })
	w.Exit(w.AwaitRunning("gang", worker, 2)[1], 1)
	w.AwaitState("gang", v1alpha1.ApplicationFailed)
	harness.Equal(w, "members stopped", len(w.Journal(kubelet.Stopped, "gang", worker)), 4)
}

func TestMastersNeverDeadlockAQueue(t *testing.T) {
	w := harness.New(t)
	for _, name := range []string{"a", "b"} {
		w.Submit(app(name).Master(spec("1", forever)).Workers(1, spec("2", "true")))
		w.AwaitWaiting(name, 0)
	}
	w.Node("only", "3")
	w.AwaitReason("b", v1alpha1.ReasonMasterShare)
	for _, name := range []string{"a", "b"} {
		w.AwaitApp(name, "finished with its worker", func(s *appStatus) bool { return s.Containers.Succeeded == 1 })
		w.Exit(w.AwaitRunning(name, master, 1)[0], 0)
		w.AwaitState(name, v1alpha1.ApplicationSucceeded)
	}
}

func TestRunningApplicationMovesWithItsContainers(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	w.Queue("root.a", harness.CPULimit("2"))
	w.Queue("root.b", v1alpha1.QueueSpec{})
	a := w.Submit(app("a").Queue("root.a").Workers(3, spec("1", forever)))
	w.AwaitWaiting("a", 2)
	w.Edit(a, func() { a.Spec.Queue = "root.missing" })
	w.AwaitApp("a", "unmoved", func(s *appStatus) bool {
		return meta.IsStatusConditionFalse(s.Conditions, v1alpha1.ConditionMoved) && s.Queue == "root.a"
	})
	w.Edit(a, func() { a.Spec.Queue = "root.b" })
	w.AwaitUsed("root.b", "3")
	w.AwaitUsed("root.a", "0")
	w.AwaitRunning("a", worker, 3)
	ranOnce(w, "a", 3)
}

func TestPlacementRuleMakesALeafOnDemand(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	w.Queue("root.teams", v1alpha1.QueueSpec{ChildTemplate: new(harness.CPULimit("1").QueuePolicy)})
	w.Queue("root", v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{PlacementRules: []v1alpha1.PlacementRule{{Queue: "root.teams.{namespace}"}}}})
	w.AwaitUsed("root", "0")
	w.Submit(app("a").Workers(2, spec("1", forever)))
	leaf := "root.teams." + w.Namespace
	w.AwaitReason("a", v1alpha1.ReasonQueueLimit, leaf)
	w.AwaitUsed(leaf, "1")

	// Declaring it replaces the template's settings.
	w.Must(w.Apply("apiVersion: bobbin.dev/v1alpha1\nkind: Queue\nmetadata: {name: " + leaf + "}\n"))
	w.AwaitUsed(leaf, "2")
}

func TestAdoptedPodStartsOnceItsQueueAdmitsIt(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	var closed v1alpha1.QueueSpec
	closed.Access = &v1alpha1.Access{Submit: &v1alpha1.Subjects{Namespaces: []v1alpha1.Name{"another"}}}
	w.Queue(v1alpha1.DefaultQueue, closed)
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
	w.Create(harness.Pod("adopted", v1alpha1.SchedulerName, spec("1", forever)))
	harness.Await(w, w.Key("adopted"), "denied", func(p *corev1.Pod) bool {
		return len(p.Status.Conditions) == 1 && p.Status.Conditions[0].Reason == string(v1alpha1.ReasonAccessDenied)
	})
	w.Queue(v1alpha1.DefaultQueue, v1alpha1.QueueSpec{})
	w.AwaitUsed(v1alpha1.DefaultQueue, "1")
}
