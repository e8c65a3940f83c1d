package importer

import (
	"maps"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	labelsKey       = "accessible-node-labels"
	defaultLabelKey = "default-node-label-expression"
)

// grants is what a queue is given under each node label, where "" is the default partition.
type grants struct {
	// accessible is nil for a queue that may use every label.
	accessible sets.Set[string]
	// defaultPartition is where requests that name no label go. It is empty for the default partition.
	defaultPartition string
	guarantee        map[string]portions
	// part is the guarantee as a fraction of the partition, where that follows from the file alone.
	part map[string]float64
}

// readLabels makes a partition of every node label that a queue mentions.
func (c *capacity) readLabels(queues []*queue) {
	labels := sets.New("")
	for _, q := range queues {
		keys := c.keys(q)
		labels.Insert(keys.Get(labelsKey).List()...).Insert(keys.Get(defaultLabelKey).Text())
		for _, label := range keys.Between(labelsKey+".", ".capacity") {
			// Ambari writes -1 for a label named default, which no node has.
			if !isMinusOne(c.properties.Peek(keys.Prefixes[0] + labelKey(label, "capacity"))) {
				labels.Insert(label)
			}
		}
	}
	labels.Delete("*")
	c.labels, c.partition = []string{""}, map[string]string{"": v1alpha1.DefaultPartition}
	if len(labels)-1 > maxMapEntries {
		c.Failf(capacityPrefix+"root."+labelsKey, "the queues name more than %d node labels", maxMapEntries)
		return
	}
	c.labels = sets.List(labels)
	names := newNamer()
	names.taken[v1alpha1.DefaultPartition] = true
	for _, label := range c.labels[1:] {
		name := names.unique(segment(label), maxPathLength)
		c.partition[label] = name
		c.cluster.Partitions = append(c.cluster.Partitions, v1alpha1.Partition{Name: name, NodeSelector: map[string]string{v1alpha1.LabelPartition: name}})
		c.Notef(hadoop.Changed, "node label "+label, "became the exclusive partition %s: label its nodes %s=%s, or edit its nodeSelector", name, v1alpha1.LabelPartition, name)
	}
}

func (c *capacity) readShares(q *queue) {
	if q.parent != nil {
		c.readGrants(q, c.keys(q), portion{ofPercent, 0})
		return
	}
	// Root has the whole of every partition, whatever the file says.
	whole := &grants{part: map[string]float64{}}
	for _, label := range c.labels {
		whole.part[label] = 1
		for _, key := range []string{"capacity", "maximum-capacity"} {
			s := c.keys(q).Get(labelKey(label, key))
			if value, _ := hadoop.ParseNumber(s.Text(), 0, 100); value != 100 {
				s.Notef(hadoop.Dropped, "root always has the whole cluster")
			}
		}
	}
	c.grants[q] = whole
	c.readDefaultPartition(q, c.keys(q))
}

func labelKey(label, key string) string {
	if label == "" {
		return key
	}
	return labelsKey + "." + label + "." + key
}

// readGrants reads a queue's guarantee and limit in every partition.
func (c *capacity) readGrants(q *queue, keys hadoop.Scope, fallback portion) {
	g := &grants{accessible: c.grants[q.parent].accessible, guarantee: map[string]portions{}, part: map[string]float64{}}
	c.grants[q] = g
	if stated := keys.Get(labelsKey); slices.Contains(stated.List(), "*") {
		g.accessible = nil
	} else if stated.Name != "" {
		g.accessible = sets.New(stated.List()...)
	}
	c.readDefaultPartition(q, keys)

	for _, label := range c.labels {
		shares := v1alpha1.Shares{MaxCapacity: "0%"}
		g.guarantee[label] = everyResource(portion{ofPercent, 0})
		if label == "" || g.accessible == nil || g.accessible.Has(label) {
			g.guarantee[label] = c.readCapacity(keys.Get(labelKey(label, "capacity")), everyResource(fallback))
			shares.MaxCapacity = ""
			if label != "" {
				// Left out, it would be the default partition's.
				shares.MaxCapacity = "100%"
			}
		}
		setGuarantee(&shares, g.guarantee[label])
		if shares.MaxCapacity != "0%" {
			limit := keys.Get(labelKey(label, "maximum-capacity"))
			setLimit(&shares, c.readCapacity(limit, nil), limit)
		}
		c.setShares(q, label, shares)
	}
}

func (c *capacity) setShares(q *queue, label string, shares v1alpha1.Shares) {
	if label == "" {
		q.spec.Shares = shares
		return
	}
	if q.spec.Partitions == nil {
		q.spec.Partitions = map[string]v1alpha1.Shares{}
	}
	q.spec.Partitions[c.partition[label]] = shares
}

