// Package timetable says when waiting work is expected to start. It only informs: no decision rests on it.
//
// It gives each waiting unit, in order, the first time at which the partition and its queues' limits have its amount free for as
// long as it is expected to run. It counts amounts and not nodes, and cannot know what will be submitted meanwhile.
package timetable

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// maxAsks is how many of a partition's waiting asks get a time, if the budget lasts.
const maxAsks = 5000

// Timetable is the expected starts in one partition. It is made when one is asked for.
type Timetable struct {
	in           reservation.Inputs
	reservations *reservation.Set

	starts  map[facts.AppID]reports.Start
	current bool
	madeAt  time.Time
	budget  clock.Budget
}

// New returns an empty timetable.
func New(in reservation.Inputs, reservations *reservation.Set) *Timetable {
	return &Timetable{in: in, reservations: reservations}
}

// Outdate says that something has changed in the partition.
func (t *Timetable) Outdate() { t.current = false }

// Start returns when an application is expected to be granted its next unit, unless workers of it run already.
func (t *Timetable) Start(app *workload.Application) reports.Start {
	if usage := app.Account().Usage(); !usage.Staying().FitsIn(usage.Masters) || !t.in.Pending.HasApplication(app) {
		return reports.Start{}
	}
	if now := t.in.Clock.Now(); (!t.current || now.Sub(t.madeAt) > time.Minute) && t.budget.Available(t.in.Clock) {
		d := draft{Timetable: t, partition: t.in.Pending.Partition(), profiles: map[*quota.QueueUsage]*profile{}, classFrom: map[*pending.Class]time.Duration{}}
		d.onTheirNodes = sets.New[*pending.Class]()
		t.starts, t.current, t.madeAt = map[facts.AppID]reports.Start{}, true, now
		d.make()
		t.budget.Spend(t.in.Clock, d.steps)
	}
	return t.starts[app.ID()]
}

// draft is the making of a timetable.
type draft struct {
	*Timetable
	partition *quota.Partition
	profiles  map[*quota.QueueUsage]*profile
	// classFrom is where the latest gang or container of each class went. Searching from there keeps a long queue of like ones cheap.
	classFrom    map[*pending.Class]time.Duration
	onTheirNodes sets.Set[*pending.Class]
	leaves       int
	steps        int
}

func (d *draft) make() {
	asks := d.inOrder()
	for _, a := range asks {
		for q := a.Application().Leaf(); q != nil && d.profiles[q] == nil; q = q.Parent() {
			if limit := d.partition.Whole().Limit(q); q.Parent() == nil || !limit.IsUnlimited() {
				d.profiles[q] = newProfile(limit.Cap(d.partition.Available()).Sub(q.Used()))
			}
		}
	}
	d.addRunning()
	for most := d.steps + 2*clock.StepsPerSecond; len(asks) > 0 && d.steps < most; asks = asks[1:] {
		d.place(asks[0])
	}
}

// inOrder returns the asks that have a reservation, and then the others, with each leaf served in proportion to its guarantee.
func (d *draft) inOrder() (asks []*workload.Ask) {
	type turn struct {
		ask    *workload.Ask
		served float64
	}
	var turns []turn
	leaves := d.in.Pending.Leaves()
	d.leaves = len(leaves)
	for _, leaf := range leaves {
		list, steps := d.in.Pending.List(leaf, 2*max(maxAsks/len(leaves), 1), func(a *workload.Ask) bool { return !a.IsExternalMaster() })
		pending.Sort(list)
		var served float64
		for _, waiting := range list {
			if d.reservations.Oldest(waiting.Ask) != nil {
				asks = append(asks, waiting.Ask)
			} else if turns = append(turns, turn{waiting.Ask, served}); len(leaves) > 1 {
				served += waiting.Ask.Work() / max(leaf.Weight(), 1e-6)
			}
		}
		d.steps += 4 * steps
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.served, b.served) })
	for _, next := range turns {
		asks = append(asks, next.ask)
	}
	return asks
}

