package faults

import (
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func (s *stage) launchSecondOperator() *process.Process {
	second, err := s.LaunchOperator(s.Ctx, sandbox.OperatorOptions{Kubeconfig: s.OperatorIdentity.Kubeconfig, Args: s.flags})
	s.Must(err)
	s.T.Cleanup(second.Kill)
	return second
}

// With no election, the overlap lasts for the whole of the work.
func TestTwoLeadersRunNothingTwice(t *testing.T) {
	s := newStage(t)
	s.Node("a", "64")
	s.Node("b", "64")
	s.Must(sandbox.WaitRecovered(s.Ctx, s.launchSecondOperator()))
	s.Submit(app("burst").Workers(60, spec("1", "sleep 0.1")))
	s.Submit(app("mastered").Master(spec("1", "sleep 0.5")).Workers(2, spec("1", forever)).Cleanup(spec("1", "true")))
	s.ranOnce("burst", 60)
	harness.Equal(s.World, "clean-up", s.AwaitState("mastered", v1alpha1.ApplicationSucceeded).Status.Cleanup.State, v1alpha1.CleanupSucceeded)
	harness.Equal(s.World, "masters", s.starts("mastered", master), 1)
	harness.Equal(s.World, "clean-ups", s.starts("mastered", cleanup), 1)
	s.AwaitUsed(v1alpha1.DefaultQueue, "0")
}

func TestLeaderThatWakesPastItsLeaseWritesNothingAndExits(t *testing.T) {
	s := newStage(t, "--leader-elect", "--leader-election-namespace="+harness.SystemNamespace)
	s.Node("node", "4")
	standby := s.launchSecondOperator()
	s.Submit(app("before").Workers(2, spec("1", forever)))
	// It must have nothing left to write: no fence can stop a request that is frozen on its way out.
	harness.Await(s.World, s.Key("before"), "settled", func(a *v1alpha1.Application) bool {
		return a.Status.Containers.Running == 2 && len(a.Finalizers) > 0
	})
	s.AwaitAllocation("before.workers", "running", func(status *v1alpha1.ContainerAllocationStatus) bool { return status.Running == 2 })
	s.AwaitUsed(v1alpha1.DefaultQueue, "2")
	s.Operator.Pause()
	s.Submit(app("meanwhile").Workers(20, spec("1", "sleep 0.2")))
	s.Must(sandbox.WaitRecovered(s.Ctx, standby))

	written := len(s.deliveries(proxy.Writes))
	s.Operator.Resume()
	s.until("the old leader has exited", s.crashed)
	if log := s.Operator.Log(); s.Operator.ExitCode() != 1 || !strings.Contains(log, "leader election lost") {
		t.Errorf("it exited with code %d:\n%s", s.Operator.ExitCode(), log)
	}
	for _, write := range s.deliveries(proxy.Writes)[written:] {
		t.Errorf("the old leader went on to %s", write)
	}
	s.ranOnce("meanwhile", 20)
	harness.Equal(s.World, "starts of what ran all along", s.starts("before", worker), 2)
}

func TestDeadLeadersLatePodIsChargedAndThenReleased(t *testing.T) {
	s := newStage(t)
	node := s.Node("node", "4")
	s.Queue(v1alpha1.DefaultQueue, v1alpha1.QueueSpec{})
	land := make(chan struct{})
	timeout := s.Inject(creating("a").Once(), proxy.Late(land))
	s.Inject(creating("a"), proxy.Fail)
	a := s.Submit(app("a").Workers(1, spec("3", forever)))
	s.until("the create has timed out", func() bool { return timeout.Hits() > 0 })
	s.Crash()
	s.Edit(a, func() { a.Spec.DesiredState = v1alpha1.ApplicationKilled })
	s.Restart()
	s.AwaitState("a", v1alpha1.ApplicationKilled)

	deleting := make(chan struct{})
	s.Inject(proxy.Doing("delete", "pods"), proxy.Stall(deleting))
	close(land)
	late := s.AwaitRunning("a", worker, 1)[0]
	s.AwaitUsed(v1alpha1.DefaultQueue, "3")
	node.HoldStops(true)
	close(deleting)
	s.Submit(app("next").Workers(1, spec("2", "true")))
	s.AwaitWaiting("next", 0)
	node.HoldStops(false)
	s.AwaitGone(&late)
	s.ranOnce("next", 1)
}
