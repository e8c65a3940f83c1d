package storage

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// Driver is the name of the provisioner, and of its volumes' CSI driver.
	Driver = "sandbox.bobbin.dev"
	// ParameterTopology is the class parameter that names a node label, such as the zone.
	// A volume can be reached only from nodes that share its value with the selected node.
	// If the selected node has no such label, every node can reach the volume.
	ParameterTopology = "topologyKey"
)

// ImmediateClass returns a class whose volumes are made at once, and can be reached from every node.
func ImmediateClass(name string) *storagev1.StorageClass {
	return &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Provisioner: Driver}
}

// FirstUseClass returns a WaitForFirstConsumer class. topologyKey is its ParameterTopology.
func FirstUseClass(name, topologyKey string) *storagev1.StorageClass {
	class := ImmediateClass(name)
	class.VolumeBindingMode = new(storagev1.VolumeBindingWaitForFirstConsumer)
	class.Parameters = map[string]string{ParameterTopology: topologyKey}
	return class
}

// ClaimSpec asks a class for 1 GiB.
func ClaimSpec(class string, mode corev1.PersistentVolumeAccessMode) corev1.PersistentVolumeClaimSpec {
	return corev1.PersistentVolumeClaimSpec{
		StorageClassName: &class,
		AccessModes:      []corev1.PersistentVolumeAccessMode{mode},
		Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}
}

// Claimed returns a pod's volume for a claim, under the claim's name.
func Claimed(claim string) corev1.Volume {
	return corev1.Volume{Name: claim, VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim},
	}}
}

// Ephemeral returns a pod's volume named scratch, for which Kubernetes makes the claim POD-scratch.
func Ephemeral(class string) corev1.Volume {
	return corev1.Volume{Name: "scratch", VolumeSource: corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{
		VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: ClaimSpec(class, corev1.ReadWriteOnce)},
	}}}
}

// ReachableFrom returns the node affinity of a volume that only nodes with the label can reach.
func ReachableFrom(key, value string) *corev1.VolumeNodeAffinity {
	return &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}},
	}}}}
}
