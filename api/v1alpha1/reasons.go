package v1alpha1

// Condition types.
const (
	// ConditionWaiting is true while an Application or a ContainerAllocation wants
	// containers that it has not got. Its reason and message say why.
	ConditionWaiting = "Waiting"
	// ConditionDone is true once nothing more will run, clean-up included.
	ConditionDone = "Done"
	// ConditionSucceeded is set with Done, and gives the verdict.
	ConditionSucceeded = "Succeeded"
	// ConditionStalled is true after a failure. Flux and other tools that use kstatus know a failure only by this name.
	ConditionStalled = "Stalled"
	// ConditionMoved is false while an Application cannot move to the queue that it names.
	ConditionMoved = "Moved"
	// ConditionContainersLost is true while containers that were given up for lost may still run.
	ConditionContainersLost = "ContainersLost"
	// ConditionValid is false on a Queue whose settings cannot be applied as written.
	ConditionValid = "Valid"
)

// Reason is the machine-readable cause of a wait, an ending or a fault in a queue.
type Reason string

// Why an application or a container waits, or is refused.
const (
	ReasonQueueNotFound     Reason = "QueueNotFound"
	ReasonQueueNotLeaf      Reason = "QueueNotLeaf"
	ReasonQueueStopped      Reason = "QueueStopped"
	ReasonAccessDenied      Reason = "AccessDenied"
	ReasonPlacementRejected Reason = "PlacementRejected"
	ReasonPartitionNotFound Reason = "PartitionNotFound"
	ReasonTooManyWaiting    Reason = "TooManyWaiting"
	ReasonRunningLimit      Reason = "RunningLimit"
	ReasonMasterShare       Reason = "MasterShare"
	ReasonQueueLimit        Reason = "QueueLimit"
	ReasonUserLimit         Reason = "UserLimit"
	ReasonContainerTooLarge Reason = "ContainerTooLarge"
	ReasonNeverFits         Reason = "NeverFits"
	ReasonNoRoom            Reason = "NoRoom"
	ReasonLocality          Reason = "Locality"
	ReasonGangIncomplete    Reason = "GangIncomplete"
	ReasonPreempting        Reason = "Preempting"
	ReasonInLine            Reason = "InLine"
	ReasonMasterNotStarted  Reason = "MasterNotStarted"
	ReasonBackOff           Reason = "BackOff"
	ReasonPodRefused        Reason = "PodRefused"
	ReasonPodPending        Reason = "PodPending"
	ReasonRecording         Reason = "Recording"
	ReasonFragmented        Reason = "Fragmented"
	ReasonUncountedDevices  Reason = "UncountedDevices"
	ReasonClaimNotReady     Reason = "ClaimNotReady"
	ReasonSchedulingGated   Reason = "SchedulingGated"
	ReasonNeedsWebhook      Reason = "NeedsWebhook"
	ReasonInvalidTemplate   Reason = "InvalidTemplate"
	ReasonInvalidAsk        Reason = "InvalidAsk"
	ReasonStaleAttempt      Reason = "StaleAttempt"
	ReasonApplicationEnded  Reason = "ApplicationEnded"
	ReasonSuspended         Reason = "Suspended"
	// ReasonNothingPending goes with a Waiting condition that is false.
	ReasonNothingPending Reason = "NothingPending"
)

// Why an attempt, an application or an allocation ended.
const (
	ReasonCompleted         Reason = "Completed"
	ReasonMasterFailed      Reason = "MasterFailed"
	ReasonMasterLost        Reason = "MasterLost"
	ReasonLeaseExpired      Reason = "LeaseExpired"
	ReasonContainerFailed   Reason = "ContainerFailed"
	ReasonContainerLost     Reason = "ContainerLost"
	ReasonAllocationDeleted Reason = "AllocationDeleted"
	ReasonDeadlineExceeded  Reason = "DeadlineExceeded"
	ReasonKilled            Reason = "Killed"
	ReasonDeleted           Reason = "Deleted"
	ReasonPreempted         Reason = "Preempted"
	ReasonWorkloadFailed    Reason = "WorkloadFailed"
	ReasonNodeLost          Reason = "NodeLost"
)

// What is wrong with a queue.
const (
	ReasonParentNotFound    Reason = "ParentNotFound"
	ReasonOverCommitted     Reason = "OverCommitted"
	ReasonGuaranteeAboveMax Reason = "GuaranteeAboveMax"
	ReasonInvalidSetting    Reason = "InvalidSetting"
	// ReasonApplied goes with a Valid condition that is true.
	ReasonApplied Reason = "Applied"
)
