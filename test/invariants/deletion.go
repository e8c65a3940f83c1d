package invariants

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func (e PodDeleted) apply(c *Checker) {
	c.note(e.Name, deleted, e.Reason)
	if e.Forced {
		c.fail(DeletionsHaveCause, "Bobbin deleted %s by force or by name alone", e.Name)
	}
	c.afterLag(func() {
		if !c.managed.Has(e.Name) {
			c.fail(DeletionsHaveCause, "Bobbin deleted %s, which is not its own", e.Name)
		}
	})
	// A Job counts as failed any pod that is deleted while it has this finalizer.
	if p := c.stored[e.Name]; p != nil && e.Reason != Unwanted && !p.stopped() && slices.Contains(p.Finalizers, batchv1.JobTrackingFinalizer) {
		c.fail(FailuresAreOwn, "Bobbin deleted %s as %s, and its Job will count that as a failure", p.Name, e.Reason)
	}
	if p := c.stored[e.Name]; p != nil && !c.hasCause(p, e.Reason) {
		c.fail(DeletionsHaveCause, "Bobbin deleted %s, which is %q, as %s", p.Name, p.Status.Phase, e.Reason)
	} else if p != nil && e.Reason == Preempted && p.DeletionTimestamp == nil {
		c.checkPreemption(p)
	}
}

// hasCause reports whether the trace bears out the reason that the operator gives for deleting a pod.
func (c *Checker) hasCause(p *pod, reason Reason) bool {
	running := p.Status.Phase == corev1.PodRunning
	switch reason {
	case Preempted:
		return slices.ContainsFunc(p.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.DisruptionTarget })
	case RolledBack:
		// The gang must not have been running whole for so long that the operator has to know.
		needed, whole := c.gangOf(p, func(member *pod) bool { return member.runs() && c.now.Sub(member.started) > c.config.Staleness })
		return !running || c.excuse(p) != noExcuse || whole < needed
	case NodeLost:
		return c.mayBeLost(p) || p.DeletionTimestamp != nil
	case Expired:
		// A node that was cut off tells of a start late.
		return !running || c.mayBeLost(p) || entry(c.nodes, p.Spec.NodeName).disturbed && c.now.Sub(p.started) <= c.config.Staleness
	case Finished:
		return !p.holdsRoom()
	case Unwanted:
		if p.adopted() {
			return c.groupOf(p).ended()
		}
		return !running || c.unwanted(p)
	}
	return false
}

func (c *Checker) unwanted(p *pod) bool {
	app := entry(c.applications, p.Application)
	switch {
	case !app.exists() || c.excuse(p) != noExcuse:
		return true
	case p.Role == v1alpha1.RoleCleanup:
		return app.Status.Cleanup.State != v1alpha1.CleanupRunning || app.Status.Cleanup.Try > p.Number
	case app.Status.Outcome != "":
		return true
	case p.Role == v1alpha1.RoleMaster:
		return app.Status.Attempt > p.Attempt
	}
	a := c.allocations[types.UID(p.Ask)]
	// An earlier operator may have settled the index, or an earlier try have succeeded unseen.
	settled := entry(c.slots, p.slot()).succeeded || c.parse(a.Status.Indexes.Lost).Has(p.Index) || a.failed.Has(p.Index)
	handedBack := a.gone || p.Index >= a.leastCount || c.parse(a.Spec.Release).Has(p.Index)
	return settled || handedBack || app.Status.Attempt > a.Spec.Application.Attempt && !app.keeps(p)
}
