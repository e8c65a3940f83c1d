package harness

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
)

// Claim makes a claim that any number of pods can mount on any node, and waits until it is bound.
func (w *World) Claim(name string) {
	w.T.Helper()
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	volume := w.Namespace + "-" + name
	w.Create(&corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: volume},
		Spec: corev1.PersistentVolumeSpec{Capacity: size, AccessModes: modes,
			PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/data"}}},
	}, &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.PersistentVolumeClaimSpec{VolumeName: volume, AccessModes: modes, Resources: corev1.VolumeResourceRequirements{Requests: size}},
	})
	w.AwaitBound(name)
}

// ImmediateClass makes a class whose volumes the sandbox's provisioner makes at once, for every node.
func (w *World) ImmediateClass(name string) {
	w.T.Helper()
	w.Create(storage.ImmediateClass(name))
}

// FirstUseClass makes a WaitForFirstConsumer class of the sandbox's provisioner. Its volumes can be
// reached from the nodes that share a label, such as the zone or the host name, with the selected node.
func (w *World) FirstUseClass(name, topologyKey string) {
	w.T.Helper()
	w.Create(storage.FirstUseClass(name, topologyKey))
}

// LocalClass makes a WaitForFirstConsumer class with no provisioner, which LocalVolume supplies.
func (w *World) LocalClass(name string) {
	w.T.Helper()
	class := storage.FirstUseClass(name, corev1.LabelHostname)
	class.Provisioner, class.Parameters = volumehelper.NotSupportedProvisioner, nil
	w.Create(class)
}

// LocalVolume makes a volume of 1 GiB on a node's own disk, and waits until it is available.
func (w *World) LocalVolume(name, class, node string) {
	w.T.Helper()
	fits := storage.ClaimSpec(class, corev1.ReadWriteOnce)
	w.Create(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		StorageClassName: class, Capacity: fits.Resources.Requests, AccessModes: fits.AccessModes,
		NodeAffinity:           storage.ReachableFrom(corev1.LabelHostname, node),
		PersistentVolumeSource: corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: "/data"}},
	}})
	Await(w, w.Key(name), "available", func(v *corev1.PersistentVolume) bool { return v.Status.Phase != corev1.VolumePending })
}

// ClaimOf makes a claim for 1 GiB of a class. It does not wait for it to be bound.
func (w *World) ClaimOf(name, class string, mode corev1.PersistentVolumeAccessMode) {
	w.T.Helper()
	w.Create(&corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: storage.ClaimSpec(class, mode)})
}

// AwaitBound waits until a claim is bound.
func (w *World) AwaitBound(name string) *corev1.PersistentVolumeClaim {
	w.T.Helper()
	return Await(w, w.Key(name), "bound", func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Phase == corev1.ClaimBound })
}

// AttachLimit declares how many of the provisioner's volumes a node can attach.
func (w *World) AttachLimit(node string, volumes int32) {
	w.T.Helper()
	w.Create(&storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: node}, Spec: storagev1.CSINodeSpec{Drivers: []storagev1.CSINodeDriver{{
		Name: storage.Driver, NodeID: node, Allocatable: &storagev1.VolumeNodeResources{Count: &volumes},
	}}}})
}

// Mounting returns a pod's spec with the volume of one more claim.
func Mounting(claim string, spec corev1.PodSpec) corev1.PodSpec {
	spec.Volumes = append(slices.Clip(spec.Volumes), storage.Claimed(claim))
	return spec
}

// WithEphemeral returns a pod's spec with an ephemeral volume of a class. Its claim is named POD-scratch.
func WithEphemeral(class string, spec corev1.PodSpec) corev1.PodSpec {
	spec.Volumes = append(slices.Clip(spec.Volumes), storage.Ephemeral(class))
	return spec
}
