package invariants

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// group is the adopted pods that have one application label, and the Applications that record their runs.
type group struct {
	pods    []*pod
	records []*application
	// moved says that one of those has been asked to move.
	moved bool
}

func (c *Checker) recordedBy(app *v1alpha1.Application) *group {
	return entry(c.groups, types.NamespacedName{Namespace: app.Namespace, Name: app.Spec.Workload.Name})
}

// ended reports whether a run has had its verdict.
func (g *group) ended() bool {
	return slices.ContainsFunc(g.records, func(app *application) bool { return app.Status.Outcome != "" })
}

// killed reports whether an Application that still exists keeps the group's pods from running.
func (g *group) killed() bool {
	return slices.ContainsFunc(g.records, func(app *application) bool {
		return app.exists() && (app.Status.Reason == v1alpha1.ReasonKilled || app.Status.Reason == v1alpha1.ReasonDeadlineExceeded)
	})
}

// precedes reports whether an adopted pod was created for a run before that had its verdict.
func (c *Checker) precedes(p *pod, app *application) bool {
	if app.Application == nil || app.Spec.Workload == nil || c.recordedBy(app.Application) != c.groupOf(p) || len(app.Status.Attempts) == 0 {
		return false
	}
	decided := app.Status.Attempts[0].FinishTime
	return decided != nil && p.CreationTimestamp.Add(c.config.Staleness).Before(decided.Time) || decided != nil && p.CreationTimestamp.Equal(&app.Spec.Workload.SubmitTime)
}

// checkWorkload wants the pods of a workload to bear out what its Application says of them.
func (c *Checker) checkWorkload(app *application, before *v1alpha1.Application) {
	g, status := c.recordedBy(app.Application), app.Status
	if !slices.Contains(g.records, app) {
		g.records = append(g.records, app)
	}
	g.moved = g.moved || app.Spec.Queue != ""
	c.checkCleanup(app, before)
	c.afterLag(func() {
		failed := count(g.pods, func(p *pod) bool { return p.failed })
		if status.Outcome == v1alpha1.ApplicationFailed && failed == 0 || status.Containers.Failed > failed {
			c.fail(FailuresAreOwn, "%s is %s with %d failed pods, and %d failed by themselves: %s", app.Name, status.State, status.Containers.Failed, failed, status.Message)
		}
		succeeded := count(g.pods, func(p *pod) bool { return p.succeeded })
		if status.Outcome == v1alpha1.ApplicationSucceeded && succeeded == 0 || status.Containers.Succeeded > succeeded {
			c.fail(SuccessIsEarned, "%s is %s with %d successes, and %d pods exited 0 undisturbed", app.Name, status.State, status.Containers.Succeeded, succeeded)
		}
	})
}

// checkRecorded wants an Application for a live pod.
func (c *Checker) checkRecorded(s Snapshot, p *pod) {
	g := c.groupOf(p)
	unfinished := count(s.Applications, func(app *v1alpha1.Application) bool {
		return app.Spec.Workload != nil && c.recordedBy(app) == g && !app.Status.State.Final()
	})
	if unfinished > 1 || unfinished == 0 && (p.holdsRoom() || !g.killed()) && !c.mayBeLost(p) {
		c.fail(EverythingEnds, "%s is %q, and %d unfinished Applications record it", p.Name, p.Status.Phase, unfinished)
	}
}

func (c *Checker) checkWorkloadAtRest(s Snapshot, app *v1alpha1.Application) {
	status := &app.Status
	live := slices.DeleteFunc(slices.Clone(c.recordedBy(app).pods), func(p *pod) bool { return !s.isLive(p) })
	cleaning := s.Blocked && status.Cleanup != nil && status.Cleanup.State == v1alpha1.CleanupRunning
	if status.State.Final() && len(app.Finalizers) > 0 || status.State == "" || !status.State.Final() && len(live) == 0 && !cleaning {
		c.fail(EverythingEnds, "%s is stuck: it is %q, with finalizers %q: %s %s", app.Name, status.State, app.Finalizers, status.Reason, status.Message)
	}
	if status.Outcome != "" {
		return
	}
	running := count(live, func(p *pod) bool { return p.Role != v1alpha1.RoleMaster && p.Status.Phase == corev1.PodRunning })
	if status.Containers.Running != running {
		c.fail(LedgerAddsUp, "%s says that %d workers run, and %d do", app.Name, status.Containers.Running, running)
	}
	if status.Containers.Pending > 0 && !saysWhy(status.Conditions) {
		c.fail(EverythingEnds, "%s waits and does not say why: %+v", app.Name, status.Conditions)
	}
}
