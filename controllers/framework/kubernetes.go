package framework

import (
	"math"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=apps,resources=statefulsets,verbs=list;watch

var (
	jobKind         = kindOf(batchv1.GroupName, "v1", "Job", readJob).stoppedBy(`{"activeDeadlineSeconds":1}`)
	statefulSetKind = kindOf(appsv1.GroupName, "v1", "StatefulSet", readStatefulSet)
)

// ControllerOf returns the controller of a gang's member, if that bears on the gang's minimum. The member may be nil.
func ControllerOf(pod *corev1.Pod, member *Member) Ref {
	if name := controllerOf(pod, jobKind); name != "" {
		return Ref{jobKind, pod.Namespace, name}
	}
	// The StatefulSets of a LeaderWorkerSet are its own affair.
	if name := controllerOf(pod, statefulSetKind); name != "" && (member == nil || member.Owner.Kind != leaderWorkerSetKind) {
		return Ref{statefulSetKind, pod.Namespace, name}
	}
	return Ref{}
}

// Serves reports whether a pod is a replica of a Deployment or a StatefulSet. Those that run go on serving while an update of the others fails.
func Serves(pod *corev1.Pod, member *Member) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && owner.Kind == "ReplicaSet" || ControllerOf(pod, member).Kind == statefulSetKind
}

type job struct {
	Spec struct {
		Parallelism *int32 `json:"parallelism"`
		Completions *int32 `json:"completions"`
		Suspend     bool   `json:"suspend"`
	} `json:"spec"`
	Status struct {
		Succeeded        int32            `json:"succeeded"`
		Failed           int32            `json:"failed"`
		CompletedIndexes v1alpha1.Indexes `json:"completedIndexes"`
		FailedIndexes    v1alpha1.Indexes `json:"failedIndexes"`
		Conditions       []condition      `json:"conditions"`
	} `json:"status"`
}

func readJob(j *job, owner *Owner) {
	// The API server has validated both.
	completed, _ := indexes.Parse(j.Status.CompletedIndexes)
	failed, _ := indexes.Parse(j.Status.FailedIndexes)
	owner.finished, owner.firstFinished = j.Status.Succeeded+failed.Len(), completed.Has(0) || failed.Has(0)
	// This is its minimum only if its pods make it their gang's owner.
	owner.minimum.Count, owner.minimum.Succeeded = pods(min(ptr.Deref(j.Spec.Parallelism, 1), ptr.Deref(j.Spec.Completions, math.MaxInt32)), 1), map[string]int32{"": owner.finished}
	owner.minimum.Controller = stateOf(j.Spec.Suspend || anyTrue(j.Status.Conditions,
		string(batchv1.JobComplete), string(batchv1.JobFailed), string(batchv1.JobFailureTarget), string(batchv1.JobSuccessCriteriaMet)))
	owner.Status = statusOf(j.Spec.Suspend, j.Status.Conditions, string(batchv1.JobComplete))
	owner.Status.Pods = &PodCounts{Succeeded: j.Status.Succeeded, Failed: j.Status.Failed}
}

type statefulSet struct {
	Spec struct {
		PodManagementPolicy appsv1.PodManagementPolicyType `json:"podManagementPolicy"`
	} `json:"spec"`
}

func readStatefulSet(s *statefulSet, owner *Owner) {
	owner.oneAtATime = s.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
}
