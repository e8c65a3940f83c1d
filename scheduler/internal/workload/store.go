// Package workload owns applications, their asks and gangs, and every container from its grant until its pod is gone.
//
// It keeps the nodes and the quota charged for them, and collects the writes that they need in the plan. It decides
// nothing about who goes next or where. A new fact only marks what it touches, and Sync then works out what follows.
package workload

import (
	"encoding/binary"
	"fmt"
	"iter"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/claims"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/config"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/resourcequota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/retention"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// Listener hears of changes to workloads as they happen.
type Listener interface {
	// AskSynced says that an ask's demand is up to date, and may differ.
	AskSynced(*Ask, AskChange)
	// AskWithdrawn says that an ask is leaving its queue. Its application is still in it.
	AskWithdrawn(*Ask)
	// ContainerEnded says that a container has been given its exit.
	ContainerEnded(*Container)
	// ExitsRecovered passes on the exits that were stored for an ask, once its pods have been seen.
	ExitsRecovered(*Application, []v1alpha1.Exit)
	// VictimGone says that a victim of preemption has stopped, or has left its queue.
	VictimGone(*Container)
	// LaunchSeen says that a granted container's pod has appeared, so it can now be preempted.
	LaunchSeen(*Application)
	// PodBound says that the application has one pod fewer with a kube-scheduler.
	PodBound(*Application)
	// PreparationFailed says that a container's claims could not be prepared on its node.
	PreparationFailed(*Container)
	ApplicationForgotten(facts.AppID)
}

// AskChange says what has changed about an ask, apart from how many containers it wants.
type AskChange struct {
	// Order says that it may have overtaken other asks, and Nodes that it may use other nodes.
	Order, Nodes bool
	// Unit says that its gang has begun or ceased to be scheduled as one unit.
	Unit bool
	// Shape says that its shape has become known.
	Shape bool
}

// Store is all workloads.
type Store struct {
	clock    *clock.Clock
	options  *config.Options
	cluster  *capacity.Cluster
	quotas   *quota.Manager
	claims   *claims.Tracker
	listener Listener

	apps    map[facts.AppID]*Application
	asks    map[facts.AskID]*Ask
	pods    map[types.UID]*Container
	assumed map[types.UID]*Container // Bound through the extender before their pod was seen.

	resourceQuotas *resourcequota.Tracker[*Gang]
	throttled      map[string]*ordered.Set[*Ask] // The asks that have been passed over, by namespace.

	byLeaf       ordered.Index[*quota.Queue, *Application]
	byNode       ordered.Index[*capacity.Node, *Container]
	cleanupHolds ordered.Index[*capacity.Node, *cleanupHold]
	unplaced     ordered.Set[*Container]
	restartable  ordered.Set[*Container]
	undecided    ordered.Set[*Application]
	reprieved    ordered.Set[*Container]
	retained     retention.Keeper[*Application, *Container]
	history      estimate.History
	trimTimer    clock.Timer
	surfaced     int32
	arrivals     uint64

	dirtyApps   ordered.Set[*Application]
	dirtyAsks   ordered.Set[*Ask]
	dirtyGangs  ordered.Set[*Gang]
	dirtyClaims ordered.Set[*Container]

	plan       plans.Plan
	lastGrants int // How many the last plan had. In a burst the next has as many.
	sizer      sizing.Sizer
}

// NewStore returns an empty store.
func NewStore(c *clock.Clock, options *config.Options, cluster *capacity.Cluster, quotas *quota.Manager, listener Listener) *Store {
	s := &Store{
		clock: c, options: options, cluster: cluster, quotas: quotas, listener: listener,
		apps: map[facts.AppID]*Application{}, asks: map[facts.AskID]*Ask{},
		pods: map[types.UID]*Container{}, assumed: map[types.UID]*Container{},
		resourceQuotas: resourcequota.New((*Gang).markDirty), throttled: map[string]*ordered.Set[*Ask]{},
	}
	s.claims = claims.New(c, options, cluster, s)
	s.sizer.Claims = s.claims
	return s
}

// Claims returns the tracker of the containers' volumes and devices.
func (s *Store) Claims() *claims.Tracker { return s.claims }

// Unplaced yields the containers that are with a kube-scheduler which has found no node for them.
func (s *Store) Unplaced() iter.Seq[*Container] { return s.unplaced.All() }

// Application returns an application that a fact or a pod names, or nil.
func (s *Store) Application(id facts.AppID) *Application { return s.apps[id] }

// Ask returns an ask that a fact or a pod names, or nil.
func (s *Store) Ask(id facts.AskID) *Ask { return s.asks[id] }

// ContainerOf returns the container of a pod that has been seen, or nil.
func (s *Store) ContainerOf(uid types.UID) *Container { return s.pods[uid] }

// Container returns one try of one index, or nil.
func (s *Store) Container(id facts.ContainerID) *Container {
	if a := s.asks[id.Ask]; a != nil {
		return a.containers.get(id)
	}
	return nil
}

// ApplicationsIn yields the applications of a leaf, in all partitions.
func (s *Store) ApplicationsIn(leaf *quota.Queue) iter.Seq[*Application] {
	return s.byLeaf.Get(leaf).All()
}

// ContainersOn yields the containers that are on a node or on their way there, the newest first.
func (s *Store) ContainersOn(n *capacity.Node) iter.Seq[*Container] {
	return s.byNode.Get(n).Backward()
}

// Surfaced counts the pods that have been created only for autoscalers to see.
func (s *Store) Surfaced() int { return int(s.surfaced) }

// ReportNode returns what is on a node.
func (s *Store) ReportNode(n *capacity.Node) reports.Node {
	return reports.Node{Draining: n.Draining(), SetAside: n.IsSetAside(), Containers: s.byNode.Get(n).Len(), Holds: s.cleanupHolds.Get(n).Len()}
}

// NodeChanged follows a node's taints, its draining, and its return from being lost.
func (s *Store) NodeChanged(n *capacity.Node) {
	for c := range s.byNode.Get(n).All() {
		if c.launch.holdsNode() {
			c.claimsChanged()
		}
		// An adopted pod outlives the loss of its node, and is charged to its queue again.
		back := c.Lost() && !c.Ended() && !n.Lost()
		if back {
			container.SetLost(&c.status, false)
		}
		if drain := c.charged.flags.has(isDraining) != (n.Draining() && c.Live()); back || drain {
			c.update()
			c.ask.report(drain)
		} else if c.charged.taints != n.Taints() {
			c.recharge()
		}
	}
	s.syncCleanupHolds(n)
}

// NodeLost gives up the containers and the holds for clean-ups on a node.
func (s *Store) NodeLost(n *capacity.Node) {
	for c := range s.byNode.Get(n).All() {
		if !c.Lost() {
			c.markLost(fmt.Sprintf("node %s was lost", n.Name()))
		}
	}
	s.syncCleanupHolds(n)
}

func (s *Store) syncCleanupHolds(n *capacity.Node) {
	for hold := range s.cleanupHolds.Get(n).All() {
		hold.sync()
	}
}

// PolicyChanged has the applications of a queue looked at again.
func (s *Store) PolicyChanged(q *quota.Queue) {
	for app := range s.ApplicationsIn(q) {
		app.MarkDirty()
		app.report(false)
	}
}

// Sync brings every marked container, ask and gang up to date, until none is marked.
func (s *Store) Sync() {
	for s.dirtyAsks.Len()+s.dirtyGangs.Len()+s.dirtyClaims.Len() > 0 {
		for c := range s.dirtyClaims.Drain() {
			c.syncClaims()
		}
		for a := range s.dirtyAsks.Drain() {
			a.sync()
		}
		for g := range s.dirtyGangs.Drain() {
			g.sync()
		}
	}
}

// Plan returns the plan so far.
func (s *Store) Plan() *plans.Plan { return &s.plan }

// TakePlan returns the plan that has gathered, and begins the next.
func (s *Store) TakePlan() plans.Plan {
	plan := s.plan
	s.plan, s.lastGrants = plans.Plan{}, len(plan.Grants)
	return plan
}

// nextArrival returns a text that sorts by some numbers, and then after all before it. The API's times
// are in whole seconds, and within one second the order in which facts arrived is the best that is known.
func (s *Store) nextArrival(numbers ...uint64) string {
	s.arrivals++
	key := make([]byte, 0, 24)
	for _, number := range numbers {
		key = binary.BigEndian.AppendUint64(key, number)
	}
	return string(binary.BigEndian.AppendUint64(key, s.arrivals))
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
