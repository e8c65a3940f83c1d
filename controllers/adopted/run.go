// Package adopted follows one run of a workload that creates its own pods: what those pods and their
// controllers have done, and how the run ends. It is pure, and is told the time.
package adopted

import (
	"cmp"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Run is what has become of one workload's pods. The zero value has had none.
type Run struct {
	submitted, started time.Time
	// live counts the pods that have not stopped, bare those of them that have no controller, and bareMasters the masters among those.
	live, bare, bareMasters int
	idleSince               time.Time
	fromOutside             bool

	controllers controllers
	master      master
	// last is the exit of the latest pod to stop, and worst the gravest of any that nothing would replace.
	last, worst *v1alpha1.Exit
	// earlierMasters is the gravest exit of those that ended while another ran.
	earlierMasters *v1alpha1.Exit
	// failedTasks has the tasks whose latest try has failed.
	failedTasks map[string]*v1alpha1.Exit

	// ended has what a stored status has counted, and all that has happened since countedUntil.
	// Times are whole seconds, so the pods that are found stopped after a restart are also counted by themselves, in replayed.
	ended, replayed       v1alpha1.ContainerCounts
	countedUntil          time.Time
	preempted, rolledBack Disruptions
}

// master is a run's latest master.
type master struct {
	pod, node  string
	controller *controller
	// exit is set once it has stopped, unless a controller would replace it.
	exit *v1alpha1.Exit
}

// Disruptions counts the pods that Bobbin has deleted for one cause. The rest is about the latest.
type Disruptions struct {
	Count   int32
	Time    time.Time
	Message string
}

// Restore returns the run that an unfinished Application records. Its pods are then given to Add and Replay.
func Restore(app *v1alpha1.Application, now time.Time) *Run {
	status := &app.Status
	stored, counts := cmp.Or(status.Workload, &v1alpha1.WorkloadStatus{}), &status.Containers
	r := &Run{
		submitted: app.SubmitTime().Time, idleSince: now, fromOutside: stored.CreatedByProgram, last: stored.DecidingExit,
		ended:     v1alpha1.ContainerCounts{Succeeded: counts.Succeeded, Failed: counts.Failed, Released: counts.Released},
		preempted: Disruptions{Count: stored.Preempted}, rolledBack: Disruptions{Count: stored.RolledBack},
	}
	if len(stored.Controllers) == 0 && !r.fromOutside {
		r.worst = r.last
	}
	if status.StartTime != nil {
		r.started = status.StartTime.Time
	}
	if status.Usage != nil {
		r.countedUntil = status.Usage.Until.Time
	}
	for _, named := range stored.Controllers {
		r.controllers.ensure(app.Namespace, named)
	}
	if len(status.Attempts) > 0 && status.Attempts[0].Pod != "" {
		r.master = master{pod: status.Attempts[0].Pod, node: status.Attempts[0].Node}
		if app.Spec.Workload.Kind == "Pod" { // This stands only if the pod does not turn up.
			r.master.exit = deletion(r.master.pod, now)
		}
	}
	return r
}

// Add counts a pod that has not stopped. It returns the pod's controller, if the run must be told of its object from now on.
func (r *Run) Add(o *pod.Observation) (watch framework.Ref) {
	r.live++
	c := r.note(o)
	if c == nil {
		r.countBare(o, 1)
		return framework.Ref{}
	}
	if c.pods++; c.pods > 1 && !c.gone {
		return framework.Ref{}
	}
	return c.ref
}

func (r *Run) countBare(o *pod.Observation, change int) {
	if r.bare += change; o.Ownership.Role == v1alpha1.RoleMaster {
		r.bareMasters += change
	}
}

// note takes in what any version of a pod says of the run, and returns its controller or nil.
func (r *Run) note(o *pod.Observation) (c *controller) {
	if r.submitted.IsZero() || o.CreatedAt.Before(r.submitted) {
		r.submitted = o.CreatedAt
	}
	if r.fromOutside = r.fromOutside || o.Adoption.FromOutside; o.Adoption.Controller.Kind != "" {
		c = r.controllers.ensure(o.Namespace, o.Adoption.Controller)
	}
	if o.Ownership.Role == v1alpha1.RoleMaster && (o.Phase != facts.PodStopped || r.master.pod == "" || r.master.pod == o.Name) {
		r.master = master{pod: o.Name, controller: c}
	}
	r.Update(o)
	return c
}

// Update follows a pod that has been added.
func (r *Run) Update(o *pod.Observation) {
	if r.started.IsZero() && (o.Phase == facts.PodRunning || o.Exit != nil && o.Exit.Cause != v1alpha1.ExitRefused) {
		r.started = cmp.Or(o.AdmittedAt, o.CreatedAt)
	}
	if o.Name == r.master.pod {
		r.master.node = o.Node
	}
}

// Remove counts the end of a pod that has been added. If it has not stopped, it was deleted.
func (r *Run) Remove(o *pod.Observation, now time.Time) {
	if r.live--; r.live == 0 {
		r.idleSince = now
	}
	if o.Adoption.Controller.Kind == "" {
		r.countBare(o, -1)
	} else {
		r.controllers.ensure(o.Namespace, o.Adoption.Controller).pods--
	}
	r.Update(o)
	r.count(o, r.noteExit(o, now), now)
}

// Replay takes in a pod that had stopped before this leader began. It reports whether the stored status has yet to count it.
func (r *Run) Replay(o *pod.Observation, now time.Time) (uncounted bool) {
	r.note(o)
	exit := r.noteExit(o, now)
	if r.idleSince, uncounted = now, exit.Time.After(r.countedUntil); uncounted {
		r.count(o, exit, exit.Time.Time)
	}
	countExit(&r.replayed, o, exit)
	return uncounted
}

func (r *Run) noteExit(o *pod.Observation, now time.Time) *v1alpha1.Exit {
	exit := o.Exit
	if exit == nil {
		exit = deletion(o.Name, now)
	}
	if o.Ownership.Disrupted != facts.NotDisrupted && exit.Cause != v1alpha1.ExitSucceeded && exit.Cause != v1alpha1.ExitFailed {
		exit = &v1alpha1.Exit{Cause: v1alpha1.ExitPreempted, Pod: o.Name, Message: o.Adoption.Disruption, Time: exit.Time}
	}
	if r.last = exit; o.Adoption.Controller.Kind != "" {
		return exit
	}
	// The label bobbin.dev/application can give a run several masters. It goes on until the last has ended.
	switch isMaster := o.Ownership.Role == v1alpha1.RoleMaster; {
	case isMaster && r.bareMasters == 0 && r.master.controller == nil:
		r.master = master{pod: o.Name, node: cmp.Or(o.Node, r.master.node), exit: graver(exit, r.earlierMasters)}
	case isMaster:
		r.earlierMasters = graver(r.earlierMasters, exit)
	}
	switch task := o.Adoption.Task; {
	case !o.Adoption.FromOutside:
		r.worst = graver(r.worst, exit)
	case task != "" && exit.Cause == v1alpha1.ExitFailed:
		if r.failedTasks == nil {
			r.failedTasks = map[string]*v1alpha1.Exit{}
		}
		r.failedTasks[task] = exit
	default:
		delete(r.failedTasks, task)
	}
	return exit
}

// gravestExit returns the worst exit of a pod that nothing has replaced, or nil.
func (r *Run) gravestExit() *v1alpha1.Exit {
	if len(r.failedTasks) > 0 {
		return r.failedTasks[slices.Min(slices.Collect(maps.Keys(r.failedTasks)))]
	}
	return r.worst
}

func deletion(name string, at time.Time) *v1alpha1.Exit {
	return &v1alpha1.Exit{Cause: v1alpha1.ExitLost, Pod: name, Message: pod.Deleted, Time: metav1.NewTime(at).Rfc3339Copy()}
}

func (r *Run) count(o *pod.Observation, exit *v1alpha1.Exit, at time.Time) {
	if exit.Cause == v1alpha1.ExitPreempted {
		tally := &r.preempted
		if o.Ownership.Disrupted == facts.RolledBack {
			tally = &r.rolledBack
		}
		*tally = Disruptions{Count: tally.Count + 1, Time: at, Message: exit.Message}
	}
	countExit(&r.ended, o, exit)
}

func countExit(counts *v1alpha1.ContainerCounts, o *pod.Observation, exit *v1alpha1.Exit) {
	switch {
	case o.Ownership.Role == v1alpha1.RoleMaster:
	case exit.Cause == v1alpha1.ExitSucceeded:
		counts.Succeeded++
	case exit.Cause == v1alpha1.ExitFailed:
		counts.Failed++
	default:
		counts.Released++
	}
}

// SetOwner follows a version of a controller's object, which is its last if it is gone.
// It returns another object that the run must be told of from now on, if there is one.
func (r *Run) SetOwner(owner *framework.Owner, gone bool) (watch framework.Ref) {
	return r.controllers.observe(owner, gone)
}

// Watched returns the controllers whose objects the run must be told of.
func (r *Run) Watched() (refs []framework.Ref) {
	for _, c := range r.controllers.all {
		if c.ref.Kind != nil {
			refs = append(refs, c.ref)
		}
	}
	return refs
}

// Unstopped returns the objects that may still create pods for the run.
func (r *Run) Unstopped() (owners []*framework.Owner) {
	for _, c := range r.controllers.all {
		if c.status() != nil && !c.hasOutcome() && !c.gone {
			owners = append(owners, c.owner)
		}
	}
	return owners
}

// Submitted returns when the first pod was created.
func (r *Run) Submitted() time.Time { return r.submitted }

// Live counts the pods that have not stopped.
func (r *Run) Live() int { return r.live }

// Master returns the pod and the node of the latest master, as far as they are known, and whether it has ended for good.
func (r *Run) Master() (name, node string, ended bool) {
	return r.master.pod, r.master.node, r.master.exit != nil && r.bareMasters == 0
}

// Summary is what a status shows of a run, apart from its live pods.
type Summary struct {
	// Started is when a pod first ran, or zero.
	Started               time.Time
	MasterPod, MasterNode string
	Controllers           []v1alpha1.WorkloadController
	// Suspended names a controller that has been told to run no pods for now, if there is one.
	Suspended string
	// Ended counts the pods that have stopped.
	Ended                 v1alpha1.ContainerCounts
	Preempted, RolledBack Disruptions

	// FromOutside and DecidingExit are what a new leader needs to end it alike.
	FromOutside  bool
	DecidingExit *v1alpha1.Exit

	// Ending is nil while the run goes on. EndsAt, unless zero, is when it will end if no pod comes.
	Ending *Ending
	EndsAt time.Time
}

// Summary returns how the run stands.
func (r *Run) Summary(now time.Time) Summary {
	s := Summary{
		Started: r.started, MasterPod: r.master.pod, MasterNode: r.master.node, Controllers: r.controllers.list(),
		Ended: r.ended, Preempted: r.preempted, RolledBack: r.rolledBack,
	}
	s.Ended.Succeeded, s.Ended.Failed = max(s.Ended.Succeeded, r.replayed.Succeeded), max(s.Ended.Failed, r.replayed.Failed)
	if s.FromOutside = r.fromOutside; r.master.pod == "" && !r.controllers.some(func(c *controller) bool { return c.ref.Kind != nil }) {
		s.DecidingExit = cmp.Or(r.gravestExit(), r.last)
	}
	all := r.controllers.all
	if i := slices.IndexFunc(all, func(c *controller) bool { return c.runs() && c.owner.Status.Suspended }); i >= 0 {
		s.Suspended = all[i].ref.String()
	}
	// A Job's own counts outlast its pods. It also counts as failed those that someone else has deleted.
	if len(all) == 1 && r.master.pod == "" && r.worst == nil && all[0].status() != nil && all[0].status().Pods != nil {
		s.Ended.Succeeded, s.Ended.Failed = all[0].status().Pods.Succeeded, all[0].status().Pods.Failed
	}
	s.Ending, s.EndsAt = r.ending(now)
	return s
}
