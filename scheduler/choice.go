package scheduler

import (
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// An application that lists several partitions waits in one of them: the first that could ever hold it. Only there does it
// get a hold, or preempt. Whenever it could start in another sooner, or in one that it prefers as soon, it is moved there.

// choices remembers when the applications that wait were last compared with the other partitions.
type choices struct {
	due    bool
	budget clock.Budget
}

// choice is equal for applications that would choose alike.
type choice struct {
	class     *pending.Class
	user      *quota.UserUsage
	partition string
}

// choosePartition moves an application, whose first ask is about to be granted, if it should start elsewhere. It reports whether it has.
func (s *Scheduler) choosePartition(app *workload.Application, refused map[choice]bool) bool {
	a := app.FirstAsk()
	home := s.partitionFor(app.Account())
	if a == nil || !home.pending.Has(a) {
		return false
	}
	unit, listed := a.Unit(), app.Fact().Partitions
	target := slices.IndexFunc(listed, func(name string) bool {
		key := choice{home.pending.ClassOf(a), app.Account().User(), name}
		if refused[key] {
			return false
		}
		s.choices.budget.Spend(s.clock, 16*int(unit.Count))
		starts := s.couldStart(&unit, home, name)
		if refused != nil && !starts && a.Role() != v1alpha1.RoleMaster {
			refused[key] = true
		}
		return starts
	})
	if target < 0 && home.reservations.PreemptingFor(a) == 0 {
		target = slices.IndexFunc(listed, func(name string) bool {
			request, known := s.quotas.Elsewhere(unit.Request(), name)
			return known && request.CouldEverPass() && s.placer.In(name).CouldEverHold(&unit)
		})
	}
	if target < 0 || listed[target] == home.quota.Name() {
		return false
	}
	app.MoveTo(listed[target])
	s.workloads.Sync()
	return true
}

// couldStart reports whether the limits and the nodes of a partition would take a unit now, and after it a master's first workers.
func (s *Scheduler) couldStart(unit *workload.Unit, home *partition, name string) bool {
	request, own := home.reservations.Request(unit), home.reservations.Newest(unit.Lead).Holds()
	if name != home.quota.Name() {
		var known bool
		if request, known = s.quotas.Elsewhere(unit.Request(), name); !known {
			return false
		}
	}
	violation := request.CheckResources()
	return !violation.Blocks() && s.placer.In(name).CouldStart(unit, own)
}

// movePartitions tries the applications that wait in the other partitions that they list, once those have served their own.
func (s *Scheduler) movePartitions(maxGrants int) {
	if !s.choices.due || !s.workloads.AnyUndecided() || len(s.workloads.Plan().Grants) >= maxGrants || !s.choices.budget.Await(s.clock) {
		return
	}
	s.choices.due = false
	refused := map[choice]bool{}
	for app := range s.workloads.Undecided() {
		if s.choices.budget.Spend(s.clock, 1); len(s.workloads.Plan().Grants) >= maxGrants {
			s.choices.due = true
			return
		}
		if s.choosePartition(app, refused) {
			s.grant(maxGrants)
		}
	}
}
