package queue

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Allotment is what a queue's shares come to in one partition.
type Allotment struct {
	// Guaranteed never adds up to more than the parent's, and is within Limit.
	Guaranteed resource.Vector
	// Limit is within the parent's. It is not cut to the nodes that are present.
	Limit  resource.Limit
	Faults []Fault
}

// Divide shares a partition out, and returns an allotment for each of t.Queues. Guarantees divide
// shareable, which is what is present less what others have taken. Percentage limits are of the
// partition's ceiling, and of present for a resource that has none.
func (t *Tree) Divide(partition string, present, shareable resource.Vector) []Allotment {
	whole := present
	if p := t.Partition(partition); p != nil {
		whole = p.Ceiling.Or(present)
	}
	d := division{partition: partition, allotments: make([]Allotment, len(t.Queues)), claims: make([]claim, len(t.Queues))}
	for _, d.resource = range t.resourcesOf(partition, whole.Max(shareable)) {
		d.whole = whole.Get(d.resource)
		root := d.open(t.Root, resource.Unlimited)
		root.guaranteed = min(max(shareable.Get(d.resource), 0), root.bound)
		for _, q := range t.Queues {
			d.record(q)
			d.divideAmong(q)
		}
	}
	return d.allotments
}

// resourcesOf lists cpu and memory, then whatever else the nodes have or a queue names.
func (t *Tree) resourcesOf(partition string, listed resource.Vector) []resource.Name {
	others := map[resource.Name]share{}
	for name := range listed.All() {
		others[name] = share{}
	}
	for _, q := range t.Queues {
		maps.Copy(others, q.shares.everywhere.resources)
		if set := q.shares.partitions[partition]; set != nil {
			maps.Copy(others, set.resources)
		}
	}
	delete(others, resource.CPU)
	delete(others, resource.Memory)
	return append([]resource.Name{resource.CPU, resource.Memory}, slices.Sorted(maps.Keys(others))...)
}

// division works through one resource at a time.
type division struct {
	partition  string
	allotments []Allotment

	resource resource.Name
	// whole is what a percentage limit is taken of, under a parent that has no limit.
	whole  int64
	claims []claim
	// siblings is scratch space.
	siblings []*claim
}

// claim is one queue's share of the resource, and what it comes to.
type claim struct {
	share
	queue      *Queue
	guaranteed int64
	bound      int64
}

// open starts a queue's claim by working out its limit.
func (d *division) open(q *Queue, parentBound int64) *claim {
	c := &d.claims[q.Index]
	*c = claim{share: q.shares.of(d.partition, d.resource), queue: q, bound: parentBound}
	switch limit := c.limit; {
	case limit.form == byAmount:
		c.bound = min(limit.value, parentBound)
	case limit.form == unset || limit.value == resource.Whole:
	case parentBound != resource.Unlimited:
		c.bound = d.round(limit.percent().Of(parentBound))
	// With nothing to take a percentage of, a device stays unlimited: it may be served through DRA.
	case d.whole > 0 || limit.value == 0 || d.resource == resource.CPU || d.resource == resource.Memory:
		c.bound = d.round(limit.percent().Of(d.whole))
	}
	return c
}

func (d *division) record(q *Queue) {
	a, c := &d.allotments[q.Index], &d.claims[q.Index]
	a.Guaranteed, a.Limit = a.Guaranteed.With(d.resource, c.guaranteed), a.Limit.With(d.resource, c.bound)
}

// divideAmong serves a queue's children: amounts first, percentages of what they leave, and weights last.
func (d *division) divideAmong(parent *Queue) {
	own := &d.claims[parent.Index]
	for _, child := range parent.Children {
		d.open(child, own.bound)
	}
	left := own.guaranteed
	left -= d.serveAmounts(parent, left)
	left -= d.servePercentages(parent, left)
	if !d.serveWeights(parent, left) {
		d.serveRemainder(parent, left)
	}
}

// claiming returns the children that ask for something in the given form.
func (d *division) claiming(parent *Queue, form form) []*claim {
	d.siblings = d.siblings[:0]
	for _, child := range parent.Children {
		if c := &d.claims[child.Index]; c.guarantee.form == form && c.guarantee.value > 0 {
			d.siblings = append(d.siblings, c)
		}
	}
	return d.siblings
}

