package workload

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// MaxUnbound is how many pods of one application may be with a kube-scheduler at once, not counting a gang.
const MaxUnbound = 512

// Unit is what is scheduled in one step: one container, or all the members that a gang lacks.
type Unit struct {
	// Lead is the ask that waits in the scheduling queue for the unit.
	Lead *Ask
	// Members is nil unless the unit is a gang's, or has a topology. The largest come first.
	Members []PodSet
	Count   int32
	Amount  quota.Amount
}

// PodSet is some containers of one ask.
type PodSet struct {
	Ask   *Ask
	Count int32
}

// Schedulable reports whether the ask belongs in the scheduling queue. Of a gang that lacks members, only one ask does.
func (a *Ask) Schedulable() bool {
	return a.demand.ready > 0 && (!a.gang.Incomplete() || a.gang.unit.Lead == a)
}

// Unit returns what would be granted next for the ask. It has no Lead if that is a gang with too few members ready.
func (a *Ask) Unit() Unit {
	switch g := a.gang; {
	case !g.Incomplete() && a.fact.Topology != nil:
		return Unit{Lead: a, Members: []PodSet{{a, 1}}, Count: 1, Amount: a.Amount(1)}
	case !g.Incomplete():
		return Unit{Lead: a, Count: 1, Amount: a.Amount(1)}
	case g.unit.Lead == nil && a.AwaitsLaunch():
		// Its members are not ready only because pods that were just created have not been seen.
		return Unit{Lead: a, Members: []PodSet{{a, g.Lacks()}}, Count: g.Lacks(), Amount: a.Amount(g.Lacks())}
	default:
		return g.unit
	}
}

// Amount returns the quota for so many of the ask's containers.
func (a *Ask) Amount(count int32) quota.Amount { return a.amount(count, nil) }

// amount counts a claim that they share once, and not at all if it is among those that are counted already, to which it adds it.
func (a *Ask) amount(count int32, counted sets.Set[string]) quota.Amount {
	amount := quota.Amount{All: a.sizing.Quota}
	if count != 1 {
		amount.All = amount.All.Times(int64(count))
	}
	if a.sizing.Claims != nil {
		amount.All = amount.All.Sub(a.sizing.Claims.SharedQuota(count, counted))
	}
	if a.fact.Role == v1alpha1.RoleMaster {
		amount.Masters = amount.All
	}
	return amount
}

// IsGang reports whether the unit is planned as a gang is.
func (u *Unit) IsGang() bool { return u.Members != nil }

// PodSets yields the unit's containers.
func (u *Unit) PodSets(yield func(PodSet) bool) {
	if !u.IsGang() {
		yield(PodSet{u.Lead, 1})
	}
	for _, set := range u.Members {
		if !yield(set) {
			return
		}
	}
}

// Sets lists what PodSets yields.
func (u *Unit) Sets() []PodSet { return slices.Collect(u.PodSets) }

// Mixed reports whether the unit has several kinds of container.
func (u *Unit) Mixed() bool {
	return slices.ContainsFunc(u.Members, func(set PodSet) bool {
		return set.Ask.sizing.Signature != u.Lead.sizing.Signature || set.Ask.fact.Role != u.Lead.fact.Role ||
			!ptr.Equal(set.Ask.fact.Topology, u.Lead.fact.Topology)
	})
}

// FitsIn reports whether some room on the nodes has all that the unit's pods request. It leaves out the devices of their claims, which they may share.
func (u *Unit) FitsIn(room resource.Vector) bool {
	var size resource.Vector
	for set := range u.PodSets {
		each := set.Ask.sizing.Size
		if set.Ask.sizing.Claims != nil {
			each = each.Sub(each.Extended())
		}
		size = size.Add(each.Times(int64(set.Count)))
	}
	return size.FitsIn(room)
}

// MayPreempt reports whether every member of the unit may.
func (u *Unit) MayPreempt() bool {
	for set := range u.PodSets {
		if !set.Ask.MayPreempt() {
			return false
		}
	}
	return true
}

// UncountedClass names a device class that the unit claims and that cannot be counted, or is empty.
func (u *Unit) UncountedClass() string {
	for set := range u.PodSets {
		if _, class := set.Ask.sizing.Claims.Devices(); class != "" {
			return class
		}
	}
	return ""
}

// Request returns the quota that the unit wants.
func (u *Unit) Request() quota.Request {
	a := u.Lead
	return quota.Request{Account: &a.app.account, Ask: a.fact.ID, Amount: u.Amount, Constraints: a.sizing.Request.Constraints, Adopted: a.fact.Adopted}
}

// Check returns the first limit that the unit's request would pass. The queue's own limit
// comes last, because it is the only one that preemption can lift.
func (u *Unit) Check(r *quota.Request) quota.Violation {
	a := u.Lead
	if a.HasCleanupHold() {
		return quota.Violation{}
	}
	if a.fact.Role != v1alpha1.RoleCleanup {
		if v := r.CheckRunning(); v.Blocks() || a.IsExternalMaster() {
			return v
		}
	}
	if v := u.checkBackoff(r); v.Blocks() {
		return v
	}
	if v := u.checkDelegation(r); v.Blocks() {
		return v
	}
	if v := r.CheckMasters(); v.Blocks() {
		return v
	}
	return r.CheckResources()
}

func (u *Unit) checkDelegation(r *quota.Request) quota.Violation {
	a, leaf := u.Lead, u.Lead.app.Leaf()
	if u.UncountedClass() != "" {
		if v := r.CheckUncounted(); v.Blocks() {
			return v
		}
	}
	if a.app.unbound >= MaxUnbound && a.Route() == plans.Delegated && a.fact.Role != v1alpha1.RoleCleanup && !u.IsGang() {
		return quota.Violation{Kind: quota.UnboundPods, Queue: leaf.Queue(), Taken: int64(a.app.unbound)}
	}
	return quota.Violation{}
}
