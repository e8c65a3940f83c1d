package scheduler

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
func (f *forecast) admit(b *bid, first bool) bool {
	app := b.lead.app
	h := hearing{bid: b, app: app, forecast: f}
	if own := b.lead.bookings.oldest(); own != nil && first {
		h.own = own.pledge
	}
	if h.obstacle().blocks() {
		return false
	}
	f.add(app.account, b.pledge().minus(h.own))
	for q := app.leaf().queue; q != nil && !app.started && !f.apps[app] && app.standing.booked == 0; q = q.parent {
		f.started[&q.counts]++
		f.started[q.users[app.account.user]]++
	}
	f.apps[app] = true
	return true
}

func (f *forecast) add(u *account, more pledge) {
	f.pledges[&u.load] = f.pledges[&u.load].plus(more)
	for s := u.leaf; s != nil; s = s.parent {
		f.pledges[&s.load] = f.pledges[&s.load].plus(more)
	}
}
