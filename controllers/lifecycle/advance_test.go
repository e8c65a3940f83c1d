package lifecycle

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

func TestTablesAreSound(t *testing.T) {
	if err := errors.Join(ApplicationTable.Check(), AttemptTable.Check(), CleanupTable.Check()); err != nil {
		t.Error(err)
	}
}

// story follows one application with a master, storing each step as the reconciler would.
type story struct {
	Observed
	now time.Time
}

func newStory(edit func(*v1alpha1.ApplicationSpec)) *story {
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	app := &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "uid", CreationTimestamp: metav1.NewTime(start), Finalizers: []string{v1alpha1.Finalizer}},
		Spec:       v1alpha1.ApplicationSpec{Master: &v1alpha1.Master{Template: &v1alpha1.PodTemplate{}}},
	}
	edit(&app.Spec)
	return &story{Observed: Observed{Application: app, Report: reports.Application{Queue: v1alpha1.DefaultQueue}}, now: start}
}

func (s *story) step() Step {
	step := Advance(&s.Observed, s.now)
	s.Application.Status = step.Status
	return step
}

// endMaster ends the current attempt as the report says, and returns the back-off that follows.
func (s *story) endMaster(progress facts.Progress) time.Duration {
	s.Master, s.Report.Ran = reports.Ask{Progress: progress}, true
	s.step()
	s.Master = reports.Ask{}
	next := CurrentAttempt(&s.Application.Status)
	if next.State != v1alpha1.AttemptBackOff {
		return 0
	}
	wait := next.NotBefore.Sub(s.now)
	s.now = next.NotBefore.Time
	s.step()
	return wait
}

var (
	failed = facts.Progress{Failed: indexes.Of(0)}
	lost   = facts.Progress{Lost: indexes.Of(0)}
)

func TestBackOffDoublesAndTheLastFailureDecides(t *testing.T) {
	s := newStory(func(spec *v1alpha1.ApplicationSpec) { spec.MaxAttempts = 4 })
	got := []time.Duration{s.endMaster(failed), s.endMaster(failed), s.endMaster(failed), s.endMaster(failed)}
	if diff := cmp.Diff([]time.Duration{time.Second, 2 * time.Second, 4 * time.Second, 0}, got); diff != "" {
		t.Error(diff)
	}
	if status := s.Application.Status; status.Outcome != v1alpha1.ApplicationFailed || status.Attempt != 4 {
		t.Errorf("got outcome %q in attempt %d", status.Outcome, status.Attempt)
	}
}

func TestLostAttemptsNeverCountAndNeverOutgrowTheStatus(t *testing.T) {
	s := newStory(func(*v1alpha1.ApplicationSpec) {})
	s.endMaster(failed)
	for range 100 {
		s.endMaster(lost)
	}
	if status := s.Application.Status; status.Outcome != "" || len(status.Attempts) > recentAttempts+2 {
		t.Fatalf("got outcome %q with %d attempts listed", status.Outcome, len(status.Attempts))
	}
	if s.endMaster(failed); s.Application.Status.Outcome != v1alpha1.ApplicationFailed {
		t.Error("the first failure was forgotten")
	}
}

func TestFailuresCountOnlyWithinTheWindow(t *testing.T) {
	s := newStory(func(spec *v1alpha1.ApplicationSpec) { spec.FailureWindowSeconds = 60 })
	for range 3 {
		s.now = s.now.Add(2 * time.Minute)
		s.endMaster(failed)
	}
	if outcome := s.Application.Status.Outcome; outcome != "" {
		t.Fatalf("failures two minutes apart ended it as %s", outcome)
	}
	if s.endMaster(failed); s.Application.Status.Outcome != v1alpha1.ApplicationFailed {
		t.Error("two failures within the window did not end it")
	}
}

func TestSuccessBeatsAKillThatWasNotYetStored(t *testing.T) {
	s := newStory(func(spec *v1alpha1.ApplicationSpec) { spec.DesiredState = v1alpha1.ApplicationKilled })
	s.endMaster(facts.Progress{Succeeded: indexes.Of(0)})
	if outcome := s.Application.Status.Outcome; outcome != v1alpha1.ApplicationSucceeded {
		t.Errorf("got %s", outcome)
	}
}

func TestDeadlineFollowsTheQueuesLifetimes(t *testing.T) {
	for _, c := range []struct {
		name                 string
		own                  int32
		standard, most, want time.Duration
	}{
		{"its own", 10, time.Minute, time.Hour, 10 * time.Second},
		{"the queue's default", 0, time.Minute, time.Hour, time.Minute},
		{"capped", 7200, time.Minute, time.Hour, time.Hour},
		{"the cap alone", 0, 0, time.Hour, time.Hour},
	} {
		s := newStory(func(spec *v1alpha1.ApplicationSpec) { spec.ActiveDeadlineSeconds = c.own })
		s.Report.DefaultLifetime, s.Report.MaxLifetime = c.standard, c.most
		if got := s.step().WakeAt.Sub(s.now); got != c.want {
			t.Errorf("%s: woken after %s, want %s", c.name, got, c.want)
		}
		s.now = s.now.Add(c.want)
		if reason := s.step().Status.Reason; reason != v1alpha1.ReasonDeadlineExceeded {
			t.Errorf("%s: got reason %q at the deadline", c.name, reason)
		}
	}
}

func TestCleanupAskOpensOnlyOnceItsTryIsStored(t *testing.T) {
	s := newStory(func(spec *v1alpha1.ApplicationSpec) { spec.Cleanup = &v1alpha1.Cleanup{} })
	shape := &facts.Shape{}
	type view struct {
		State      v1alpha1.ApplicationState
		Open, Kept bool
	}
	var got []view
	look := func() {
		s.step()
		ask, tried := CleanupAsk(s.Application, shape)
		got = append(got, view{s.Application.Status.State, tried && ask.Mode == facts.Open, MasterAsk(s.Application, shape, shape).CleanupHold != nil})
	}
	s.Master.Succeeded, s.Report.Ran, s.Report.Live = indexes.Of(0), true, 1
	s.Report.CleanupNode = "node"
	look()
	look() // A worker is still live.
	s.Report.Live = 0
	look()
	s.Cleanup.Succeeded = indexes.Of(0)
	look()
	want := []view{
		{v1alpha1.ApplicationFinishing, false, true},
		{v1alpha1.ApplicationFinishing, false, true},
		{v1alpha1.ApplicationCleaningUp, true, true},
		{v1alpha1.ApplicationSucceeded, false, false},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if s.now = s.now.Add(time.Hour); s.step().Changed {
		t.Error("a final status changed")
	}
}
