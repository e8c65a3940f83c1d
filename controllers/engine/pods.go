package engine

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// PodClient makes the engine's requests for pods. A write reaches only the pod that has the reference's UID.
// Create, Bind and Patch send one request, never repeat it, and cannot be stored after apierr.LateWriteWindow.
type PodClient interface {
	Create(context.Context, pod.Manifest) (*corev1.Pod, error)
	// Bind puts a pod on a node, and adds the annotations in the same write.
	Bind(ctx context.Context, ref facts.PodRef, node string, annotations map[string]string) error
	Patch(context.Context, facts.PodRef, PodPatch) (*corev1.Pod, error)
	// Delete deletes a pod gracefully, and unless the version is empty only if it has that.
	Delete(ctx context.Context, ref facts.PodRef, version string) error
	// Get reads the pod of that name from the API server.
	Get(context.Context, facts.PodRef) (*corev1.Pod, error)
	// Cached returns the watch's latest observation of the pod with that name and UID, or nil.
	Cached(facts.PodRef) *pod.Observation
}

// PodPatch is a strategic merge patch of the few fields that Bobbin changes on a pod.
// One with conditions goes to the status subresource.
type PodPatch struct {
	Metadata struct {
		// UID cannot change, so naming it makes the patch fail on another pod of the same name.
		UID             types.UID `json:"uid"`
		ResourceVersion string    `json:"resourceVersion,omitempty"`
		// A nil label or annotation is removed.
		Labels           map[string]*string `json:"labels,omitempty"`
		Annotations      map[string]*string `json:"annotations,omitempty"`
		RemoveFinalizers []string           `json:"$deleteFromPrimitiveList/finalizers,omitempty"`
	} `json:"metadata"`
	Spec struct {
		Affinity        *corev1.Affinity `json:"affinity,omitempty"`
		SchedulingGates []GatePatch      `json:"schedulingGates,omitempty"`
	} `json:"spec,omitzero"`
	Status struct {
		Conditions []corev1.PodCondition `json:"conditions,omitempty"`
	} `json:"status,omitzero"`
}

// GatePatch is a directive on one scheduling gate.
type GatePatch struct {
	Directive string `json:"$patch"`
	Name      string `json:"name"`
}

// setCondition sets a condition in a pod's status, and, if a resource version is given, only on that version.
func (e *Engine) setCondition(ctx context.Context, ref facts.PodRef, version string, condition corev1.PodCondition) (*corev1.Pod, error) {
	var patch PodPatch
	condition.LastTransitionTime = metav1.NewTime(e.Clock.Now())
	patch.Metadata.ResourceVersion, patch.Status.Conditions = version, []corev1.PodCondition{condition}
	return e.Pods.Patch(ctx, ref, patch)
}

// Annotate writes on a pod what the scheduler says of it now: its notice of preemption, and that its gang has started.
// A workqueue gives a pod to one worker at a time, so the last write always has the latest decision.
func (e *Engine) Annotate(ctx context.Context, ref facts.PodRef) error {
	var wanted plans.Annotations
	var matters bool
	if e.Update(func(m *model.Model) { wanted, matters = m.Scheduler.Annotations(ref.UID) }); !matters {
		return nil
	}
	var patch PodPatch
	patch.Metadata.Annotations = pod.AnnotationPatch(wanted)
	if _, err := e.Pods.Patch(ctx, ref, patch); apierr.IgnorePodGone(err) != nil {
		return fmt.Errorf("annotate pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return nil
}

// RemoveFinalizer lets a master or clean-up pod go once its result is stored.
func (e *Engine) RemoveFinalizer(ctx context.Context, ref facts.PodRef) error {
	var patch PodPatch
	patch.Metadata.RemoveFinalizers = []string{v1alpha1.Finalizer}
	if _, err := e.Pods.Patch(ctx, ref, patch); apierr.IgnorePodGone(err) != nil {
		return fmt.Errorf("remove the finalizer of pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return nil
}

// Explain writes on a pod why it waits. It writes again only for another reason, not for other numbers.
func (e *Engine) Explain(ctx context.Context, key model.Key) error {
	permit := e.StatusRate.Take(key)
	var why model.Explanation
	var waits bool
	if e.Read(func(m *model.Model) { why, waits = m.Explain(key.NamespacedName) }); !waits {
		return nil
	}
	permit.Resync()
	if why.Reason == "" || why.Reason == why.Pod.ShownReason {
		return nil
	}
	// Only on the version that was seen waiting, or this could land on a pod that has been bound since.
	_, err := e.setCondition(ctx, why.Pod.PodRef, why.Pod.ResourceVersion, pod.Waiting(why.Reason, why.Message, e.Clock.Now()))
	if apierr.IgnorePodGone(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("write why pod %s waits: %w", key.NamespacedName, err)
	}
	return nil
}
