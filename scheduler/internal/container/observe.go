package container

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
)

// Observe derives a container's events from the state of its pod, since a watch may merge updates. It tells
// the pod's node whether that has admitted or refused the pod, and reports whether the node has ever had it.
func Observe(c *Status, pod *facts.Pod, cluster *capacity.Cluster, now time.Time) (admitted bool) {
	discovered := c.State() == New
	c.pod, c.size = pod, pod.Size
	if !c.footprint.Equal(pod.Footprint) {
		c.footprint = pod.Footprint
	}
	if pod.Node == "" && pod.Ownership.Ungranted {
		Advance(c, Reserve)
	} else {
		c.observeGrant(cluster, now)
		c.recovered = c.recovered || discovered
	}
	if c.Stopped() {
		return c.observeExit(discovered, now)
	}

	if pod.Phase >= facts.PodAdmitted && Advance(c, Acquire) && !c.Ended() {
		if c.since = cmp.Or(pod.AdmittedAt, now); c.node != nil {
			c.node.AdmittedPod()
		}
	}
	if pod.Phase == facts.PodRunning {
		Advance(c, Start)
	}
	switch notice := pod.Ownership.PreemptAt; {
	case pod.DeletionTimestamp.IsZero():
	case !notice.IsZero() && !notice.After(now):
		End(c, Kill, v1alpha1.Exit{Cause: v1alpha1.ExitPreempted}, now)
	default:
		End(c, Kill, v1alpha1.Exit{Cause: v1alpha1.ExitLost, Message: "the pod was deleted"}, now)
	}
	return pod.Phase >= facts.PodAdmitted
}

func (c *Status) observeGrant(cluster *capacity.Cluster, now time.Time) {
	pod := c.pod
	Advance(c, Grant)
	if pod.Node != "" && pod.Node != c.node.Name() {
		c.setNode(cluster.Ensure(pod.Node))
		c.since = now
	}
	if name := pod.Ownership.PinnedTo; name != "" && c.node == nil && c.chosenBy != byAutoscaler {
		c.node, c.chosenBy = cluster.Ensure(name), byBobbin
	}
	if pod.Node != "" || pod.WaitingReason != "" {
		c.provisional = nil
	}
}

func (c *Status) observeExit(discovered bool, now time.Time) (admitted bool) {
	exit := ptr.Deref(c.pod.Exit, v1alpha1.Exit{Cause: v1alpha1.ExitLost})
	switch {
	case exit.Cause == v1alpha1.ExitRefused:
		if End(c, Kill, exit, now) && !discovered && c.pod.Rejection == facts.RejectedByNode {
			c.node.RefusedPod()
		}
		return false
	case c.RejectedForPod():
		End(c, Exit, exit, now) // It has failed, but nothing ran that a clean-up could be owed for.
		return false
	}
	own := exit.Cause == v1alpha1.ExitSucceeded || exit.Cause == v1alpha1.ExitFailed
	admitted = !c.pod.AdmittedAt.IsZero()
	if own || exit.Code != nil || discovered && admitted {
		Advance(c, Acquire)
		Advance(c, Start)
	}
	if !own || !End(c, Exit, exit, now) {
		End(c, Kill, exit, now)
	}
	return admitted || c.Ran()
}
