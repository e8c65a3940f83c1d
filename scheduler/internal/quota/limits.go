package quota

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// LimitKind is a limit that can keep a request from being granted.
type LimitKind uint8

// The limits. Package workload checks the last two.
const (
	NoLimit LimitKind = iota
	RunningApplications
	RunningApplicationsPerUser
	WaitingApplications
	WaitingApplicationsPerUser
	QueueMasterShare
	UserMasterShare
	RoomForWorkers
	UserLimit
	QueueLimit
	UncountedDevices
	UnboundPods
	RepeatedPreemption
)

// Violation is the first limit that a request would pass, with its figures. The zero value is none.
type Violation struct {
	Kind  LimitKind
	Queue *Queue
	// Resource is empty for a limit on a number of applications or pods.
	Resource             resource.Name
	Taken, Wanted, Bound int64
	// Kept is set if the request fits, but not beside this much that is kept for one ahead of it.
	Kept int64
	// Partial says that the figures leave out the nodes whose taints the request does not tolerate.
	Partial bool
}

// Blocks reports whether there is a violation.
func (v *Violation) Blocks() bool { return v.Kind != NoLimit }

// Request is quota that an account in a queue wants. Checking it changes nothing.
type Request struct {
	Account     *Account
	Ask         facts.AskID
	Amount      Amount
	Constraints *node.Constraints
	// Adopted says that something else creates the pods, so their sizes are not known ahead.
	Adopted bool
	// Own is quota that is reserved for this very request, and so does not count against it.
	Own Amount
	// HasReservation exempts it from the quota that is kept for a request ahead of it.
	HasReservation bool
	// MayUseKept lists the queues where it is exempt from that because it will not delay the request ahead.
	MayUseKept []*QueueUsage
	// Forecast, which may be nil, is counted as if it had been granted.
	Forecast *Forecast
}

// CheckRunning checks the limits on running applications, for an application that has yet to start.
func (r *Request) CheckRunning() Violation {
	a := r.Account
	if a.state.runs() || r.Forecast.includes(a) {
		return Violation{}
	}
	return a.user.leaf.queue.checkRunning(nil, a.user.name, func(q *Queue, user string, counts appCounts) int32 {
		return counts.running + counts.reserved - a.counted.reserved + r.Forecast.started(q, user)
	})
}

// checkRunning checks a queue and its ancestors below stop. count is asked about each for all users, and then for one.
func (q *Queue) checkRunning(stop *Queue, user string, count func(q *Queue, user string, counts appCounts) int32) Violation {
	for ; q != stop; q = q.parent {
		policy := &q.config.Policy
		if v := q.checkCount(RunningApplications, count(q, "", q.counts), policy.MaxRunningApplications); v.Blocks() {
			return v
		}
		if v := q.checkCount(RunningApplicationsPerUser, count(q, user, q.userCounts[user]), policy.MaxRunningApplicationsPerUser); v.Blocks() {
			return v
		}
	}
	return Violation{}
}

func (q *Queue) checkCount(kind LimitKind, taken, bound int32) Violation {
	if taken < bound {
		return Violation{}
	}
	return Violation{Kind: kind, Queue: q, Taken: int64(taken), Bound: int64(bound)}
}

// CheckUncounted refuses devices that cannot be counted, in a queue that limits any.
func (r *Request) CheckUncounted() Violation {
	for q := r.Account.user.leaf; q != nil; q = q.parent {
		if q.limit.BoundsExtended() {
			return Violation{Kind: UncountedDevices, Queue: q.queue}
		}
	}
	return Violation{}
}

// CheckResources checks the user's limit in both views, and only then that of each queue from the leaf up.
func (r *Request) CheckResources() Violation { return r.inEachView(r.checkUser, r.checkQueues) }

