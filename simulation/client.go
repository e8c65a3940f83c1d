package simulation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// fakeClient serves from the cluster's stores the requests that the reconcilers and the engine make. Any other panics.
type fakeClient struct {
	client.Client
	cluster *Cluster
}

func (f fakeClient) Get(ctx context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	switch object := object.(type) {
	case *v1alpha1.Application:
		return get(ctx, f.cluster.Applications, key, object)
	case *v1alpha1.ContainerAllocation:
		return get(ctx, f.cluster.Allocations, key, object)
	case *coordinationv1.Lease:
		// An external master's lease is renewed so far ahead that it expires only after Forever.
		object.ManagedFields = []metav1.ManagedFieldsEntry{{Time: new(metav1.Date(9000, 1, 1, 0, 0, 0, 0, time.UTC))}}
		return nil
	case *unstructured.Unstructured:
		return request(ctx, func() (err error) {
			template := f.cluster.PodTemplates[key]
			if template == nil {
				return apierrors.NewNotFound(corev1.Resource("podtemplates"), key.Name)
			}
			object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(template)
			return err
		})
	case *batchv1.Job:
		return nil // No Job controller runs here, so every Job is an empty one.
	}
	panic(unsimulated(object))
}

func (f fakeClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	options, found := (&client.ListOptions{}).ApplyOptions(opts), list.(*v1alpha1.ContainerAllocationList)
	return request(ctx, func() error {
		for _, a := range f.cluster.Allocations.List() {
			if a.Namespace == options.Namespace && options.FieldSelector.Matches(fields.Set{"spec.application.name": a.Spec.Application.Name}) {
				found.Items = append(found.Items, *a)
			}
		}
		return nil
	})
}

func (f fakeClient) Create(ctx context.Context, object client.Object, _ ...client.CreateOption) error {
	switch object := object.(type) {
	case *v1alpha1.Application:
		return create(ctx, f.cluster.Applications, object)
	case *v1alpha1.ContainerAllocation:
		return create(ctx, f.cluster.Allocations, object)
	case *corev1.Pod:
		return create(ctx, f.cluster.Pods, object)
	case *resourcev1.ResourceClaim:
		return create(ctx, f.cluster.ResourceClaims, object)
	case *corev1.Service:
		return nil // Nothing here looks up a name.
	}
	panic(unsimulated(object))
}

// Update writes an allocation's spec.
func (f fakeClient) Update(ctx context.Context, object client.Object, _ ...client.UpdateOption) error {
	changed := object.(*v1alpha1.ContainerAllocation)
	return update(ctx, f.cluster.Allocations, unchanged(changed), changed, func(stored *v1alpha1.ContainerAllocation) {
		stored.Spec, stored.Generation = changed.Spec, stored.Generation+1
	})
}

// Patch writes an application's finalizers and annotations, or prepares a claim, with an optimistic lock.
func (f fakeClient) Patch(ctx context.Context, object client.Object, _ client.Patch, _ ...client.PatchOption) error {
	switch changed := object.(type) {
	case *v1alpha1.Application:
		return update(ctx, f.cluster.Applications, unchanged(changed), changed, func(stored *v1alpha1.Application) {
			stored.Finalizers, stored.Annotations = changed.Finalizers, changed.Annotations
		})
	case *corev1.PersistentVolumeClaim:
		return replace(ctx, f.cluster.VolumeClaims, changed)
	case *corev1.PersistentVolume:
		return replace(ctx, f.cluster.Volumes, changed)
	case *resourcev1.ResourceClaim:
		return replace(ctx, f.cluster.ResourceClaims, changed)
	}
	panic(unsimulated(object))
}

// Delete always has the object's UID as a precondition.
func (f fakeClient) Delete(ctx context.Context, object client.Object, _ ...client.DeleteOption) error {
	return request(ctx, func() error {
		switch object.(type) {
		case *v1alpha1.Application:
			return f.cluster.Applications.Delete(Same(object))
		case *v1alpha1.ContainerAllocation:
			return f.cluster.Allocations.Delete(Same(object))
		case *corev1.Pod:
			return f.cluster.Pods.Delete(Same(object))
		}
		panic(unsimulated(object))
	})
}

func (f fakeClient) Status() client.SubResourceWriter { return statusWriter{cluster: f.cluster} }

type statusWriter struct {
	client.SubResourceWriter
	cluster *Cluster
}

func (w statusWriter) Update(ctx context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	switch object := object.(type) {
	case *v1alpha1.Application:
		return update(ctx, w.cluster.Applications, unchanged(object), object, func(stored *v1alpha1.Application) { stored.Status = object.Status })
	case *v1alpha1.ContainerAllocation:
		return update(ctx, w.cluster.Allocations, unchanged(object), object, func(stored *v1alpha1.ContainerAllocation) { stored.Status = object.Status })
	}
	panic(unsimulated(object))
}

// Patch writes a ResourceClaim's status, or in a pod's either the claim for its extended resources or its nominatedNodeName.
func (w statusWriter) Patch(ctx context.Context, object client.Object, _ client.Patch, _ ...client.SubResourcePatchOption) error {
	if claim, isClaim := object.(*resourcev1.ResourceClaim); isClaim {
		return replace(ctx, w.cluster.ResourceClaims, claim)
	}
	p := object.(*corev1.Pod)
	if extended := p.Status.ExtendedResourceClaimStatus; extended != nil {
		return update(ctx, w.cluster.Pods, Same(p), p, func(stored *corev1.Pod) { stored.Status.ExtendedResourceClaimStatus = extended })
	}
	return update(ctx, w.cluster.Pods, Ref{NamespacedName: KeyOf(p)}, p, func(stored *corev1.Pod) { stored.Status.NominatedNodeName = p.Status.NominatedNodeName })
}

