package faults

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestPodsThatComeGoOrAreReplacedUnseenAreCountedRightly(t *testing.T) {
	s := newStage(t)
	s.Node("node", "8")
	adopted := func(cpus string) *corev1.Pod {
		return harness.Pod("namesake", v1alpha1.SchedulerName, spec(cpus, forever))
	}
	first := adopted("3")
	s.Create(first)
	s.Submit(app("ends").Workers(1, spec("1", forever)))
	ends := s.AwaitRunning("ends", worker, 1)[0]
	s.AwaitUsed(v1alpha1.DefaultQueue, "4")

	release := s.HoldWatches("pods")
	s.Submit(app("fleeting").Workers(1, spec("1", forever)))
	for _, pod := range []*corev1.Pod{&s.AwaitRunning("fleeting", worker, 1)[0], first} {
		s.Must(s.Client.Delete(s.Ctx, pod))
		s.AwaitGone(pod)
	}
	s.Create(adopted("2"))
	s.Exit(ends, 0)
	s.DropWatches("pods")
	release()

	s.ranOnce("ends", 1)
	s.AwaitRunning("fleeting", worker, 1) // No watch will ever mention its first pod.
	s.Submit(app("filler").Workers(6, spec("1", forever)))
	s.AwaitWaiting("filler", 5)
	s.AwaitUsed(v1alpha1.DefaultQueue, "8")
}

func TestApplicationThatIsReplacedUnseenInheritsNothing(t *testing.T) {
	s := newStage(t)
	s.Node("node", "8")
	first := s.Submit(app("a").Workers(2, spec("1", "true")))
	s.ranOnce("a", 2)
	harness.Await(s.World, s.Key("a"), "free of finalizers", func(a *v1alpha1.Application) bool { return len(a.Finalizers) == 0 })

	releaseApplications, releaseAllocations := s.HoldWatches("applications"), s.HoldWatches("containerallocations")
	s.Must(s.Client.Delete(s.Ctx, first))
	s.Submit(app("a").Workers(3, spec("1", "true")))
	s.DropWatches("applications")
	releaseApplications()
	harness.Await(s.World, s.Key("a"), "noticed", func(a *v1alpha1.Application) bool { return a.Status.State != "" || len(a.Finalizers) > 0 })
	s.DropWatches("containerallocations")
	releaseAllocations()

	harness.Equal(s.World, "successes", s.AwaitState("a", v1alpha1.ApplicationSucceeded).Status.Containers.Succeeded, 3)
	harness.Equal(s.World, "starts", s.starts("a", worker), 5)
}
