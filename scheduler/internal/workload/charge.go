package workload

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/gang"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// charge is all that one container adds to the totals of nodes, queues, applications and gangs. It follows
// from the container's fields. The last one that was applied is kept, so every change is the difference of two.
type charge struct {
	node capacity.Charge

	app     *Application
	quota   resource.Vector
	taints  node.TaintKey
	master  bool
	leaving bool

	gang  *Gang
	part  *gang.Part
	flags flags
}

// flags name the counts and lists that a container is part of.
type flags uint32

const (
	isLive flags = 1 << iota
	isStopped
	isLost
	isActive
	isStopping
	isAdmitted
	isRunning
	recordsGangStart
	isUnbound
	isUnplaced
	isUngranted
	isSurfaced
	// A launch in two writes is unready until its pod exists and its claims are prepared, and then held back for the rest of its gang.
	isUnready
	isHeldBack
	isUnseen
	isStuck
	isDraining
	isRestartable
)

func (f flags) has(flag flags) bool { return f&flag != 0 }

// count returns sign if the flag is set, and otherwise 0.
func (f flags) count(flag flags, sign int32) int32 { return sign * oneIf(f.has(flag)) }

// Quota returns what the container's queue is charged, and the taints of the node that this is for.
func (c *Container) Quota() (resource.Vector, node.TaintKey) {
	return c.charged.quota, c.charged.taints
}

// Leaving reports whether the container is stopping, or is about to be preempted.
func (c *Container) Leaving() bool { return c.charged.node.Leaving }

func flagsOf(c *Container) (f flags) {
	set := func(flag flags, on bool) {
		if on {
			f |= flag
		}
	}
	active, live := c.Active(), c.Live()
	unbound := active && live && c.Node() == nil
	set(isLive, live)
	set(isStopped, c.Stopped())
	set(isLost, !c.Stopped() && c.Lost() && c.Node() != nil)
	set(isActive, active && live)
	set(isStopping, live && c.Ended() && c.Node() != nil)
	set(isAdmitted, active && c.State() != container.Allocated)
	set(isRunning, active && c.Ran())
	set(recordsGangStart, active && c.recordsGangStart)
	set(isUnbound, unbound)
	set(isUnplaced, unbound && c.Unplaced())
	set(isUngranted, c.State() == container.Reserved && !c.adopted())
	set(isSurfaced, f.has(isUngranted) && !c.ask.Gated() || live && c.AwaitsAutoscaler())
	set(isUnready, active && c.launch.inTwoWrites() && !c.launch.ready())
	set(isHeldBack, active && c.launch.ready())
	set(isUnseen, c.launch.holdsUpAsk())
	set(isStuck, live && c.Stuck())
	set(isDraining, live && c.Node() != nil && c.Node().Draining())
	set(isRestartable, active && live && c.ask.restartable())
	return f
}

func chargeOf(c *Container) charge {
	if c.Gone() {
		return charge{}
	}
	a := c.ask
	want := charge{app: a.app, gang: a.gang, part: a.part, flags: flagsOf(c), master: a.fact.Role == v1alpha1.RoleMaster}
	if !c.Granted() || c.Stopped() {
		return want
	}
	if !c.Lost() && !c.Unplaced() {
		want.quota, want.taints = c.SizeInQueue(), cmp.Or(c.Node(), c.ProvisionalNode()).Taints()
		want.leaving = c.Ended() || c.victim
	}
	kind := capacity.Worker
	if want.master {
		kind = capacity.Master
	}
	want.node = c.Charge(kind, want.leaving, a.sizing.CleanupSize)
	return want
}

func (h *charge) usage() quota.Usage {
	usage := quota.Usage{Used: h.quota}
	if h.master {
		usage.Masters = h.quota
	}
	if h.leaving {
		usage.Leaving = h.quota
	}
	return usage
}

// listedOn returns the node that lists the container as one of its own, or nil.
func (h *charge) listedOn() *capacity.Node {
	if h.node.Kind == capacity.HoldForDelegate {
		return nil
	}
	return h.node.Node
}

// recharge replaces the charge that the container was last given by the one that it has now.
func (c *Container) recharge() {
	s := c.ask.store
	if c.Ended() {
		c.clearNotice()
	}
	if c.victim && !c.Live() {
		c.victim = false
		s.listener.VictimGone(c)
	}
	was := c.charged
	c.charged = chargeOf(c)
	now := &c.charged

	if was.node.Node != nil && now.node.Node == nil {
		c.holdForReplacement(&was)
	}
	s.cluster.Replace(&was.node, &now.node)
	if from, to := was.listedOn(), now.listedOn(); from != to {
		if from != nil {
			s.byNode.Remove(from, c)
		}
		if to != nil {
			s.byNode.Add(to, c)
		}
	}
	switch {
	case was.app != now.app || was.taints != now.taints:
		now.app.charge(now.taints, now.usage())
		was.app.charge(was.taints, quota.Usage{}.Sub(was.usage()))
	case was.master != now.master || was.leaving != now.leaving || !was.quota.Equal(now.quota):
		now.app.charge(now.taints, now.usage().Sub(was.usage()))
	}
	if was.app != now.app || was.part != now.part || was.flags != now.flags {
		relist(c, &was, now)
	}
}

// relist moves a container between the counts and lists that its flags name.
func relist(c *Container, was, now *charge) {
	a := c.ask
	was.count(a, -1)
	now.count(a, 1)
	move := func(flag flags, list func(*Application) *ordered.Set[*Container]) {
		if was.flags.has(flag) && (was.app != now.app || !now.flags.has(flag)) {
			list(was.app).Remove(c)
		}
		if now.flags.has(flag) && (was.app != now.app || !was.flags.has(flag)) {
			list(now.app).Add(c)
		}
	}
	move(isLive, func(app *Application) *ordered.Set[*Container] { return &app.live })
	move(isLost, func(app *Application) *ordered.Set[*Container] { return &app.lost })
	if (was.flags ^ now.flags).has(isStuck | isDraining | isUngranted | isUnplaced | isRestartable) {
		a.store.restartable.Include(c, now.flags.has(isRestartable))
		a.stuck.Include(c, now.flags.has(isStuck))
		a.draining.Include(c, now.flags.has(isDraining))
		a.ungranted.Include(c, now.flags.has(isUngranted))
		a.store.unplaced.Include(c, now.flags.has(isUnplaced))
	}
	cleared := was.flags &^ now.flags
	if cleared.has(isUnbound) {
		a.store.listener.PodBound(was.app)
	}
	if cleared.has(isLive) {
		a.store.plan.Report(&a.reportedAt, plans.Change{App: was.app.fact.ID, Ask: a.fact.ID, Outcome: was.master || was.app.live.Len() == 0})
	}
	if c.Granted() && now.app != nil {
		now.app.Start()
	}
}

func (h *charge) count(a *Ask, sign int32) {
	app := h.app
	if app == nil {
		return
	}
	if h.master {
		app.liveMasters += h.flags.count(isLive, sign)
		app.activeMasters += h.flags.count(isActive, sign)
	}
	app.stopped += h.flags.count(isStopped, sign)
	app.unbound += h.flags.count(isUnbound, sign)
	app.hitUnboundLimit = app.hitUnboundLimit || app.unbound >= MaxUnbound
	a.launches.unseen += h.flags.count(isUnseen, sign)
	a.store.surfaced += h.flags.count(isSurfaced, sign)
	if g := h.gang; g != nil {
		g.count(h.flags, sign)
		h.part.Count(gang.Counts{Active: h.flags.count(isActive, 1)}, sign)
		g.markDirty()
	}
}
