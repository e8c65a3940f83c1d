package simulate

import (
	"cmp"
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/simulation"
)

// claims holds the objects of storage and of DRA.
type claims struct {
	volumeClaims   objects[*corev1.PersistentVolumeClaim]
	volumes        objects[*corev1.PersistentVolume]
	storageClasses objects[*storagev1.StorageClass]
	csiNodes       objects[*storagev1.CSINode]
	resourceClaims objects[*resourcev1.ResourceClaim]
	claimTemplates objects[*resourcev1.ResourceClaimTemplate]
	resourceSlices objects[*resourcev1.ResourceSlice]
	deviceClasses  objects[*resourcev1.DeviceClass]
}

// clone returns a copy whose maps are never nil.
func (c claims) clone() claims {
	return claims{
		copyOf(c.volumeClaims), copyOf(c.volumes), copyOf(c.storageClasses), copyOf(c.csiNodes),
		copyOf(c.resourceClaims), copyOf(c.claimTemplates), copyOf(c.resourceSlices), copyOf(c.deviceClasses),
	}
}

func copyOf[P metav1.Object](from objects[P]) objects[P] {
	copied := objects[P]{}
	maps.Copy(copied, from)
	return copied
}

// add takes in a manifest, and reports whether it is of one of the kinds.
func (c claims) add(object *unstructured.Unstructured) (known bool, err error) {
	switch object.GroupVersionKind() {
	case corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"):
		return true, decode(object, func(claim *corev1.PersistentVolumeClaim) error { return addNamespaced(c.volumeClaims, claim) })
	case resourcev1.SchemeGroupVersion.WithKind("ResourceClaim"):
		return true, decode(object, func(claim *resourcev1.ResourceClaim) error {
			claim.Status = resourcev1.ResourceClaimStatus{}
			return addNamespaced(c.resourceClaims, claim)
		})
	case resourcev1.SchemeGroupVersion.WithKind("ResourceClaimTemplate"):
		return true, decode(object, func(template *resourcev1.ResourceClaimTemplate) error {
			return addNamespaced(c.claimTemplates, template)
		})
	case corev1.SchemeGroupVersion.WithKind("PersistentVolume"):
		return true, decode(object, c.volumes.addGlobal)
	case storagev1.SchemeGroupVersion.WithKind("StorageClass"):
		return true, decode(object, c.storageClasses.addGlobal)
	case storagev1.SchemeGroupVersion.WithKind("CSINode"):
		return true, decode(object, c.csiNodes.addGlobal)
	case resourcev1.SchemeGroupVersion.WithKind("ResourceSlice"):
		return true, decode(object, c.resourceSlices.addGlobal)
	case resourcev1.SchemeGroupVersion.WithKind("DeviceClass"):
		return true, decode(object, c.deviceClasses.addGlobal)
	}
	return false, nil
}

// addNamespaced leaves out what was made for a pod, since that pod's replay makes it again.
func addNamespaced[P metav1.Object](into objects[P], object P) error {
	if owner := metav1.GetControllerOfNoCopy(object); owner == nil || owner.Kind != "Pod" {
		object.SetNamespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault))
		into.put(object, false)
	}
	return nil
}

func (o objects[P]) addGlobal(object P) error {
	object.SetNamespace("")
	o.put(object, false)
	return nil
}

// snapshot takes in what a cluster holds now. One with DRA turned off has none of its kinds.
func (c claims) snapshot(ctx context.Context, api client.Reader) error {
	var (
		volumeClaims   corev1.PersistentVolumeClaimList
		volumes        corev1.PersistentVolumeList
		storageClasses storagev1.StorageClassList
		csiNodes       storagev1.CSINodeList
		resourceClaims resourcev1.ResourceClaimList
		claimTemplates resourcev1.ResourceClaimTemplateList
		resourceSlices resourcev1.ResourceSliceList
		deviceClasses  resourcev1.DeviceClassList
	)
	for _, list := range []client.ObjectList{&volumeClaims, &volumes, &storageClasses, &csiNodes, &resourceClaims, &claimTemplates, &resourceSlices, &deviceClasses} {
		if err := api.List(ctx, list); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	putAll(c.volumeClaims, volumeClaims.Items)
	putAll(c.volumes, volumes.Items)
	putAll(c.storageClasses, storageClasses.Items)
	putAll(c.csiNodes, csiNodes.Items)
	putAll(c.resourceClaims, resourceClaims.Items)
	putAll(c.claimTemplates, claimTemplates.Items)
	putAll(c.resourceSlices, resourceSlices.Items)
	putAll(c.deviceClasses, deviceClasses.Items)
	return nil
}

// loadClaims has them all exist from the start. Classes come before the claims that take their default from them.
func (p *player) loadClaims() {
	createAll(p, p.StorageClasses, p.storageClasses)
	createAll(p, p.CSINodes, p.csiNodes)
	createAll(p, p.Volumes, p.volumes)
	createAll(p, p.VolumeClaims, p.volumeClaims)
	createAll(p, p.DeviceClasses, p.deviceClasses)
	createAll(p, p.ResourceSlices, p.resourceSlices)
	createAll(p, p.ResourceClaimTemplates, p.claimTemplates)
	createAll(p, p.ResourceClaims, p.resourceClaims)
}

func createAll[T any, P simulation.Object[T]](p *player, store *simulation.Store[T, P], all objects[P]) {
	for _, e := range all.inOrder() {
		create(p, store, e.object.DeepCopyObject().(P), exists)
	}
}
