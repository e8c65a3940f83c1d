package view

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// NodeState says whether a node takes containers.
type NodeState string

// The states of a node. A drained one is safe to remove.
const (
	NodeReady    NodeState = "Ready"
	NodeNotReady NodeState = "NotReady"
	NodeDraining NodeState = "Draining"
	NodeDrained  NodeState = "Drained"
)

// Node is a node with what is on it.
type Node struct {
	Name   string
	Labels map[string]string
	State  NodeState
	// Message is what the operator says of a draining node.
	Message     string
	Allocatable corev1.ResourceList
	// Requested is what its pods request, whoever placed them.
	Requested  corev1.ResourceList
	Containers int
	Holds      []Hold
}

// Hold is room on a node that is kept for an application and has no pod in it.
type Hold struct {
	Application *Application
	// Cleanup tells the room that a master left for clean-up from room that is gathered for a waiting container.
	Cleanup bool
}

// NodeOf describes a node, leaving out what is on it.
func NodeOf(object *corev1.Node) *Node {
	n := &Node{Name: object.Name, Labels: object.Labels, State: NodeNotReady, Allocatable: object.Status.Allocatable}
	var drained corev1.NodeCondition
	for _, condition := range object.Status.Conditions {
		switch {
		case condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue:
			n.State = NodeReady
		case condition.Type == v1alpha1.NodeConditionDrained:
			drained = condition
		}
	}
	switch {
	case drained.Status == corev1.ConditionTrue:
		n.State, n.Message = NodeDrained, drained.Message
	case drained.Status != "" || object.Spec.Unschedulable:
		n.State, n.Message = NodeDraining, drained.Message
	}
	return n
}

// Occupy returns copies of the nodes with their pods and holds counted: those with holds first, then by name.
func Occupy(nodes []*Node, pods []*Pod, applications []*Application) []*Node {
	occupied := make([]*Node, len(nodes))
	byName := make(map[string]*Node, len(nodes))
	for i, n := range nodes {
		occupied[i] = new(*n)
		byName[n.Name] = occupied[i]
	}
	for _, p := range pods {
		if n := byName[p.Node]; n != nil && p.Occupies() {
			n.Requested = add(n.Requested, p.Size)
			if p.IsContainer() {
				n.Containers++
			}
		}
	}
	for _, a := range applications {
		var cleanupNode string
		if a.Cleanup != nil && a.Cleanup.State == v1alpha1.CleanupOwed {
			cleanupNode = a.Cleanup.Node
		}
		for name := range sets.New(a.HeldNodes...).Insert(cleanupNode) {
			if n := byName[name]; n != nil {
				n.Holds = append(n.Holds, Hold{Application: a, Cleanup: name == cleanupNode})
			}
		}
	}
	slices.SortFunc(occupied, func(a, b *Node) int {
		return cmp.Or(falseFirst(len(a.Holds) == 0, len(b.Holds) == 0), cmp.Compare(a.Name, b.Name))
	})
	return occupied
}

// Gauges measures what is requested against what the node offers: of cpu and memory, and then of each device.
func (n *Node) Gauges() []Gauge {
	measure := func(name corev1.ResourceName) Gauge {
		return gauge(name, n.Requested, n.Allocatable, n.Allocatable, nil)
	}
	gauges := []Gauge{measure(corev1.ResourceCPU), measure(corev1.ResourceMemory)}
	for _, name := range devicesIn(n.Allocatable) {
		gauges = append(gauges, measure(name))
	}
	return gauges
}

func devicesIn(list corev1.ResourceList) []corev1.ResourceName {
	return slices.DeleteFunc(resourceNames(list), func(name corev1.ResourceName) bool {
		return !strings.Contains(string(name), "/") || list.Name(name, "").IsZero()
	})
}
