package container

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Advance applies an event that does not end a container, and reports whether the table has a rule for it.
func Advance(c *Status, event Event) (applied bool) {
	c.reached, applied = Table.Next(c.reached, event)
	return applied
}

// GrantOn grants a container. Unless the node is pinned, it only holds resources while a kube-scheduler chooses.
// The node is nil if none has room.
func GrantOn(c *Status, n *capacity.Node, pinned bool, now time.Time) {
	switch Advance(c, Grant); {
	case n == nil:
		c.chosenBy = byAutoscaler
	case pinned:
		c.node, c.chosenBy = n, byBobbin
	default:
		c.provisional = n
	}
	c.since = now
}

// RevokeGrant undoes GrantOn.
func RevokeGrant(c *Status) {
	Advance(c, Revoke)
	c.setNode(nil)
	c.provisional, c.chosenBy = nil, byKubeScheduler
}

// setNode puts a container on a node, or on none. One that was given up for lost with its former node is not lost any more.
func (c *Status) setNode(n *capacity.Node) {
	if n != c.node && c.presence == lost && !c.Ended() {
		c.presence = present
	}
	c.node = n
}

// Assume puts a container on the node that a kube-scheduler is binding its pod to. It reports false if the pod is bound already.
func Assume(c *Status, n *capacity.Node, size resource.Vector) bool {
	if c.pod != nil && c.pod.Node != "" {
		return false
	}
	c.setNode(n)
	c.provisional, c.size = nil, size
	return true
}

// Forget undoes Assume, and reports whether there was anything to undo.
func Forget(c *Status) bool {
	if c.pod != nil && c.pod.Node != "" || c.chosenBy == byBobbin || c.node == nil {
		return false
	}
	c.provisional = c.node
	c.setNode(nil)
	return true
}

// Resize changes what a container takes.
func Resize(c *Status, size resource.Vector) { c.size = size }

// SetDevices changes what a container's DRA claims add on its node and in its queue.
// It reports whether the queue's part has changed.
func SetDevices(c *Status, onNode, quota resource.Vector) (changed bool) {
	changed = !quota.Equal(c.deviceQuota)
	c.devices, c.deviceQuota = onNode, quota
	return changed
}

// ExtendDeadline gives a container the full time again to be admitted.
func ExtendDeadline(c *Status, now time.Time) { c.since = now }

// SetLost gives a container up for lost, or takes that back.
func SetLost(c *Status, isLost bool) {
	if c.presence = present; isLost {
		c.presence = lost
	}
}

// Remove records that a container's pod is gone, or will never be created.
func Remove(c *Status, now time.Time) {
	if c.pod != nil {
		End(c, Kill, v1alpha1.Exit{Cause: v1alpha1.ExitLost, Message: "the pod was deleted"}, now)
	}
	c.presence = gone
}

// End gives a container its exit, unless it has one or the table has no such rule. It reports whether it did.
func End(c *Status, event Event, exit v1alpha1.Exit, now time.Time) bool {
	state, applies := Table.Next(c.State(), event)
	if !applies {
		return false
	}
	if exit.Node = c.node.Name(); c.pod != nil {
		exit.Pod = c.pod.Name
	}
	if exit.Time.IsZero() {
		exit.Time = metav1.NewTime(now)
	}
	c.ending = &ending{state, exit}
	return true
}
