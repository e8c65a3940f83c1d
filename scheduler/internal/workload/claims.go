package workload

import (
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
)

// SizingOf returns what an open index takes. Once its pod exists, that may have claims or an affinity that the template lacks.
func (a *Ask) SizingOf(index int32) *sizing.Sizing {
	if a.PodsDiffer() {
		// While its own claims are still being made, the template stands in.
		if own := a.containers.find(index, (*Container).AwaitsGrant).ownSizing(); own != nil && own.Claims.Problem() == "" {
			return own
		}
	}
	return &a.sizing
}

// ownSizing sizes a container, which may be nil, by its pod. It returns nil unless Bobbin has created that without a node.
func (c *Container) ownSizing() *sizing.Sizing {
	if c == nil || c.Pod().Constraints == nil || c.ask.fact.Shape == nil {
		return nil
	}
	if a := c.ask; c.sizing == nil {
		fact, shape := a.fact, *a.fact.Shape
		fact.Shape, shape.Constraints = &shape, c.Pod().Constraints
		c.sizing = new(a.store.sizer.Of(&fact, a.app.sizingRules(), a.surplus, c.forgetSizing))
	}
	return c.sizing
}

// ReplaceConfinedPods releases the waiting pods whose ephemeral volumes were made for a node that they
// then did not get. The volumes are empty, and new pods are free to go elsewhere.
func (a *Ask) ReplaceConfinedPods() {
	if !a.PodsDiffer() || a.Gated() {
		return
	}
	for c := range a.ungranted.All() {
		if own := c.ownSizing(); own != nil && own.Claims.ConfinedByEphemeralVolume() {
			c.Release()
		}
	}
}

// PodsDiffer reports whether some of the ask's waiting indexes have pods that may need other nodes than its template does.
func (a *Ask) PodsDiffer() bool {
	return a.ungranted.Len() > 0 && a.fact.Shape != nil && (a.Gated() || a.fact.Shape.Constraints.Footprint().Claims.PerPod())
}

func (c *Container) forgetSizing() {
	if c.sizing != nil {
		c.sizing.Release()
		c.sizing, c.ask.change.Nodes = nil, true
		c.ask.markDirty()
		c.claimsChanged()
	}
}

// Gated reports whether each of the ask's pods must exist before its grant: to lose
// someone else's scheduling gate, or to have an ephemeral volume that binds at once.
func (a *Ask) Gated() bool { return a.indexes.Gated() }

// gate returns what keeps the existing pod of a container from its grant, or IsReady.
func (c *Container) gate() (reason NotReady, detail string) {
	if gate := c.Pod().Constraints.Gate(); gate != "" {
		return SchedulingGated, gate
	}
	if c.ask.Gated() && c.ownSizing() != nil && c.sizing.Claims.Problem() != "" {
		return ClaimNotReady, c.sizing.Claims.Problem()
	}
	return IsReady, ""
}

// gate returns what a gated ask with no open index waits for, or IsReady.
func (a *Ask) gate() (reason NotReady, detail string) {
	for c := range a.ungranted.All() {
		if c.AwaitsGrant() {
			return c.gate()
		}
	}
	return IsReady, ""
}

// maxGated is how many pods of one ask may wait for a grant because they had to be created for their gate, unless its gang is larger.
const maxGated = 256

// createGatedPods has pods created for the indexes of a gated ask. They are charged nothing.
func (a *Ask) createGatedPods() {
	if reason, _ := a.NotReady(); !a.Open() || reason != IsReady && reason != SchedulingGated && (reason != ClaimNotReady || a.sizing.Claims.Problem() != "") {
		return
	}
	for index := range a.indexes.Podless().All() {
		if a.ungranted.Len() >= max(maxGated, int(a.fact.Gang.Min)) {
			return
		}
		if a.Surface(index); a.Refused() {
			return
		}
	}
}

// syncUse makes the container a user of the claims that its pod names, from its grant until it stops.
func (c *Container) syncUse() {
	was := c.use
	switch {
	case !c.Granted() || c.Stopped() || c.Gone():
		c.use = nil
	case was.Assumed() && c.launch != nil || c.Footprint() == nil || c.Footprint().Claims == nil || c.Pod() == nil:
	case !was.Follows(c.Footprint()):
		c.use = c.ask.store.claims.UseOf(c.Footprint(), c.claimsChanged)
	}
	if was != c.use {
		was.Release()
	}
	devices := c.use.Devices()
	if container.SetDevices(&c.status, devices.OnNode, devices.Quota) {
		c.ask.report(false)
	}
	if l := c.launch; l.holdsNode() && !l.checked {
		c.claimsChanged()
	}
}

func (c *Container) claimsChanged() { c.ask.store.dirtyClaims.Add(c) }

// syncClaims follows a change to the container's claims, and takes their preparation a step further.
func (c *Container) syncClaims() {
	if c.Gone() {
		return
	}
	if l := c.launch; l.holdsNode() {
		if n := c.Node(); !n.Present() || !n.Info().Usable() {
			c.placeAgain(facts.LaunchFailure{})
			return
		}
		waiting, failure := c.use.Prepare(c.Pod(), c.Node())
		if failure != "" {
			c.use.GiveUp()
			c.failPreparation(failure)
			return
		}
		if waiting != l.waitingFor {
			c.ask.report(false)
		}
		l.checked, l.waitingFor = true, waiting
	}
	c.update()
}

// failPreparation takes back the grant of a container whose claims cannot be prepared on its node.
func (c *Container) failPreparation(message string) {
	c.ask.store.listener.PreparationFailed(c)
	c.placeAgain(facts.LaunchFailure{Kind: facts.Unprepared, Message: fmt.Sprintf("on node %s, %s", c.Node().Name(), message)})
}

// timeOutPreparation ends a preparation that nobody has answered. The first time, another node is tried. The second time
// the claims keep their node, and the ask costs nothing until they change or its pause ends. Then the two take turns.
func (c *Container) timeOutPreparation() {
	l, waitingFor := &c.ask.setbacks, c.launch.waitingFor
	stalls := l.unprepared%2 == 1
	if !stalls {
		c.use.GiveUp()
	}
	c.failPreparation(fmt.Sprintf("it has waited %s for %s", c.ask.store.options.PrepareTimeout(), waitingFor))
	if stalls && l.pause.Running() {
		l.stalled = "the pod has twice waited in vain for " + waitingFor
	}
}

// Preparing returns a container whose node is held while its claims are prepared, and what it waits for. It is nil if there is none.
func (a *Ask) Preparing() (c *Container, waitingFor string) {
	if c = a.launches.creating.Oldest(); c == nil || c.launch.waitingFor == "" {
		return nil, ""
	}
	return c, c.launch.waitingFor
}

// AssumeGone makes the container keep no pod away but by its size, and frees its devices, until the transaction is rolled back.
func (c *Container) AssumeGone(tx *capacity.Txn) {
	tx.Ignore(c.charged.node)
	c.use.AssumeGone(tx)
}

// Sharers returns the containers that must go with this one, for the devices that it is charged for to come free.
func (c *Container) Sharers() (sharers []*Container) {
	for _, uid := range c.use.Sharers() {
		if other := c.ask.store.pods[uid]; other != nil {
			sharers = append(sharers, other)
		}
	}
	return sharers
}

// AwaitsGrant reports whether a pod is one of Bobbin's, and has no grant.
func (s *Store) AwaitsGrant(pod types.UID) bool {
	return s.pods[pod] != nil && s.pods[pod].AwaitsGrant()
}
