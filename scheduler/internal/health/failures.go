// Package health owns what containers' failures say about nodes: where each application has failed, and
// which nodes have failed so many applications that they are set aside.
package health

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// A node that fails every container at once is always the one with room, so without these rules a
// container would spend all its attempts there. After a failure on a node:
//
//   - The application prefers any other node that has room.
//   - Its retries wait for another node for a while. After a few failures its new containers do too.
//   - A container's last attempt waits for another node for as long as the failure is remembered, unless
//     it has a required rule about other pods, which may leave it or its gang no other node.
//
// A success on the node clears its record.
const (
	// firstAvoidance doubles with each further failure on the node, up to longestAvoidance. That
	// outlasts the back-off after which a Job replaces a failed pod.
	firstAvoidance   = 2 * time.Minute
	longestAvoidance = 30 * time.Minute
	// failuresToAvoid is how many failures in a row on one node keep first attempts off it too.
	failuresToAvoid = 3
	failureMemory   = 6 * time.Hour
	// recheckEvery is how often a wait for another node is looked at again, since that node may have been filled for good.
	recheckEvery = 5 * time.Minute
	// maxFailedNodes is how many nodes are remembered for one application.
	maxFailedNodes = 64
)

// Tracker remembers failures.
type Tracker struct {
	clock     *clock.Clock
	cluster   *capacity.Cluster
	workloads *workload.Store
	// nodeAllowed is called when an application may have stopped avoiding a node.
	nodeAllowed func(*capacity.Node)

	// failed is keyed by ID, because adopted pods form no application while all of them are gone.
	failed   map[facts.AppID][]*failedNode
	suspects map[*capacity.Node]*suspect
}

// failedNode is one application's failures on one node, since it last succeeded there.
type failedNode struct {
	app        facts.AppID
	node       string
	zone       string // Set if claims could not be prepared there, which is often so for a whole zone.
	failures   int32
	rejections int32 // The kubelet refused a pod, for a cause that may be the pod's.
	lastAt     time.Time
	avoidUntil time.Time
	timer      clock.Timer
}

// New returns a tracker that knows of no failure.
func New(c *clock.Clock, cluster *capacity.Cluster, workloads *workload.Store, nodeAllowed func(*capacity.Node)) *Tracker {
	return &Tracker{c, cluster, workloads, nodeAllowed, map[facts.AppID][]*failedNode{}, map[*capacity.Node]*suspect{}}
}

// HasFailures reports whether the ask has any node to avoid.
func (t *Tracker) HasFailures(a *workload.Ask) bool {
	return len(a.Locality().AvoidNodes())+len(t.failed[a.Application().ID()]) > 0
}

// FailedOn reports whether the ask's application is remembered to have failed on a node.
func (t *Tracker) FailedOn(a *workload.Ask, n *capacity.Node) bool {
	return slices.Contains(a.Locality().AvoidNodes(), n.Name()) || t.find(a.Application().ID(), n.Name()) != nil
}

// FailedNear is FailedOn, or that the application's claims could not be prepared on another node of the same zone.
func (t *Tracker) FailedNear(a *workload.Ask, n *capacity.Node) bool {
	return t.FailedOn(a, n) || slices.ContainsFunc(t.failed[a.Application().ID()], func(f *failedNode) bool {
		return f.zone != "" && f.zone == n.Info().Labels()[corev1.LabelTopologyZone]
	})
}

// PreparationFailed has an application keep off the node where a container's claims could not be prepared.
func (t *Tracker) PreparationFailed(c *workload.Container) {
	f, now := t.ensure(c.Ask().Application().ID(), c.Node().Name()), t.clock.Now()
	if f.rejections++; c.Node().Present() {
		f.zone = c.Node().Info().Labels()[corev1.LabelTopologyZone]
	}
	t.avoid(f, now, clock.Delay(f.rejections))
}

func (t *Tracker) ensure(app facts.AppID, nodeName string) *failedNode {
	f := t.find(app, nodeName)
	if f == nil {
		if len(t.failed[app]) == maxFailedNodes {
			t.forget(t.failed[app][0])
		}
		f = &failedNode{app: app, node: nodeName}
		t.failed[app] = append(t.failed[app], f)
	}
	return f
}

func (t *Tracker) avoid(f *failedNode, from time.Time, duration time.Duration) {
	f.lastAt, f.avoidUntil = clock.Later(f.lastAt, from), clock.Later(f.avoidUntil, from.Add(duration))
	t.clock.Start(&f.timer, f.avoidUntil, func() { t.recheck(f) })
}

