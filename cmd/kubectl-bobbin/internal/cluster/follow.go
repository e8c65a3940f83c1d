package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// ErrDeleted means that what was being followed has gone.
var ErrDeleted = errors.New("it was deleted")

// change is what a follower is told: objects as they are now or, if deleted, as they last were.
type change[T client.Object] struct {
	objects []T
	// whole says that there are no other objects.
	whole   bool
	deleted bool
}

// follow reports what there is and then each change, until step is done or fails. Unlike an
// informer it ends at a refusal, which would otherwise look like a wait.
func follow[T client.Object](ctx context.Context, source *cache.ListWatch, step func(change[T]) (bool, error)) error {
	for {
		list, err := source.ListWithContext(ctx, metav1.ListOptions{})
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		present := change[T]{whole: true}
		if err := meta.EachListItem(list, func(object runtime.Object) error {
			present.objects = append(present.objects, object.(T))
			return nil
		}); err != nil {
			return err
		}
		if done, err := step(present); done || err != nil {
			return err
		}
		_, err = watchtools.Until(ctx, list.(client.ObjectList).GetResourceVersion(), source, func(event watch.Event) (bool, error) {
			if event.Type == watch.Error {
				return false, apierrors.FromObject(event.Object)
			}
			return step(change[T]{objects: []T{event.Object.(T)}, deleted: event.Type == watch.Deleted})
		})
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) {
			return err
		}
	}
}

// followOne follows one object, and never its namesake.
func followOne[T client.Object](ctx context.Context, c *Client, kind client.ObjectList, key client.ObjectKey, uid types.UID, step func(T) (bool, error)) error {
	source := c.source(kind, key.Namespace, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, key.Name).String()})
	return follow(ctx, source, func(now change[T]) (bool, error) {
		if len(now.objects) == 0 || now.objects[0].GetUID() != uid {
			return false, ErrDeleted
		}
		done, err := step(now.objects[0])
		if now.deleted && !done && err == nil {
			return false, ErrDeleted
		}
		return done, err
	})
}

// FollowNode calls step with each state of a node, until it is done or fails.
func (c *Client) FollowNode(ctx context.Context, node *corev1.Node, step func(*corev1.Node) (bool, error)) error {
	return followOne(ctx, c, &corev1.NodeList{}, client.ObjectKeyFromObject(node), node.UID, step)
}

// FollowApplication calls step with each state of an application that has an object, until it is done or fails.
func (c *Client) FollowApplication(ctx context.Context, a *view.Application, step func(*v1alpha1.Application) (bool, error)) error {
	return followOne(ctx, c, &v1alpha1.ApplicationList{}, client.ObjectKey{Namespace: a.Namespace, Name: a.Object}, a.UID, step)
}

// AwaitRecord returns an application once it has an object with a status. Only an adopted one may lack that.
func (c *Client) AwaitRecord(ctx context.Context, a *view.Application) (*view.Application, error) {
	if !a.Adopted || a.Object != "" && !a.Unanswered {
		return a, nil
	}
	selector := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(fieldWorkloadID, workloadID(a.ID)).String()}
	err := follow(ctx, c.source(&v1alpha1.ApplicationList{}, a.Namespace, selector), func(now change[*v1alpha1.Application]) (bool, error) {
		for _, object := range now.objects {
			if found := view.ApplicationOf(object); !now.deleted && !found.Unanswered && (found.Finished.IsZero() || !found.Finished.Before(a.Created)) {
				a = found
				return true, nil
			}
		}
		return false, nil
	})
	return a, err
}

// AwaitEnd follows an application to its end, and returns its last state. It shows each
// state to observe. One that is deleted after its verdict has ended too.
func (c *Client) AwaitEnd(ctx context.Context, a *view.Application, observe func(*view.Application)) (_ *view.Application, err error) {
	ended := func(now *view.Application) bool {
		a = now
		observe(now)
		return now.State.Final()
	}
	if p := a.Lone; p != nil {
		err = followOne(ctx, c, &corev1.PodList{}, client.ObjectKey{Namespace: p.Namespace, Name: p.Name}, p.UID, func(object *corev1.Pod) (bool, error) {
			if object.DeletionTimestamp != nil {
				return false, nil // It ends as it is told to, whatever its exit code.
			}
			return ended(view.Unrecorded(view.PodOf(object))), nil
		})
	} else if a, err = c.AwaitRecord(ctx, a); err == nil {
		err = c.FollowApplication(ctx, a, func(object *v1alpha1.Application) (bool, error) { return ended(view.ApplicationOf(object)), nil })
	}
	if errors.Is(err, ErrDeleted) && a.Outcome != "" {
		err = nil
	}
	return a, err
}

func podViews(objects []*corev1.Pod) []*view.Pod {
	return describe(objects, func(object **corev1.Pod) *view.Pod { return view.PodOf(*object) })
}

// FollowPods calls visit with each state of each of an application's containers, until the context ends.
func (c *Client) FollowPods(ctx context.Context, a *view.Application, visit func(*view.Pod)) error {
	err := follow(ctx, c.source(&corev1.PodList{}, a.Namespace, podsOf(a)), func(now change[*corev1.Pod]) (bool, error) {
		for _, p := range view.ContainersOf(a, podViews(now.objects)) {
			visit(p)
		}
		return false, nil
	})
	return fmt.Errorf("watch pods: %w", err)
}
