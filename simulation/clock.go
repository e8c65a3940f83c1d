package simulation

import (
	"math"
	"time"

	"k8s.io/utils/third_party/forked/golang/btree"
)

// Forever is a wait that never ends.
const Forever = time.Duration(math.MaxInt64)

// clock is virtual time, with what is to happen in it.
type clock struct {
	now    time.Time
	timers *btree.BTree[timer]
	serial uint64
}

type timer struct {
	at     int64
	serial uint64
	fire   func()
}

func newClock(start time.Time) clock {
	const degree = 32
	return clock{now: start, timers: btree.New(degree, func(a, b timer) bool { return a.at < b.at || a.at == b.at && a.serial < b.serial })}
}

// Now returns the virtual time.
func (c *clock) Now() time.Time { return c.now }

// Since returns the virtual time that has passed since t.
func (c *clock) Since(t time.Time) time.Duration { return c.now.Sub(t) }

// After runs fire once the clock has moved on by delay. Timers for one moment fire in the order they were set.
func (c *clock) After(delay time.Duration, fire func()) {
	if delay == Forever {
		return
	}
	c.serial++
	c.timers.ReplaceOrInsert(timer{c.now.Add(max(delay, 0)).UnixNano(), c.serial, fire})
}

// NextTimer returns when the next timer fires, if there is one.
func (c *clock) NextTimer() (time.Time, bool) {
	next, set := c.timers.Min()
	return time.Unix(0, next.at).UTC(), set
}

// AdvanceTo fires the timers up to a time, and leaves the clock there.
func (c *clock) AdvanceTo(t time.Time) {
	for c.dueBy(t) {
		c.now, _ = c.NextTimer()
		next, _ := c.timers.DeleteMin()
		next.fire()
	}
	c.now = t
}

// dueBy reports whether a timer fires no later than a time.
func (c *clock) dueBy(t time.Time) bool {
	at, set := c.NextTimer()
	return set && !at.After(t)
}
