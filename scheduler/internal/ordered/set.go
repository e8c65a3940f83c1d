// Package ordered has sets and tables whose order follows from their history, so that walking them is deterministic.
package ordered

import (
	"cmp"
	"iter"
)

// Set is a set in order of insertion. The zero value is empty.
type Set[T comparable] struct {
	first, last *link[T]
	size        int
	index       map[T]*link[T] // Nil while it is small.
}

// smallSet is the size up to which walking a list beats a map. Most never pass it.
const smallSet = 8

type link[T comparable] struct {
	member         T
	previous, next *link[T]
	removed        bool
}

// Len counts the members.
func (s *Set[T]) Len() int { return s.size }

// Has reports whether a value is a member.
func (s *Set[T]) Has(member T) bool { return s.find(member) != nil }

func (s *Set[T]) find(member T) *link[T] {
	if s.index != nil {
		return s.index[member]
	}
	entry := s.first
	for entry != nil && entry.member != member {
		entry = entry.next
	}
	return entry
}

// Add appends a member, unless it is there already.
func (s *Set[T]) Add(member T) {
	if s.Has(member) {
		return
	}
	entry := &link[T]{member: member, previous: s.last}
	if s.last == nil {
		s.first = entry
	} else {
		s.last.next = entry
	}
	s.last = entry
	if s.size++; s.index != nil {
		s.index[member] = entry
	} else if s.size > smallSet {
		s.index = map[T]*link[T]{}
		for entry := s.first; entry != nil; entry = entry.next {
			s.index[entry.member] = entry
		}
	}
}

// Remove takes a member out, if it is there.
func (s *Set[T]) Remove(member T) {
	entry := s.find(member)
	if entry == nil {
		return
	}
	delete(s.index, member)
	if s.size--; s.size == 0 {
		s.index = nil
	}
	entry.removed = true
	if entry.previous == nil {
		s.first = entry.next
	} else {
		entry.previous.next = entry.next
	}
	if entry.next == nil {
		s.last = entry.previous
	} else {
		entry.next.previous = entry.previous
	}
}

// Include adds or removes a member.
func (s *Set[T]) Include(member T, in bool) {
	if in {
		s.Add(member)
	} else {
		s.Remove(member)
	}
}

// Oldest returns the first member, or the zero value.
func (s *Set[T]) Oldest() (member T) {
	if s.first != nil {
		member = s.first.member
	}
	return member
}

// Newest returns the last member, or the zero value.
func (s *Set[T]) Newest() (member T) {
	if s.last != nil {
		member = s.last.member
	}
	return member
}

// All yields the members, oldest first. Any of them may be removed meanwhile.
func (s *Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for entry := s.first; entry != nil; entry = entry.next {
			if !entry.removed && !yield(entry.member) {
				return
			}
		}
	}
}

// Backward is All, newest first.
func (s *Set[T]) Backward() iter.Seq[T] {
	return func(yield func(T) bool) {
		for entry := s.last; entry != nil; entry = entry.previous {
			if !entry.removed && !yield(entry.member) {
				return
			}
		}
	}
}

// Drain takes out and yields members until none is left, including those added meanwhile.
func (s *Set[T]) Drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		for s.first != nil {
			member := s.first.member
			s.Remove(member)
			if !yield(member) {
				return
			}
		}
	}
}

// Index keeps a Set for each key, and forgets a key with its last member. The zero value is empty.
type Index[K, T comparable] struct {
	sets map[K]*Set[T]
	none Set[T]
}

// Get returns the members under a key. The caller must not change the set.
func (x *Index[K, T]) Get(key K) *Set[T] { return cmp.Or(x.sets[key], &x.none) }

// Add puts a member under a key.
func (x *Index[K, T]) Add(key K, member T) {
	if x.sets == nil {
		x.sets = map[K]*Set[T]{}
	}
	set := x.sets[key]
	if set == nil {
		set = &Set[T]{}
		x.sets[key] = set
	}
	set.Add(member)
}

// Remove undoes Add.
func (x *Index[K, T]) Remove(key K, member T) {
	set := x.Get(key)
	if set.Remove(member); set.Len() == 0 {
		delete(x.sets, key)
	}
}

// Include adds or removes a member.
func (x *Index[K, T]) Include(key K, member T, in bool) {
	if in {
		x.Add(key, member)
	} else {
		x.Remove(key, member)
	}
}
