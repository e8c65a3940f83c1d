package cluster

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func kill(w *harness.World, a *v1alpha1.Application) {
	w.T.Helper()
	w.Edit(a, func() { a.Spec.DesiredState = v1alpha1.ApplicationKilled })
}

func deleteBy(policy metav1.DeletionPropagation) func(*harness.World, *v1alpha1.Application, corev1.Pod) {
	return func(w *harness.World, a *v1alpha1.Application, _ corev1.Pod) {
		w.Must(w.Client.Delete(w.Ctx, a, client.PropagationPolicy(policy)))
	}
}

// awaitGuard waits until the cluster's own scheduler has been told of the room that is kept.
func awaitGuard(w *harness.World, application, node string) {
	w.T.Helper()
	w.Eventually(func() error {
		if pods := w.Pods(application, v1alpha1.RolePlaceholder); len(pods) != 1 || pods[0].Status.NominatedNodeName != node {
			return fmt.Errorf("%d placeholders, none nominated to %s", len(pods), node)
		}
		return nil
	})
}

// The only node is full with the master. Rivals wait both in Bobbin and in kube-scheduler,
// and either would take the room between the master's end and the clean-up's start.
func TestCleanupKeepsTheMastersRoom(t *testing.T) {
	type ending struct {
		end     func(*harness.World, *v1alpha1.Application, corev1.Pod)
		outcome v1alpha1.ApplicationState
	}
	exit := func(code int) func(*harness.World, *v1alpha1.Application, corev1.Pod) {
		return func(w *harness.World, _ *v1alpha1.Application, pod corev1.Pod) { w.Exit(pod, code) }
	}
	whileDown := func(e ending) ending {
		return ending{outcome: e.outcome, end: func(w *harness.World, a *v1alpha1.Application, pod corev1.Pod) {
			w.Crash()
			e.end(w, a, pod)
			w.Start()
		}}
	}
	success := ending{exit(0), v1alpha1.ApplicationSucceeded}
	killed := ending{func(w *harness.World, a *v1alpha1.Application, _ corev1.Pod) { kill(w, a) }, v1alpha1.ApplicationKilled}
	for name, c := range map[string]ending{
		"success":                        success,
		"success with the operator down": whileDown(success),
		"failure of the last attempt":    {exit(1), v1alpha1.ApplicationFailed},
		"kill":                           killed,
		"kill with the operator down":    whileDown(killed),
		"deadline": {func(w *harness.World, a *v1alpha1.Application, _ corev1.Pod) {
			w.Edit(a, func() { a.Spec.ActiveDeadlineSeconds = 1 })
		}, v1alpha1.ApplicationKilled},
		"deletion":            {deleteBy(metav1.DeletePropagationBackground), v1alpha1.ApplicationKilled},
		"foreground deletion": {deleteBy(metav1.DeletePropagationForeground), v1alpha1.ApplicationKilled},
		"orphan deletion":     {deleteBy(metav1.DeletePropagationOrphan), v1alpha1.ApplicationKilled},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Node("only", "2")
			a := w.Submit(app("a").Master(spec("2", forever)).Cleanup(spec("2", forever)).With(func(s *appSpec) { s.MaxAttempts = 1 }))
			pod := w.AwaitRunning("a", master, 1)[0]
			awaitGuard(w, "a", "only")
			w.Submit(app("rival").Workers(1, spec("1", "true")).With(func(s *appSpec) { s.Priority = new(int32(100)) }))
			w.Create(harness.Pod("foreign", corev1.DefaultSchedulerName, spec("1", "true")))
			w.AwaitWaiting("rival", 0)
			harness.Await(w, w.Key("foreign"), "unschedulable", func(p *corev1.Pod) bool { return len(p.Status.Conditions) > 0 })

			c.end(w, a, pod)
			cleaner := w.AwaitRunning("a", cleanup, 1)[0]
			harness.Equal(w, "outcome", harness.Env(&cleaner, v1alpha1.EnvOutcome), string(c.outcome))
			for _, pinned := range []corev1.Pod{pod, cleaner} {
				harness.Equal(w, "safe to evict", pinned.Annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"], "false")
				harness.Equal(w, "do not disrupt", pinned.Annotations["karpenter.sh/do-not-disrupt"], "true")
			}
			var order []string
			for _, entry := range w.Nodes.Journal() {
				order = append(order, entry.Pod.Labels[v1alpha1.LabelRole]+" "+string(entry.Event))
			}
			if want := []string{"master Started", "master Stopped", "cleanup Started"}; !slices.Equal(order, want) {
				t.Errorf("the node saw %q, want %q", order, want)
			}

			w.Exit(cleaner, 0)
			w.AwaitState("rival", v1alpha1.ApplicationSucceeded)
			if strings.HasSuffix(name, "deletion") {
				w.AwaitGone(a)
				harness.Equal(w, "pods left", len(w.Pods("a", cleanup))+len(w.Pods("a", master))+len(w.Pods("a", v1alpha1.RolePlaceholder)), 0)
			} else {
				harness.Equal(w, "clean-up", w.AwaitState("a", c.outcome).Status.Cleanup.State, v1alpha1.CleanupSucceeded)
			}
		})
	}
}

