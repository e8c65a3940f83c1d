package scheduler

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

// queueState is what the ledger keeps of a queue from one configuration tree to the next.
type queueState struct {
	name     string
	config   *queue.Queue
	parent   *queueState
	children roster[*queueState]
	spec     *v1alpha1.QueueSpec // The last that was declared, by which a deleted queue drains.
	faults   map[*pool][]queue.Fault

	shares  map[*pool]*share
	members int // Applications that are charged to it or below it.
	counts  counts
	users   map[string]*counts

	idle    timer // Runs while a leaf that was made on demand has no member.
	changed bool
}

// SetQueue declares a queue, or changes its settings. The spec must not be changed afterwards.
func (l *Ledger) SetQueue(object *v1alpha1.Queue) {
	if !reflect.DeepEqual(l.declared[object.Name], &object.Spec) {
		l.declared[object.Name], l.treeStale = &object.Spec, true
	}
}

// RemoveQueue records that a queue was deleted. If it is busy it drains.
func (l *Ledger) RemoveQueue(name string) {
	if l.declared[name] != nil {
		delete(l.declared, name)
		l.treeStale = true
	}
}

// rebuild makes a new tree of the declared queues, those that are in use, and the given leaves.
func (l *Ledger) rebuild(leaves []string) {
	source := queue.Source{Declared: l.declared, OnDemand: leaves, Retained: map[string]*v1alpha1.QueueSpec{}}
	for _, q := range l.queueList {
		switch {
		case q.members == 0 && !q.idle.running():
		case q.config.Origin == queue.OnDemand || q.config.Origin == queue.Retained && q.spec == nil:
			source.OnDemand = append(source.OnDemand, q.name)
		case q.config.Origin != queue.Missing:
			source.Retained[q.name] = q.spec
		}
	}
	before := l.tree
	l.tree, l.treeStale = queue.Build(source), false
	resized := before != nil && !reflect.DeepEqual(before.Rounding, l.tree.Rounding)

	for _, q := range l.queueList {
		if l.tree.Get(q.name) == nil {
			l.dropQueue(q)
		}
	}
	l.queueList = make([]*queueState, len(l.tree.Queues))
	for i, config := range l.tree.Queues {
		l.queueList[i] = l.configureQueue(config, resized)
	}
	l.configurePools()
	for app := range l.homeless.drain() {
		l.unreviewedApps.add(app)
	}
}

func (l *Ledger) configureQueue(config *queue.Queue, resized bool) *queueState {
	q := l.queues[config.Name]
	if q == nil {
		q = &queueState{name: config.Name, shares: map[*pool]*share{}, users: map[string]*counts{}, faults: map[*pool][]queue.Fault{}}
		if config.Parent != nil {
			q.parent = l.queues[config.Parent.Name]
			q.parent.children.add(q)
		}
		l.queues[q.name] = q
		for _, p := range l.poolList {
			newShare(q, p)
		}
	}
	before, spec := q.config, l.declared[q.name]
	q.config = config
	if before == nil || resized || !reflect.DeepEqual(before.Policy, config.Policy) {
		l.policyChanged(q)
	}
	if before == nil || spec != nil && spec != q.spec || before.Origin != config.Origin ||
		before.Accepting() != config.Accepting() || !slices.Equal(before.Faults, config.Faults) {
		l.queueChanged(q)
	}
	if config.Origin != queue.Retained {
		q.spec = spec
	}
	l.watchIdle(q)
	return q
}

// policyChanged has everything that depends on a queue's policy worked out again.
func (l *Ledger) policyChanged(q *queueState) {
	q.counts.gate.open()
	for counts := range maps.Values(q.users) {
		counts.gate.open()
	}
	for _, p := range l.poolList {
		q.shares[p].reconsider()
		for app := range q.shares[p].apps.all() {
			l.unreviewedApps.add(app)
			l.changed(app, nil, false)
		}
	}
}

func (l *Ledger) dropQueue(q *queueState) {
	for s := range maps.Values(q.shares) {
		s.line.Leave()
		s.pool.cramped.remove(s)
	}
	q.parent.children.remove(q)
	l.timers.stop(&q.idle)
	l.queueChanged(q)
	delete(l.queues, q.name)
}

// watchIdle has a queue that nobody declared dropped once it has no member.
func (l *Ledger) watchIdle(q *queueState) {
	origin := q.config.Origin
	switch {
	case q.members > 0 || origin != queue.OnDemand:
		l.timers.stop(&q.idle)
	case !q.idle.running():
		// Whole seconds let leaves that fall idle together go in one rebuild.
		l.timers.set(&q.idle, q, l.now.Add(l.options.IdleQueueAfter+time.Second-1).Truncate(time.Second))
	}
}

func (q *queueState) wake(l *Ledger) { l.treeStale = true }

// enrol changes the number of members of a queue and its ancestors.
func (l *Ledger) enrol(q *queueState, members int) {
	for ; q != nil; q = q.parent {
		q.members += members
		l.watchIdle(q)
		l.queueChanged(q)
		if q.members == 0 && q.config.Origin == queue.Retained {
			l.treeStale = true
		}
	}
}

func (l *Ledger) queueChanged(q *queueState) {
	if !q.changed {
		q.changed = true
		l.changedQueues.add(q)
	}
}
