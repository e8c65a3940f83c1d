package placement

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/locality"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// ExtenderPod is a pod that a kube-scheduler asks about. Bobbin judges only what that
// scheduler cannot know: grants on their way, holds, partitions and locality.
type ExtenderPod struct {
	placer    *Placer
	pod       *facts.Pod
	container *workload.Container // Nil for a foreign pod.
	filter    *Filter             // Set if the container may be placed.
	// refusal is why it may go on no node at all, or nil.
	refusal *reports.Wait
}

// ExtenderPod returns what judges a pod for a kube-scheduler.
func (p *Placer) ExtenderPod(pod *facts.Pod) *ExtenderPod {
	e := &ExtenderPod{placer: p, pod: pod}
	if !pod.IsContainer() {
		return e
	}
	e.container = p.workloads.ContainerFor(pod)
	switch c := e.container; {
	case c == nil || !c.Granted() || !c.Ask().Application().InQueue():
		e.refusal = &reports.Wait{Reason: v1alpha1.ReasonInLine, Message: "Bobbin has not granted the pod its quota"}
	case c.Ended():
		e.refusal = &reports.Wait{Reason: v1alpha1.ReasonApplicationEnded, Message: "the pod is no longer wanted"}
	case c.Unplaced() && overLimit(c.Ask()):
		e.refusal = &reports.Wait{Reason: v1alpha1.ReasonQueueLimit, Message: "the pod's queue or user is at a limit"}
	default:
		e.filter = &Filter{placer: p, ask: c.Ask(), request: c.Ask().Request(), index: c.Index()}
		e.filter.request.Constraints = cmp.Or(c.Ask().Shape(), &facts.Shape{}).Constraints
	}
	return e
}

// overLimit reports whether a container that its queue has not been charged for, while it had no node, would now pass a limit.
func overLimit(a *workload.Ask) bool {
	unit := workload.Unit{Lead: a, Count: 1, Amount: a.Amount(1)}
	request := unit.Request()
	violation := request.CheckResources()
	return violation.Blocks()
}

func noRoom(message string) *reports.Wait {
	return &reports.Wait{Reason: v1alpha1.ReasonNoRoom, Message: message}
}

// Refusal returns why the pod may not use a node, or nil if it may.
func (e *ExtenderPod) Refusal(nodeName string) *reports.Wait {
	c, n := e.container, e.placer.cluster.Node(nodeName)
	switch {
	case e.refusal != nil:
		return e.refusal
	case c == nil && (!n.Present() || n.Partition() == nil || n == e.placer.cluster.ForeignPodNode(e.pod.UID)):
		return nil
	case c == nil:
		// The pod's own scheduler weighs nominations against each other, by priority.
		return lacks(n, e.pod.Size, n.Free().Add(n.Charged(capacity.Nominated)))
	case !n.Present():
		return noRoom("node is not known to Bobbin yet")
	case n == c.Node():
		return nil
	}
	a, request := c.Ask(), e.filter.request
	cleanup, holdsForCleanup := a.CleanupRequest()
	switch fit := n.Check(request, request.Size); {
	case n.Partition() != a.Application().Leaf().Partition().Nodes():
		return noRoom("node is not in the application's partition")
	case !n.Info().Usable() || n.Paused():
		return noRoom("node is draining, not ready, set aside, or has just refused a pod")
	case !e.filter.Allows(n):
		return &reports.Wait{Reason: v1alpha1.ReasonLocality, Message: "node is ruled out by the container's locality"}
	case fit.Cause == node.PortInUse:
		return noRoom("node has a host port in use")
	case fit.Cause == node.AntiAffinityConflict || fit.Cause == node.OwnAntiAffinity:
		return noRoom(fit.String())
	case holdsForCleanup && !n.FitsEmpty(cleanup):
		return noRoom("node does not suit the application's clean-up")
	}
	// The holds for delegated pods are for all of them together. Their scheduler decides which pod takes which.
	return lacks(n, e.pod.Size.Max(cleanup.Size), n.Free().Add(n.Charged(capacity.HoldForDelegate)))
}

// lacks says what of a size a node has no room for. A resource that the node does not list may come through DRA.
func lacks(n *capacity.Node, size, room resource.Vector) *reports.Wait {
	if size.FitsIn(room) {
		return nil
	}
	for name, amount := range size.All() {
		if amount > room.Get(name) && n.Info().Allocatable().Get(name) > 0 {
			return noRoom("node lacks " + string(name) + " beside what Bobbin has granted or holds")
		}
	}
	return nil
}

// Score rates a node for the pod, from 0 to 10.
func (e *ExtenderPod) Score(nodeName string) int64 {
	n := e.placer.cluster.Node(nodeName)
	if !n.Present() {
		return 0
	}
	score := e.placer.cluster.Score(n.Info(), node.Request{Size: e.pod.Size})
	if e.prefersNodes() {
		return score/3 + [...]int64{locality.Preferred: 7, locality.SameDomain: 4, locality.Anywhere: 0}[e.filter.locality().Distance(e.placer.cluster, n)]
	}
	return score
}

func (e *ExtenderPod) prefersNodes() bool { return e.filter != nil && e.filter.locality().Prefers() }

// FilterNodes returns those of some nodes that the kube-scheduler should choose from, which is none if all are refused.
// One of Bobbin's containers gets only the node that Bobbin would pick, of the nearest where its application has not failed.
func (e *ExtenderPod) FilterNodes(nodes []string) []string {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(name string) bool { return e.Refusal(name) != nil })
	if e.filter == nil || len(nodes) == 0 {
		return nodes
	}
	cluster, rule := e.placer.cluster, e.filter.locality()
	rank := func(name string) locality.Distance {
		n := cluster.Node(name)
		if e.placer.health.FailedOn(e.filter.ask, n) {
			return locality.Anywhere + 1 + rule.Distance(cluster, n)
		}
		return rule.Distance(cluster, n)
	}
	best := rank(slices.MinFunc(nodes, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) }))
	nodes = slices.DeleteFunc(nodes, func(name string) bool { return rank(name) > best })
	// After an error, such as a volume that could not be made, Bobbin's pick might only repeat it.
	if strings.HasPrefix(e.pod.WaitingReason, corev1.PodReasonSchedulerError) {
		return nodes
	}
	among, picked := sets.New(nodes...), e.container.ProvisionalNode()
	if !among.Has(picked.Name()) {
		picked = cluster.Best(e.filter.request, func(n *capacity.Node) bool { return among.Has(n.Name()) })
	}
	if picked == nil {
		return nodes
	}
	return []string{picked.Name()}
}
