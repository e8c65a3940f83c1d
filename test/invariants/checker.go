// Package invariants checks a run of Bobbin against the invariants in docs/reliability.md.
//
// A test feeds a Checker a trace of events, in the order that they happened: what the API server stored,
// who deleted what, what the nodes ran, and which faults were injected. Whenever the cluster has come
// to rest, the test also shows it a Snapshot. Of Bobbin's code this package imports only the API, so a
// fault in the operator cannot hide itself here. It counts CPUs and tells DRA devices apart, and knows no other resource.
package invariants

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// The invariants, by their numbers in the manual.
const (
	LedgerAddsUp = iota + 1
	SuccessIsEarned
	IndexRunsOnce
	AttemptsDoNotOverlap
	CleanupRunsOnceAndLast
	VerdictsStand
	RoomIsRespected
	GangsAreWhole
	DeletionsHaveCause
	EverythingEnds
	ChargedPodsCanRun
	FailuresAreOwn
	NothingIdlesInVain
)

// Labels with which a workload may tell the checker more than a spec does.
const (
	// LabelOutcome, on an application, is the outcome that it must reach unless a user ends it.
	LabelOutcome = "invariants.test/outcome"
	// LabelRunning, on an application whose pods never exit, is how many of them must run at rest.
	LabelRunning = "invariants.test/running"
	// LabelUser, on a pod, is the user whom it must be charged to.
	LabelUser = "invariants.test/user"
)

// Violation is one breach of an invariant.
type Violation struct {
	Invariant int
	Text      string
}

func (v Violation) String() string { return fmt.Sprintf("invariant %d: %s", v.Invariant, v.Text) }

// Excuse is why something that an invariant forbids is let pass.
type Excuse string

const (
	noExcuse Excuse = ""

	// No client of Kubernetes can prevent these.
	lostNode    Excuse = "node declared lost"
	lateWrite   Excuse = "write that outlived its leader or its pod"
	foreignRace Excuse = "race with another scheduler"

	// These are known faults of Bobbin's.
	orphanedPod  Excuse = "pod that outlived its application and its operator"
	delegatedPod Excuse = "delegated pod that is charged while kube-scheduler looks for its node"
)

// Config describes the cluster under test.
type Config struct {
	// NodeCPUs is the size of every node.
	NodeCPUs int64
	// QueueCPUs holds, for each leaf queue that always has a limit, the highest that it ever is.
	QueueCPUs map[string]int64
	// Staleness is how far the operator's watches may be behind the API server.
	Staleness time.Duration
	// Lag is how long after the event the trace may tell of something that the API server stored.
	Lag time.Duration
	// Report is called with each violation.
	Report func(Violation)
}

// Checker checks one trace.
type Checker struct {
	config Config
	now    time.Time
	// restarted is when the latest operator took over.
	restarted time.Time
	// deferred checks wait for the trace to catch up, oldest first.
	deferred []deferredCheck
	excused  map[Excuse]int

	// These remember every object, also once it is gone.
	applications map[types.UID]*application
	allocations  map[types.UID]*allocation
	pods         map[types.UID]*pod
	groups       map[types.NamespacedName]*group
	nodes        map[string]*node
	slots        map[slot]*slotHistory

	volumes      map[string]*corev1.PersistentVolume
	volumeClaims map[types.NamespacedName]*volumeClaim
	// resourceClaims holds those that exist.
	resourceClaims map[types.NamespacedName]*resourcev1.ResourceClaim

	// stored holds the pods that exist, and running those that run, in the order that they started.
	stored  map[types.NamespacedName]*pod
	running []*pod
	// delegated holds the pods that have been granted without a node, and have yet to be stored without a gate.
	delegated map[types.NamespacedName]*corev1.Pod
	// grantedNodes holds the node of each pod's latest grant, which a pod that waits for its claims does not show.
	grantedNodes map[types.NamespacedName]string
	// managed names the pods that Bobbin made or was asked to schedule.
	managed     sets.Set[types.NamespacedName]
	late        sets.Set[types.UID]
	endedByUser sets.Set[string]
	// activity is every start, exit, refusal and deletion of a pod.
	activity []activity
}

type deferredCheck struct {
	due   time.Time
	check func()
}

