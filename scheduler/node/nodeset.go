package node

import (
	"iter"
	"math/bits"
)

// nodeSet is a set of node slots.
type nodeSet struct {
	words []uint64
	size  int
}

func (s *nodeSet) has(slot int) bool {
	return slot/64 < len(s.words) && s.words[slot/64]&(1<<(slot%64)) != 0
}

// add adds a slot that is not in the set.
func (s *nodeSet) add(slot int) {
	if missing := slot/64 + 1 - len(s.words); missing > 0 {
		s.words = append(s.words, make([]uint64, missing)...)
	}
	s.words[slot/64] |= 1 << (slot % 64)
	s.size++
}

func (s *nodeSet) remove(slot int) (had bool) {
	if !s.has(slot) {
		return false
	}
	s.words[slot/64] &^= 1 << (slot % 64)
	s.size--
	return true
}

func (s *nodeSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s.words {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
