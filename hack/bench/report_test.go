package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTargetsAreJudgedOnMedians(t *testing.T) {
	var all results
	for c, rates := range map[*contestant][]float64{bobbin: {900, 100, 600}, stock: {100, 300}} {
		for _, rate := range rates {
			all = append(all, result{contestant: c, readings: []reading{{podRate, rate}, {idleWrites, 0}}})
		}
	}
	for name, test := range map[string]struct {
		target target
		want   []string
	}{
		"a ratio":           {target{of: podRate, relativeTo: stock, atLeast: 2.5}, []string{"pods placed/s, bobbin / stock", "3.00", "target: at least 2.5", "met"}},
		"a ceiling":         {target{of: podRate, atMost: 500}, []string{"pods placed/s", "600", "target: at most 500", "MISSED"}},
		"a ceiling of zero": {target{of: idleWrites}, []string{"idle writes", "0", "target: at most 0", "met"}},
		"an absent rival":   {target{of: podRate, relativeTo: floor, atLeast: 0.85}, nil},
	} {
		got, _ := all.judge(test.target)
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestPercentileOfFewSamplesIsTheWorst(t *testing.T) {
	if got := percentile([]float64{3, 9, 1}, 0.99); got != 9 {
		t.Errorf("p99 = %v, want 9", got)
	}
}

func TestScalingKeepsAFullClusterExactlyFull(t *testing.T) {
	full := shape{applications: 100, pods: 500, nodes: 5000, nodeSlots: 10}
	for _, factor := range []float64{0.0001, 0.033, 1, 10} {
		if s := full.scaled(factor); s.total() == 0 || s.total() != s.nodes*s.nodeSlots {
			t.Errorf("scaled by %v: %s", factor, s)
		}
	}
}
