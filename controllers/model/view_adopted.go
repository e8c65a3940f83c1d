package model

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// observeAdopted adds to an application's view its workload, or the pods that its master has created.
func (a *application) observeAdopted(view *View) {
	m, w := a.model, a.workload
	switch {
	case w != nil:
		w.group.observe(view)
		view.Workload = lifecycle.ObservedWorkload{
			Summary: w.run.Summary(m.now), Priority: w.fact().Priority, Gang: w.gangStatus(), Stopped: w.stop == stopped, QuietUntil: w.quietUntil,
		}
		if lifecycle.KilledByBobbin(&a.object.Status) {
			view.Stops = w.stops()
		}
	case a.object.Spec.Workload != nil:
		view.Workload.Surplus = a.surplus
		if g := m.groups[pod.GroupIDOf(a.object)]; g != nil && slices.Contains(g.killed, a) {
			view.Workload.KeepsPodsWaiting = slices.ContainsFunc(g.sortedMembers(), func(p *member) bool { return p.killedWith == a })
		}
	case m.groups[a.id] != nil:
		m.groups[a.id].observe(view)
	}
}

// observe adds the group's live pods to a view that has the scheduler's report on its ID.
func (g *group) observe(view *View) {
	report, pods := &view.Report, &view.Adopted
	for _, id := range slices.Sorted(maps.Values(g.others)) {
		other, _ := g.model.Scheduler.ReportApplication(id)
		addReport(report, &other)
	}
	var waiting, stuck *member
	for _, p := range g.members {
		isMaster := p.Ownership.Role == v1alpha1.RoleMaster
		if p.killedWith != nil {
			continue
		}
		if p.leftWaiting() || !p.inRun && !g.byMaster {
			if report.Live = max(report.Live-1, 0); isMaster {
				report.LiveMasters = max(report.LiveMasters-1, 0)
			}
			continue
		}
		count := &pods.Counts.Starting
		switch {
		case p.Ownership.Ungranted:
			count, waiting = &pods.Counts.Pending, first(waiting, p)
		case p.Phase == facts.PodRunning:
			count, pods.AnyRuns = &pods.Counts.Running, true
		case p.WaitingReason != "" || p.Node == "":
			stuck = first(stuck, p)
		}
		if !isMaster {
			*count++
		}
	}
	for _, p := range []*member{waiting, stuck} {
		if p != nil && pods.Wait == nil {
			pods.Wait = p.wait()
		}
	}
}

// first returns the pod that ranks higher. The former may be nil.
func first(a, b *member) *member {
	if a == nil || compareRank(b.Observation, a.Observation) < 0 {
		return b
	}
	return a
}

// addReport adds to an application's report that of its pods in another partition.
func addReport(sum, other *reports.Application) {
	sum.Live, sum.LiveMasters, sum.Used = sum.Live+other.Live, sum.LiveMasters+other.LiveMasters, sum.Used.Add(other.Used)
	sum.Ran, sum.HeldNodes, sum.LostOn = sum.Ran || other.Ran, append(sum.HeldNodes, other.HeldNodes...), append(sum.LostOn, other.LostOn...)
	sum.RunTimes.WorkerSeconds = cmp.Or(sum.RunTimes.WorkerSeconds, other.RunTimes.WorkerSeconds)
	if sum.Move == nil {
		sum.Move = other.Move
	}
	for name, seconds := range other.Usage.ResourceSeconds {
		if sum.Usage.ResourceSeconds == nil {
			sum.Usage.ResourceSeconds = map[corev1.ResourceName]float64{}
		}
		sum.Usage.ResourceSeconds[name] += seconds
	}
}

// gangStatus sums up the workload's gangs. Once they have no pod, their minimum is the one that was stored.
func (w *workload) gangStatus() *v1alpha1.GangStatus {
	status := v1alpha1.GangStatus{}
	for _, in := range w.group.gangs {
		if in.state != gangDefined {
			continue
		}
		status.MinCount, status.Created = status.MinCount+in.size, status.Created+int32(len(in.members))
		for uid := range in.members {
			if w.group.members[uid].Phase == facts.PodRunning {
				status.Running++
			}
		}
	}
	if stored := w.stored.Status.Workload; status.MinCount == 0 && stored != nil && stored.Gang != nil {
		status.MinCount = stored.Gang.MinCount
	}
	if status.MinCount == 0 {
		return nil
	}
	w.gangsStarted = w.gangsStarted || status.Running >= status.MinCount
	status.Started = w.gangsStarted
	return &status
}
