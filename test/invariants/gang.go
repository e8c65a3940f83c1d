package invariants

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// minCount returns how many members an allocation's gang needs, or zero if it is no gang. It cannot wait
// for indexes that are no longer asked for or that have failed for good.
func (c *Checker) minCount(a *allocation) int32 {
	app := entry(c.applications, a.Spec.Application.UID)
	if app.Application == nil || app.Spec.Request(a.Spec.Request) == nil {
		return 0
	}
	remaining := a.leastCount
	for index := range c.parse(a.Spec.Release).Union(a.failed).All() {
		if index < a.leastCount {
			remaining--
		}
	}
	return min(app.Spec.Request(a.Spec.Request).GangSize(remaining), remaining)
}

// gangOf returns how many members a pod's gang needs, and how many of them have had a pod that counts.
func (c *Checker) gangOf(p *pod, counts func(*pod) bool) (needed, have int32) {
	if p.adopted() {
		return number(p.Annotations[v1alpha1.AnnotationMinCount]), count(c.groupOf(p).pods, counts)
	}
	a := c.allocations[types.UID(p.Ask)]
	if a == nil || a.ContainerAllocation == nil {
		return 0, 0
	}
	members := sets.New[int32]()
	for _, other := range entry(c.applications, p.Application).started {
		if other.Ask == p.Ask && counts(other) {
			members.Insert(other.Index)
		}
	}
	return c.minCount(a), int32(members.Len())
}

// checkGangStarted wants a pod for each member of a gang that is said to have started.
func (c *Checker) checkGangStarted(a *allocation) {
	c.afterLag(func() {
		var created int32
		for index := range a.mostCount {
			if entry(c.slots, slot{string(a.UID), index}).created {
				created++
			}
		}
		if needed := c.minCount(a); created < needed {
			c.fail(GangsAreWhole, "%s calls its gang of %d started, and only %d ever had a pod", a.Name, needed, created)
		}
	})
}

// checkGangAtRest checks the gang of a pod that holds room after every deadline has passed.
func (c *Checker) checkGangAtRest(p *pod) {
	// Adopted pods have no start timeout. Members that cannot start may keep their nodes while none runs beside them.
	needed, started := c.gangOf(p, func(member *pod) bool { return !member.started.IsZero() || member.unstartable && p.unstartable })
	if started < needed {
		c.fail(GangsAreWhole, "%s holds room, and only %d of the %d of its gang have ever started", p.Name, started, needed)
	}
}

// lacksPods reports whether an adopted gang has too few pods left to start. Only its owner can make more.
func (c *Checker) lacksPods(s Snapshot, p *pod) bool {
	needed, left := c.gangOf(p, s.isLive)
	return left < needed
}

func (s Snapshot) isLive(p *pod) bool { return !p.stopped() && slices.Contains(s.Pods, p.Pod) }
