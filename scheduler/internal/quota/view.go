package quota

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// maxViews bounds a cache whose keys tenants choose.
const maxViews = 4096

// View is a partition as some work sees it: without the nodes whose taints it does not tolerate, and
// with the queues' shares divided again over the rest. If half of 16 CPUs are on tainted nodes, a
// queue with 50% is guaranteed 4 for work that tolerates nothing, and 8 for work that tolerates all.
// A view lasts until the partition is next divided.
type View struct {
	partition  *Partition
	excluded   sets.Set[node.TaintKey]
	size       capacity.Size
	allotments []queue.Allotment // In the tree's order.
}

// views caches a partition's views.
type views struct {
	whole         *View
	reported      *View // Nil until a report needs it.
	byExcluded    map[string]*View
	byConstraints map[string]*View
}

func (p *Partition) resetViews(size capacity.Size) {
	whole := &View{partition: p, size: size, allotments: p.tree.Divide(p.Name(), size.Present, size.Available)}
	p.views = views{whole: whole, byExcluded: map[string]*View{}, byConstraints: map[string]*View{}}
}

// Whole returns the view of work that tolerates every taint.
func (p *Partition) Whole() *View { return p.whole }

// ViewFor returns the view of a pod with some constraints, which may be nil.
func (p *Partition) ViewFor(constraints *node.Constraints) *View {
	if !p.nodes.HasTaints() {
		return p.whole
	}
	v := p.byConstraints[constraints.Key()]
	if v == nil {
		if len(p.byConstraints) == maxViews {
			clear(p.byConstraints)
			clear(p.byExcluded)
		}
		v = p.viewWithout(p.byExcluded, func(g capacity.TaintGroup) bool { return !g.Taints.ToleratedBy(constraints) })
		p.byConstraints[constraints.Key()] = v
	}
	return v
}

// reportedView leaves out the tainted nodes that have no device and none of Bobbin's
// containers, such as the control plane's. Counting them would overstate every queue.
func (p *Partition) reportedView() *View {
	if p.reported == nil {
		p.reported = p.viewWithout(map[string]*View{}, func(g capacity.TaintGroup) bool {
			return p.root.tainted[g.Taints.Key] == nil && !node.HasDevice(g.Present)
		})
	}
	return p.reported
}

// taintedUsageToggled follows a group of nodes into or out of the reported view.
func (p *Partition) taintedUsageToggled(taints node.TaintKey) {
	if p.reported != nil && !node.HasDevice(p.nodes.TaintGroup(taints).Present) {
		p.reported = nil
		for _, q := range p.manager.queueList {
			q.markChanged()
		}
	}
}

// viewWithout returns the view without some groups of nodes. If no node would be left it is the
// whole one: work that suits no node should wait for a node, and not for a limit of nothing.
func (p *Partition) viewWithout(cache map[string]*View, excludes func(capacity.TaintGroup) bool) *View {
	excluded, size := sets.New[node.TaintKey](), p.whole.size
	for g := range p.nodes.TaintGroups() {
		if excludes(g) {
			excluded.Insert(g.Taints.Key)
			size = capacity.Size{Present: size.Present.Sub(g.Present).Positive(), Available: size.Available.Sub(g.Available).Positive()}
		}
	}
	if excluded.Len() == 0 || size.Present.IsZero() {
		return p.whole
	}
	key := fmt.Sprintf("%q", sets.List(excluded))
	if cache[key] == nil {
		cache[key] = &View{p, excluded, size, p.tree.Divide(p.Name(), size.Present, size.Available)}
	}
	return cache[key]
}

// WithWhole returns the views whose limits bind work that has this one.
func (v *View) WithWhole() []*View { return slices.Compact([]*View{v.partition.whole, v}) }

// Includes reports whether the view has the nodes with some taints.
func (v *View) Includes(taints node.TaintKey) bool { return !v.excluded.Has(taints) }

// SubsetOf reports whether another view has every node that this one has.
func (v *View) SubsetOf(other *View) bool { return v == other || v.excluded.IsSuperset(other.excluded) }

