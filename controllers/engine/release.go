package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// maxMarkDelay is how long a pod stays because admission refuses to let it be marked as disrupted.
// Without a bound, a tenant's own webhook could keep its pods from being preempted.
const maxMarkDelay = 10 * time.Second

// Release is a pod to delete, whatever the cause.
type Release struct {
	plans.Release
	DecidedAt time.Time
}

// Release deletes a pod, after marking it as disrupted if it needs that.
func (e *Engine) Release(ctx context.Context, r Release) error {
	e.StatusRate.CountLoad()
	if err := e.markDisrupted(ctx, r.Release); err != nil && (!apierr.ByPolicy(err) || e.Clock.Since(r.DecidedAt) < maxMarkDelay) {
		return err
	}
	// If the deletion of a waiting pod landed late, the next leader might have bound and started it.
	var version string
	if seen := e.Pods.Cached(r.Pod); seen != nil && seen.Node == "" && r.Reason == plans.ReleaseUnwanted {
		version = seen.ResourceVersion
	}
	if err := e.Pods.Delete(ctx, r.Pod, version); apierr.IgnoreConflictOrNotFound(err) != nil || version != "" && apierrors.IsConflict(err) {
		return fmt.Errorf("delete pod %s/%s: %w", r.Pod.Namespace, r.Pod.Name, err)
	}
	return nil
}

// markDisrupted prepares a pod that is about to be preempted or rolled back, so that nobody takes its end for its own failure.
func (e *Engine) markDisrupted(ctx context.Context, release plans.Release) error {
	ref := release.Pod
	seen := e.Pods.Cached(ref)
	adopted := seen != nil && seen.Adoption != nil
	mark, needed := pod.Disruption(release, adopted)
	if !needed {
		return nil
	}
	marked, err := e.setCondition(ctx, ref, "", mark)
	if err == nil && pod.WouldFailJob(marked) {
		err = e.hideFromJob(ctx, ref, marked)
	}
	if apierr.IgnorePodGone(err) != nil {
		return fmt.Errorf("mark pod %s/%s as disrupted: %w", ref.Namespace, ref.Name, err)
	}
	if err == nil && adopted {
		e.Recorder.Eventf(workloadOf(marked), nil, corev1.EventTypeWarning, string(release.Reason), "Delete", "Bobbin deletes pod %s: %.250s", ref.Name, release.Message)
	}
	return nil
}

// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get

// hideFromJob keeps a Job from counting the end of one of its pods. Without its finalizer the Job neither counts
// the pod against its backoffLimit nor backs off, under every restartPolicy and with no change to what the user wrote.
func (e *Engine) hideFromJob(ctx context.Context, ref facts.PodRef, marked *corev1.Pod) error {
	var patch PodPatch
	// The version keeps a pod that has just finished from losing its result.
	patch.Metadata.ResourceVersion, patch.Metadata.RemoveFinalizers = marked.ResourceVersion, []string{batchv1.JobTrackingFinalizer}
	if owner := metav1.GetControllerOfNoCopy(marked); owner != nil {
		job := &batchv1.Job{}
		if err := e.Reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: owner.Name}, job); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("read its Job: %w", err)
		}
		patch.Metadata.Labels = pod.LeaveJobPatch(job)
	}
	_, err := e.Pods.Patch(ctx, ref, patch)
	return err
}

// workloadOf returns the object on which people will look for events about a pod that is gone: its controller, if it has one.
func workloadOf(p *corev1.Pod) runtime.Object {
	owner := metav1.GetControllerOfNoCopy(p)
	if owner == nil {
		return p
	}
	return &corev1.ObjectReference{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: p.Namespace, Name: owner.Name, UID: owner.UID}
}

// CheckOrphan takes a pod of Bobbin's whose application or ask the scheduler has not heard of, and has it
// released if its owner is really gone. Watches of different kinds are not in step, so only a live read can say.
func (e *Engine) CheckOrphan(ctx context.Context, ref facts.PodRef) error {
	orphan := e.Pods.Cached(ref)
	if orphan == nil || orphan.Ownership == nil || orphan.Application == "" {
		return nil
	}
	claim, app := orphan.Ownership, &v1alpha1.Application{}
	err := e.Reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: orphan.Application}, app)
	if apierrors.IsNotFound(err) || (err == nil && pod.AppID(app.Namespace, app.UID) != claim.App) {
		e.Update(func(m *model.Model) { m.Abandon(claim.App, "") })
		return nil
	} else if err != nil {
		return fmt.Errorf("read the application of pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}

	ask := claim.Container.Ask
	if orphan.Adoption != nil {
		return nil // It has no other ask than its own.
	}
	gone := lifecycle.Superseded(app, claim.Role, pod.AskNumber(ask))
	if claim.Role == v1alpha1.RoleWorker {
		var allocations v1alpha1.ContainerAllocationList
		if err := e.Reader.List(ctx, &allocations, client.InNamespace(app.Namespace), client.MatchingFields{"spec.application.name": app.Name}); err != nil {
			return fmt.Errorf("list the allocations of %s/%s: %w", app.Namespace, app.Name, err)
		}
		gone = !slices.ContainsFunc(allocations.Items, func(a v1alpha1.ContainerAllocation) bool { return lifecycle.WorkerAskID(&a) == ask })
	}
	if gone {
		e.Update(func(m *model.Model) { m.Abandon(claim.App, ask) })
	}
	return nil
}
