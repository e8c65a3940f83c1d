package quota

import (
	"cmp"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/estimate"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Partition is one partition's resources, divided among the queues.
type Partition struct {
	Turnover estimate.Turnover // Belongs to the workloads.

	manager *Manager
	nodes   *capacity.Partition
	config  queue.Partition
	root    *QueueUsage

	// These are as of the last division.
	tree         *queue.Tree
	nodesVersion uint64
	dividedAt    time.Time
	views
	redivide clock.Timer

	keeping      ordered.Set[*QueueUsage]
	workerShapes ordered.Set[*WorkerShape]
	shapesByName map[string]*WorkerShape
}

// Name returns the partition's name.
func (p *Partition) Name() string { return p.nodes.Name() }

// Nodes returns the totals of the partition's nodes.
func (p *Partition) Nodes() *capacity.Partition { return p.nodes }

// Config returns the partition's settings.
func (p *Partition) Config() *queue.Partition { return &p.config }

// Available returns the resources that the queues divide.
func (p *Partition) Available() resource.Vector { return p.whole.size.Available }

// Root returns the usage of the root queue.
func (p *Partition) Root() *QueueUsage { return p.root }

// KeepsQuota reports whether any queue keeps quota for a request that has met its limit.
func (p *Partition) KeepsQuota() bool { return p.keeping.Len() > 0 }

// Leaves yields the queues that have accounts of their own in the partition, in the tree's order.
func (p *Partition) Leaves(yield func(*QueueUsage) bool) {
	for _, q := range p.manager.queueList {
		if usage := q.usage[p]; len(usage.users) > 0 && !yield(usage) {
			return
		}
	}
}

// partition returns the named partition, which it adds if need be.
func (m *Manager) partition(name string) *Partition {
	i, found := slices.BinarySearchFunc(m.partitions, name, func(p *Partition, name string) int { return cmp.Compare(p.Name(), name) })
	if !found {
		p := &Partition{manager: m, nodes: m.cluster.AddPartition(name), shapesByName: map[string]*WorkerShape{}}
		p.whole = &View{partition: p}
		for _, q := range m.queueList {
			q.addUsage(p)
		}
		p.root = m.queues[v1alpha1.RootQueue].usage[p]
		m.partitions = slices.Insert(m.partitions, i, p)
		m.listener.PartitionAdded(p)
	}
	return m.partitions[i]
}

// configurePartitions follows the tree. A partition that it no longer has stays, without nodes, while it has accounts.
func (m *Manager) configurePartitions() {
	for _, settings := range m.tree.Partitions {
		m.partition(settings.Name).config = settings
	}
	m.cluster.Configure(m.tree.NodeChoice, m.tree.PartitionOf)
	m.partitions = slices.DeleteFunc(m.partitions, func(p *Partition) bool {
		if m.tree.Partition(p.Name()) != nil || p.root.accounts > 0 {
			return false
		}
		for _, q := range m.queueList {
			delete(q.usage, p)
			q.markChanged()
		}
		m.clock.Stop(&p.redivide)
		m.cluster.RemovePartition(p.Name())
		m.listener.PartitionRemoved(p)
		return true
	})
}

// Divide works out every queue's guarantee and limit again, where the tree or the nodes have changed.
func (m *Manager) Divide() {
	for _, p := range m.partitions {
		p.divide()
	}
}

func (p *Partition) divide() {
	l := p.manager
	resized := p.nodes.Version() != p.nodesVersion
	if p.tree == l.tree && !resized {
		return
	}
	// Dividing takes time for every queue, and foreign pods come and go all day, so a large tree follows them with a short delay.
	if at := p.dividedAt.Add(time.Duration(len(l.queueList)/100) * 50 * time.Millisecond); p.tree == l.tree && !l.clock.Due(at) {
		l.clock.Start(&p.redivide, at, nil)
		return
	}
	roundingChanged := p.tree != nil && !p.tree.Rounding.Increment.Equal(l.tree.Rounding.Increment)
	p.tree, p.nodesVersion, p.dividedAt = l.tree, p.nodes.Version(), l.clock.Now()
	p.resetViews(p.nodes.Size())
	untainted := p.ViewFor(nil)
	for i, allotment := range p.whole.allotments {
		q := l.queueList[i].usage[p]
		changed := resized || !allotment.Guaranteed.Equal(q.guaranteed) || !allotment.Limit.Equal(q.limit)
		// With taints, a view's limits may have changed although the whole partition's have not.
		if changed || roundingChanged || q == p.root || untainted != p.whole {
			q.guaranteed, q.limit = allotment.Guaranteed, allotment.Limit
			q.commonGuarantee = untainted.allotments[i].Guaranteed.Max(allotment.Guaranteed.Extended())
			q.reconfigure()
		}
		if changed || !slices.Equal(q.faults, allotment.Faults) {
			q.faults = allotment.Faults
			q.queue.markChanged()
		}
	}
}
