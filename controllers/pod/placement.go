package pod

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// readPosition reads an adopted pod's topology. With one, a Job is a gang.
func (a *Adoption) readPosition(pod *corev1.Pod, member *framework.Member) {
	position, err := framework.PositionOf(pod, member)
	if err != nil {
		a.Fault = "The annotation " + err.Error() + "."
	}
	if position == (framework.Position{}) && (member == nil || !member.Gang) {
		return
	}
	if job := framework.JobGang(pod); a.Gang == nil && job != nil && position.Topology != nil {
		a.Gang = &GangMember{Member: *job}
	}
	// To Kueue, the pods of a StatefulSet are one group too.
	if owner := metav1.GetControllerOfNoCopy(pod); a.Gang != nil || !position.OfGang || owner != nil && owner.Kind == "StatefulSet" {
		a.Position = new(position)
	}
}

func (a *Adoption) readPartitions(pod *corev1.Pod) {
	list, given := pod.Annotations[v1alpha1.AnnotationPartitions]
	if !given {
		return
	}
	const most = 32
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		if len(validation.IsDNS1123Label(name)) > 0 || len(a.Partitions) == most || pod.Labels[v1alpha1.LabelPartition] != "" {
			a.Partitions, a.Fault = nil, "The annotation "+v1alpha1.AnnotationPartitions+" must list up to 32 partitions with commas between them, in place of the label "+v1alpha1.LabelPartition+"."
			return
		}
		a.Partitions = append(a.Partitions, name)
	}
}

// readRestartable lets the pod be moved if it says so, and something would create another.
func (a *Adoption) readRestartable(pod *corev1.Pod) {
	restartable, err := framework.Flag(pod.Annotations, v1alpha1.AnnotationRestartable)
	if err != nil {
		a.Fault = "The annotation " + err.Error() + "."
	}
	if restartable && (a.Controller.Kind != "" || a.OwnerPod != "" || a.FromOutside) {
		next := &corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
		next.Name, next.UID, next.Spec.NodeName = "", "", ""
		a.Shape.Replacement = node.ConstraintsOf(next)
	}
}