func (c *capacity) sharesOf(q *queue, label string) v1alpha1.Shares {
	if label == "" {
		return q.spec.Shares
	}
	return q.spec.Partitions[c.partition[label]]
}

// readDefaultPartition reads a queue's default label. A Queue always inherits its parent's,
// but in YARN only a queue with access to all of its parent's labels does.
func (c *capacity) readDefaultPartition(q *queue, keys hadoop.Scope) {
	g, s := c.grants[q], keys.Get(defaultLabelKey)
	name, known := c.partition[s.Text()]
	switch {
	case !known:
		s.Notef(hadoop.Dropped, "no queue has access to this label")
	case s.Name != "":
		q.spec.DefaultPartition = name
	}
	if q.parent != nil && q.spec.DefaultPartition == "" {
		parent := c.grants[q.parent]
		if g.accessible == nil || parent.accessible != nil && g.accessible.Equal(parent.accessible) {
			g.defaultPartition = parent.defaultPartition
			return
		}
		if parent.defaultPartition != "" {
			q.spec.DefaultPartition = v1alpha1.DefaultPartition
		}
	}
	if q.spec.DefaultPartition != v1alpha1.DefaultPartition {
		g.defaultPartition = q.spec.DefaultPartition
	}
}

// readCapacity reads a capacity or a maximum-capacity: "12.5", "2w" or a vector. Unset or -1, it is the fallback.
func (c *capacity) readCapacity(s hadoop.Setting, fallback portions) portions {
	text := s.Text()
	if text == "" || isMinusOne(text) {
		return fallback
	}
	if strings.HasPrefix(text, "[") {
		return c.types.vector(s)
	}
	if !strings.HasSuffix(text, "w") && !strings.HasSuffix(text, "%") {
		text += "%"
	}
	parsed, ok := parsePortion("", text)
	if !ok {
		s.Expected("a percentage from 0 to 100, a weight such as 2w, or resources such as [memory=4096,vcores=2]")
	}
	return everyResource(parsed)
}

// isMinusOne reports whether a capacity is -1, which is how YARN writes that there is none.
func isMinusOne(text string) bool {
	_, is := hadoop.ParseNumber(text, -1, -1)
	return is
}

// divide settles what depends on a parent's children together.
func (c *capacity) divide(parent *queue) {
	children := slices.DeleteFunc(slices.Clone(parent.children), func(q *queue) bool { return c.grants[q] == nil })
	for _, label := range c.labels {
		c.zeroUnnamed(children, label)

		var percents, weights float64
		whole, known := c.grants[parent].part[label]
		for _, child := range children {
			switch memory := c.grants[child].guarantee[label][resource.Memory]; memory.unit {
			case ofPercent:
				percents += memory.value
			case ofWeight:
				weights += memory.value
			case ofAmount:
				known = false
			}
		}
		if percents > 100.05 || known && weights == 0 && percents > 0 && percents < 99.95 {
			c.Notef(hadoop.Changed, "children of "+parent.yarnPath, "their capacities in the %s partition add up to %s, not 100%%: an excess is scaled down, and a rest is guaranteed to nobody", c.partition[label], percent(percents))
		}
		for _, child := range children {
			g := c.grants[child]
			switch memory := g.guarantee[label][resource.Memory]; {
			case !known:
			case memory.unit == ofPercent:
				g.part[label] = whole * memory.value / math.Max(percents, 100)
			case weights > 0:
				g.part[label] = whole * math.Max(0, 1-percents/100) * memory.value / weights
			}
		}
	}
}

// zeroUnnamed guarantees a queue none of a resource that a sibling's vector names and its own
// leaves out. Left out of a Queue, the resource would have a weight of 1.
func (c *capacity) zeroUnnamed(siblings []*queue, label string) {
	named := everyResource(portion{})
	for _, q := range siblings {
		maps.Copy(named, c.grants[q].guarantee[label])
	}
	for _, q := range siblings {
		own, shares := c.grants[q].guarantee[label], c.sharesOf(q, label)
		if _, uniform := own.uniform(); uniform {
			continue
		}
		for name := range named {
			if _, ok := own[name]; !ok {
				editResource(&shares, name, func(share *v1alpha1.ResourceShare) { share.Capacity = "0" })
			}
			if len(shares.Resources) > maxMapEntries {
				c.Failf(q.parent.yarnPath, "its children name more than %d resources", maxMapEntries)
				return
			}
		}
		c.setShares(q, label, shares)
	}
}

// largestPart returns the queue's guarantee as a fraction of the partition where that is largest.
func (c *capacity) largestPart(q *queue) (largest float64, known bool) {
	for _, label := range c.labels {
		part, ok := c.grants[q].part[label]
		if !ok {
			return 0, false
		}
		largest = max(largest, part)
	}
	return largest, true
}
