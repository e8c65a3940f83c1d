package sandbox

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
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
	appsv1.SchemeGroupVersion.WithKind("Deployment"),
	appsv1.SchemeGroupVersion.WithKind("ReplicaSet"),
	appsv1.SchemeGroupVersion.WithKind("StatefulSet"),
	batchv1.SchemeGroupVersion.WithKind("CronJob"),
	batchv1.SchemeGroupVersion.WithKind("Job"),
	corev1.SchemeGroupVersion.WithKind("Pod"),
	corev1.SchemeGroupVersion.WithKind("Node"),
	corev1.SchemeGroupVersion.WithKind("LimitRange"),
	corev1.SchemeGroupVersion.WithKind("ResourceQuota"),
	policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
	corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"),
	corev1.SchemeGroupVersion.WithKind("PersistentVolume"),
	storagev1.SchemeGroupVersion.WithKind("StorageClass"),
	storagev1.SchemeGroupVersion.WithKind("CSINode"),
	storagev1.SchemeGroupVersion.WithKind("CSIDriver"),
	storagev1.SchemeGroupVersion.WithKind("CSIStorageCapacity"),
	resourcev1.SchemeGroupVersion.WithKind("ResourceClaim"),
	resourcev1.SchemeGroupVersion.WithKind("ResourceClaimTemplate"),
	resourcev1.SchemeGroupVersion.WithKind("ResourceSlice"),
	resourcev1.SchemeGroupVersion.WithKind("DeviceClass"),
}

// Reset readies the sandbox for another test. It forgets the nodes, their
// journal and the provisioner's faults, and removes Bobbin's objects, workloads, pods,
// Nodes, limits, quotas, budgets, storage and devices, whatever their finalizers.
// Stop the operator first, or a write of its own may land afterwards.
func (c *Cluster) Reset(ctx context.Context) error {
	c.Nodes.Reset()
	defer c.Provisioner.Reset() // Any sooner, it would serve the claims that it has held.
	// Controllers may replace what goes, so sweep until a sweep finds nothing.
	for {
		if found, err := c.sweep(ctx); err != nil || !found {
			return err
		}
	}
}

// sweep removes the objects of the resetKinds, and reports whether there were any.
func (c *Cluster) sweep(ctx context.Context) (found bool, err error) {
	var removals errgroup.Group
	removals.SetLimit(resetWorkers)
	for _, kind := range resetKinds {
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := c.Client.List(ctx, &list); err != nil {
			return found, errors.Join(fmt.Errorf("list every %s: %w", kind.Kind, err), removals.Wait())
		}
		for _, object := range list.Items {
			found = true
			object.SetGroupVersionKind(kind)
			removals.Go(func() error { return client.IgnoreNotFound(c.remove(ctx, &object)) })
		}
	}
	return found, removals.Wait()
}

func (c *Cluster) remove(ctx context.Context, object client.Object) error {
	// Deleting first stops anybody from putting a finalizer back.
	err := c.Client.Delete(ctx, object, client.GracePeriodSeconds(0), client.PropagationPolicy(metav1.DeletePropagationBackground))
	if err != nil || len(object.GetFinalizers()) == 0 {
		return err
	}
	return c.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
}
