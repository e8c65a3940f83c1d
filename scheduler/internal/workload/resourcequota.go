package workload

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/resourcequota"
)

const (
	// retryWithinQuota cuts short the back-off of a gang for which the quotas have come to have room. It is
	// not zero, because a gang that is refused in spite of the forecast frees that room by its own rollback.
	retryWithinQuota = 10 * time.Second
	overQuotaMessage = "a ResourceQuota has no room for the whole gang"
)

// SetResourceQuota adds or updates a ResourceQuota, or with exists false forgets it.
func (s *Store) SetResourceQuota(object *corev1.ResourceQuota, exists bool) {
	s.resourceQuotas.Set(object, exists)
}

// quotaPod returns what ResourceQuotas read in one of the ask's pods. While its shape is not known, none counts it.
func quotaPod(a *Ask) resourcequota.Pod {
	if a.fact.Shape == nil {
		return resourcequota.Pod{}
	}
	return resourcequota.Pod{Namespace: a.app.fact.Namespace, Subject: a.fact.Shape.Quota, Size: a.sizing.Size}
}

// ResourceQuotaLack describes the first quota that has no room for so many more pods of one of the gang's asks, or returns "".
func (g *Gang) ResourceQuotaLack(a *Ask, pods int32) string {
	return a.store.resourceQuotas.Lack(g, quotaPod(a), pods)
}

// syncResourceQuotas makes one of Bobbin's own gangs not ready while a quota has no room for it.
func (g *Gang) syncResourceQuotas() {
	var demand resourcequota.Demand
	s, a, before := g.app.store, g.asks.Oldest(), g.quotaLack // Such a gang has one ask.
	if g.quotaLack = ""; a != nil && !g.adopted && !a.Gated() && a.Open() && g.app.existence == known && a.fact.Shape != nil {
		demand = resourcequota.Demand{Pod: quotaPod(a), Lacking: g.Lacks() - int32(a.ungranted.Len()), Creating: int32(a.launches.unbound())}
		if a.launches.unseen > 0 {
			demand.Creating += int32(a.ungranted.Len())
		}
		g.quotaLack = g.ResourceQuotaLack(a, demand.Lacking)
	}
	if s.resourceQuotas.SetDemand(g, demand); a == nil || g.quotaLack == before {
		return
	}
	a.wake()
	if l := &a.launches; g.quotaLack != "" {
		for _, idle := range []*ordered.Set[*Container]{&a.ungranted, &l.creating, &l.created} {
			rollBack(idle.All(), overQuotaMessage)
		}
	} else if soon := s.clock.Now().Add(retryWithinQuota); l.backoff.Running() && l.backoff.At().After(soon) {
		s.clock.Start(&l.backoff.Timer, soon, a.wake)
	}
}
