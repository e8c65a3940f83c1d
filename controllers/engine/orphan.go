package engine

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// checkOrphan takes a pod of Bobbin's whose application or ask the ledger has not heard of, and has it
// released if its owner is really gone. Caches of different kinds are not in step, so only a live read can say.
func (e *Engine) checkOrphan(ctx context.Context, ref scheduler.PodRef) error {
	observed := e.observed(ref.Namespace, ref.Name)
	if observed == nil || observed.UID != ref.UID || observed.Claim == nil || observed.Application == "" {
		return nil
	}
	var app v1alpha1.Application
	err := e.reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: observed.Application}, &app)
	if apierrors.IsNotFound(err) || (err == nil && pod.AppID(app.Namespace, app.UID) != observed.Claim.App) {
		e.update(func(m *model.Model) { m.Abandon(observed.Claim.App, "") })
		return nil
	} else if err != nil {
		return fmt.Errorf("read the application of pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}

	ask := observed.Claim.Container.Ask
	gone := lifecycle.Superseded(&app, observed.Claim.Role, pod.AskNumber(ask))
	if observed.Claim.Role == v1alpha1.RoleWorker {
		var allocations v1alpha1.ContainerAllocationList
		if err := e.reader.List(ctx, &allocations, client.InNamespace(app.Namespace), client.MatchingFields{"spec.application.name": app.Name}); err != nil {
			return fmt.Errorf("list the allocations of %s/%s: %w", app.Namespace, app.Name, err)
		}
		gone = !slices.ContainsFunc(allocations.Items, func(a v1alpha1.ContainerAllocation) bool { return pod.AskID(a.Namespace, a.UID) == ask })
	}
	if gone {
		e.update(func(m *model.Model) { m.Abandon(observed.Claim.App, ask) })
	}
	return nil
}

// observed returns the cache's record of a pod, or nil.
func (e *Engine) observed(namespace, name string) *pod.Observation {
	stored, _, _ := e.pods.GetStore().GetByKey(namespace + "/" + name) // This store never fails.
	observation, _ := stored.(*pod.Observation)
	return observation
}
