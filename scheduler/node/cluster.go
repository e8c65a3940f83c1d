// Package node owns the nodes: their room, which of them suit a pod, and which is the best.
//
// It never chooses a node that kube-scheduler's default filters or the kubelet would refuse. It judges a pod's claims
// by what Constraints.WithClaims is given, and Constraints.Delegated says when it cannot tell. Its indexes are caches: an answer depends only on the
// nodes and charges of the moment, never on the order in which they came or on earlier questions.
package node

import (
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Cluster is every node, with its charges. Even its questions update caches, so it needs one lock.
type Cluster struct {
	choice      v1alpha1.NodeChoice
	partitionOf func(labels map[string]string) string

	nodes     map[string]*Node
	slots     []*Node
	freeSlots []int
	// present and each list in labelled are sorted by name.
	present    []*Node
	labelled   map[Label][]*Node
	partitions map[string]*totals
	devices    map[string]resource.Vector

	namespaces map[string]labels.Set
	terms      placedTerms
	podLabels  podLabels
	// mounts counts the charged pods that use each PersistentVolumeClaim.
	mounts map[types.NamespacedName]int

	cache    classCache
	counters counterCache
	// version changes with every node and every charge.
	version uint64
}

// totals adds up the usable nodes of a partition.
type totals struct{ capacity, used resource.Vector }

// NewCluster returns a cluster that packs, with every node in the default partition.
func NewCluster() *Cluster {
	return &Cluster{
		partitionOf: func(map[string]string) string { return v1alpha1.DefaultPartition },
		nodes:       map[string]*Node{},
		labelled:    map[Label][]*Node{},
		partitions:  map[string]*totals{},
		devices:     map[string]resource.Vector{},
		namespaces:  map[string]labels.Set{},
		terms:       placedTerms{byKey: map[string]*placedTerm{}},
		podLabels:   podLabels{},
		mounts:      map[types.NamespacedName]int{},
	}
}

// Configure sets how nodes are chosen, and which partition a node's labels put it in; an empty
// name keeps Bobbin off the node. It returns the nodes whose partition changed.
func (c *Cluster) Configure(choice v1alpha1.NodeChoice, partitionOf func(labels map[string]string) string) (moved []*Node) {
	c.choice, c.partitionOf = choice, partitionOf
	for _, n := range c.present {
		if partition := partitionOf(n.Labels()); partition != n.partition {
			c.alter(n, func() { n.partition = partition })
			moved = append(moved, n)
		}
	}
	return moved
}

// Set adds or updates a node, and reports whether anything that matters has changed.
// It keeps the object's labels, taints and features, which must not be changed afterwards.
func (c *Cluster) Set(object *corev1.Node) (changed bool) {
	n, d := c.ensure(object.Name), describe(object)
	d.setDevices(c.devices[object.Name])
	if n.matches(&d, object.Labels) {
		return false
	}
	c.redescribe(n, d, object.Labels, c.partitionOf(object.Labels))
	return true
}

// SetDevices records the devices that DRA offers on a node, which count as resources that it does not list
// itself. It reports whether that has changed the size of a node that is present.
func (c *Cluster) SetDevices(name string, devices resource.Vector) (changed bool) {
	if c.devices[name] = devices; devices.IsZero() {
		delete(c.devices, name)
	}
	n := c.nodes[name]
	if n == nil || !n.present {
		return false
	}
	d := n.description
	if d.setDevices(devices); d.allocatable.Equal(n.allocatable) {
		return false
	}
	c.redescribe(n, d, n.Labels(), n.partition)
	return true
}

// ClaimsChanged says that a Checker may now answer otherwise.
func (c *Cluster) ClaimsChanged() { c.version++ }

// Mounted reports whether any charged pod uses a PersistentVolumeClaim.
func (c *Cluster) Mounted(claim types.NamespacedName) bool { return c.mounts[claim] > 0 }

// Remove makes a node absent, and reports whether it was present. Its charges stay.
func (c *Cluster) Remove(name string) (changed bool) {
	n := c.nodes[name]
	if n == nil || !n.present {
		return false
	}
	c.redescribe(n, description{}, nil, "")
	c.dropIfUnused(n)
	return true
}

// Node returns the named node, or nil if it is neither present nor charged.
func (c *Cluster) Node(name string) *Node { return c.nodes[name] }

// Nodes yields the present nodes by name. Nodes must not be set or removed meanwhile.
func (c *Cluster) Nodes() iter.Seq[*Node] { return slices.Values(c.present) }

// Domain yields the nodes that have a label, as Nodes does.
func (c *Cluster) Domain(label Label) iter.Seq[*Node] { return slices.Values(c.labelled[label]) }

// Capacity returns the total size of a partition's usable nodes.
func (c *Cluster) Capacity(partition string) resource.Vector {
	if t := c.partitions[partition]; t != nil {
		return t.capacity
	}
	return resource.Vector{}
}

// Free returns Capacity less the charges on the same nodes.
func (c *Cluster) Free(partition string) resource.Vector {
	if t := c.partitions[partition]; t != nil {
		return t.capacity.Sub(t.used)
	}
	return resource.Vector{}
}

// Charge takes room on the named node, whether or not it has the room or is present.
// The footprint may be nil.
func (c *Cluster) Charge(name string, size resource.Vector, footprint *Footprint) *Node {
	n := c.ensure(name)
	n.charges++
	c.use(n, size)
	if footprint != nil {
		n.pods, n.ports = append(n.pods, footprint), append(n.ports, footprint.ports...)
		c.countFootprint(n, footprint, 1)
	}
	return n
}

// Uncharge undoes one Charge that had the same arguments.
func (c *Cluster) Uncharge(name string, size resource.Vector, footprint *Footprint) {
	n := c.nodes[name]
	n.charges--
	c.use(n, resource.Vector{}.Sub(size))
	if footprint != nil {
		n.pods = withoutOne(n.pods, footprint)
		for _, port := range footprint.ports {
			n.ports = withoutOne(n.ports, port)
		}
		c.countFootprint(n, footprint, -1)
	}
	c.dropIfUnused(n)
}

func withoutOne[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	return slices.Delete(list, i, i+1)
}

// countFootprint counts a pod on a node into every index, or out of it.
func (c *Cluster) countFootprint(n *Node, pod *Footprint, delta int) {
	c.countTerms(n, pod, delta)
	for key := range c.podLabels {
		c.podLabels.count(key, n, pod, delta)
	}
	for _, k := range c.counters.index.Candidates(pod.Labels) {
		c.countPod(k, n, pod, delta)
	}
	for _, volume := range pod.Volumes() {
		claim := types.NamespacedName{Namespace: pod.Namespace, Name: volume.Name}
		if c.mounts[claim] += delta; c.mounts[claim] == 0 {
			delete(c.mounts, claim)
		}
	}
}

func (c *Cluster) use(n *Node, size resource.Vector) {
	n.used, n.free = n.used.Add(size), n.free.Sub(size)
	if n.Usable() {
		t := c.partitions[n.partition]
		t.used = t.used.Add(size)
	}
	n.touch()
	c.version++
}

func (c *Cluster) ensure(name string) *Node {
	n := c.nodes[name]
	if n != nil {
		return n
	}
	n = &Node{slot: len(c.slots)}
	n.identity.Name = name
	if last := len(c.freeSlots) - 1; last >= 0 {
		n.slot, c.freeSlots = c.freeSlots[last], c.freeSlots[:last]
	} else {
		c.slots = append(c.slots, nil)
	}
	c.nodes[name], c.slots[n.slot] = n, n
	return n
}

func (c *Cluster) dropIfUnused(n *Node) {
	if !n.present && n.charges == 0 {
		delete(c.nodes, n.Name())
		c.slots[n.slot] = nil
		c.freeSlots = append(c.freeSlots, n.slot)
	}
}

func (c *Cluster) redescribe(n *Node, d description, labels map[string]string, partition string) {
	c.alter(n, func() {
		if n.present != d.present || !maps.Equal(n.Labels(), labels) {
			c.relabel(n, d.present, labels)
		}
		n.description, n.partition, n.free = d, partition, d.allocatable.Sub(n.used)
	})
}

// alter keeps the totals and the cache right across a change to the node itself.
func (c *Cluster) alter(n *Node, change func()) {
	c.count(n, resource.Vector.Sub)
	change()
	c.count(n, resource.Vector.Add)
	n.touch()
	c.logChange(n)
	c.counters = counterCache{}
	c.version++
}

func (c *Cluster) count(n *Node, op func(a, b resource.Vector) resource.Vector) {
	if !n.Usable() {
		return
	}
	t := c.partitions[n.partition]
	if t == nil {
		t = &totals{}
		c.partitions[n.partition] = t
	}
	t.capacity, t.used = op(t.capacity, n.allocatable), op(t.used, n.used)
}

func (c *Cluster) relabel(n *Node, present bool, labels map[string]string) {
	occupy := func(delta int) {
		for _, pod := range n.pods {
			for _, t := range pod.terms {
				c.occupy(c.terms.byKey[t.key], n, delta)
			}
		}
	}
	occupy(-1)
	c.list(n, false)
	n.identity.Labels = labels
	c.list(n, present)
	occupy(1)
}

// list enters the node under its name and labels, or takes it out.
func (c *Cluster) list(n *Node, listed bool) {
	under := func(label Label) {
		if c.labelled[label] = setListed(c.labelled[label], n, listed); len(c.labelled[label]) == 0 {
			delete(c.labelled, label)
		}
	}
	c.present = setListed(c.present, n, listed)
	under(Label{ByName, n.Name()})
	for key, value := range n.Labels() {
		under(Label{key, value})
	}
}

func setListed(sorted []*Node, n *Node, listed bool) []*Node {
	switch i, found := slices.BinarySearchFunc(sorted, n, byName); {
	case listed && !found:
		return slices.Insert(sorted, i, n)
	case found && !listed:
		return slices.Delete(sorted, i, i+1)
	}
	return sorted
}
