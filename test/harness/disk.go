package harness

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Delegated returns a pod's spec with an inline in-tree disk, which makes Bobbin leave its node
// to a kube-scheduler. Any number of pods can read the disk on any node.
func Delegated(spec corev1.PodSpec) corev1.PodSpec { return withInlineDisk(spec, true) }

// WritingInlineDisk is Delegated for pods of which no two can share a node, by a rule that only a kube-scheduler judges.
func WritingInlineDisk(spec corev1.PodSpec) corev1.PodSpec { return withInlineDisk(spec, false) }

func withInlineDisk(spec corev1.PodSpec, readOnly bool) corev1.PodSpec {
	spec.Volumes = append(slices.Clip(spec.Volumes), corev1.Volume{Name: "disk", VolumeSource: corev1.VolumeSource{
		GCEPersistentDisk: &corev1.GCEPersistentDiskVolumeSource{PDName: "disk", ReadOnly: readOnly},
	}})
	return spec
}
