package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ApplicationState is a step in an application's life.
type ApplicationState string

// The states of an application. The last three are final, and are also its possible outcomes.
const (
	ApplicationSubmitted  ApplicationState = "Submitted"
	ApplicationAccepted   ApplicationState = "Accepted"
	ApplicationRunning    ApplicationState = "Running"
	ApplicationFinishing  ApplicationState = "Finishing"
	ApplicationKilling    ApplicationState = "Killing"
	ApplicationCleaningUp ApplicationState = "CleaningUp"
	ApplicationSucceeded  ApplicationState = "Succeeded"
	ApplicationFailed     ApplicationState = "Failed"
	ApplicationKilled     ApplicationState = "Killed"
)

// Final reports whether nothing more will happen in this state.
func (s ApplicationState) Final() bool {
	return s == ApplicationSucceeded || s == ApplicationFailed || s == ApplicationKilled
}

// AnnotationFinished repeats a finished Application's outcome in its metadata, as JSON, because
// backups drop the status. An Application that is created with it, under the same name and
// with the same templates, has been restored, and does not run again.
const AnnotationFinished = Prefix + "finished"

// ApplicationStatus is how far an application has come.
type ApplicationStatus struct {
	// state is Submitted (no queue has accepted it), Accepted (waiting to start), Running, Finishing or
	// Killing (containers are being stopped), CleaningUp, and at last Succeeded, Failed or Killed.
	// +optional
	State ApplicationState `json:"state,omitempty"`
	// outcome is the verdict: Succeeded, Failed or Killed. It is set once, before clean-up.
	// +optional
	Outcome ApplicationState `json:"outcome,omitempty"`
	// reason is the cause of the outcome or, until there is one, of any wait.
	// +optional
	Reason Reason `json:"reason,omitempty"`
	// message explains the reason.
	// +optional
	Message string `json:"message,omitempty"`

	// queue is the leaf that the application is charged to.
	// +optional
	Queue string `json:"queue,omitempty"`
	// partition is the pool of nodes that it runs in.
	// +optional
	Partition string `json:"partition,omitempty"`
	// user is whom it counts against.
	// +optional
	User string `json:"user,omitempty"`

	// attempt is the number of the current attempt, from 1.
	// +optional
	Attempt int32 `json:"attempt,omitempty"`
	// attempts lists the latest attempts, oldest first, and older ones whose failure still counts.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Attempts []Attempt `json:"attempts,omitempty"`

	// containers counts the workers of all the application's allocations, and its adopted pods other than masters.
	// +optional
	Containers ContainerCounts `json:"containers,omitzero"`
	// used is what the application is charged now.
	// +optional
	Used corev1.ResourceList `json:"used,omitempty"`
	// heldNodes are nodes on which room is held for the application and not yet used.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	HeldNodes []string `json:"heldNodes,omitempty"`
	// cleanup is the state of the clean-up, once it is owed.
	// +optional
	Cleanup *CleanupStatus `json:"cleanup,omitempty"`

	// workload is what is known of the adopted pods, if the spec has a workload.
	// +optional
	Workload *WorkloadStatus `json:"workload,omitempty"`

	// launchTime is when an application with a clean-up was first granted a worker, unless it had
	// started by then. It is stored before the worker's pod is made, and the clean-up is owed from then on.
	// +optional
	LaunchTime *metav1.Time `json:"launchTime,omitempty"`
	// expectedStartTime is when an application that has no running worker is expected to be granted what it waits for.
	// It is an estimate, and is written again only once it has moved by a quarter of the time that is left.
	// +optional
	ExpectedStartTime *metav1.Time `json:"expectedStartTime,omitempty"`
	// expectedStartBasis is the least certain thing that the estimate rests on: a Preemption that is under way,
	// the DeclaredTimes of the work ahead, its PastRuns, or AssumedTimes where nothing is known of it.
	// +optional
	ExpectedStartBasis StartBasis `json:"expectedStartBasis,omitempty"`
	// startTime is when the application first ran a container.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// finishTime is when it reached its final state.
	// +optional
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
	// usage is what its containers have consumed. It is exact once the application is done.
	// +optional
	Usage *Usage `json:"usage,omitempty"`
	// runTimes is how long its containers have run. Bobbin expects later ones to be alike.
	// +optional
	RunTimes RunTimes `json:"runTimes,omitzero"`

	// conditions holds Waiting, Done and Succeeded, and when they apply Moved, ContainersLost and Stalled.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// AttemptState is a step in one attempt's life.
type AttemptState string

// The states of an attempt.
const (
	AttemptBackOff   AttemptState = "BackOff"
	AttemptScheduled AttemptState = "Scheduled"
	AttemptAllocated AttemptState = "Allocated"
	AttemptRunning   AttemptState = "Running"
	AttemptSucceeded AttemptState = "Succeeded"
	AttemptFailed    AttemptState = "Failed"
	AttemptLost      AttemptState = "Lost"
	AttemptKilled    AttemptState = "Killed"
)

// Attempt is one run of a whole application.
type Attempt struct {
	// number counts from 1.
	Number int32 `json:"number"`
	// state is BackOff, Scheduled (waiting for room), Allocated, Running, and at last Succeeded,
	// Failed (its own fault), Lost (the cluster's, which uses up no attempt) or Killed.
	State AttemptState `json:"state"`
	// notBefore is when the back-off ends.
	// +optional
	NotBefore *metav1.Time `json:"notBefore,omitempty"`
	// requested is true once the allocations for the application's requests have been made.
	// +optional
	Requested bool `json:"requested,omitempty"`
	// pod is the master's pod.
	// +optional
	Pod string `json:"pod,omitempty"`
	// node is the master's node.
	// +optional
	Node string `json:"node,omitempty"`
	// finishTime is when the attempt ended.
	// +optional
	FinishTime *metav1.Time `json:"finishTime,omitempty"`
	// reason is why it ended.
	// +optional
	Reason Reason `json:"reason,omitempty"`
	// message explains the reason.
	// +optional
	Message string `json:"message,omitempty"`
}

// CleanupState is a step in the clean-up's life.
type CleanupState string

// The states of a clean-up. The last three are its results.
const (
	CleanupOwed      CleanupState = "Owed"
	CleanupRunning   CleanupState = "Running"
	CleanupSucceeded CleanupState = "Succeeded"
	CleanupFailed    CleanupState = "Failed"
	CleanupSkipped   CleanupState = "Skipped"
)

// CleanupStatus is the state of an application's clean-up.
type CleanupStatus struct {
	// state is Owed (waiting for containers to stop), Running (a try has begun, and may be waiting
	// for room), and at last Succeeded, Failed or Skipped.
	State CleanupState `json:"state"`
	// node is where the master's room is kept for it.
	// +optional
	Node string `json:"node,omitempty"`
	// try is the number of the current try, from 1.
	// +optional
	Try int32 `json:"try,omitempty"`
	// lostTries is how many tries the cluster ended, as by eviction. They do not count against maxAttempts.
	// +optional
	LostTries int32 `json:"lostTries,omitempty"`
	// notBefore is when the back-off before the next try ends.
	// +optional
	NotBefore *metav1.Time `json:"notBefore,omitempty"`
	// startTime is when a node took the latest try's pod. It is unset while the try waits.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// deadline is when the current try times out. It is set together with startTime.
	// +optional
	Deadline *metav1.Time `json:"deadline,omitempty"`
	// blockedSince is since when the clean-up of an application that is being deleted has been
	// refused or has fitted no node. A day later, or after startTimeoutSeconds if that is set, it fails.
	// +optional
	BlockedSince *metav1.Time `json:"blockedSince,omitempty"`
	// pod is the latest try's pod.
	// +optional
	Pod string `json:"pod,omitempty"`
	// message says why the latest try failed, or why there was none.
	// +optional
	Message string `json:"message,omitempty"`
}

// Usage is resources multiplied by the time that they were held.
type Usage struct {
	// resourceSeconds is in each resource's own unit: core-seconds of cpu, byte-seconds of memory.
	// +optional
	ResourceSeconds corev1.ResourceList `json:"resourceSeconds,omitempty"`
	// until is the time up to which it is counted.
	Until metav1.Time `json:"until"`
}

// ContainerCounts counts containers by state. Each index is in exactly one.
type ContainerCounts struct {
	// pending containers wait for room.
	// +optional
	Pending int32 `json:"pending"`
	// starting containers have room and do not run yet.
	// +optional
	Starting int32 `json:"starting"`
	// running containers run, or are being stopped.
	// +optional
	Running int32 `json:"running"`
	// succeeded containers exited with code 0.
	// +optional
	Succeeded int32 `json:"succeeded"`
	// failed containers will not be tried again.
	// +optional
	Failed int32 `json:"failed"`
	// released containers were handed back, or were no longer wanted.
	// +optional
	Released int32 `json:"released"`
}
