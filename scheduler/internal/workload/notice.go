package workload

import (
	"iter"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Preemptible reports whether the container could be chosen as a victim for anyone.
func (c *Container) Preemptible() bool {
	a := c.ask
	return c.Active() && !c.victim && c.Pod() != nil && c.launch == nil && a.existence == known && a.fact.Role != v1alpha1.RoleCleanup && a.app.InQueue()
}

// IsVictim reports whether a preemption counts on the container's resources.
func (c *Container) IsVictim() bool { return c.victim }

// HasNotice reports whether the container has notice of preemption.
func (c *Container) HasNotice() bool { return !c.notice.At.IsZero() }

// AssumeEvicted counts the container as leaving its node and its queue, until the transaction is rolled back.
func (c *Container) AssumeEvicted(tx *capacity.Txn) {
	c.setVictim(true)
	tx.OnRollback(func() { c.setVictim(false) })
}

func (c *Container) setVictim(victim bool) {
	c.victim = victim
	c.recharge()
}

// GiveNotice makes the container a victim. It returns the time that its pod is told, and when the pod may be deleted.
// A container that has notice already keeps that.
func (c *Container) GiveNotice() (told, preemptAt time.Time) {
	s := c.ask.store
	c.setVictim(true)
	s.reprieved.Remove(c)
	if !c.HasNotice() {
		if c.notice = container.WrittenNotice(s.clock.Now()); c.noticePeriod() > 0 {
			c.notice = container.NewNotice(s.clock.Now(), c.noticePeriod())
			c.notice.Confirm(c.Pod(), s.clock.Now(), c.noticePeriod())
			s.annotate(c)
		}
		c.ask.noticed.Add(c)
		c.ask.report(true)
	}
	return c.notice.At, c.notice.PreemptAt
}

// Reprieve makes the container a victim no longer. Its notice stands until WithdrawNotices, since another preemption may need it.
func (c *Container) Reprieve() {
	if c.setVictim(false); c.HasNotice() {
		c.ask.store.reprieved.Add(c)
	}
}

// Reprieved yields the containers of a partition that have notice and are nobody's victim. With nil it yields those that are in no queue.
func (s *Store) Reprieved(p *quota.Partition) iter.Seq[*Container] {
	return func(yield func(*Container) bool) {
		for c := range s.reprieved.All() {
			app := c.ask.app
			if (app.InQueue() && app.Leaf().Partition() == p || !app.InQueue() && p == nil) && !yield(c) {
				return
			}
		}
	}
}

// AnyReprieved reports whether Reprieved would yield any container.
func (s *Store) AnyReprieved(p *quota.Partition) bool {
	for range s.Reprieved(p) {
		return true
	}
	return false
}

// WithdrawNotices withdraws the notices of the containers that Reprieved yields.
func (s *Store) WithdrawNotices(p *quota.Partition) {
	for c := range s.Reprieved(p) {
		c.clearNotice()
		s.annotate(c)
		c.ask.report(true)
	}
}

// Preempt ends a victim, and has its pod deleted.
func (c *Container) Preempt(message string, forOtherQueue bool) {
	wasActive := c.Active()
	c.terminate(container.Kill, v1alpha1.ExitPreempted, plans.ReleasePreempted, message)
	c.ask.since = c.ask.store.clock.Now()
	if g := c.ask.gang; g != nil && g.active() == 0 && g.phase == started {
		if g.phase = restarting; wasActive {
			c.ask.app.gangPreempted(c.ask.since.Sub(c.Since()), forOtherQueue)
		}
	}
}

func (c *Container) clearNotice() {
	if c.HasNotice() {
		c.notice = container.Notice{}
		c.ask.noticed.Remove(c)
		c.ask.store.reprieved.Remove(c)
	}
}

func (c *Container) noticePeriod() time.Duration {
	if app := c.ask.app; app.InQueue() {
		return app.Leaf().Policy().PreemptionNotice
	}
	return 0
}

// observeNotice follows a change of the notice that a pod carries. A write that got no answer
// may land after a later one, and the pod must then be corrected.
func observeNotice(c *Container) {
	s := c.ask.store
	if c.notice.Confirm(c.Pod(), s.clock.Now(), c.noticePeriod()); !c.Ended() && !c.Pod().Ownership.PreemptAt.Equal(c.notice.At) {
		s.annotate(c)
	}
}

func (s *Store) annotate(c *Container) { s.plan.Annotate = append(s.plan.Annotate, c.Pod().PodRef) }

// Annotations returns what a pod should say now, or false if that no longer matters.
func (s *Store) Annotations(uid types.UID) (plans.Annotations, bool) {
	c := s.pods[uid]
	if c == nil || c.Ended() {
		return plans.Annotations{}, false
	}
	if c.notice.Postpone(s.clock.Now(), c.noticePeriod()) {
		c.ask.report(true)
	}
	annotations := plans.Annotations{PreemptAt: c.notice.At}
	if g := c.ask.gang; c.recordsGangStart && g != nil {
		annotations.GangStarted, annotations.GangSize = true, g.size
	}
	return annotations, true
}
