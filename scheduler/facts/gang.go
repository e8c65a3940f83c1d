package facts

// Gang ties together the asks of one application that give the same Name. The zero value is no gang.
type Gang struct {
	Name string
	// Min of their containers start together or not at all. It is zero if the gang is given a Minimum instead.
	Min int32
	// Part is the kind of member that the ask is, in that Minimum.
	Part string
}

// Minimum is what must run together in a gang of adopted pods.
type Minimum struct {
	// Count is how many members it needs in all, once its last stage has begun. Its parts may add up to more.
	Count int32
	// Parts are in the order of their stages.
	Parts []Part
	// Succeeded is how many members, by part, the controller says will not run again. They count towards the minimum.
	Succeeded map[string]int32
	// Attempt changes when the controller starts all the work again.
	Attempt string

	Controller ControllerState
	// AllCreated says that the controller creates every member that the minimum counts, so those that exist wait for the rest.
	AllCreated bool
	// Started says that it is known to have been whole under an earlier leader.
	Started bool
	// Elastic says that the members are of use without one another once they have started, so they are not rolled back after that.
	Elastic bool
}

// Size returns how many members it needs before any has succeeded.
func (m *Minimum) Size() (size int32) {
	for _, part := range m.Parts {
		size += part.Count
	}
	return max(size, m.Count)
}

// Part is the members of a gang that are of one kind, such as Ray's head or one replicated job of a JobSet.
type Part struct {
	Name  string
	Count int32
	// Stage is zero for pods that are created at once. Those of a later stage may be created only after an earlier one has started.
	Stage int32
	// Pinned says that its pods are tied to where the stage before it went. If that must start again, they are of no help in placing it.
	Pinned bool
}

// ControllerState says whether the controller of a gang replaces the members that it loses.
type ControllerState uint8

const (
	// ControllerUnknown is taken to replace them for as long as others run.
	ControllerUnknown ControllerState = iota
	// ControllerRunning replaces them even if all are lost.
	ControllerRunning
	// ControllerStopped has finished, is suspended or is gone.
	ControllerStopped
)
