package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// job returns a Job of some pods that Bobbin schedules, and that fails with its first failed pod.
func job(name string, pods int32, spec corev1.PodSpec) *batchv1.Job {
	job := harness.Job(harness.Pod(name, v1alpha1.SchedulerName, spec), pods)
	job.Spec.BackoffLimit = new(int32(0))
	job.Spec.Template.Labels = map[string]string{v1alpha1.LabelApplication: name, v1alpha1.LabelRole: string(worker)}
	return job
}

func gangJob(name string, pods int32) *batchv1.Job {
	job := job(name, pods, spec("1", forever))
	job.Spec.Template.Annotations = map[string]string{v1alpha1.AnnotationMinCount: fmt.Sprint(pods)}
	return job
}

func awaitJobEnd(w *harness.World, name string) *batchv1.Job {
	w.T.Helper()
	return harness.Await(w, w.Key(name), "finished", func(job *batchv1.Job) bool {
		return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed })
	})
}

// finishJob ends the pods that run, and expects the Job to complete with no failure.
func finishJob(w *harness.World, name string, pods int) {
	w.T.Helper()
	for _, pod := range w.AwaitRunning(name, worker, pods) {
		w.Exit(pod, 0)
	}
	done := awaitJobEnd(w, name)
	harness.Equal(w, "succeeded", int(done.Status.Succeeded), pods)
	harness.Equal(w, "failed", done.Status.Failed, 0)
}

func awaitEvent(w *harness.World, object, reason, saying string) {
	w.T.Helper()
	w.Eventually(func() error {
		var events corev1.EventList
		w.Must(w.Client.List(w.Ctx, &events, client.InNamespace(w.Namespace)))
		if slices.ContainsFunc(events.Items, func(e corev1.Event) bool {
			return e.InvolvedObject.Name == object && e.Reason == reason && strings.Contains(e.Message, saying)
		}) {
			return nil
		}
		return fmt.Errorf("%s has no event %s that says %q", object, reason, saying)
	})
}

func TestPreemptionIsNoFailureOfAJob(t *testing.T) {
	for name, edit := range map[string]func(*batchv1.JobSpec){
		"Never":     func(*batchv1.JobSpec) {},
		"OnFailure": func(s *batchv1.JobSpec) { s.Template.Spec.RestartPolicy = corev1.RestartPolicyOnFailure },
		"Indexed": func(s *batchv1.JobSpec) {
			s.CompletionMode, s.BackoffLimitPerIndex, s.PodReplacementPolicy = new(batchv1.IndexedCompletion), new(int32(0)), new(batchv1.Failed)
		},
		// The finalizer keeps each victim there for the Job controller to see.
		"FailJob": func(s *batchv1.JobSpec) {
			s.Template.Finalizers = []string{"example.com/keep"}
			s.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
				Action:      batchv1.PodFailurePolicyActionFailJob,
				OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{Operator: batchv1.PodFailurePolicyOnExitCodesOpNotIn, Values: []int32{0}},
			}}}
		},
		// The Job controller would still back off for minutes after eight pods that this rule ignores.
		"Ignore": func(s *batchv1.JobSpec) {
			s.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
				Action: batchv1.PodFailurePolicyActionIgnore, OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget}},
			}}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Node("only", "16")
			notice(w, 0)
			victim := job("victim", 16, spec("1", forever))
			victim.Spec.Template.Labels[v1alpha1.LabelQueue] = "root.a"
			edit(&victim.Spec)
			w.Create(victim)
			w.AwaitRunning("victim", worker, 16)

			owner := w.Submit(app("owner").Queue("root.b").Workers(8, spec("1", forever)))
			w.AwaitRunning("owner", worker, 8)
			kill(w, owner)
			finishJob(w, "victim", 16)
			awaitEvent(w, "victim", "Preempted", "guarantee of queue root.b")
		})
	}
}

func TestRollbackIsNoFailureOfAJob(t *testing.T) {
	w := harness.New(t, "--gang-timeout=2s")
	w.Node("good", "1")
	deaf := w.Node("deaf", "1")
	deaf.IgnorePods(true)
	w.Create(gangJob("ranks", 2))
	awaitEvent(w, "ranks", "RolledBack", "only 1 of the gang's 2 members")
	deaf.IgnorePods(false)
	awaitGangStarted(w, "ranks") // Until then it may be rolled back again.
	finishJob(w, "ranks", 2)
}

func awaitGangStarted(w *harness.World, name string) {
	w.T.Helper()
	w.Eventually(func() error {
		if slices.ContainsFunc(w.Pods(name, worker), func(p corev1.Pod) bool { return p.Annotations[v1alpha1.AnnotationGangStarted] != "" }) {
			return nil
		}
		return fmt.Errorf("no pod of %s records that its gang has started", name)
	})
}

// loseMember starts a gang of four, and takes one member away with its node. It returns the others once the Job has replaced it.
func loseMember(w *harness.World) []corev1.Pod {
	w.Node("big", "3")
	small := w.Node("small", "1")
	ranks := gangJob("ranks", 4)
	ranks.Spec.BackoffLimit = new(int32(1))
	w.Create(ranks)
	running := w.AwaitRunning("ranks", worker, 4)
	awaitGangStarted(w, "ranks")
	w.Must(small.Vanish(w.Ctx))
	i := slices.IndexFunc(running, func(p corev1.Pod) bool { return p.Spec.NodeName == "small" })
	w.Must(w.Client.Delete(w.Ctx, &running[i], client.GracePeriodSeconds(0)))
	w.Eventually(func() error {
		if slices.ContainsFunc(w.Pods("ranks", worker), func(p corev1.Pod) bool { return p.Spec.NodeName == "" }) {
			return nil
		}
		return errors.New("the Job has not replaced its pod")
	})
	return slices.Delete(running, i, i+1)
}

func TestRestartLeavesAnAdoptedGangThatLacksAMember(t *testing.T) {
	w := harness.New(t)
	survivors := loseMember(w)
	w.Restart()
	w.Node("back", "1")
	w.AwaitRunning("ranks", worker, 4)
	for _, pod := range survivors {
		harness.Await(w, w.Key(pod.Name), "running still", func(p *corev1.Pod) bool { return p.DeletionTimestamp == nil })
	}
}

func TestAnAdoptedGangThatCannotBeWholeAgainLetsGo(t *testing.T) {
	w := harness.New(t, "--gang-timeout=3s")
	loseMember(w)
	awaitEvent(w, "ranks", "RolledBack", "only 3 of the gang's 4 members")
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
	w.Node("back", "1")
	for _, pod := range w.AwaitRunning("ranks", worker, 4) {
		w.Exit(pod, 0)
	}
	done := awaitJobEnd(w, "ranks")
	harness.Equal(w, "succeeded", done.Status.Succeeded, 4)
	harness.Equal(w, "failed, with the member that was lost", done.Status.Failed, 1)
}
