package scheduler

import (
	"cmp"
	"slices"
	"time"
)

const (
	// roundEvery is the least time between two rounds of a pool. A round looks at every queue
	// that waits, which is too much for each freed slot, and nothing that it decides is in a hurry.
	roundEvery = time.Second
	// roundSteps bounds the containers and asks that one round looks at.
	roundSteps = 200_000
	// stepsPerSecond is the steps that rounds may take on average, so a costly one puts the next off.
	stepsPerSecond = 50_000
)

// relief is the state of a pool's rounds, which do what serving in order cannot:
// preempt for those who are owed room, and show autoscalers the rest.
type relief struct {
	stirred               bool // Something has changed since the last round.
	unfinished            bool // The last round ran out of steps or grants.
	roundAt               time.Time
	surfaceAt             time.Time // When the next ask will have waited long enough to be shown.
	grantedAt, surfacedAt time.Time // When the pool last gave out room, and last made pods for autoscalers.
	skipped               int       // Leaves that the next round starts after, so that each gets a turn.

	spared  roster[*container]
	showing roster[*ask]
	adopted int32 // Adopted asks in line.
}

// nextRound returns when the pool needs a round, or zero.
func (p *pool) nextRound() time.Time {
	if p.stirred && p.waiting.len()+p.spared.len()+p.showing.len() > 0 {
		return p.roundAt
	}
	if p.surfaceAt.IsZero() || p.surfaceAt.After(p.roundAt) {
		return p.surfaceAt
	}
	return p.roundAt
}

// relieve runs the rounds that are due, and returns their pools.
func (l *Ledger) relieve(maxGrants int) (relieved []*pool) {
	l.sortSpared()
	for _, p := range l.poolList {
		if p.roundAt.IsZero() {
			p.roundAt = l.now
		}
		if at := p.nextRound(); at.IsZero() || !l.due(at) {
			continue
		}
		p.surfaceAt, p.unfinished = time.Time{}, false
		for s := range p.cramped.drain() {
			s.reopen()
		}
		leaves := p.leavesByNeed()
		steps := l.preempt(p, leaves)
		p.roundAt = l.now.Add(max(roundEvery, time.Duration(min(steps, roundSteps))*time.Second/stepsPerSecond))
		l.sortSpared()
		for c := range p.spared.drain() {
			l.withdrawNotice(c)
		}
		l.reviewAsks()
		l.serve(maxGrants)
		l.surface(p, leaves, maxGrants)
		relieved = append(relieved, p)
	}
	return relieved
}

// sortSpared hands spared containers to their pools' next rounds, which may need them again.
func (l *Ledger) sortSpared() {
	for c := range l.spared.drain() {
		if app := c.ask.app; app.account == nil {
			l.withdrawNotice(c)
		} else {
			app.leaf().pool.spared.add(c)
			app.leaf().pool.stirred = true
		}
	}
}

// leavesByNeed returns the leaves that have something in line, the least served first.
func (p *pool) leavesByNeed() []*share {
	type ranked struct {
		leaf *share
		tier int8
		turn float64
	}
	list := make([]ranked, 0, p.waiting.len())
	for s := range p.waiting.all() {
		rank := s.line.Rank()
		list = append(list, ranked{s, rank.Tier, rank.Turn})
	}
	slices.SortFunc(list, func(a, b ranked) int {
		if a.tier != b.tier || a.turn != b.turn {
			return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.turn, b.turn))
		}
		return cmp.Compare(a.leaf.queue.config.Index, b.leaf.queue.config.Index)
	})
	leaves := make([]*share, len(list))
	for i := range list {
		leaves[i] = list[i].leaf
	}
	return leaves
}
