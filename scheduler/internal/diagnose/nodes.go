package diagnose

import (
	"fmt"
	"strings"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const untilRoom = ". It starts when containers end or nodes are added"

// nodeWait says what keeps a unit that the limits allow off the nodes, or nil if it has not been tried yet.
func (p *Partition) nodeWait(unit *workload.Unit) *reports.Wait {
	a, request := unit.Lead, unit.Lead.Request()
	if p.Pending.Eligible(a) && a.Dirty() {
		return nil
	}
	for set := range unit.PodSets {
		if request := set.Ask.Request(); !p.Cluster.CouldHold(request) {
			return reports.Waitf(v1alpha1.ReasonNeverFits, "no node of partition %s could hold a container of %s even if it were empty: %s. It starts when such a node is added",
				request.Partition, withoutPods(request.Size), p.Cluster.Explain(request))
		}
	}
	hasRoom := p.Cluster.Best(request, nil) != nil
	switch {
	case hasRoom && p.Pending.Eligible(a):
		return reports.Waitf(v1alpha1.ReasonInLine, "there is room, and launches are going out in order%s", p.position(a))
	case hasRoom && !a.Topology().Binding() && (unit.Count == 1 || p.Pending.Isolated(a)):
		return p.ruleWait(a)
	}

	wait := p.roomWait(unit)
	if wait.Reason == v1alpha1.ReasonNoRoom {
		wait.Message += p.heldForOthers(unit) + whyNoPreemption(unit)
		if until := p.Reservations.SparedUntil(a); !until.IsZero() {
			wait.Message += " What it could preempt is spared until " + clockTime(until) + ", because it has only just started or other work is ending."
		}
	}
	return wait
}

// roomWait says how far the nodes are from having room.
func (p *Partition) roomWait(unit *workload.Unit) *reports.Wait {
	a, request := unit.Lead, unit.Lead.Request()
	var tx capacity.Txn
	defer tx.Rollback()
	tx.Remove(p.Reservations.Oldest(a).Holds()...)
	if short, bound := p.Placer.Shortfall(unit); bound {
		return p.topologyWait(unit, &short)
	}
	if unit.Count > 1 {
		return p.gangWait(unit)
	}
	if r, _ := p.Reservations.InTheWay(a); r != nil {
		return reports.Waitf(v1alpha1.ReasonNoRoom, "only held nodes have room for a container of %s%s%s", withoutPods(request.Size), p.held(a), p.position(a))
	}
	return reports.Waitf(v1alpha1.ReasonNoRoom, "no node has room for a container of %s: %s%s%s"+untilRoom,
		withoutPods(request.Size), p.Cluster.Explain(request), p.held(a), p.position(a))
}

// heldForOthers says whose hold keeps an ask off nodes that have room for it, and until when. It names no application of another namespace.
func (p *Partition) heldForOthers(unit *workload.Unit) string {
	r, nodes := p.Reservations.InTheWay(unit.Lead)
	if r == nil {
		return ""
	}
	holder := r.Ask().Application()
	whose := fmt.Sprintf("an application of user %q", holder.Fact().User)
	if holder.Fact().Namespace == unit.Lead.Application().Fact().Namespace {
		whose = "application " + holder.Fact().Name
	}
	text := fmt.Sprintf(" Free room on %s is held for %s in queue %s", reports.Plural(nodes, "node"), whose, holder.Leaf().Queue().Name())
	if r.Shown().IsZero() {
		return text + "."
	}
	if text += ", until about " + clockTime(r.Shown()) + "."; unit.Lead.Route() == plans.Delegated {
		return text
	}
	return text + " Work may use it if it is expected to end by then: the annotation " + v1alpha1.AnnotationExpectedDuration + " says how long it runs."
}

// whyNoPreemption names the resource that keeps a queue from taking back devices that it is guaranteed.
func whyNoPreemption(unit *workload.Unit) string {
	view, leaf, devices := unit.Lead.View(), unit.Lead.Application().Leaf(), unit.Amount.All.Extended()
	if devices.IsZero() || leaf.Policy().PreemptFor == v1alpha1.PreemptForNever {
		return ""
	}
	left := withoutPods(resource.Vector{}.Sub(view.Borrowed(leaf)))
	short, fits := withoutPods(unit.Amount.All).Fits(left)
	if fits || !devices.FitsIn(left) {
		return ""
	}
	return fmt.Sprintf(" Nothing is preempted for it: queue %s is guaranteed the %s, but it needs %s %s and has only %s of that guarantee left. Raise the queue's capacity of %s.",
		leaf.Queue().Name(), devices, resource.Format(short, unit.Amount.All.Get(short)), short, resource.Format(short, max(left.Get(short), 0)), short)
}

// clockTime writes a time to the minute, rounded up.
func clockTime(t time.Time) string {
	return t.Add(time.Minute - 1).UTC().Format("2006-01-02 15:04 MST")
}

// ruleWait says which rule keeps a container off the nodes that have room for it.
func (p *Partition) ruleWait(a *workload.Ask) *reports.Wait {
	request, filter := a.Request(), p.Placer.Filter(a)
	what, avoided := fmt.Sprintf("a container of %s", withoutPods(request.Size)), filter.Avoided()
	switch {
	case p.Cluster.Best(request, func(n *capacity.Node) bool { return !n.Paused() }) == nil:
		if n := p.Cluster.Best(request, (*capacity.Node).IsSetAside); n != nil {
			return reports.Waitf(v1alpha1.ReasonBackOff, "node %s has room for %s, but is set aside for a while because many applications have failed there", n.Name(), what)
		}
		return reports.Waitf(v1alpha1.ReasonBackOff, "every node with room for %s has just refused a pod, and is left alone for a while", what)
	case p.Cluster.Best(request, filter.AllowsClass) == nil:
		return reports.Waitf(v1alpha1.ReasonMasterShare, "on the nodes that have room, one more master would leave none where the workers of this application or another could run. It starts when another application ends, or a node is added")
	case len(avoided) > 0:
		return reports.Waitf(v1alpha1.ReasonNoRoom, "%s waits for room elsewhere than on %s, where the application has failed before", what, strings.Join(avoided[:min(len(avoided), 3)], ", "))
	case a.Locality().Any():
		return reports.Waitf(v1alpha1.ReasonLocality, "%s waits for the nodes that its locality asks for, though others have room. It starts when one of them has room or, unless it is strict, its waitSeconds are up", what)
	}
	return reports.Waitf(v1alpha1.ReasonNoRoom, "%s waits for a node that suits it%s", what, p.position(a))
}

func (p *Partition) gangWait(unit *workload.Unit) *reports.Wait {
	a, size, count := unit.Lead, unit.Lead.Request().Size, int64(unit.Count)
	var now, ever int64
	p.Cluster.AnySuitable(a.Request(), func(n *capacity.Node) bool {
		if size.FitsIn(n.Free()) {
			now += min(size.CountIn(n.Free()), count)
		}
		if ever < count {
			ever += min(size.CountIn(n.Available()), count)
		}
		return now >= count
	})
	switch {
	case (unit.Mixed() || now >= count || a.Sizing().Claims.OneNode() != "") && p.Pending.Why(a) != "":
		return reports.Waitf(v1alpha1.ReasonNoRoom, "the gang's %d members must start at once. Only %s%s%s"+untilRoom, count, p.Pending.Why(unit.Lead), p.held(a), p.position(a))
	case unit.Mixed() || now >= count:
		return reports.Waitf(v1alpha1.ReasonNoRoom, "the gang's %d members need %s at once, and do not all fit on the nodes%s%s"+untilRoom,
			count, withoutPods(unit.Amount.All), p.held(a), p.position(a))
	case ever < count:
		return reports.Waitf(v1alpha1.ReasonNeverFits, "the gang needs %d containers of %s at once, and only %d would fit on the nodes even if they were empty. It starts when nodes are added",
			count, withoutPods(size), ever)
	}
	return reports.Waitf(v1alpha1.ReasonNoRoom, "the gang needs %d containers of %s at once, and %d fit on the nodes%s%s"+untilRoom,
		count, withoutPods(size), now, p.held(a), p.position(a))
}

func (p *Partition) held(a *workload.Ask) string {
	switch holds := p.Reservations.Oldest(a).Holds(); len(holds) {
	case 0:
		return ""
	case 1:
		return ". Room is held for it on node " + holds[0].Node.Name() + " as it comes free"
	}
	return ". Room is held for it as it comes free"
}

// withoutPods leaves the count of pods out of a size, unless that is all there is.
func withoutPods(size resource.Vector) resource.Vector {
	if rest := size.With(resource.Pods, 0); !rest.IsZero() {
		return rest
	}
	return size
}
