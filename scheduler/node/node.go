package node

import (
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Label is a node label. It also names a topology domain: the nodes that have it.
type Label struct{ Key, Value string }

// Node is one node and what is charged to it. Only its Cluster changes it. It is forgotten once
// it is neither present nor charged, so keep its name and not the pointer.
type Node struct {
	// slot is the node's place in the cluster's table and in every nodeSet.
	slot int
	description
	partition string

	used    resource.Vector
	free    resource.Vector
	charges int
	ports   []hostPort
	pods    []*Footprint
	// entries are those in any tree that show the node as it is now.
	entries []*entry

	// identity holds the name and labels in the form that node affinity matches.
	identity corev1.Node
}

// description is what the API says of a node, apart from its name and labels.
type description struct {
	present          bool
	ready            bool
	draining         bool
	unreachableSince time.Time
	// listed is what the Node object says, and allocatable adds the devices of DRA to that.
	listed, allocatable resource.Vector
	taints              []corev1.Taint
	lasting             LastingTaints
	features            []string
}

// Name returns the node's name.
func (n *Node) Name() string { return n.identity.Name }

// Labels returns the node's labels, which must not be changed.
func (n *Node) Labels() map[string]string { return n.identity.Labels }

// Domain returns the node's topology domain for a key, or false if it lacks that label.
func (n *Node) Domain(key string) (Label, bool) {
	if key == ByName {
		return Label{key, n.Name()}, true
	}
	value, labelled := n.Labels()[key]
	return Label{key, value}, labelled
}

// Identity returns a Node object with only the name and the labels, which must not be changed.
func (n *Node) Identity() *corev1.Node { return &n.identity }

// Lists reports whether the Node object itself offers a resource, as it does for a device plugin.
func (n *Node) Lists(name resource.Name) bool { return n.listed.Get(name) > 0 }

// Pods returns the footprints that are charged to the node, which must not be changed.
func (n *Node) Pods() []*Footprint { return n.pods }

// Partition returns the node's partition. It is empty if the node is absent or not Bobbin's to use.
func (n *Node) Partition() string { return n.partition }

// Present reports whether the API has the node. An absent node is known only by its charges.
func (n *Node) Present() bool { return n.present }

// Draining reports whether the node is cordoned, being deleted, or chosen for removal by an autoscaler.
func (n *Node) Draining() bool { return n.draining }

// Usable reports whether the node takes new containers.
func (n *Node) Usable() bool { return n.ready && !n.draining && n.partition != "" }

// UnreachableSince returns when the control plane lost touch with the node, or zero if it has not.
func (n *Node) UnreachableSince() time.Time { return n.unreachableSince }

// Allocatable returns the node's size.
func (n *Node) Allocatable() resource.Vector { return n.allocatable }

// Used returns the sum of the node's charges.
func (n *Node) Used() resource.Vector { return n.used }

// Free returns the node's size less its charges, which may be negative.
func (n *Node) Free() resource.Vector { return n.free }

// The taints with which autoscalers announce that they will remove a node.
const (
	taintClusterAutoscaler = "ToBeDeletedByClusterAutoscaler"
	taintKarpenter         = "karpenter.sh/disrupted"
)

func describe(object *corev1.Node) description {
	// A size that is out of range is cut to the nearest one that is not.
	allocatable, _ := resource.FromList(object.Status.Allocatable)
	d := description{
		present:  true,
		ready:    true,
		draining: object.Spec.Unschedulable || object.DeletionTimestamp != nil,
		listed:   allocatable,
		taints:   object.Spec.Taints,
		lasting:  lastingTaintsOf(object.Spec.Taints),
		features: object.Status.DeclaredFeatures,
	}
	for _, taint := range object.Spec.Taints {
		switch taint.Key {
		case corev1.TaintNodeUnschedulable, taintClusterAutoscaler, taintKarpenter:
			d.draining = true
		case corev1.TaintNodeNotReady:
			d.ready = false
		case corev1.TaintNodeUnreachable:
			d.ready = false
			if taint.TimeAdded != nil {
				d.unreachableSince = taint.TimeAdded.Time
			}
		}
	}
	for i := range object.Status.Conditions {
		condition := &object.Status.Conditions[i]
		if condition.Type != corev1.NodeReady {
			continue
		}
		d.ready = d.ready && condition.Status == corev1.ConditionTrue
		// The taint outlasts the silence, so the condition has the last word.
		d.unreachableSince = time.Time{}
		if condition.Status == corev1.ConditionUnknown {
			d.unreachableSince = condition.LastTransitionTime.Time
		}
	}
	return d
}

func (d *description) setDevices(devices resource.Vector) {
	d.allocatable = d.listed
	for name, count := range devices.All() {
		if d.listed.Get(name) == 0 {
			d.allocatable = d.allocatable.With(name, count)
		}
	}
}

func (n *Node) matches(d *description, labels map[string]string) bool {
	return n.present == d.present && n.ready == d.ready && n.draining == d.draining &&
		n.unreachableSince.Equal(d.unreachableSince) && n.allocatable.Equal(d.allocatable) && n.listed.Equal(d.listed) &&
		slices.Equal(n.features, d.features) && maps.Equal(n.Labels(), labels) &&
		slices.EqualFunc(n.taints, d.taints, func(a, b corev1.Taint) bool { return a.MatchTaint(&b) && a.Value == b.Value })
}

// isPassing reports a taint that mirrors a node's condition, and goes when the condition does.
func isPassing(taint *corev1.Taint) bool {
	return strings.HasPrefix(taint.Key, "node.kubernetes.io/") || taint.Key == taintClusterAutoscaler || taint.Key == taintKarpenter
}

// touch marks what the trees show of the node as out of date. Each entry is marked once
// however often the node changes, so trees that nobody searches cost nothing.
func (n *Node) touch() {
	for _, e := range n.entries {
		e.markStale()
	}
	clear(n.entries)
	n.entries = n.entries[:0]
}

func byName(a, b *Node) int { return strings.Compare(a.Name(), b.Name()) }
