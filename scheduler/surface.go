package scheduler

import (
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// maxShownAdopted bounds the adopted pods of one pool that autoscalers are shown.
const maxShownAdopted = 5000

// forecast is what the limits would carry if all that is shown to autoscalers were granted.
// Weighing each further bid against it keeps demand that is over quota out of their sight.
// A nil forecast is empty.
type forecast struct {
	pledges map[*load]pledge
	started map[*counts]int32
	apps    map[*application]bool
}

func (f *forecast) of(d *load) pledge {
	if f == nil {
		return pledge{}
	}
	return f.pledges[d]
}

func (f *forecast) starts(c *counts) int32 {
	if f == nil {
		return 0
	}
	return f.started[c]
}

func (f *forecast) includes(app *application) bool { return f != nil && f.apps[app] }

// admit adds a bid to the forecast if the limits allow, and reports whether they did.
func (f *forecast) admit(l *Ledger, b *bid, first bool) bool {
	app := b.lead.app
	h := hearing{bid: b, app: app, forecast: f}
	if own := b.lead.bookings.oldest(); own != nil && first {
		h.own = own.pledge
	}
	if h.obstacle().blocks() {
		return false
	}
	more := b.pledge().minus(h.own)
	f.pledges[&app.account.load] = f.pledges[&app.account.load].plus(more)
	for s := app.leaf(); s != nil; s = s.parent {
		f.pledges[&s.load] = f.pledges[&s.load].plus(more)
		if !app.started && !f.apps[app] && app.standing.booked == 0 {
			f.started[&s.queue.counts]++
			f.started[s.queue.users[app.account.user]]++
		}
	}
	f.apps[app] = true
	return true
}

// showcase is one round of showing autoscalers what fits on no node. They see only unbound pods.
type showcase struct {
	*Ledger
	forecast
	pool      *pool
	maxGrants int
	counted   map[*ask]int32 // How many bids of each ask the forecast has.
}

func (l *Ledger) surface(p *pool, leaves []*share, maxGrants int) {
	s := &showcase{Ledger: l, pool: p, maxGrants: maxGrants, counted: map[*ask]int32{},
		forecast: forecast{map[*load]pledge{}, map[*counts]int32{}, map[*application]bool{}}}
	for a := range p.showing.all() {
		s.keepShowing(a)
	}
	steps := roundSteps / 10
	for _, leaf := range leaves {
		// Granting a delegated pod reorders lanes.
		var heads []*ask
		for n := range leaf.eachLane {
			for a := range n.eachAsk {
				if steps--; n.class.state == classOpen || steps <= 0 || !s.mayShow(a) {
					break
				}
				heads = append(heads, a)
			}
		}
		for _, a := range heads {
			s.show(a)
		}
		if steps <= 0 || !s.roomToShow(false) && !s.roomToShow(true) {
			break
		}
	}
}

func (s *showcase) roomToShow(adopted bool) bool {
	if adopted {
		return s.pool.adopted > 0 && s.pool.showing.len() < maxShownAdopted
	}
	return int(s.surfaced) < s.options.MaxSurfaced
}

func (s *showcase) mayShow(a *ask) bool {
	return !a.admission && s.roomToShow(a.Adopted && a.route() == Direct)
}

// keepShowing counts what an ask shows already, and takes back what is no longer within quota.
func (s *showcase) keepShowing(a *ask) {
	showing := int32(a.surfaced.len()) + oneIf(a.shown)
	lead, wanted := a, showing
	if g := a.gang; g != nil && g.gathering {
		if lead, wanted = g.lead, 1; a.hindrance() == podUnseen {
			// The gang has no bid until its pods have been seen.
			s.pool.unfinished = true
			s.counted[a] = 1
			if g.reserve(s, a) {
				return
			}
		}
	}
	allowed := int32(0)
	if lead != nil && showing > 0 && a.asking() && a.app.eligible() && a.Shape != nil && lead.rescues() == 0 {
		for s.counted[lead] < wanted && s.admit(s.Ledger, lead.bid(), s.counted[lead] == 0) {
			s.counted[lead]++
		}
		if allowed = s.counted[lead]; allowed > 0 && lead.bid().parts != nil {
			allowed = showing
		}
	}
	for c := range a.surfaced.backward() {
		if int32(a.surfaced.len()) > allowed {
			s.dismiss(c, ContainerRelease, v1alpha1.ExitReleased, Release{Reason: ReleaseUnwanted})
		}
	}
	if a.shown && allowed == 0 {
		a.shown = false
		s.changed(a.app, a, false)
	}
	s.pool.showing.set(a, allowed > 0)
}

// reserve counts a gang's pods that have not been seen yet.
func (g *gang) reserve(s *showcase, a *ask) bool {
	count := int32(a.surfaced.len())
	return s.admit(s.Ledger, &bid{lead: a, parts: []part{{a, count}}, count: count, quota: a.quota.Times(int64(count))}, true)
}

// show shows as much of an ask as is within quota and the bounds.
func (s *showcase) show(a *ask) {
	if a.want == nil || a.rescues() > 0 || a.apart && a.local.matters() || !s.mayShow(a) {
		return
	}
	b := a.bid()
	direct := a.Adopted && a.route() == Direct
	if at := a.since.Add(s.options.SurfaceAfter); !direct && !s.due(at) {
		if s.pool.surfaceAt.IsZero() || at.Before(s.pool.surfaceAt) {
			s.pool.surfaceAt = at
		}
		return
	}
	if b.parts != nil {
		s.showGang(b)
		return
	}
	for s.mayShow(a) && s.counted[a] < a.demand.ready && s.mayLaunch(a) && s.admit(s.Ledger, b, s.counted[a] == 0) {
		if s.counted[a]++; !s.showOne(a) {
			return
		}
	}
}

// maxShownGang is the largest gang that pods are made for ahead of room. It is the most that a cluster runs.
const maxShownGang = 150_000

func (s *showcase) showGang(b *bid) {
	a := b.lead
	if b.count > maxShownGang || !s.mayLaunch(a) || s.counted[a] == 0 && !s.admit(s.Ledger, b, true) {
		return
	}
	s.counted[a] = 1
	for _, p := range slices.Clone(b.parts) {
		for range p.count - int32(p.ask.surfaced.len()) {
			s.showOne(p.ask)
		}
	}
	if a.route() == Delegated {
		s.reviewAsks()
	}
}

func (s *showcase) mayLaunch(a *ask) bool {
	if a.Adopted && a.route() == Direct || len(s.plan.Grants) < s.maxGrants {
		return true
	}
	s.pool.unfinished = true
	return false
}

// showOne shows one more container of an ask, and reports whether it had one.
func (s *showcase) showOne(a *ask) bool {
	switch {
	case a.route() == Delegated:
		// Only its kube-scheduler can bind it, so it is granted now, and that scheduler shows it.
		index, ok := a.open.Min()
		if ok {
			s.grant(seat{ask: a, index: index})
			s.uncount(a)
		}
		return ok
	case a.Adopted:
		if !a.shown {
			s.changed(a.app, a, false)
		}
		a.shown = true
		s.pool.showing.add(a)
		return true
	}
	for index := range a.open.All() {
		if a.standby(index) == nil {
			c := s.launch(a, index, Surfaced)
			c.fire(ContainerReserve)
			s.issue(c)
			s.pool.showing.add(a)
			return true
		}
	}
	return false
}

// uncount takes a container that has been charged out of the forecast.
func (s *showcase) uncount(a *ask) {
	less := pledge{all: a.quota}
	if a.Role == v1alpha1.RoleMaster {
		less.masters = a.quota
	}
	u := a.app.account
	s.pledges[&u.load] = s.pledges[&u.load].minus(less)
	for share := u.leaf; share != nil; share = share.parent {
		s.pledges[&share.load] = s.pledges[&share.load].minus(less)
	}
}
