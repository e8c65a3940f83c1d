package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// snapshot is what is stored at one time.
type snapshot struct {
	queues       []v1alpha1.Queue
	applications []v1alpha1.Application
	jobs         []batchv1.Job
	pods         []corev1.Pod
	// journal is the length of the nodes' journal.
	journal int
}

func (w *world) snapshot() *snapshot {
	var (
		queues       v1alpha1.QueueList
		applications v1alpha1.ApplicationList
		jobs         batchv1.JobList
		pods         corev1.PodList
	)
	for _, list := range []client.ObjectList{&queues, &applications, &jobs, &pods} {
		w.Must(w.Client.List(w.Ctx, list))
	}
	return &snapshot{queues.Items, applications.Items, jobs.Items, pods.Items, len(w.Nodes.Journal())}
}

// victims returns the time from which each pod that has notice of preemption may be deleted.
func (s *snapshot) victims() map[types.UID]string {
	victims := map[types.UID]string{}
	for _, pod := range s.pods {
		if at := pod.Annotations[v1alpha1.AnnotationPreemptAt]; at != "" {
			victims[pod.UID] = at
		}
	}
	return victims
}

func finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// upgrade installs the checkout over what is stored, while no node confirms a container's end, and sees all work through.
func (w *world) upgrade() {
	before, running := w.snapshot(), w.started()
	// Figures that were merely left standing would prove nothing.
	for _, queue := range before.queues {
		w.Must(w.Client.Status().Patch(w.Ctx, queue.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"status":{"used":null,"users":null,"masterUsed":null}}`))))
	}
	installation := w.install()
	var err error
	w.Operator, err = installation.StartOperator(w.Ctx)
	w.Must(err)
	_, err = installation.StartDelegate(w.Ctx)
	w.Must(err)

	w.checkCharges(before)
	w.checkDevices(before)
	w.checkPreemptionGoesOn(before)
	w.checkPodsAreUntouched(before)
	harness.Equal(w.World, "pods that have started", len(w.started()), len(running))

	w.holdStops(false)
	w.Provisioner.Hold(false)
	w.finishAll()
	w.checkEndings(before)
	w.checkRuns(before)
	w.AwaitUsed(v1alpha1.RootQueue, "0")
}

// checkPreemptionGoesOn waits until the pods that had notice are being deleted, no sooner than they were told.
func (w *world) checkPreemptionGoesOn(before *snapshot) {
	victims := before.victims()
	for _, pod := range before.pods {
		if victims[pod.UID] == "" {
			continue
		}
		due := w.parseTime(victims[pod.UID])
		w.Within(max(time.Until(due), 0)+time.Minute, 100*time.Millisecond, func() error {
			if w.Must(w.Client.Get(w.Ctx, client.ObjectKeyFromObject(&pod), &pod)); pod.DeletionTimestamp == nil {
				return fmt.Errorf("%s was not preempted", pod.Name)
			}
			return nil
		})
		if deleted := pod.DeletionTimestamp.Add(-time.Duration(*pod.DeletionGracePeriodSeconds) * time.Second); deleted.Before(due) {
			w.T.Errorf("%s was deleted at %s, and had notice until %s", pod.Name, deleted, due)
		}
	}
}

// checkPodsAreUntouched wants every running pod and placeholder to be there still, where it was.
func (w *world) checkPodsAreUntouched(before *snapshot) {
	now, victims := w.snapshot(), before.victims()
	for _, pod := range before.pods {
		placeholder := pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RolePlaceholder)
		if pod.DeletionTimestamp != nil || victims[pod.UID] != "" || pod.Status.Phase != corev1.PodRunning && !placeholder {
			continue
		}
		if !slices.ContainsFunc(now.pods, func(p corev1.Pod) bool {
			return p.UID == pod.UID && p.DeletionTimestamp == nil && p.Status.NominatedNodeName == pod.Status.NominatedNodeName
		}) {
			w.T.Errorf("%s did not outlast the upgrade", pod.Name)
		}
	}
}

// finishAll has every container succeed, a master once its workers have, until nothing is left to run.
func (w *world) finishAll() {
	exited := map[types.UID]bool{}
	w.Within(3*time.Minute, 100*time.Millisecond, func() error {
		now := w.snapshot()
		var unfinished []string
		directing := map[string]bool{}
		for _, app := range now.applications {
			counts := app.Status.Containers
			directing[app.Name] = counts.Pending+counts.Starting+counts.Running > 0
			if !app.Status.State.Final() || len(app.Finalizers) > 0 {
				unfinished = append(unfinished, fmt.Sprintf("%s is %s: %s", app.Name, app.Status.State, app.Status.Message))
			}
		}
		for _, pod := range now.pods {
			if !finished(&pod) || len(pod.Finalizers) > 0 {
				unfinished = append(unfinished, fmt.Sprintf("pod %s is %s", pod.Name, pod.Status.Phase))
			}
			waits := pod.Labels[v1alpha1.LabelRole] == string(master) && directing[pod.Labels[v1alpha1.LabelApplication]]
			if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && !waits && !exited[pod.UID] {
				exited[pod.UID] = true
				w.Must(w.Nodes.Exit(w.Ctx, &pod, 0))
			}
		}
		if len(unfinished) > 0 {
			return fmt.Errorf("not everything has finished:\n%s", strings.Join(unfinished, "\n"))
		}
		return nil
	})
}

func (w *world) checkEndings(before *snapshot) {
	for _, was := range before.applications {
		now := w.AwaitState(was.Name, cmp.Or(was.Status.Outcome, v1alpha1.ApplicationSucceeded)).Status
		harness.Equal(w.World, was.Name+"'s attempt", now.Attempt, was.Status.Attempt)
		harness.Equal(w.World, was.Name+"'s queue", now.Queue, was.Status.Queue)
		if was.Spec.Cleanup != nil {
			harness.Equal(w.World, was.Name+"'s clean-up", fmt.Sprint(now.Cleanup.State, " in try ", now.Cleanup.Try), "Succeeded in try 1")
		}
	}
	for _, was := range before.jobs {
		job := harness.Await(w.World, w.Key(was.Name), "complete", func(job *batchv1.Job) bool { return job.Status.CompletionTime != nil })
		harness.Equal(w.World, was.Name+"'s failures", job.Status.Failed, 0)
	}
}

// checkRuns reads the nodes' journal. Only victims and pods that were being deleted may have been
// stopped, and only a victim's index may have started again.
func (w *world) checkRuns(before *snapshot) {
	indexOf := func(pod *corev1.Pod) string {
		parts := strings.Split(pod.Annotations[v1alpha1.AnnotationContainer], "/")
		return strings.Join(parts[:min(len(parts), 2)], "/")
	}
	victims, earlier, spent := before.victims(), map[types.UID]*corev1.Pod{}, map[string]string{}
	for _, pod := range before.pods {
		earlier[pod.UID] = &pod
		if ran := pod.Status.Phase == corev1.PodRunning || pod.Status.Phase == corev1.PodSucceeded; ran && victims[pod.UID] == "" && indexOf(&pod) != "" {
			spent[indexOf(&pod)] = pod.Name
		}
	}
	for _, entry := range w.Nodes.Journal()[before.journal:] {
		was := earlier[entry.Pod.UID]
		switch {
		case entry.Event == kubelet.Refused:
			w.T.Errorf("node %s refused %s: %s", entry.Node, entry.Pod.Name, entry.Reason)
		case entry.Event == kubelet.Started && was == nil && spent[indexOf(entry.Pod)] != "":
			w.T.Errorf("%s repeats %s", entry.Pod.Name, spent[indexOf(entry.Pod)])
		case entry.Interrupted && victims[entry.Pod.UID] == "" && (was == nil || was.DeletionTimestamp == nil):
			w.T.Errorf("%s was stopped", entry.Pod.Name)
		}
	}
}
