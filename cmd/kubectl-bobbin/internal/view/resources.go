// Package view turns the cluster's objects into what people are shown of them:
// the queue tree, applications whether declared or adopted, containers and nodes.
// The commands and the page share it, so both say the same. It does no I/O, and
// repeats the operator's reasons without working any out.
package view

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Amount writes a quantity for reading, such as 2.5 or 1.5Gi.
func Amount(name corev1.ResourceName, quantity resource.Quantity) string {
	value, unit := quantity.AsApproximateFloat64(), ""
	if !inBytes(name) {
		return rounded(value, 1000)
	}
	for _, next := range []string{"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"} {
		if value < 1024 {
			break
		}
		value, unit = value/1024, next
	}
	return rounded(value, 10) + unit
}

func rounded(value, steps float64) string {
	return strconv.FormatFloat(math.Round(value*steps)/steps, 'f', -1, 64)
}

func inBytes(name corev1.ResourceName) bool {
	return name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage ||
		strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// Amounts writes a list for reading, such as "2 cpu, 4Gi memory". It leaves out the count of pods.
func Amounts(list corev1.ResourceList) string {
	var parts []string
	for _, name := range resourceNames(list) {
		if quantity := list[name]; name != corev1.ResourcePods && !quantity.IsZero() {
			parts = append(parts, Amount(name, quantity)+" "+string(name))
		}
	}
	return strings.Join(parts, ", ")
}

// resourceNames returns the names in the lists: cpu, memory, and the others in order.
func resourceNames(lists ...corev1.ResourceList) []corev1.ResourceName {
	var names []corev1.ResourceName
	for _, list := range lists {
		names = slices.AppendSeq(names, maps.Keys(list))
	}
	first := []corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceCPU}
	slices.SortFunc(names, func(a, b corev1.ResourceName) int {
		return cmp.Or(slices.Index(first, b)-slices.Index(first, a), cmp.Compare(a, b))
	})
	return slices.Compact(names)
}

// add adds more to a total that the caller owns, and returns it.
func add(total, more corev1.ResourceList) corev1.ResourceList {
	if total == nil && len(more) > 0 {
		total = corev1.ResourceList{}
	}
	for name, quantity := range more {
		sum := total[name]
		sum.Add(quantity)
		total[name] = sum
	}
	return total
}

// raise lifts a list that the caller owns to at least floor, and returns it.
func raise(list, floor corev1.ResourceList) corev1.ResourceList {
	if list == nil && len(floor) > 0 {
		list = corev1.ResourceList{}
	}
	for name, quantity := range floor {
		if quantity.Cmp(list[name]) > 0 {
			list[name] = quantity.DeepCopy()
		}
	}
	return list
}

// DominantShare is the largest fraction of any resource of total that used takes.
func DominantShare(used, total corev1.ResourceList) float64 {
	var share float64
	for name, quantity := range used {
		if name != corev1.ResourcePods {
			share = max(share, fraction(quantity, total[name]))
		}
	}
	return share
}

func fraction(part, whole resource.Quantity) float64 {
	if whole.IsZero() {
		return 0
	}
	return part.AsApproximateFloat64() / whole.AsApproximateFloat64()
}

// Gauge is the use of one resource against a guarantee and a limit.
type Gauge struct {
	Resource                         corev1.ResourceName
	Used, Guaranteed, Limit, Pending string
	// UsedPart and GuaranteedPart are fractions of a bar that ends at the limit,
	// or at what is used if a lowered limit is below that.
	UsedPart, GuaranteedPart float64
}

func gauge(name corev1.ResourceName, used, guaranteed, limit, pending corev1.ResourceList) Gauge {
	scale := slices.MaxFunc([]resource.Quantity{limit[name], used[name], guaranteed[name]},
		func(a, b resource.Quantity) int { return a.Cmp(b) })
	g := Gauge{
		Resource:       name,
		Used:           Amount(name, used[name]),
		Guaranteed:     Amount(name, guaranteed[name]),
		Limit:          Amount(name, limit[name]),
		Pending:        Amount(name, pending[name]),
		UsedPart:       fraction(used[name], scale),
		GuaranteedPart: fraction(guaranteed[name], scale),
	}
	if len(limit) == 0 {
		// Nothing has been reported, which is not the same as a share of nothing.
		if g.Limit = "-"; len(guaranteed) == 0 {
			g.Guaranteed = "-"
		}
	}
	return g
}

// OwnPart is the part of the bar that is used within the guarantee.
func (g Gauge) OwnPart() float64 { return min(g.UsedPart, g.GuaranteedPart) }
