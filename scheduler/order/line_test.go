package order

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// TestFirstAgreesWithASortedScan moves entries between groups at random, and shuts classes out.
func TestFirstAgreesWithASortedScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	class := func() Classes { return Class(random.IntN(8) * 33) }
	rank := func(i int) Rank { return Rank{Share: float64(random.IntN(20)), Name: strconv.Itoa(i)} }
	var top Line[int]
	groups, entries := make([]Line[int], 6), make([]Line[int], 200)
	for step := range 5000 {
		g, e := random.IntN(len(groups)), random.IntN(len(entries))
		switch random.IntN(8) {
		case 0:
			groups[g].Join(&top, rank(g))
		case 1:
			groups[g].Shut(class())
		case 2:
			groups[g].Reopen()
		case 3:
			entries[e].Leave()
		default:
			entries[e].Offer(class())
			entries[e].Join(&groups[g], rank(e))
		}
		wanted := class().With(class())
		var eligible []*Line[int]
		for i := range entries {
			if e := &entries[i]; e.parent != nil && e.parent.parent != nil && e.own.Without(e.parent.shut).Meets(wanted) {
				eligible = append(eligible, e)
			}
		}
		var want *Line[int]
		if len(eligible) > 0 {
			want = slices.MinFunc(eligible, func(a, b *Line[int]) int {
				if a.parent != b.parent {
					a, b = a.parent, b.parent
				}
				return a.rank.Compare(&b.rank)
			})
		}
		if got := top.First(wanted); got != want {
			t.Fatalf("step %d: first is %p, want %p", step, got, want)
		}
		if got := top.Find(wanted, func(int) bool { return true }); got != want {
			t.Fatalf("step %d: found %p, want %p", step, got, want)
		}
		if got := top.Find(wanted, func(int) bool { return false }); got != nil {
			t.Fatalf("step %d: found %p, which fails the test", step, got)
		}
		if err := top.Check(); err != nil {
			t.Fatalf("step %d: %v", step, err)
		}
	}
	for i, member := range slices.Collect(groups[0].Members()) {
		if got := groups[0].Before(member.Rank()); got != i {
			t.Errorf("%d members come before member %d", got, i)
		}
	}
}