// Available returns the resources of the view's nodes, less those of foreign pods.
func (v *View) Available() resource.Vector { return v.size.Available }

// potential returns the resources that the view's nodes have or may grow to.
func (v *View) potential() resource.Vector {
	return v.partition.config.Ceiling.Or(v.size.Available).Max(v.size.Available)
}

// outside returns the part of some totals that is on the nodes which the view leaves out.
func (v *View) outside(t *totals) (sum Usage) {
	for taints, part := range t.tainted {
		if v.excluded.Has(taints) {
			sum.add(part)
		}
	}
	return sum
}

// inside returns the rest. The caller must not change it.
func (v *View) inside(t *totals) *Usage {
	if len(v.excluded) == 0 || len(t.tainted) == 0 {
		return &t.all
	}
	return new(t.all.Sub(v.outside(t)))
}

// Limit returns a queue's limit.
func (v *View) Limit(q *QueueUsage) resource.Limit { return v.allotments[q.queue.config.Index].Limit }

// UserLimit returns a user's limit.
func (v *View) UserLimit(u *UserUsage) resource.Limit {
	if len(v.excluded) == 0 {
		return u.limit
	}
	return u.leaf.userLimit(u.name, v.allotments[u.leaf.queue.config.Index].Guaranteed)
}

// guaranteeOf returns a queue's guarantee. A guarantee that is written as an amount is the same in every
// view, so what the queue already uses of it on other nodes is taken off, up to those nodes' part of it.
func (v *View) guaranteeOf(q *QueueUsage) resource.Vector {
	guaranteed := v.allotments[q.queue.config.Index].Guaranteed
	if len(v.excluded) == 0 || len(q.tainted) == 0 {
		return guaranteed
	}
	var part resource.Vector
	for name, all := range v.partition.Available().Positive().All() {
		part = part.With(name, resource.MulDiv(q.guaranteed.Get(name), max(all-v.size.Available.Get(name), 0), all))
	}
	return guaranteed.Min(q.guaranteed.Sub(v.outside(&q.totals).Staying().Min(part)))
}

// Borrowed returns how much more than its guarantee a queue uses, apart from what is leaving. It is negative where it uses less.
func (v *View) Borrowed(q *QueueUsage) resource.Vector {
	return v.inside(&q.totals).Staying().Sub(v.guaranteeOf(q))
}

// Borrows reports whether a queue uses more than its guarantee of any resource.
func (v *View) Borrows(q *QueueUsage) bool { return !v.Borrowed(q).Positive().IsZero() }

// WithinGuarantee reports whether a queue would be within its guarantee with some quota more. Pods
// are not counted: they are seldom what is short, and a queue of small ones would never qualify.
func (v *View) WithinGuarantee(q *QueueUsage, more resource.Vector) bool {
	left := resource.Vector{}.Sub(v.Borrowed(q)).Sub(v.inside(&q.totals).Reserved.All).With(resource.Pods, 0)
	if more.IsZero() {
		return !left.HasNegative()
	}
	return more.With(resource.Pods, 0).FitsIn(left)
}

// OverLimit returns how much of a wanted amount a queue's limit will have no room for once all that is
// leaving has stopped. own is the part of the queue's reserved quota that is for the wanted amount.
func (v *View) OverLimit(q *QueueUsage, wanted, own resource.Vector) resource.Vector {
	usage := v.inside(&q.totals)
	return wanted.Sub(v.Limit(q).Less(usage.Staying().Add(usage.Reserved.All).Sub(own)).Cap(wanted)).Positive()
}

// Headroom returns how much more a user could be granted, with the given resources free in the whole partition.
func (v *View) Headroom(u *UserUsage, free resource.Vector) resource.Vector {
	p := v.partition
	room := free.Sub(p.Available().Sub(v.size.Available)).Add(v.outside(&p.root.totals).Used).Positive()
	for _, view := range v.WithWhole() {
		room = view.UserLimit(u).Less(view.inside(&u.totals).Used).Cap(room)
		for q := u.leaf; q != nil; q = q.parent {
			room = view.Limit(q).Less(view.inside(&q.totals).Used).Cap(room)
		}
	}
	return room
}
