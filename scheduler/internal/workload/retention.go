package workload

import (
	"cmp"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// dispose does what is due to the pod of a container that has ended. It does nothing that would
// lose an outcome before that is stored. Then it removes the finalizer, and deletes or keeps the pod.
func (c *Container) dispose() {
	a, s, o := c.ask, c.ask.store, c.outcome
	if c.Pod() == nil || c.Gone() {
		return
	}
	stored := a.closed() || c.adopted() || a.existence == known && a.indexes.Stored(c.try())
	a.unrecorded.Include(c, !stored)
	// A start timeout counts as a failure, which would be forgotten if the pod went before the status had it.
	if o.release != nil && (stored || c.Exit().Cause != v1alpha1.ExitFailed) {
		c.deletePod(*o.release)
	}
	if !stored || c.Live() {
		return
	}
	if c.Pod().Ownership.Finalizer && !o.finalizerRemoved {
		o.finalizerRemoved = true
		s.plan.RemoveFinalizers = append(s.plan.RemoveFinalizers, c.Pod().PodRef)
	}
	switch {
	case c.adopted() || o.deleted || !c.Stopped() || !c.Pod().DeletionTimestamp.IsZero():
		s.retained.Remove(c)
	case a.app.purged():
		c.deletePod(plans.Release{Reason: plans.ReleaseFinished})
	case c.lateCreate == nil:
		c.keep()
	}
}

// keepVolumesFor is the longest that a stopped pod stays if it has an ephemeral volume. The volume goes
// only with the pod, and meanwhile costs money or is one of a few that other pods wait for.
const keepVolumesFor = 10 * time.Minute

// keep keeps a stopped pod for its logs, unless it is a success whose volume the ask's next container may need.
func (c *Container) keep() {
	s, longer := c.ask.store, c.Exit().Cause == v1alpha1.ExitFailed || c.ask.isControl()
	s.retained.Keep(c, c.ask.app, longer)
	if c.Footprint().HasEphemeralVolume() {
		until := c.Exit().Time.Time
		if longer || c.ask.demand.pending == 0 {
			until = until.Add(keepVolumesFor)
		}
		if until = clock.Later(until, s.options.KeepAllUntil); s.clock.Due(until) {
			c.deletePod(plans.Release{Reason: plans.ReleaseFinished})
		} else {
			s.clock.Start(&c.timer, until, c.update)
		}
	}
}

func (c *Container) deletePod(release plans.Release) {
	s := c.ask.store
	if s.retained.Remove(c); !c.outcome.deleted && c.Pod().DeletionTimestamp.IsZero() {
		release.Pod = c.Pod().PodRef
		s.plan.Releases = append(s.plan.Releases, release)
	}
	c.outcome.deleted = true
}

// ExpectLateCreate says that a create for a container may land until some time, even if another has already.
// The pod is kept until then, finished or not, because only its name makes the API server refuse the late one.
func (s *Store) ExpectLateCreate(id facts.ContainerID, until time.Time) {
	if c := s.Container(id); c != nil {
		s.retained.Remove(c)
		c.lateCreate = cmp.Or(c.lateCreate, &clock.Timer{})
		s.clock.Start(c.lateCreate, until, func() {
			if c.lateCreate = nil; c.Ended() {
				c.dispose()
			}
		})
	}
}

// TrimFinishedPods deletes finished pods down to the bounds.
func (s *Store) TrimFinishedPods() {
	o := s.options
	if s.clock.Due(o.KeepAllUntil) {
		for _, c := range s.retained.Trim(o.KeepFinishedPerApp, o.KeepFinished) {
			c.deletePod(plans.Release{Reason: plans.ReleaseFinished})
		}
	} else if s.retained.Len() > min(o.KeepFinishedPerApp, o.KeepFinished) {
		s.clock.Start(&s.trimTimer, o.KeepAllUntil, nil)
	}
}
