package invariants

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// application is the last stored version of one, which is nil until the trace has it, and what its pods did.
type application struct {
	*v1alpha1.Application
	// gone is when it was removed, and moved when its queue last changed.
	gone, moved       time.Time
	goneBeforeRestart bool
	// lostAttempts are those that were ever stored as ended by the cluster.
	lostAttempts []int32

	// failed holds the pods that failed by their own fault, and cleanups the clean-up pods that got a node.
	started, failed, cleanups []*pod
}

func (a *application) exists() bool { return a.Application != nil && a.gone.IsZero() }

// restartsWhole reports whether a request's workers start over together.
func (a *application) restartsWhole(request string) bool {
	r := a.Spec.Request(request)
	return r != nil && r.OnFailure == v1alpha1.RestartApplication
}

// keeps reports whether a pod may outlive its attempt.
func (a *application) keeps(p *pod) bool {
	return p.Role == v1alpha1.RoleWorker && a.Application != nil && a.Spec.KeepsContainers() && !a.restartsWhole(p.Request)
}

// cleanupResult returns "" until a clean-up has ended for good.
func cleanupResult(app *v1alpha1.Application) v1alpha1.CleanupState {
	if cleanup := app.Status.Cleanup; cleanup != nil && cleanup.State != v1alpha1.CleanupOwed && cleanup.State != v1alpha1.CleanupRunning {
		return cleanup.State
	}
	return ""
}

func (e ApplicationStored) apply(c *Checker) {
	app := entry(c.applications, e.Application.UID)
	before := cmp.Or(app.Application, e.Application)
	if app.Application = e.Application; e.Gone {
		app.gone = c.now
	}
	if app.Spec.Queue != before.Spec.Queue || !app.moved.IsZero() && app.Status.Queue != before.Status.Queue {
		app.moved = c.now
	}
	c.checkVerdict(app, &before.Status)
	if app.Spec.Workload != nil {
		c.checkWorkload(app, before)
		return
	}
	for _, attempt := range app.Status.Attempts {
		if !slices.ContainsFunc(before.Status.Attempts, func(a v1alpha1.Attempt) bool { return a.Number == attempt.Number && a.State == attempt.State }) ||
			before == app.Application {
			c.checkAttempt(app, attempt)
		}
	}
	c.checkCleanup(app, before)
}

// earned reports whether the master of an attempt, or a try of the clean-up, exited with 0 by itself.
func (c *Checker) earned(app *application, role v1alpha1.Role, number int32) bool {
	return entry(c.slots, slot{ask: fmt.Sprintf("%s.%s.%d", app.UID, role, number)}).succeeded
}

// cutShort reports whether a user ended an application. Deleting it or its namespace takes its allocations too,
// which it may notice first.
func (c *Checker) cutShort(app *application, reason v1alpha1.Reason) bool {
	if reason != v1alpha1.ReasonAllocationDeleted {
		return app.Status.Outcome == v1alpha1.ApplicationKilled && c.endedByUser.HasAny(app.Name, app.Namespace)
	}
	for _, a := range c.allocations {
		if a.deletedByUser && a.Spec.Application.UID == app.UID {
			return true
		}
	}
	return c.endedByUser.HasAny(app.Name, app.Namespace)
}

func (c *Checker) checkVerdict(app *application, was *v1alpha1.ApplicationStatus) {
	status := &app.Status
	if was.Outcome != "" && status.Outcome != was.Outcome || was.State.Final() && status.State != was.State ||
		status.State.Final() && status.State != status.Outcome || status.Attempt < was.Attempt {
		c.fail(VerdictsStand, "%s went from %s (%s) in attempt %d to %s (%s) in attempt %d",
			app.Name, was.State, was.Outcome, was.Attempt, status.State, status.Outcome, status.Attempt)
	}
	if expected, known := app.Labels[LabelOutcome]; known && status.Outcome != "" && string(status.Outcome) != expected && !c.cutShort(app, status.Reason) {
		c.fail(VerdictsStand, "%s ended as %s: %s %s", app.Name, status.Outcome, status.Reason, status.Message)
	}
	if _, endless := app.Labels[LabelRunning]; endless && status.Outcome != "" && !c.cutShort(app, status.Reason) {
		c.fail(VerdictsStand, "%s, whose pods never exit, ended as %s: %s %s", app.Name, status.Outcome, status.Reason, status.Message)
	}
	if status.Outcome == v1alpha1.ApplicationSucceeded && app.Spec.MasterTemplate() != nil && !c.earned(app, v1alpha1.RoleMaster, status.Attempt) {
		c.fail(SuccessIsEarned, "%s succeeded, and its master never exited 0 undisturbed", app.Name)
	}
}

