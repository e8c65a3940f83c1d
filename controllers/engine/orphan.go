package engine

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

func (e *Engine) checkOrphan(ctx context.Context, ref scheduler.PodRef) error {
	observed := e.observed(ref.Namespace, ref.Name)
	if observed == nil || observed.UID != ref.UID {
		return nil
	}
	return model.CheckOrphan(e.Host(), owners{ctx, e.reader}, observed)
}

// owners implements model.Owners for one check, whose context it holds.
type owners struct {
	ctx    context.Context
	reader client.Reader
}

func (o owners) ReadApplication(key client.ObjectKey) (*v1alpha1.Application, error) {
	app := &v1alpha1.Application{}
	return app, o.reader.Get(o.ctx, key, app)
}

func (o owners) ListAllocations(app *v1alpha1.Application) ([]v1alpha1.ContainerAllocation, error) {
	var list v1alpha1.ContainerAllocationList
	err := o.reader.List(o.ctx, &list, client.InNamespace(app.Namespace), client.MatchingFields{"spec.application.name": app.Name})
	return list.Items, err
}

// observed returns the cache's record of a pod, or nil.
func (e *Engine) observed(namespace, name string) *pod.Observation {
	stored, _, _ := e.pods.GetStore().GetByKey(namespace + "/" + name) // This store never fails.
	observation, _ := stored.(*pod.Observation)
	return observation
}
