package node

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Past any of these bounds the cache is emptied, and fills again with what is still asked for.
const (
	maxClasses = 1 << 14
	maxEntries = 1 << 18
	// maxChangesPerNode bounds the log, from where catching up would cost more than starting anew.
	maxChangesPerNode = 4
)

// classCache holds a class for each kind of request that was seen lately.
type classCache struct {
	classes map[classKey]*class
	// changes logs the slots of nodes that changed in themselves. A class reads it when it is next used.
	changes []int
	entries int

	// explained holds for as long as the cluster is at the version explainedAt.
	explained   map[question]string
	explainedAt uint64
}

// classKey is equal for requests that differ only in how much they ask for.
type classKey struct {
	partition string
	within    Label
	needs     string
	// particulars names the extended resources that are asked for and the rules that repel the pod.
	particulars string
}

// class knows which nodes suit a kind of request, and how much the request likes each.
type class struct {
	request   Request
	obstacles obstacles
	// lead is the extended resource by which nodes are ordered, if the request has one.
	lead resource.Name
	// base is the class of all the partition's usable nodes that have lead. Its own base is nil.
	base *class
	// seen is how much of the log of changes has been read.
	seen int

	// tiers divide the suitable nodes by rank, best first.
	tiers []*tier
	// eligible adds to those the nodes that are only out of service.
	eligible nodeSet
	// largest holds the sizes of eligible nodes that no other exceeds. It is nil until it is needed.
	largest []resource.Vector
	// unsuited counts the partition's other nodes, and is likewise nil until it is needed.
	unsuited tallies
}

// rank says how much a request would rather go elsewhere. Its fields are in order of importance.
type rank struct {
	discouragingTaints int
	unmetPreference    int64
	// idleDevices keeps pods off nodes with devices, such as GPUs, that they do not use.
	idleDevices int
}

func (r rank) compare(s rank) int {
	return cmp.Or(
		cmp.Compare(r.discouragingTaints, s.discouragingTaints),
		cmp.Compare(r.unmetPreference, s.unmetPreference),
		cmp.Compare(r.idleDevices, s.idleDevices))
}

func (r rank) differsOnlyInDevices(s rank) bool {
	return r.discouragingTaints == s.discouragingTaints && r.unmetPreference == s.unmetPreference
}

func (r *Request) rank(n *Node) rank {
	var rank rank
	for i := range n.taints {
		if taint := &n.taints[i]; taint.Effect == corev1.TaintEffectPreferNoSchedule && !r.Constraints.tolerate(taint) {
			rank.discouragingTaints++
		}
	}
	for _, constraint := range r.Constraints.constraints {
		if constraint.preferred != nil {
			rank.unmetPreference -= constraint.preferred.Score(&n.identity)
		}
	}
	rank.idleDevices = n.IdleDevices(r.Size)
	return rank
}

// HasDevice reports whether an amount includes a device, such as a GPU.
func HasDevice(amount resource.Vector) bool {
	for name := range amount.Extended().All() {
		if resource.IsDevice(name) {
			return true
		}
	}
	return false
}

func (c *Cluster) logChange(n *Node) {
	if len(c.cache.classes) == 0 {
		return
	}
	if c.cache.changes = append(c.cache.changes, n.slot); len(c.cache.changes) > maxChangesPerNode*len(c.slots) {
		c.emptyCache()
	}
}

func (c *Cluster) emptyCache() {
	c.cache = classCache{}
	for _, n := range c.nodes {
		n.entries = nil
	}
}