func get[T any, P Object[T]](ctx context.Context, store *Store[T, P], key client.ObjectKey, into P) error {
	return requestInto(ctx, into, func() (P, error) { return store.find(Ref{NamespacedName: key}) })
}

// create stores a copy, since a stored object never changes and the caller's may.
func create[T any, P Object[T]](ctx context.Context, store *Store[T, P], object P) error {
	sent := P(new(*object))
	return requestInto(ctx, object, func() (P, error) { return store.Create(sent) })
}

func update[T any, P Object[T]](ctx context.Context, store *Store[T, P], ref Ref, into P, change func(P)) error {
	return requestInto(ctx, into, func() (P, error) { return store.Edit(ref, change) })
}

// replace stores a changed copy of the latest version of an object.
func replace[T any, P Object[T]](ctx context.Context, store *Store[T, P], changed P) error {
	return update(ctx, store, unchanged(changed), changed, func(stored P) { *stored = *changed })
}

// requestInto makes a request, and leaves a shallow copy of the answer in an object if it succeeds.
func requestInto[T any, P Object[T]](ctx context.Context, into P, call func() (P, error)) error {
	var answer P
	err := request(ctx, func() (err error) { answer, err = call(); return err })
	if err == nil {
		*into = *answer
	}
	return err
}

func unsimulated(object client.Object) string {
	return fmt.Sprintf("the simulation has no such request for a %T", object)
}

// podClient implements engine.PodClient on the cluster's store.
type podClient struct{ *operator }

func refOf(p facts.PodRef) Ref {
	return Ref{NamespacedName: types.NamespacedName{Namespace: p.Namespace, Name: p.Name}, UID: p.UID}
}

func (c podClient) Create(ctx context.Context, manifest pod.Manifest) (*corev1.Pod, error) {
	return manifest.Pod, create(ctx, c.Pods, manifest.Pod)
}

func (c podClient) Bind(ctx context.Context, ref facts.PodRef, node string, annotations map[string]string) error {
	return request(ctx, func() error {
		if p, err := c.Pods.find(refOf(ref)); err == nil && (p.Spec.NodeName != "" || p.DeletionTimestamp != nil) {
			return apierrors.NewConflict(c.Pods.resource, ref.Name, errors.New("it is bound already, or being deleted"))
		}
		_, err := c.Pods.Edit(refOf(ref), func(p *corev1.Pod) {
			p.Spec.NodeName, p.Annotations = node, labels.Merge(p.Annotations, annotations)
		})
		return err
	})
}

func (c podClient) Patch(ctx context.Context, ref facts.PodRef, patch engine.PodPatch) (*corev1.Pod, error) {
	patched := &corev1.Pod{}
	if c.annotateFake(ref.UID) {
		return patched, nil
	}
	return patched, update(ctx, c.Pods, Ref{refOf(ref).NamespacedName, ref.UID, patch.Metadata.ResourceVersion}, patched, func(p *corev1.Pod) {
		p.Annotations = labels.Merge(p.Annotations, nil) // A copy that is never nil.
		for key, value := range patch.Metadata.Annotations {
			if delete(p.Annotations, key); value != nil {
				p.Annotations[key] = *value
			}
		}
		for _, name := range patch.Metadata.RemoveFinalizers {
			p.Finalizers = without(p.Finalizers, name)
		}
		if affinity := patch.Spec.Affinity; affinity != nil {
			p.Spec.Affinity = p.Spec.Affinity.DeepCopy()
			pod.Narrow(&p.Spec, affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms)
		}
		for _, gate := range patch.Spec.SchedulingGates {
			p.Spec.SchedulingGates, p.Generation = without(p.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: gate.Name}), p.Generation+1
		}
		for _, condition := range patch.Status.Conditions {
			c.setCondition(p, condition)
		}
	})
}

func (c podClient) Delete(ctx context.Context, ref facts.PodRef, version string) error {
	only := refOf(ref)
	only.Version = version
	return request(ctx, func() error {
		if p, err := c.Pods.find(only); err == nil && c.config.Deleting != nil {
			c.config.Deleting(p, taskOf(ctx).release)
		}
		return c.Pods.Delete(only)
	})
}

func (c podClient) Get(ctx context.Context, ref facts.PodRef) (*corev1.Pod, error) {
	stored := &corev1.Pod{}
	return stored, get(ctx, c.Pods, refOf(ref).NamespacedName, stored)
}

func (c podClient) Cached(ref facts.PodRef) *pod.Observation {
	if p, err := c.Pods.find(refOf(ref)); err == nil {
		return pod.Observe(p)
	}
	return nil
}

// Disrupt marks a pod as one that the cluster is about to stop.
func (c *Cluster) Disrupt(ref Ref, reason string) error {
	_, err := c.Pods.Edit(ref, func(p *corev1.Pod) {
		c.setCondition(p, corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason})
	})
	return err
}

func (c *Cluster) setCondition(p *corev1.Pod, condition corev1.PodCondition) {
	others := slices.DeleteFunc(slices.Clone(p.Status.Conditions), func(other corev1.PodCondition) bool { return other.Type == condition.Type })
	condition.LastTransitionTime = c.stamp()
	p.Status.Conditions = append(others, condition)
}

// dryRunner answers as an API server with no admission plugins would.
type dryRunner struct{}

func (dryRunner) Run(ctx context.Context, p *pod.DryRunPod) (admitted *pod.Admitted, err error) {
	if err := request(ctx, func() error { return nil }); err != nil {
		return nil, err
	}
	manifest, err := p.Manifest()
	if err == nil {
		pod.DefaultRequests(manifest.Pod)
		admitted, err = p.Template.Admitted(manifest.Pod)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return admitted, nil
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
