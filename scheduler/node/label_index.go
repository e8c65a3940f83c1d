package node

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// LabelIndex finds the values whose selectors may match some labels, without trying them all. The zero value is empty.
type LabelIndex[T comparable] struct {
	byLabel map[Label][]T
	covers  map[T]Cover
}

// Cover is labels of which everything that a selector matches has at least one.
type Cover []Label

// anyLabel lists the values whose selectors name no label.
var anyLabel = Label{}

// Add lists a value, unless it is listed. Of its selector's covers it takes the one that the fewest others share.
func (x *LabelIndex[T]) Add(value T, covers []Cover) {
	if x.covers == nil {
		x.byLabel, x.covers = map[Label][]T{}, map[T]Cover{}
	}
	if x.covers[value] != nil {
		return
	}
	if x.covers[value] = (Cover{anyLabel}); len(covers) > 0 {
		x.covers[value] = narrowest(covers, func(label Label) int { return len(x.byLabel[label]) })
	}
	for _, label := range x.covers[value] {
		x.byLabel[label] = append(x.byLabel[label], value)
	}
}

// Remove undoes Add, if there was one.
func (x *LabelIndex[T]) Remove(value T) {
	for _, label := range x.covers[value] {
		if x.byLabel[label] = slices.DeleteFunc(x.byLabel[label], func(v T) bool { return v == value }); len(x.byLabel[label]) == 0 {
			delete(x.byLabel, label)
		}
	}
	delete(x.covers, value)
}

// Has reports whether a value is listed.
func (x *LabelIndex[T]) Has(value T) bool { return x.covers[value] != nil }

// Len counts the values.
func (x *LabelIndex[T]) Len() int { return len(x.covers) }

// Candidates returns a superset of the values that match some labels, in no order.
func (x *LabelIndex[T]) Candidates(labels map[string]string) []T {
	if x.Len() == 0 {
		return nil
	}
	found := slices.Clone(x.byLabel[anyLabel])
	for key, value := range labels {
		found = append(found, x.byLabel[Label{key, value}]...)
	}
	return found
}

// narrowest returns the cover whose labels list the least.
func narrowest(covers []Cover, listed func(Label) int) Cover {
	total := func(cover Cover) (sum int) {
		for _, label := range cover {
			sum += listed(label)
		}
		return sum
	}
	return slices.MinFunc(covers, func(a, b Cover) int { return cmp.Compare(total(a), total(b)) })
}

// CoversOf returns a cover for each requirement of a selector that names its values.
func CoversOf(selector labels.Selector) (covers []Cover) {
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if op := r.Operator(); op == selection.In || op == selection.Equals {
			covers = append(covers, labelsOf(r.Key(), r.Values().List()))
		}
	}
	return covers
}

func labelsOf(key string, values []string) (list Cover) {
	for _, value := range values {
		list = append(list, Label{key, value})
	}
	return list
}
