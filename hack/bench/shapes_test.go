package main

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

var factors = []float64{0.0001, 0.033, 0.26, 1, 10}

func shapeOf(t *testing.T, name string) shape {
	t.Helper()
	w, err := find(workloads, name)
	if err != nil {
		t.Fatal(err)
	}
	return w.shape
}

func TestScalingKeepsAFullClusterExactlyFull(t *testing.T) {
	for name, loads := range map[string]int{"recovery": 1, "preemption": 2} {
		for _, factor := range factors {
			if s := shapeOf(t, name).scaled(factor); s.total() == 0 || loads*s.total() != s.nodes*s.nodeSlots {
				t.Errorf("%s scaled by %v: %s", name, factor, s)
			}
		}
	}
}

func TestScalingGrowsALoneApplication(t *testing.T) {
	if got, want := shapeOf(t, "huge").scaled(10).String(), "1 x 50000 pods, 5000 nodes"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestScalingLeavesANodeForEachPodThatMustBeApart(t *testing.T) {
	for factor, want := range map[float64]string{0.02: "1 x 100 pods, 106 nodes", 1: "50 x 100 pods, 500 nodes"} {
		if got := shapeOf(t, "apart").scaled(factor).String(); got != want {
			t.Errorf("scaled by %v: got %s, want %s", factor, got, want)
		}
	}
}

func TestEveryGPUIsWantedAtAnyScale(t *testing.T) {
	gpus := func(list corev1.ResourceList) int { return int(new(list[gpu]).Value()) }
	for _, factor := range factors {
		s := shapeOf(t, "gpu").scaled(factor)
		var supply, demand int
		for i := range s.nodes {
			supply += gpus(s.node(i).Allocatable)
		}
		for i := range s.applications {
			demand += s.pods * gpus(s.application(i).resources.Limits)
		}
		if supply == 0 || supply != demand {
			t.Errorf("scaled by %v: %d GPUs for %d pods", factor, supply, demand)
		}
	}
}
