package sandbox

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

const resetWorkers = 16

// resetKinds are the workloads, and whatever would bear on the next test's pods.
var resetKinds = []schema.GroupVersionKind{
	v1alpha1.GroupVersion.WithKind("Application"),
	v1alpha1.GroupVersion.WithKind("ContainerAllocation"),
	v1alpha1.GroupVersion.WithKind("Queue"),
	batchv1.SchemeGroupVersion.WithKind("Job"),
	corev1.SchemeGroupVersion.WithKind("Pod"),
	corev1.SchemeGroupVersion.WithKind("Node"),
	corev1.SchemeGroupVersion.WithKind("LimitRange"),
	corev1.SchemeGroupVersion.WithKind("ResourceQuota"),
	policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
}

// Reset readies the sandbox for another test. It forgets the nodes and their
// journal, and removes Bobbin's objects, Jobs, pods, Nodes, LimitRanges,
// ResourceQuotas and PodDisruptionBudgets, whatever their finalizers. Stop the
// operator first, or a write of its own may land afterwards.
func (c *Cluster) Reset(ctx context.Context) error {
	c.Nodes.Reset()
	// Controllers may replace what goes, so sweep until a sweep finds nothing.
	for {
		var found atomic.Int64
		sweep, ctx := errgroup.WithContext(ctx)
		for _, kind := range resetKinds {
			sweep.Go(func() error {
				count, err := c.removeAll(ctx, kind)
				found.Add(int64(count))
				if err != nil {
					return fmt.Errorf("remove every %s: %w", kind.Kind, err)
				}
				return nil
			})
		}
		if err := sweep.Wait(); err != nil || found.Load() == 0 {
			return err
		}
	}
}

func (c *Cluster) removeAll(ctx context.Context, kind schema.GroupVersionKind) (int, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := c.Client.List(ctx, &list); err != nil {
		return 0, err
	}
	var removals errgroup.Group
	removals.SetLimit(resetWorkers)
	for _, object := range list.Items {
		object.SetGroupVersionKind(kind)
		removals.Go(func() error { return client.IgnoreNotFound(c.remove(ctx, &object)) })
	}
	return len(list.Items), removals.Wait()
}

func (c *Cluster) remove(ctx context.Context, object client.Object) error {
	// Deleting first stops anybody from putting a finalizer back.
	err := c.Client.Delete(ctx, object, client.GracePeriodSeconds(0), client.PropagationPolicy(metav1.DeletePropagationBackground))
	if err != nil || len(object.GetFinalizers()) == 0 {
		return err
	}
	return c.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
}
