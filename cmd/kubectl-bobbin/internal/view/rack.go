package view

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// maxCells is the most devices of one node that are drawn one by one.
const maxCells = 16

// Rack is the nodes of one domain at the cluster's narrowest level.
type Rack struct {
	// Name has the domain's value at each level.
	Name string
	// Gauge measures its devices or, if it has none, its CPUs.
	Gauge Gauge
	Nodes []RackNode
}

// RackNode is a node, and whether each of its devices is in use. One with none or very many has a cell for each eighth.
type RackNode struct {
	*Node
	Gauge Gauge
	Cells []bool
}

// Racks groups nodes by root's topology or, without one, by a label that is named rack. It leaves out those that lack the narrowest label.
func Racks(nodes []*Node, levels []v1alpha1.LabelKey) (racks []Rack) {
	levels = slices.DeleteFunc(slices.Clone(levels), func(key v1alpha1.LabelKey) bool { return key == corev1.LabelHostname })
	byName := map[string][]*Node{}
	for _, n := range nodes {
		if name := rackOf(n, levels); name != "" {
			byName[name] = append(byName[name], n)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		racks = append(racks, newRack(name, byName[name]))
	}
	return racks
}

func rackOf(n *Node, levels []v1alpha1.LabelKey) string {
	if len(levels) == 0 {
		for _, key := range slices.Sorted(maps.Keys(n.Labels)) {
			if path.Base(key) == "rack" {
				return n.Labels[key]
			}
		}
		return ""
	}
	var values []string
	for _, key := range levels {
		values = append(values, n.Labels[string(key)])
	}
	if values[len(values)-1] == "" {
		return ""
	}
	return strings.Join(slices.DeleteFunc(values, func(value string) bool { return value == "" }), " / ")
}

func newRack(name string, nodes []*Node) Rack {
	var requested, allocatable corev1.ResourceList
	for _, n := range nodes {
		requested, allocatable = add(requested, n.Requested), add(allocatable, n.Allocatable)
	}
	shown, devices := corev1.ResourceCPU, devicesIn(allocatable)
	if len(devices) > 0 {
		shown = devices[max(slices.IndexFunc(devices, func(name corev1.ResourceName) bool { return path.Base(string(name)) == "gpu" }), 0)]
	}
	rack := Rack{Name: name, Gauge: gauge(shown, requested, allocatable, allocatable, nil)}
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.Name, b.Name) })
	for _, n := range nodes {
		drawn, cells := RackNode{Node: n, Gauge: gauge(shown, n.Requested, n.Allocatable, n.Allocatable, nil)}, n.Allocatable.Name(shown, "").Value()
		if shown == corev1.ResourceCPU || cells > maxCells {
			cells = 8
		}
		for i := range cells {
			drawn.Cells = append(drawn.Cells, float64(i) < math.Ceil(drawn.Gauge.UsedPart*float64(cells)-1e-9))
		}
		rack.Nodes = append(rack.Nodes, drawn)
	}
	return rack
}
