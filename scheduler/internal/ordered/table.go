package ordered

import "slices"

// Slot is a field of a value that is a key in one Table at a time. It lets the table find the key without hashing.
type Slot struct{ row int }

// Table keeps a value for each key. It reuses the memory of removed values, so
// a pointer to one must not be kept after its removal. The zero value is empty.
type Table[V any] struct {
	rows []*row[V] // Those beyond size are spare.
	size int
}

type row[V any] struct {
	key   *Slot
	value V
}

// maxSpareRows bounds the memory that a table keeps after it has shrunk.
const maxSpareRows = 64

// Len counts the keys.
func (t *Table[V]) Len() int { return t.size }

// Get returns the value of a key, or nil.
func (t *Table[V]) Get(key *Slot) *V {
	if key.row < t.size && t.rows[key.row].key == key {
		return &t.rows[key.row].value
	}
	return nil
}

// Add returns the value of a new key, which is zero.
func (t *Table[V]) Add(key *Slot) *V {
	if t.size == len(t.rows) {
		t.rows = append(t.rows, &row[V]{})
	}
	key.row, t.rows[t.size].key = t.size, key
	t.size++
	return &t.rows[key.row].value
}

// Remove takes out a key that is in the table.
func (t *Table[V]) Remove(key *Slot) {
	t.size--
	gone, last := t.rows[key.row], t.rows[t.size]
	t.rows[key.row], t.rows[t.size], last.key.row = last, gone, key.row
	*gone = row[V]{}
	if len(t.rows) > t.size+maxSpareRows {
		t.rows = slices.Delete(t.rows, len(t.rows)-1, len(t.rows))
	}
}

// All yields the values. The table must not change meanwhile.
func (t *Table[V]) All(yield func(*V) bool) {
	for i := 0; i < t.size && yield(&t.rows[i].value); i++ {
	}
}
