package scheduler

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// twin answers questions about a world the naive way, by adding up its pods each time. It
// takes from the scheduler only which queue an application is in, that queue's figures, and holds.
type twin struct{ *world }

func (w twin) sum(counts func(*facts.Pod) bool) (sum resource.Vector) {
	for _, pod := range w.pods {
		if pod.Phase != facts.PodStopped && counts(pod) {
			sum = sum.Add(pod.Size)
		}
	}
	return sum
}

func (w twin) free(name string) resource.Vector {
	size, _ := resource.FromList(w.nodes[name].Status.Allocatable)
	if slice, exists := w.objects[keyOf(&resourcev1.ResourceSlice{ObjectMeta: named(name)})]; exists && size.Get(gpu) == 0 {
		size = size.With(gpu, resource.Device*int64(len(slice.(*resourcev1.ResourceSlice).Spec.Devices)))
	}
	return size.Sub(w.sum(func(pod *facts.Pod) bool { return pod.Node == name }))
}

// used adds up the granted pods in a queue and below it that are certain to be charged, on the nodes that pass a test.
func (w twin) used(q *quota.QueueUsage, counts func(*facts.Pod, *workload.Application) bool) resource.Vector {
	return w.sum(func(pod *facts.Pod) bool {
		if pod.Ownership == nil || pod.Ownership.Ungranted || !pod.DeletionTimestamp.IsZero() || pod.Node != "" && !w.inTouch(pod.Node) {
			return false
		}
		if c := w.scheduler.workloads.ContainerOf(pod.UID); c != nil && (c.Lost() || c.Unplaced()) {
			return false
		}
		app := w.scheduler.workloads.Application(pod.Ownership.App)
		return app != nil && app.InQueue() && app.Leaf().Partition() == q.Partition() &&
			strings.HasPrefix(app.Leaf().Queue().Name()+".", q.Queue().Name()+".") && (counts == nil || counts(pod, app))
	})
}

func (w twin) inTouch(name string) bool {
	return w.nodes[name] != nil && w.nodes[name].Status.Conditions[0].Status == corev1.ConditionTrue
}

func (w twin) inService(name string) bool {
	return w.inTouch(name) && !w.nodes[name].Spec.Unschedulable
}

// checkPlan fails if a plan overfills a node or a queue, splits a gang, or deletes what it must not.
func (w twin) checkPlan(plan plans.Plan) {
	onNode, inQueue, ofGang := map[string]resource.Vector{}, map[*quota.QueueUsage]resource.Vector{}, map[*workload.Gang]bool{}
	for _, grant := range plan.Grants {
		a := w.scheduler.workloads.Ask(grant.Container.Ask)
		c := w.scheduler.workloads.Container(grant.Container)
		if grant.Route == plans.Surfaced || c != nil && c.Unplaced() {
			continue
		}
		if grant.Node != "" && !grant.Unbound && grant.Pod != nil {
			w.checkClaimsAreReady(grant)
		}
		size := a.Shape().Size.Add(grant.Padding)
		if grant.Pod != nil && w.pods[grant.Pod.UID] != nil {
			size = w.pods[grant.Pod.UID].Size
		}
		if name := grant.Node; name != "" {
			if onNode[name] = onNode[name].Add(size); !w.inService(name) || !size.FitsIn(w.free(name).Sub(onNode[name]).Add(size)) {
				w.t.Fatalf("%s does not fit on %s, which has %s free", nameOf(grant.Container), name, w.free(name))
			}
		}
		// A limit that is lowered between a launch's two writes does not take its grant back.
		charged := w.granted.Has(grant.Container)
		for q := a.Application().Leaf(); q != nil && grant.Role != v1alpha1.RoleCleanup && !charged; q = q.Parent() {
			if name, ok := q.Partition().Whole().Limit(q).Allows(w.used(q, nil).Add(inQueue[q]), size); !ok {
				w.t.Fatalf("%s takes %s past its limit of %s", nameOf(grant.Container), q.Queue().Name(), name)
			}
			inQueue[q] = inQueue[q].Add(size)
		}
		if g := a.Gang(); g != nil && !ofGang[g] {
			if ofGang[g] = true; g.Lacks() > 0 {
				w.t.Fatalf("%s is granted, and its gang still lacks %d of %d", nameOf(grant.Container), g.Lacks(), g.Min())
			}
		}
	}
	for _, release := range plan.Releases {
		w.checkRelease(release)
	}
	w.granted = sets.New[facts.ContainerID]()
	for _, grant := range plan.Grants {
		if grant.Unbound {
			w.granted.Insert(grant.Container)
		}
	}
	for uid, pod := range w.pods {
		if c := w.scheduler.workloads.ContainerOf(uid); c != nil && c.Granted() {
			w.granted.Insert(pod.Ownership.Container)
		}
	}
}

