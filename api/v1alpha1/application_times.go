package v1alpha1

// StartBasis is what an expected start time rests on.
type StartBasis string

// The bases, the most certain first.
const (
	BasisPreemption    StartBasis = "Preemption"
	BasisDeclaredTimes StartBasis = "DeclaredTimes"
	BasisPastRuns      StartBasis = "PastRuns"
	BasisAssumedTimes  StartBasis = "AssumedTimes"
)

// RunTimes is how long an application's containers ran, apart from those that were preempted or lost with their node.
type RunTimes struct {
	// masterSeconds is the typical time of its masters.
	// +optional
	MasterSeconds int32 `json:"masterSeconds,omitempty"`
	// workerSeconds is the typical time of its workers.
	// +optional
	WorkerSeconds int32 `json:"workerSeconds,omitempty"`
	// expectedSeconds is the time that its workers' annotation gave, or else its masters'.
	// +optional
	ExpectedSeconds int32 `json:"expectedSeconds,omitempty"`
	// gangSize is how many of them had to run together, if more than one.
	// +optional
	GangSize int32 `json:"gangSize,omitempty"`
}