func (d *division) serveAmounts(parent *Queue, available int64) (served int64) {
	claims := d.claiming(parent, byAmount)
	var wanted int64
	for _, c := range claims {
		d.grant(c, c.guarantee.value)
		wanted = resource.Sum(wanted, c.guaranteed)
	}
	if wanted <= available {
		return wanted
	}
	d.overCommitted(claims, "the amounts of %s under %s add up to %s, more than it is guaranteed", d.resource, parent.Name, resource.Format(d.resource, wanted))
	for _, c := range claims {
		c.guaranteed = min(d.round(resource.MulDiv(c.guaranteed, available, wanted)), available-served)
		served += c.guaranteed
	}
	return served
}

func (d *division) servePercentages(parent *Queue, available int64) (served int64) {
	claims := d.claiming(parent, byPercent)
	wanted := resource.Ratio{Den: resource.Whole}
	for _, c := range claims {
		wanted.Num += c.guarantee.value
	}
	if wanted.Num > resource.Whole {
		d.overCommitted(claims, "the capacities under %s add up to %s of %s", parent.Name, wanted, d.resource)
	}
	for _, c := range claims {
		d.grant(c, d.round(resource.MulDiv(available, c.guarantee.value, max(wanted.Num, resource.Whole))))
		served += c.guaranteed
	}
	return served
}

// serveWeights passes what a limit cuts from one queue on to its siblings. It reports whether any has a weight.
func (d *division) serveWeights(parent *Queue, available int64) bool {
	claims := d.claiming(parent, byWeight)
	var weights int64
	for _, c := range claims {
		weights += c.guarantee.value
	}
	// Those that reach their limit soonest go first, so one pass finds them all.
	if slices.ContainsFunc(claims, func(c *claim) bool { return c.bound < available }) {
		level := func(c *claim) float64 { return float64(c.bound) / float64(c.guarantee.value) }
		slices.SortFunc(claims, func(a, b *claim) int { return cmp.Compare(level(a), level(b)) })
	}
	for _, c := range claims {
		c.guaranteed = min(d.round(resource.MulDiv(available, c.guarantee.value, weights)), c.bound)
		if c.guaranteed == c.bound {
			available, weights = available-c.bound, weights-c.guarantee.value
		}
	}
	return len(claims) > 0
}

// serveRemainder gives nothing that only the rounding of each sibling's percentage has left.
func (d *division) serveRemainder(parent *Queue, available int64) {
	var percent int64
	for _, c := range d.claiming(parent, byPercent) {
		percent += c.guarantee.value
	}
	for _, c := range d.claiming(parent, byRemainder) {
		d.grant(c, min(available, d.round(resource.MulDiv(d.claims[parent.Index].guaranteed, max(resource.Whole-percent, 0), resource.Whole))))
	}
}

// round rounds a share down to whole devices, unless it is less than one.
func (d *division) round(amount int64) int64 {
	if amount > resource.Device && resource.IsDevice(d.resource) {
		return amount - amount%resource.Device
	}
	return amount
}

// grant guarantees an amount, cut to the queue's limit.
func (d *division) grant(c *claim, amount int64) {
	c.guaranteed = min(amount, c.bound)
	// Directly under root both percentages are of one whole, so they conflict even with no nodes.
	alike := c.guarantee.form == c.limit.form && c.queue.Parent.Parent == nil
	if c.together && (amount > c.bound || alike && c.guarantee.value > c.limit.value) {
		d.fault(c.queue, Fault{v1alpha1.ReasonGuaranteeAboveMax,
			fmt.Sprintf("%sits capacity of %s is above its limit, and is cut to that", d.where(), d.resource)})
	}
}

func (d *division) overCommitted(claims []*claim, format string, args ...any) {
	fault := Fault{v1alpha1.ReasonOverCommitted, d.where() + fmt.Sprintf(format, args...) + ", so each is scaled down"}
	for _, c := range claims {
		d.fault(c.queue, fault)
	}
}

func (d *division) where() string {
	if d.partition == v1alpha1.DefaultPartition {
		return ""
	}
	return "in partition " + d.partition + ", "
}

// fault keeps the first of each reason, since one mistake mostly shows in every resource.
func (d *division) fault(q *Queue, fault Fault) {
	a := &d.allotments[q.Index]
	if !slices.ContainsFunc(a.Faults, func(f Fault) bool { return f.Reason == fault.Reason }) {
		a.Faults = append(a.Faults, fault)
	}
}
