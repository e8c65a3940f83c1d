package operator

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	volumehelpers "k8s.io/component-helpers/storage/volume"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// +kubebuilder:rbac:groups="",resources=pods;nodes;namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=resourcequotas;persistentvolumeclaims;persistentvolumes,verbs=list;watch
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses;csidrivers;csinodes;csistoragecapacities;volumeattachments,verbs=list;watch
// +kubebuilder:rbac:groups=resource.k8s.io,resources=deviceclasses;devicetaintrules;resourceslices;resourceclaims;resourceclaimtemplates,verbs=list;watch
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list;watch
// +kubebuilder:rbac:groups=bobbin.dev,resources=applications;containerallocations;queues,verbs=get;list;watch

// CacheOptions returns the options of a manager's cache, which drops what the engine never reads.
// Pods are not in that cache: the operator keeps a smaller record of each.
func CacheOptions() cache.Options {
	options := cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{&corev1.Node{}: {Transform: transform(func(node *corev1.Node) *corev1.Node {
			node.ManagedFields, node.Annotations = nil, nil
			node.Status = corev1.NodeStatus{
				Allocatable:      node.Status.Allocatable,
				DeclaredFeatures: node.Status.DeclaredFeatures,
				Conditions: slices.Clone(slices.DeleteFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
					return c.Type != corev1.NodeReady && !isOwnCondition(c)
				})),
			}
			return node
		})}},
	}
	// There may be a claim and a volume for every pod. Writes to them are patches, which leave what is dropped here.
	options.ByObject[&corev1.PersistentVolumeClaim{}] = cache.ByObject{Transform: transform(func(claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
		trimStorageMetadata(&claim.ObjectMeta)
		claim.Labels, claim.Status = nil, corev1.PersistentVolumeClaimStatus{Phase: claim.Status.Phase}
		return claim
	})}
	options.ByObject[&corev1.PersistentVolume{}] = cache.ByObject{Transform: transform(func(volume *corev1.PersistentVolume) *corev1.PersistentVolume {
		if trimStorageMetadata(&volume.ObjectMeta); volume.Spec.CSI != nil {
			volume.Spec.CSI.VolumeAttributes = nil
		}
		return volume
	})}
	// A Queue keeps its managed fields, which show whether someone has applied a manifest over Bobbin's own object.
	options.ByObject[&v1alpha1.Queue{}] = cache.ByObject{Transform: func(queue any) (any, error) { return queue, nil }}
	return options
}

// trimStorageMetadata keeps only those annotations of a claim or a volume that bear on where it may be used.
func trimStorageMetadata(object *metav1.ObjectMeta) {
	object.ManagedFields, object.Finalizers = nil, nil
	maps.DeleteFunc(object.Annotations, func(key, _ string) bool {
		return key != volumehelpers.AnnBindCompleted && key != volumehelpers.AnnSelectedNode && key != corev1.BetaStorageClassAnnotation
	})
}

// transform applies a function to the objects of its type, and lets through any that it has already converted.
func transform[From, To any](convert func(From) To) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if from, is := object.(From); is {
			return convert(from), nil
		}
		return object, nil
	}
}

// watchedKinds are the kinds in the manager's cache that the engine observes.
var watchedKinds = []client.Object{
	&v1alpha1.Queue{}, &corev1.Namespace{}, &corev1.Node{}, &policyv1.PodDisruptionBudget{}, &corev1.ResourceQuota{},
	&v1alpha1.Application{}, &v1alpha1.ContainerAllocation{},
	&corev1.PersistentVolumeClaim{}, &corev1.PersistentVolume{}, &storagev1.StorageClass{},
	&storagev1.CSIDriver{}, &storagev1.CSINode{}, &storagev1.CSIStorageCapacity{}, &storagev1.VolumeAttachment{},
}

// deviceKinds are watched too, if the API server has them. DRA can be turned off, and Kubernetes has had DeviceTaintRules only since 1.37.
var deviceKinds = []client.Object{
	&resourcev1.DeviceClass{}, &resourcev1.DeviceTaintRule{}, &resourcev1.ResourceSlice{}, &resourcev1.ResourceClaim{}, &resourcev1.ResourceClaimTemplate{},
}

