package engine

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims;persistentvolumes,verbs=patch
// +kubebuilder:rbac:groups=resource.k8s.io,resources=resourceclaims,verbs=create;patch
// +kubebuilder:rbac:groups=resource.k8s.io,resources=resourceclaims/status;resourceclaims/binding,verbs=patch

// Writer makes the requests that prepare claims.
type Writer interface {
	Create(context.Context, client.Object, ...client.CreateOption) error
	Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error
	client.StatusClient
}

// Write makes one of the writes that prepare a claim, and tells the scheduler the answer once that is final.
func (e *Engine) Write(ctx context.Context, w plans.Write) error {
	e.StatusRate.CountLoad()
	var result facts.WriteResult
	switch err := e.send(ctx, w); {
	case err == nil:
	case !apierr.NotStored(err) || apierr.Overloaded(err):
		return fmt.Errorf("write %T %s: %w", w.After, client.ObjectKeyFromObject(w.After), err)
	case apierrors.IsAlreadyExists(err) || w.Before != nil && apierr.IgnoreConflictOrNotFound(err) == nil:
		result.Outdated = true
	default:
		result.Refusal = err.Error()
	}
	e.Update(func(m *model.Model) { m.Scheduler.Written(w, result) })
	return nil
}

// send sends a change as a merge patch, which keeps the fields that are newer than Bobbin.
func (e *Engine) send(ctx context.Context, w plans.Write) error {
	object := w.After.DeepCopyObject().(client.Object) // The client overwrites it with the answer.
	if w.Before == nil {
		return e.Writer.Create(ctx, object)
	}
	patch := client.MergeFrom(w.Before)
	if w.Before.GetResourceVersion() != "" {
		patch = client.MergeFromWithOptions(w.Before, client.MergeFromWithOptimisticLock{})
	}
	if w.Status {
		return e.Writer.Status().Patch(ctx, object, patch)
	}
	return e.Writer.Patch(ctx, object, patch)
}
