package scheduler

import (
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

var (
	seeds     = flag.Uint64("seeds", 60, "how many random histories to play")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first random history")
)

// TestRandomHistories plays histories with troubled nodes, late and repeated facts, edits and restarts.
// The scheduler is audited and its plan checked at every step, and more is checked whenever it has come to rest.
func TestRandomHistories(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := newHistory(t, seed)
			watch := &watcher{world: h.world}
			h.inspect = func(plan plans.Plan) {
				twin{h.world}.checkPlan(plan)
				watch.checkChanges(plan)
			}
			for range 2 {
				for range 60 {
					h.step()
				}
				h.calm()
				twin{h.world}.checkNoRoomIdles()
				twin{h.world}.checkNothingRunsTwice()
				h.checkNothingSleepsThrough()
				h.checkPreemptionHasEnded()
				h.checkRebuild()
			}
			h.checkAllEndsAtZero()
		})
	}
}

func TestEqualInputGivesEqualOutput(t *testing.T) {
	for seed := range uint64(5) {
		tell := func() []string {
			h := newHistory(t, seed)
			for range 150 {
				h.step()
			}
			return h.story
		}
		if diff := cmp.Diff(tell(), tell()); diff != "" {
			t.Fatalf("seed %d has two histories:\n%s", seed, diff)
		}
	}
}

// checkNothingSleepsThrough fails if an ask that is not being tried could be granted, or a cycle that no event
// called for decides anything. Either means that an event was missed. The twin judges the limits and the placer themselves.
func (h *history) checkNothingSleepsThrough() {
	for _, fact := range sorted(h.asks) {
		a := h.scheduler.workloads.Ask(fact.ID)
		p := h.scheduler.partitionFor(a.Application().Account())
		if p == nil || !p.pending.Has(a) {
			continue
		}
		unit := a.Unit()
		if v := p.reservations.Check(&unit); !v.Blocks() && !a.Locality().Waiting() {
			if found := p.placer.Place(&unit, p.reservations.Oldest(a).Holds()).Assignments; found != nil {
				report, _ := h.scheduler.ReportAsk(fact.ID)
				h.t.Fatalf("%s could be granted %s, and sleeps with %s", fact.ID, found[0].Node.Name(), describe(report.Wait))
			}
		}
	}
	for _, p := range h.scheduler.partitions {
		if p.nextCycle().IsZero() && p.reservations.Preempting() == 0 {
			decided := h.scheduler.workloads.Plan().Decisions()
			if p.preempt(p.pending.Leaves(), &h.scheduler.budgets); h.scheduler.workloads.Plan().Decisions() > decided {
				h.t.Fatalf("a cycle that nothing called for decides %+v", h.scheduler.Schedule(0))
			}
		}
	}
}

// checkRebuild fails unless a new scheduler comes to the same totals and progress, and touches no pod that runs.
func (h *history) checkRebuild() {
	// It is built a little earlier, since it cannot know for how long a node has been missing.
	now := h.now
	h.now = now.Add(-time.Minute)
	rebuilt := h.rebuilt()
	h.now = now
	rebuilt.SetTime(now)
	// Nothing stores that a hold was given up before its clean-up ran, so a new scheduler would try it again.
	for _, fact := range sorted(h.asks) {
		if h.scheduler.workloads.Ask(fact.ID).LostCleanupHold() {
			fact.CleanupHold = nil
			rebuilt.SetAsk(fact)
		}
	}
	// Reservations and back-offs are forgotten, so what they kept back may now preempt, at once if there is no notice.
	preempted := map[facts.AskID]bool{}
	for _, release := range rebuilt.Schedule(0).Releases {
		if pod := h.pods[release.Pod.UID]; release.Reason == plans.ReleasePreempted {
			preempted[pod.Ownership.Container.Ask] = true
		} else if pod.Phase == facts.PodRunning {
			h.t.Fatalf("a restart deletes %s as %s", pod.Name, release.Reason)
		}
	}
	if err := rebuilt.Audit(); err != nil {
		h.t.Fatal(err)
	}
	if diff := cmp.Diff(h.totals(h.scheduler, preempted), h.totals(rebuilt, preempted)); diff != "" {
		h.t.Fatalf("a rebuilt scheduler differs (-live +rebuilt):\n%s", diff)
	}
}

