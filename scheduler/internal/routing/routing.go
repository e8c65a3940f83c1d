// Package routing puts each application into the leaf queue that it belongs in, and moves it when it asks for another.
// It owns the lists of the applications that must be tried again.
package routing

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/diagnose"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// Router assigns applications to queues.
type Router struct {
	quotas    *quota.Manager
	workloads *workload.Store

	// refused applications wait for the queues to change, and moving ones for room in the queue that they ask for.
	refused, moving ordered.Set[*workload.Application]
}

// New returns a router.
func New(quotas *quota.Manager, workloads *workload.Store) *Router {
	return &Router{quotas: quotas, workloads: workloads}
}

// RetryMoves tries the moves that wait for room, the oldest first. Call it after Route.
// It marks only the applications that move, so the asks of those that still wait are not synced again.
func (r *Router) RetryMoves() {
	if r.moving.Len() == 0 {
		return
	}
	for _, app := range slices.SortedFunc(r.moving.Drain(), workload.CompareAge) {
		from := app.AcceptedIn()
		if r.accept(app); app.AcceptedIn() != from {
			app.MarkDirty()
		}
	}
}

// Route brings the queue tree up to date, and then every application that has changed.
func (r *Router) Route() {
	if r.quotas.Stale() {
		r.rebuild(nil)
	}
	if !r.workloads.HasDirtyApplications() {
		return
	}
	apps := r.workloads.TakeDirtyApplications()
	if leaves := r.missingLeaves(apps); len(leaves) > 0 {
		r.rebuild(leaves)
	}
	// All that were accepted before are counted before any limit is checked for the others.
	for _, app := range apps {
		r.refused.Remove(app)
		if app.LeaveIfDone(); app.NeedsQueue() && !app.InQueue() {
			if name := r.assignedQueue(app); name != "" {
				app.Enter(r.quotas.Queue(name))
			}
		}
	}
	for _, app := range apps {
		r.accept(app)
		app.Refresh()
	}
}

func (r *Router) rebuild(leaves []string) {
	r.quotas.Rebuild(leaves)
	for app := range r.refused.Drain() {
		app.MarkDirty()
	}
}

func submissionOf(fact *facts.Application) queue.Submission {
	caller := queue.Caller{User: fact.User, Groups: fact.Groups, Namespace: fact.Namespace}
	return queue.Submission{Caller: caller, Name: fact.Name, Labels: fact.Labels, Queue: fact.Queue}
}

// assignedQueue returns the queue that an application must be charged to whatever the rules say, because
// that queue has accepted it or because it has containers. It is empty for an application that is new.
func (r *Router) assignedQueue(app *workload.Application) string {
	if name := app.AcceptedIn(); name != "" || !app.Started() {
		return name
	}
	fact := app.Fact()
	name, _ := r.quotas.Tree().Route(submissionOf(&fact))
	if name = cmp.Or(name, fact.Queue); queue.ValidatePath(name) != nil {
		return v1alpha1.DefaultQueue
	}
	return name
}

// destination returns the leaf that an application should enter or move to, or why it may not. Both
// are nil if it is where it belongs. Placement rules that change move nothing that is accepted.
func (r *Router) destination(app *workload.Application) (*queue.Queue, *queue.Refusal) {
	tree, fact, assigned := r.quotas.Tree(), app.Fact(), r.assignedQueue(app)
	submission := submissionOf(&fact)
	switch refusal := app.Refusal(); {
	case !app.Unfinished() || refusal != nil && refusal.Final:
		return nil, nil
	case assigned == "":
		return tree.Place(submission)
	case fact.Queue == "" || fact.Queue == assigned:
		return nil, nil
	}
	switch routed, refusal := tree.Route(submission); {
	case refusal != nil || routed == assigned:
		return nil, refusal
	case routed != fact.Queue:
		return nil, &queue.Refusal{
			Reason:  v1alpha1.ReasonPlacementRejected,
			Message: "a placement rule of queue root overrides the choice of queue with " + routed,
		}
	}
	return tree.Admit(fact.Queue, submission.Caller)
}

// missingLeaves returns the queues that some applications need and the tree lacks, so that one rebuild adds them all.
func (r *Router) missingLeaves(apps []*workload.Application) (names []string) {
	listed, added := sets.New[string](), map[*queue.Queue]int{}
	for _, app := range apps {
		if !app.NeedsQueue() {
			continue
		}
		if name := r.assignedQueue(app); name != "" && r.quotas.Queue(name) == nil {
			names = append(names, name)
		}
		leaf, _ := r.destination(app)
		if leaf != nil && leaf.Index < 0 && !listed.Has(leaf.Name) && len(leaf.Parent.Children)+added[leaf.Parent] < queue.MaxOnDemand {
			names = append(names, leaf.Name)
			listed.Insert(leaf.Name)
			added[leaf.Parent]++
		}
	}
	return names
}

// accept puts an application into the leaf that it asks for, or records why not.
func (r *Router) accept(app *workload.Application) {
	var wait *reports.Wait
	switch leaf, refusal := r.destination(app); {
	case refusal != nil:
		wait = reports.Waitf(refusal.Reason, "%s", refusal.Message)
	case leaf != nil:
		wait = r.enter(app, leaf)
	case !app.InQueue():
		return
	}
	// A move is never refused for good, and neither is adopted work, which has no way to fail.
	if wait != nil && !app.InQueue() && !app.Fact().Adopted {
		wait.Final = slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonAccessDenied, v1alpha1.ReasonPlacementRejected, v1alpha1.ReasonTooManyWaiting}, wait.Reason)
	}
	app.SetRefusal(wait)
	r.refused.Include(app, wait != nil && !wait.Final)
}

// enter puts an application into a leaf that admits it, or says what else is in the way.
func (r *Router) enter(app *workload.Application, leaf *queue.Queue) *reports.Wait {
	if leaf.Index < 0 {
		return reports.Waitf(v1alpha1.ReasonQueueNotFound, "queue %s cannot be made while %s has %d children", leaf.Name, leaf.Parent.Name, queue.MaxOnDemand)
	}
	q, fact := r.quotas.Queue(leaf.Name), app.Fact()
	for _, name := range append([]string{app.PartitionIn(q)}, fact.Partitions...) {
		if !app.InQueue() && r.quotas.Tree().Partition(name) == nil {
			return reports.Waitf(v1alpha1.ReasonPartitionNotFound, "queue root defines no partition named %q", name)
		}
	}
	if v := app.Account().CheckEntry(q, fact.User, fact.Adopted); v.Blocks() {
		r.moving.Include(app, app.InQueue())
		return diagnose.Entry(&v, fact.User)
	}
	app.Enter(q)
	return nil
}
