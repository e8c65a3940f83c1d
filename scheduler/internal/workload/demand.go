package workload

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/gang"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// MaxUnrecorded is how many outcomes of one ask may wait to be stored before its launches pause.
const MaxUnrecorded = 2048

// demand is what an ask adds to the totals of what is wanted. The last one that was applied is kept.
type demand struct {
	leaf    *quota.QueueUsage
	size    resource.Vector
	pending int32 // Containers that it wants and has not got.
	ready   int32 // Those of them that wait only for nodes and limits.

	gang      *Gang
	part      *gang.Part
	remaining int32 // Containers that have yet to finish.
}

// NotReady is a reason for waiting that lies with one ask alone. Such an ask is not in the scheduling queue.
type NotReady uint8

// The reasons, in the order in which they are checked. Package diagnose has a sentence for each.
const (
	IsReady NotReady = iota
	NotAccepted
	ShapeUnknown
	TemplateInvalid
	TooLarge
	TopologyDelegated
	NeedsWebhook
	OtherPartition
	MasterNotStarted
	ClaimNotReady
	CleanupHoldInUse
	OverResourceQuota
	NamespaceThrottled
	PodRefused
	LaunchUnseen
	GangBackingOff
	OutcomesUnrecorded
	TooFragmented
	SchedulingGated
	// NotSynced says that the store has facts about the ask which it has not worked through yet.
	NotSynced
)

// NotReady returns why the ask cannot be scheduled, and for some reasons what the API server or a limit said.
func (a *Ask) NotReady() (reason NotReady, detail string) {
	l := &a.launches
	switch {
	case !a.app.Eligible():
		return NotAccepted, ""
	case !a.sized:
		return NotSynced, ""
	case a.fact.Shape == nil:
		return ShapeUnknown, ""
	case l.invalid:
		return TemplateInvalid, l.refusal
	case a.sizing.TooLarge != nil:
		return TooLarge, a.sizing.TooLarge.Error()
	case a.fact.Topology != nil && a.Route() == plans.Delegated:
		return TopologyDelegated, cmp.Or(a.fact.Shape.Constraints.Delegated(), "it was rerouted when it was created")
	case a.fact.Adopted && a.fact.Shape.Delegated() && !rerouted(a):
		return NeedsWebhook, a.fact.Shape.Constraints.Delegated()
	case a.fact.Partition != "" && a.fact.Partition != a.app.partition:
		return OtherPartition, a.fact.Partition
	case a.fact.AfterMaster && !a.pastMaster:
		return MasterNotStarted, ""
	case a.sizing.Claims.Problem() != "":
		return ClaimNotReady, a.sizing.Claims.Problem()
	case a.setbacks.stalled != "":
		return ClaimNotReady, a.setbacks.stalled
	case a.HasCleanupHold() && a.app.cleanupHold().occupant != nil:
		return CleanupHoldInUse, ""
	case a.gang != nil && a.gang.quotaLack != "":
		return OverResourceQuota, a.gang.quotaLack
	case l.throttled:
		return NamespaceThrottled, ""
	case l.backoff.Running() || l.backoff.Failing() && (l.unseen > 0 || a.setbacks.unprepared > 0 && l.creating.Len() > 0):
		return PodRefused, l.refusal
	case l.unseen > 0:
		return LaunchUnseen, ""
	case a.gang != nil && a.gang.backoff.Running():
		return GangBackingOff, ""
	case a.unrecorded.Len() >= MaxUnrecorded:
		return OutcomesUnrecorded, ""
	case a.indexes.Fragmented() && a.nextTry(a.indexes.First()) == 0:
		return TooFragmented, ""
	case a.fact.Adopted && a.fact.Shape.Gate() != "":
		return SchedulingGated, a.fact.Shape.Gate()
	case a.Gated() && a.indexes.Open().Empty():
		return a.gate()
	}
	return IsReady, ""
}

// AwaitsLaunch reports whether all that the ask waits for is to see a pod that has just been created.
func (a *Ask) AwaitsLaunch() bool {
	reason, _ := a.NotReady()
	return reason == LaunchUnseen
}

// Demand counts the containers that the ask wants and has not got, and those of them that wait only for nodes and limits.
func (a *Ask) Demand() (pending, ready int32) { return a.demand.pending, a.demand.ready }

func (a *Ask) syncDemand() {
	now := demand{gang: a.gang, part: a.part}
	switch {
	case a.IsExternalMaster():
		now.ready = oneIf(a.app.Eligible() && !a.app.started)
	case a.Open():
		open, backingOff, busy := a.indexes.Len()
		if now.pending = open + backingOff; a.Gated() {
			now.pending += a.indexes.Podless().Len()
		}
		if a.gang != nil {
			now.remaining = now.pending + busy
		}
		reason, _ := a.NotReady()
		if reason == IsReady {
			now.ready = open
		}
		if reason != NotAccepted && reason != TemplateInvalid && reason != TooLarge {
			now.leaf, now.size = a.app.Leaf(), a.sizing.Quota
		}
	}
	if now.pending > 0 && a.demand.pending == 0 {
		first, created := a.since.IsZero(), a.fact.Created
		if a.since = a.store.clock.Now(); first && !created.IsZero() {
			a.since = clock.Earlier(a.since, created)
		}
		a.report(false)
	}
	if now.pending == 0 {
		a.locality.Reset(a.store.clock)
	}
	a.setDemand(now)
	a.watchOvertaking()
}

func (a *Ask) setDemand(now demand) {
	was := a.demand
	a.demand = now
	if was.leaf == now.leaf && was.size.Equal(now.size) {
		now.leaf.AddPending(now.size, now.pending-was.pending)
	} else {
		was.leaf.AddPending(was.size, -was.pending)
		now.leaf.AddPending(now.size, now.pending)
	}
	was.countInGang(-1)
	now.countInGang(1)
}

func (d *demand) countInGang(sign int32) {
	if g := d.gang; g != nil {
		d.part.Count(gang.Counts{Pending: d.pending, Ready: d.ready}, sign)
		g.remaining += sign * d.remaining
		g.markDirty()
	}
}

// withdraw takes the ask out of its queue, until it is next synced.
func (a *Ask) withdraw() {
	a.store.listener.AskWithdrawn(a)
	a.setDemand(demand{pending: a.demand.pending})
}
