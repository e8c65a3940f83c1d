package differential_test

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// Each of these names a class that binds on first use, and its CSI driver.
const (
	plainStorage    = "plain"
	limitedStorage  = "limited"  // Some nodes attach only one or two of its volumes.
	zonalStorage    = "zonal"    // It has allowed topologies.
	measuredStorage = "measured" // Its driver publishes capacities.
	localStorage    = "local"    // It has no provisioner, and some nodes have volumes.
)

var volumeRules = []rule{
	{name: "a bound volume's node affinity", add: func(w *world, p *corev1.Pod) {
		volume := w.volume(plainStorage, corev1.ReadWriteMany)
		volume.Spec.NodeAffinity = oneOf(w, storage.ReachableFrom("zone", w.zone()), storage.ReachableFrom(corev1.LabelHostname, oneOf(w, w.nodes...)))
		w.mountBound(p, volume)
	}},
	{name: "a bound volume's zone label", add: func(w *world, p *corev1.Pod) {
		volume := w.volume(plainStorage, corev1.ReadWriteMany)
		volume.Labels = map[string]string{oneOf(w, corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone): oneOf(w, w.zone(), "a__c")}
		w.mountBound(p, volume)
	}},
	{name: "attach limits for bound volumes", add: func(w *world, p *corev1.Pod) {
		for range oneOf(w, 1, 2) {
			w.mountBound(p, w.volume(limitedStorage, corev1.ReadWriteMany))
		}
	}},
	{name: "attach limits for a resident's volume", add: func(w *world, p *corev1.Pod) {
		w.mountBound(p, w.volume(limitedStorage, corev1.ReadWriteMany))
		w.shareLastVolume(p)
	}},
	{name: "attach limits for first use", add: firstUse(limitedStorage)},
	{name: "ReadWriteOncePod", add: func(w *world, p *corev1.Pod) {
		if w.mountBound(p, w.volume(plainStorage, corev1.ReadWriteOncePod)); w.oneIn(2) {
			w.shareLastVolume(p)
		}
	}},
	{name: "first use with allowed topologies", add: firstUse(zonalStorage)},
	{name: "first use with storage capacity", add: firstUse(measuredStorage)},
	{name: "first use of a local volume", add: firstUse(localStorage)},
	{"first use of two local volumes", firstUse(localStorage), firstUse(localStorage)},
	{name: "first use with a selected node", add: func(w *world, p *corev1.Pod) {
		claim := w.claim(p, oneOf(w, plainStorage, zonalStorage), corev1.ReadWriteOnce)
		claim.Annotations = map[string]string{volumehelper.AnnSelectedNode: oneOf(w, w.nodes...)}
		w.mount(p, claim)
	}},
}

func (w *world) zone() string { return oneOf(w, "a", "b", "c") }

func (w *world) size() corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(oneOf(w, "1Gi", "2Gi", "4Gi"))}
}

// addStorage adds the classes, and what their drivers say of the nodes.
func (w *world) addStorage() {
	for _, name := range []string{plainStorage, limitedStorage, zonalStorage, measuredStorage, localStorage} {
		class := storage.FirstUseClass(name, corev1.LabelHostname)
		switch class.Provisioner = name; name {
		case localStorage:
			class.Provisioner = volumehelper.NotSupportedProvisioner
		case zonalStorage:
			class.AllowedTopologies = []corev1.TopologySelectorTerm{
				{MatchLabelExpressions: []corev1.TopologySelectorLabelRequirement{{Key: "zone", Values: []string{w.zone()}}}},
				{MatchLabelExpressions: []corev1.TopologySelectorLabelRequirement{{Key: "generation", Values: []string{"1", "3"}}, {Key: "disk", Values: []string{"ssd"}}}},
			}
		}
		w.create(class)
	}
	w.create(&storagev1.CSIDriver{ObjectMeta: metav1.ObjectMeta{Name: measuredStorage}, Spec: storagev1.CSIDriverSpec{StorageCapacity: new(true)}})
	for _, name := range w.nodes {
		w.addNodeStorage(name)
	}
}

func (w *world) addNodeStorage(node string) {
	if limit := oneOf(w, nil, new(int32(1)), new(int32(2))); !w.oneIn(4) {
		w.create(&storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: node}, Spec: storagev1.CSINodeSpec{Drivers: []storagev1.CSINodeDriver{
			{Name: limitedStorage, NodeID: node, Allocatable: &storagev1.VolumeNodeResources{Count: limit}},
		}}})
	}
	if size := w.size(); w.oneIn(2) {
		w.create(&storagev1.CSIStorageCapacity{
			ObjectMeta: metav1.ObjectMeta{Name: node, Namespace: metav1.NamespaceDefault}, StorageClassName: measuredStorage,
			NodeTopology: labelled(corev1.LabelHostname, node), Capacity: size.Storage(), MaximumVolumeSize: oneOf(w, nil, new(resource.MustParse("2Gi"))),
		})
	}
	for range oneOf(w, 0, 1, 2) {
		volume := w.volume(localStorage, corev1.ReadWriteOnce)
		volume.Spec.NodeAffinity = storage.ReachableFrom(corev1.LabelHostname, node)
		w.create(volume)
		volume.Status.Phase = corev1.VolumeAvailable
		w.updateStatus(volume)
	}
}

// volume returns a volume of a class, which is not stored yet.
func (w *world) volume(class string, mode corev1.PersistentVolumeAccessMode) *corev1.PersistentVolume {
	name := w.name(class)
	return &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		StorageClassName: class, Capacity: w.size(), AccessModes: []corev1.PersistentVolumeAccessMode{mode},
		PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: class, VolumeHandle: name}},
	}}
}

// claim returns a claim in a pod's namespace, which is not stored yet.
func (w *world) claim(pod *corev1.Pod, class string, mode corev1.PersistentVolumeAccessMode) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: w.name(class)}, Spec: storage.ClaimSpec(class, mode)}
	claim.Spec.Resources.Requests = w.size()
	return claim
}

func (w *world) mount(pod *corev1.Pod, claim *corev1.PersistentVolumeClaim) {
	w.create(claim)
	pod.Spec = harness.Mounting(claim.Name, pod.Spec)
}

func (w *world) mountBound(pod *corev1.Pod, volume *corev1.PersistentVolume) {
	claim := w.claim(pod, volume.Spec.StorageClassName, volume.Spec.AccessModes[0])
	claim.Spec.VolumeName, claim.Annotations = volume.Name, map[string]string{volumehelper.AnnBindCompleted: "yes"}
	w.mount(pod, claim)
	volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	w.create(volume)
}

func firstUse(class string) func(*world, *corev1.Pod) {
	return func(w *world, pod *corev1.Pod) { w.mount(pod, w.claim(pod, class, corev1.ReadWriteOnce)) }
}

// shareLastVolume adds a resident that mounts a pod's last volume.
func (w *world) shareLastVolume(pod *corev1.Pod) {
	resident := w.resident()
	resident.Namespace, resident.Spec.Volumes = pod.Namespace, slices.Clone(pod.Spec.Volumes[len(pod.Spec.Volumes)-1:])
	w.create(resident)
}
