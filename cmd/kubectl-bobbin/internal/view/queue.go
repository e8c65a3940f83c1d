package view

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// QueueMissing is the state of a queue that has declared children and does not exist itself.
const QueueMissing v1alpha1.QueueState = "Missing"

// Queue is one queue of the tree.
type Queue struct {
	Name string `json:"name"`
	// Declared is false for root, root.default and leaves made on demand, unless someone wrote them down.
	Declared bool `json:"declared"`
	// Fault names a setting that cannot be applied as written.
	Fault *Cause `json:"fault,omitempty"`
	// The status has no conditions.
	v1alpha1.QueueStatus
	Children []*Queue `json:"-"`
	// Topology is root's.
	Topology []v1alpha1.LabelKey `json:"-"`
}

// QueueOf describes a queue, leaving out its children.
func QueueOf(object *v1alpha1.Queue) *Queue {
	q := &Queue{
		Name:        object.Name,
		Declared:    object.Declared(),
		Fault:       causeOf(object.Status.Conditions, v1alpha1.ConditionValid, metav1.ConditionFalse),
		QueueStatus: object.Status,
	}
	if q.Conditions = nil; object.Spec.Cluster != nil {
		q.Topology = object.Spec.Cluster.Topology
	}
	return q
}

// WithDefault adds root.default if nothing else is below root, since all work then goes there.
// It has no figures: the operator reports none for an idle queue that nobody declared.
func WithDefault(objects []*Queue) []*Queue {
	if slices.ContainsFunc(objects, func(q *Queue) bool { return q.Name != v1alpha1.RootQueue }) {
		return objects
	}
	return append(slices.Clip(objects), &Queue{Name: v1alpha1.DefaultQueue, QueueStatus: v1alpha1.QueueStatus{State: v1alpha1.QueueRunning}})
}

// Tree returns copies of the queues, each before its children, starting at root. A queue
// that has no object of its own is given the sum of its children.
func Tree(objects []*Queue) []*Queue {
	byName := make(map[string]*Queue, len(objects)+1)
	for _, object := range objects {
		byName[object.Name] = new(*object)
	}
	summed := map[*Queue]bool{}
	var find func(name string) *Queue
	attach := func(q *Queue) {
		if dot := strings.LastIndexByte(q.Name, '.'); dot >= 0 {
			parent := find(q.Name[:dot])
			parent.Children = append(parent.Children, q)
		}
	}
	find = func(name string) *Queue {
		if byName[name] == nil {
			q := &Queue{Name: name, QueueStatus: v1alpha1.QueueStatus{State: QueueMissing}}
			if name == v1alpha1.RootQueue || name == v1alpha1.DefaultQueue {
				q.State = v1alpha1.QueueRunning
			}
			byName[name], summed[q] = q, true
			attach(q)
		}
		return byName[name]
	}
	for _, object := range objects {
		attach(byName[object.Name])
	}

	var tree []*Queue
	var walk func(*Queue)
	walk = func(q *Queue) {
		tree = append(tree, q)
		slices.SortFunc(q.Children, func(a, b *Queue) int { return cmp.Compare(a.Name, b.Name) })
		for _, child := range q.Children {
			walk(child)
			if summed[q] {
				q.include(child)
			}
		}
		if summed[q] && q.Name == v1alpha1.RootQueue {
			q.Guaranteed = q.Limit // It has nobody to borrow from.
		}
	}
	walk(find(v1alpha1.RootQueue))
	return tree
}

func (q *Queue) include(child *Queue) {
	q.QueueUsage = sum(q.QueueUsage, child.QueueUsage)
	q.RunningApplications += child.RunningApplications
	q.WaitingApplications += child.WaitingApplications
	for name, usage := range child.Partitions {
		if q.Partitions == nil {
			q.Partitions = map[string]v1alpha1.QueueUsage{}
		}
		q.Partitions[name] = sum(q.Partitions[name], usage)
	}
}

func sum(total, child v1alpha1.QueueUsage) v1alpha1.QueueUsage {
	total.Guaranteed = add(total.Guaranteed, child.Guaranteed)
	total.Used = add(total.Used, child.Used)
	total.Pending = add(total.Pending, child.Pending)
	total.MasterUsed = add(total.MasterUsed, child.MasterUsed)
	// Limits overlap, so they do not add up. The parent's is at least the largest.
	total.Limit = raise(raise(raise(total.Limit, child.Limit), total.Guaranteed), total.Used)
	return total
}

// Within reports whether a queue is the given ancestor or below it.
func Within(queue, ancestor string) bool {
	rest, found := strings.CutPrefix(queue, ancestor)
	return found && (rest == "" || rest[0] == '.')
}

// Subtree returns the named queue of a tree with all below it, or nothing.
func Subtree(tree []*Queue, name string) []*Queue {
	return Where(tree, func(q *Queue) bool { return Within(q.Name, name) })
}

// Depth counts the queue's ancestors.
func (q *Queue) Depth() int { return strings.Count(q.Name, ".") }

// Label is the last part of the queue's path.
func (q *Queue) Label() string { return q.Name[strings.LastIndexByte(q.Name, '.')+1:] }

// PartitionNames lists the partitions that the queue has figures for.
func (q *Queue) PartitionNames() []string {
	if len(q.Partitions) == 0 {
		return []string{v1alpha1.DefaultPartition}
	}
	return slices.Sorted(maps.Keys(q.Partitions))
}

// In returns the queue's figures in one partition, or in all for the empty name.
func (q *Queue) In(partition string) Usage {
	if partition == "" || partition == v1alpha1.DefaultPartition && len(q.Partitions) == 0 {
		return Usage(q.QueueUsage)
	}
	return Usage(q.Partitions[partition])
}

// Usage is a queue's figures in one partition, or in all.
type Usage v1alpha1.QueueUsage

// Gauge measures one resource. For the empty name it is the one nearest to its limit.
func (u Usage) Gauge(name corev1.ResourceName) Gauge {
	if name == "" {
		name = corev1.ResourceCPU
		for _, other := range resourceNames(u.Used) {
			if fraction(u.Used[other], u.Limit[other]) > fraction(u.Used[name], u.Limit[name]) {
				name = other
			}
		}
	}
	return gauge(name, u.Used, u.Guaranteed, u.Limit, u.Pending)
}

// Resources lists what the queue has any figure for.
func (u Usage) Resources() []corev1.ResourceName {
	return resourceNames(u.Guaranteed, u.Limit, u.Used, u.Pending)
}
