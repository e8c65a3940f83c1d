package invariants

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

type node struct {
	// Node is nil if the trace has no version of it.
	*corev1.Node
	gone      time.Time
	disturbed bool
	outages   []outage
	// starts holds each pod that started there, and how full that made the node.
	starts []start
}

type outage struct {
	from time.Time
	NodeDown
}

type start struct {
	pod  *pod
	used load
}

// load is a sum of CPUs. Those of pods that Bobbin could not have counted are kept apart, with the reason.
type load struct {
	counted, excused int64
	excuse           Excuse
}

func (l *load) add(p *pod, excuse Excuse) {
	if excuse == noExcuse {
		l.counted += p.cpus
		return
	}
	l.excused, l.excuse = l.excused+p.cpus, excuse
}

func (c *Checker) checkLoad(p *pod, what string, used load, held, limit int64) {
	if used.counted+held > limit {
		used.excuse = noExcuse
	}
	if all := used.counted + used.excused; all+held > limit {
		c.failUnless(used.excuse, RoomIsRespected, "%s took %s to %d of %d CPUs, with %d more kept for clean-up", p.Name, what, all, limit, held)
	}
}

// checkBinding checks a pod's node and queue against the pods that are stored.
func (c *Checker) checkBinding(p *pod) {
	holding := slices.DeleteFunc(slices.Collect(maps.Values(c.stored)), func(other *pod) bool { return !other.holdsRoom() })
	c.checkLoad(p, p.Spec.NodeName, c.nodeLoad(p.Spec.NodeName, holding), c.keptOn(p.Spec.NodeName, holding), c.config.NodeCPUs)
	c.checkQueueLimit(p, holding)
	c.checkRules(p, holding)
	if n := entry(c.nodes, p.Spec.NodeName).Node; n != nil {
		c.checkVolumes(p, n)
		c.checkDevices(p, n)
	}
}

// checkRunningRoom checks a pod's node and queue against the pods that run.
func (c *Checker) checkRunningRoom(p *pod) {
	if n := entry(c.nodes, p.Spec.NodeName); !n.disturbed {
		used := c.nodeLoad(p.Spec.NodeName, c.running)
		n.starts = append(n.starts, start{p, used})
		c.checkLoad(p, p.Spec.NodeName, used, 0, c.config.NodeCPUs)
	}
	c.checkQueueLimit(p, c.running)
	c.checkRules(p, c.running)
}

func (c *Checker) nodeLoad(name string, pods []*pod) (used load) {
	for _, p := range pods {
		switch {
		case p.Spec.NodeName != name:
		case c.isLate(p):
			used.add(p, lateWrite)
		case p.foreign() && c.now.Sub(p.arrived) <= c.config.Staleness:
			used.add(p, foreignRace)
		default:
			used.add(p, noExcuse)
		}
	}
	return used
}

func (OperatorRestarted) apply(c *Checker) {
	c.restarted = c.now
	clear(c.delegated)
	for _, app := range c.applications {
		app.goneBeforeRestart = !app.gone.IsZero()
	}
}

func (c *Checker) checkQueueLimit(p *pod, pods []*pod) {
	queue := c.queueOf(p)
	limit, limited := c.config.QueueCPUs[queue]
	if !limited {
		return
	}
	var used load
	for _, other := range pods {
		if c.queueOf(other) != queue {
			continue
		}
		excuse := c.excuse(other)
		// A new operator charges no queue for the pods of an application that was gone before it started.
		if app := c.applications[other.Application]; app != nil && app.goneBeforeRestart {
			excuse = orphanedPod
		}
		used.add(other, excuse)
	}
	c.checkLoad(p, queue, used, 0, limit)
}

// queueOf returns the leaf that a pod must be charged to, or "" if the trace leaves that open.
func (c *Checker) queueOf(p *pod) string {
	if p.foreign() {
		return ""
	}
	if p.adopted() {
		// A group whose pods name different queues is in one of them, and one that was asked to move may be in either.
		queue := p.Labels[v1alpha1.LabelQueue]
		if slices.ContainsFunc(c.groupOf(p).pods, func(other *pod) bool { return other.Labels[v1alpha1.LabelQueue] != queue }) || c.groupOf(p).moved {
			return ""
		}
		return queue
	}
	return c.queueOfApplication(p.Application)
}

func (c *Checker) queueOfApplication(uid types.UID) string {
	// A move may be refused, or wait for room. It is certain once the status has agreed with the spec for a while.
	app := c.applications[uid]
	if app == nil || app.Application == nil || !app.moved.IsZero() && (app.Status.Queue != app.Spec.Queue || c.now.Sub(app.moved) <= c.config.Staleness) {
		return ""
	}
	return app.Spec.Queue
}

