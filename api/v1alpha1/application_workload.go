package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Workload is one run of something that creates its own pods.
type Workload struct {
	// id is what its pods have in common. A later run may have the same.
	// +kubebuilder:validation:MaxLength=4096
	ID string `json:"id"`
	// name is the workload's own, such as that of a Job or of a Spark application.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// kind is that of the object which controls its first pod, or Pod if none does.
	// +kubebuilder:validation:MaxLength=253
	Kind string `json:"kind"`
	// submitTime is when its first pod was created. Its lifetime counts from then.
	SubmitTime metav1.Time `json:"submitTime"`
}

// The bounds of a WorkloadStatus.
const (
	MaxControllers = 32
	MaxTimeline    = 24
)

// WorkloadStatus is what is known of a workload's pods.
type WorkloadStatus struct {
	// controllers are the objects that create its pods, such as a Job or a JobSet.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Controllers []WorkloadController `json:"controllers,omitempty"`
	// priority is the one that it asks for, by its spec, its pods' annotation or their PriorityClass.
	// +optional
	Priority *int32 `json:"priority,omitempty"`
	// gang is how far its gangs have come, if it has any.
	// +optional
	Gang *GangStatus `json:"gang,omitempty"`
	// preempted counts the pods that Bobbin has preempted.
	// +optional
	Preempted int32 `json:"preempted,omitempty"`
	// rolledBack counts the pods that Bobbin has deleted because their gang was not whole in time.
	// +optional
	RolledBack int32 `json:"rolledBack,omitempty"`
	// killedAfterOutcome is true if it was killed, or outlived its lifetime, while pods ran on after its own outcome.
	// +optional
	KilledAfterOutcome bool `json:"killedAfterOutcome,omitempty"`
	// createdByProgram is true if a program creates its pods, such as a Spark driver or Airflow, and may create more when none is left.
	// +optional
	CreatedByProgram bool `json:"createdByProgram,omitempty"`
	// decidingExit is the exit that gives it its outcome if it has no master and no controller that tells.
	// +optional
	DecidingExit *Exit `json:"decidingExit,omitempty"`
	// timeline has its first events and its latest, oldest first.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=24
	// +optional
	Timeline []TimelineEvent `json:"timeline,omitempty"`
}

// WorkloadController names an object in the application's namespace that creates pods.
type WorkloadController struct {
	// apiVersion is the object's group and version.
	APIVersion string `json:"apiVersion"`
	// kind is the object's kind.
	Kind string `json:"kind"`
	// name is the object's name.
	Name string `json:"name"`
	// uid is unset until Bobbin knows it.
	// +optional
	UID types.UID `json:"uid,omitempty"`
}

// GangStatus sums up the gangs of a workload.
type GangStatus struct {
	// minCount is how many members must start together, in all stages.
	MinCount int32 `json:"minCount"`
	// created members have a pod that has not stopped.
	// +optional
	Created int32 `json:"created"`
	// running members run.
	// +optional
	Running int32 `json:"running"`
	// started is true once enough members have run together.
	// +optional
	Started bool `json:"started,omitempty"`
}

// TimelineEventType is a kind of event in a workload's life.
type TimelineEventType string

// The types of event.
const (
	TimelineWaiting    TimelineEventType = "Waiting"
	TimelineStarted    TimelineEventType = "Started"
	TimelinePreempted  TimelineEventType = "Preempted"
	TimelineRolledBack TimelineEventType = "RolledBack"
	TimelineMoved      TimelineEventType = "Moved"
	TimelineEnded      TimelineEventType = "Ended"
)

// TimelineEvent is something that happened to a workload.
type TimelineEvent struct {
	// time is when it happened. For a wait it is when Bobbin first wrote of it.
	Time metav1.Time `json:"time"`
	// type is Waiting, Started (at first, and whenever a wait is over), Preempted, RolledBack, Moved or Ended.
	Type TimelineEventType `json:"type"`
	// reason is the cause of a wait or of the end.
	// +optional
	Reason Reason `json:"reason,omitempty"`
	// message explains the event.
	// +optional
	Message string `json:"message,omitempty"`
}
