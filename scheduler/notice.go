package scheduler

import (
	"fmt"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// doom counts a container's room towards a booking. Nobody is told yet.
func (l *Ledger) doom(c *container, b *booking) {
	c.doomedBy = b
	b.victims.add(c)
	l.recharge(c)
}

// spare undoes doom. A notice stands until the next round, which may need the container for another.
func (l *Ledger) spare(c *container) {
	c.doomedBy.victims.remove(c)
	c.doomedBy = nil
	l.recharge(c)
	if !c.noticeAt.IsZero() {
		l.spared.add(c)
	}
}

// leaveBooking lets go of a container that has ended: its notice at once, and its booking when it has stopped.
func (l *Ledger) leaveBooking(c *container) {
	if c.ended() && !c.noticeAt.IsZero() {
		c.noticeAt = time.Time{}
		c.ask.noticed.remove(c)
	}
	if b := c.doomedBy; b != nil && !c.live() {
		c.doomedBy = nil
		b.victims.remove(c)
		b.pool.due.add(b)
	}
}

// warn gives notice to a booking's victims, and preempts them all once the last one's is up.
func (l *Ledger) warn(b *booking) {
	var deadline time.Time
	for c := range b.victims.all() {
		if c.noticeAt.IsZero() {
			// The pod is told in whole seconds, and must get no less than it is owed.
			c.noticeAt = l.now
			if notice := l.tree.PreemptionNotice; notice > 0 {
				c.noticeAt = l.now.Add(notice + time.Second - 1).Truncate(time.Second)
				l.plan.Notices = append(l.plan.Notices, Notice{Pod: c.pod.PodRef, At: c.noticeAt})
			}
			c.ask.noticed.add(c)
			l.changed(c.ask.app, c.ask, true)
			l.changed(b.app, b.ask, false)
		}
		if c.noticeAt.After(deadline) {
			deadline = c.noticeAt
		}
	}
	if !l.due(deadline) {
		l.timers.set(&b.timer, b, deadline)
		return
	}
	for c := range b.victims.all() {
		l.dismiss(c, ContainerKill, v1alpha1.ExitPreempted, Release{Reason: ReleasePreempted, Queue: c.ask.app.queueName, Message: b.reason()})
		c.ask.since = l.now
		if g := c.ask.gang; g != nil && g.active == 0 {
			g.formed = false
		}
	}
}

// reason says why a booking's victims go. It names no application, which may be another tenant's.
func (b *booking) reason() string {
	switch b.ground {
	case higherPriority:
		return fmt.Sprintf("preempted for an application of higher priority in queue %s", b.app.queueName)
	case belowUserShare:
		return fmt.Sprintf("preempted for a user who is below their share of queue %s", b.app.queueName)
	}
	return fmt.Sprintf("preempted to restore the guarantee of queue %s", b.app.queueName)
}

func (l *Ledger) withdrawNotice(c *container) {
	if c.doomedBy != nil || c.noticeAt.IsZero() {
		return
	}
	c.noticeAt = time.Time{}
	c.ask.noticed.remove(c)
	l.plan.Notices = append(l.plan.Notices, Notice{Pod: c.pod.PodRef})
	l.changed(c.ask.app, c.ask, true)
}