// checkAttempt wants a cause for an attempt's new state.
func (c *Checker) checkAttempt(app *application, attempt v1alpha1.Attempt) {
	switch attempt.State {
	case v1alpha1.AttemptLost:
		app.lostAttempts = append(app.lostAttempts, attempt.Number)
	case v1alpha1.AttemptFailed:
		// Beside a master, a worker's failure ends the attempt only if its request says so.
		cause := func(p *pod) bool {
			return p.Attempt == attempt.Number && (p.Role == v1alpha1.RoleMaster || p.Role == v1alpha1.RoleWorker && (app.Spec.Master == nil || app.restartsWhole(p.Request)))
		}
		if !slices.ContainsFunc(app.failed, cause) && !c.cutShort(app, attempt.Reason) {
			c.fail(VerdictsStand, "attempt %d of %s counts as failed, and nothing in it failed by itself: %s", attempt.Number, app.Name, attempt.Message)
		}
	case v1alpha1.AttemptSucceeded:
		if app.Spec.MasterTemplate() != nil && !c.earned(app, v1alpha1.RoleMaster, attempt.Number) {
			c.fail(SuccessIsEarned, "attempt %d of %s succeeded, and its master never exited 0 undisturbed", attempt.Number, app.Name)
		}
		if app.Spec.Master == nil {
			c.checkWorkersSucceeded(app)
		}
	}
}

// checkWorkersSucceeded wants a success for each index that a user has not handed back.
func (c *Checker) checkWorkersSucceeded(app *application) {
	for _, request := range app.Spec.Requests {
		needed := request.Count
		for _, a := range c.allocations {
			if a.ContainerAllocation != nil && a.Spec.Application.UID == app.UID && a.Spec.Request == request.Name {
				needed = min(needed, a.leastCount-c.parse(a.Spec.Release).Len())
			}
		}
		if exits := count(app.started, func(p *pod) bool { return p.Request == request.Name && p.succeeded }); exits < needed {
			c.fail(SuccessIsEarned, "%s succeeded with %d of the %d exits that %s takes", app.Name, exits, needed, request.Name)
		}
	}
}

func (c *Checker) checkCleanup(app *application, before *v1alpha1.Application) {
	cleanup, was, result := app.Status.Cleanup, cleanupResult(before), cleanupResult(app.Application)
	if was != "" && result != was {
		c.fail(CleanupRunsOnceAndLast, "%s changed the result of its clean-up from %s to %q", app.Name, was, result)
	}
	switch result {
	case v1alpha1.CleanupSucceeded:
		if !c.earned(app, v1alpha1.RoleCleanup, cleanup.Try) {
			c.fail(SuccessIsEarned, "%s calls its clean-up a success, and it never exited 0 undisturbed", app.Name)
		}
	case v1alpha1.CleanupFailed:
		tries := min(int32(len(app.cleanups)), cleanup.Try-cleanup.LostTries)
		if was == "" && cleanup.BlockedSince == nil && tries < cmp.Or(app.Spec.Cleanup.MaxAttempts, defaultMaxAttempts) {
			c.fail(CleanupRunsOnceAndLast, "the clean-up of %s failed after %d pods on a node: %+v", app.Name, len(app.cleanups), *cleanup)
		}
	case v1alpha1.CleanupSkipped:
		if !c.endedByUser.Has(app.Namespace) {
			c.fail(CleanupRunsOnceAndLast, "%s skipped its clean-up: %s", app.Name, cleanup.Message)
		}
	default:
		c.checkNoCleanupIsOwed(app)
	}
}

// checkNoCleanupIsOwed wants an application that has run and ended to have a result of its clean-up.
func (c *Checker) checkNoCleanupIsOwed(app *application) {
	if app.Application == nil || app.Spec.Cleanup == nil || cleanupResult(app.Application) != "" || app.exists() && !app.Status.State.Final() {
		return
	}
	if app.Spec.Workload != nil && app.Status.Outcome == "" {
		return // It was deleted, which ends nothing.
	}
	stored := app.Status.Cleanup != nil || app.Status.StartTime != nil
	if !stored && len(app.started) == 0 {
		return
	}
	// A dead operator's create of a master may land after the application has ended.
	excuse := lateWrite
	if stored || slices.ContainsFunc(app.started, func(p *pod) bool { return p.Role == v1alpha1.RoleWorker || !c.isLate(p) }) {
		excuse = noExcuse
	}
	c.failUnless(excuse, CleanupRunsOnceAndLast, "%s ran, and ended with the clean-up %+v", app.Name, app.Status.Cleanup)
}