func (d *draft) addRunning() {
	now := d.in.Clock.Now()
	for leaf := range d.partition.Leaves {
		profiles := d.profilesOf(leaf)
		for app := range d.in.Workloads.ApplicationsIn(leaf.Queue()) {
			if d.steps++; app.Leaf() != leaf {
				continue
			}
			for c := range app.Containers() {
				if d.steps++; !c.Predictable() {
					continue
				}
				charged, _ := c.Quota()
				left := c.LikelyEnd().Sub(now)
				for _, p := range profiles {
					p.giveBack(left, charged, c.Expected().Basis)
				}
			}
		}
	}
	for _, p := range d.profiles {
		p.finish()
	}
}

func (d *draft) profilesOf(leaf *quota.QueueUsage) (profiles []*profile) {
	for q := leaf; q != nil; q = q.Parent() {
		if p := d.profiles[q]; p != nil {
			profiles = append(profiles, p)
		}
	}
	return profiles
}

// place gives an ask's next unit its start, and takes from then on what the whole ask will use.
func (d *draft) place(a *workload.Ask) {
	now, unit, class := d.in.Clock.Now(), a.Unit(), d.in.Pending.ClassOf(a)
	profiles, expected, own := d.profilesOf(a.Application().Leaf()), unit.Expected(), d.reservations.Oldest(a)
	start, found := d.earliest(profiles, max(d.classFrom[class], a.BackingOffUntil().Sub(now)), expected.Likely, &unit)
	if !found || start.from > facts.LongestTime {
		return
	}
	shown := reports.Start{At: now.Add(start.from), Basis: start.basis.Shown()}
	switch spared := d.reservations.SparedUntil(a); {
	case own != nil && own.Reason() != reservation.Starvation:
		shown = reports.Start{At: clock.Later(own.At(), now), Basis: v1alpha1.BasisPreemption}
	case spared.After(now) && spared.Before(shown.At):
		shown = reports.Start{At: spared, Basis: v1alpha1.BasisPreemption}
	case start.from == 0 && !d.in.Pending.Eligible(a):
		shown = d.onNodes(&unit, class)
	}
	if earlier, listed := d.starts[a.Application().ID()]; !shown.At.IsZero() && (!listed || shown.At.Before(earlier.At)) {
		d.starts[a.Application().ID()] = shown
	}
	amount, length := d.extent(a, &unit, expected.Likely)
	if len(profiles) == 1 && a.BackingOffUntil().IsZero() {
		d.classFrom[class] = start.from
	}
	for _, p := range profiles {
		p.take(max(shown.At.Sub(now), 0), length, amount, expected.Basis, &d.steps)
	}
}

// onNodes returns the start of a unit whose amount is free, but not on the nodes that it needs. Only the first of a class gets one.
func (d *draft) onNodes(unit *workload.Unit, class *pending.Class) reports.Start {
	if d.onTheirNodes.Has(class) {
		return reports.Start{}
	}
	d.onTheirNodes.Insert(class)
	plan := d.reservations.Earliest(unit)
	if d.steps += plan.Steps; plan.Assignments == nil || plan.Basis == 0 {
		return reports.Start{}
	}
	return reports.Start{At: plan.At, Basis: plan.Basis.Shown()}
}

// earliest returns the first time, from one on, that suits every profile.
func (d *draft) earliest(profiles []*profile, from, length time.Duration, unit *workload.Unit) (start step, found bool) {
	start.from = max(from, 0)
	for agreed, i := 0, 0; agreed < len(profiles); agreed, i = agreed+1, (i+1)%len(profiles) {
		next, found := profiles[i].earliest(start.from, length, unit.Amount.All, &d.steps)
		if !found {
			return start, false
		}
		if next.from > start.from {
			agreed = 0
		}
		start.from, start.basis = next.from, max(start.basis, next.basis)
	}
	return start, true
}

// extent returns what all of an ask is expected to use, and for how long. Its containers run in waves, each as wide as its queue can expect.
func (d *draft) extent(a *workload.Ask, unit *workload.Unit, each time.Duration) (resource.Vector, time.Duration) {
	_, ready := a.Demand()
	if ready <= unit.Count {
		return unit.Amount.All, each
	}
	leaf, one := a.Application().Leaf(), a.Amount(1).All
	room := d.partition.Whole().Limit(leaf).Cap(d.partition.Available())
	if d.leaves > 1 {
		room = leaf.Guaranteed()
	}
	width := max(min(int64(ready), one.CountIn(room)), int64(unit.Count))
	waves := (int64(ready) + width - 1) / width
	return one.Times(width), each * time.Duration(min(waves, int64(facts.LongestTime/each)))
}
