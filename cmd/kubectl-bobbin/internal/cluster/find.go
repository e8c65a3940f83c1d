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
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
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
	if adopted, adoptedErr := c.adopted(ctx, argument); adopted != nil || adoptedErr != nil {
		return adopted, adoptedErr
	}
	return nil, err
}

// adopted returns the latest run of the workload that has a name, or nil.
func (c *Client) adopted(ctx context.Context, name string) (*view.Application, error) {
	found, err := c.records(ctx, c.Namespace, fieldWorkloadName, name)
	switch {
	case err != nil && !apierrors.IsForbidden(err):
		return nil, err
	case len(found) > 1 && !found[1].State.Final():
		return nil, fmt.Errorf("several adopted applications are named %q: name the one you mean, such as bapp/%s or bapp/%s", name, found[0].Object, found[1].Object)
	case len(found) > 0 && !found[0].State.Final():
		return found[0], nil
	}
	// A run has its pods a moment before its Application.
	var unrecorded *view.Pod
	err = c.EachPod(ctx, c.Namespace, metav1.ListOptions{LabelSelector: notOurs}, func(object *corev1.Pod) {
		if group, adopted := pod.GroupOf(object); adopted && group.Name == name && group.Attempt == 0 {
			if p := view.PodOf(object); (p.Lone || !p.Ended()) && recordOf(found, p) == nil {
				unrecorded = p
			}
		}
	})
	switch {
	case err != nil && !apierrors.IsForbidden(err):
		return nil, err
	case unrecorded != nil:
		return view.Unrecorded(unrecorded), nil
	case len(found) > 0:
		return found[0], nil
	}
	return nil, nil
}

// The fields that select the Applications of adopted workloads.
const fieldWorkloadID, fieldWorkloadName = "spec.workload.id", "spec.workload.name"

// records returns the Applications that have a value in one of those, sorted.
func (c *Client) records(ctx context.Context, namespace, field, value string) ([]*view.Application, error) {
	list, err := c.listApplications(ctx, namespace, metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(field, value).String()})
	return view.Sorted(describe(list.Items, view.ApplicationOf)), listed("applications", err)
}

// recordOf returns the application that has a pod, or that was killed and keeps it waiting. It is nil if there is none.
func recordOf(sorted []*view.Application, p *view.Pod) *view.Application {
	kept := p.Waiting != nil && p.Waiting.Reason == string(v1alpha1.ReasonApplicationEnded)
	if i := slices.IndexFunc(sorted, func(a *view.Application) bool { return a.Has(p) || kept && a.ID == p.Application }); i >= 0 {
		return sorted[i]
	}
	return nil
}

func workloadID(application string) string {
	return pod.Group{ID: facts.AppID(application)}.WorkloadID()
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
	if p.Adopted && p.Attempt == 0 {
		found, err := c.records(ctx, p.Namespace, fieldWorkloadID, workloadID(p.Application))
		switch a := recordOf(found, p); {
		case err != nil && !apierrors.IsForbidden(err):
			return nil, err
		case a != nil:
			return a, nil
		case p.Ended() && !p.Lone:
			return nil, fmt.Errorf("pod %s has ended, and no Application records its run: it may have expired", p.Name)
		}
		return view.Unrecorded(p), nil
	}
	a, err := c.declared(ctx, p.ApplicationName)
	if err == nil && string(a.UID) != p.Application {
		return nil, fmt.Errorf("pod %s belongs to an earlier application named %s, which is gone", p.Name, a.Name)
	}
	return a, err
}

// Containers returns an application's pods, in order.
func (c *Client) Containers(ctx context.Context, a *view.Application) ([]*view.Pod, error) {
	var pods []*view.Pod
	err := c.EachPod(ctx, a.Namespace, podsOf(a), func(object *corev1.Pod) { pods = append(pods, view.PodOf(object)) })
	return view.ContainersOf(a, pods), err
}

// notOurs selects the pods that Bobbin did not make.
const notOurs = "!" + v1alpha1.LabelApplicationUID

// podsOf selects at least an application's pods. No label marks adopted ones.
func podsOf(a *view.Application) metav1.ListOptions {
	if a.Adopted {
		return metav1.ListOptions{}
	}
	return metav1.ListOptions{LabelSelector: labels.Set{v1alpha1.LabelApplication: a.Name}.String()}
}