// checkClaimsAreReady fails if a pod is bound before its volumes are, or without devices of its node that no other claim has.
func (w twin) checkClaimsAreReady(grant plans.Grant) {
	pod := w.pods[grant.Pod.UID]
	if pod == nil || pod.Phase == facts.PodStopped || !pod.DeletionTimestamp.IsZero() || pod.Footprint.Claims == nil {
		return
	}
	for _, volume := range pod.Footprint.Volumes() {
		claim := copyOf(w.world, &corev1.PersistentVolumeClaim{ObjectMeta: named(volume.Name)})
		if claim.Spec.VolumeName == "" {
			w.t.Fatalf("%s is bound before claim %s is", pod.Name, claim.Name)
		}
		reach := copyOf(w.world, &corev1.PersistentVolume{ObjectMeta: named(claim.Spec.VolumeName)}).Spec.NodeAffinity.Required
		if reaches, _ := helpers.MatchNodeSelectorTerms(w.nodes[grant.Node], reach); !reaches {
			w.t.Fatalf("%s is bound to %s, which cannot reach claim %s", pod.Name, grant.Node, claim.Name)
		}
	}
	reserved, holders := 0, map[string]string{}
	for _, object := range w.objects {
		claim, is := object.(*resourcev1.ResourceClaim)
		if !is || claim.Status.Allocation == nil {
			continue
		}
		for _, result := range claim.Status.Allocation.Devices.Results {
			device := result.Pool + "/" + result.Device
			if holders[device] != "" {
				w.t.Fatalf("%s is allocated to both %s and %s", device, holders[device], claim.Name)
			}
			holders[device] = claim.Name
		}
		isPod := func(consumer resourcev1.ResourceClaimConsumerReference) bool { return consumer.UID == pod.UID }
		if claim.Status.Allocation.Devices.Results[0].Pool == grant.Node && slices.ContainsFunc(claim.Status.ReservedFor, isPod) {
			reserved++
		}
	}
	if reserved < len(pod.Footprint.Claims.Devices) {
		w.t.Fatalf("%s is bound to %s with %d of its %d resource claims", pod.Name, grant.Node, reserved, len(pod.Footprint.Claims.Devices))
	}
}

func (w twin) checkRelease(release plans.Release) {
	pod := w.pods[release.Pod.UID]
	if pod == nil {
		return
	}
	if pod.Ownership == nil || pod.Ownership.Adopted && release.Reason != plans.ReleasePreempted && release.Reason != plans.ReleaseRolledBack {
		w.t.Fatalf("%s is not ours to delete as %s", pod.Name, release.Reason)
	}
	a, exists := w.asks[pod.Ownership.Container.Ask]
	if release.Reason == plans.ReleaseFinished && exists && a.Mode != facts.Closed && pod.Exit.Cause == v1alpha1.ExitSucceeded && !a.Stored.Finished(pod.Ownership.Container.Index) {
		w.t.Fatalf("%s is deleted before its success is stored", pod.Name)
	}
}

// watcher fails if a report comes to differ and no plan says so.
type watcher struct {
	*world
	of   *Scheduler
	seen map[plans.Change]string
}

func (w *watcher) checkChanges(plan plans.Plan) {
	if w.of != w.scheduler {
		w.of, w.seen = w.scheduler, map[plans.Change]string{}
	}
	told := map[plans.Change]bool{}
	for _, change := range plan.Changes {
		told[plans.Change{App: change.App}], told[plans.Change{App: change.App, Ask: change.Ask}] = true, true
	}
	compare := func(key plans.Change, fields ...any) {
		before, seen := w.seen[key]
		if w.seen[key] = fmt.Sprintln(fields...); seen && before != w.seen[key] && !told[key] {
			w.t.Fatalf("%v went from %q to %q unannounced", key, before, w.seen[key])
		}
	}
	for id := range w.apps {
		r, _ := w.scheduler.ReportApplication(id)
		compare(plans.Change{App: id}, r.Queue, r.Started, r.Ran, r.Live, r.LiveMasters, r.Finished, r.CleanupNode, r.LostOn, r.Used)
	}
	for id, a := range w.asks {
		r, _ := w.scheduler.ReportAsk(id)
		compare(plans.Change{App: a.App, Ask: id}, r.Running, r.Succeeded, r.Failed, r.Lost, r.Released, r.Retries, r.GangStarted, r.Noticed, r.Draining, r.Node, len(r.Exits))
	}
}

