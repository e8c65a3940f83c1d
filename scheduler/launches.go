package scheduler

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/diagnose"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// InFlight reports whether a grant's pod, or its binding, has yet to be seen.
func (s *Scheduler) InFlight(id facts.ContainerID) bool { return s.workloads.Launch(id) != nil }

// Ended reports whether a container whose launch is in flight has ended, so that its pod need not be created.
func (s *Scheduler) Ended(id facts.ContainerID) bool { return s.workloads.Launch(id).Unwanted() }

// Launched says that a grant's write succeeded, or may have. If it is not seen in time, a plan lists it as unconfirmed.
func (s *Scheduler) Launched(id facts.ContainerID) { s.workloads.Launch(id).Stored() }

// LaunchFailed says that a grant certainly came to nothing. It is ignored if the launch has been seen.
func (s *Scheduler) LaunchFailed(id facts.ContainerID, failure facts.LaunchFailure) {
	s.workloads.Launch(id).Fail(failure)
}

// Written takes the API server's final answer to a write of a plan.
func (s *Scheduler) Written(write plans.Write, result facts.WriteResult) {
	s.workloads.Claims().Written(write.ID, result)
}

// CreateUnbound turns a grant whose pod has not been created into one that is launched in two writes.
func (s *Scheduler) CreateUnbound(id facts.ContainerID) { s.workloads.Launch(id).Unbind() }

// ExpectLateCreate says that a create for a grant may land until some time, even if another has already.
func (s *Scheduler) ExpectLateCreate(id facts.ContainerID, until time.Time) {
	s.workloads.ExpectLateCreate(id, until)
}

// RejectPlacement checks a pod, as admission stored it, against the grant that it was created for. If the
// pod cannot run on the grant's node, or asks for more than its template did, it reports true and has the pod replaced.
func (s *Scheduler) RejectPlacement(grant plans.Grant, template, stored *node.Constraints) bool {
	if n := s.cluster.Node(grant.Node); template.Foresees(stored) && stored.Delegated() == "" && (!n.Present() || stored.Selects(n.Info())) {
		return false
	}
	s.workloads.ReplaceMisplaced(grant.Container)
	return true
}

// Throttle stops or resumes grants in a namespace whose writes are slow. While they are stopped,
// its asks let others pass, and take no resources that they could not use soon.
func (s *Scheduler) Throttle(namespace string, throttled bool) {
	s.workloads.Throttle(namespace, throttled)
}

// Annotations returns what a pod should say now, or false if that no longer matters. Call it just
// before each write, and make one write to a pod at a time: then no retry can undo a later decision.
func (s *Scheduler) Annotations(uid types.UID) (plans.Annotations, bool) {
	return s.workloads.Annotations(uid)
}

// CheckResize returns why a pod may not grow in place to a size, or "" if it may. It changes nothing.
// It fails if the pod has not been charged to a queue yet.
func (s *Scheduler) CheckResize(uid types.UID, size resource.Vector) (refusal string, err error) {
	c := s.workloads.ContainerOf(uid)
	refusal, limit, err := workload.CheckResize(c, size)
	if limit.Blocks() {
		refusal = diagnose.Resize(&limit, c.Ask().Application().Account().User().Name())
	}
	return refusal, err
}

// ReserveResize charges a pod a size that CheckResize has just allowed. The charge ends when the
// pod is seen to have that size, or at the deadline, since the request may yet fail after admission.
func (s *Scheduler) ReserveResize(uid types.UID, size resource.Vector, deadline time.Time) {
	s.workloads.ReserveResize(uid, size, deadline)
}
