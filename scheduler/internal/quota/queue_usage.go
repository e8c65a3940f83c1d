package quota

import (
	"cmp"
	"iter"
	"maps"
	"math"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// QueueUsage is one queue in one partition.
type QueueUsage struct {
	Slot ordered.Slot // Belongs to the scheduling queue.
	totals
	queue     *Queue
	partition *Partition
	parent    *QueueUsage

	guaranteed resource.Vector
	limit      resource.Limit
	faults     []queue.Fault
	// commonGuarantee is the guarantee without the CPU, memory and storage of tainted nodes.
	commonGuarantee resource.Vector
	weight          float64

	pending  resource.Total
	accounts int // Counted for the root only.
	users    map[string]*UserUsage
	needs    workerNeeds
	kept     keptQuota
}

// keptQuota is what the first ask that met a queue's limit needs. Smaller asks behind it may not take that, or it would starve.
type keptQuota struct {
	ask         facts.AskID
	amount      resource.Vector
	constraints *node.Constraints
}

// Queue returns the queue.
func (q *QueueUsage) Queue() *Queue { return q.queue }

// Partition returns the partition.
func (q *QueueUsage) Partition() *Partition { return q.partition }

// Parent returns the parent's usage in the same partition, or nil for the root.
func (q *QueueUsage) Parent() *QueueUsage { return q.parent }

// Policy returns the queue's settings, with those that it inherits.
func (q *QueueUsage) Policy() *queue.Policy { return &q.queue.config.Policy }

// Guaranteed returns the queue's guarantee.
func (q *QueueUsage) Guaranteed() resource.Vector { return q.guaranteed }

// Weight returns the guarantee as a fraction of the partition, leaving out pods and storage. It is zero without a guarantee.
func (q *QueueUsage) Weight() float64 { return q.weight }

// Users yields those who have accounts in a leaf, in no order.
func (q *QueueUsage) Users() iter.Seq[*UserUsage] { return maps.Values(q.users) }

// Contains reports whether another queue is this one or below it.
func (q *QueueUsage) Contains(other *QueueUsage) bool {
	for other != nil && other != q {
		other = other.parent
	}
	return other == q
}

// Below returns the queue, or its ancestor, that is a child of the lowest queue which contains another too.
// If one contains the other it is the queue itself.
func (q *QueueUsage) Below(other *QueueUsage) *QueueUsage {
	for q.parent != nil && !q.parent.Contains(other) {
		q = q.parent
	}
	return q
}

// MultipleOfGuarantee returns how many times the guarantee an amount is, in its dominant
// resource. Any amount of a resource of which the queue is guaranteed nothing is more than once.
func (q *QueueUsage) MultipleOfGuarantee(amount resource.Vector) float64 {
	multiple := amount.DominantShare(q.guaranteed)
	for name, held := range amount.All() {
		if q.guaranteed.Get(name) == 0 {
			if all := q.partition.Available().Get(name); all > 0 {
				multiple = max(multiple, 1+float64(held)/float64(all))
			}
		}
	}
	return multiple
}

// AddPending changes the number of waiting containers of one size, in a leaf and its ancestors. The leaf may be nil.
func (q *QueueUsage) AddPending(size resource.Vector, count int32) {
	for ; q != nil && count != 0; q = q.parent {
		q.pending.Add(size, int64(count))
		q.queue.markChanged()
	}
}

// KeptFor returns the ask that quota is kept for at the queue's limit, or "".
func (q *QueueUsage) KeptFor() facts.AskID { return q.kept.ask }

// Keep keeps quota for a request that has met the queue's limit, as it comes free.
func (q *QueueUsage) Keep(r *Request) {
	q.kept = keptQuota{r.Ask, r.Amount.All, r.Constraints}
	q.partition.keeping.Add(q)
}

// StopKeeping undoes Keep.
func (q *QueueUsage) StopKeeping() {
	if q.kept.ask != "" {
		q.kept = keptQuota{}
		q.partition.keeping.Remove(q)
	}
}

// NearlyServed reports whether the queue uses at least three quarters of its guarantee.
func (q *QueueUsage) NearlyServed() bool { return q.all.Staying().DominantShare(q.guaranteed) >= 0.75 }

// Leaves yields the queue, or those below it, that have accounts of their own.
func (q *QueueUsage) Leaves(yield func(*QueueUsage) bool) { q.walkLeaves(yield) }

func (q *QueueUsage) walkLeaves(yield func(*QueueUsage) bool) bool {
	if len(q.users) > 0 && !yield(q) {
		return false
	}
	for child := range q.queue.children.All() {
		if child.accounts > 0 && !child.usage[q.partition].walkLeaves(yield) {
			return false
		}
	}
	return true
}

// reconfigure follows a change of the queue's settings or of the partition's size.
func (q *QueueUsage) reconfigure() {
	q.weight = q.guaranteed.With(resource.Pods, 0).With(resource.Storage, 0).DominantShare(q.partition.Available())
	for _, u := range q.users {
		u.configure()
	}
	q.queue.manager.listener.LimitsChanged(q)
}

// UserUsage is one user in one leaf of one partition.
type UserUsage struct {
	Slot ordered.Slot // Belongs to the scheduling queue.
	totals
	leaf     *QueueUsage
	name     string
	accounts int
	weight   resource.Ratio
	limit    resource.Limit
}

// Name returns the user's name.
func (u *UserUsage) Name() string { return u.name }

// Leaf returns the user's leaf.
func (u *UserUsage) Leaf() *QueueUsage { return u.leaf }

// Weight returns the user's weight in the leaf.
func (u *UserUsage) Weight() resource.Ratio { return u.weight }

// tolerance absorbs the error of comparing exact fractions as floating-point numbers.
const tolerance = 1e-9

// CompareShare compares an amount with a fraction of what the leaf's users divide, which is its
// guarantee, or more while it borrows. It returns -1 if the amount is less, and 1 if it is more.
func (u *UserUsage) CompareShare(amount resource.Vector, fraction float64) int {
	difference := amount.DominantShare(u.leaf.commonGuarantee.Max(u.leaf.all.Used)) - fraction
	if math.Abs(difference) <= tolerance {
		return 0
	}
	return cmp.Compare(difference, 0)
}

// MinShare returns the fraction of the leaf that minUserShare gives the user, or false if the leaf sets none.
func (u *UserUsage) MinShare() (float64, bool) {
	minimum := u.leaf.Policy().MinUserShare
	return minimum.Float() * u.weight.Float(), minimum.Num < minimum.Den
}

func (q *QueueUsage) user(name string) *UserUsage {
	if q.users == nil {
		q.users = map[string]*UserUsage{}
	}
	if q.users[name] == nil {
		q.users[name] = &UserUsage{leaf: q, name: name}
		q.users[name].configure()
	}
	return q.users[name]
}

func (u *UserUsage) configure() {
	u.weight, u.limit = u.leaf.queue.config.UserWeight(u.name), u.leaf.userLimit(u.name, u.leaf.guaranteed)
}

// userLimit returns a user's limit in a leaf that has some guarantee. The limit is a whole number of
// rounding increments, and a resource of which the leaf is guaranteed nothing has none.
func (q *QueueUsage) userLimit(user string, guaranteed resource.Vector) (limit resource.Limit) {
	for name, amount := range guaranteed.ScaleUp(q.Policy().UserLimitFactor).With(resource.Pods, 0).All() {
		step := max(q.partition.tree.Rounding.Increment.Get(name), 1)
		steps := q.queue.config.UserWeight(user).Of(resource.Ratio{Num: 1, Den: step}.OfUp(amount))
		limit = limit.With(name, resource.MulDiv(steps, step, 1))
	}
	return limit
}
