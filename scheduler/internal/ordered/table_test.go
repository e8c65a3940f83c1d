package ordered_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
)

func TestTableAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table ordered.Table[int]
		keys, want := make([]ordered.Slot, 8), map[int]int{}
		for step, key := range rapid.SliceOf(rapid.IntRange(0, len(keys)-1)).Draw(t, "keys") {
			if _, exists := want[key]; exists {
				table.Remove(&keys[key])
				delete(want, key)
			} else {
				want[key] = step + 1
				*table.Add(&keys[key]) += step + 1 // A row that is reused must be zero.
			}
			for i := range keys {
				if got := table.Get(&keys[i]); (got == nil) != (want[i] == 0) || got != nil && *got != want[i] {
					t.Fatalf("key %d has %v, want %d", i, got, want[i])
				}
			}
		}
		var values []int
		for value := range table.All {
			values = append(values, *value)
		}
		if slices.Sort(values); !slices.Equal(values, slices.Sorted(maps.Values(want))) || table.Len() != len(want) {
			t.Fatalf("the table has %v, want %v", values, want)
		}
	})
}
