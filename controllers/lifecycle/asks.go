package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// launchWithoutFinalizer is the most containers that may start before their application has its
// finalizer. Their creates are over in a moment, and one more write would slow them by a large part.
const launchWithoutFinalizer = 16

// mode returns the mode of the current attempt's asks.
func mode(app *v1alpha1.Application) facts.Mode {
	switch {
	case app.Status.Outcome != "":
		return facts.Closed
	case Restored(app), app.DeletionTimestamp != nil, app.Spec.DesiredState == v1alpha1.ApplicationKilled,
		CurrentAttempt(&app.Status).State == v1alpha1.AttemptBackOff, awaitsFinalizer(app):
		return facts.Frozen
	}
	return facts.Open
}

// awaitsFinalizer reports whether an application must get its finalizer before any pod.
func awaitsFinalizer(app *v1alpha1.Application) bool {
	if slices.Contains(app.Finalizers, v1alpha1.Finalizer) {
		return false
	}
	var containers int32
	for _, request := range app.Spec.Requests {
		containers += request.Count
	}
	return app.Spec.Cleanup != nil || containers > launchWithoutFinalizer || (app.Spec.Master != nil && len(app.Spec.Requests) > 0)
}

// AdmitsExternalMaster reports whether an application has an external master that may start. Once one
// has, a clean-up is owed, which only the finalizer keeps a deletion from skipping.
func AdmitsExternalMaster(app *v1alpha1.Application) bool {
	return app.Spec.ExternalMaster() != nil && !Restored(app) && (app.Status.StartTime != nil || app.Spec.Cleanup == nil || !awaitsFinalizer(app))
}

// ControlAsk returns the ask for one attempt's master or one try's clean-up, closed and without a shape.
// Unlike a worker's ask, a control ask has no ContainerAllocation.
func ControlAsk(app *v1alpha1.Application, role v1alpha1.Role, number int32) facts.Ask {
	id := pod.AppID(app.Namespace, app.UID)
	return facts.Ask{
		ID: pod.ControlAskID(id, role, number), App: id, Role: role, Mode: facts.Closed, Created: app.CreationTimestamp.Time,
		Count: 1, MaxFailures: 1, StartTimeout: seconds(cmp.Or(app.Spec.StartTimeoutSeconds, defaultStartSeconds)),
		StartTimeoutCountsInit: app.Spec.StartTimeoutSeconds > 0,
	}
}

// MasterAsk returns the ask for the current attempt's master. cleanup is the shape of the
// application's clean-up, if it has one.
func MasterAsk(app *v1alpha1.Application, master, cleanup *facts.Shape) facts.Ask {
	attempt := CurrentAttempt(&app.Status)
	ask := ControlAsk(app, v1alpha1.RoleMaster, attempt.Number)
	ask.Mode, ask.Shape = mode(app), master
	if attempt.State == v1alpha1.AttemptRunning {
		ask.Stored.Running = indexes.Of(0)
	}
	for _, earlier := range app.Status.Attempts {
		if earlier.Reason == v1alpha1.ReasonMasterFailed && earlier.Node != "" {
			ask.AvoidNodes = append(ask.AvoidNodes, earlier.Node)
		}
	}
	ask.CleanupHold = CleanupHold(app, cleanup)
	return ask
}

// CleanupHold returns what the application's master keeps for a clean-up of a shape, or nil. That
// is kept during every attempt, since only an attempt's end shows whether it was the last.
func CleanupHold(app *v1alpha1.Application, cleanup *facts.Shape) *facts.CleanupHold {
	switch owed := app.Status.Cleanup; {
	case cleanup == nil:
	case app.Status.Outcome == "":
		return &facts.CleanupHold{Shape: cleanup}
	case owed != nil && !CleanupTable.Ended(owed.State) && (owed.Node != "" || owed.Try == 0):
		return &facts.CleanupHold{Shape: cleanup, Node: owed.Node}
	}
	return nil
}

// Outlived reports whether a pod that the master of an attempt has created is no longer wanted.
func Outlived(app *v1alpha1.Application, attempt int32) bool {
	return app.Status.Outcome != "" || attempt < CurrentAttempt(&app.Status).Number && !app.Spec.KeepsContainers()
}

// CleanupAsk returns the ask for the current try of the clean-up, if there has been one.
func CleanupAsk(app *v1alpha1.Application, shape *facts.Shape) (facts.Ask, bool) {
	cleanup := app.Status.Cleanup
	if cleanup == nil || cleanup.Try == 0 {
		return facts.Ask{}, false
	}
	ask := ControlAsk(app, v1alpha1.RoleCleanup, cleanup.Try)
	ask.Shape = shape
	if cleanup.State == v1alpha1.CleanupRunning {
		ask.Mode = facts.Open
	}
	return ask, true
}

// AllocationState is the state of an allocation relative to the application that it names.
type AllocationState struct {
	// Request is nil if the scheduler should not be told of the allocation.
	Request *v1alpha1.Request
	// Current says that it belongs to the application's current attempt.
	Current bool
	Mode    facts.Mode
	// Suspended says that the cluster ended its attempt. Its containers are stopped, and its record
	// of what has succeeded waits for the next attempt to take it over.
	Suspended bool
	// Refusal says why it is granted nothing, if the cause lies in the allocation or its application.
	Refusal *reports.Wait
}

