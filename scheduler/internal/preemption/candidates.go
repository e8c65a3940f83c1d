package preemption

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/reservation"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// borrower is a leaf that uses more than its guarantee, and may be made to give back.
type borrower struct {
	leaf   *quota.QueueUsage
	excess float64
}

// excess ranks a queue by how far it is beyond its guarantee, apart from what is leaving. Those with no guarantee are furthest.
func excess(q *quota.QueueUsage) float64 { return excessWith(q, q.Usage().Staying()) }

// wouldHave is excess with what is reserved, and some quota more.
func wouldHave(q *quota.QueueUsage, more resource.Vector) float64 {
	return excessWith(q, q.Usage().Staying().Add(q.Usage().Reserved.All).Add(more))
}

func excessWith(q *quota.QueueUsage, used resource.Vector) float64 {
	if q.Weight() == 0 {
		return math.MaxInt32 * (1 + used.DominantShare(q.Partition().Available()))
	}
	return q.MultipleOfGuarantee(used)
}

// preemptible reports whether other queues may take back what a leaf borrows. If it or an ancestor was deleted it is
// left to drain: a restart forgets that queue's guarantee, and must not make victims of the containers below it.
func preemptible(leaf *quota.QueueUsage) bool {
	for q := leaf.Queue().Config(); q != nil; q = q.Parent {
		if q.Origin == queue.Retained || q.Origin == queue.Missing {
			return false
		}
	}
	return leaf.Policy().Preemptible
}

// findBorrowers lists the leaves that borrow in the view of any waiting work, the furthest over first.
func (c *Cycle) findBorrowers() {
	p := c.in.Partition
	views := sets.New(p.Whole())
	if p.Nodes().HasTaints() {
		for constraints := range c.in.Pending.Constraints {
			views.Insert(p.ViewFor(constraints))
		}
	}
	all := views.UnsortedList()
	for leaf := range p.Leaves {
		if preemptible(leaf) && slices.ContainsFunc(all, func(v *quota.View) bool { return v.Borrows(leaf) }) {
			c.borrowers = append(c.borrowers, borrower{leaf, excess(leaf)})
		}
	}
	slices.SortStableFunc(c.borrowers, func(a, b borrower) int { return cmp.Compare(b.excess, a.excess) })
}

// rankBorrowers moves the leaves of some victims back, so that the one that is furthest over always pays next.
func (c *Cycle) rankBorrowers(victims []*workload.Container) {
	for _, victim := range victims {
		leaf := leafOf(victim)
		i := slices.IndexFunc(c.borrowers, func(b borrower) bool { return b.leaf == leaf })
		if i < 0 {
			continue
		}
		c.borrowers[i].excess = excess(leaf)
		for ; i+1 < len(c.borrowers) && c.borrowers[i+1].excess > c.borrowers[i].excess; i++ {
			c.borrowers[i], c.borrowers[i+1] = c.borrowers[i+1], c.borrowers[i]
		}
	}
}

// losesFirst orders applications by lowest priority, and then the newest first.
func losesFirst(a, b *workload.Application) int {
	return cmp.Or(cmp.Compare(a.Priority(), b.Priority()), workload.CompareAge(b, a))
}

// holder is an application that uses something.
type holder struct {
	app *workload.Application
	// ending holds its containers that are expected to end within their notice.
	ending []*workload.Container
	// loss is how long its cheapest victim has run, multiplied by the members that would go with it.
	loss float64
}

func (c *Cycle) holderOf(app *workload.Application) holder {
	h := holder{app: app}
	for oldest := range app.OldestContainers() {
		if c.steps--; !oldest.Preemptible() || !oldest.EndsWithinNotice() {
			break
		}
		h.ending = append(h.ending, oldest)
	}
	for newest := range app.Containers() {
		if h.ending == nil {
			h.loss = c.in.Clock.Now().Sub(newest.Since()).Seconds() + 1
		}
		if g := newest.Ask().Gang(); g != nil && !g.HasSpareMembers() {
			h.loss *= float64(g.Min())
		}
		break
	}
	return h
}

// holdersIn returns the applications that use anything in a leaf, the first to lose first: by priority, and then by the work that they would lose.
func (c *Cycle) holdersIn(leaf *quota.QueueUsage) []holder {
	holders, sorted := c.holders[leaf]
	if !sorted {
		for app := range c.in.Workloads.ApplicationsIn(leaf.Queue()) {
			c.steps--
			if live, _ := app.Live(); live > 0 && app.Leaf() == leaf && !app.Account().Used().IsZero() {
				holders = append(holders, c.holderOf(app))
			}
		}
		slices.SortFunc(holders, func(a, b holder) int {
			return cmp.Or(cmp.Compare(a.app.Priority(), b.app.Priority()), cmp.Compare(a.loss, b.loss), losesFirst(a.app, b.app))
		})
		c.holders[leaf] = holders
	}
	return holders
}

// candidates yields the containers that might be victims, the likeliest first: those that have notice,
// then workers, then masters. Each kind comes from the queue that is furthest over, and there those that would lose least first.
func (s *search) candidates(yield func(*workload.Container) bool) {
	c := s.cycle
	offer := func(victim *workload.Container) bool {
		c.steps--
		return c.steps > 0 && (!s.mayEvict(victim, s.unit.Amount.All, nil) || yield(victim))
	}
	for victim := range c.in.Workloads.Reprieved(c.in.Partition) {
		if !victim.IsVictim() && !offer(victim) {
			return
		}
	}
	if s.reason == reservation.Consolidation {
		for victim := range c.in.Workloads.Restartable() {
			if !offer(victim) {
				break
			}
		}
		return
	}
	for _, masters := range [...]bool{false, true} {
		for h := range s.holders {
			if _, liveMasters := h.app.Live(); masters && liveMasters == 0 || h.app.Account().Usage().Staying().IsZero() {
				continue
			}
			for _, containers := range [...]iter.Seq[*workload.Container]{slices.Values(h.ending), h.app.Containers()} {
				for victim := range containers {
					if !victim.IsVictim() && isMaster(victim) == masters && !offer(victim) {
						return
					}
				}
			}
		}
	}
}

// holders yields the applications that the unit might take from.
func (s *search) holders(yield func(*holder) bool) {
	c, borrowers := s.cycle, s.cycle.borrowers
	if !s.reason.AcrossQueues() {
		borrowers = []borrower{{leaf: s.leaf}}
	}
	for _, b := range borrowers {
		if c.steps--; s.reason.AcrossQueues() && (!s.mayTakeFrom(b.leaf) || !s.view.Borrows(b.leaf) && !c.in.Partition.Whole().Borrows(b.leaf)) {
			continue
		}
		holders := c.holdersIn(b.leaf)
		for i := range holders {
			if !yield(&holders[i]) {
				return
			}
		}
	}
}
