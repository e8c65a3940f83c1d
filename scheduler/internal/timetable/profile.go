package timetable

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// step is what is expected to be free from some time on, counted from now, and the least certain estimate behind that.
type step struct {
	from  time.Duration
	free  resource.Vector
	basis estimate.Basis
}

// profile is what will be free of the partition, or of one queue's limit, as time passes.
type profile struct {
	steps []step
	// ends gathers what running containers will give back, until finish.
	ends map[int]step
}

func newProfile(free resource.Vector) *profile {
	return &profile{steps: []step{{free: free}}, ends: map[int]step{}}
}

// giveBack adds the end of a container. Ends within 2% of one another become one step, so there are at most a thousand.
func (p *profile) giveBack(after time.Duration, amount resource.Vector, basis estimate.Basis) {
	bucket := int(50 * math.Log1p(after.Seconds()))
	end := p.ends[bucket]
	p.ends[bucket] = step{max(end.from, after, time.Second), end.free.Add(amount), max(end.basis, basis)}
}

func (p *profile) finish() {
	for _, end := range p.ends {
		p.steps = append(p.steps, end)
	}
	slices.SortFunc(p.steps, func(a, b step) int { return cmp.Compare(a.from, b.from) })
	for i := 1; i < len(p.steps); i++ {
		p.steps[i].free, p.steps[i].basis = p.steps[i].free.Add(p.steps[i-1].free), max(p.steps[i].basis, p.steps[i-1].basis)
	}
}

func (p *profile) indexAt(at time.Duration) int {
	return sort.Search(len(p.steps), func(i int) bool { return p.steps[i].from > at }) - 1
}

// earliest returns the first time, from one on, at which an amount is free for so long. It reports false if there is none.
func (p *profile) earliest(from, length time.Duration, amount resource.Vector, steps *int) (start step, found bool) {
	for i := p.indexAt(from); i < len(p.steps); i++ {
		s := &p.steps[i]
		switch *steps++; {
		case found && s.from >= start.from+length:
			return start, true
		case !amount.FitsIn(s.free):
			found = false
		case !found:
			start, found = step{from: max(s.from, from), basis: s.basis}, true
		}
	}
	return start, found
}

// take uses an amount for a time, even if that much is not free.
func (p *profile) take(from, length time.Duration, amount resource.Vector, basis estimate.Basis, steps *int) {
	first, last := p.split(from), p.split(from+length)
	for i := first; i < last; i++ {
		p.steps[i].free = p.steps[i].free.Sub(amount)
	}
	p.steps[last].basis, *steps = max(p.steps[last].basis, p.steps[first].basis, basis), *steps+last-first
}

// split returns the index of a step that begins at a time, which it adds if need be.
func (p *profile) split(at time.Duration) int {
	i := p.indexAt(at)
	if p.steps[i].from == at {
		return i
	}
	p.steps = slices.Insert(p.steps, i+1, step{at, p.steps[i].free, p.steps[i].basis})
	return i + 1
}
