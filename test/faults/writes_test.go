package faults

import (
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// A finished pod is the proof that its index ran, and its name is what turns a late create away.
// The three parts share one wait, for the 35 s in which a new leader deletes no finished pod.
func TestFinishedPodStaysUntilItIsRecordedAndNoLateCreateCanLand(t *testing.T) {
	s := newStage(t, "--keep-finished=0")
	s.Node("node", "8")
	// runLate has a create time out and be repeated, and returns a way to land the first.
	runLate := func(name string, meanwhile func()) (land func()) {
		late := make(chan struct{})
		timeout := s.Inject(creating(name).Once(), proxy.Late(late))
		s.Submit(app(name).Workers(1, spec("1", "true")))
		s.until("the create has timed out", func() bool { return timeout.Hits() > 0 })
		meanwhile()
		s.ranOnce(name, 1)
		// By the time that another has run, a pod that was to be deleted has been.
		s.Submit(app("after-"+name).Workers(1, spec("1", "true")))
		s.ranOnce("after-"+name, 1)
		return func() {
			close(late)
			s.until("the late create has landed", func() bool { return len(s.deliveries(creating(name))) == 2 })
			harness.Equal(s.World, name+": creates that were turned away", s.answers(creating(name), http.StatusConflict), 1)
		}
	}
	runLate("earlier-leaders", s.Restart)()

	unwritable := s.Inject(func(r *proxy.Request) bool {
		return r.Is("update", "containerallocations/status") && r.Name == "unrecorded.workers"
	}, proxy.Fail)
	s.Submit(app("unrecorded").Master(spec("1", forever)).Workers(3, spec("1", "true")))
	s.until("recorded pods are deleted", func() bool { return len(s.Pods("earlier-leaders", worker)) == 0 })
	runLate("same-leaders", func() {})()

	harness.Equal(s.World, "unrecorded pods", len(s.Pods("unrecorded", worker)), 3)
	s.Crash()
	unwritable.Stop()
	s.Restart()
	s.AwaitAllocation("unrecorded.workers", "recorded", func(status *v1alpha1.ContainerAllocationStatus) bool { return status.Succeeded == 3 })
	harness.Equal(s.World, "starts", s.starts("unrecorded", worker), 3)
}

func TestCreatesThatLandWithoutAReplyRunOnce(t *testing.T) {
	s := newStage(t)
	s.Node("node", "4")
	release := s.HoldWatches("pods")
	s.Inject(creating("a"), proxy.LoseReply)
	s.Submit(app("a").Workers(12, spec("1", "true")))
	s.until("creates are repeated", func() bool {
		return s.answers(creating("a"), http.StatusCreated) >= 4 && s.answers(creating("a"), http.StatusConflict) >= 4
	})
	harness.Equal(s.World, "pods while none is confirmed", len(s.Pods("a", worker)), 4)
	release()
	s.ranOnce("a", 12)
}

func TestQuotaRefusalDoesNotSettleACreateThatMayStillLand(t *testing.T) {
	s := newStage(t)
	s.Node("node", "1")
	land, repeat := make(chan struct{}), make(chan struct{})
	s.Inject(creating("a").Once(), proxy.Late(land))
	stalled := s.Inject(creating("a").Once(), proxy.Stall(repeat))
	s.Submit(app("a").Workers(1, spec("1", forever)))
	s.until("the create is repeated", func() bool { return stalled.Hits() > 0 })
	s.Submit(app("rival").Workers(1, spec("1", "true")))
	s.AwaitWaiting("rival", 0)

	lift := s.Quota(corev1.ResourcePods, "0")
	close(repeat)
	s.until("the quota has refused it thrice", func() bool { return s.answers(creating("a"), http.StatusForbidden) >= 3 })
	harness.Equal(s.World, "creates for the rival", len(s.deliveries(creating("rival"))), 0)

	s.Inject(creating("a"), proxy.Fail)
	lift()
	close(land)
	s.Exit(s.AwaitRunning("a", worker, 1)[0], 0)
	s.ranOnce("a", 1)
	s.ranOnce("rival", 1)
}

func TestQuotaRefusalOfAPodThatExistsKeepsItsCharge(t *testing.T) {
	s := newStage(t)
	s.Node("node", "1")
	s.Quota(corev1.ResourcePods, "1")
	release := s.HoldWatches("pods")
	s.Inject(creating("a").Once(), proxy.LoseReply)
	s.Submit(app("a").Workers(1, spec("1", forever)))
	s.until("the quota has refused it", func() bool { return s.answers(creating("a"), http.StatusForbidden) > 0 })
	s.AwaitUsed(v1alpha1.DefaultQueue, "1")
	release()
	s.Exit(s.AwaitRunning("a", worker, 1)[0], 0)
	s.ranOnce("a", 1)
	harness.Equal(s.World, "creates", len(s.deliveries(creating("a"))), 2)
}

func TestVictimThatExitsZeroIsNoSuccessThoughTheOperatorDies(t *testing.T) {
	s := newStage(t)
	s.Node("node", "2")
	s.Queue("root", v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{PreemptionNoticeSeconds: new(int32(0))}})
	s.Queue("root.owed", harness.Capacity("100%"))
	polite := spec("1", "trap 'exit 0' TERM; "+forever)
	s.Submit(app("victim").Master(polite).Workers(1, polite))
	victim := s.AwaitRunning("victim", worker, 1)[0]
	s.crashAt(proxy.Doing("delete", "pods"))
	s.Submit(app("owed").Queue("root.owed").Workers(1, spec("1", "true")))
	s.until("the operator has died", s.crashed)
	s.AwaitGone(&victim)
	s.Restart()
	s.ranOnce("owed", 1)
	s.AwaitRunning("victim", worker, 1)

	// A master's pod outlives its deletion, and its exit code with it.
	s.Crash()
	pod := s.Pods("victim", master)[0]
	s.Must(s.Client.Delete(s.Ctx, &pod))
	harness.Await(s.World, s.Key(pod.Name), "let go by its node", func(p *corev1.Pod) bool { return *p.DeletionGracePeriodSeconds == 0 })
	s.Restart()
	status := s.AwaitApp("victim", "past its first attempt", func(status *v1alpha1.ApplicationStatus) bool {
		return status.Attempt > 1 || status.Outcome != ""
	}).Status
	harness.Equal(s.World, "the first attempt", status.Attempts[0].State, v1alpha1.AttemptLost)
}

func TestCreateIsNotRepeatedOnceItsPodHasBeenSeen(t *testing.T) {
	s := newStage(t)
	s.Node("node", "1")
	reply := make(chan struct{})
	s.Inject(creating("a").Once(), func(deliver func() proxy.Reply) proxy.Reply {
		deliver()
		<-reply
		return proxy.Reply{}
	})
	s.Submit(app("a").Workers(1, spec("1", forever)))
	first := s.AwaitRunning("a", worker, 1)[0]
	s.AwaitState("a", v1alpha1.ApplicationRunning)
	s.Must(s.Client.Delete(s.Ctx, &first))
	s.AwaitGone(&first)
	second := s.AwaitRunning("a", worker, 1)[0]
	close(reply)
	s.Submit(app("next").Workers(1, spec("1", "sleep 0.3")))
	s.Exit(second, 0)
	s.ranOnce("next", 1)
	harness.Equal(s.World, "creates", len(s.deliveries(creating("a"))), 2)
}
