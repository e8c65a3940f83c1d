package faults

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestHalfMadeGangIsCompletedBeforeAnythingElse(t *testing.T) {
	s := newStage(t)
	s.Node("node", "6")
	others := s.Inject(creating("gang").After(3), proxy.Fail)
	s.Submit(app("gang").Gang(6, spec("1", forever)))
	s.AwaitRunning("gang", worker, 3)
	s.Crash()
	others.Stop()
	s.Submit(app("urgent").Workers(3, spec("1", forever)).With(func(spec *v1alpha1.ApplicationSpec) { spec.Priority = new(int32(100)) }))
	s.Restart()
	s.AwaitRunning("gang", worker, 6)
	s.AwaitWaiting("urgent", 0)
	harness.Equal(s.World, "starts", s.starts("gang", worker), 6)
}

func TestHalfMadeGangThatCannotBeCompletedIsRolledBack(t *testing.T) {
	s := newStage(t, "--gang-timeout=2s")
	s.Node("a", "2")
	gone := s.Node("b", "2")
	gone.IgnorePods(true)
	s.Submit(app("gang").Gang(4, spec("1", forever)).With(func(spec *v1alpha1.ApplicationSpec) { spec.Requests[0].MaxAttempts = 1 }))
	s.AwaitRunning("gang", worker, 2)
	s.Crash()
	s.Must(gone.Vanish(s.Ctx))
	s.Restart()
	s.until("the half that ran has stopped", func() bool { return len(s.Journal(kubelet.Stopped, "gang", worker)) >= 2 })
	s.Submit(app("other").Workers(2, spec("1", "true")))
	s.ranOnce("other", 2)

	gone.IgnorePods(false)
	s.Must(gone.Reregister(s.Ctx))
	status := s.AwaitAllocation("gang.workers", "started", func(status *v1alpha1.ContainerAllocationStatus) bool { return status.Running == 4 }).Status
	harness.Equal(s.World, "failures", len(status.Retries)+int(status.Failed), 0)
}

func TestGangsOfOneToANodeDoNotEachTakeHalf(t *testing.T) {
	s := newStage(t)
	s.Node("a", "4")
	s.Node("b", "4")
	// There is room for both gangs, but by their anti-affinity for one at a time.
	apart := spec("1", forever)
	apart.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelRole: string(worker)}},
	}}}}
	proceed := make(chan struct{})
	s.Inject(creating("first").After(1), proxy.Stall(proceed))
	s.Submit(app("first").Gang(2, apart))
	s.AwaitRunning("first", worker, 1)
	s.Submit(app("second").Gang(2, apart))
	s.AwaitWaiting("second", 0)
	harness.Equal(s.World, "pods of the second gang", len(s.Pods("second", worker)), 0)
	close(proceed)
	for _, pod := range s.AwaitRunning("first", worker, 2) {
		s.Exit(pod, 0)
	}
	s.AwaitRunning("second", worker, 2)
}
