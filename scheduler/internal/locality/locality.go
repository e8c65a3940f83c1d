// Package locality owns the nodes that one ask prefers and avoids, and how long it has waited for them.
package locality

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

const defaultWait = 3 * time.Second

// Distance is how far a node is from those that an index prefers.
type Distance uint8

// The distances, the nearest first.
const (
	Preferred Distance = iota
	SameDomain
	Anywhere
)

// Locality is that of one ask.
type Locality struct {
	ask     *facts.Ask
	items   []int32 // The indexes that have a locality of their own, in order.
	itemSet indexes.Set
	// since is when the ask first passed up a node. Time spent behind a limit or on a full cluster does not count.
	since time.Time
	timer clock.Timer
}

// New returns the locality of an ask. It reads the ask where it is, so call Update when that changes.
func New(ask *facts.Ask) Locality { return Locality{ask: ask} }

// Update follows a change to the ask, and reports whether it may use other nodes now.
func (l *Locality) Update(was *facts.Ask) (changed bool) {
	if reflect.DeepEqual(l.ask.Locality, was.Locality) && reflect.DeepEqual(l.ask.Items, was.Items) && slices.Equal(l.ask.AvoidNodes, was.AvoidNodes) {
		return false
	}
	l.items = slices.Sorted(maps.Keys(l.ask.Items))
	l.itemSet = indexes.Of(l.items...)
	return true
}

// Any reports whether any index has a locality.
func (l *Locality) Any() bool { return l.ask.Locality != nil || l.PerIndex() }

// PerIndex reports whether any index has a locality of its own.
func (l *Locality) PerIndex() bool { return len(l.items) > 0 }

// Of returns the locality of an index.
func (l *Locality) Of(index int32) Rule { return Rule{cmp.Or(l.ask.Items[index], l.ask.Locality)} }

// AvoidNodes returns the nodes to use only if no other could ever hold a container.
func (l *Locality) AvoidNodes() []string { return l.ask.AvoidNodes }

// Distinct yields those of some indexes that may differ in where they can go: each one with a locality of its own,
// so that none waits behind another's nodes, and the lowest of the rest. It begins at the one that was granted last.
func (l *Locality) Distinct(open indexes.Set, last int32, yield func(int32) bool) {
	start, listed := slices.BinarySearch(l.items, last)
	if !listed {
		start = 0
	}
	for i := range l.items {
		if index := l.items[(start+i)%len(l.items)]; open.Has(index) && !yield(index) {
			return
		}
	}
	if l.PerIndex() {
		open = open.Minus(l.itemSet)
	}
	if index, exists := open.Min(); exists {
		yield(index)
	}
}

// Since returns when the ask first passed up a node, or zero.
func (l *Locality) Since() time.Time { return l.since }

// Waiting reports whether the ask passes up nodes that it will take later.
func (l *Locality) Waiting() bool { return l.timer.Running() }

// WaitUntil records that the ask has passed up a node, and calls relaxed when it will take that.
func (l *Locality) WaitUntil(c *clock.Clock, at time.Time, relaxed func()) {
	if l.since = cmp.Or(l.since, c.Now()); !l.timer.Running() || at.Before(l.timer.At()) {
		c.Start(&l.timer, at, relaxed)
	}
}

// Reset forgets how long the ask has waited.
func (l *Locality) Reset(c *clock.Clock) {
	c.Stop(&l.timer)
	l.since = time.Time{}
}

// Rule is the locality of one index. Without one it allows every node and prefers none.
type Rule struct{ *v1alpha1.Locality }

// Prefers reports whether the rule names any preferred node.
func (r Rule) Prefers() bool { return r.Locality != nil && len(r.Nodes) > 0 }

// Wait returns how long the index waits before it takes nodes that are one step further away.
func (r Rule) Wait() time.Duration {
	if r.WaitSeconds == nil {
		return defaultWait
	}
	return time.Duration(*r.WaitSeconds) * time.Second
}

// Allows reports whether the rule ever lets a container onto a node, however long it has waited.
func (r Rule) Allows(cluster *capacity.Cluster, n *capacity.Node) bool {
	return r.Locality == nil || !slices.Contains(r.AvoidNodes, v1alpha1.Name(n.Name())) && (!r.Strict || !r.Prefers() || r.Distance(cluster, n) < Anywhere)
}

// Distance returns how far a node is from the preferred ones.
func (r Rule) Distance(cluster *capacity.Cluster, n *capacity.Node) Distance {
	if !r.Prefers() {
		return Anywhere
	}
	if slices.Contains(r.Nodes, v1alpha1.Name(n.Name())) {
		return Preferred
	}
	if domain, labelled := n.Info().Domain(r.TopologyKey); labelled && slices.Contains(r.Domains(cluster), domain) {
		return SameDomain
	}
	return Anywhere
}

// Domains returns the topology domains of the preferred nodes.
func (r Rule) Domains(cluster *capacity.Cluster) (domains []node.Label) {
	for _, name := range r.Nodes {
		if n := cluster.Node(string(name)); n.Present() {
			if domain, labelled := n.Info().Domain(r.TopologyKey); labelled && !slices.Contains(domains, domain) {
				domains = append(domains, domain)
			}
		}
	}
	return domains
}