// checkNoRoomIdles fails if plain workers, or a gang of them, wait although every limit allows them and nodes have room that nobody holds.
func (w twin) checkNoRoomIdles() {
	for _, fact := range sorted(w.asks) {
		report, _ := w.scheduler.ReportAsk(fact.ID)
		a := w.scheduler.workloads.Ask(fact.ID)
		if report.Counts.Pending == 0 || fact.Mode != facts.Open || w.apps[fact.App].Finished {
			continue
		}
		if report.Wait == nil || report.Wait.Message == "" {
			w.t.Fatalf("%s waits without a reason", fact.ID)
		}
		// The members of an adopted gang are asks of their own, which may differ or not exist yet.
		plain := fact.Role == v1alpha1.RoleWorker && fact.Locality == nil && fact.Items == nil && !fact.Topology.Binding() && !fact.AfterMaster && (fact.Gang.Min == 0 || !fact.Adopted)
		count := int64(max(a.Gang().Lacks(), 1))
		if !plain || w.templates[fact.ID] != nil || !a.Application().InQueue() || fact.Shape.Constraints.Delegated() != "" || !w.allowed(a, a.Request().Size.Times(count)) {
			continue
		}
		for name := range w.nodes {
			n := w.scheduler.cluster.Node(name)
			if w.scheduler.health.FailedOn(a, n) && (count > 1 || strings.Contains(report.Wait.Message, "has failed before")) {
				continue
			}
			room := w.free(name).Sub(n.Charged(capacity.HoldForWaiting)).Sub(n.Charged(capacity.HoldForDelegate)).Sub(n.Charged(capacity.HoldForCleanup))
			if !n.Check(a.Request(), room).OK() {
				continue
			}
			places := a.Request().Size.CountIn(room)
			if fact.Shape.Constraints.Footprint().Conflicts() {
				places = 1
			}
			if count -= places; count <= 0 {
				w.t.Fatalf("%s would fit, on %s among others, and waits with %s", fact.ID, name, describe(report.Wait))
			}
		}
	}
}

// allowed reports whether no limit could be what keeps an ask from having some quota.
func (w twin) allowed(a *workload.Ask, wanted resource.Vector) bool {
	user, ok := a.Application().Account().User(), true
	for _, v := range a.View().WithWhole() {
		outside := func(pod *facts.Pod, _ *workload.Application) bool {
			return !v.Includes(w.scheduler.cluster.Node(pod.Node).Taints())
		}
		within := func(limit resource.Limit, usage quota.Usage, elsewhere resource.Vector) bool {
			_, within := limit.Allows(usage.Used.Add(usage.Reserved.All).Sub(elsewhere), wanted)
			return within
		}
		ok = ok && within(v.UserLimit(user), user.Usage(), w.used(user.Leaf(), func(pod *facts.Pod, app *workload.Application) bool {
			return app.Account().User() == user && outside(pod, app)
		}))
		for q := user.Leaf(); q != nil; q = q.Parent() {
			usage := q.Usage()
			if first := w.scheduler.workloads.Ask(q.KeptFor()); first != nil {
				usage.Reserved = usage.Reserved.Add(first.Unit().Amount)
			}
			unlimited := min(q.Policy().MaxRunningApplications, q.Policy().MaxRunningApplicationsPerUser) > int32(len(w.apps))
			ok = ok && within(v.Limit(q), usage, w.used(q, outside)) && (a.Application().Started() || unlimited)
		}
	}
	return ok
}

// checkNothingRunsTwice fails if an index has two pods that are meant to go on.
func (w twin) checkNothingRunsTwice() {
	var seen []facts.ContainerID
	for _, pod := range w.pods {
		if pod.Ownership != nil && pod.Phase != facts.PodStopped && pod.DeletionTimestamp.IsZero() {
			id := pod.Ownership.Container
			if id.Try = 0; slices.Contains(seen, id) {
				w.t.Fatalf("%s runs twice", nameOf(id))
			}
			seen = append(seen, id)
		}
	}
}
