// Package gang owns the arithmetic of one gang: how many members it lacks, by part and by stage, and
// the resources that are held for the replacements of those that it has lost.
package gang

import (
	"math"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Counts is how many asks a gang or a part has, and where their containers stand.
type Counts struct {
	Asks int32
	// Active containers have been granted and have not ended. Pending ones are wanted, and Ready ones could be granted now.
	Active, Pending, Ready int32
}

func (c *Counts) add(change Counts, sign int32) {
	c.Asks, c.Active = c.Asks+sign*change.Asks, c.Active+sign*change.Active
	c.Pending, c.Ready = c.Pending+sign*change.Pending, c.Ready+sign*change.Ready
}

// Part is the members of one kind.
type Part struct {
	parts  *Parts
	fact   facts.Part
	counts Counts
	// succeeded counts the successes that have been seen. The controller may know of more, or of fewer.
	succeeded int32
}

// Count adds to the counts of a part, which may be nil, or with a sign of -1 subtracts from them.
func (p *Part) Count(change Counts, sign int32) {
	if p != nil {
		p.counts.add(change, sign)
		p.parts.total.add(change, sign)
	}
}

// Succeed counts a member that has succeeded.
func (p *Part) Succeed() { p.succeeded++ }

// Stage returns the part's stage.
func (p *Part) Stage() int32 { return p.fact.Stage }

// Needed returns how many members of the part must run.
func (p *Part) Needed() int32 { return max(p.fact.Count-p.done(), 0) }

// Lacks returns how many of those have no grant.
func (p *Part) Lacks() int32 { return max(p.Needed()-p.counts.Active, 0) }

func (p *Part) done() int32 { return max(p.succeeded, p.parts.minimum.Succeeded[p.fact.Name]) }

// Parts is the members of one gang, beside its minimum. The zero value needs no member. It must not be copied once it has a part.
type Parts struct {
	minimum facts.Minimum
	byName  map[string]*Part
	// listed are those of the minimum, in its order.
	listed []*Part
	total  Counts
}

// SetMinimum replaces the minimum.
func (g *Parts) SetMinimum(minimum facts.Minimum) {
	if minimum.Attempt != g.minimum.Attempt && g.minimum.Attempt != "" {
		g.ForgetSuccesses()
	}
	for _, p := range g.listed {
		p.fact = facts.Part{Name: p.fact.Name}
	}
	g.minimum, g.listed = minimum, nil
	for _, fact := range minimum.Parts {
		p := g.Named(fact.Name)
		p.fact, g.listed = fact, append(g.listed, p)
	}
	for name := range minimum.Succeeded {
		g.Named(name)
	}
}

// Minimum returns what was last set.
func (g *Parts) Minimum() *facts.Minimum { return &g.minimum }

// Named returns a part. One that the minimum does not list needs no member.
func (g *Parts) Named(name string) *Part {
	if g.byName == nil {
		g.byName = map[string]*Part{}
	}
	if g.byName[name] == nil {
		g.byName[name] = &Part{parts: g, fact: facts.Part{Name: name}}
	}
	return g.byName[name]
}

// Total returns the sums of the parts' counts.
func (g *Parts) Total() Counts { return g.total }

// Succeeded counts the members that have.
func (g *Parts) Succeeded() (count int32) {
	for _, p := range g.byName {
		count += p.done()
	}
	return count
}

// ForgetSuccesses makes the gang need all its members again, but for those that its controller says have succeeded.
func (g *Parts) ForgetSuccesses() {
	for _, p := range g.byName {
		p.succeeded = 0
	}
}

// Need is what some stages of a gang need.
type Need struct {
	// Members is how many must run, and Lacks how many more must be granted for that.
	Members, Lacks int32
	// Ready says that those can be granted now.
	Ready bool
	// LastStage is the last of the stages.
	LastStage int32
}

// Whole returns what the gang needs once its last stage has begun.
func (g *Parts) Whole() Need {
	need := Need{Ready: true}
	for _, p := range g.listed {
		need.add(p)
	}
	return g.withCount(need)
}

// Next returns what the gang needs now: all of the stages that have begun, up to the first that still
// waits for its pods. If an earlier stage lacks members it leaves that one out, which may be waiting for them.
func (g *Parts) Next() Need {
	need, everyStage := Need{Ready: true}, true
	for rest := g.listed; len(rest) > 0; {
		with, begun, stage, pinned := need, false, rest[0].Stage(), rest[0].fact.Pinned
		for ; len(rest) > 0 && rest[0].Stage() == stage; rest = rest[1:] {
			with.add(rest[0])
			begun = begun || stage == 0 || rest[0].counts.Asks > 0 || rest[0].done() > 0
		}
		if len(rest) == 0 && everyStage {
			with = g.withCount(with)
		}
		switch {
		case !begun:
			everyStage = false
		case need.Lacks > 0 && (pinned || !with.Ready):
			return need
		default:
			need = with
		}
	}
	if len(g.listed) == 0 {
		return g.withCount(need)
	}
	return need
}

func (n *Need) add(p *Part) {
	n.Members, n.Lacks, n.LastStage = n.Members+p.Needed(), n.Lacks+p.Lacks(), p.Stage()
	n.Ready = n.Ready && p.counts.Ready >= p.Lacks()
}

// withCount raises the need of all the parts to the minimum's own count.
func (g *Parts) withCount(n Need) Need {
	n.Members = max(n.Members, g.minimum.Count-g.Succeeded())
	n.Lacks, n.LastStage = max(n.Lacks, n.Members-g.total.Active), math.MaxInt32
	n.Ready = n.Ready && g.total.Ready >= n.Lacks
	return n
}
