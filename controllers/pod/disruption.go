package pod

import (
	"slices"
	"strconv"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// The reasons of the DisruptionTarget condition that Bobbin puts on a pod before it deletes it.
const (
	ReasonPreempted  = "PreemptionByBobbin"
	ReasonRolledBack = "GangRollbackByBobbin"
)

// Disruption returns the condition that a pod must be given before a release, or false if it needs none.
// Without it, neither a restarted Bobbin nor the pod's controller could tell the exit from a crash.
func Disruption(release plans.Release, adopted bool) (corev1.PodCondition, bool) {
	mark := corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: ReasonPreempted, Message: release.Message}
	if release.Reason == plans.ReleaseRolledBack {
		mark.Reason = ReasonRolledBack
		return mark, adopted
	}
	return mark, release.Reason == plans.ReleasePreempted
}

// disruptedBy reads back the reason and the message that Disruption wrote.
func disruptedBy(pod *corev1.Pod) (facts.Disruption, string) {
	switch mark := condition(pod, corev1.DisruptionTarget); {
	case mark == nil || mark.Status != corev1.ConditionTrue:
	case mark.Reason == ReasonPreempted:
		return facts.Preempted, mark.Message
	case mark.Reason == ReasonRolledBack:
		return facts.RolledBack, mark.Message
	}
	return facts.NotDisrupted, ""
}

// WouldFailJob reports whether a Job would count the pod's deletion as a failure. The Job controller
// counts only pods that have its finalizer. A pod that has ended already keeps its own result.
func WouldFailJob(pod *corev1.Pod) bool {
	return phaseOf(pod) != facts.PodStopped && slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer)
}

// LeaveJobPatch returns the labels to remove so that a pod leaves its Job, or nil if it need not. A FailJob rule
// on exit codes looks at every pod of the Job, with or without the finalizer, and would match the code of a kill.
func LeaveJobPatch(job *batchv1.Job) map[string]*string {
	policy := job.Spec.PodFailurePolicy
	if policy == nil || job.Spec.Selector == nil {
		return nil
	}
	for _, rule := range policy.Rules {
		if slices.ContainsFunc(rule.OnPodConditions, func(on batchv1.PodFailurePolicyOnPodConditionsPattern) bool {
			return on.Type == corev1.DisruptionTarget
		}) {
			return nil // The Job says itself what a disruption means, and the first rule that matches decides.
		}
		if rule.Action == batchv1.PodFailurePolicyActionFailJob && rule.OnExitCodes != nil {
			labels := map[string]*string{}
			for key := range job.Spec.Selector.MatchLabels {
				if !strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") {
					labels[key] = nil
				}
			}
			return labels
		}
	}
	return nil
}

// AnnotationPatch returns the annotations to merge into a pod's. One that is nil is to be removed.
func AnnotationPatch(wanted plans.Annotations) map[string]*string {
	patch := map[string]*string{v1alpha1.AnnotationPreemptAt: nil}
	if !wanted.PreemptAt.IsZero() {
		patch[v1alpha1.AnnotationPreemptAt] = new(wanted.PreemptAt.UTC().Format(time.RFC3339))
	}
	if wanted.GangStarted {
		patch[v1alpha1.AnnotationGangStarted] = new(strconv.Itoa(int(wanted.GangSize)))
	}
	return patch
}

// readAnnotations reads back what AnnotationPatch wrote.
func readAnnotations(pod *corev1.Pod, claim *facts.Ownership) {
	if notice, given := pod.Annotations[v1alpha1.AnnotationPreemptAt]; given {
		claim.PreemptAt, _ = time.Parse(time.RFC3339, notice) // What does not parse is no notice.
	}
	if size, started := pod.Annotations[v1alpha1.AnnotationGangStarted]; started {
		parsed, _ := strconv.ParseInt(size, 10, 32) // What does not parse gives no size.
		claim.GangStarted, claim.GangSize = true, int32(parsed)
	}
}
