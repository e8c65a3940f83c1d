package view

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func TestNodesAreDrawnByRack(t *testing.T) {
	gpus := func(count string) corev1.ResourceList {
		return corev1.ResourceList{"nvidia.com/gpu": resource.MustParse(count), "example.com/nic": resource.MustParse("1")}
	}
	nodes := []*Node{
		{Name: "a", Labels: map[string]string{"block": "x", "example.com/rack": "r1"}, Allocatable: gpus("4"), Requested: gpus("3")},
		{Name: "b", Labels: map[string]string{"block": "y", "example.com/rack": "r1"}, Allocatable: gpus("2")},
		{Name: "c", Labels: map[string]string{"block": "y"}, Allocatable: gpus("2")},
	}
	for want, levels := range map[string][]v1alpha1.LabelKey{
		"x / r1 3/4 [true true true false]; y / r1 0/2 [false false]; ": {"block", "example.com/rack", corev1.LabelHostname},
		"r1 3/6 [true true true false]; ":                               nil,
	} {
		var got string
		for _, rack := range Racks(nodes, levels) {
			got += fmt.Sprintf("%s %s/%s %v; ", rack.Name, rack.Gauge.Used, rack.Gauge.Limit, rack.Nodes[0].Cells)
		}
		if got != want {
			t.Errorf("by %v: got %q, want %q", levels, got, want)
		}
	}
}