// classOf returns the request's class, up to date.
func (c *Cluster) classOf(r Request) *class {
	if len(c.cache.classes) > maxClasses || c.cache.entries > maxEntries {
		c.emptyCache()
	}
	r.Constraints = r.Constraints.orNone()
	obstacles := c.obstaclesTo(r.Constraints)
	key := classKey{partition: r.Partition, within: r.Within, needs: r.Constraints.nodeKey}
	var lead resource.Name
	for name := range r.Size.Extended().All() {
		if lead != "" {
			key.particulars += " "
		}
		key.particulars += string(name)
		if lead == "" || resource.IsDevice(name) && !resource.IsDevice(lead) {
			lead = name
		}
	}
	for _, rule := range obstacles.rules {
		key.particulars += " #" + strconv.FormatUint(rule.serial, 10)
	}
	k := c.cache.classes[key]
	if k == nil {
		k = c.addClass(key, &class{request: r, obstacles: obstacles, lead: lead, base: c.baseClass(r.Partition, lead)})
	}
	c.catchUp(k)
	return k
}

func (c *Cluster) baseClass(partition string, lead resource.Name) *class {
	key := classKey{partition: partition, particulars: string(lead)}
	if k := c.cache.classes[key]; k != nil {
		return k
	}
	return c.addClass(key, &class{request: Request{Partition: partition, Constraints: noNeeds}, lead: lead})
}

func (c *Cluster) addClass(key classKey, k *class) *class {
	if c.cache.classes == nil {
		c.cache.classes = map[classKey]*class{}
	}
	c.cache.classes[key], k.seen = k, len(c.cache.changes)
	for _, n := range c.candidates(&k.request) {
		c.admit(k, n)
	}
	return k
}

func (c *Cluster) catchUp(k *class) {
	for ; k.seen < len(c.cache.changes); k.seen++ {
		slot := c.cache.changes[k.seen]
		k.unsuited = nil
		for _, t := range k.tiers {
			// The change to the node has marked its entry stale, so the next refresh takes that out.
			t.members.remove(slot)
		}
		if k.eligible.remove(slot) {
			k.largest = nil
		}
		if n := c.slots[slot]; n != nil {
			c.admit(k, n)
		}
	}
}

// admit enters a node that is not in the class wherever it belongs.
func (c *Cluster) admit(k *class, n *Node) {
	if k.base == nil {
		if n.Usable() && n.partition == k.request.Partition && (k.lead == "" || n.allocatable.Get(k.lead) > 0) {
			c.tierOf(k, rank{}).add(n.slot)
		}
		return
	}
	misfit := k.request.suits(n)
	if misfit.OK() {
		c.tierOf(k, k.request.rank(n)).add(n.slot)
	}
	if misfit.OK() || misfit.passing() {
		k.eligible.add(n.slot)
		if k.largest != nil {
			k.largest = withSize(k.largest, n.allocatable)
		}
	}
}

func (c *Cluster) tierOf(k *class, r rank) *tier {
	i, found := slices.BinarySearchFunc(k.tiers, r, func(t *tier, r rank) int { return t.rank.compare(r) })
	if !found {
		k.tiers = slices.Insert(k.tiers, i, &tier{cluster: c, class: k, rank: r})
	}
	return k.tiers[i]
}

// candidates returns, by name, a superset of the nodes that the request selects. Most
// selectors name labels, which makes a class of few nodes cheap however large the cluster.
func (c *Cluster) candidates(r *Request) []*Node {
	var covers []Cover
	if r.Within != (Label{}) {
		covers = append(covers, Cover{r.Within})
	}
	for _, constraint := range r.Constraints.constraints {
		covers = append(covers, constraint.covers()...)
	}
	if len(covers) == 0 {
		return c.present
	}
	return c.withAnyOf(narrowest(covers, func(label Label) int { return len(c.labelled[label]) }))
}

func (c *Cluster) withAnyOf(labels []Label) []*Node {
	if len(labels) == 1 {
		return c.labelled[labels[0]]
	}
	var nodes []*Node
	for _, label := range labels {
		nodes = append(nodes, c.labelled[label]...)
	}
	slices.SortFunc(nodes, byName)
	return slices.Compact(nodes)
}

// withSize adds a size to a list in which none fits in another.
func withSize(largest []resource.Vector, size resource.Vector) []resource.Vector {
	if slices.ContainsFunc(largest, size.FitsIn) {
		return largest
	}
	return append(slices.DeleteFunc(largest, func(v resource.Vector) bool { return v.FitsIn(size) }), size)
}
