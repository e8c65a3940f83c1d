package workload

import (
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
)

// setbacks counts how often in a row an ask has been given room and could not use it. The first time is taken for bad luck. Each
// later one starts a pause in which the ask preempts nobody: ten minutes, and then twice as long each time, up to about five hours.
type setbacks struct {
	unprepared int32 // Its claims could not be prepared.
	inVain     int32 // Its victims have stopped, and it still did not fit.
	pause      clock.Timer
	// stalled says why no node is held for it either, until the pause ends or its claims change.
	stalled string
}

func (a *Ask) countSetback(count *int32) {
	if *count++; *count > 1 {
		a.store.clock.Start(&a.setbacks.pause, a.store.clock.Now().Add(10*time.Minute<<min(*count-2, 5)), a.claimsChanged)
	}
}

func (a *Ask) forgetSetbacks() {
	a.store.clock.Stop(&a.setbacks.pause)
	a.setbacks = setbacks{}
}

// PreemptedInVain says that the ask could not be granted although its victims have stopped.
func (a *Ask) PreemptedInVain() { a.countSetback(&a.setbacks.inVain) }

// MayPreempt reports false if the ask's PriorityClass forbids it, or if victims would
// probably die for nothing, because its pod has been refused or it has had setbacks.
func (a *Ask) MayPreempt() bool {
	s := &a.setbacks
	if a.fact.Shape.Class.NeverPreempts || a.Refused() && s.unprepared == 0 {
		return false
	}
	return !s.pause.Running() || s.inVain <= 1 && a.sizing.Claims.Prepared()
}
