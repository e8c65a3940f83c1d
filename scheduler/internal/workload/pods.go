package workload

import (
	"cmp"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// rejectionsToFail is how many of a container's pods kubelets may refuse in a row before each further refusal counts as a failure.
const rejectionsToFail = 8

// SetPod records the state of the pod of one of Bobbin's containers.
func (s *Store) SetPod(pod *facts.Pod) {
	own := pod.Ownership
	c := s.pods[pod.UID]
	if c == nil || c.id != own.Container {
		c.remove()
		a := s.ask(own.Container.Ask, own.App, own.Role)
		// If the container has a pod already, this one is a copy, or has replaced one whose
		// removal is still to come. Both are charged, and the ask's sync keeps one.
		if c = a.containers.get(own.Container); c == nil || c.Pod() != nil {
			c = a.addContainer(own.Container.Index, own.Container.Try, own.Failures)
			a.dirty.Add(c)
		}
		s.pods[pod.UID] = c
	}
	c.observe(pod)
}

// RemovePod records that a pod is gone, or is no longer one of Bobbin's.
func (s *Store) RemovePod(uid types.UID) { s.pods[uid].remove() }

func (c *Container) observe(pod *facts.Pod) {
	a, s, was := c.ask, c.ask.store, c.status
	if size := a.sizing.Size; was.Pod() == nil && c.launch != nil && a.sized && !a.fact.Adopted && c.Size().Equal(size) && !pod.Size.Equal(size) {
		// Admission has changed the pod's size, and will do the same to later ones.
		a.surplus, a.sized = a.surplus.Add(pod.Size.Sub(size)), false
	}
	if l := &a.launches; pod.Rejection == facts.RejectedForPod && !c.Ended() {
		if l.rejections++; min(l.rejections-1, c.id.Try) >= rejectionsToFail {
			pod.Exit = new(*pod.Exit)
			pod.Exit.Cause = v1alpha1.ExitFailed
		}
	}

	if container.Observe(&c.status, pod, s.cluster, s.clock.Now()) {
		a.app.noteAdmitted()
		if was.State() == container.Allocated {
			a.launches.rejections = 0
		}
	}
	c.launch.observe(pod)
	c.forgetSizing()
	observeResize(c)
	// A start may have raced the pod's deletion. An index that was to be granted again because it had never run is then lost after all.
	if c.Ran() && !was.Ran() && was.Ended() && c.outcome.counted && a.indexes.LoseIfItRan(c.try()) {
		a.recheck = true
		a.report(true)
	}
	if was.State() == container.New {
		c.restore()
	} else if was.Pod() != nil && !was.Pod().Ownership.PreemptAt.Equal(pod.Ownership.PreemptAt) {
		observeNotice(c)
	}
	if last := a.latest; last != c && c.Granted() && (last == nil || last.id.Index == c.id.Index && last.id.Try <= c.id.Try) {
		a.latest = c
		a.report(false)
	}
	c.update()
	if was.Pod() == nil || c.State() != was.State() || c.Ran() != was.Ran() || c.Node() != was.Node() || c.Stopped() ||
		c.Granted() && pod.WaitingReason != was.Pod().WaitingReason {
		a.report(a.isControl())
	}
}

// restore takes over what an earlier leader recorded on a pod.
func (c *Container) restore() {
	own := c.Pod().Ownership
	c.recordsGangStart = c.Granted() && own.GangStarted
	if c.ask.app.existence == known {
		c.catchUpMeter()
	}
	if !own.PreemptAt.IsZero() && !c.Ended() {
		c.notice = container.WrittenNotice(own.PreemptAt)
		c.ask.noticed.Add(c)
		c.ask.store.reprieved.Add(c)
	}
	// The pod's controller may have stopped counting it, so a deletion that has begun is carried through.
	if own.Disrupted != facts.NotDisrupted && !c.Ended() {
		reason := plans.ReleasePreempted
		if own.Disrupted == facts.RolledBack {
			reason = plans.ReleaseRolledBack
		}
		c.terminate(container.Kill, v1alpha1.ExitPreempted, reason, "its deletion began before Bobbin restarted")
	}
}

// catchUpMeter counts what a container consumed before it was discovered.
func (c *Container) catchUpMeter() {
	if c.Pod() == nil || !c.Granted() {
		return
	}
	from, to := c.Pod().CreatedAt, c.ask.store.clock.Now()
	if c.adopted() {
		from = c.Pod().AdmittedAt // It may have waited for long after it was created.
	}
	if c.Stopped() {
		to = c.Exit().Time.Time
	}
	if !from.IsZero() {
		c.ask.app.account.Meter().CatchUp(c.SizeInQueue(), from, to)
	}
}

// ContainerFor returns the container of a pod that a kube-scheduler asks about, or nil. The watch may not have shown the pod yet.
func (s *Store) ContainerFor(pod *facts.Pod) *Container {
	if l := s.Launch(pod.Ownership.Container); l != nil {
		return cmp.Or(s.pods[pod.UID], l.container)
	}
	return s.pods[pod.UID]
}

// Assume charges a pod's container to the node that a kube-scheduler is binding it to.
func (s *Store) Assume(pod *facts.Pod, n *capacity.Node) {
	if c := s.ContainerFor(pod); container.Assume(&c.status, n, pod.Size) {
		if c.Pod() == nil {
			c.assumedAs, s.assumed[pod.UID] = pod.UID, c
		}
		c.update()
		c.ask.report(false)
	}
}

// Forget undoes Assume for a binding that certainly failed.
func (s *Store) Forget(uid types.UID) {
	if c := cmp.Or(s.pods[uid], s.assumed[uid]); c != nil && container.Forget(&c.status) {
		c.update()
		c.ask.report(false)
	}
}
