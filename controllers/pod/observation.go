package pod

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Observation is all that Bobbin remembers of a pod, a fraction of the pod's size. It never changes.
type Observation struct {
	facts.Pod
	ResourceVersion string
	// Application names the Application of a pod that Bobbin or that application's master made.
	Application string
	// ShownReason is the reason that an unbound pod gives for not being scheduled.
	ShownReason string

	Placeholder *Placeholder
	Adoption    *Adoption
}

// Placeholder is what a placeholder pod says of itself.
type Placeholder struct {
	App facts.AppID
	// Node is the node that it is nominated to, if it is yet.
	Node string
}

// GetObjectMeta lets an informer keep observations in place of pods.
func (o *Observation) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name, UID: o.UID, ResourceVersion: o.ResourceVersion}
}

// GetObjectKind lets a list hold observations.
func (*Observation) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject returns the observation itself, since it never changes.
func (o *Observation) DeepCopyObject() runtime.Object { return o }

// Observe reads any pod.
func Observe(pod *corev1.Pod) *Observation {
	size, _ := resource.OfPod(pod) // A size out of range saturates, and then fits nowhere.
	o := &Observation{
		ResourceVersion: pod.ResourceVersion,
		Pod: facts.Pod{
			PodRef:            facts.PodRef{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
			Node:              pod.Spec.NodeName,
			Size:              size,
			Phase:             phaseOf(pod),
			CreatedAt:         pod.CreationTimestamp.Time,
			AdmittedAt:        ptr.Deref(pod.Status.StartTime, metav1.Time{}).Time,
			DeletionTimestamp: ptr.Deref(pod.DeletionTimestamp, metav1.Time{}).Time,
		},
	}
	if o.Node == "" {
		o.NominatedNode = pod.Status.NominatedNodeName
		if scheduled := condition(pod, corev1.PodScheduled); scheduled != nil {
			o.ShownReason = scheduled.Reason
		}
	}

	role := v1alpha1.Role(pod.Labels[v1alpha1.LabelRole])
	if uid := types.UID(pod.Labels[v1alpha1.LabelApplicationUID]); uid != "" && role == v1alpha1.RolePlaceholder && hasGate(pod, v1alpha1.GatePlaceholder) {
		o.Application = pod.Labels[v1alpha1.LabelApplication]
		o.Placeholder = &Placeholder{App: AppID(pod.Namespace, uid), Node: pod.Status.NominatedNodeName}
		return o
	}
	if o.Ownership = ownClaim(pod); o.Ownership != nil {
		if o.Application = pod.Labels[v1alpha1.LabelApplication]; o.Ownership.Ungranted {
			o.Constraints = node.ConstraintsOf(pod)
		}
	} else if o.Adoption, o.Ownership = adopt(pod, size); o.Adoption != nil {
		if o.Footprint = o.Adoption.Shape.Constraints.Footprint(); o.Adoption.Attempt > 0 {
			o.Application = o.Adoption.Name
		}
	}
	if o.Footprint == nil {
		o.Footprint = node.FootprintOf(pod)
	}
	if o.Ownership == nil {
		return o
	}
	readAnnotations(pod, o.Ownership)
	if o.Adoption != nil {
		o.Ownership.Disrupted, o.Adoption.Disruption = disruptedBy(pod)
	}
	switch o.Phase {
	case facts.PodStopped:
		o.Exit, o.Rejection = exitOf(pod)
		o.Exit.Index = o.Ownership.Container.Index
	case facts.PodCreated, facts.PodAdmitted:
		o.WaitingReason = stuck(pod, o.Ownership)
		o.Initializing, o.InitEndedAt = initProgress(pod)
	case facts.PodRunning:
	}
	return o
}

// ownClaim reads back what Builder.Manifest wrote. It is nil for any other pod.
func ownClaim(pod *corev1.Pod) *facts.Ownership {
	uid, role := types.UID(pod.Labels[v1alpha1.LabelApplicationUID]), v1alpha1.Role(pod.Labels[v1alpha1.LabelRole])
	if uid == "" || (role != v1alpha1.RoleWorker && role != v1alpha1.RoleMaster && role != v1alpha1.RoleCleanup) {
		return nil
	}
	id, failures, ok := parseContainer(pod.Namespace, pod.Annotations[v1alpha1.AnnotationContainer])
	if !ok {
		return nil
	}
	gated := hasGate(pod, v1alpha1.GateQuota)
	return &facts.Ownership{
		Container: id,
		App:       AppID(pod.Namespace, uid),
		Role:      role,
		Failures:  failures,
		Ungranted: pod.Spec.NodeName == "" && (pod.Spec.SchedulerName == v1alpha1.SchedulerName || gated),
		Rerouted:  gated,
		PinnedTo:  pinOf(pod, role),
		Finalizer: slices.Contains(pod.Finalizers, v1alpha1.Finalizer),
	}
}

// pinOf reads back what pin wrote on a clean-up that is not yet bound.
func pinOf(pod *corev1.Pod, role v1alpha1.Role) string {
	if role != v1alpha1.RoleCleanup || pod.Spec.NodeName != "" || pod.Spec.Affinity == nil {
		return ""
	}
	terms := requiredTerms(pod.Spec.Affinity.NodeAffinity)
	if len(terms) == 0 {
		return ""
	}
	for _, field := range slices.Backward(terms[0].MatchFields) {
		if field.Operator == corev1.NodeSelectorOpIn && len(field.Values) == 1 {
			return field.Values[0]
		}
	}
	return ""
}

func phaseOf(pod *corev1.Pod) facts.Phase {
	switch phase := pod.Status.Phase; {
	case phase == corev1.PodSucceeded || phase == corev1.PodFailed:
		return facts.PodStopped
	case pod.Spec.NodeName == "" && pod.DeletionTimestamp != nil:
		return facts.PodStopped // It can no longer be bound, and no node will report on it.
	case phase == corev1.PodRunning:
		return facts.PodRunning
	case pod.Status.StartTime != nil:
		return facts.PodAdmitted
	}
	return facts.PodCreated
}

// Waiting returns the condition by which Bobbin says why a pod waits. Its probe time tells it from a kube-scheduler's, which has none.
func Waiting(reason, message string, now time.Time) corev1.PodCondition {
	return corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: reason, Message: printable.Line(message), LastProbeTime: metav1.NewTime(now)}
}

