package framework

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// runKinds are the kinds that stand for a run, and that Bobbin reads.
var runKinds = append([]*Kind{jobKind, jobSetKind, trainJobKind, mpiKind, rayClusterKind, rayJobKind, leaderWorkerSetKind, workflowKind}, trainingKinds...)

// Status is what an object says of its run.
type Status struct {
	Suspended bool
	// Outcome is empty while the run goes on.
	Outcome v1alpha1.ApplicationState
	Message string
	// Pods is nil unless the object counts the pods that have ended.
	Pods *PodCounts
}

// PodCounts is how many of a run's pods have ended.
type PodCounts struct{ Succeeded, Failed int32 }

// statusOf reads an object whose outcome is a condition: Failed, or its own word for success.
func statusOf(suspended bool, conditions []condition, succeeded string) *Status {
	status := &Status{Suspended: suspended}
	for _, c := range conditions {
		switch {
		case c.Status != corev1.ConditionTrue:
		case c.Type == succeeded:
			status.Outcome = v1alpha1.ApplicationSucceeded
		case c.Type == "Failed":
			status.Outcome, status.Message = v1alpha1.ApplicationFailed, strings.Trim(c.Reason+": "+c.Message, ": ")
		}
	}
	return status
}

// WorkloadOf returns the object that stands for a pod's run, and would create the pod again. It is zero if there is none. The member may be nil.
func WorkloadOf(pod *corev1.Pod, member *Member) v1alpha1.WorkloadController {
	if member != nil && member.Controller != nil {
		return *member.Controller
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind != "Pod" {
		return v1alpha1.WorkloadController{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}
	}
	return v1alpha1.WorkloadController{}
}

// RefTo returns the reference under which a workload's controller is watched. It is zero for a kind that Bobbin does not read.
func RefTo(namespace string, controller v1alpha1.WorkloadController) Ref {
	if i := slices.IndexFunc(runKinds, func(k *Kind) bool { return k.is(controller.APIVersion, controller.Kind) }); i >= 0 {
		return Ref{runKinds[i], namespace, controller.Name}
	}
	return Ref{}
}

// is reports whether the kind is that of a reference, in any version.
func (k *Kind) is(apiVersion, kind string) bool {
	group, _, _ := strings.Cut(apiVersion, "/")
	return kind == k.Kind && group == k.Group
}

func (k *Kind) controller(name string, uid types.UID) v1alpha1.WorkloadController {
	return v1alpha1.WorkloadController{APIVersion: k.GroupVersion().String(), Kind: k.Kind, Name: name, UID: uid}
}

// parentOf returns the RayJob or TrainJob that has created an object, or nil.
func parentOf(object metav1.Object) *v1alpha1.WorkloadController {
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil || owner.Kind != "RayJob" && owner.Kind != "TrainJob" {
		return nil
	}
	return &v1alpha1.WorkloadController{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}
}

const suspend = `{"suspend":true}`

func (k *Kind) stoppedBy(spec string) *Kind {
	k.stop = spec
	return k
}

// StopPatch returns the merge patch that has the object, and never a namesake, create no more pods. It is nil if its kind has none.
func (o *Owner) StopPatch() []byte {
	if o.Kind.stop == "" {
		return nil
	}
	return fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":%s}`, o.UID, o.Kind.stop)
}
