// Package indexes holds sets of container indexes as sorted ranges, and reads and
// writes them in the API's form, "3,7-9". No operation expands a range, so the cost
// of a set follows its fragmentation and not its size.
package indexes

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Limit is one more than the highest index.
const Limit = 10_000_000

// span holds the indexes from start up to, but not including, end.
type span struct{ start, end int32 }

// Set is a set of indexes. The zero value is empty. Add and Remove change it in
// place, so Clone a set that is shared; every other operation returns a new one.
type Set struct {
	spans []span // Sorted, neither empty nor touching.
}

// Range returns the indexes from start up to, but not including, end.
func Range(start, end int32) Set {
	if start >= end {
		return Set{}
	}
	return Set{[]span{{start, end}}}
}

// Of returns the set of the given indexes.
func Of(members ...int32) Set {
	spans := make([]span, len(members))
	for i, member := range members {
		spans[i] = span{member, member + 1}
	}
	return merged(spans)
}

// Parse reads a set. Ranges may overlap and come in any order.
func Parse(text v1alpha1.Indexes) (Set, error) {
	if strings.TrimSpace(string(text)) == "" {
		return Set{}, nil
	}
	var spans []span
	for part := range strings.SplitSeq(string(text), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstOK := parseIndex(from)
		last, lastOK := parseIndex(to)
		if !firstOK || !lastOK || first > last {
			return Set{}, fmt.Errorf("%.40q is not an index or a rising range of indexes below %d", part, Limit)
		}
		spans = append(spans, span{first, last + 1})
	}
	return merged(spans), nil
}

func parseIndex(text string) (int32, bool) {
	index, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	return int32(index), err == nil && index < Limit
}

// merged sorts and joins spans in place.
func merged(spans []span) Set {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := spans[:0]
	for _, next := range spans {
		if last := len(joined) - 1; last >= 0 && next.start <= joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return Set{joined}
}

// Text writes the set in the API's form.
func (s Set) Text() v1alpha1.Indexes { return v1alpha1.Indexes(s.String()) }

func (s Set) String() string {
	var text []byte
	for i, span := range s.spans {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(span.start), 10)
		if span.end-span.start > 1 {
			text = strconv.AppendInt(append(text, '-'), int64(span.end-1), 10)
		}
	}
	return string(text)
}

// Empty reports whether the set has no member.
func (s Set) Empty() bool { return len(s.spans) == 0 }

// Len counts the members.
func (s Set) Len() int32 {
	var members int32
	for _, span := range s.spans {
		members += span.end - span.start
	}
	return members
}

// Ranges counts the runs of consecutive members, which is what the set costs to store.
func (s Set) Ranges() int { return len(s.spans) }

// Equal reports whether both sets have the same members.
func (s Set) Equal(other Set) bool { return slices.Equal(s.spans, other.spans) }

// Clone returns a copy that shares nothing with the set.
func (s Set) Clone() Set { return Set{slices.Clone(s.spans)} }

// Min returns the lowest member, if there is one.
func (s Set) Min() (int32, bool) {
	if s.Empty() {
		return 0, false
	}
	return s.spans[0].start, true
}

// All yields the members in rising order.
func (s Set) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, span := range s.spans {
			for index := span.start; index < span.end; index++ {
				if !yield(index) {
					return
				}
			}
		}
	}
}

// find returns the position of the first span that ends after index, and whether it holds index.
func (s Set) find(index int32) (int, bool) {
	i := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].end > index })
	return i, i < len(s.spans) && s.spans[i].start <= index
}

// Has reports whether index is a member.
func (s Set) Has(index int32) bool {
	_, found := s.find(index)
	return found
}

// Add makes index a member.
func (s *Set) Add(index int32) {
	i, found := s.find(index)
	joinsLower := i > 0 && s.spans[i-1].end == index
	joinsUpper := i < len(s.spans) && s.spans[i].start == index+1
	switch {
	case found:
	case joinsLower && joinsUpper:
		s.spans[i-1].end = s.spans[i].end
		s.spans = slices.Delete(s.spans, i, i+1)
	case joinsLower:
		s.spans[i-1].end++
	case joinsUpper:
		s.spans[i].start--
	default:
		s.spans = slices.Insert(s.spans, i, span{index, index + 1})
	}
}

// Remove takes index out of the set.
func (s *Set) Remove(index int32) {
	i, found := s.find(index)
	if !found {
		return
	}
	switch held := s.spans[i]; {
	case held.end-held.start == 1:
		s.spans = slices.Delete(s.spans, i, i+1)
	case index == held.start:
		s.spans[i].start++
	case index == held.end-1:
		s.spans[i].end--
	default:
		s.spans[i].end = index
		s.spans = slices.Insert(s.spans, i+1, span{index + 1, held.end})
	}
}

// Union returns the members of either set.
func (s Set) Union(other Set) Set { return merged(slices.Concat(s.spans, other.spans)) }

// Intersect returns the members of both sets.
func (s Set) Intersect(other Set) Set { return s.Minus(s.Minus(other)) }

// Minus returns the members that other lacks.
func (s Set) Minus(other Set) Set {
	var kept []span
	for _, rest := range s.spans {
		first, _ := other.find(rest.start)
		for _, cut := range other.spans[first:] {
			if cut.start >= rest.end {
				break
			}
			if cut.start > rest.start {
				kept = append(kept, span{rest.start, cut.start})
			}
			rest.start = cut.end
		}
		if rest.start < rest.end {
			kept = append(kept, rest)
		}
	}
	return Set{kept}
}
