// Package resource owns the scheduler's arithmetic: vectors of integer amounts, limits,
// exact shares and rounding. CPU and devices are counted in thousandths, and everything else in whole units.
//
// No sum wraps. Sizes are at most MaxSize, so that the pods of a whole cluster add up exactly
// in a Vector. Demand, which is a size times any count, adds up exactly in a Total.
package resource

import (
	"iter"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Name names a resource.
type Name = corev1.ResourceName

// The resources that a Vector holds without allocating.
const (
	CPU     = corev1.ResourceCPU
	Memory  = corev1.ResourceMemory
	Storage = corev1.ResourceEphemeralStorage
	Pods    = corev1.ResourcePods
)

// Unlimited is the amount at which sums saturate, and the limit that binds nothing.
const Unlimited int64 = math.MaxInt64

var standardNames = [...]Name{CPU, Memory, Storage, Pods}

// standardSlot returns the place of a name in standardNames, or -1.
func standardSlot(name Name) int {
	switch name {
	case CPU:
		return 0
	case Memory:
		return 1
	case Storage:
		return 2
	case Pods:
		return 3
	}
	return -1
}

// IsExtended reports whether a resource is other than cpu, memory, ephemeral-storage and pods.
func IsExtended(name Name) bool { return standardSlot(name) < 0 }

// IsDevice reports whether a resource is named by a vendor, as GPUs are.
func IsDevice(name Name) bool { return strings.Contains(string(name), "/") }

// Device is the amount of one whole device.
const Device int64 = 1000

// Unit returns the amount that stands for one of a resource.
func Unit(name Name) int64 {
	if name == CPU || IsDevice(name) {
		return Device
	}
	return 1
}

// Vector is an amount, possibly negative, of each resource. It is an immutable value,
// and its zero value holds nothing.
type Vector struct {
	_        [0]func() // Equal compares vectors, and == would not.
	standard [len(standardNames)]int64
	// extended is sorted by name, holds no zero, and is shared between vectors.
	// It is a list because a pointer is smaller than a slice, and vectors are copied everywhere.
	extended *entry
}

type entry struct {
	name   Name
	amount int64
	next   *entry
}

// Of returns a vector that holds one resource.
func Of(name Name, amount int64) Vector { return Vector{}.With(name, amount) }

// Get returns the amount of one resource.
func (v Vector) Get(name Name) int64 {
	if slot := standardSlot(name); slot >= 0 {
		return v.standard[slot]
	}
	return amountIn(v.extended, name)
}

func amountIn(e *entry, name Name) int64 {
	for ; e != nil; e = e.next {
		if e.name == name {
			return e.amount
		}
	}
	return 0
}

// Standard returns the amounts of cpu, memory, ephemeral-storage and pods, in that order.
func (v Vector) Standard() [4]int64 { return v.standard }

// Extended returns v without the standard resources.
func (v Vector) Extended() Vector { return Vector{extended: v.extended} }

// With returns v with the amount of one resource replaced.
func (v Vector) With(name Name, amount int64) Vector {
	if slot := standardSlot(name); slot >= 0 {
		v.standard[slot] = amount
		return v
	}
	if amountIn(v.extended, name) != amount {
		v.extended = merge(v.extended, &entry{name: name, amount: 1}, func(old, named int64) int64 {
			if named != 0 {
				return amount
			}
			return old
		})
	}
	return v
}

// All yields the amounts that are not zero: the standard resources, then the others by name.
func (v Vector) All() iter.Seq2[Name, int64] {
	return func(yield func(Name, int64) bool) {
		for slot, amount := range v.standard {
			if amount != 0 && !yield(standardNames[slot], amount) {
				return
			}
		}
		for e := v.extended; e != nil; e = e.next {
			if !yield(e.name, e.amount) {
				return
			}
		}
	}
}

// IsZero reports whether every amount is zero.
func (v Vector) IsZero() bool {
	return v.standard[0]|v.standard[1]|v.standard[2]|v.standard[3] == 0 && v.extended == nil
}

// Equal reports whether every amount is the same.
func (v Vector) Equal(w Vector) bool {
	a, b := v.extended, w.extended
	for a != b && a != nil && b != nil && a.name == b.name && a.amount == b.amount {
		a, b = a.next, b.next
	}
	return a == b && v.standard == w.standard
}

// Add returns v + w.
func (v Vector) Add(w Vector) Vector {
	for slot := range v.standard {
		v.standard[slot] = Sum(v.standard[slot], w.standard[slot])
	}
	if v.extended == nil {
		v.extended = w.extended
	} else if w.extended != nil {
		v.extended = merge(v.extended, w.extended, Sum)
	}
	return v
}

// Sub returns v - w, which may be negative.
func (v Vector) Sub(w Vector) Vector {
	for slot := range v.standard {
		v.standard[slot] = difference(v.standard[slot], w.standard[slot])
	}
	if w.extended != nil {
		v.extended = merge(v.extended, w.extended, difference)
	}
	return v
}

// Max returns the larger amount of each resource.
func (v Vector) Max(w Vector) Vector {
	return v.combine(w, func(a, b int64) int64 { return max(a, b) })
}

// Min returns the smaller amount of each resource.
func (v Vector) Min(w Vector) Vector {
	return v.combine(w, func(a, b int64) int64 { return min(a, b) })
}

// Positive returns v with every negative amount raised to zero.
func (v Vector) Positive() Vector {
	if !v.HasNegative() {
		return v
	}
	return v.Max(Vector{})
}

// HasNegative reports whether any amount is below zero.
func (v Vector) HasNegative() bool {
	e := v.extended
	for e != nil && e.amount > 0 {
		e = e.next
	}
	return e != nil || v.standard[0]|v.standard[1]|v.standard[2]|v.standard[3] < 0
}

// Times returns v multiplied by a count.
func (v Vector) Times(count int64) Vector { return v.Scale(Ratio{Num: count, Den: 1}) }

// Scale returns v multiplied by a ratio, rounded towards zero.
func (v Vector) Scale(r Ratio) Vector {
	return v.combine(Vector{}, func(a, _ int64) int64 { return r.Of(a) })
}

// ScaleUp returns v multiplied by a ratio, rounded away from zero.
func (v Vector) ScaleUp(r Ratio) Vector {
	return v.combine(Vector{}, func(a, _ int64) int64 { return r.OfUp(a) })
}

// Fits reports whether room has all that v asks for, and if not names the first resource
// that is lacking. A resource that v does not ask for is never lacking, even if overdrawn.
func (v Vector) Fits(room Vector) (lacking Name, ok bool) {
	for slot, amount := range v.standard {
		if amount > 0 && amount > room.standard[slot] {
			return standardNames[slot], false
		}
	}
	for e := v.extended; e != nil; e = e.next {
		if e.amount > 0 && e.amount > amountIn(room.extended, e.name) {
			return e.name, false
		}
	}
	return "", true
}

// FitsIn is Fits without the name.
func (v Vector) FitsIn(room Vector) bool {
	_, ok := v.Fits(room)
	return ok
}

// CountIn returns how many of v fit in room, which is Unlimited if v asks for nothing.
func (v Vector) CountIn(room Vector) int64 {
	count := Unlimited
	for slot, amount := range v.standard {
		if amount > 0 {
			count = min(count, max(room.standard[slot], 0)/amount)
		}
	}
	for e := v.extended; e != nil; e = e.next {
		if e.amount > 0 {
			count = min(count, max(amountIn(room.extended, e.name), 0)/e.amount)
		}
	}
	return count
}

// DominantShare returns the largest fraction that v is of whole, over the resources that whole has.
func (v Vector) DominantShare(whole Vector) float64 {
	var share float64
	for slot, amount := range v.standard {
		if of := whole.standard[slot]; amount > 0 && of > 0 {
			share = max(share, float64(amount)/float64(of))
		}
	}
	for e := v.extended; e != nil; e = e.next {
		if of := amountIn(whole.extended, e.name); of > 0 {
			share = max(share, float64(e.amount)/float64(of))
		}
	}
	return share
}

// Dominant names the resource of which v is the largest fraction of whole, leaving out pods.
func (v Vector) Dominant(whole Vector) (dominant Name) {
	var most float64
	for name, amount := range v.All() {
		if share := float64(amount) / float64(max(whole.Get(name), 1)); share > most && name != Pods {
			dominant, most = name, share
		}
	}
	return dominant
}

// combine applies op to each resource. op(0, 0) must be 0.
func (v Vector) combine(w Vector, op func(a, b int64) int64) Vector {
	for slot := range v.standard {
		v.standard[slot] = op(v.standard[slot], w.standard[slot])
	}
	v.extended = merge(v.extended, w.extended, op)
	return v
}

func merge(a, b *entry, op func(a, b int64) int64) (merged *entry) {
	for tail := &merged; a != nil || b != nil; {
		var name Name
		var amount int64
		switch {
		case b == nil || a != nil && a.name < b.name:
			name, amount, a = a.name, op(a.amount, 0), a.next
		case a == nil || b.name < a.name:
			name, amount, b = b.name, op(0, b.amount), b.next
		default:
			name, amount, a, b = a.name, op(a.amount, b.amount), a.next, b.next
		}
		if amount != 0 {
			*tail = &entry{name: name, amount: amount}
			tail = &(*tail).next
		}
	}
	return merged
}

// Sum adds two amounts, saturating at plus or minus Unlimited.
func Sum(a, b int64) int64 {
	sum := a + b
	if (a^sum)&(b^sum) >= 0 {
		return max(sum, -Unlimited)
	}
	if a < 0 {
		return -Unlimited
	}
	return Unlimited
}

func difference(a, b int64) int64 { return Sum(a, -b) }
