package scheduler

import "iter"

// roster is a set that remembers the order in which its members came, so that walking it is
// deterministic. The zero value is empty.
type roster[T comparable] struct {
	first, last *rosterEntry[T]
	size        int
	index       map[T]*rosterEntry[T] // Nil while it is small.
}

// smallRoster is the size up to which walking a roster beats a map. Most never pass it.
const smallRoster = 8

type rosterEntry[T comparable] struct {
	member         T
	previous, next *rosterEntry[T]
	removed        bool
}

func (r *roster[T]) len() int { return r.size }

func (r *roster[T]) has(member T) bool { return r.find(member) != nil }

func (r *roster[T]) find(member T) *rosterEntry[T] {
	if r.index != nil {
		return r.index[member]
	}
	entry := r.first
	for entry != nil && entry.member != member {
		entry = entry.next
	}
	return entry
}

// add appends a member, unless it is there already.
func (r *roster[T]) add(member T) {
	if r.has(member) {
		return
	}
	entry := &rosterEntry[T]{member: member, previous: r.last}
	if r.last == nil {
		r.first = entry
	} else {
		r.last.next = entry
	}
	r.last = entry
	if r.size++; r.index != nil {
		r.index[member] = entry
	} else if r.size > smallRoster {
		r.index = map[T]*rosterEntry[T]{}
		for entry := r.first; entry != nil; entry = entry.next {
			r.index[entry.member] = entry
		}
	}
}

func (r *roster[T]) remove(member T) {
	entry := r.find(member)
	if entry == nil {
		return
	}
	delete(r.index, member)
	if r.size--; r.size == 0 {
		r.index = nil
	}
	entry.removed = true
	if entry.previous == nil {
		r.first = entry.next
	} else {
		entry.previous.next = entry.next
	}
	if entry.next == nil {
		r.last = entry.previous
	} else {
		entry.next.previous = entry.previous
	}
}

// set adds or removes a member.
func (r *roster[T]) set(member T, in bool) {
	if in {
		r.add(member)
	} else {
		r.remove(member)
	}
}

// oldest returns the first member, or the zero value.
func (r *roster[T]) oldest() (member T) {
	if r.first != nil {
		member = r.first.member
	}
	return member
}

// newest returns the last member, or the zero value.
func (r *roster[T]) newest() (member T) {
	if r.last != nil {
		member = r.last.member
	}
	return member
}

// all yields the members, oldest first. Any of them may be removed meanwhile.
func (r *roster[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		for entry := r.first; entry != nil; entry = entry.next {
			if !entry.removed && !yield(entry.member) {
				return
			}
		}
	}
}

// backward is all, newest first.
func (r *roster[T]) backward() iter.Seq[T] {
	return func(yield func(T) bool) {
		for entry := r.last; entry != nil; entry = entry.previous {
			if !entry.removed && !yield(entry.member) {
				return
			}
		}
	}
}

// drain takes out and yields members until none is left, including those added meanwhile.
func (r *roster[T]) drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		for r.first != nil {
			member := r.first.member
			r.remove(member)
			if !yield(member) {
				return
			}
		}
	}
}
