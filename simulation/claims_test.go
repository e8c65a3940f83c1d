package simulation_test

import (
	"fmt"
	"hash/fnv"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelpers "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
	"github.com/bobbin-dev/bobbin/simulation"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// The storage classes. A local volume is made by hand, for one host.
const (
	immediateClass = "immediate"
	zonalClass     = "zonal"
	localClass     = "local"
)

const (
	// lateClaim is created by a step, and missingClaim only once the cluster has been seen at rest without it.
	lateClaim    = "late"
	missingClaim = "missing"
	gpusPerNode  = 3
	// extendedResource is the name by which a pod may ask for one of those without a claim.
	extendedResource = "example.com/gpu"
)

// A node that replaces another takes over its host name, and so its local volumes.
var (
	hosts      = []string{"host0", "host1", "host2"}
	zoneOfHost = map[string]string{"host0": "east", "host1": "east", "host2": "west"}
	namespaces = []string{"lasting", doomed}
)

// installDrivers gives the cluster its storage and its devices, the first time that a step needs them.
// Until then it has none, so a history without such steps draws and numbers nothing because of them.
func (w *world) installDrivers() {
	if w.hasDrivers {
		return
	}
	w.hasDrivers = true
	local := storage.FirstUseClass(localClass, "")
	local.Provisioner = volumehelpers.NotSupportedProvisioner
	for _, class := range []*storagev1.StorageClass{storage.ImmediateClass(immediateClass), storage.FirstUseClass(zonalClass, ""), local} {
		try(w.StorageClasses.Create(class))
	}
	try(w.DeviceClasses.Create(kubelet.GPUClass(extendedResource)))
	for _, node := range w.Nodes.List() {
		w.publishDevices(node.Name)
	}
	for _, host := range hosts {
		for i := range 3 {
			w.addVolume(fmt.Sprint(host, "-", i), localClass, corev1.LabelHostname, host)
		}
	}
	for _, namespace := range namespaces {
		for _, host := range hosts {
			w.addBoundClaim(namespace, host, corev1.LabelHostname, host)
		}
		for _, zone := range []string{"east", "west"} {
			w.addBoundClaim(namespace, zone, corev1.LabelTopologyZone, zone)
		}
		metadata := metav1.ObjectMeta{Namespace: namespace, Name: "gpu"}
		try(w.ResourceClaimTemplates.Create(&resourcev1.ResourceClaimTemplate{ObjectMeta: metadata, Spec: resourcev1.ResourceClaimTemplateSpec{Spec: kubelet.GPUClaimSpec(1)}}))
		try(w.ResourceClaims.Create(&resourcev1.ResourceClaim{ObjectMeta: metadata, Spec: kubelet.GPUClaimSpec(1)}))
	}
}

func (w *world) publishDevices(node string) {
	slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: node}, Spec: resourcev1.ResourceSliceSpec{
		Driver: kubelet.GPUDriver, NodeName: &node, Pool: resourcev1.ResourcePool{Name: node, Generation: 1, ResourceSliceCount: 1},
	}}
	for i := range gpusPerNode {
		slice.Spec.Devices = append(slice.Spec.Devices, resourcev1.Device{Name: fmt.Sprint("gpu-", i)})
	}
	try(w.ResourceSlices.Create(slice))
}

func (w *world) addVolume(name, class, key, value string) {
	fits := storage.ClaimSpec(class, corev1.ReadWriteOnce)
	try(w.Volumes.Create(&corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
		StorageClassName: class, Capacity: fits.Resources.Requests, AccessModes: fits.AccessModes, NodeAffinity: storage.ReachableFrom(key, value),
	}}))
}

func (w *world) addBoundClaim(namespace, name, key, value string) {
	claim := newClaim(namespace, name, "")
	claim.Spec.VolumeName = namespace + "-" + name
	w.addVolume(claim.Spec.VolumeName, "", key, value)
	try(w.VolumeClaims.Create(claim))
}

func newClaim(namespace, name, class string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: storage.ClaimSpec(class, corev1.ReadWriteOnce)}
}

// createClaim makes a claim that pods may have been waiting for.
func (w *world) createClaim(name string) {
	if !w.hasDrivers {
		return
	}
	w.tell("create the claims named %s", name)
	for _, namespace := range namespaces {
		try(w.VolumeClaims.Create(newClaim(namespace, name, immediateClass)))
	}
}

// provision draws the provisioner's answer from the version of the claim. Some take longer than Bobbin holds a node for.
func (w *world) provision(claim *corev1.PersistentVolumeClaim) simulation.Provisioning {
	if w.calm {
		return simulation.Provisioning{After: time.Second}
	}
	identity := fnv.New32a()
	fmt.Fprint(identity, claim.Name, claim.ResourceVersion)
	answers := []simulation.Provisioning{{}, {}, {After: time.Second}, {After: 20 * time.Second}, {After: 200 * time.Second}, {After: 2 * time.Second, Fail: true}}
	answer, node := answers[identity.Sum32()%uint32(len(answers))], claim.Annotations[volumehelpers.AnnSelectedNode]
	if node != "" && (answer.Fail || answer.After > time.Minute) {
		w.tell("provisioning %s on %s takes %s (fails=%t)", claim.Name, node, answer.After, answer.Fail)
		w.trace(invariants.NodeDisturbed{Node: node})
	}
	return answer
}
