package order

// branch is a line's place in the AVL tree of its siblings. The tree is our own because every
// subtree must know the classes within it, which no ordered container on offer keeps.
type branch[T any] struct {
	left, right *Line[T]
	height      int32
	size        int32
	below       Classes
}

func (l *Line[T]) count() int {
	if l == nil {
		return 0
	}
	return int(l.size)
}

func (l *Line[T]) depth() int32 {
	if l == nil {
		return 0
	}
	return l.height
}

func (l *Line[T]) classes() Classes {
	if l == nil {
		return Classes{}
	}
	return l.below
}

func (l *Line[T]) summarise() *Line[T] {
	l.height, l.size, l.below = 1, 1, l.offered
	for _, child := range [...]*Line[T]{l.left, l.right} {
		if child != nil {
			l.height = max(l.height, child.height+1)
			l.size += child.size
			l.below = l.below.With(child.below)
		}
	}
	return l
}

func (l *Line[T]) rotateLeft() *Line[T] {
	top := l.right
	l.right = top.left
	top.left = l.summarise()
	return top.summarise()
}

func (l *Line[T]) rotateRight() *Line[T] {
	top := l.left
	l.left = top.right
	top.right = l.summarise()
	return top.summarise()
}

func (l *Line[T]) balance() *Line[T] {
	switch lean := l.left.depth() - l.right.depth(); {
	case lean > 1:
		if l.left.left.depth() < l.left.right.depth() {
			l.left = l.left.rotateLeft()
		}
		return l.rotateRight()
	case lean < -1:
		if l.right.right.depth() < l.right.left.depth() {
			l.right = l.right.rotateRight()
		}
		return l.rotateLeft()
	}
	return l.summarise()
}

func (l *Line[T]) insert(entry *Line[T]) *Line[T] {
	switch {
	case l == nil:
		entry.left, entry.right = nil, nil
		return entry.summarise()
	case entry.rank.Compare(&l.rank) < 0:
		l.left = l.left.insert(entry)
	default:
		l.right = l.right.insert(entry)
	}
	return l.balance()
}

func (l *Line[T]) remove(entry *Line[T]) *Line[T] {
	switch {
	case l == entry && l.right == nil:
		return l.left
	case l == entry:
		next := l.right
		for next.left != nil {
			next = next.left
		}
		next.right = l.right.remove(next)
		next.left = l.left
		return next.balance()
	case entry.rank.Compare(&l.rank) < 0:
		l.left = l.left.remove(entry)
	default:
		l.right = l.right.remove(entry)
	}
	return l.balance()
}

// keepsPlace reports whether an entry would stay between the same neighbours with another rank.
func (l *Line[T]) keepsPlace(entry *Line[T], rank *Rank) bool {
	var before, after *Line[T]
	for l != entry {
		if entry.rank.Compare(&l.rank) < 0 {
			after, l = l, l.left
		} else {
			before, l = l, l.right
		}
	}
	for l = entry.left; l != nil; l = l.right {
		before = l
	}
	for l = entry.right; l != nil; l = l.left {
		after = l
	}
	return (before == nil || before.rank.Compare(rank) < 0) && (after == nil || rank.Compare(&after.rank) < 0)
}

// refresh renews the summaries on the way down to an entry whose classes changed.
func (l *Line[T]) refresh(entry *Line[T]) {
	switch {
	case l == entry:
	case entry.rank.Compare(&l.rank) < 0:
		l.left.refresh(entry)
	default:
		l.right.refresh(entry)
	}
	l.summarise()
}

// first returns the leftmost sibling that offers a wanted class. There must be one.
func (l *Line[T]) first(wanted Classes) *Line[T] {
	for {
		switch {
		case l.left.classes().Meets(wanted):
			l = l.left
		case l.offered.Meets(wanted):
			return l
		default:
			l = l.right
		}
	}
}

func (l *Line[T]) find(wanted Classes, test func(T) bool) *Line[T] {
	if !l.classes().Meets(wanted) {
		return nil
	}
	if found := l.left.find(wanted, test); found != nil {
		return found
	}
	if found := l.Find(wanted, test); found != nil {
		return found
	}
	return l.right.find(wanted, test)
}

func (l *Line[T]) walk(yield func(*Line[T]) bool) bool {
	return l == nil || l.left.walk(yield) && yield(l) && l.right.walk(yield)
}
