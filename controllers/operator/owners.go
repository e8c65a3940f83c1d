package operator

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// discoveryRetry is how often the API server is asked again for a kind that it does not serve.
const discoveryRetry = 10 * time.Second

// ownerWatches watches the kinds that give gangs their minimums and workloads their outcomes. Each watch begins with the
// first pod that names its kind, so a framework costs nothing until it is used, and may be installed at any time.
type ownerWatches struct {
	client dynamic.Interface
	mapper meta.RESTMapper
	// run watches a kind until the operator stops. It calls settled once there is nothing more to wait for.
	run func(kind *framework.Kind, settled func())

	mu      sync.Mutex
	settled map[*framework.Kind]context.Context
}

func newOwnerWatches(mgr ctrl.Manager) (*ownerWatches, error) {
	client, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("make a client for the owners of gangs: %w", err)
	}
	return &ownerWatches{client: client, mapper: mgr.GetRESTMapper(), settled: map[*framework.Kind]context.Context{}}, nil
}

// start says where the watches' events go.
func (w *ownerWatches) start(ctx context.Context, e *engine.Engine, handler toolscache.ResourceEventHandler) {
	w.run = func(kind *framework.Kind, settled func()) {
		e.Observe(kind, false) // Before the first pod, which must not start without its gang.
		go func() {
			defer settled()
			if informer := w.informerFor(ctx, kind, func() { e.Observe(kind, true); settled() }); informer != nil {
				e.Observe(kind, false)
				registration, _ := informer.AddEventHandler(handler) // It fails only on an informer that has stopped.
				go informer.RunWithContext(ctx)
				toolscache.WaitFor(ctx, "", registration.HasSyncedChecker())
			}
		}()
	}
}

// informerFor waits until the API server serves a kind, and calls unserved when it first says that it does not. It returns nil if the context ends.
func (w *ownerWatches) informerFor(ctx context.Context, kind *framework.Kind, unserved func()) toolscache.SharedIndexInformer {
	var mapping *meta.RESTMapping
	unserved = sync.OnceFunc(unserved)
	if wait.PollUntilContextCancel(ctx, discoveryRetry, true, func(context.Context) (bool, error) {
		var err error
		if mapping, err = w.mapper.RESTMapping(kind.GroupKind(), kind.Version); meta.IsNoMatchError(err) {
			unserved()
		}
		return err == nil, nil
	}) != nil {
		return nil
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(w.client, mapping.Resource, metav1.NamespaceAll, 0, nil, nil).Informer()
	_ = informer.SetTransform(transform(kind.Read)) // It fails only on an informer that runs.
	return informer
}

// watchFor begins to watch the kinds that an object names.
func (w *ownerWatches) watchFor(object runtime.Object) {
	var controllers []v1alpha1.WorkloadController
	switch object := object.(type) {
	case *pod.Observation:
		if object.Adoption == nil {
			return
		}
		if gang := object.Adoption.Gang; gang != nil {
			w.watch(gang.Owner.Kind)
			w.watch(gang.Controller.Kind)
		}
		controllers = append(controllers, object.Adoption.Controller)
	case *v1alpha1.Application:
		if status := object.Status.Workload; status != nil && !object.Status.State.Final() {
			controllers = status.Controllers
		}
	case *framework.Owner:
		if object.Parent != nil {
			controllers = append(controllers, *object.Parent)
		}
	}
	for _, controller := range controllers {
		w.watch(framework.RefTo("", controller).Kind)
	}
}

// watch begins to watch a kind, unless it is nil or is watched already.
func (w *ownerWatches) watch(kind *framework.Kind) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if kind != nil && w.settled[kind] == nil {
		settled, settle := context.WithCancel(context.Background())
		w.settled[kind] = settled
		w.run(kind, settle)
	}
}

// await waits, for some time at most, until the watches that have begun have delivered what exists.
func (w *ownerWatches) await(ctx context.Context, limit time.Duration) {
	_ = wait.PollUntilContextTimeout(ctx, recoveryPoll, limit, true, func(context.Context) (bool, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, settled := range w.settled {
			if settled.Err() == nil {
				return false, nil
			}
		}
		return true, nil
	}) // A gang whose owner is late waits for it.
}
