package adopted

import (
	"slices"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// Linger is how long a run lasts without a pod, if nothing says whether another will come.
const Linger = time.Minute

// Ending is how a run ended.
type Ending struct {
	Outcome v1alpha1.ApplicationState
	Reason  v1alpha1.Reason
	Message string
}

var completed = &Ending{Outcome: v1alpha1.ApplicationSucceeded, Reason: v1alpha1.ReasonCompleted}

// ending asks the master, then the controllers, and last the pods. Without an ending it may return when to ask again.
func (r *Run) ending(now time.Time) (*Ending, time.Time) {
	declared, lingersUntil := r.controllers.ending(), r.idleSince.Add(Linger)
	switch m := &r.master; {
	case m.exit != nil && r.bareMasters == 0:
		return endingByExit(m.exit, v1alpha1.ReasonMasterFailed, v1alpha1.ReasonMasterLost), time.Time{}
	case m.controller != nil && m.controller.hasOutcome():
		return m.controller.ending(), time.Time{}
	case r.controllers.some((*controller).runs):
		return nil, time.Time{}
	case r.live > 0:
		// A controller may leave pods running after its outcome, as Kubeflow's and KubeRay do.
		if declared == nil || r.bare > 0 || r.controllers.some(func(c *controller) bool { return c.pods > 0 && !c.hasOutcome() && !c.yields() }) {
			return nil, time.Time{}
		}
	case (r.fromOutside || r.controllers.some((*controller).silent)) && now.Before(lingersUntil):
		return nil, lingersUntil
	}
	if worst := r.gravestExit(); worst != nil {
		declared = gravest(declared, endingByExit(worst, v1alpha1.ReasonContainerFailed, v1alpha1.ReasonContainerLost))
	}
	switch {
	case declared != nil:
		return declared, time.Time{}
	case r.last == nil:
		return &Ending{v1alpha1.ApplicationKilled, v1alpha1.ReasonDeleted, "Its pods were deleted while Bobbin was down, so it has no other outcome."}, time.Time{}
	case r.fromOutside && outcomeOf(r.last) == v1alpha1.ApplicationKilled:
		// A Spark driver deletes its executors however the job went. YARN reports a driver outside the cluster in the same way.
		return &Ending{v1alpha1.ApplicationSucceeded, v1alpha1.ReasonCompleted, "It has no pod left. Only the program that created them knows the result."}, time.Time{}
	}
	return endingByExit(r.last, v1alpha1.ReasonContainerFailed, v1alpha1.ReasonContainerLost), time.Time{}
}

// outcomeOf never calls the cluster's doing a failure.
func outcomeOf(exit *v1alpha1.Exit) v1alpha1.ApplicationState {
	switch exit.Cause {
	case v1alpha1.ExitSucceeded:
		return v1alpha1.ApplicationSucceeded
	case v1alpha1.ExitFailed:
		return v1alpha1.ApplicationFailed
	}
	return v1alpha1.ApplicationKilled
}

func endingByExit(exit *v1alpha1.Exit, failed, lost v1alpha1.Reason) *Ending {
	outcome, subject := outcomeOf(exit), "Pod "+exit.Pod
	switch {
	case outcome == v1alpha1.ApplicationSucceeded:
		return completed
	case outcome == v1alpha1.ApplicationFailed:
		return &Ending{outcome, failed, subject + " failed: " + exit.Message}
	case exit.Cause == v1alpha1.ExitPreempted:
		return &Ending{outcome, v1alpha1.ReasonPreempted, subject + " was deleted by Bobbin, and nothing has created it again: " + exit.Message}
	case exit.Message == pod.Deleted:
		return &Ending{outcome, v1alpha1.ReasonDeleted, subject + " was deleted."}
	}
	return &Ending{outcome, lost, subject + " was lost: " + exit.Message}
}

func gravity(outcome v1alpha1.ApplicationState) int {
	return slices.Index([]v1alpha1.ApplicationState{v1alpha1.ApplicationSucceeded, v1alpha1.ApplicationKilled, v1alpha1.ApplicationFailed}, outcome)
}

// gravest returns the first of two endings unless the second is worse. Either may be nil.
func gravest(a, b *Ending) *Ending {
	if a == nil || b != nil && gravity(b.Outcome) > gravity(a.Outcome) {
		return b
	}
	return a
}

// graver is gravest for exits.
func graver(a, b *v1alpha1.Exit) *v1alpha1.Exit {
	if a == nil || b != nil && gravity(outcomeOf(b)) > gravity(outcomeOf(a)) {
		return b
	}
	return a
}