func TestCleanupWaitsUntilTheNodeHasConfirmedEveryExit(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	a := w.Submit(app("a").Master(spec("1", forever)).Workers(1, spec("1", forever)).Cleanup(spec("3", "true")))
	confirmMaster, err := w.Nodes.HoldStop(w.Ctx, &w.AwaitRunning("a", master, 1)[0])
	w.Must(err)
	confirmWorker, err := w.Nodes.HoldStop(w.Ctx, &w.AwaitRunning("a", worker, 1)[0])
	w.Must(err)
	w.AwaitUsed(v1alpha1.DefaultQueue, "4") // The larger of master and clean-up, and the worker.

	kill(w, a)
	w.AwaitState("a", v1alpha1.ApplicationKilling)
	w.Restart()
	pod := w.Pods("a", master)[0]
	confirmMaster()
	w.AwaitGone(&pod)
	w.Restart() // Now only the stored status knows where the room is.
	w.Submit(app("rival").Workers(1, spec("2", "true")))
	w.AwaitWaiting("rival", 0)
	harness.Equal(w, "clean-up pods while a worker may still run", len(w.Pods("a", cleanup)), 0)

	confirmWorker()
	w.AwaitState("a", v1alpha1.ApplicationKilled)
	w.AwaitState("rival", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "clean-ups", len(w.Journal(kubelet.Started, "a", cleanup)), 1)
}

func TestRoomIsReleasedAfterAnAttemptThatIsNotTheLast(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "2")
	w.Submit(app("a").Master(spec("2", forever)).Cleanup(spec("2", "true")))
	pod := w.AwaitRunning("a", master, 1)[0]
	w.Submit(app("rival").Workers(1, spec("2", forever)))
	w.AwaitWaiting("rival", 0)

	w.Exit(pod, 1)
	rival := w.AwaitRunning("rival", worker, 1)[0]
	harness.Equal(w, "clean-ups between attempts", len(w.Journal(kubelet.Started, "a", cleanup)), 0)
	w.Exit(rival, 0)
	w.Exit(w.AwaitRunning("a", master, 1)[0], 0)
	done := w.AwaitState("a", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "attempt", done.Status.Attempt, 2)
	harness.Equal(w, "clean-ups", len(w.Journal(kubelet.Started, "a", cleanup)), 1)
}