// keptOn adds up the clean-ups that are stored as owed on a node, less the room that their own pods fill.
func (c *Checker) keptOn(name string, holding []*pod) (sum int64) {
	if entry(c.nodes, name).disturbed {
		return 0
	}
	for _, app := range c.applications {
		if !app.exists() || !app.needsRoomOn(name) || c.cleanupMayMove(app) {
			continue
		}
		// A late write may have taken the room, or put the application's own pod elsewhere.
		if slices.ContainsFunc(holding, func(p *pod) bool { return c.isLate(p) && (p.Spec.NodeName == name || p.Application == app.UID) }) {
			continue
		}
		kept := cleanupCPUs(app.Application)
		for _, p := range holding {
			if p.Application == app.UID && p.Role != v1alpha1.RoleWorker || p.adopted() && p.Role == v1alpha1.RoleMaster && c.precedes(p, app) {
				kept -= p.cpus
			}
		}
		sum += max(0, kept)
	}
	return sum
}

// needsRoomOn reports whether a clean-up is stored as owed on a node. It gives up a node that has twice failed to start its pod.
func (a *application) needsRoomOn(node string) bool {
	if cleanup := a.Status.Cleanup; cleanup == nil || cleanup.Node != node || cleanupResult(a.Application) != "" {
		return false
	}
	return count(a.cleanups, func(p *pod) bool { return p.Spec.NodeName == node && p.stopped() && p.started.IsZero() }) < 2
}

// cleanupMayMove reports whether a clean-up needs more of its master's node than room, which is all that is kept for it:
// a volume or a device that was not certain when the application came, or the presence or absence of other pods.
func (c *Checker) cleanupMayMove(app *application) bool {
	spec := specOf(&app.Spec.Cleanup.Template)
	return dependsOnPods(spec) || slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool {
		if v.PersistentVolumeClaim == nil {
			return v.Ephemeral != nil
		}
		claim := c.volumeClaims[types.NamespacedName{Namespace: app.Namespace, Name: v.PersistentVolumeClaim.ClaimName}]
		return claim == nil || claim.Spec.VolumeName == "" || app.CreationTimestamp.Sub(claim.bound) <= c.config.Staleness
	})
}

func cleanupCPUs(app *v1alpha1.Application) int64 { return cpusOf(specOf(&app.Spec.Cleanup.Template)) }

func specOf(written *v1alpha1.PodTemplate) *corev1.PodSpec {
	var template corev1.PodTemplateSpec
	if err := json.Unmarshal(written.Raw, &template); err != nil {
		panic(err) // The test wrote it.
	}
	return &template.Spec
}

// checkRoomWasKept looks back from a clean-up's first pod on a node to its master's own exit. On a node that nothing has
// disturbed, the clean-up must go where the master did, and no other pod may have used its room in between.
func (c *Checker) checkRoomWasKept(cleanup *pod, app *application) {
	if slices.ContainsFunc(app.started, c.isLate) || c.cleanupMayMove(app) {
		return
	}
	for _, master := range app.started {
		n := entry(c.nodes, master.Spec.NodeName)
		if master.Role != v1alpha1.RoleMaster || master.Attempt != cleanup.Attempt || !master.succeeded && !master.failed || n.disturbed {
			continue
		}
		if cleanup.Spec.NodeName != master.Spec.NodeName {
			c.fail(RoomIsRespected, "%s went to %s, and its room was kept on %s", cleanup.Name, cleanup.Spec.NodeName, master.Spec.NodeName)
		}
		for _, s := range n.starts {
			if s.pod.started.After(master.exited) {
				c.checkLoad(s.pod, master.Spec.NodeName, s.used, cleanup.cpus, c.config.NodeCPUs)
			}
		}
	}
}

// admitted is how long a pod that a node has admitted may take to start.
const admitted = 100 * time.Millisecond

func (e OutOfRoom) apply(c *Checker) {
	refused, at := c.podOf(e.Pod), c.now
	c.note(keyOf(refused), "was refused", "")
	if refused.foreign() {
		return
	}
	c.afterLag(func() {
		excuse := noExcuse
		for _, p := range c.pods {
			there := p.Spec.NodeName == refused.Spec.NodeName && !p.started.IsZero() && !p.started.After(at.Add(admitted)) && (p.runs() || p.exited.After(at))
			if there && (c.isLate(p) || c.isLate(refused)) {
				excuse = lateWrite
			} else if there && p.foreign() {
				excuse = foreignRace
			}
		}
		c.failUnless(excuse, RoomIsRespected, "%s had no room for %s", refused.Spec.NodeName, refused.Name)
	})
}
