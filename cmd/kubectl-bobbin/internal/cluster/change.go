package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

const parallelSteps = 16

// Submit creates an Application.
func (c *Client) Submit(ctx context.Context, object *v1alpha1.Application) error {
	err := c.Create(ctx, object)
	if isUnserved(err) {
		return ErrNotInstalled
	}
	return err
}

// Amend sets the fields of an Application's spec that are given, and never a namesake's.
func (c *Client) Amend(ctx context.Context, a *view.Application, spec v1alpha1.ApplicationSpec) (*v1alpha1.Application, error) {
	patch, err := json.Marshal(v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{UID: a.UID}, Spec: spec})
	if err != nil {
		return nil, err
	}
	object := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: a.Namespace, Name: a.Object}}
	return object, c.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
}

// Step is a change that is shown to the user before it is made.
type Step struct {
	Action    string `json:"action"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	do        func(context.Context) error
}

func (s Step) String() string { return s.Action + " " + s.Kind + " " + path.Join(s.Namespace, s.Name) }

// Perform takes steps in any order. One that fails stops no other, and an object that has gone needs none.
func Perform(ctx context.Context, steps []Step) error {
	errs := make([]error, len(steps))
	workqueue.ParallelizeUntil(ctx, parallelSteps, len(steps), func(i int) {
		if err := client.IgnoreNotFound(steps[i].do(ctx)); err != nil {
			errs[i] = fmt.Errorf("%s: %w", steps[i], err)
		}
	})
	return errors.Join(append(errs, context.Cause(ctx))...)
}

// deletion deletes an object of any kind, with what it owns, and never its namesake.
func (c *Client) deletion(namespace string, object metav1.OwnerReference) Step {
	return Step{Action: "delete", Kind: object.Kind, Namespace: namespace, Name: object.Name, do: func(ctx context.Context) error {
		mapper, err := c.getter.ToRESTMapper()
		if err != nil {
			return err
		}
		mapping, err := mapper.RESTMapping(schema.FromAPIVersionAndKind(object.APIVersion, object.Kind).GroupKind())
		if err != nil {
			return err
		}
		return c.metadata.Resource(mapping.Resource).Namespace(namespace).Delete(ctx, object.Name, metav1.DeleteOptions{
			Preconditions:     &metav1.Preconditions{UID: &object.UID},
			PropagationPolicy: new(metav1.DeletePropagationBackground),
		})
	}}
}

func (c *Client) podDeletion(namespace, name string, uid types.UID) Step {
	return c.deletion(namespace, metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: name, UID: uid})
}

// PlanDeletion returns the deletions of the objects that an adopted application's pods come from, or of a pod that has no Application.
func (c *Client) PlanDeletion(ctx context.Context, a *view.Application) (steps []Step, err error) {
	if p := a.Lone; p != nil {
		return []Step{c.podDeletion(p.Namespace, p.Name, p.UID)}, nil
	}
	planned := map[types.UID]bool{"": true}
	for _, named := range cmp.Or(a.Workload, &v1alpha1.WorkloadStatus{}).Controllers {
		owner, err := c.replacer(ctx, a.Namespace, metav1.OwnerReference{APIVersion: named.APIVersion, Kind: named.Kind, Name: named.Name, UID: named.UID})
		if err != nil {
			return nil, err
		}
		// The other groups of a LeaderWorkerSet are applications of their own.
		if !planned[owner.UID] && owner.Kind != "LeaderWorkerSet" {
			planned[owner.UID], steps = true, append(steps, c.deletion(a.Namespace, owner))
		}
	}
	return steps, nil
}

// replacer looks past a ReplicaSet, which its Deployment would only make again.
func (c *Client) replacer(ctx context.Context, namespace string, owner metav1.OwnerReference) (metav1.OwnerReference, error) {
	if owner.APIVersion != appsv1.SchemeGroupVersion.String() || owner.Kind != "ReplicaSet" {
		return owner, nil
	}
	var set appsv1.ReplicaSet
	err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: owner.Name}, &set)
	if above := metav1.GetControllerOf(&set); above != nil && set.UID == owner.UID {
		return *above, nil
	}
	return owner, client.IgnoreNotFound(err)
}