func TestCleanupIsRetriedAndNeverChangesTheVerdict(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	tries := func(s *appSpec) { s.Cleanup.MaxAttempts = 2 }
	timeout := func(s *appSpec) { s.Cleanup.TimeoutSeconds = 4 }
	w.Submit(app("fails").Workers(1, spec("1", "true")).Cleanup(spec("1", "exit 5")).With(tries))
	w.Submit(app("hangs").Master(spec("1", "true")).Cleanup(spec("1", forever)).With(tries).With(timeout))
	for _, name := range []string{"fails", "hangs"} {
		result := w.AwaitState(name, v1alpha1.ApplicationSucceeded).Status.Cleanup
		harness.Equal(w, name, result.State, v1alpha1.CleanupFailed)
		harness.Equal(w, name+" tries", len(w.Journal(kubelet.Stopped, name, cleanup)), 2)
	}
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
}

func TestCleanupGoesElsewhereWhenTheMastersNodeIsLost(t *testing.T) {
	w := harness.New(t, "--node-lost-after=1s")
	doomed := w.Node("doomed", "2")
	a := w.Submit(app("a").Master(spec("1", forever)).Cleanup(spec("1", "true")))
	w.AwaitState("a", v1alpha1.ApplicationRunning)
	w.Must(doomed.Silence(w.Ctx))
	kill(w, a)
	w.Node("other", "2")
	done := w.AwaitState("a", v1alpha1.ApplicationKilled)
	harness.Equal(w, "clean-up", done.Status.Cleanup.State, v1alpha1.CleanupSucceeded)
	harness.Equal(w, "node", w.Journal(kubelet.Started, "a", cleanup)[0].Node, "other")
}

// oneShortTry leaves a clean-up no second chance, and less time than any wait in these tests.
func oneShortTry(s *appSpec) { s.Cleanup.MaxAttempts, s.Cleanup.TimeoutSeconds = 1, 3 }

func awaitCleanupWaiting(w *harness.World, name string) {
	w.T.Helper()
	w.AwaitApp(name, "waiting for its clean-up", func(s *appStatus) bool {
		return s.State.Final() || s.State == v1alpha1.ApplicationCleaningUp && meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionWaiting)
	})
}

// outlastShortTry returns once the operator has seen more time pass than oneShortTry allows.
func outlastShortTry(w *harness.World) {
	w.T.Helper()
	w.Submit(app("clock").Workers(1, spec("1000", "true")).With(func(s *appSpec) { s.ActiveDeadlineSeconds = 6 }))
	w.AwaitState("clock", v1alpha1.ApplicationKilled)
}

func cleanedUpOnce(w *harness.World, name string) {
	w.T.Helper()
	done := w.AwaitApp(name, "done", func(s *appStatus) bool { return s.State.Final() })
	harness.Equal(w, name+": "+done.Status.Cleanup.Message, done.Status.Cleanup.State, v1alpha1.CleanupSucceeded)
	harness.Equal(w, name+"'s clean-ups", len(w.Journal(kubelet.Started, name, cleanup)), 1)
}

func TestCleanupTimeoutLeavesOutEveryWait(t *testing.T) {
	w := harness.New(t, "--node-lost-after=1s")
	doomed := w.Node("doomed", "1")
	homeless := w.Submit(app("lost-node").Master(spec("1", forever)).Cleanup(spec("1", "true")).With(oneShortTry))
	w.AwaitState("lost-node", v1alpha1.ApplicationRunning)
	w.Node("full", "8")
	w.Submit(app("hog").Workers(1, spec("7500m", forever)))
	hog := w.AwaitRunning("hog", worker, 1)[0]
	w.Must(doomed.Silence(w.Ctx))
	kill(w, homeless)
	w.Submit(app("no-master").Workers(1, spec("100m", "true")).Cleanup(spec("1", "true")).With(oneShortTry))
	mountingLate := harness.Mounting("late", spec("100m", "true"))
	w.Submit(app("no-claim").Workers(1, spec("100m", "true")).Cleanup(mountingLate).With(oneShortTry))
	w.Submit(app("delegated").Workers(1, spec("100m", "true")).Cleanup(harness.Delegated(mountingLate)).With(oneShortTry))
	waiters := []string{"lost-node", "no-master", "no-claim", "delegated"}
	for _, name := range waiters {
		awaitCleanupWaiting(w, name)
	}
	w.Restart()
	outlastShortTry(w)

	w.Exit(hog, 0)
	w.Claim("late")
	for _, name := range waiters {
		cleanedUpOnce(w, name)
	}
}

