package clock

import "time"

// StepsPerSecond is how many containers, nodes or asks a Budget lets its owner look at in a second. Each takes about a microsecond.
const StepsPerSecond = 20_000

// Budget bounds the cost of work that is worth repeating after every change in a small cluster, and only now and then in a large one.
// It counts steps and not time, so that equal input still gives equal output. The zero value is full.
type Budget struct {
	paidAt time.Time // When the steps that have been spent are earned back.
	wake   Timer
}

// Spend takes some steps from the budget, which may overdraw it.
func (b *Budget) Spend(c *Clock, steps int) {
	b.paidAt = Later(b.paidAt, c.now).Add(time.Duration(steps) * time.Second / StepsPerSecond)
}

// Available reports whether at least StepsPerSecond steps are left, which is half of a full budget.
func (b *Budget) Available(c *Clock) bool { return c.Due(b.availableAt()) }

// Await is Available, and otherwise has the scheduler run again when that holds.
func (b *Budget) Await(c *Clock) bool {
	if !b.Available(c) {
		c.Start(&b.wake, b.availableAt(), nil)
	}
	return b.Available(c)
}

func (b *Budget) availableAt() time.Time { return b.paidAt.Add(-time.Second) }
