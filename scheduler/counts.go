package scheduler

// standing is what one application adds to the counts of its queues, or a sum of such.
type standing struct {
	running, waiting int32
	// booked applications wait, and have room held in which they will start.
	booked int32
}

// counts is the applications in a queue and below it, or one user's among them.
type counts struct {
	standing
	gate gate
}

func (app *application) wantedStanding() standing {
	switch {
	case app.account == nil || app.Finished || app.removed:
		return standing{}
	case app.started:
		return standing{running: 1}
	}
	return standing{waiting: 1, booked: oneIf(app.bookings.len() > 0)}
}

// recount brings an application's part in its queues' counts up to date.
func (l *Ledger) recount(app *application) { l.restate(app, app.wantedStanding()) }

func (l *Ledger) restate(app *application, now standing) {
	was := app.standing
	if was == now {
		return
	}
	app.standing = now
	user := app.account.user
	for q := app.leaf().queue; q != nil; q = q.parent {
		own := q.users[user]
		if own == nil {
			own = &counts{}
			q.users[user] = own
		}
		q.counts.replace(was, now)
		if own.replace(was, now); own.standing == (standing{}) {
			own.gate.open()
			delete(q.users, user)
		}
		if was.running != now.running || was.waiting != now.waiting {
			l.queueChanged(q)
		}
	}
}

func (c *counts) replace(was, now standing) {
	c.running += now.running - was.running
	c.waiting += now.waiting - was.waiting
	c.booked += now.booked - was.booked
	if now.running+now.booked < was.running+was.booked {
		c.gate.open()
	}
}

// of returns one user's part of a queue's counts.
func (q *queueState) of(user string) standing {
	if own := q.users[user]; own != nil {
		return own.standing
	}
	return standing{}
}
