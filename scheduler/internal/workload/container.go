package workload

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/claims"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/internal/progress"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

type status = container.Status

// Container is the status of one container, with its place in its ask and what has been done about it.
type Container struct {
	status
	id       facts.ContainerID
	ask      *Ask
	older    *Container // The previous try of the same index, if its pod still exists.
	failures int32      // Of its index, before this try.

	expected estimate.Duration // As of its grant, so that nobody can lengthen it afterwards.

	charged charge
	timer   clock.Timer
	launch  *Launch  // Set while the write for its grant has not been seen.
	outcome *outcome // Set by the first update after it has ended.

	use    *claims.Use
	sizing *sizing.Sizing // Of its own pod, while that waits for a grant and SizingOf has needed it.

	assumedAs  types.UID // Its pod, if only the extender has seen that.
	resize     *pendingResize
	lateCreate *clock.Timer // Set while a create that got no answer may still land.

	victim           bool // A preemption counts on its resources.
	notice           container.Notice
	recordsGangStart bool // Its pod says, or is about to say, that its adopted gang has started.
}

// outcome is what has been done about the end of a container.
type outcome struct {
	counted                   bool           // The exit is part of the ask's progress.
	release                   *plans.Release // Set if Bobbin ended it, and so deletes its pod.
	deleted, finalizerRemoved bool
}

// Index returns the container's index in its ask.
func (c *Container) Index() int32 { return c.id.Index }

// Ask returns the container's ask.
func (c *Container) Ask() *Ask { return c.ask }

func (c *Container) adopted() bool {
	return c.ask.fact.Adopted || c.Pod() != nil && c.Pod().Ownership.Adopted
}

func (c *Container) try() progress.Try {
	return progress.Try{Status: &c.status, ID: c.id, EarlierFailures: c.failures}
}

// Release ends a container that is no longer wanted.
func (c *Container) Release() {
	c.terminate(container.Release, v1alpha1.ExitReleased, plans.ReleaseUnwanted, "")
}

// terminate ends the container by Bobbin's own decision, and has its pod deleted.
func (c *Container) terminate(event container.Event, cause v1alpha1.ExitCause, reason plans.ReleaseReason, message string) {
	ended := container.End(&c.status, event, v1alpha1.Exit{Cause: cause, Message: message}, c.ask.store.clock.Now())
	if c.update(); ended {
		c.outcome.release = &plans.Release{Reason: reason}
		if reason == plans.ReleasePreempted || reason == plans.ReleaseRolledBack {
			c.outcome.release.Message = message
		}
	}
}

// markLost stops waiting for a container whose node does not answer. Bobbin may not end
// an adopted pod, so that one only stops costing its queue until the node is back.
func (c *Container) markLost(message string) {
	container.SetLost(&c.status, true)
	c.ask.report(true)
	if c.adopted() {
		c.update()
	} else {
		c.terminate(container.Kill, v1alpha1.ExitLost, plans.ReleaseNodeLost, message)
	}
}

// remove forgets a container, which may be nil, whose pod is gone or was never created.
func (c *Container) remove() {
	if c == nil {
		return
	}
	a, s := c.ask, c.ask.store
	if container.Remove(&c.status, s.clock.Now()); c.Pod() != nil {
		delete(s.pods, c.Pod().UID)
	}
	delete(s.assumed, c.assumedAs)
	c.launch = nil
	c.noteEnd()
	s.retained.Remove(c)
	a.unrecorded.Remove(c)
	a.containers.remove(c)
	a.indexes.PodRemoved(c.id.Index, c.id.Try)
	c.update()
	a.dirty.Remove(c)
	a.report(a.app.live.Len() == 0)
}

// update brings all that follows from the container's fields up to date. Every change to them ends with it.
func (c *Container) update() {
	a, s := c.ask, c.ask.store
	c.noteEnd()
	if !c.AwaitsGrant() || c.Gone() {
		c.forgetSizing()
	}
	a.launches.track(c)
	c.syncUse()
	c.recharge()
	a.track(c.id.Index)
	if a.isControl() {
		a.app.syncCleanupHolds()
	}
	if c.Ended() {
		a.dirty.Add(c)
	}
	var deadline time.Time
	if c.launch != nil {
		deadline = c.launch.checkAt
	} else {
		deadline = c.Deadline(s.options, &a.fact)
	}
	if s.clock.Stop(&c.timer); !deadline.IsZero() {
		s.clock.Start(&c.timer, deadline, c.timeOut)
	}
	a.markDirty()
}

// noteEnd announces the end of the container once, and records its exit as soon as its ask's policy is known.
func (c *Container) noteEnd() {
	a := c.ask
	if !c.Ended() {
		return
	}
	if c.outcome == nil {
		c.outcome = &outcome{}
		c.recordRun()
		a.store.listener.ContainerEnded(c)
		a.report(true)
	}
	if c.outcome.counted || a.existence != known {
		return
	}
	c.outcome.counted = true
	a.backOff(c.id.Index, a.indexes.Record(c.try()))
	if a.gang != nil && c.Exit().Cause == v1alpha1.ExitSucceeded {
		a.part.Succeed()
	}
	// If an earlier try is reported late to have succeeded, the later one is no longer wanted.
	for other := range a.containers.of(c.id.Index) {
		a.dirty.Add(other)
	}
}

func (c *Container) timeOut() {
	s := c.ask.store
	switch {
	case c.launch.awaitsBinding():
		c.timeOutPreparation()
	case c.launch != nil:
		s.plan.Unconfirmed = append(s.plan.Unconfirmed, c.launch.grant)
		c.launch.checkAt = s.clock.Now().Add(s.options.ConfirmAfter)
		c.update()
	case !c.Pod().DeletionTimestamp.IsZero():
		c.markLost("the pod did not stop after its grace period")
	case c.State() == container.Allocated && c.Unplaced():
		// The pod costs nobody anything, and replacing it would hide it from autoscalers for a while.
		container.ExtendDeadline(&c.status, s.clock.Now())
		c.update()
	case c.State() == container.Allocated:
		c.Node().RefusedPod()
		c.terminate(container.Expire, v1alpha1.ExitRefused, plans.ReleaseExpired, withReason(c.Pod(), "no node took the pod", s.options.ExpireAfter))
	default:
		c.terminate(container.Expire, v1alpha1.ExitFailed, plans.ReleaseExpired, withReason(c.Pod(), "the container did not start", c.ask.fact.StartTimeout))
	}
}

// withReason says what did not happen in time, and adds the pod's own reason if it gives one.
func withReason(pod *facts.Pod, what string, within time.Duration) string {
	return strings.TrimSuffix(fmt.Sprintf("%s within %s: %s", what, within, pod.WaitingReason), ": ")
}
