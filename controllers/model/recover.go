package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// unrecordedFor is how lately a workload that has no pod left and no Application must have ended to get one. An earlier one may have expired.
const unrecordedFor = time.Hour

// Recover joins the adopted pods to their Applications, once the model has been given all that exists.
func (m *Model) Recover() {
	pods := slices.SortedFunc(maps.Values(m.early), compareRank)
	m.early = nil
	m.recallRunTimes()
	var stored, blank []*application
	for _, a := range m.byID {
		switch {
		case a.object.Spec.Workload == nil:
		case a.object.Status.State == "":
			blank = append(blank, a)
		default:
			stored = append(stored, a)
		}
	}
	// Finished runs come first, since they say which pods are not those of a later one.
	for _, a := range slices.SortedFunc(slices.Values(stored), compareRecords) {
		a.sync()
	}
	for _, o := range pods {
		if o.Phase != facts.PodStopped {
			m.setPod(o)
		}
	}
	ran := map[*gang]int{}
	for _, o := range pods {
		if o.Phase == facts.PodStopped && o.Adoption.Attempt == 0 {
			m.replay(o, ran)
		}
	}
	for _, a := range slices.SortedFunc(slices.Values(blank), compareRecords) {
		a.sync()
	}
	for _, id := range slices.Sorted(maps.Keys(m.groups)) {
		if g := m.groups[id]; g != nil && g.id == id && g.workload != nil {
			g.recoverGangs(ran)
			g.syncApplications()
			g.stale()
			g.dropIfOver()
		}
	}
}

// recallRunTimes tells the scheduler how long the containers of the Applications that are stored have run, the oldest first.
func (m *Model) recallRunTimes() {
	var ran []*application
	for _, a := range m.byID {
		if a.object.Status.RunTimes != (v1alpha1.RunTimes{}) {
			ran = append(ran, a)
		}
	}
	slices.SortFunc(ran, func(a, b *application) int {
		return cmp.Or(compareFinish(a, b), cmp.Compare(a.key.Namespace, b.key.Namespace))
	})
	for _, a := range ran {
		app := a.object
		m.Scheduler.Recall(facts.PastRun{Namespace: app.Namespace, Name: app.DisplayName(), User: app.Status.User, RunTimes: app.Status.RunTimes})
	}
}

func compareRecords(a, b *application) int {
	unfinished := func(a *application) int {
		if a.object.Status.State.Final() {
			return 0
		}
		return 1
	}
	return cmp.Or(unfinished(a)-unfinished(b), a.object.CreationTimestamp.Compare(b.object.CreationTimestamp.Time), cmp.Compare(a.key.String(), b.key.String()))
}

// replay gives a workload a pod that has stopped, unless that is of an earlier run. It counts in ran the members of gangs that ran.
func (m *Model) replay(o *pod.Observation, ran map[*gang]int) {
	id, g := o.Ownership.App, m.groups[o.Ownership.App]
	earlier := slices.ContainsFunc(m.history.byWorkload[id], func(a *application) bool {
		decided := lifecycle.CurrentAttempt(&a.object.Status).FinishTime
		return decided != nil && (!o.CreatedAt.After(decided.Time) || o.Adoption.Unique && (g == nil || g.workload == nil))
	})
	switch known := g != nil && g.workload != nil; {
	case earlier, !known && (o.Node == "" || o.Adoption.Lone || m.now.Sub(o.Exit.Time.Time) > unrecordedFor):
		return
	case known && g.workload.stored != nil && o.CreatedAt.Before(g.workload.run.Submitted()):
		return
	case known && !o.Adoption.Unique && g.workload.stored == nil && m.now.Sub(o.Exit.Time.Time) > unrecordedFor && o.CreatedAt.Before(g.workload.run.Submitted()):
		return
	}
	g = m.groupNamed(id, false)
	w := g.ensureWorkload(o)
	if w.head == nil || w.stored == nil && o.Ownership.Role == v1alpha1.RoleMaster && w.head.Ownership.Role != v1alpha1.RoleMaster {
		w.head, w.newest, w.grantedIn = o, cmp.Or(w.newest, o), cmp.Or(w.grantedIn, o.Adoption.GrantedQueue)
		w.partition = cmp.Or(w.partition, o.Adoption.Labels[v1alpha1.LabelPartition])
	}
	uncounted := w.run.Replay(o, m.now)
	g.watch(framework.RefTo(o.Namespace, o.Adoption.Controller))
	if member := o.Adoption.Gang; member != nil && o.Exit.Cause != v1alpha1.ExitRefused {
		ran[g.gangs[gangName(member)]]++
	}
	if uncounted {
		g.syncApplications()
		m.Scheduler.AddUsage(id, o.Pod)
	}
}

// recoverGangs tells the scheduler which gangs have been whole. It must not take them for ones that could never start, and roll them back.
// With no status to say so, as after an upgrade, it is enough that an earlier leader has let members run for long.
func (g *group) recoverGangs(ran map[*gang]int) {
	m, w := g.model, g.workload
	unrecorded := w.stored == nil || w.stored.Status.State == ""
	for _, name := range slices.Sorted(maps.Keys(g.gangs)) {
		in := g.gangs[name]
		for uid := range in.members {
			if p := g.members[uid]; p.Phase == facts.PodRunning {
				ran[in]++
				in.startedBefore = in.startedBefore || unrecorded && m.now.Sub(p.AdmittedAt) > 2*m.options.Scheduling.GangTimeout
			}
		}
		if in.startedBefore = in.startedBefore || w.gangsStarted || ran[in] >= int(in.size); in.startedBefore {
			m.syncGang(in)
			w.gangsStarted = true
		}
	}
}