// StateOf returns the state of an allocation. app is nil if no application has the name that it gives.
func StateOf(app *v1alpha1.Application, allocation *v1alpha1.ContainerAllocation) AllocationState {
	ref := allocation.Spec.Application
	s := AllocationState{Mode: facts.Closed}
	refuse := func(reason v1alpha1.Reason, message string) AllocationState {
		s.Refusal = &reports.Wait{Reason: reason, Message: message, Final: s.Mode == facts.Closed}
		return s
	}
	switch {
	case app == nil:
		s.Mode = facts.Frozen
		return refuse(v1alpha1.ReasonInvalidAsk, fmt.Sprintf("There is no application %s in this namespace.", ref.Name))
	case app.UID != ref.UID:
		return refuse(v1alpha1.ReasonStaleAttempt, fmt.Sprintf("The ask is from another run of %s: its UID is now %s.", ref.Name, app.UID))
	}
	if s.Request = app.Spec.Request(allocation.Spec.Request); s.Request == nil {
		return refuse(v1alpha1.ReasonInvalidAsk, fmt.Sprintf("Application %s has no request named %q.", ref.Name, allocation.Spec.Request))
	}
	// An allocation that is being deleted counts as missing. Otherwise it would have nothing left to run, and look finished.
	if allocation.DeletionTimestamp != nil {
		return refuse(v1alpha1.ReasonAllocationDeleted, "The allocation is being deleted.")
	}

	attempt := CurrentAttempt(&app.Status).Number
	s.Current = ref.Attempt == attempt
	switch {
	case app.Status.Outcome != "":
	case ref.Attempt >= attempt || kept(app, s.Request):
		s.Mode = facts.Frozen
	case followsLoss(&app.Status):
		s.Mode, s.Suspended = facts.Frozen, true
	}
	switch _, badRelease := releaseOf(allocation); {
	case !s.Current:
		return refuse(v1alpha1.ReasonStaleAttempt, fmt.Sprintf("The ask is from attempt %d, and the current attempt is %d.", ref.Attempt, attempt))
	case app.Status.Outcome != "":
		return refuse(v1alpha1.ReasonApplicationEnded, fmt.Sprintf("Application %s has ended as %s.", ref.Name, app.Status.Outcome))
	case badRelease != nil:
		return refuse(v1alpha1.ReasonInvalidAsk, fmt.Sprintf("spec.release: %v.", badRelease))
	}
	s.Mode = mode(app)
	return s
}

// MaxReleasedRanges bounds what spec.release has ever named, since the status must hold all of it.
const MaxReleasedRanges = 10_000

// releaseOf returns the indexes that an allocation hands back, or none and why not.
func releaseOf(allocation *v1alpha1.ContainerAllocation) (indexes.Set, error) {
	release, err := indexes.Parse(allocation.Spec.Release)
	if err != nil || release.Empty() {
		return indexes.Set{}, err
	}
	if ranges := release.Union(storedSet(allocation.Status.Indexes.Released)).Ranges(); ranges > MaxReleasedRanges {
		return indexes.Set{}, fmt.Errorf("with what was released before it makes %d ranges, and the limit is %d", ranges, MaxReleasedRanges)
	}
	return release, nil
}

// WorkerAskID identifies an allocation to the scheduler. Each reset makes it another ask, so that the
// failed pods that stay for their logs do not count against it again.
func WorkerAskID(allocation *v1alpha1.ContainerAllocation) facts.AskID {
	id := pod.AskID(allocation.Namespace, allocation.UID)
	if resets := allocation.Status.Resets; resets > 0 {
		return facts.AskID(fmt.Sprintf("%s.%d", id, resets))
	}
	return id
}

// WorkerAsk returns the ask of an allocation whose state has a request.
func WorkerAsk(app *v1alpha1.Application, allocation *v1alpha1.ContainerAllocation, state AllocationState, shape *facts.Shape) facts.Ask {
	spec, request := &allocation.Spec, state.Request
	release, _ := releaseOf(allocation) // The state reports a fault.
	ask := facts.Ask{
		ID:           WorkerAskID(allocation),
		App:          pod.AppID(app.Namespace, app.UID),
		Role:         v1alpha1.RoleWorker,
		Mode:         state.Mode,
		Created:      allocation.CreationTimestamp.Time,
		Shape:        shape,
		Count:        spec.Count,
		Release:      release,
		AfterMaster:  app.Spec.MasterTemplate() != nil,
		Locality:     cmp.Or(spec.Locality, request.Locality),
		MaxFailures:  cmp.Or(request.MaxAttempts, defaultContainerAttempts),
		Replace:      true,
		StartTimeout: seconds(cmp.Or(app.Spec.StartTimeoutSeconds, defaultStartSeconds)),
		Stored:       storedProgress(&allocation.Status),
		StoredExits:  allocation.Status.RecentExits,

		StartTimeoutCountsInit: app.Spec.StartTimeoutSeconds > 0,
	}
	if state.Suspended {
		ask.Count = 0 // Unlike a closed ask, this keeps finished pods until their outcomes are stored.
	}
	if request.OnFailure == v1alpha1.RestartApplication {
		ask.MaxFailures, ask.Replace = 1, false
	}
	if request.IsGang() {
		ask.Gang, ask.Topology = facts.Gang{Name: string(allocation.UID), Min: request.GangSize(spec.Count)}, facts.TopologyOf(request.Topology)
	}
	for _, item := range spec.Items {
		if item.Locality == nil {
			continue
		}
		if ask.Items == nil {
			ask.Items = map[int32]*v1alpha1.Locality{}
		}
		ask.Items[item.Index] = item.Locality
	}
	return ask
}

// Superseded reports whether a master or clean-up of that number belongs to an application's past.
func Superseded(app *v1alpha1.Application, role v1alpha1.Role, number int32) bool {
	if role == v1alpha1.RoleMaster {
		return number < CurrentAttempt(&app.Status).Number
	}
	return app.Status.Cleanup != nil && number < app.Status.Cleanup.Try
}
