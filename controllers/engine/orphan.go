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

// orphan is a pod of Bobbin's whose application or ask the ledger has not heard of.
type orphan struct {
	pod   scheduler.PodRef
	claim scheduler.Claim
}

// checkOrphan has such a pod released if its owner is really gone. The caches of different
// kinds are not in step, so only a live read can say that.
func (e *Engine) checkOrphan(ctx context.Context, o orphan) error {
	observed := e.observed(o.pod.Namespace, o.pod.Name)
	if observed == nil || observed.UID != o.pod.UID || observed.Application == "" {
		return nil
	}
	var app v1alpha1.Application
	err := e.reader.Get(ctx, client.ObjectKey{Namespace: o.pod.Namespace, Name: observed.Application}, &app)
	if apierrors.IsNotFound(err) || (err == nil && pod.AppID(app.Namespace, app.UID) != o.claim.App) {
		e.update(func(m *model.Model) { m.Abandon(o.claim.App, "") })
		return nil
	} else if err != nil {
		return fmt.Errorf("read the application of pod %s/%s: %w", o.pod.Namespace, o.pod.Name, err)
	}

	ask := o.claim.Container.Ask
	gone := lifecycle.Superseded(&app, o.claim.Role, pod.AskNumber(ask))
	if o.claim.Role == v1alpha1.RoleWorker {
		var allocations v1alpha1.ContainerAllocationList
		if err := e.reader.List(ctx, &allocations, client.InNamespace(app.Namespace), client.MatchingFields{"spec.application.name": app.Name}); err != nil {
			return fmt.Errorf("list the allocations of %s/%s: %w", app.Namespace, app.Name, err)
		}
		gone = !slices.ContainsFunc(allocations.Items, func(a v1alpha1.ContainerAllocation) bool { return pod.AskID(a.Namespace, a.UID) == ask })
	}
	if gone {
		e.update(func(m *model.Model) { m.Abandon(o.claim.App, ask) })
	}
	return nil
}

// observed returns the cache's record of a pod, or nil.
func (e *Engine) observed(namespace, name string) *pod.Observation {
	stored, _, _ := e.pods.GetStore().GetByKey(namespace + "/" + name) // This store never fails.
	observation, _ := stored.(*pod.Observation)
	return observation
}
