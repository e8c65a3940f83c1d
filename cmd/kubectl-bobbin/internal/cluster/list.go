package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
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

// Applications returns those of a namespace, or of all for the empty name. What the user may not see is left out, and the gaps say so.
func (c *Client) Applications(ctx context.Context, namespace, selector string) (all []*view.Application, gaps []string, err error) {
	applications := c.scope("applications", namespace)
	applications.read(func(namespace string) error {
		list, err := c.listApplications(ctx, namespace, metav1.ListOptions{LabelSelector: selector})
		all = describe(list.Items, view.ApplicationOf)
		return listed("applications", err)
	})
	return view.Sorted(all), applications.gaps(len(all)), applications.fault
}

// scope is how much of one kind the user gets to see: the wanted namespace or, if that is forbidden, the fallback.
type scope struct {
	what, namespace, fallback string
	// narrowed says that the fallback took the namespace's place, and fault why the last request failed.
	narrowed bool
	fault    error
}

func (c *Client) scope(what, namespace string) scope {
	return scope{what: what, namespace: namespace, fallback: c.Namespace}
}

// read calls list for the widest namespace that is not forbidden.
func (s *scope) read(list func(namespace string) error) {
	if s.fault = list(s.namespace); apierrors.IsForbidden(s.fault) && s.namespace != s.fallback {
		s.namespace, s.narrowed = s.fallback, true
		s.fault = list(s.namespace)
	}
}

// gaps says what is missing, given how many items have been read.
func (s *scope) gaps(items int) []string {
	switch {
	case apierrors.IsForbidden(s.fault) && items == 0:
		return []string{fmt.Sprintf("You may not list %s, so none are shown.", s.what)}
	case s.fault != nil:
		return []string{fmt.Sprintf("The %s may be out of date: %v.", s.what, s.fault)}
	case s.narrowed:
		return []string{fmt.Sprintf("You may not list %s in every namespace, so only those in %s are shown.", s.what, s.namespace)}
	}
	return nil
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

// source lists and watches the objects of a list's kind that the selectors match. Applications are listed as summaries.
func (c *Client) source(kind client.ObjectList, namespace string, selectors metav1.ListOptions) *cache.ListWatch {
	options := func(raw metav1.ListOptions) *client.ListOptions {
		raw.LabelSelector, raw.FieldSelector = selectors.LabelSelector, selectors.FieldSelector
		return &client.ListOptions{Namespace: namespace, Limit: raw.Limit, Continue: raw.Continue, Raw: &raw}
	}
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, raw metav1.ListOptions) (runtime.Object, error) {
			if _, summarized := kind.(*v1alpha1.ApplicationList); summarized {
				return c.listApplications(ctx, namespace, *options(raw).Raw)
			}
			list := kind.DeepCopyObject().(client.ObjectList)
			return list, c.List(ctx, list, options(raw))
		},
		WatchFuncWithContext: func(ctx context.Context, raw metav1.ListOptions) (watch.Interface, error) {
			return c.Watch(ctx, kind, options(raw))
		},
	}
}

// summary is the part of an Application that is shown. Templates, managed fields
// and kubectl's copy of the manifest are most of the bytes, and are passed over.
type summary struct {
	Metadata struct {
		Namespace, Name   string
		UID               types.UID
		CreationTimestamp metav1.Time
	}
	Spec struct {
		Queue    string
		Priority *int32
		Workload *v1alpha1.Workload
	}
	Status v1alpha1.ApplicationStatus
}

func (s *summary) application() v1alpha1.Application {
	return v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Metadata.Namespace, Name: s.Metadata.Name, UID: s.Metadata.UID, CreationTimestamp: s.Metadata.CreationTimestamp,
		},
		Spec:   v1alpha1.ApplicationSpec{Queue: s.Spec.Queue, Priority: s.Spec.Priority, Workload: s.Spec.Workload},
		Status: s.Status,
	}
}

// listApplications decodes summaries while the server is still writing the list.
func (c *Client) listApplications(ctx context.Context, namespace string, options metav1.ListOptions) (*v1alpha1.ApplicationList, error) {
	var summaries struct {
		Metadata metav1.ListMeta
		Items    []summary
	}
	body, err := c.bobbin.Get().NamespaceIfScoped(namespace, namespace != "").Resource("applications").
		VersionedParams(&options, metav1.ParameterCodec).Stream(ctx)
	if err == nil {
		defer body.Close()
		err = jsonv2.UnmarshalRead(body, &summaries, jsonv2.MatchCaseInsensitiveNames(true))
	}
	return &v1alpha1.ApplicationList{ListMeta: summaries.Metadata, Items: describe(summaries.Items, (*summary).application)}, err
}
