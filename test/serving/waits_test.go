package serving_test

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func limited(seconds int64, spec corev1.PodSpec) corev1.PodSpec {
	spec.ActiveDeadlineSeconds = &seconds
	return spec
}

func TestAJobWithAVolumeIsBackfilledByItsPastRunsAfterARestart(t *testing.T) {
	w := newWorld(t)
	w.nodes("1", "a", "b")
	w.Claim("data")
	report := func(name string) {
		w.Create(harness.Job(adopted(name, harness.Mounting("data", spec("1", "sleep 1"))), 1))
	}
	report("report-1")
	w.AwaitRecord("report-1", "timed", func(s *v1alpha1.ApplicationStatus) bool { return s.State == succeeded && s.RunTimes.WorkerSeconds > 0 })
	w.Submit(app("first").Workers(1, limited(1800, spec("1", forever))))
	first := w.AwaitRunning("first", worker, 1)[0]
	w.Submit(app("gang").Gang(2, spec("1", "true")))
	w.AwaitWaiting("gang", 0)
	w.restart()

	t.Log("Work of which nothing is known is taken to run for an hour, which would delay the gang.")
	w.Must(w.tenant("bob").Create(w.Ctx, w.in(harness.Job(adopted("unknown", spec("1", forever)), 1))))
	w.AwaitRecord("unknown", "told of the hold", func(s *v1alpha1.ApplicationStatus) bool {
		return strings.Contains(s.Message, "held for") && strings.Contains(s.Message, "gang")
	})
	report("report-2")
	w.AwaitRecordIn("report-2", succeeded, v1alpha1.ReasonCompleted)
	w.Exit(first, 0)
	w.AwaitState("gang", succeeded)
	w.AwaitRecordIn("unknown", running, "")
}

func TestAWaiterIsToldWhenItStartsAndIsThenLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "2")
	w.Create(harness.Job(annotated(adopted("first", spec("1", forever)), v1alpha1.AnnotationExpectedDuration, "3h"), 1))
	w.AwaitRecordIn("first", running, "")
	w.Submit(app("large").Workers(1, spec("2", "true")))
	backfill := func(name string) {
		w.Submit(app(name).Workers(1, limited(60, spec("1", "true"))))
		w.AwaitState(name, succeeded)
	}
	backfill("short-1")
	told := w.AwaitApp("large", "given a time", func(s *v1alpha1.ApplicationStatus) bool { return s.ExpectedStartTime != nil && len(s.HeldNodes) > 0 })
	if wait := told.Status.ExpectedStartTime.Sub(told.CreationTimestamp.Time); (wait - 3*time.Hour).Abs() > 5*time.Minute {
		t.Errorf("it is told to wait for %s", wait)
	}
	harness.Equal(w.World, "basis", told.Status.ExpectedStartBasis, v1alpha1.BasisDeclaredTimes)
	backfill("short-2")
	harness.Equal(w.World, "the time", w.AwaitWaiting("large", 0).Status.ExpectedStartTime.Time, told.Status.ExpectedStartTime.Time)

	w.Exit(w.awaitPods(census{"Running": 1, "Succeeded": 2})["Running"][0], 0)
	harness.Equal(w.World, "the time afterwards", w.AwaitState("large", succeeded).Status.ExpectedStartTime, nil)
}

func TestAnExpectedDurationWithoutAUnitIsRefused(t *testing.T) {
	w := newWorld(t)
	pod := annotated(adopted("pod", spec("1", "true")), v1alpha1.AnnotationExpectedDuration, "90")
	w.refused(w.Client.Create(w.Ctx, w.in(harness.Job(pod, 1))), "a time with its unit")
	w.refused(w.Client.Create(w.Ctx, w.in(pod)), "a time with its unit")
	w.refused(w.Client.Create(w.Ctx, w.in(annotated(app("a").Workers(1, pod.Spec).Build(), v1alpha1.AnnotationExpectedDuration, "2d"))), "a time with its unit")
}
