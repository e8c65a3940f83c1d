package workload

import "github.com/bobbin-dev/bobbin/scheduler/internal/capacity"

// recordingMembers is how many members of an adopted gang record that it has started.
// With two, the record outlasts the loss of a node together with the operator.
const recordingMembers = 2

// recordStart keeps the record that an adopted gang has started on a few of its pods. Without it a
// new leader would take a gang that has lost members for one that never started, and replace none until all exist.
func (g *Gang) recordStart() {
	if g.recording >= min(recordingMembers, g.running) {
		return
	}
	used := map[*capacity.Node]bool{}
	for c := range g.Members {
		used[c.Node()] = used[c.Node()] || c.recordsGangStart
	}
	// The newest members are likely to end last, so the record seldom has to be written again.
	var chosen *Container
	for c := range g.Members {
		if c.Ran() && !c.recordsGangStart && (chosen == nil || used[chosen.Node()] || !used[c.Node()]) {
			chosen = c
		}
	}
	if chosen != nil {
		chosen.recordsGangStart = true
		g.app.store.annotate(chosen)
		chosen.update()
	}
}

// recordedSize returns the minimum that the gang's pods say it started with, or zero.
func (g *Gang) recordedSize() (size int32) {
	for c := range g.Members {
		if c.recordsGangStart {
			size = max(size, c.Pod().Ownership.GangSize)
		}
	}
	return size
}
