package workload

import (
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
)

// maxPreemptionBackoff bounds how long a gang that keeps being preempted waits before it tries again.
const maxPreemptionBackoff = 24 * time.Hour

// preemptions is how an application's gangs have fared. It outlasts them, since an adopted gang goes with its last pod.
type preemptions struct {
	// whole counts how often a gang has been preempted whole.
	whole int32
	// borrowed says that the last time was for another queue, which cannot happen again within the guarantee.
	borrowed bool
	backoff  clock.Timer
	// heldFor says that the gang that runs has started in room that was held for it.
	heldFor bool
}

// gangPreempted starts a back-off from the second time on: as long as the run that was lost, doubled for each time before.
func (app *Application) gangPreempted(ran time.Duration, forOtherQueue bool) {
	p, c := &app.preemptions, app.store.clock
	if p.whole, p.borrowed, p.heldFor = p.whole+1, forOtherQueue, false; p.whole < 2 {
		return
	}
	backoff := min(min(max(ran, time.Minute), maxPreemptionBackoff)<<min(p.whole-2, 11), maxPreemptionBackoff)
	c.Start(&p.backoff, c.Now().Add(backoff), func() {
		for a := range app.asks.All() {
			a.rankAgain()
		}
	})
}

// BackingOffUntil returns when a gang that has been preempted repeatedly may try again, or zero.
func (a *Ask) BackingOffUntil() time.Time {
	if backoff := &a.app.preemptions.backoff; backoff.Running() && a.gang.Incomplete() && !a.gang.GoesFirst() {
		return backoff.At()
	}
	return time.Time{}
}

func (u *Unit) checkBackoff(r *quota.Request) quota.Violation {
	a, app := u.Lead, u.Lead.app
	if a.BackingOffUntil().IsZero() || app.preemptions.borrowed && a.View().WithinGuarantee(app.Leaf(), u.Amount.All.Sub(r.Own.All)) {
		return quota.Violation{}
	}
	return quota.Violation{Kind: quota.RepeatedPreemption, Queue: app.Leaf().Queue(), Taken: int64(app.preemptions.whole)}
}

// StartsInHeldRoom records that the unit is being granted the room that was held for it.
func (u *Unit) StartsInHeldRoom() {
	if u.Count > 1 {
		u.Lead.app.preemptions.heldFor = true
	}
}

// SparedUntil returns until when the container is not preempted for a queue that has nearly its guarantee, or zero. That is so for the
// members of a gang that the cluster was drained for: for an hour, and twice as long after each preemption, so that it finishes in the end.
func (c *Container) SparedUntil() time.Time {
	if p := &c.ask.app.preemptions; p.heldFor && c.ask.gang != nil {
		return c.Since().Add(time.Hour << min(p.whole, 12))
	}
	return time.Time{}
}

// EndsWithinNotice reports whether a preemptible container has said that it ends before it could be deleted. A guess from past runs is never that exact.
func (c *Container) EndsWithinNotice() bool {
	expected := c.Expected()
	if expected.Basis != estimate.Annotation {
		expected.Likely = expected.Limit
	}
	left := expected.Likely - c.ask.store.clock.Now().Sub(c.Since())
	return left > 0 && left <= c.noticePeriod()
}

// WorkLost returns what preempting a container would waste: its share of the partition, multiplied by the seconds that it has run.
func (c *Container) WorkLost() float64 {
	if c.EndsWithinNotice() {
		return 0
	}
	return c.SizeInQueue().DominantShare(c.ask.app.Leaf().Partition().Available()) * (1 + c.ask.store.clock.Now().Sub(c.Since()).Seconds())
}