// prepareWatches has every cache filled as soon as the manager starts, leader or not.
func (o *Operator) prepareWatches(ctx context.Context, mgr ctrl.Manager) (err error) {
	for _, kind := range slices.Concat(watchedKinds, deviceKinds) {
		informer, err := o.cache.GetInformer(ctx, kind)
		if meta.IsNoMatchError(err) && slices.Contains(deviceKinds, kind) {
			continue
		}
		if err != nil {
			return fmt.Errorf("watch %T (are the CRDs installed?): %w", kind, err)
		}
		o.informers = append(o.informers, informer)
	}
	if o.pods.informer, err = newPodInformer(mgr); err != nil {
		return fmt.Errorf("watch pods: %w", err)
	}
	if _, err := o.pods.informer.AddEventHandler(&o.partitions); err != nil {
		return fmt.Errorf("watch pods: %w", err)
	}
	if o.owners, err = newOwnerWatches(mgr); err != nil {
		return err
	}
	o.informers = append(o.informers, o.pods.informer)
	go o.pods.informer.RunWithContext(ctx) // Now, beside the manager's caches and not after them: it takes the longest.
	return nil
}

// watch passes the informers' events to the engine, and returns once it has been told all that they hold.
func (o *Operator) watch(ctx context.Context) error {
	handler := toolscache.ResourceEventHandlerFuncs{AddFunc: o.onAdd, UpdateFunc: o.onUpdate, DeleteFunc: o.onDelete}
	o.owners.start(ctx, o.Engine, handler)
	var delivered []toolscache.DoneChecker
	for _, informer := range o.informers {
		registration, err := informer.AddEventHandler(handler)
		if err != nil {
			return fmt.Errorf("add a watch handler: %w", err)
		}
		delivered = append(delivered, registration.HasSyncedChecker())
	}
	if !toolscache.WaitFor(ctx, "", delivered...) {
		return ctx.Err()
	}
	o.owners.await(ctx, recoveryTimeout)
	return nil
}

func (o *Operator) onAdd(object any) {
	o.owners.watchFor(object.(runtime.Object))
	o.Engine.Observe(object.(runtime.Object), false)
	if node, isNode := object.(*corev1.Node); isNode && slices.ContainsFunc(node.Status.Conditions, isOwnCondition) {
		o.nodes.Add(node.Name)
	}
}

func (o *Operator) onUpdate(before, after any) {
	// After a dropped watch, an update may bring another pod of the same name.
	if old, isPod := before.(*pod.Observation); isPod && old.UID != after.(*pod.Observation).UID {
		o.onDelete(old)
	}
	o.onAdd(after)
}

func (o *Operator) onDelete(object any) { o.Engine.Observe(lastState(object).(runtime.Object), true) }

// lastState unwraps an object whose deletion the watch has missed.
func lastState(object any) any {
	if tombstone, missed := object.(toolscache.DeletedFinalStateUnknown); missed {
		return tombstone.Obj
	}
	return object
}

const podsPerPage = 2500

// newPodInformer returns an informer that keeps an observation of every pod in the cluster.
func newPodInformer(mgr ctrl.Manager) (toolscache.SharedIndexInformer, error) {
	core, err := typedcorev1.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	pods := core.Pods(metav1.NamespaceAll)
	source := pagedSource{&toolscache.ListWatch{
		ListWithContextFunc:  func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) { return observeAll(ctx, pods) },
		WatchFuncWithContext: pods.Watch,
	}}
	informer := toolscache.NewSharedIndexInformer(source, &corev1.Pod{}, 0, nil)
	return informer, informer.SetTransform(transform(pod.Observe))
}

// pagedSource declines to be filled by a watch, which sends pods one at a time and is far slower than a list.
type pagedSource struct{ *toolscache.ListWatch }

func (pagedSource) IsWatchListSemanticsUnSupported() bool { return true }

// observeAll lists the pods as they are now, never from a stale replica, and holds only a page or two of them whole.
func observeAll(ctx context.Context, pods typedcorev1.PodInterface) (runtime.Object, error) {
	all := &internalversion.List{}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := pods.List(ctx, options)
		if err == nil && options.Continue == "" {
			all.ResourceVersion = page.ResourceVersion
		}
		return page, err
	})
	pages.PageSize, pages.PageBufferSize = podsPerPage, 1
	return all, pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		all.Items = append(all.Items, pod.Observe(item.(*corev1.Pod)))
		return nil
	})
}