// NodesToAvoid returns the nodes that an index should not use even if only they have room, provided that others could hold it.
func (t *Tracker) NodesToAvoid(a *workload.Ask, index int32) []string {
	avoided := slices.Clone(a.Locality().AvoidNodes())
	for _, f := range t.failed[a.Application().ID()] {
		recent := !t.clock.Due(f.avoidUntil) && (a.Indexes().MayBeRetry(index) || f.rejections > 0 || f.failures >= failuresToAvoid)
		if (recent || f.failures > 0 && KeepsOffFailedNodes(a, index)) && !slices.Contains(avoided, f.node) {
			avoided = append(avoided, f.node)
		}
	}
	return avoided
}

// KeepsOffFailedNodes reports whether an index keeps off a node for as long as its failure there is remembered.
func KeepsOffFailedNodes(a *workload.Ask, index int32) bool {
	return a.Indexes().OnLastAttempt(index) && len(a.Request().Constraints.Selectors()) == 0
}

// ContainerEnded notes what the end of a container says about its node.
func (t *Tracker) ContainerEnded(c *workload.Container) {
	switch exit := c.Exit(); {
	case c.Node() == nil:
	case exit.Cause == v1alpha1.ExitSucceeded:
		t.noteSuccess(c, exit.Time.Time)
		if f := t.find(c.Ask().Application().ID(), exit.Node); f != nil && !exit.Time.Time.Before(f.lastAt) {
			t.forget(f)
		}
	case exit.Cause == v1alpha1.ExitFailed || c.RejectedForPod():
		t.noteFailure(c)
	}
}

// Recover remembers the failures among some stored exits, on the nodes where no pod is left to show one.
func (t *Tracker) Recover(app facts.AppID, exits []v1alpha1.Exit) {
	for _, exit := range slices.Backward(exits) {
		if exit.Cause == v1alpha1.ExitFailed && exit.Node != "" && t.find(app, exit.Node) == nil && !t.clock.Due(exit.Time.Add(failureMemory)) {
			f := t.ensure(app, exit.Node)
			f.failures++
			t.avoid(f, exit.Time.Time, firstAvoidance)
		}
	}
}

// ApplicationForgotten keeps only those of its failures that a replacement pod should still avoid.
func (t *Tracker) ApplicationForgotten(app facts.AppID) {
	for _, f := range slices.Clone(t.failed[app]) {
		if t.clock.Due(f.avoidUntil) {
			t.forget(f)
		}
	}
}

func (t *Tracker) find(app facts.AppID, nodeName string) *failedNode {
	for _, f := range t.failed[app] {
		if f.node == nodeName {
			return f
		}
	}
	return nil
}

func (t *Tracker) noteFailure(c *workload.Container) {
	exit := c.Exit()
	beforeRecovery := c.Recovered() && !exit.Time.After(c.Since())
	app, at := c.Ask().Application().ID(), exit.Time.Time
	f := t.find(app, exit.Node)
	switch {
	case t.clock.Due(at.Add(failureMemory)):
		return
	case f == nil:
		f = t.ensure(app, exit.Node)
	case beforeRecovery && c.Pod().Ownership.Adopted && !at.After(f.lastAt):
		return // A finished adopted pod is reported as a new one each time that it changes.
	}
	var avoidFor time.Duration
	if exit.Cause == v1alpha1.ExitFailed {
		f.failures++
		avoidFor = min(firstAvoidance<<min(f.failures-1, 8), longestAvoidance)
	} else {
		f.rejections++
		avoidFor = clock.Delay(f.rejections)
	}
	t.avoid(f, at, avoidFor)
	// An earlier leader has counted the failures that it saw, and a pod that the kubelet calls invalid says nothing about the node.
	if !beforeRecovery && (exit.Cause != v1alpha1.ExitFailed || !c.RejectedForPod()) {
		t.suspect(c, at)
	}
}

// recheck ends the wait for another node, and later forgets the failures.
func (t *Tracker) recheck(f *failedNode) {
	forgetAt := f.lastAt.Add(failureMemory)
	if app := t.workloads.Application(f.app); app == nil || app.Fact().Finished || t.clock.Due(forgetAt) {
		t.forget(f)
	} else {
		t.clock.Start(&f.timer, clock.Earlier(forgetAt, t.clock.Now().Add(recheckEvery)), func() { t.recheck(f) })
	}
	if n := t.cluster.Node(f.node); n != nil {
		t.nodeAllowed(n)
	}
}

func (t *Tracker) forget(f *failedNode) {
	t.clock.Stop(&f.timer)
	if t.failed[f.app] = slices.DeleteFunc(t.failed[f.app], func(other *failedNode) bool { return other == f }); len(t.failed[f.app]) == 0 {
		delete(t.failed, f.app)
	}
}
