package workload

import (
	"cmp"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Launch is a grant whose write has not been seen yet. Its exported methods do nothing on nil.
type Launch struct {
	container *Container
	grant     plans.Grant
	stored    bool      // The API server has answered that it stored the write, or may have.
	checkAt   time.Time // When it counts as unconfirmed, or its claims have taken too long.
	// checked says that its claims have been looked at since its pod was last seen, and waitingFor what they lacked.
	checked    bool
	waitingFor string
}

// launches is how an ask's launches are going.
//
// Some launches take two writes: the pod is created without its node, or gated if it is delegated, and a second grant
// binds or ungates it. It is charged throughout, and its claims are prepared in between.
// No member of a gang gets its second grant until every member is ready for its own.
type launches struct {
	ask        *Ask
	backoff    clock.Backoff // Runs after the API server has refused a pod.
	refusal    string        // What the API server said.
	invalid    bool
	throttled  bool
	rejections int32 // Pods that kubelets have refused since one was admitted.
	unseen     int32 // Launches that must be seen before the ask makes another.

	// creating and created hold the containers that are launched in two writes, before and after they are ready for the second.
	creating, created ordered.Set[*Container]
}

// Launch returns the launch of a container that is under way, or nil.
func (s *Store) Launch(id facts.ContainerID) *Launch {
	if c := s.Container(id); c != nil {
		return c.launch
	}
	return nil
}

// Refused reports whether the API server has refused the ask's latest pod.
func (a *Ask) Refused() bool { return a.launches.backoff.Failing() }

// Grant charges one index to a node and to its queue, and puts its launch into the plan.
// The node is nil for a delegated pod that fits nowhere, and is granted so that autoscalers see it.
// With unprepared, its own claims or those of another member of its gang must be prepared before it is bound.
func (a *Ask) Grant(index int32, n *capacity.Node, unprepared bool) {
	l, needs := &a.launches, a.SizingOf(index).Claims
	c := l.prepare(index, a.Route())
	grant := &c.launch.grant
	pinned := n != nil && (grant.Route == plans.Direct || a.HasCleanupHold())
	if container.GrantOn(&c.status, n, pinned, a.store.clock.Now()); pinned {
		grant.Node = n.Name()
	}
	a.latest, c.expected = c, a.Expected()
	if unprepared && grant.Route == plans.Direct {
		c.use = needs.Assume(n, c.claimsChanged)
	}
	// A ResourceQuota might admit only some of a gang's pods.
	g := a.gang
	grant.Unbound = unprepared || g.Incomplete() && (g.unready+g.heldBack > 0 || !g.adopted && a.store.resourceQuotas.Counts(quotaPod(a)))
	if grant.Unbound && c.Pod() != nil {
		c.launch.stored = true // Its pod exists already.
		c.update()
		a.report(a.isControl())
		return
	}
	c.launch.issue()
}

// Surface has an unbound pod created for one index, so that autoscalers see it. It is not charged.
func (a *Ask) Surface(index int32) {
	c := a.launches.prepare(index, plans.Surfaced)
	container.Advance(&c.status, container.Reserve)
	c.launch.issue()
}

// prepare returns the container for an index's next launch, with a grant that has yet to be issued.
func (l *launches) prepare(index int32, route plans.Route) *Container {
	a, app := l.ask, l.ask.app
	c := a.containers.find(index, (*Container).AwaitsGrant)
	if c != nil && !a.fact.Adopted && c.Pod().Ownership.Rerouted != (route == plans.Delegated) {
		c.Release() // Admission has changed since the pod was created, and it names the wrong scheduler.
		c = nil
	}
	var pod *facts.PodRef
	if c == nil {
		c = a.addContainer(index, a.nextTry(index), a.indexes.Failures(index))
		c.status = container.NewStatus(a.sizing.Size, a.Footprint(&a.sizing), a.store.clock.Now())
	} else {
		pod = new(c.Pod().PodRef)
	}
	c.launch = &Launch{container: c, grant: plans.Grant{
		Container: c.id, App: app.fact.ID, Role: a.fact.Role, Queue: app.queue, Route: route, Pod: pod, Failures: c.failures,
		Affinity: app.Leaf().Partition().Config().Affinity, Padding: a.sizing.Padding, Waited: a.store.clock.Now().Sub(a.since),
	}}
	return c
}

func (l *Launch) issue() {
	c, s := l.container, l.container.ask.store
	if s.plan.Grants == nil {
		s.plan.Grants = make([]plans.Grant, 0, s.lastGrants)
	}
	s.plan.Grants = append(s.plan.Grants, l.grant)
	c.update()
	c.ask.report(c.ask.isControl())
}

// observe ends a launch, which may be nil, if its pod shows its write.
func (l *Launch) observe(pod *facts.Pod) {
	if l == nil {
		return
	}
	if pod.Node == "" && pod.Ownership.Ungranted && l.grant.Route != plans.Surfaced {
		// A pod that was to be created with its grant may be an earlier leader's, made for autoscalers. It must still be bound.
		l.grant.Unbound, l.checked = l.grant.Unbound || l.grant.Pod == nil, false
		return
	}
	c, s := l.container, l.container.ask.store
	c.launch = nil
	delete(s.assumed, c.assumedAs)
	if c.ask.launches.backoff.Succeed(); !c.ask.Refused() && l.grant.Route != plans.Surfaced {
		c.ask.forgetSetbacks()
	}
	s.listener.LaunchSeen(c.ask.app)
}

// Stored says that the write succeeded, or may have. If it is not seen in time, the plan lists it as unconfirmed.
func (l *Launch) Stored() {
	if l == nil {
		return
	}
	c, s := l.container, l.container.ask.store
	l.stored, l.checkAt = true, s.clock.Now().Add(s.options.ConfirmAfter)
	s.clock.Start(&c.timer, l.checkAt, c.timeOut)
	if l.grant.Unbound {
		c.update()
	}
}

// Fail says that the grant certainly came to nothing.
func (l *Launch) Fail(failure facts.LaunchFailure) {
	if l == nil {
		return
	}
	c, a := l.container, l.container.ask
	switch failure.Kind {
	case facts.Refusal, facts.OverQuota, facts.Unprepared:
		if failure.Kind != facts.Unprepared {
			a.forgetSetbacks()
		} else if !a.launches.backoff.Running() {
			a.countSetback(&a.setbacks.unprepared)
		}
		a.launches.refusal = failure.Message
		a.launches.backoff.Fail(a.store.clock, a.wake)
	case facts.Invalid:
		a.launches.refusal, a.launches.invalid = failure.Message, true
	}
	a.report(failure.Kind == facts.Invalid || a.isControl())
	if a.latest == c {
		a.latest = nil
	}
	container.RevokeGrant(&c.status)
	c.launch = nil
	if c.Pod() == nil {
		c.remove()
	} else {
		a.dirty.Add(c)
		c.update()
	}
	if g := a.gang; failure.Kind == facts.OverQuota && g != nil && g.Lacks() > 0 {
		rollBack(g.Members, overQuotaMessage)
	}
	a.app.undoStart()
}

// Unbind turns a launch whose pod has not been created into one that takes two writes.
func (l *Launch) Unbind() {
	if l != nil {
		l.grant.Unbound = true
		l.container.update()
	}
}

// Unwanted reports whether the container has ended, so that a pod which it still lacks need not be created.
func (l *Launch) Unwanted() bool { return l != nil && l.container.Ended() }

// awaitsBinding reports whether the first of two writes has been answered, and its pod has been seen.
func (l *Launch) awaitsBinding() bool {
	return l.inTwoWrites() && l.stored && l.container.Pod() != nil
}

// holdsNode reports whether the pod awaits its binding to a node that Bobbin has chosen.
func (l *Launch) holdsNode() bool { return l.awaitsBinding() && l.grant.Route == plans.Direct }

func (l *Launch) inTwoWrites() bool { return l != nil && l.grant.Unbound }

// ready reports whether the pod awaits its binding, and its claims are prepared.
func (l *Launch) ready() bool {
	return l.awaitsBinding() && (!l.container.use.Assumed() || l.checked && l.waitingFor == "")
}

// holdsUpAsk reports whether the launch, which may be nil, must be seen before its ask makes another.
func (l *Launch) holdsUpAsk() bool {
	if l == nil || l.awaitsBinding() {
		return false
	}
	a := l.container.ask
	return l.grant.Route == plans.Surfaced || a.Refused() || l.grant.Unbound && a.gang != nil
}

func (l *launches) unbound() int { return l.creating.Len() + l.created.Len() }

// track lists a container under the step that its launch in two writes has reached.
func (l *launches) track(c *Container) {
	created := c.launch.ready()
	switch {
	case !c.launch.awaitsBinding():
	case c.Ended():
		c.launch = nil
	case created:
		c.launch.checkAt = time.Time{}
	default:
		c.launch.checkAt = c.Since().Add(l.ask.store.options.PrepareTimeout())
	}
	underWay := c.launch.inTwoWrites() && !c.Ended()
	l.creating.Include(c, underWay && !created)
	l.created.Include(c, underWay && created)
}

// placeAgain takes back the grant of a container that awaits its binding.
// A gang that has not started is planned again whole, since its other members may have to move too.
func (c *Container) placeAgain(failure facts.LaunchFailure) {
	c.launch.Fail(failure)
	if g := c.ask.gang; g != nil && g.phase != started {
		for member := range g.Members {
			if member.launch.awaitsBinding() {
				member.launch.Fail(facts.LaunchFailure{})
			}
		}
	}
}

// checkNodes places again the containers that are ready to be bound to a node which has since left service or been overfilled.
func (l *launches) checkNodes() {
	for c := range l.created.All() {
		if n := c.Node(); c.launch.ready() && n != nil && !n.Keeps(c.charged.node.Size, l.ask.heldForCleanup()) {
			c.placeAgain(facts.LaunchFailure{})
		}
	}
}

// bindCreated issues the second grants of the containers that are ready.
func (l *launches) bindCreated() {
	for c := range l.created.Drain() {
		c.launch.grant.Unbound, c.launch.grant.Pod = false, new(c.Pod().PodRef)
		c.launch.issue()
	}
}

// ReplaceMisplaced releases a container that has not run, because admission has changed where its pod may run.
func (s *Store) ReplaceMisplaced(id facts.ContainerID) {
	if c := s.Container(id); c != nil && !c.Ran() {
		c.terminate(container.Release, v1alpha1.ExitReleased, plans.ReleaseUnwanted, "admission changed where the pod may run")
	}
}

// Throttle stops or resumes grants in a namespace.
func (s *Store) Throttle(namespace string, throttled bool) {
	deferred := cmp.Or(s.throttled[namespace], &ordered.Set[*Ask]{})
	if s.throttled[namespace] = deferred; throttled {
		return
	}
	delete(s.throttled, namespace)
	for a := range deferred.All() {
		if a.launches.throttled = false; s.asks[a.fact.ID] == a {
			a.wake()
		}
	}
}

// DeferIfThrottled makes an ask not ready, and reports true, if its namespace is throttled.
func (s *Store) DeferIfThrottled(a *Ask) bool {
	deferred := s.throttled[a.app.fact.Namespace]
	if deferred != nil {
		a.launches.throttled = true
		deferred.Add(a)
		a.wake()
	}
	return deferred != nil
}
