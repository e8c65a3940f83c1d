package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// ErrNotInstalled means that the cluster does not serve Bobbin's kinds.
var ErrNotInstalled = errors.New("this cluster does not have Bobbin's custom resource definitions")

// podsPerPage bounds what is in memory at once, on a cluster of any size.
const podsPerPage = 2000

// listed names a list that failed. Only a kind that is not served makes a list Not Found.
func listed(what string, err error) error {
	switch {
	case err == nil:
		return nil
	case apierrors.IsNotFound(err):
		return ErrNotInstalled
	}
	return fmt.Errorf("list %s: %w", what, err)
}

// Queues returns the queue tree.
func (c *Client) Queues(ctx context.Context) ([]*view.Queue, error) {
	var list v1alpha1.QueueList
	if err := c.List(ctx, &list); err != nil {
		return nil, listed("queues", err)
	}
	return view.Tree(view.WithDefault(describe(list.Items, view.QueueOf))), nil
}

// Queue returns one queue that has an object.
func (c *Client) Queue(ctx context.Context, name string) (*view.Queue, error) {
	var object v1alpha1.Queue
	if err := c.Get(ctx, client.ObjectKey{Name: name}, &object); err != nil {
		return nil, err
	}
	return view.QueueOf(&object), nil
}

// Applications returns the declared and adopted applications of a namespace, or of all for the
// empty name. What the user may not see is left out, and the gaps say so.
func (c *Client) Applications(ctx context.Context, namespace, selector string) (all []*view.Application, gaps []string, err error) {
	var (
		declared reading[*view.Application]
		adopted  reading[*view.Pod]
		both     sync.WaitGroup
	)
	both.Go(func() {
		declared = readWidest("applications", namespace, c.Namespace, func(namespace string) ([]*view.Application, error) {
			list, err := c.listApplications(ctx, namespace, metav1.ListOptions{LabelSelector: selector})
			if err != nil {
				return nil, listed("applications", err)
			}
			return describe(list.Items, view.ApplicationOf), nil
		})
	})
	adopted = readWidest("pods", namespace, c.Namespace, func(namespace string) ([]*view.Pod, error) {
		return c.Adopted(ctx, namespace, selector)
	})
	both.Wait()
	if err := unbearable(declared.err, adopted.err); err != nil {
		return nil, nil, err
	}
	return view.Applications(declared.items, adopted.items), slices.Concat(declared.gaps, adopted.gaps), nil
}

type reading[V any] struct {
	items []V
	gaps  []string
	err   error
}

// readWidest reads a namespace or, if that is forbidden, the fallback.
func readWidest[V any](what, namespace, fallback string, read func(namespace string) ([]V, error)) (r reading[V]) {
	if r.items, r.err = read(namespace); apierrors.IsForbidden(r.err) && namespace != fallback {
		r.items, r.err = read(fallback)
		r.gaps = []string{narrowed(what, fallback)}
	}
	if apierrors.IsForbidden(r.err) {
		r.gaps = []string{forbidden(what)}
	}
	return r
}

// unbearable returns what stops a view that is made of several lists: a fault in
// any, or the refusal of all.
func unbearable(faults ...error) error {
	for _, fault := range faults {
		if fault != nil && !apierrors.IsForbidden(fault) {
			return fault
		}
	}
	if slices.Contains(faults, nil) {
		return nil
	}
	return faults[0]
}

func narrowed(what, namespace string) string {
	return fmt.Sprintf("You may not list %s in every namespace, so only those in %s are shown.", what, namespace)
}

func forbidden(what string) string {
	return fmt.Sprintf("You may not list %s, so none are shown.", what)
}

// Adopted returns the adopted pods of a namespace, or of all for the empty name. No
// selector finds them alone, since the webhook may have handed one to any scheduler.
func (c *Client) Adopted(ctx context.Context, namespace, selector string) ([]*view.Pod, error) {
	if selector != "" {
		selector += ","
	}
	var pods []*view.Pod
	err := c.EachPod(ctx, namespace, metav1.ListOptions{LabelSelector: selector + notOurs}, func(object *corev1.Pod) {
		if _, adopted := pod.GroupOf(object); adopted {
			pods = append(pods, view.PodOf(object))
		}
	})
	return pods, err
}

// notOurs selects the pods that Bobbin did not make.
const notOurs = "!" + v1alpha1.LabelApplicationUID

// EachPod visits pods a page at a time.
func (c *Client) EachPod(ctx context.Context, namespace string, options metav1.ListOptions, visit func(*corev1.Pod)) error {
	pages := pager.New(pager.ListPageFunc(c.source(&corev1.PodList{}, namespace, options).ListWithContextFunc))
	pages.PageSize, pages.PageBufferSize = podsPerPage, 1
	return listed("pods", pages.EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		visit(object.(*corev1.Pod))
		return nil
	}))
}

// Allocations returns an Application's allocations.
func (c *Client) Allocations(ctx context.Context, a *view.Application) ([]*view.Allocation, error) {
	var list v1alpha1.ContainerAllocationList
	if err := c.List(ctx, &list, client.InNamespace(a.Namespace), client.MatchingFields{"spec.application.name": a.Name}); err != nil {
		return nil, listed("container allocations", err)
	}
	return view.AllocationsOf(a.ID, describe(list.Items, view.AllocationOf)), nil
}

func describe[T, V any](objects []T, of func(*T) V) []V {
	views := make([]V, len(objects))
	for i := range objects {
		views[i] = of(&objects[i])
	}
	return views
}

// source lists and watches the objects of a list's kind that the selectors match.
func (c *Client) source(kind client.ObjectList, namespace string, selectors metav1.ListOptions) *cache.ListWatch {
	options := func(raw metav1.ListOptions) *client.ListOptions {
		raw.LabelSelector, raw.FieldSelector = selectors.LabelSelector, selectors.FieldSelector
		return &client.ListOptions{Namespace: namespace, Limit: raw.Limit, Continue: raw.Continue, Raw: &raw}
	}
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, raw metav1.ListOptions) (runtime.Object, error) {
			list := kind.DeepCopyObject().(client.ObjectList)
			return list, c.List(ctx, list, options(raw))
		},
		WatchFuncWithContext: func(ctx context.Context, raw metav1.ListOptions) (watch.Interface, error) {
			return c.Watch(ctx, kind, options(raw))
		},
	}
}
