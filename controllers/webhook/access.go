package webhook

import (
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

// as returns a submitter as the queues' rules see it.
func (r *review) as(submitter pod.Submitter) queue.Caller {
	return queue.Caller{User: submitter.User, Groups: submitter.Groups, Namespace: r.Namespace}
}

func (r *review) submissionOf(app *v1alpha1.Application) queue.Submission {
	return queue.Submission{Caller: r.as(pod.SubmitterOf(app)), Name: app.DisplayName(), Labels: app.Labels, Queue: app.Spec.Queue}
}

// queueOf returns the queue whose rules govern an application: the one that it is in or waits for, or else that one's closest ancestor.
func (r *review) queueOf(app *v1alpha1.Application) *queue.Queue {
	if app.Status.Queue != "" {
		return r.tree.Nearest(app.Status.Queue)
	}
	path, _ := r.tree.Route(r.submissionOf(app)) // What the rules reject is root's.
	return r.tree.Nearest(path)
}

// checkSubmission refuses what the queues' rules forbid. A queue that is missing or stopped
// only earns a warning, so that queues and applications can be applied in any order.
func (r *review) checkSubmission(submission queue.Submission, priority *int32) error {
	path, rejection := r.tree.Route(submission)
	if rejection != nil {
		return refuse("%s", rejection.Message)
	}
	if err := queue.ValidatePath(path); err != nil {
		return refuse("there can be no such queue: %w", err)
	}
	leaf, obstacle := r.tree.Admit(path, submission.Caller)
	switch {
	case obstacle == nil:
		return checkPriority(leaf, priority)
	case obstacle.Reason == v1alpha1.ReasonAccessDenied:
		return refuse("%s", obstacle.Message)
	}
	// The scheduler applies the same rules once the queue accepts applications.
	r.warnings = append(r.warnings, obstacle.Message)
	return nil
}

func checkPriority(leaf *queue.Queue, priority *int32) error {
	if priority != nil && *priority > leaf.MaxPriority {
		return refuse("priority %d is above %d, the maximum of queue %s", *priority, leaf.MaxPriority, leaf.Name)
	}
	return nil
}

// checkMayManage admits those who may act for an application: its current master, its user,
// an administrator of its queue, and the trusted submitters if it was submitted on someone's behalf.
func (w *webhook) checkMayManage(ctx context.Context, r *review, app *v1alpha1.Application) error {
	caller, err := w.callingPod(ctx, r)
	if err != nil {
		return err
	}
	// This comes first, since a master that was given up for lost may run as the application's user.
	if from := caller.application; from.UID == app.UID && from.Attempt > 0 {
		if from.Attempt < app.Status.Attempt {
			return refuse("this is the master of attempt %d, and application %s has gone on to attempt %d", from.Attempt, app.Name, app.Status.Attempt)
		}
		return nil
	}
	user, current := pod.SubmitterOf(app).User, r.queueOf(app)
	switch {
	case user == r.UserInfo.Username, current.AdministeredBy(r.as(r.caller())):
		return nil
	case v1alpha1.IsNamespaceUser(user):
		return nil // No person is known to own it, so RBAC in its namespace has decided.
	case app.Spec.User != "" && r.tree.Trusts(r.as(r.caller())):
		return nil
	}
	return refuse("application %s belongs to %q: only that user, its master and the administrators of queue %s may act on it", app.Name, user, current.Name)
}

// changeAllocation keeps an application's asks, which spend its user's share, in that user's hands.
func (w *webhook) changeAllocation(ctx context.Context, r *review) error {
	if err := checkAllocationSize(r); err != nil {
		return err
	}
	allocation, err := w.allocationOf(ctx, r)
	if err != nil {
		return err
	}
	ref := allocation.Spec.Application
	app, err := w.application(ctx, r.Namespace, ref)
	switch {
	case err != nil:
		return err
	case app != nil:
		return w.checkMayManage(ctx, r, app)
	case r.Operation == admissionv1.Create:
		return refuse("spec.application: there is no application %q with UID %q in this namespace", ref.Name, ref.UID)
	}
	return nil // It outlived its application, and asks for nothing.
}

// checkAllocationSize refuses a spec that leaves no room for the status. One that is too large already may still shrink.
func checkAllocationSize(r *review) error {
	if r.Operation == admissionv1.Delete || r.SubResource != "" || len(r.Object.Raw) <= len(r.OldObject.Raw) {
		return nil
	}
	allocation, err := decode[v1alpha1.ContainerAllocation](r.Object)
	if err != nil {
		return err
	}
	if err := model.CheckAllocationSize(allocation); err != nil {
		return refusal{err}
	}
	return nil
}

// allocationOf returns the allocation that a request concerns. Its application cannot change.
func (w *webhook) allocationOf(ctx context.Context, r *review) (*v1alpha1.ContainerAllocation, error) {
	switch {
	case r.Operation == admissionv1.Create:
		return decode[v1alpha1.ContainerAllocation](r.Object)
	case r.SubResource == "":
		return decode[v1alpha1.ContainerAllocation](r.OldObject)
	}
	allocation := &v1alpha1.ContainerAllocation{} // The request holds only a Scale.
	if err := w.live.Get(ctx, client.ObjectKey{Namespace: r.Namespace, Name: r.Name}, allocation); err != nil {
		return nil, fmt.Errorf("read allocation %s: %w", r.Name, err)
	}
	return allocation, nil
}
