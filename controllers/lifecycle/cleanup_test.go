package lifecycle

import (
	"testing"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// cleaningUp returns an application in the only try of its clean-up, which has 60 s.
func cleaningUp() *story {
	s := newStory(func(spec *v1alpha1.ApplicationSpec) {
		spec.Cleanup = &v1alpha1.Cleanup{MaxAttempts: 1, TimeoutSeconds: 60}
	})
	s.Application.Status = v1alpha1.ApplicationStatus{
		State: v1alpha1.ApplicationCleaningUp, Outcome: v1alpha1.ApplicationKilled,
		Cleanup: &v1alpha1.CleanupStatus{State: v1alpha1.CleanupRunning, Try: 1},
	}
	return s
}

func (s *story) cleanupWaits(reason v1alpha1.Reason) {
	s.CleanupPod, s.Cleanup = nil, reports.Ask{Counts: v1alpha1.ContainerCounts{Pending: 1}, Wait: &reports.Wait{Reason: reason}}
	s.step()
}

func (s *story) cleanupIsTaken(pod string) {
	s.CleanupPod, s.Cleanup = &facts.Pod{Node: "node", Phase: facts.PodAdmitted}, reports.Ask{Pod: pod}
	s.step()
}

func (s *story) wantCleanupAfter(t *testing.T, wait time.Duration, want v1alpha1.CleanupState) {
	t.Helper()
	s.now = s.now.Add(wait)
	if got := s.step().Status.Cleanup; got.State != want {
		t.Fatalf("after %s the clean-up is %+v, want %s", wait, got, want)
	}
}

func TestDeadlineThatWasStoredWithoutAStartIsDropped(t *testing.T) {
	s := cleaningUp()
	s.Application.Status.Cleanup.Deadline = stamp(s.now.Add(-time.Hour))
	s.cleanupWaits(v1alpha1.ReasonNoRoom)
	s.wantCleanupAfter(t, time.Hour, v1alpha1.CleanupRunning)
	s.cleanupIsTaken("first")
	s.wantCleanupAfter(t, time.Minute, v1alpha1.CleanupRunning)
	s.wantCleanupAfter(t, time.Second, v1alpha1.CleanupFailed)
}

func TestTimeoutStartsAgainWithAnotherPodOfTheSameTry(t *testing.T) {
	s := cleaningUp()
	s.cleanupIsTaken("first")
	s.cleanupWaits(v1alpha1.ReasonNoRoom)
	s.wantCleanupAfter(t, time.Hour, v1alpha1.CleanupRunning)
	s.cleanupIsTaken("second")
	s.wantCleanupAfter(t, time.Minute, v1alpha1.CleanupRunning)
	s.cleanupIsTaken("third")
	s.wantCleanupAfter(t, time.Minute, v1alpha1.CleanupRunning)
}

func TestTryOnAnUnreachableNodeDoesNotTimeOut(t *testing.T) {
	s := cleaningUp()
	s.cleanupIsTaken("first")
	s.CleanupUnreachable = true
	s.wantCleanupAfter(t, 2*time.Minute, v1alpha1.CleanupRunning)
	s.CleanupUnreachable = false
	s.wantCleanupAfter(t, unreachablePoll, v1alpha1.CleanupFailed)
}

func TestOnlyABlockedCleanupOfADeletedApplicationIsGivenUp(t *testing.T) {
	s := cleaningUp()
	s.cleanupWaits(v1alpha1.ReasonPodRefused)
	s.wantCleanupAfter(t, 2*defaultBlockedTimeout, v1alpha1.CleanupRunning)
	s.Application.DeletionTimestamp = stamp(s.now)
	s.step()
	s.cleanupWaits(v1alpha1.ReasonNoRoom)
	s.wantCleanupAfter(t, 2*defaultBlockedTimeout, v1alpha1.CleanupRunning)
	s.cleanupWaits(v1alpha1.ReasonNeverFits)
	s.wantCleanupAfter(t, defaultBlockedTimeout-time.Second, v1alpha1.CleanupRunning)
	s.cleanupWaits(v1alpha1.ReasonClaimNotReady)
	s.wantCleanupAfter(t, time.Second, v1alpha1.CleanupFailed)
}
