package scheduler

import (
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// shelves holds stopped pods that stay for their logs, oldest first.
type shelves struct {
	plain roster[*container]
	// telling holds failures, masters and clean-ups, which are what people look for.
	telling roster[*container]
}

func (s *shelves) len() int { return s.plain.len() + s.telling.len() }

func (s *shelves) add(c *container) {
	if c.exit.Cause == v1alpha1.ExitFailed || c.ask.directs() {
		s.telling.add(c)
	} else {
		s.plain.add(c)
	}
}

func (s *shelves) remove(c *container) {
	s.plain.remove(c)
	s.telling.remove(c)
}

func (s *shelves) firstToGo() *container {
	if s.plain.len() > 0 {
		return s.plain.oldest()
	}
	return s.telling.oldest()
}

// dispose does what is due to the pod of a container that has ended: nothing that would lose
// an outcome before it is stored, and then its finalizer, its deletion or its place on a shelf.
func (l *Ledger) dispose(c *container) {
	a := c.ask
	if c.pod == nil || c.gone {
		return
	}
	recorded := a.recorded(c)
	a.unrecorded.set(c, !recorded)
	// The pod is the only evidence of a start timeout, and of nothing else that we end it for.
	if c.release != nil && (recorded || c.exit.Cause != v1alpha1.ExitFailed) {
		l.deletePod(c, *c.release)
	}
	if !recorded || c.live() {
		return
	}
	if c.pod.Claim.Finalizer && !c.settled {
		c.settled = true
		l.plan.Settled = append(l.plan.Settled, c.pod.PodRef)
	}
	switch {
	case c.adopted() || c.deleted || !c.stopped() || !c.pod.StopBy.IsZero():
		l.unshelve(c)
	case a.app.purged():
		l.deletePod(c, Release{Reason: ReleaseFinished})
	case c.shelf == nil && c.doubt == nil:
		c.shelf = &a.app.shelves
		c.shelf.add(c)
		l.shelves.add(c)
		if c.shelf.len() > l.options.KeepFinishedPerApp {
			l.overfull.add(c.shelf)
		}
	}
}

// doubt is the time in which a create that got no answer may still land.
type doubt struct {
	timer timer
	of    *container
}

// Doubt says that a create for a grant may land until some time, even if another has already.
// The pod is kept until then, finished or not, because only its name turns the late one away.
func (l *Ledger) Doubt(id ContainerID, until time.Time) {
	a := l.asks[id.Ask]
	if a == nil || a.container(id) == nil {
		return
	}
	c := a.container(id)
	if c.doubt == nil {
		c.doubt = &doubt{of: c}
	}
	l.unshelve(c)
	l.timers.set(&c.doubt.timer, c.doubt, until)
}

func (d *doubt) wake(l *Ledger) {
	if d.of.doubt = nil; d.of.ended() {
		l.dispose(d.of)
	}
}

func (l *Ledger) deletePod(c *container, release Release) {
	l.unshelve(c)
	if !c.deleted && c.pod.StopBy.IsZero() {
		release.Pod = c.pod.PodRef
		l.plan.Releases = append(l.plan.Releases, release)
	}
	c.deleted = true
}

func (l *Ledger) unshelve(c *container) {
	if c.shelf != nil {
		c.shelf.remove(c)
		l.shelves.remove(c)
		c.shelf = nil
	}
}

// trimShelves deletes finished pods down to the bounds.
func (l *Ledger) trimShelves() {
	if !l.due(l.options.KeepAllUntil) {
		if l.overfull.len() > 0 || l.shelves.len() > l.options.KeepFinished {
			l.wakeBy(l.options.KeepAllUntil)
		}
		return
	}
	trim := func(s *shelves, bound int) {
		for s.len() > max(bound, 0) {
			l.deletePod(s.firstToGo(), Release{Reason: ReleaseFinished})
		}
	}
	for s := range l.overfull.drain() {
		trim(s, l.options.KeepFinishedPerApp)
	}
	trim(&l.shelves, l.options.KeepFinished)
}
