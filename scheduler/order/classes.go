package order

// ClassCount is how many classes a set can tell apart.
const ClassCount = 256

// Classes is a set of classes, which are numbers below ClassCount. The zero value is empty.
type Classes struct{ a, b, c, d uint64 }

// All holds every class.
var All = Classes{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

// Class returns the set that holds one class.
func Class(number int) Classes {
	var words [4]uint64
	words[number/64] = 1 << (number % 64)
	return Classes{words[0], words[1], words[2], words[3]}
}

// With returns the classes of either set.
func (s Classes) With(t Classes) Classes { return Classes{s.a | t.a, s.b | t.b, s.c | t.c, s.d | t.d} }

// Without returns the classes that t lacks.
func (s Classes) Without(t Classes) Classes {
	return Classes{s.a &^ t.a, s.b &^ t.b, s.c &^ t.c, s.d &^ t.d}
}

// Meets reports whether the sets share a class.
func (s Classes) Meets(t Classes) bool { return s.a&t.a|s.b&t.b|s.c&t.c|s.d&t.d != 0 }

// Empty reports whether the set holds no class.
func (s Classes) Empty() bool { return s == Classes{} }
