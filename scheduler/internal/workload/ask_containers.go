package workload

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/progress"
)

// containers holds the newest container of each of an ask's indexes. Each leads to its older tries.
type containers map[int32]*Container

// of yields the containers of an index, the newest first.
func (m containers) of(index int32) iter.Seq[*Container] {
	return func(yield func(*Container) bool) {
		for c := m[index]; c != nil && yield(c); {
			c = c.older
		}
	}
}

// find returns the newest container of an index that passes a test, or nil.
func (m containers) find(index int32, test func(*Container) bool) *Container {
	c := m[index]
	for c != nil && !test(c) {
		c = c.older
	}
	return c
}

func (m containers) get(id facts.ContainerID) *Container {
	return m.find(id.Index, func(c *Container) bool { return c.id.Try == id.Try })
}

// all returns every container by index and try.
func (m containers) all() (all []*Container) {
	for index := range m {
		all = slices.AppendSeq(all, m.of(index))
	}
	slices.SortStableFunc(all, func(c, d *Container) int {
		return cmp.Or(cmp.Compare(c.id.Index, d.id.Index), cmp.Compare(c.id.Try, d.id.Try))
	})
	return all
}

func (m containers) remove(c *Container) {
	if newer := m.find(c.id.Index, func(other *Container) bool { return other.older == c }); newer != nil {
		newer.older = c.older
	} else if m[c.id.Index] = c.older; c.older == nil {
		delete(m, c.id.Index)
	}
}

func (a *Ask) addContainer(index, try, failures int32) *Container {
	if a.containers == nil {
		a.containers = containers{}
	}
	c := &Container{id: facts.ContainerID{Ask: a.fact.ID, Index: index, Try: try}, ask: a, older: a.containers[index], failures: failures}
	c.status = container.NewStatus(a.sizing.Size, nil, a.store.clock.Now())
	a.containers[index] = c
	return c
}

// nextTry returns a try that no pod of the index has had.
func (a *Ask) nextTry(index int32) int32 {
	try := a.indexes.NextTry(index)
	for c := range a.containers.of(index) {
		try = max(try, c.id.Try+1)
	}
	return try
}

// track tells the ask's indexes what containers one of them has.
func (a *Ask) track(index int32) {
	var has progress.Containers
	for c := range a.containers.of(index) {
		if has.AwaitsGrant = has.AwaitsGrant || c.AwaitsGrant(); c.blocksIndex() {
			has.Busy, has.Granted, has.Ran = true, has.Granted || c.Granted(), has.Ran || c.Ran()
		}
	}
	a.indexes.Track(index, has)
}

// blocksIndex reports whether the container's index may not be granted now, which is also so while its pod is gated.
func (c *Container) blocksIndex() bool {
	if !c.AwaitsGrant() {
		return c.BlocksIndex()
	}
	reason, _ := c.gate()
	return reason != IsReady || c.BlocksIndex()
}

// backOff keeps an index from being granted until a time.
func (a *Ask) backOff(index int32, until time.Time) {
	if a.store.clock.Due(until) || a.indexes.Finished(index) || a.backoffs[index] != nil {
		return
	}
	if a.backoffs == nil {
		a.backoffs = map[int32]*clock.Timer{}
	}
	a.backoffs[index] = &clock.Timer{}
	a.indexes.SetBackingOff(index, true)
	a.store.clock.Start(a.backoffs[index], until, func() {
		delete(a.backoffs, index)
		a.indexes.SetBackingOff(index, false)
		a.track(index)
		a.wake()
	})
}

// Surfaced counts the containers whose pods were created for autoscalers to see, and have no grant.
func (a *Ask) Surfaced() int32 {
	if a.ungranted.Len() == 0 || a.Gated() {
		return 0
	}
	return int32(a.ungranted.Len())
}

// SurfacedContainers yields them, the newest first.
func (a *Ask) SurfacedContainers(yield func(*Container) bool) {
	if a.Surfaced() > 0 {
		a.ungranted.Backward()(yield)
	}
}

// NotSurfaced returns the open indexes that have no such pod.
func (a *Ask) NotSurfaced() indexes.Set {
	if a.Gated() {
		return a.indexes.Open()
	}
	return a.indexes.Open().Minus(indexesOf(&a.ungranted))
}

// rerouted reports whether an ask's adopted pod will go to a kube-scheduler.
func rerouted(a *Ask) bool {
	return a.fact.Adopted && a.containers.find(0, func(c *Container) bool { return c.Pod() != nil && c.Pod().Ownership.Rerouted }) != nil
}

// loseVanished ends the indexes that were stored as running and have no pod, if they may not run twice.
func loseVanished(a *Ask) {
	if a.fact.Replace || a.fact.Adopted {
		return
	}
	for index := range a.fact.Stored.Running.All() {
		if a.containers[index] == nil && !a.indexes.Finished(index) {
			c := a.addContainer(index, 0, 0)
			for _, event := range [...]container.Event{container.Grant, container.Acquire, container.Start} {
				container.Advance(&c.status, event)
			}
			container.End(&c.status, container.Kill, v1alpha1.Exit{Cause: v1alpha1.ExitLost, Message: "the pod is gone"}, a.store.clock.Now())
			c.remove()
		}
	}
}

// unwanted reports whether a container that has not ended should be released.
func unwanted(c *Container) bool {
	a := c.ask
	switch {
	case c.adopted():
		return a.existence == known && a.fact.Mode == facts.Closed
	case a.closed():
		return true
	case a.existence != known:
		return false
	case c.id.Index >= a.fact.Count || a.indexes.Finished(c.id.Index) || !c.Granted() && !a.Open():
		return true
	}
	// A late write can leave two tries of one index. The one that has come further stays, and of two that are level the later.
	// A try that was found to be gone loses in any case, since a watch that is behind may still show it running.
	current := func(c *Container) int32 { return oneIf(c.id.Try >= a.indexes.NextTry(c.id.Index)) }
	for other := range a.containers.of(c.id.Index) {
		if other == c || other.Ended() {
			continue
		}
		order := cmp.Or(cmp.Compare(current(other), current(c)), container.Prefer(&other.status, &c.status), cmp.Compare(other.id.Try, c.id.Try))
		if order > 0 || order == 0 && (c.Pod() == nil || other.Pod() != nil && other.Pod().UID < c.Pod().UID) {
			return true
		}
		a.dirty.Add(other)
	}
	return false
}
