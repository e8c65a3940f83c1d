// Package autoscale decides which waiting containers to show to cluster autoscalers, which see only unbound pods.
//
// It shows what fits on no node and is within its queue's limits, and nothing that a new node would not let start.
// It owns the record of what is shown. It changes nothing else: it returns decisions, and the scheduler applies them.
package autoscale

import (
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/config"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/pending"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

const (
	// maxMarked bounds the adopted pods of one partition that autoscalers are shown.
	maxMarked = 5000
	// maxGang is the largest gang that pods are created for ahead of nodes. No cluster runs more.
	maxGang = 150_000
	// maxSteps bounds the asks that one cycle considers showing.
	maxSteps = 10_000
	// busyEvery is how often a partition that keeps granting creates pods for autoscalers.
	// Each costs two more writes than a pod that is created on its node.
	busyEvery = 10 * time.Second
)

// Action is what a decision asks for.
type Action uint8

const (
	// CreatePod creates an unbound pod for an index.
	CreatePod Action = iota
	// Delegate grants an index without a node. Only its kube-scheduler can bind the pod, or call it unschedulable.
	Delegate
	// DeletePod deletes an unbound pod that is no longer within its limits.
	DeletePod
	// UpdateReason has an adopted pod's reason written again. It says Unschedulable only while the pod is shown.
	UpdateReason
	// SyncGang follows the last member of a gang. A delegated gang must be known to lack none before the next is decided.
	SyncGang
)

// Decision is one change to what autoscalers see.
type Decision struct {
	Action    Action
	Ask       *workload.Ask
	Index     int32
	Container *workload.Container // For DeletePod.
}

// Planner decides for one partition.
type Planner struct {
	clock        *clock.Clock
	options      *config.Options
	workloads    *workload.Store
	pending      *pending.Queue
	reservations *reservation.Set

	shown                ordered.Set[*workload.Ask]
	marked               sets.Set[*workload.Ask] // Those of them whose pod is adopted.
	grantedAt, createdAt time.Time               // When the partition last granted a node, and last created pods for autoscalers.
	nextAt               time.Time
}

// New returns a planner that shows nothing.
func New(c *clock.Clock, options *config.Options, workloads *workload.Store, waiting *pending.Queue, reservations *reservation.Set) *Planner {
	return &Planner{clock: c, options: options, workloads: workloads, pending: waiting, reservations: reservations, marked: sets.New[*workload.Ask]()}
}

// Len counts the asks that are shown.
func (p *Planner) Len() int { return p.shown.Len() }

// Shows reports whether any pod of an ask is shown.
func (p *Planner) Shows(a *workload.Ask) bool { return p.shown.Has(a) }

// Marks reports whether an ask's adopted pod is shown.
func (p *Planner) Marks(a *workload.Ask) bool { return p.marked.Has(a) }

// NextAt returns when something will have waited long enough to be shown, or zero.
func (p *Planner) NextAt() time.Time { return p.nextAt }

// AskSynced takes over an ask's unbound pods, which an earlier leader may have created.
func (p *Planner) AskSynced(a *workload.Ask) {
	if a.Surfaced() > 0 {
		p.shown.Add(a)
	}
}

// AskWithdrawn forgets an ask.
func (p *Planner) AskWithdrawn(a *workload.Ask) {
	p.shown.Remove(a)
	p.marked.Delete(a)
}

// Granted records that an ask has been granted a node.
func (p *Planner) Granted(a *workload.Ask) {
	p.marked.Delete(a)
	p.grantedAt = p.clock.Now()
}

// Plan decides what to show of some leaves, and calls apply with each decision before it makes the next. It creates
// no more pods once the plan has maxGrants, and reports whether that has cut it short.
func (p *Planner) Plan(leaves []*quota.QueueUsage, maxGrants int, apply func(Decision)) (cutShort bool) {
	c := &cycle{planner: p, apply: apply, maxGrants: maxGrants, forecast: quota.NewForecast(), counted: map[*workload.Ask]int32{}}
	if p.nextAt = (time.Time{}); p.grantedAt.After(p.createdAt) {
		c.notBefore = p.createdAt.Add(busyEvery)
	}
	for unplaced := range p.workloads.Unplaced() {
		if a := unplaced.Ask(); a.Application().InQueue() && a.Application().Leaf().Partition() == p.pending.Partition() {
			c.forecast.Add(a.Application().Account(), a.Amount(1))
		}
	}
	for a := range p.shown.All() {
		c.recheck(a)
	}
	steps := maxSteps
	for _, leaf := range leaves {
		if steps <= 0 || !c.mayCreate() && !c.mayMark() {
			break
		}
		// They are listed first, because granting a delegated pod reorders the lanes.
		var asks []*workload.Ask
		for lane := range p.pending.Lanes(leaf) {
			for a := range lane.Asks {
				if steps--; steps <= 0 || p.pending.Eligible(a) || !c.mayShow(a) {
					break
				}
				asks = append(asks, a)
			}
		}
		for _, a := range asks {
			c.show(a)
		}
	}
	return c.cutShort
}
