package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTargetsAreJudgedOnMedians(t *testing.T) {
	var all results
	for c, rates := range map[*contestant][]float64{bobbin: {900, 100, 600}, stock: {100, 300}, volcano: {50, 50, 50}} {
		for round, rate := range rates {
			all = append(all, result{contestant: c, round: round, readings: []reading{{podRate, rate}, {idleWrites, 0}}})
		}
	}
	for name, test := range map[string]struct {
		target target
		want   verdict
	}{
		"a ratio to the highest rival": {
			target{of: podRate, relativeTo: rivals, bound: atLeast(2.5)},
			verdict{"pods placed/s, bobbin 600 / stock 200", "at least 2.5", "3.00 (0.33 to 9.00)", "met"},
		},
		"a ratio to the lowest rival": {
			target{of: podRate, relativeTo: rivals, bound: atMost(5)},
			verdict{"pods placed/s, bobbin 600 / volcano 50", "at most 5", "12.00 (2.00 to 18.00)", "missed"},
		},
		"a ceiling":         {target{of: podRate, bound: atMost(500)}, verdict{"pods placed/s", "at most 500", "600 (100 to 900)", "missed"}},
		"a ceiling of zero": {target{of: idleWrites, bound: atMost(0)}, verdict{"idle writes", "at most 0", "0 (0 to 0)", "met"}},
		"no bound":          {target{of: podRate}, verdict{"pods placed/s", "none", "600 (100 to 900)", ""}},
		"an absent rival":   {target{of: podRate, relativeTo: against(floor), bound: atLeast(0.85)}, verdict{}},
	} {
		got, _ := all.judge(test.target)
		if diff := cmp.Diff(test.want, got, cmp.AllowUnexported(verdict{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestPercentileOfFewSamplesIsTheWorst(t *testing.T) {
	if got := percentile([]float64{3, 9, 1}, 0.99); got != 9 {
		t.Errorf("p99 = %v, want 9", got)
	}
}
