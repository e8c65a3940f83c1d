package engine

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// notify warns a pod of its preemption, or withdraws the warning.
func (e *Engine) notify(ctx context.Context, notice scheduler.Notice) error {
	var patch podPatch
	patch.Metadata.Annotations = map[string]*string{v1alpha1.AnnotationPreemptAt: nil}
	if !notice.At.IsZero() {
		patch.Metadata.Annotations[v1alpha1.AnnotationPreemptAt] = new(notice.At.UTC().Format(time.RFC3339))
	}
	if err := ignoreGone(e.patchPod(ctx, notice.Pod, patch)); err != nil {
		return fmt.Errorf("give notice to pod %s/%s: %w", notice.Pod.Namespace, notice.Pod.Name, err)
	}
	return nil
}

// settle lets go of a master or clean-up pod whose result is stored.
func (e *Engine) settle(ctx context.Context, ref scheduler.PodRef) error {
	var patch podPatch
	patch.Metadata.RemoveFinalizers = []string{v1alpha1.Finalizer}
	if err := ignoreGone(e.patchPod(ctx, ref, patch)); err != nil {
		return fmt.Errorf("remove the finalizer of pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return nil
}

// explain writes on a pod why it waits. It writes again only for another reason, not for other numbers.
func (e *Engine) explain(ctx context.Context, key model.Key) error {
	turn := e.Turn(key)
	var why model.Explanation
	var waits bool
	if e.read(func(m *model.Model) { why, waits = m.Explain(key.NamespacedName) }); !waits {
		return nil
	}
	turn.Revisit()
	if why.Reason == "" || why.Reason == why.Pod.ShownReason {
		return nil
	}
	// Only on the version that was seen waiting, or this could land on a pod that has been bound since.
	err := e.setPodCondition(ctx, why.Pod.PodRef, why.Pod.ResourceVersion, pod.Waiting(why.Reason, why.Message, time.Now()))
	if ignoreGone(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("write why pod %s waits: %w", key.NamespacedName, err)
	}
	return nil
}
