package quota

import (
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// State is how an application counts against its queues' limits on applications.
type State uint8

// The states of an account.
const (
	Finished State = iota
	Waiting
	Running
	// Uncounted accounts run as part of an application that another account counts.
	Uncounted
)

func (s State) runs() bool { return s == Running || s == Uncounted }

// Account is what one application is charged. It can be charged while it is in no queue. The zero value is empty.
type Account struct {
	Slot ordered.Slot // Belongs to the scheduling queue.
	totals
	meter Meter
	user  *UserUsage // Nil while it is in no queue.

	state   State
	counted appCounts

	workers    *Workers
	registered registration
}

// Change says how an account's usage has changed.
type Change struct {
	// Used says that the used amount differs. Freed says that some used or reserved amount has fallen.
	Used, Freed, MastersFreed bool
}

// User returns the user that the account is charged to, or nil while it is in no queue.
func (a *Account) User() *UserUsage { return a.user }

// Meter returns what adds up the account's use over time.
func (a *Account) Meter() *Meter { return &a.meter }

// Attach charges all that an account holds to a user in a leaf, whatever their limits.
func (m *Manager) Attach(a *Account, leaf *Queue, partition, user string) {
	a.user = leaf.usage[m.partition(partition)].user(user)
	a.user.accounts++
	a.user.leaf.partition.root.accounts++
	leaf.addAccounts(1)
	for taints, part := range a.parts {
		a.chargeQueues(taints, &part)
	}
	a.recount()
}

// Detach undoes Attach.
func (a *Account) Detach() {
	u := a.user
	a.setRegistration(registration{})
	a.setCounts(appCounts{})
	for taints, part := range a.parts {
		a.chargeQueues(taints, new(Usage{}.Sub(part)))
	}
	a.user = nil
	if u.accounts--; u.accounts == 0 {
		delete(u.leaf.users, u.name)
	}
	u.leaf.partition.root.accounts--
	u.leaf.queue.addAccounts(-1)
}

// Charge changes the usage of an account, and of its user and queues, on nodes with some taints.
func (m *Manager) Charge(a *Account, taints node.TaintKey, change Usage) {
	a.meter.advance(a.all.Used, m.clock.Now())
	a.add(taints, &change)
	if a.user == nil {
		return
	}
	a.chargeQueues(taints, &change)
	if !change.Masters.IsZero() {
		a.registerWorkers()
	}
	if !change.Reserved.All.IsZero() {
		a.recount()
	}
}

func (a *Account) chargeQueues(taints node.TaintKey, change *Usage) {
	used := !change.Used.IsZero()
	for q := a.user.leaf; q != nil; q = q.parent {
		if toggled := q.add(taints, change); toggled && q.parent == nil {
			q.partition.taintedUsageToggled(taints)
		}
		if used {
			q.queue.markChanged()
		}
	}
	a.user.add(taints, change)
	a.user.leaf.queue.manager.listener.UsageChanged(a, Change{
		Used: used, Freed: change.Used.HasNegative() || change.Reserved.All.HasNegative(), MastersFreed: change.Masters.HasNegative(),
	})
}

// appCounts is the applications in a queue and below it, or one user's among them, or one account's part.
type appCounts struct {
	running, waiting int32
	// reserved applications wait, and have a reservation in which they will start.
	reserved int32
}

func (c appCounts) add(d appCounts, sign int32) appCounts {
	return appCounts{c.running + sign*d.running, c.waiting + sign*d.waiting, c.reserved + sign*d.reserved}
}

// SetState changes how the application counts.
func (a *Account) SetState(state State) {
	a.state = state
	a.recount()
}

func (a *Account) recount() { a.setCounts(a.counts()) }

func (a *Account) counts() appCounts {
	switch {
	case a.user == nil || a.state == Finished || a.state == Uncounted:
		return appCounts{}
	case a.state == Running:
		return appCounts{running: 1}
	case a.all.Reserved.All.IsZero():
		return appCounts{waiting: 1}
	}
	return appCounts{waiting: 1, reserved: 1}
}

func (a *Account) setCounts(now appCounts) {
	change := now.add(a.counted, -1)
	if change == (appCounts{}) {
		return
	}
	a.counted = now
	user, leaf := a.user.name, a.user.leaf.queue
	for q := leaf; q != nil; q = q.parent {
		q.counts = q.counts.add(change, 1)
		if q.userCounts[user] = q.userCounts[user].add(change, 1); q.userCounts[user] == (appCounts{}) {
			delete(q.userCounts, user)
		}
		if change.running != 0 || change.waiting != 0 {
			q.markChanged()
		}
	}
	if change.running+change.reserved < 0 {
		leaf.manager.listener.ApplicationStopped(a.user)
	}
}
