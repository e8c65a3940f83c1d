package claims

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/device"
	"github.com/bobbin-dev/bobbin/scheduler/internal/volume"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// Use is the claims of one granted container. While they are prepared, it keeps their volumes and devices for it.
// The methods do nothing on nil, which stands for no claim.
type Use struct {
	tracker *Tracker
	// pod is what the volumes and devices were chosen for: the pod's claims, or until those exist its template's.
	pod     *node.Claims
	volumes *volume.Assumption // Nil unless it was assumed.
	devices *device.Use
	failed  bool

	changed func()
	// latest is what Prepare last read.
	latest *Needs
}

// UseOf returns the use of a pod's claims that are prepared already, or that a kube-scheduler prepares. It calls changed when Devices may differ.
func (t *Tracker) UseOf(pod *node.Footprint, changed func()) *Use {
	if pod == nil || pod.Claims == nil {
		return nil
	}
	if devices := t.devices.UseOf(pod.Namespace, pod.Claims, changed); devices != nil {
		return &Use{tracker: t, pod: pod.Claims, devices: devices}
	}
	return nil
}

// Assume keeps volumes and devices on a node for a pod. It calls changed when Devices may differ, or Prepare may get further.
// It returns nil if there is nothing to prepare.
func (n *Needs) Assume(on *capacity.Node, changed func()) *Use {
	if !n.Unprepared(on) {
		return nil
	}
	u := &Use{tracker: n.tracker, changed: changed}
	u.assume(n, on)
	return u
}

func (u *Use) assume(n *Needs, on *capacity.Node) {
	var hasVolumes, hasDevices bool
	u.volumes, hasVolumes = n.volumes.Assume(on.Info())
	u.devices, hasDevices = n.devices.Assume(on.Info(), u.changed)
	u.pod, u.failed = n.pod, !hasVolumes || !hasDevices
	u.volumes.Announce()
}

// Release gives up the claims, and whatever was kept for them.
func (u *Use) Release() {
	if u == nil {
		return
	}
	if u.latest.Release(); u.volumes != nil {
		u.volumes.Forget()
		u.volumes.Announce()
	}
	u.devices.Release()
}

// Assumed reports whether the use comes from Assume.
func (u *Use) Assumed() bool { return u != nil && u.volumes != nil }

// Follows reports whether the use comes from UseOf, for a pod that still names the same claims.
func (u *Use) Follows(pod *node.Footprint) bool {
	return u != nil && !u.Assumed() && u.pod == pod.Claims
}

// Devices returns the devices that the container is charged for.
func (u *Use) Devices() (amount device.Amount) {
	if u != nil {
		amount = u.devices.Amount()
	}
	return amount
}

// Sharers returns the other pods that must go too, for the container's devices to come free.
func (u *Use) Sharers() []types.UID {
	if u == nil {
		return nil
	}
	return u.devices.Sharers()
}

// AssumeGone frees the devices that only the container uses, until the transaction is rolled back.
func (u *Use) AssumeGone(tx *capacity.Txn) {
	if u != nil {
		u.devices.AssumeGone(tx)
	}
}

// Prepare asks for the writes that an unbound pod's claims need next. It says what the
// pod still waits for, or why it cannot run on the node. With neither, it may be bound.
func (u *Use) Prepare(pod *facts.Pod, on *capacity.Node) (waiting, failure string) {
	if !u.Assumed() {
		return "", ""
	}
	u.latest.Release()
	u.latest = u.tracker.Needs(pod.Footprint, u.changed)
	n := u.latest
	switch {
	case n == nil:
		return "", "" // Admission has taken the claims out of the pod.
	case n.volumes.Problem != "" && !n.volumes.Soon || n.devices.Problem != "" && !n.devices.Soon:
		return "", n.Problem()
	case n.Problem() != "":
		return "its claims: " + n.Problem(), ""
	case !n.Constrain(nil, false).Selects(on.Info()):
		return "", "the node cannot reach the pod's volumes or devices"
	}
	if u.pod.UID == "" {
		// The pod's own claims exist now, and take over what was kept for its template's.
		u.volumes.Forget()
		u.volumes.Announce()
		u.devices.Release()
		n.Release()
		u.latest = u.tracker.Needs(pod.Footprint, u.changed)
		u.assume(u.latest, on)
	}
	if u.failed {
		return "", "the node has no volumes or devices for the pod's claims any more"
	}
	u.tracker.watch(&u.latest.watch, slices.Concat(u.volumes.DependsOn(), u.devices.DependsOn()))
	waiting, failure = u.volumes.Advance()
	devicesWaiting, devicesFailure := u.devices.Advance(pod)
	return cmp.Or(waiting, devicesWaiting), cmp.Or(failure, devicesFailure)
}

// GiveUp frees the claims to be tried on another node, after they have waited too long on this one.
func (u *Use) GiveUp() {
	if u.Assumed() {
		u.volumes.Unselect()
	}
}