func TestCleanupOutwaitsAFullResourceQuota(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	w.Submit(app("a").Workers(1, spec("1", forever)).Cleanup(spec("1", "true")).With(oneShortTry))
	pod := w.AwaitRunning("a", worker, 1)[0]
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Name: "none"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}},
	}
	w.Create(quota)
	harness.Await(w, w.Key("none"), "enforced", func(q *corev1.ResourceQuota) bool { return len(q.Status.Hard) > 0 })
	w.Exit(pod, 0)
	awaitCleanupWaiting(w, "a")
	outlastShortTry(w)
	w.Must(w.Client.Delete(w.Ctx, quota))
	cleanedUpOnce(w, "a")
}

func TestCleanupThatTheClusterEndsUsesUpNoTry(t *testing.T) {
	w := harness.New(t, "--node-lost-after=1s")
	w.Node("one", "2")
	w.Node("two", "2")
	w.Submit(app("a").Master(spec("1", "true")).Cleanup(spec("1", forever)).With(func(s *appSpec) { s.Cleanup.MaxAttempts = 1 }))
	try := func(number int32) *corev1.Pod {
		status := w.AwaitApp("a", fmt.Sprint("in try ", number), func(s *appStatus) bool {
			return s.State.Final() || s.Cleanup != nil && s.Cleanup.Try == number
		}).Status
		if status.State.Final() {
			t.Fatalf("the clean-up ended before try %d: %+v", number, status.Cleanup)
		}
		return harness.Await(w, w.Key(w.AwaitApp("a", "with a new pod", func(s *appStatus) bool {
			return strings.HasPrefix(s.Cleanup.Pod, fmt.Sprintf("a-cleanup-%d-", number))
		}).Status.Cleanup.Pod), "running", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	}
	w.Must(w.Nodes.Evict(w.Ctx, try(1)))
	w.Must(w.Nodes.Node(try(2).Spec.NodeName).Silence(w.Ctx))
	last := try(3)
	w.Restart()
	w.Exit(*last, 0)
	harness.Equal(w, "clean-up", w.AwaitState("a", v1alpha1.ApplicationSucceeded).Status.Cleanup.State, v1alpha1.CleanupSucceeded)
}

func TestCleanupThatCanNeverStartEndsInBoundedTime(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	unpullable := spec("1", "true")
	unpullable.Containers[0].Image = kubelet.UnpullableImage
	w.Submit(app("unpullable").Workers(1, spec("1", "true")).Cleanup(unpullable).With(oneShortTry))
	huge := w.Submit(app("huge").Workers(1, spec("1", forever)).Cleanup(spec("64", "true")).With(func(s *appSpec) { s.StartTimeoutSeconds = 5 }))
	w.AwaitRunning("huge", worker, 1)
	w.Must(w.Client.Delete(w.Ctx, huge))

	result := w.AwaitState("unpullable", v1alpha1.ApplicationSucceeded).Status.Cleanup
	if result.State != v1alpha1.CleanupFailed || !strings.Contains(result.Message, "ErrImagePull") {
		t.Errorf("the clean-up ended as %s: %s", result.State, result.Message)
	}
	w.AwaitGone(huge)
}

func TestCleanupGoesElsewhereWhenTheMastersNodeKeepsRefusingIt(t *testing.T) {
	w := harness.New(t)
	sick := w.Node("sick", "2")
	w.Submit(app("a").Master(spec("1", forever)).Cleanup(spec("1", "true")).With(oneShortTry))
	pod := w.AwaitRunning("a", master, 1)[0]
	w.Node("other", "2")
	sick.RefuseNext(100_000, "UnexpectedAdmissionError")
	w.Exit(pod, 0)
	cleanedUpOnce(w, "a")
}
