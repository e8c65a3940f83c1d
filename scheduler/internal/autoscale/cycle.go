package autoscale

import (
	"cmp"
	"sort"
	"time"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// cycle is one call of Plan.
type cycle struct {
	planner   *Planner
	apply     func(Decision)
	maxGrants int
	cutShort  bool
	notBefore time.Time // When the partition may next create pods.

	// forecast holds what is shown, so that the limits refuse whatever would be too much once that had started.
	forecast *quota.Forecast
	counted  map[*workload.Ask]int32 // How many units of each ask the forecast has.
}

// shownByMark reports whether an ask is shown by the reason on a pod that exists, and not by a launch.
func shownByMark(a *workload.Ask) bool {
	return (a.Adopted() || a.Gated()) && a.Route() == plans.Direct
}

func (c *cycle) mayMark() bool {
	return c.planner.pending.HasPods() && c.planner.shown.Len() < maxMarked
}

func (c *cycle) mayCreate() bool {
	p := c.planner
	if p.workloads.Surfaced() >= p.options.MaxSurfaced || !c.due(c.notBefore) {
		return false
	}
	spent := len(p.workloads.Plan().Grants) >= c.maxGrants
	c.cutShort = c.cutShort || spent
	return !spent
}

func (c *cycle) mayShow(a *workload.Ask) bool {
	if shownByMark(a) {
		return c.mayMark()
	}
	return !a.IsExternalMaster() && c.mayCreate()
}

// due reports whether a time has come, and if not asks for another cycle when it has.
func (c *cycle) due(at time.Time) bool {
	p := c.planner
	if !p.clock.Due(at) {
		p.nextAt = clock.Earlier(cmp.Or(p.nextAt, at), at)
	}
	return p.clock.Due(at)
}

// admit adds one more unit to the forecast if the limits allow, and reports whether they did.
func (c *cycle) admit(unit *workload.Unit) bool {
	request := c.planner.reservations.Request(unit)
	if request.Forecast = c.forecast; c.counted[unit.Lead] > 0 {
		request.Own = quota.Amount{} // Its reservation has covered the first.
	}
	if violation := unit.Check(&request); violation.Blocks() {
		return false
	}
	c.forecast.Add(request.Account, unit.Amount.Sub(request.Own))
	c.counted[unit.Lead]++
	return true
}

// recheck counts what an ask shows already, and takes back what is no longer within the limits.
func (c *cycle) recheck(a *workload.Ask) {
	p := c.planner
	pods, count := a.SurfacedContainers, a.Surfaced()
	shown, allowed := count, int32(0)
	if p.marked.Has(a) {
		shown++
	}
	if unit := a.Unit(); shown > 0 && a.Open() && a.Application().Eligible() && a.Shape() != nil && unit.Lead != nil && p.reservations.PreemptingFor(unit.Lead) == 0 {
		units, each := shown, int32(1)
		if unit.IsGang() {
			units, each = 1, shown
		}
		for admitted := true; admitted && c.counted[unit.Lead] < units; {
			admitted = c.admit(&unit)
		}
		allowed = c.counted[unit.Lead] * each
	}
	for container := range pods {
		if count--; count >= allowed {
			c.apply(Decision{Action: DeletePod, Container: container})
		}
	}
	if allowed == 0 && p.marked.Has(a) {
		p.marked.Delete(a)
		c.apply(Decision{Action: UpdateReason, Ask: a})
	}
	p.shown.Include(a, allowed > 0)
}

// show shows as much of an ask as the limits and the bounds allow.
func (c *cycle) show(a *workload.Ask) {
	p := c.planner
	waitsForLocality := p.pending.Isolated(a) && a.Locality().Any()
	if !p.pending.Has(a) || p.reservations.PreemptingFor(a) > 0 || waitsForLocality || !c.mayShow(a) {
		return
	}
	if !shownByMark(a) && !c.due(a.WaitingSince().Add(p.options.SurfaceAfter)) {
		return
	}
	unit := a.Unit()
	if unit.IsGang() {
		c.showGang(&unit)
		return
	}
	for _, ready := a.Demand(); c.counted[a] < ready && c.mayShow(a) && c.admit(&unit); {
		// The highest index is granted last, so its pod stays in sight while the others come and go.
		if index := highest(a.NotSurfaced()); index >= 0 {
			c.showOne(a, index)
		}
	}
}

func (c *cycle) showGang(unit *workload.Unit) {
	if unit.Count > maxGang || c.counted[unit.Lead] == 0 && !c.admit(unit) {
		return
	}
	for _, set := range unit.Members {
		left, hidden := set.Count-set.Ask.Surfaced(), set.Ask.NotSurfaced()
		if set.Ask.Route() == plans.Delegated {
			left, hidden = set.Count, set.Ask.Indexes().Open().Clone() // Autoscalers ignore a pod that is still gated.
		}
		for index := range hidden.All() {
			if left--; left < 0 {
				break
			}
			c.showOne(set.Ask, index)
		}
	}
	c.apply(Decision{Action: SyncGang})
}

func (c *cycle) showOne(a *workload.Ask, index int32) {
	switch p := c.planner; {
	case shownByMark(a):
		if !p.marked.Has(a) {
			c.apply(Decision{Action: UpdateReason, Ask: a})
		}
		p.marked.Insert(a)
		p.shown.Add(a)
	case a.Route() == plans.Delegated:
		c.apply(Decision{Action: Delegate, Ask: a, Index: index})
		p.createdAt = p.clock.Now()
	default:
		c.apply(Decision{Action: CreatePod, Ask: a, Index: index})
		p.shown.Add(a)
		p.createdAt = p.clock.Now()
	}
}

// highest returns the highest member of a set, or -1.
func highest(set indexes.Set) int32 {
	return int32(sort.Search(indexes.Limit, func(end int) bool { return set.Minus(indexes.Range(0, int32(end))).Empty() })) - 1
}
