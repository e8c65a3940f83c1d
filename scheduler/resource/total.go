package resource

import "math/bits"

// Total is a running sum of sizes times counts, such as a queue's pending demand. It stays
// exact where a Vector would saturate. Its zero value is empty, and it must not be copied.
type Total struct {
	standard [len(standardNames)]int128
	extended map[Name]int128
}

// Add adds count times size. A negative count takes away.
func (t *Total) Add(size Vector, count int64) {
	for slot, amount := range size.standard {
		t.standard[slot] = t.standard[slot].plusProduct(amount, count)
	}
	for e := size.extended; e != nil; e = e.next {
		if t.extended == nil {
			t.extended = map[Name]int128{}
		}
		if sum := t.extended[e.name].plusProduct(e.amount, count); sum == (int128{}) {
			delete(t.extended, e.name)
		} else {
			t.extended[e.name] = sum
		}
	}
}

// Vector returns the sum, saturated.
func (t *Total) Vector() Vector {
	var v Vector
	for slot, sum := range t.standard {
		v.standard[slot] = sum.saturated()
	}
	for name, sum := range t.extended {
		v = v.With(name, sum.saturated())
	}
	return v
}

// int128 is a two's complement integer.
type int128 struct{ hi, lo uint64 }

func (n int128) plusProduct(a, b int64) int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	hi -= uint64(a>>63&b) + uint64(b>>63&a) // Turns the unsigned product into the signed one.
	lo, carry := bits.Add64(n.lo, lo, 0)
	return int128{hi: n.hi + hi + carry, lo: lo}
}

func (n int128) saturated() int64 {
	switch low := int64(n.lo); {
	case int64(n.hi) == low>>63:
		return max(low, -Unlimited)
	case int64(n.hi) < 0:
		return -Unlimited
	}
	return Unlimited
}
