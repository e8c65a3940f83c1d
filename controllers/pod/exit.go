package pod

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// run is what the containers of a stopped pod say of it.
type run struct {
	ran      bool
	finished time.Time
	code     *int32
	message  string
	// vanished says that the node lost track of a container, as it does by rebooting. failed says that it saw one fail.
	vanished, failed bool
}

// untracked holds the reasons that the kubelet and containerd give when they do not know how a container ended.
var untracked = []string{"ContainerStatusUnknown", "Unknown"}

func runOf(pod *corev1.Pod) run {
	var r run
	for i, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		r.ran = r.ran || status.State.Running != nil || status.LastTerminationState.Terminated != nil
		ended := status.State.Terminated
		vanished := ended != nil && slices.Contains(untracked, ended.Reason)
		r.vanished = r.vanished || vanished
		// A kubelet also marks as terminated the containers that it never started, but gives them no times.
		if ended == nil || (ended.StartedAt.Unix() <= 0 && ended.FinishedAt.IsZero()) {
			continue
		}
		r.ran = true
		if i < len(pod.Status.InitContainerStatuses) && i < len(pod.Spec.InitContainers) && node.IsSidecar(&pod.Spec.InitContainers[i]) {
			continue // Sidecars are stopped after the verdict.
		}
		r.failed = r.failed || (ended.ExitCode != 0 && !vanished)
		if ended.FinishedAt.After(r.finished) {
			r.finished = ended.FinishedAt.Time
		}
		if ptr.Deref(r.code, 0) == 0 {
			r.code = ptr.To(ended.ExitCode)
			r.message = brief(fmt.Sprintf("container %s exited with code %d (%s)", status.Name, ended.ExitCode, ended.Reason), ended.Message)
		}
	}
	return r
}

// invalidPodReasons are the kubelet's reasons for rejecting a pod whose own spec is at fault.
var invalidPodReasons = []string{
	"SysctlForbidden", "AppArmor", "PodOSNotSupported", "PodOSSelectorNodeLabelDoesNotMatch", "InitContainerRestartPolicyForbidden",
	"SupplementalGroupsPolicyNotSupported", "PodLevelResourcesNotSupported", "PodFeatureUnsupported", "SMTAlignmentError",
}

// rejectionFor says whom a kubelet's reason for rejecting a pod concerns. A reason that
// we do not know is taken to concern the pod alone, so that it cannot cost others the node.
func rejectionFor(reason string) facts.Rejection {
	if strings.HasPrefix(reason, "OutOf") || slices.Contains([]string{"Evicted", "NodeShutdown", "Terminated", "InvalidNodeInfo"}, reason) {
		return facts.RejectedByNode
	}
	return facts.RejectedForPod
}

// Deleted is the message of the exit of a pod that someone has simply deleted.
const Deleted = "the pod was deleted"

// exitOf says how a stopped pod ended, and whether its own containers, its node or a deletion caused that.
func exitOf(pod *corev1.Pod) (exit *v1alpha1.Exit, rejection facts.Rejection) {
	r := runOf(pod)
	exit = &v1alpha1.Exit{Code: r.code, Message: r.message, Pod: pod.Name, Node: pod.Spec.NodeName, Time: metav1.NewTime(r.finished)}
	if r.finished.IsZero() {
		exit.Time = ptr.Deref(pod.Status.StartTime, pod.CreationTimestamp)
	}
	byCluster := v1alpha1.ExitRefused
	if r.ran || pod.Status.Phase == corev1.PodSucceeded {
		byCluster = v1alpha1.ExitLost
	}
	// A process that is told to stop may exit with any code, so one that ends later has no verdict.
	before := func(t time.Time) bool { return !r.finished.IsZero() && r.finished.Before(t) }
	disruption, reason := condition(pod, corev1.DisruptionTarget), pod.Status.Reason
	switch {
	case disruption != nil && disruption.Status == corev1.ConditionTrue && (reason != "" || !before(disruption.LastTransitionTime.Time)):
		exit.Cause, exit.Message = byCluster, brief(disruption.Reason, disruption.Message)
		if disruption.Reason == ReasonPreempted && r.ran {
			exit.Cause = v1alpha1.ExitPreempted
		}
	case pod.DeletionTimestamp != nil && (!before(deletionBegan(pod)) || reportedAfterDeletion(pod)):
		exit.Cause, exit.Message = byCluster, Deleted
	case pod.Status.Phase == corev1.PodSucceeded:
		exit.Cause, exit.Message = v1alpha1.ExitSucceeded, ""
	case reason == "" && r.vanished && !r.failed:
		exit.Cause, exit.Message = byCluster, "the node lost track of the container, as happens when it reboots"
	case reason == "":
		exit.Cause = v1alpha1.ExitFailed
	case reason == "DeadlineExceeded" || (reason == "Evicted" && r.ran):
		// A kubelet marks an eviction as a disruption unless the pod broke a limit of its own.
		exit.Cause, exit.Message = v1alpha1.ExitFailed, brief(reason, pod.Status.Message)
	case r.ran:
		exit.Cause, exit.Message = v1alpha1.ExitLost, brief(reason, pod.Status.Message)
	default:
		exit.Cause, exit.Message, rejection = v1alpha1.ExitRefused, brief(reason, pod.Status.Message), rejectionFor(reason)
		if slices.Contains(invalidPodReasons, reason) {
			exit.Cause = v1alpha1.ExitFailed
		}
	}
	return exit, rejection
}

func deletionBegan(pod *corev1.Pod) time.Time {
	return pod.DeletionTimestamp.Add(-time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second)
}

// reportedAfterDeletion reports whether the node knew of a pod's deletion when it said that the pod had
// ended. The kubelet's own final delete moves deletionTimestamp past the exit and sets no grace period,
// and then only the generation, which the first delete raised, still tells which came first.
func reportedAfterDeletion(pod *corev1.Pod) bool {
	return ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 && pod.Status.ObservedGeneration >= max(pod.Generation, 1)
}

// brief joins a reason and its detail into one printable line, short enough that many fit in a status.
// The detail may be a termination message, in which a container can write anything.
func brief(reason, detail string) string {
	reason = printable.Line(reason)
	if detail = strings.TrimSpace(printable.Line(detail)); detail == "" {
		return reason
	}
	return fmt.Sprintf("%s: %.400s", reason, detail)
}