// stuck returns what a scheduler or the node says keeps a granted pod from starting.
func stuck(pod *corev1.Pod, claim *facts.Ownership) string {
	if scheduled := condition(pod, corev1.PodScheduled); scheduled != nil && pod.Spec.NodeName == "" && !claim.Ungranted {
		// The condition that Bobbin wrote while the pod was gated stays until its kube-scheduler replaces it.
		outdated := scheduled.Reason == corev1.PodReasonSchedulingGated || !scheduled.LastProbeTime.IsZero()
		if outdated && len(pod.Spec.SchedulingGates) == 0 {
			return ""
		}
		return brief(scheduled.Reason, scheduled.Message)
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := status.State.Waiting; waiting != nil && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing" {
			detail := waiting.Message
			if strings.Contains(waiting.Reason, "Image") && !strings.Contains(detail, status.Image) {
				detail = fmt.Sprintf("image %q: %s", status.Image, detail)
			}
			return brief(cmp.Or(waiting.Reason, "Waiting"), detail)
		}
	}
	return ""
}

// initProgress reports whether an init container runs, and when one last ended. Sidecars never end, so they do not count.
func initProgress(pod *corev1.Pod) (running bool, endedAt time.Time) {
	for i, status := range pod.Status.InitContainerStatuses {
		if i < len(pod.Spec.InitContainers) && node.IsSidecar(&pod.Spec.InitContainers[i]) {
			continue
		}
		running = running || status.State.Running != nil
		if ended := status.State.Terminated; ended != nil {
			endedAt = ended.FinishedAt.Time // They run in order.
		}
	}
	return running, endedAt
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return &pod.Status.Conditions[i]
	}
	return nil
}

func hasGate(pod *corev1.Pod, name string) bool {
	return slices.Contains(pod.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: name})
}