// New returns a checker that has seen nothing.
func New(config Config) *Checker {
	return &Checker{
		config: config, excused: map[Excuse]int{},
		applications: map[types.UID]*application{}, allocations: map[types.UID]*allocation{}, pods: map[types.UID]*pod{},
		groups: map[types.NamespacedName]*group{}, nodes: map[string]*node{}, slots: map[slot]*slotHistory{},
		volumes: map[string]*corev1.PersistentVolume{}, volumeClaims: map[types.NamespacedName]*volumeClaim{},
		resourceClaims: map[types.NamespacedName]*resourcev1.ResourceClaim{},
		stored:         map[types.NamespacedName]*pod{}, delegated: map[types.NamespacedName]*corev1.Pod{}, managed: sets.New[types.NamespacedName](),
		grantedNodes: map[types.NamespacedName]string{}, late: sets.New[types.UID](), endedByUser: sets.New[string](),
	}
}

// Observe checks the next event of the trace.
func (c *Checker) Observe(at time.Time, event Event) {
	for len(c.deferred) > 0 && c.deferred[0].due.Before(at) {
		c.deferred[0].check()
		c.deferred = c.deferred[1:]
	}
	c.now = at
	event.apply(c)
}

// Flush ends a trace that has a Lag, by running the checks that still wait for it to catch up.
func (c *Checker) Flush() {
	for _, deferred := range c.deferred {
		deferred.check()
	}
	c.deferred = nil
}

// Excused counts, by cause, what would have been violations without an excuse.
func (c *Checker) Excused() map[Excuse]int { return c.excused }

// afterLag runs a check once the trace is sure to hold all that has been stored by now.
func (c *Checker) afterLag(check func()) {
	if c.config.Lag == 0 {
		check()
		return
	}
	c.deferred = append(c.deferred, deferredCheck{c.now.Add(c.config.Lag), check})
}

func (c *Checker) fail(invariant int, format string, args ...any) {
	c.failUnless(noExcuse, invariant, format, args...)
}

func (c *Checker) failUnless(excuse Excuse, invariant int, format string, args ...any) {
	if excuse != noExcuse {
		c.excused[excuse]++
		return
	}
	c.config.Report(Violation{invariant, fmt.Sprintf(format, args...)})
}

func (e EndedByUser) apply(c *Checker)   { c.endedByUser.Insert(e.Name) }
func (e LateWrite) apply(c *Checker)     { c.late.Insert(e.Object) }
func (e NodeDisturbed) apply(c *Checker) { entry(c.nodes, e.Node).disturbed = true }

func (e NodeDown) apply(c *Checker) {
	n := entry(c.nodes, e.Node)
	n.disturbed, n.outages = true, append(n.outages, outage{c.now, e})
}

// excuse returns why Bobbin cannot answer for when one of some pods runs, if there is a reason.
func (c *Checker) excuse(pods ...*pod) Excuse {
	switch {
	case slices.ContainsFunc(pods, c.isLate):
		return lateWrite
	case slices.ContainsFunc(pods, c.mayBeLost):
		return lostNode
	}
	return noExcuse
}

func (c *Checker) excuseIfLate(p *pod) Excuse {
	if c.isLate(p) {
		return lateWrite
	}
	return noExcuse
}

func (c *Checker) isLate(p *pod) bool { return c.late.Has(p.UID) }

// mayBeLost reports whether Bobbin may by now have given a pod up with its node. A stale watch shows an
// outage late, so one that came shortly before or after the pod's time on the node counts too.
func (c *Checker) mayBeLost(p *pod) bool {
	stale := c.config.Staleness
	return slices.ContainsFunc(entry(c.nodes, cmp.Or(p.Spec.NodeName, c.grantedNodes[keyOf(p)])).outages, func(o outage) bool {
		return !c.now.Before(o.LostAt) && p.arrived.Before(o.Until.Add(stale)) && (p.exited.IsZero() || o.from.Before(p.exited.Add(stale)))
	})
}

// entry returns a map's record for a key, and adds an empty one if there is none.
func entry[K comparable, V any](records map[K]*V, key K) *V {
	if records[key] == nil {
		records[key] = new(V)
	}
	return records[key]
}

func count[T any](all []T, counts func(T) bool) (n int32) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}