// totals describes every queue and node, and the progress of all asks but some.
func (h *history) totals(s *Scheduler, except map[facts.AskID]bool) map[string]string {
	totals := map[string]string{}
	// Nothing stores the node that is held for a delegated pod, so a new scheduler charges its queue only once it is bound.
	held := map[string]quota.Usage{}
	for _, pod := range h.pods {
		if c := s.workloads.ContainerOf(pod.UID); c != nil && c.Node() == nil && c.Ask().Application().InQueue() {
			var usage quota.Usage
			if usage.Used, _ = c.Quota(); pod.Ownership.Role == v1alpha1.RoleMaster {
				usage.Masters = usage.Used
			}
			account := c.Ask().Application().Account()
			for q := c.Ask().Application().Leaf(); q != nil; q = q.Parent() {
				where := q.Queue().Name() + " in " + q.Partition().Name()
				for _, key := range []string{where, where + " " + account.User().Name()} {
					held[key] = quota.Usage{Used: held[key].Used.Add(usage.Used), Masters: held[key].Masters.Add(usage.Masters)}
				}
			}
		}
	}
	for _, p := range s.partitions {
		for _, config := range s.quotas.Tree().Queues {
			q, where := s.quotas.Queue(config.Name).In(p.quota), config.Name+" in "+p.quota.Name()
			if usage := q.Usage().Sub(held[where]); !usage.Used.IsZero() {
				totals[where] = fmt.Sprint(usage.Used, usage.Masters)
			}
			for u := range q.Users() {
				if used := u.Used().Sub(held[where+" "+u.Name()].Used); !used.IsZero() {
					totals[where+" "+u.Name()] = used.String()
				}
			}
		}
	}
	for name := range h.nodes {
		totals[name] = fmt.Sprint(s.cluster.Node(name).FreeIgnoringHolds(), s.ReportNode(name))
	}
	for id, a := range h.asks {
		if r, _ := s.ReportAsk(id); a.Role == v1alpha1.RoleWorker && !except[id] {
			totals[string(id)] = fmt.Sprint(r.Counts, r.Running, r.Succeeded, r.Failed, r.Lost, r.Released, r.Retries)
		}
	}
	return totals
}

// checkPreemptionHasEnded fails if preemption goes on although nothing changes.
func (h *history) checkPreemptionHasEnded() {
	h.note("rest")
	h.pass(5 * time.Minute)
	// A waiter that has hoped for work to end by itself preempts late, but only once.
	for range 2 {
		h.note("rest")
		if h.pass(3 * time.Minute); !slices.ContainsFunc(h.log, func(line string) bool { return strings.Contains(line, "preempted") }) {
			return
		}
	}
	h.t.Fatalf("preemption goes on: %q", h.log)
}

// checkAllEndsAtZero takes everything away, and fails if the scheduler is left with anything.
func (h *history) checkAllEndsAtZero() {
	for _, id := range slices.Sorted(maps.Keys(h.apps)) {
		h.end(id)
		h.do("remove-app %s", id)
	}
	for _, pod := range sorted(h.pods) {
		if pod.Ownership == nil {
			h.delete(pod)
		}
	}
	h.calm()
	for _, name := range slices.Sorted(maps.Keys(h.nodes)) {
		h.do("remove-node %s", name)
	}
	for _, name := range slices.Sorted(maps.Keys(h.queues)) {
		h.do("remove-queue %s", name)
	}
	for _, object := range sorted(h.objects) {
		h.scheduler.RemoveObject(object)
	}
	h.do("tick 30m")
	s, root := h.scheduler, h.scheduler.quotas.Queue(v1alpha1.RootQueue).In(h.scheduler.partitions[0].quota)
	if len(h.pods) > 0 || len(s.QueueNames()) != 2 || len(s.partitions) != 1 || !root.Used().IsZero() || !h.wakeAt.IsZero() {
		h.t.Fatalf("%d pods, the queues %v and %d partitions are left, %v is used, and the scheduler wakes at %v", len(h.pods), s.QueueNames(), len(s.partitions), root.Used(), h.wakeAt)
	}
	if path := leak(reflect.ValueOf(s), map[uintptr]bool{}); path != "" {
		h.t.Fatalf("the scheduler still holds scheduler%s", path)
	}
}

// leak returns the path from a value to anything that belongs to one application, pod or node, or "".
func leak(v reflect.Value, seen map[uintptr]bool) (path string) {
	follow := func(step string, next reflect.Value) {
		if path == "" {
			if rest := leak(next, seen); rest != "" {
				path = step + rest
			}
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() || seen[v.Pointer()] {
			return ""
		}
		seen[v.Pointer()] = true
		if name := v.Type().Elem().String(); slices.Contains([]string{
			"workload.Application", "workload.Ask", "workload.Container", "workload.Gang", "capacity.Node", "quota.UserUsage",
			"quota.WorkerShape", "quota.workerNeed", "pending.class", "pending.queueEntry", "reservation.Reservation", "health.failedNode",
			"claims.watch", "volume.binding", "device.claim",
		}, name) {
			return ", a " + name
		}
		follow("", v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			// These two are caches with bounds of their own.
			if name := v.Type().Field(i).Name; name != "workerNodes" && name != "spare" {
				follow("."+name, v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			follow("[]", v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			follow("[key]", key)
			follow("[]", value)
		}
	}
	return path
}
