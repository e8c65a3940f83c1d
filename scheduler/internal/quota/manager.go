// Package quota owns the accounts: what each application, user and queue uses, and what their limits allow.
//
// An application's Account is charged to one user in one leaf queue of one partition. A queue's usage is the sum
// of its applications', and a parent's of its children's. The package knows neither containers nor single nodes.
package quota

import (
	"reflect"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

// Listener hears of changes to the accounts as they happen.
type Listener interface {
	PartitionAdded(*Partition)
	PartitionRemoved(*Partition)
	// UsageChanged says that an account has been charged, and with it a user and all queues above.
	UsageChanged(*Account, Change)
	// LimitsChanged says that a queue's settings, guarantee or limit in one partition may have changed.
	LimitsChanged(*QueueUsage)
	// PolicyChanged says that the settings which a queue's applications inherit have changed.
	PolicyChanged(*Queue)
	// ApplicationStopped says that one of a user's applications no longer counts as running in a leaf and its ancestors.
	ApplicationStopped(*UserUsage)
}

// Manager owns the queue tree with its usage in every partition.
type Manager struct {
	clock     *clock.Clock
	idleAfter time.Duration
	cluster   *capacity.Cluster
	listener  Listener

	declared map[string]*v1alpha1.QueueSpec
	tree     *queue.Tree
	stale    bool // The tree must be rebuilt.

	queues     map[string]*Queue
	queueList  []*Queue     // In the tree's order.
	partitions []*Partition // By name.
	changed    []*Queue
}

// New returns a manager that has no tree until Rebuild. A leaf that was made on demand outlasts its last application by idleAfter.
func New(c *clock.Clock, idleAfter time.Duration, cluster *capacity.Cluster, listener Listener) *Manager {
	return &Manager{
		clock: c, idleAfter: idleAfter, cluster: cluster, listener: listener,
		declared: map[string]*v1alpha1.QueueSpec{}, queues: map[string]*Queue{},
	}
}

// SetQueue declares a queue, changes its settings, or with exists false deletes it. It takes effect with the next Rebuild.
func (m *Manager) SetQueue(object *v1alpha1.Queue, exists bool) {
	if exists && !reflect.DeepEqual(m.declared[object.Name], &object.Spec) {
		m.declared[object.Name], m.stale = &object.Spec, true
	} else if !exists && m.declared[object.Name] != nil {
		delete(m.declared, object.Name)
		m.stale = true
	}
}

// Stale reports whether the tree must be rebuilt.
func (m *Manager) Stale() bool { return m.stale }

// Tree returns the queues' settings as of the last Rebuild.
func (m *Manager) Tree() *queue.Tree { return m.tree }

// Queue returns a queue by its path, or nil.
func (m *Manager) Queue(name string) *Queue { return m.queues[name] }

// TakeChanged returns the queues whose reports may have changed since the last call.
func (m *Manager) TakeChanged() (names []string) {
	for _, q := range m.changed {
		q.changed = false
		names = append(names, q.name)
	}
	m.changed = slices.Delete(m.changed, 0, len(m.changed))
	return names
}

// Rebuild makes a new tree of the declared queues, those that are in use, and some leaves that are needed now.
func (m *Manager) Rebuild(leaves []string) {
	source := queue.Source{Declared: m.declared, OnDemand: leaves, Retained: map[string]*v1alpha1.QueueSpec{}}
	for _, q := range m.queueList {
		switch {
		case q.accounts == 0 && !q.idle.Running():
		case q.config.Origin == queue.OnDemand || q.config.Origin == queue.Retained && q.spec == nil:
			source.OnDemand = append(source.OnDemand, q.name)
		case q.config.Origin != queue.Missing:
			source.Retained[q.name] = q.spec
		}
	}
	before := m.tree
	m.tree, m.stale = queue.Build(source), false
	roundingChanged := before != nil && !reflect.DeepEqual(before.Rounding, m.tree.Rounding)

	for _, q := range m.queueList {
		if m.tree.Get(q.name) == nil {
			q.remove()
		}
	}
	m.queueList = make([]*Queue, len(m.tree.Queues))
	for i, settings := range m.tree.Queues {
		if m.queueList[i] = m.queues[settings.Name]; m.queueList[i] == nil {
			m.queueList[i] = m.addQueue(settings)
		}
		m.queueList[i].configure(settings, roundingChanged)
	}
	m.configurePartitions()
}
