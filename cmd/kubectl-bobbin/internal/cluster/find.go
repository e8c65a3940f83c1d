package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// NotFoundError says that no application has a name.
type NotFoundError struct{ Namespace, Name string }

func (e NotFoundError) Error() string {
	return fmt.Sprintf("there is no application %q in namespace %s", e.Name, e.Namespace)
}

// PodName returns the name in an argument of the form pod/NAME.
func PodName(argument string) (string, bool) {
	kind, name, _ := strings.Cut(argument, "/")
	return name, name != "" && slices.Contains([]string{"po", "pod", "pods"}, kind)
}

// Find returns the application that an argument names in the client's namespace: NAME is an
// Application or else an adopted one, bapp/NAME only the former, and pod/NAME that pod's.
func (c *Client) Find(ctx context.Context, argument string) (*view.Application, error) {
	if name, isPod := PodName(argument); isPod {
		p, err := c.Pod(ctx, name)
		if err != nil {
			return nil, err
		}
		return c.ApplicationOf(ctx, p)
	}
	if kind, name, qualified := strings.Cut(argument, "/"); qualified {
		if kind, _, _ = strings.Cut(kind, "."); !slices.Contains([]string{"bapp", "application", "applications"}, kind) {
			return nil, fmt.Errorf("%q is none of NAME, bapp/NAME and pod/NAME", argument)
		}
		return c.declared(ctx, name)
	}
	a, err := c.declared(ctx, argument)
	if !errors.As(err, &NotFoundError{}) && !apierrors.IsForbidden(err) {
		return a, err
	}
	pods, podsErr := c.adopted(ctx, c.Namespace, "")
	if podsErr != nil && !apierrors.IsForbidden(podsErr) {
		return nil, podsErr
	}
	found := view.Applications(nil, view.Where(pods, func(p *view.Pod) bool { return p.ApplicationName == argument }))
	switch {
	case len(found) == 0:
		return nil, err
	case len(found) > 1 && !found[1].State.Final():
		return nil, fmt.Errorf("several adopted applications are named %q: name a pod of the one you mean, as pod/NAME", argument)
	}
	return found[0], nil
}

func (c *Client) declared(ctx context.Context, name string) (*view.Application, error) {
	var object v1alpha1.Application
	err := c.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: name}, &object)
	switch {
	case isUnserved(err):
		return nil, ErrNotInstalled
	case apierrors.IsNotFound(err):
		return nil, NotFoundError{Namespace: c.Namespace, Name: name}
	case err != nil:
		return nil, err
	}
	return view.ApplicationOf(&object), nil
}

// isUnserved tells a kind that is not found from an object that is not: only the latter gets a proper status.
func isUnserved(err error) bool {
	return apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err)
}

// Pod returns a pod of the client's namespace.
func (c *Client) Pod(ctx context.Context, name string) (*view.Pod, error) {
	var object corev1.Pod
	if err := c.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: name}, &object); err != nil {
		return nil, err
	}
	return view.PodOf(&object), nil
}

// ApplicationOf returns the application that a pod belongs to.
func (c *Client) ApplicationOf(ctx context.Context, p *view.Pod) (*view.Application, error) {
	if p.Application == "" {
		return nil, fmt.Errorf("pod %s is not Bobbin's: its scheduler is %s", p.Name, p.Scheduler)
	}
	if p.Adopted {
		pods, err := c.Containers(ctx, &view.Application{ID: p.Application, Namespace: p.Namespace, Adopted: true})
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		if len(pods) == 0 {
			pods = []*view.Pod{p}
		}
		return view.Adopt(pods), nil
	}
	a, err := c.declared(ctx, p.ApplicationName)
	if err == nil && a.ID != p.Application {
		return nil, fmt.Errorf("pod %s belongs to an earlier application named %s, which is gone", p.Name, a.Name)
	}
	return a, err
}

// Containers returns an application's pods, in order.
func (c *Client) Containers(ctx context.Context, a *view.Application) ([]*view.Pod, error) {
	var pods []*view.Pod
	err := c.EachPod(ctx, a.Namespace, podsOf(a), func(object *corev1.Pod) { pods = append(pods, view.PodOf(object)) })
	return view.ContainersOf(a.ID, pods), err
}

// podsOf selects at least an application's pods.
func podsOf(a *view.Application) metav1.ListOptions {
	if a.Adopted {
		return metav1.ListOptions{LabelSelector: notOurs}
	}
	return metav1.ListOptions{LabelSelector: labels.Set{v1alpha1.LabelApplicationUID: a.ID}.String()}
}
