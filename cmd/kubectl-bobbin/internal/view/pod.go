package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// PodState is how far a pod has come.
type PodState string

// The states of a pod. A waiting one has no node yet.
const (
	PodWaiting   PodState = "Waiting"
	PodStarting  PodState = "Starting"
	PodRunning   PodState = "Running"
	PodStopping  PodState = "Stopping"
	PodSucceeded PodState = "Succeeded"
	PodFailed    PodState = "Failed"
)

// Pod is what is shown of a pod, whoever made it.
type Pod struct {
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid"`
	Scheduler string    `json:"scheduler"`

	// Application is an Application.ID. It is empty if Bobbin does not manage the pod.
	Application     string        `json:"-"`
	ApplicationName string        `json:"-"`
	Adopted         bool          `json:"adopted"`
	Role            v1alpha1.Role `json:"role,omitempty"`
	// Attempt, Request and Index say which of an Application's containers it is.
	Attempt int    `json:"attempt,omitempty"`
	Request string `json:"request,omitempty"`
	Index   *int   `json:"index,omitempty"`

	// Queue is the one that an adopted pod is granted in or asks for, and Lone says that it is an application by itself.
	Queue string `json:"-"`
	Lone  bool   `json:"-"`

	Node    string              `json:"node,omitempty"`
	State   PodState            `json:"state"`
	Waiting *Cause              `json:"waiting,omitempty"`
	Ending  *Cause              `json:"ending,omitempty"`
	Size    corev1.ResourceList `json:"size,omitempty"`
	// Containers are those that have started, init containers first.
	Containers []Container `json:"-"`
	// ContainerCount counts those that have not started too.
	ContainerCount int  `json:"-"`
	Deleting       bool `json:"deleting,omitempty"`
	// PreemptAt is the time that a notice of preemption names.
	PreemptAt string `json:"preemptAt,omitempty"`

	Created  time.Time `json:"created"`
	Finished time.Time `json:"finished,omitzero"`
}

// Container is one of a pod's containers that has started, and so has a log.
type Container struct {
	Name     string
	Restarts int32
}

// PodOf describes a pod.
func PodOf(object *corev1.Pod) *Pod {
	p := &Pod{
		Namespace: object.Namespace,
		Name:      object.Name,
		UID:       object.UID,
		Scheduler: object.Spec.SchedulerName,
		Node:      object.Spec.NodeName,
		State:     stateOf(object),
		Size:      resourcehelper.PodRequests(object, resourcehelper.PodResourcesOptions{UseStatusResources: true}),
		PreemptAt: object.Annotations[v1alpha1.AnnotationPreemptAt],
		Created:   object.CreationTimestamp.Time,
		Deleting:  object.DeletionTimestamp != nil,
	}
	if group, adopted := pod.GroupOf(object); adopted {
		p.Application, p.ApplicationName, p.Adopted, p.Role = string(group.ID), group.Name, true, pod.RoleOf(object)
		p.Queue, p.Lone = cmp.Or(object.Annotations[v1alpha1.AnnotationGrantedQueue], object.Labels[v1alpha1.LabelQueue]), group.Lone
		if p.Attempt = int(group.Attempt); p.Attempt > 0 {
			p.Application = group.WorkloadID() // It is the UID of its master's application.
		}
	} else if uid := object.Labels[v1alpha1.LabelApplicationUID]; uid != "" {
		p.Application, p.ApplicationName = uid, object.Labels[v1alpha1.LabelApplication]
		p.Role = v1alpha1.Role(object.Labels[v1alpha1.LabelRole])
		p.readEnvironment(object.Spec.Containers[0].Env)
	}
	p.ContainerCount = len(object.Spec.InitContainers) + len(object.Spec.Containers)
	p.readStatus(&object.Status)
	return p
}

func stateOf(object *corev1.Pod) PodState {
	switch {
	case object.Status.Phase == corev1.PodSucceeded:
		return PodSucceeded
	case object.Status.Phase == corev1.PodFailed:
		return PodFailed
	case object.Spec.NodeName == "":
		return PodWaiting
	case object.DeletionTimestamp != nil:
		return PodStopping
	case object.Status.Phase == corev1.PodRunning:
		return PodRunning
	}
	return PodStarting
}

