package webhook

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

const (
	// dryRunTimeout leaves time to answer before the API server gives up on the webhook.
	dryRunTimeout = 15 * time.Second
	// maxRequests is the schema's bound on spec.requests.
	maxRequests = 32
)

func (w *webhook) submitApplication(ctx context.Context, r *review) error {
	app, err := decode[v1alpha1.Application](r.Object)
	if err != nil {
		return err
	}
	if _, err := pod.ExpectedDuration(app.Annotations); err != nil {
		return refusal{err}
	}
	submitter := r.caller()
	if named := app.Spec.User; named != "" && named != submitter.User {
		if submitter, err = r.onBehalfOf(named, app); err != nil {
			return err
		}
	}
	if err := r.checkSubmitter(submitter); err != nil {
		return err
	}
	app.Namespace = r.Namespace
	submitter.Stamp(&app.ObjectMeta)
	if err := r.checkSubmission(r.submissionOf(app), app.Spec.Priority); err != nil {
		return err
	}
	if err := w.checkTemplates(ctx, r, app); err != nil {
		return err
	}
	r.set("/metadata/annotations", app.Annotations)
	// The reconciler would otherwise spend a write on it before the first pod.
	if !slices.Contains(app.Finalizers, v1alpha1.Finalizer) {
		r.set("/metadata/finalizers", append(app.Finalizers, v1alpha1.Finalizer))
	}
	return nil
}

// checkTemplates refuses a template that can never become a pod, and warns of one that cannot just now.
func (w *webhook) checkTemplates(ctx context.Context, r *review, app *v1alpha1.Application) error {
	spec := &app.Spec
	if err := pod.CheckSize(spec); err != nil {
		return refusal{err}
	}
	// The schema is checked after this webhook, and will refuse a longer list.
	bounded := *spec
	bounded.Requests = spec.Requests[:min(len(spec.Requests), maxRequests)]
	templates := bounded.Templates()
	refusals := make([]error, len(templates))

	ctx, cancel := context.WithTimeout(ctx, dryRunTimeout)
	defer cancel()
	var dryRuns sync.WaitGroup
	for i, t := range templates {
		if t.Template.Raw == nil {
			continue // Likewise the schema's to refuse.
		}
		parsed, err := pod.Parse(t.Template)
		if err != nil {
			return refuse("%s: %w", t.Path, err)
		}
		candidate := &pod.DryRunPod{Template: parsed, Application: app, Role: t.Role, Request: t.Request}
		dryRuns.Go(func() { _, refusals[i] = w.dryRunner.Run(ctx, candidate) })
	}
	dryRuns.Wait()
	for i, t := range templates {
		if apierr.Invalid(refusals[i]) {
			return refuse("%s: %w", t.Path, refusals[i])
		}
		if refusals[i] != nil {
			r.warnings = append(r.warnings, fmt.Sprintf("%s: its pods will wait while this lasts: %v", t.Path, refusals[i]))
		}
	}
	return nil
}

// changeApplication validates a deletion, or a change such as a kill or a move.
func (w *webhook) changeApplication(ctx context.Context, r *review) error {
	old, err := decode[v1alpha1.Application](r.OldObject)
	if err != nil {
		return err
	}
	current := r.queueOf(old)
	if current.HasAdministrators() {
		if err := w.checkMayManage(ctx, r, old); err != nil {
			return err
		}
	}
	if r.Operation == admissionv1.Delete {
		return nil
	}

	app, err := decode[v1alpha1.Application](r.Object)
	if err != nil {
		return err
	}
	switch {
	case app.Spec.Queue != old.Spec.Queue:
		return r.checkSubmission(r.submissionOf(app), app.Spec.Priority)
	case !ptr.Equal(app.Spec.Priority, old.Spec.Priority):
		return checkPriority(current, app.Spec.Priority)
	}
	return nil
}
