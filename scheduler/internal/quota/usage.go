package quota

import (
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Amount is some quota, and the part of it that is for masters.
type Amount struct{ All, Masters resource.Vector }

// Add returns the sum.
func (a Amount) Add(b Amount) Amount { return Amount{a.All.Add(b.All), a.Masters.Add(b.Masters)} }

// Sub returns the difference.
func (a Amount) Sub(b Amount) Amount { return Amount{a.All.Sub(b.All), a.Masters.Sub(b.Masters)} }

// Usage is what an application, a user or a queue is charged.
type Usage struct {
	Used resource.Vector
	// Masters is the part of Used that masters and holds for clean-ups take.
	Masters resource.Vector
	// Leaving is the part of Used that is stopping, or is about to be preempted.
	Leaving resource.Vector
	// Reserved is promised to waiting containers, and is not part of Used.
	Reserved Amount
}

// Staying returns what is used and not leaving.
func (u Usage) Staying() resource.Vector { return u.Used.Sub(u.Leaving) }

// Sub returns the difference.
func (u Usage) Sub(v Usage) Usage {
	return Usage{u.Used.Sub(v.Used), u.Masters.Sub(v.Masters), u.Leaving.Sub(v.Leaving), u.Reserved.Sub(v.Reserved)}
}

// Equal reports whether all parts are equal.
func (u *Usage) Equal(v *Usage) bool {
	return u.Used.Equal(v.Used) && u.Masters.Equal(v.Masters) && u.Leaving.Equal(v.Leaving) &&
		u.Reserved.All.Equal(v.Reserved.All) && u.Reserved.Masters.Equal(v.Reserved.Masters)
}

// add skips the parts that are zero, which in most changes is all but one.
func (u *Usage) add(v *Usage) {
	add := func(total, more *resource.Vector) {
		if !more.IsZero() {
			*total = total.Add(*more)
		}
	}
	add(&u.Used, &v.Used)
	add(&u.Masters, &v.Masters)
	add(&u.Leaving, &v.Leaving)
	add(&u.Reserved.All, &v.Reserved.All)
	add(&u.Reserved.Masters, &v.Reserved.Masters)
}

// totals is a usage, with the parts of it that are on tainted nodes. What is on no node yet counts as untainted.
type totals struct {
	all     Usage
	tainted map[node.TaintKey]*Usage
}

// Used returns all that is used.
func (t *totals) Used() resource.Vector { return t.all.Used }

// Usage returns all that is charged.
func (t *totals) Usage() Usage { return t.all }

// add reports whether the usage on tainted nodes of that kind has begun or ended.
func (t *totals) add(taints node.TaintKey, change *Usage) (toggled bool) {
	if t.all.add(change); taints == "" {
		return false
	}
	part, existed := t.tainted[taints]
	if !existed {
		if t.tainted == nil {
			t.tainted = map[node.TaintKey]*Usage{}
		}
		part = &Usage{}
		t.tainted[taints] = part
	}
	part.add(change)
	exists := !part.Equal(&Usage{})
	if !exists {
		delete(t.tainted, taints)
	}
	return exists != existed
}

// parts yields the usage on each kind of tainted node, and then the rest.
func (t *totals) parts(yield func(node.TaintKey, Usage) bool) {
	rest := t.all
	for taints, part := range t.tainted {
		if rest = rest.Sub(*part); !yield(taints, *part) {
			return
		}
	}
	yield("", rest)
}
