package workload

import (
	"errors"
	"fmt"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
)

// Audit recomputes the store's counts and indexes from its containers, and reports those that differ.
// It adds what the store has charged to an audit of the quota, and returns its charges on nodes.
func (s *Store) Audit(sums *quota.Audit) (charges []capacity.Charge, err error) {
	var faults []error
	expect := func(holds bool, what string, id string) {
		if !holds {
			faults = append(faults, fmt.Errorf("%s of %s is wrong", what, id))
		}
	}
	var surfaced int32
	for id, app := range s.apps {
		sums.Account(&app.account)
		var live, stopped, unbound int32
		members, active := map[*Gang]memberCounts{}, map[*Gang]int32{}
		for a := range app.asks.All() {
			var busy indexes.Set
			for _, c := range a.containers.all() {
				want := chargeOf(c)
				f, usage, charged := want.flags, want.usage(), c.charged.usage()
				expect(want.node.Equal(&c.charged.node) && usage.Equal(&charged) && (c.Node() == nil || want.taints == c.charged.taints), "a container's charge", string(a.ID()))
				expect((c.Pod() == nil || s.pods[c.Pod().UID] == c) && s.byNode.Get(c.Node()).Has(c) == (want.listedOn() != nil), "a container's listing", string(a.ID()))
				sums.Charge(&app.account, c.charged.taints, usage)
				charges = append(charges, want.node)
				live, stopped, unbound, surfaced = live+f.count(isLive, 1), stopped+f.count(isStopped, 1), unbound+f.count(isUnbound, 1), surfaced+f.count(isSurfaced, 1)
				active[want.gang] += f.count(isActive, 1)
				counts := members[want.gang]
				counts.count(f, 1)
				if members[want.gang] = counts; c.blocksIndex() {
					busy.Add(c.id.Index)
				}
			}
			// A change of claims reaches the indexes of a gated ask only with the next Sync.
			expect(a.indexes.Audit(busy) || a.Gated() && s.dirtyClaims.Len() > 0, "the set of indexes", string(a.ID()))
			sums.Pending(a.demand.leaf, a.demand.size, a.demand.pending)
			if a.hold != nil {
				sums.Charge(&app.account, a.hold.taints, a.hold.usage())
				charges = append(charges, a.hold.charge)
			}
		}
		expect(int(live) == app.live.Len() && stopped == app.stopped && unbound == app.unbound, "the count of containers", string(id))
		for _, g := range app.gangs {
			expect(members[g] == g.memberCounts && active[g] == g.active() && g.asks.Len() == int(g.parts.Total().Asks), "the count of gang members", string(id))
			charges = append(charges, g.holds.Audit(sums, &app.account)...)
		}
	}
	expect(surfaced == s.surfaced, "the count", "surfaced pods")
	return append(charges, s.claims.Devices().Charges()...), errors.Join(faults...)
}
