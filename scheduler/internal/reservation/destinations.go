package reservation

import (
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// replacementWait is how long a destination is held once the container that is being moved has stopped, and longestMove how long while it is stopping.
const replacementWait, longestMove = 2 * time.Minute, time.Hour

// destination is the place of a container that is being moved, until an ask of its application wants one like it.
// That may be another ask than the victim's, since a controller creates a new pod.
type destination struct {
	victim *workload.Container
	app    *workload.Application
	hold   capacity.Charge
	taints node.TaintKey
	// quota is the victim's. Once that has stopped, usage reserves as much.
	quota resource.Vector
	usage quota.Usage
	timer clock.Timer
}

func (s *Set) addDestination(victim *workload.Container, at *placement.Assignment) {
	d := &destination{victim: victim, app: victim.Ask().Application(), hold: at.Hold(), taints: at.Node.Taints()}
	d.quota, _ = victim.Quota()
	s.cluster.Replace(&capacity.Charge{}, &d.hold)
	s.destinations.Add(d.app, d)
	s.moving.Add(d)
}

func (s *Set) destinationOf(victim *workload.Container) *destination {
	for d := range s.destinations.Get(victim.Ask().Application()).All() {
		if d.victim == victim {
			return d
		}
	}
	return nil
}

// awaitReplacement follows the end of the victim of a destination, which may be nil.
func (s *Set) awaitReplacement(d *destination) {
	switch {
	case d == nil:
	case !d.victim.Ended():
		s.dropDestination(d) // Its application is leaving its queue.
	case d.usage.Reserved.All.IsZero():
		d.usage = quota.Usage{Reserved: quota.Amount{All: d.quota}}
		s.quotas.Charge(d.app.Account(), d.taints, d.usage)
		s.clock.Start(&d.timer, s.clock.Now().Add(replacementWait), func() { s.dropDestination(d) })
	}
}

// dropDestination gives up a destination, which may be nil.
func (s *Set) dropDestination(d *destination) {
	if d == nil {
		return
	}
	s.clock.Stop(&d.timer)
	s.destinations.Remove(d.app, d)
	s.moving.Remove(d)
	s.cluster.Replace(&d.hold, &capacity.Charge{})
	s.quotas.Charge(d.app.Account(), d.taints, quota.Usage{}.Sub(d.usage))
}

// ClaimDestinations turns those of a waiting ask's application into reservations for the ask, if their victims have ended and it is like them.
func (s *Set) ClaimDestinations(a *workload.Ask) {
	if s.moving.Len() == 0 {
		return
	}
	for d := range s.destinations.Get(a.Application()).All() {
		unit, n := a.Unit(), d.hold.Node
		if _, ready := a.Demand(); !d.victim.Ended() || unit.IsGang() || int(ready) <= s.PreemptingFor(a) || !a.Request().Size.Equal(d.hold.Size) {
			continue
		}
		if filter := s.placer.Filter(a); filter.Suits(n) {
			s.dropDestination(d)
			s.Preempt(&unit, Consolidation, []placement.Assignment{filter.On(n)}, nil, nil)
		}
	}
}
