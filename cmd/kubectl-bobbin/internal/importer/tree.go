package importer

import (
	"cmp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

// queue is one of YARN's queues on its way to being a Queue.
type queue struct {
	yarnName, yarnPath string
	parent             *queue
	children           []*queue
	depth              int
	// declaredParent marks a parent that may have no declared child.
	declaredParent bool
	// makesParents says that YARN makes parents below the queue on demand, and not only leaves.
	makesParents bool
	// onDemand marks a queue that the file does not declare, and YARN makes when it is needed.
	onDemand bool
	// standIn marks a root.default that YARN lacks.
	standIn bool

	// path is the Queue's name, once nameQueues has run.
	path string
	spec v1alpha1.QueueSpec
	inherited
}

// inherited is what YARN passes down the tree. A queue starts with its parent's, and lays its own settings over that.
type inherited struct {
	submit, administer acl
	maxContainer       portions
	lifetimes          lifetimes
	// unpreempted and unpreemptedWithin say that preemption between and within queues is disabled.
	unpreempted, unpreemptedWithin bool
}

func (q *queue) inherit() {
	if q.parent != nil {
		q.inherited = q.parent.inherited
	}
}

func (q *queue) isLeaf() bool { return len(q.children) == 0 && !q.declaredParent }

// newTemplate returns a queue that stands for the leaves that q makes on demand.
func (q *queue) newTemplate() *queue {
	return &queue{yarnPath: q.yarnPath + ".*", parent: q, onDemand: true}
}

func (q *queue) isTemplate() bool { return q.yarnName == "" }

func (c *conversion) root() *queue { return c.queues[0] }

func (c *conversion) addRoot() *queue {
	root := &queue{yarnName: "root", yarnPath: "root", path: v1alpha1.RootQueue, declaredParent: true}
	c.queues, c.byPath = []*queue{root}, map[string]*queue{root.yarnPath: root}
	return root
}

// addChild returns the parent's child of that name, and whether it is new. It is nil on an error.
func (c *conversion) addChild(parent *queue, name string) (child *queue, isNew bool) {
	if len(name) > maxNameLength {
		c.Failf(parent.yarnPath, "a child's name is longer than %d characters", maxNameLength)
		return nil, false
	}
	path := parent.yarnPath + "." + name
	switch {
	case name == "" || strings.Contains(name, "."):
		c.Failf(parent.yarnPath, "a child's name cannot be empty or hold a dot, as %q does", name)
	case c.byPath[path] != nil:
		return c.byPath[path], false
	case parent.depth == maxQueueDepth:
		c.Failf(path, "queues are nested more than %d deep", maxQueueDepth)
	case len(c.queues) == maxQueues:
		c.Failf("root", "there are more than %d queues", maxQueues)
	default:
		child = &queue{yarnName: name, yarnPath: path, parent: parent, depth: parent.depth + 1}
		parent.children = append(parent.children, child)
		c.queues, c.byPath[path] = append(c.queues, child), child
	}
	return child, child != nil
}

// child returns the parent's child of that name in YARN, or nil.
func (c *conversion) child(parent *queue, name string) *queue {
	if q := c.byPath[parent.yarnPath+"."+name]; q != nil && !q.standIn {
		return q
	}
	return nil
}

// closeDefault keeps root.default, which Bobbin always has, out of a tree that lacks it.
// It returns the queue if it had to add it.
func (c *conversion) closeDefault() *queue {
	q, isNew := c.addChild(c.root(), "default")
	if !isNew {
		return nil
	}
	q.standIn, q.spec.State = true, v1alpha1.QueueStopped
	c.Notef(hadoop.Changed, "queue root.default", "added, stopped and with no guarantee, since it always exists in Bobbin")
	return q
}

// segment is the nearest name that Kubernetes accepts. YARN spells a dot in a name _dot_.
func segment(yarnName string) string {
	words := strings.FieldsFunc(strings.ToLower(withDots(yarnName)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return cmp.Or(strings.Join(words, "-"), "queue")
}

// reach returns the length of the longest path from q down, and the most names on such a path.
func (q *queue) reach() (length, names int) {
	for _, child := range q.children {
		l, n := child.reach()
		length, names = max(length, l), max(names, n)
	}
	return length + 1 + len(segment(q.yarnName)), names + 1
}

// nameQueues gives every queue a distinct path that Kubernetes accepts.
func (c *conversion) nameQueues() {
	for _, parent := range c.queues {
		names := newNamer()
		if parent == c.root() {
			names.taken["default"] = true
		}
		// A name that is valid already is never the one to change.
		for _, valid := range []bool{true, false} {
			for _, child := range parent.children {
				if (segment(child.yarnName) == child.yarnName) == valid {
					c.nameQueue(child, names)
				}
			}
		}
	}
}

func (c *conversion) nameQueue(q *queue, names namer) {
	if q.yarnPath == v1alpha1.DefaultQueue {
		q.path = v1alpha1.DefaultQueue
		return
	}
	wanted := segment(q.yarnName)
	length, levels := q.reach()
	room := maxPathLength - len(q.parent.path)
	// A name keeps what the names below it do not need, and at least an even part of the room.
	name := names.unique(wanted, max(room-(length-len(wanted)), room/levels-1))
	if name == "" {
		c.Failf(q.yarnPath, "cannot be given a distinct name of at most %d characters: shorten the names above it", maxPathLength)
	}
	q.path = q.parent.path + "." + name
	if name != q.yarnName {
		c.Notef(hadoop.Changed, "queue "+q.yarnPath, "renamed to %s", q.path)
	}
}

// namer hands out distinct names.
type namer struct {
	taken map[string]bool
	// clashes remembers the last number tried, so that n clashes cost n steps.
	clashes map[string]int
}

func newNamer() namer { return namer{map[string]bool{}, map[string]int{}} }

// unique cuts a name to the longest length, and numbers it if it is taken. It is empty if neither helps.
func (n namer) unique(wanted string, longest int) string {
	cut := func(length int) string { return strings.TrimRight(wanted[:max(0, min(len(wanted), length))], "-") }
	stem := cut(longest)
	name := stem
	for n.taken[name] {
		n.clashes[stem]++
		number := "-" + strconv.Itoa(n.clashes[stem]+1)
		if name = cut(longest - len(number)); name == "" {
			return ""
		}
		name += number
	}
	n.taken[name] = name != ""
	return name
}

func (c *conversion) manifests() []v1alpha1.Queue {
	manifests := make([]v1alpha1.Queue, len(c.queues))
	for i, q := range c.queues {
		manifests[i] = v1alpha1.Queue{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Queue"},
			ObjectMeta: metav1.ObjectMeta{Name: q.path},
			Spec:       q.spec,
		}
	}
	if cluster := c.cluster; cluster.Partitions != nil || cluster.PlacementRules != nil || cluster.Rounding != nil || cluster.PreemptionNoticeSeconds != nil {
		manifests[0].Spec.Cluster = &cluster
	}
	return manifests
}
