package kubelet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// report tells the API server of a pod's state, and keeps trying until it can.
func (f *Fleet) report(w *worker) {
	// A conflict means that the cache is behind, or the name has passed to
	// another pod. The next try will have heard which.
	if err := w.report(w.node.lifetime); err != nil && !apierrors.IsNotFound(err) {
		f.reports.AddRateLimited(w)
		return
	}
	f.reports.Forget(w)
}

func (w *worker) report(ctx context.Context) (err error) {
	var stored, pod *corev1.Pod
	var finished bool
	w.locked(func() {
		if w.latest != nil && !w.node.silent {
			stored, pod, finished = w.latest, w.latest.DeepCopy(), w.finished
			w.describe(pod)
		}
	})
	if pod == nil {
		return nil
	}
	pods := w.fleet.client.CoreV1().Pods(pod.Namespace)
	if !isTerminal(stored.Status.Phase) && !equality.Semantic.DeepEqual(stored.Status, pod.Status) {
		if pod, err = pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{}); err != nil {
			return err
		}
		// Until the watch catches up, the next report must start from this write.
		w.locked(func() {
			if w.latest == stored {
				w.update(pod)
			}
		})
	}
	if finished && awaitsRemoval(pod) {
		return pods.Delete(ctx, pod.Name, metav1.DeleteOptions{
			GracePeriodSeconds: new(int64(0)),
			Preconditions:      metav1.NewUIDPreconditions(string(pod.UID)),
		})
	}
	return nil
}

// awaitsRemoval says whether the API server is waiting for the node's final delete.
func awaitsRemoval(pod *corev1.Pod) bool {
	return ptr.Deref(pod.DeletionGracePeriodSeconds, 0) > 0
}

// describe writes the kubelet's part of the pod's status. It needs the lock.
func (w *worker) describe(pod *corev1.Pod) {
	status := &pod.Status
	status.Phase, status.StartTime, status.ObservedGeneration = w.phase(), &w.admitted, pod.Generation
	if w.finished {
		status.Reason, status.Message = w.failure.reason, w.failure.message
	}
	if w.refused {
		return
	}
	status.HostIP, status.HostIPs = loopback, []corev1.HostIP{{IP: loopback}}
	status.PodIP, status.PodIPs = loopback, []corev1.PodIP{{IP: loopback}}

	initialized, ready := len(w.incomplete()) == 0, true
	var statuses []corev1.ContainerStatus
	for i, spec := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		c := w.containers[i]
		statuses = append(statuses, w.containerStatus(c, spec.Resources, initialized))
		ready = ready && statuses[i].Ready
	}
	status.InitContainerStatuses, status.ContainerStatuses = statuses[:len(pod.Spec.InitContainers)], statuses[len(pod.Spec.InitContainers):]

	unready := "ContainersNotReady"
	switch status.Phase {
	case corev1.PodSucceeded:
		unready = "PodCompleted"
	case corev1.PodFailed:
		unready = "PodFailed"
	default:
	}
	setCondition(status, corev1.PodReadyToStartContainers, !w.finished && !w.lacksClaims, "")
	if condition := setCondition(status, corev1.PodInitialized, initialized, "ContainersNotInitialized"); !initialized {
		condition.Message = fmt.Sprint("containers with incomplete status: ", w.incomplete())
	}
	setCondition(status, corev1.PodReady, ready, unready)
	setCondition(status, corev1.ContainersReady, ready, unready)
	setCondition(status, corev1.PodScheduled, true, "")
	if status.Reason == reasonEvicted {
		setCondition(status, corev1.DisruptionTarget, true, "").Reason = corev1.PodReasonTerminationByKubelet
	}
}

func (w *worker) phase() corev1.PodPhase {
	switch {
	case w.finished && w.failure.reason == "" && w.exitCode() == 0:
		return corev1.PodSucceeded
	case w.finished:
		return corev1.PodFailed
	case slices.ContainsFunc(w.containers, func(c *container) bool { return c.kind == regular && !c.hasRun() }):
		return corev1.PodPending
	default:
		return corev1.PodRunning
	}
}

func (c *container) hasRun() bool {
	return c.state.Running != nil || c.state.Terminated != nil || c.lastState.Terminated != nil
}

func (c *container) succeeded() bool {
	return c.state.Terminated != nil && c.state.Terminated.ExitCode == 0
}

// incomplete names the init containers and sidecars that the pod still waits for.
func (w *worker) incomplete() (names []string) {
	for _, c := range w.containers {
		if c.kind == initial && !c.succeeded() || c.kind == sidecar && !c.hasRun() {
			names = append(names, c.spec.Name)
		}
	}
	return names
}

func (w *worker) containerStatus(c *container, resources corev1.ResourceRequirements, initialized bool) corev1.ContainerStatus {
	status := corev1.ContainerStatus{
		Name:                 c.spec.Name,
		Image:                c.spec.Image,
		State:                c.state,
		LastTerminationState: c.lastState,
		RestartCount:         max(0, c.runs-1),
		Started:              new(c.state.Running != nil),
		Ready:                c.state.Running != nil,
	}
	if c.kind == initial {
		status.Ready = c.succeeded()
	}
	switch {
	case c.hasRun():
		status.ContainerID = fmt.Sprintf("sandbox://%s-%s-%d", w.pod.UID, c.spec.Name, status.RestartCount)
		status.AllocatedResources, status.Resources = resources.Requests, &resources
		if w.finished && c.state.Terminated == nil { // It was stopped between two runs.
			status.State, status.LastTerminationState = c.lastState, corev1.ContainerState{}
		}
	case w.finished && initialized:
		status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			Reason: "ContainerStatusUnknown", Message: "The pod was stopped before this container ran.", ExitCode: int32(exitKilled),
		}}
	case len(w.pod.Spec.InitContainers) > 0:
		status.State.Waiting = cmp.Or(c.state.Waiting, &corev1.ContainerStateWaiting{Reason: "PodInitializing"})
	default:
		status.State.Waiting = cmp.Or(c.state.Waiting, &corev1.ContainerStateWaiting{Reason: "ContainerCreating"})
	}
	return status
}

func setCondition(status *corev1.PodStatus, kind corev1.PodConditionType, holds bool, whyNot string) *corev1.PodCondition {
	next := corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now()}
	if !holds {
		next.Status, next.Reason = corev1.ConditionFalse, whyNot
	}
	i := slices.IndexFunc(status.Conditions, func(condition corev1.PodCondition) bool { return condition.Type == kind })
	if i < 0 {
		i, status.Conditions = len(status.Conditions), append(status.Conditions, next)
	}
	if status.Conditions[i].Status == next.Status {
		next.LastTransitionTime = status.Conditions[i].LastTransitionTime
	}
	status.Conditions[i] = next
	return &status.Conditions[i]
}