func (p *Pod) readEnvironment(environment []corev1.EnvVar) {
	// Bobbin's variables come first, so going backwards leaves them standing.
	for _, variable := range slices.Backward(environment) {
		number, err := strconv.Atoi(variable.Value)
		switch {
		case variable.Name == v1alpha1.EnvRequest:
			p.Request = variable.Value
		case variable.Name == v1alpha1.EnvAttempt:
			p.Attempt = number
		case variable.Name == v1alpha1.EnvIndex && err == nil:
			p.Index = &number
		}
	}
}

func (p *Pod) readStatus(status *corev1.PodStatus) {
	for _, condition := range status.Conditions {
		if p.State == PodWaiting && condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			p.Waiting = &Cause{Reason: condition.Reason, Message: condition.Message}
		}
	}
	if p.State == PodFailed && status.Reason != "" {
		p.Ending = &Cause{Reason: status.Reason, Message: status.Message}
	}
	for _, container := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses) {
		if container.State.Running != nil || container.State.Terminated != nil || container.LastTerminationState.Terminated != nil {
			p.Containers = append(p.Containers, Container{Name: container.Name, Restarts: container.RestartCount})
		}
		// A container that is merely being created has no message.
		if waiting := container.State.Waiting; waiting != nil && waiting.Message != "" && p.Waiting == nil && !p.Ended() {
			p.Waiting = &Cause{Reason: waiting.Reason, Message: waiting.Message}
		}
		ended := container.State.Terminated
		if ended == nil || !p.Ended() {
			continue
		}
		if ended.FinishedAt.After(p.Finished) {
			p.Finished = ended.FinishedAt.Time
		}
		if ended.ExitCode != 0 && p.Ending == nil && p.State == PodFailed {
			p.Ending = &Cause{Reason: ended.Reason, Message: fmt.Sprintf("container %s exited with code %d", container.Name, ended.ExitCode)}
		}
	}
}

// IsContainer reports whether the pod is one of an application's containers. A placeholder is not.
func (p *Pod) IsContainer() bool { return p.Application != "" && p.Role != v1alpha1.RolePlaceholder }

// Ended reports whether the pod has stopped for good.
func (p *Pod) Ended() bool {
	return p.State == PodSucceeded || p.State == PodFailed
}

// Occupies reports whether the pod takes room on a node.
func (p *Pod) Occupies() bool { return p.Node != "" && !p.Ended() }

// Unanswered reports whether no scheduler has placed the pod or said why not.
// The mark on a gated pod is the API server's.
func (p *Pod) Unanswered() bool {
	return p.State == PodWaiting && (p.Waiting == nil || p.Waiting.Message == gatedMessage)
}

const gatedMessage = "Scheduling is blocked due to non-empty scheduling gates"

// Cause is why the pod waits or, failing that, why it failed.
func (p *Pod) Cause() Cause { return *cmp.Or(p.Waiting, p.Ending, &Cause{}) }

// Title tells the container from its application's others: master, workers/3, or an adopted pod's name.
func (p *Pod) Title() string {
	switch {
	case p.Adopted || p.Role == "":
		return p.Name
	case p.Role == v1alpha1.RoleWorker && p.Index != nil:
		return fmt.Sprintf("%s/%d", p.Request, *p.Index)
	}
	return string(p.Role)
}

// SortPods puts one application's pods in the order of its story: attempt by
// attempt the master and then the workers by index, and at last the clean-up.
func SortPods(pods []*Pod) {
	index := func(p *Pod) int { return *cmp.Or(p.Index, new(0)) }
	slices.SortFunc(pods, func(a, b *Pod) int {
		return cmp.Or(
			falseFirst(a.Role == v1alpha1.RoleCleanup, b.Role == v1alpha1.RoleCleanup),
			cmp.Compare(a.Attempt, b.Attempt),
			falseFirst(a.Role != v1alpha1.RoleMaster, b.Role != v1alpha1.RoleMaster),
			cmp.Compare(a.Request, b.Request),
			cmp.Compare(index(a), index(b)),
			a.Created.Compare(b.Created),
			cmp.Compare(a.Name, b.Name))
	})
}

// ContainersOf returns the pods that are an application's containers, in order.
func ContainersOf(a *Application, pods []*Pod) []*Pod {
	containers := Where(pods, a.Has)
	SortPods(containers)
	return containers
}