// inEachView makes each check for the whole partition, and then for the nodes whose taints the request tolerates.
func (r *Request) inEachView(checks ...func(*View) Violation) Violation {
	p := r.Account.user.leaf.partition
	tolerated := p.ViewFor(r.Constraints)
	for _, check := range checks {
		violation := check(p.whole)
		if !violation.Blocks() && tolerated != p.whole {
			violation = check(tolerated)
			violation.Partial = true
		}
		if violation.Blocks() {
			return violation
		}
	}
	return Violation{}
}

func (r *Request) checkUser(v *View) Violation {
	u := r.Account.user
	return u.leaf.check(UserLimit, v.UserLimit(u), r.taken(v, &u.totals).All, r.Amount.All)
}

func (r *Request) checkQueues(v *View) Violation {
	u, wanted := r.Account.user, r.Amount.All
	for q := u.leaf; q != nil; q = q.parent {
		limit := v.Limit(q)
		if limit.IsUnlimited() {
			continue
		}
		taken := r.taken(v, &q.totals).All
		if violation := q.check(QueueLimit, limit, taken, wanted); violation.Blocks() {
			return violation
		}
		if q.kept.ask == "" || q.kept.ask == r.Ask || r.HasReservation || slices.Contains(r.MayUseKept, q) || v != q.partition.whole && v != q.partition.ViewFor(q.kept.constraints) {
			continue
		}
		if violation := q.check(QueueLimit, limit, taken.Add(q.kept.amount), wanted); violation.Blocks() {
			violation.Taken, violation.Kept = taken.Get(violation.Resource), q.kept.amount.Get(violation.Resource)
			return violation
		}
	}
	return Violation{}
}

// taken returns what is used of some totals, or is reserved for others, on the nodes of a view.
func (r *Request) taken(v *View, t *totals) Amount {
	usage := v.inside(t)
	taken := Amount{usage.Used, usage.Masters}
	if r.Forecast == nil && t.all.Reserved.All.IsZero() && r.Own.All.IsZero() {
		return taken
	}
	return taken.Add(usage.Reserved).Sub(r.Own).Add(r.Forecast.of(t))
}

func (q *QueueUsage) check(kind LimitKind, limit resource.Limit, taken, wanted resource.Vector) Violation {
	name, ok := limit.Allows(taken, wanted)
	if ok {
		return Violation{}
	}
	return Violation{Kind: kind, Queue: q.queue, Resource: name, Taken: taken.Get(name), Wanted: wanted.Get(name), Bound: limit.Get(name)}
}

// CouldPass reports whether a queue's limit, and the partition's size, would allow the request once other
// applications' workers had ended. devices is the part of the request that nodes do not list.
func (r *Request) CouldPass(q *QueueUsage, devices resource.Vector) bool {
	v, own := q.partition.ViewFor(r.Constraints), &r.Account.all
	_, ok := v.Limit(q).Allows(q.all.Masters.Add(own.Used.Sub(own.Masters)), r.Amount.All)
	return ok && r.Amount.All.Sub(devices).FitsIn(v.potential())
}

// CouldEverPass reports whether the limits of its user and its queues would allow the request if nothing else ran.
func (r *Request) CouldEverPass() bool {
	u := r.Account.user
	v := u.leaf.partition.ViewFor(r.Constraints)
	_, ok := v.UserLimit(u).Allows(resource.Vector{}, r.Amount.All)
	for q := u.leaf; ok && q != nil; q = q.parent {
		_, ok = v.Limit(q).Allows(resource.Vector{}, r.Amount.All)
	}
	return ok
}

// Elsewhere returns a request as it would be in another partition, only to be checked. It reports false if there is none of that name.
func (m *Manager) Elsewhere(r Request, partition string) (Request, bool) {
	if m.tree.Partition(partition) == nil {
		return r, false
	}
	leaf, name := r.Account.user.leaf.queue.In(m.partition(partition)), r.Account.user.name
	r.Account = &Account{user: cmp.Or(leaf.users[name], &UserUsage{leaf: leaf, name: name})}
	return r, true
}
