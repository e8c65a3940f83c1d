package resource

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Limit bounds some resources, possibly at zero, and leaves the others Unlimited.
// It is an immutable value, and its zero value bounds nothing.
type Limit struct {
	// below holds how far each bound is below Unlimited, so that an absent resource has none.
	below Vector
}

// LimitFrom reads bounds as ParseAmount does. One that cannot be read is left out, and the error names the first.
func LimitFrom(amounts v1alpha1.Amounts) (Limit, error) {
	var (
		limit Limit
		first error
	)
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		if amount, err := ParseAmount(name, amounts[name]); err != nil {
			first = cmp.Or(first, err)
		} else {
			limit = limit.With(name, amount)
		}
	}
	return limit, first
}

// Get returns the bound on one resource, or Unlimited.
func (l Limit) Get(name Name) int64 { return Unlimited - l.below.Get(name) }

// With returns l with the bound on one resource replaced. A negative bound counts as zero.
func (l Limit) With(name Name, bound int64) Limit {
	return Limit{l.below.With(name, Unlimited-max(bound, 0))}
}

// Min returns the tighter bound on each resource.
func (l Limit) Min(m Limit) Limit { return Limit{l.below.Max(m.below)} }

// IsUnlimited reports whether l bounds nothing.
func (l Limit) IsUnlimited() bool { return l.below.IsZero() }

// BoundsExtended reports whether l bounds any extended resource.
func (l Limit) BoundsExtended() bool { return l.below.extended != nil }

// Equal reports whether every bound is the same.
func (l Limit) Equal(m Limit) bool { return l.below.Equal(m.below) }

// All yields the bounded resources, in the order of Vector.All.
func (l Limit) All() iter.Seq2[Name, int64] {
	return func(yield func(Name, int64) bool) {
		for name, below := range l.below.All() {
			if !yield(name, Unlimited-below) {
				return
			}
		}
	}
}

// Allows reports whether size may be added to used, and if not names the first resource
// that would pass its bound. A resource that size does not ask for is never in the way.
func (l Limit) Allows(used, size Vector) (exceeded Name, ok bool) {
	for slot, amount := range size.standard {
		if amount > 0 && Sum(used.standard[slot], amount) > Unlimited-l.below.standard[slot] {
			return standardNames[slot], false
		}
	}
	for e := size.extended; e != nil; e = e.next {
		if e.amount > 0 && Sum(amountIn(used.extended, e.name), e.amount) > Unlimited-amountIn(l.below.extended, e.name) {
			return e.name, false
		}
	}
	return "", true
}

// Less returns the bounds that remain once used is taken. None falls below zero.
func (l Limit) Less(used Vector) Limit {
	return Limit{l.below.combine(used, func(below, amount int64) int64 {
		if below == 0 {
			return 0
		}
		return Sum(below, max(amount, 0))
	})}
}

// Cap returns v with every amount cut to its bound.
func (l Limit) Cap(v Vector) Vector {
	return v.combine(l.below, func(amount, below int64) int64 { return min(amount, Unlimited-below) })
}

// Or returns the bounds as a vector, taking the resources that have none from v.
func (l Limit) Or(v Vector) Vector {
	return v.combine(l.below, func(amount, below int64) int64 {
		if below == 0 {
			return amount
		}
		return Unlimited - below
	})
}

// String writes the limit as "cpu=8 nvidia.com/gpu=0", or as "unlimited".
func (l Limit) String() string { return cmp.Or(formatAll(l.All()), "unlimited") }
