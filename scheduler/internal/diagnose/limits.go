package diagnose

import (
	"fmt"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// figures is a violation's numbers as text.
type figures struct{ queue, taken, wanted, bound, kept string }

func figuresOf(v *quota.Violation) figures {
	amount := func(n int64) string { return resource.Format(v.Resource, max(n, 0)) }
	return figures{v.Queue.Name(), amount(v.Taken), amount(v.Wanted), amount(v.Bound), amount(v.Kept)}
}

// Entry puts into words a limit that keeps a user's application from entering a queue, from moving there, or from starting.
func Entry(v *quota.Violation, user string) *reports.Wait {
	const untilEnd = ". It goes on when one of them ends, or the limit is raised"
	f := figuresOf(v)
	switch v.Kind {
	case quota.RunningApplications:
		return reports.Waitf(v1alpha1.ReasonRunningLimit, "queue %s runs %s, and its maxRunningApplications is %d"+untilEnd, f.queue, reports.Plural(int(v.Taken), "application"), v.Bound)
	case quota.RunningApplicationsPerUser:
		return reports.Waitf(v1alpha1.ReasonRunningLimit, "user %q runs %s in queue %s, whose maxRunningApplicationsPerUser is %d"+untilEnd,
			user, reports.Plural(int(v.Taken), "application"), f.queue, v.Bound)
	case quota.WaitingApplications:
		return reports.Waitf(v1alpha1.ReasonTooManyWaiting, "queue %s has %d waiting applications, and its maxWaitingApplications is %d", f.queue, v.Taken, v.Bound)
	case quota.WaitingApplicationsPerUser:
		return reports.Waitf(v1alpha1.ReasonTooManyWaiting, "user %q has %d waiting applications in queue %s, whose maxWaitingApplicationsPerUser is %d", user, v.Taken, f.queue, v.Bound)
	}
	reason, holder := v1alpha1.ReasonQueueLimit, "queue "+f.queue
	if v.Kind == quota.UserLimit {
		reason, holder = v1alpha1.ReasonUserLimit, fmt.Sprintf("user %q in %s", user, holder)
	}
	return reports.Waitf(reason, "%s holds %s of its limit of %s %s, and the application would bring %s. It moves when there is room for that, or the limit is raised",
		holder, f.taken, f.bound, v.Resource, f.wanted)
}

func (p *Partition) limitWait(unit *workload.Unit, v *quota.Violation) *reports.Wait {
	wait := p.describeLimit(unit, v)
	if v.Partial {
		wait.Message += " These figures leave out the nodes whose taints it does not tolerate."
	}
	return wait
}

func (p *Partition) describeLimit(unit *workload.Unit, v *quota.Violation) *reports.Wait {
	app, f := unit.Lead.Application(), figuresOf(v)
	user, usage := app.Account().User().Name(), v.Queue.In(app.Leaf().Partition())
	switch v.Kind {
	case quota.RunningApplications, quota.RunningApplicationsPerUser:
		return Entry(v, user)
	case quota.UnboundPods:
		return reports.Waitf(v1alpha1.ReasonPodPending, "%d of the application's pods are with a kube-scheduler already, which is the most at once", v.Taken)
	case quota.RepeatedPreemption:
		return reports.Waitf(v1alpha1.ReasonBackOff, "the gang has been preempted %d times, and backs off until %s so as not to lose more work. "+
			"To let it finish, give queue %s a minRunSeconds that is as long as it runs or, against other queues, a guarantee that covers it", v.Taken, clockTime(unit.Lead.BackingOffUntil()), f.queue)
	case quota.UncountedDevices:
		return reports.Waitf(v1alpha1.ReasonUncountedDevices, "queue %s limits devices, and the claim on device class %q cannot be counted. Give it an exact count, and map the class to a resource in root's deviceClasses",
			f.queue, unit.UncountedClass())
	case quota.QueueMasterShare:
		return reports.Waitf(v1alpha1.ReasonMasterShare, "masters in queue %s hold %s %s, and this one needs %s. Its maxMasterShare of %s allows them %s, so it starts when another application ends",
			f.queue, f.taken, v.Resource, f.wanted, usage.Policy().MaxMasterShare, f.bound)
	case quota.UserMasterShare:
		return reports.Waitf(v1alpha1.ReasonMasterShare, "the masters of user %q in queue %s hold %s %s, and this one needs %s. The user's part of maxMasterShare is %s, so it starts when another of their applications ends",
			user, f.queue, f.taken, v.Resource, f.wanted, f.bound)
	case quota.RoomForWorkers:
		return reports.Waitf(v1alpha1.ReasonMasterShare, "masters in queue %s hold %s %s, and this one needs %s. More than %s would leave their workers no room, so it starts when another application ends",
			f.queue, f.taken, v.Resource, f.wanted, f.bound)
	}

	const untilQuota = ". It starts when room is freed there, or maxCapacity is raised"
	needs := "the next container needs " + f.wanted
	if unit.Count > 1 {
		needs = fmt.Sprintf("the gang of %d needs %s", unit.Count, f.wanted)
	}
	switch {
	case v.Kind == quota.UserLimit:
		return reports.Waitf(v1alpha1.ReasonUserLimit, "user %q holds %s %s in queue %s, where userLimitFactor allows them %s, and %s. It starts when the user frees room there, or userLimitFactor is raised",
			user, f.taken, v.Resource, f.queue, f.bound, needs)
	case v.Wanted > v.Bound:
		return reports.Waitf(v1alpha1.ReasonNeverFits, "queue %s is limited to %s %s, and %s. Raise its maxCapacity, add nodes or ask for less", f.queue, f.bound, v.Resource, needs)
	case v.Kept > 0:
		return reports.Waitf(v1alpha1.ReasonQueueLimit, "queue %s holds %s of its limit of %s %s, and the rest is kept for a request ahead in line that needs %s"+untilQuota,
			f.queue, f.taken, f.bound, v.Resource, f.kept)
	}
	if holder, most := usage.LargestHolder(v.Resource); most > 0 {
		needs += fmt.Sprintf(". %s holds %s of that", holder, resource.Format(v.Resource, most))
	}
	return reports.Waitf(v1alpha1.ReasonQueueLimit, "queue %s holds %s of its limit of %s %s, and %s%s"+untilQuota, f.queue, f.taken, f.bound, v.Resource, needs, p.position(unit.Lead))
}

// Resize puts into words the limit that a resize of one of a user's pods would pass.
func Resize(v *quota.Violation, user string) string {
	f := figuresOf(v)
	limit := fmt.Sprintf("queue %s holds %s of its limit of %s", f.queue, f.taken, f.bound)
	switch {
	case v.Kind == quota.UserLimit:
		limit = fmt.Sprintf("user %q holds %s in queue %s, where userLimitFactor allows them %s", user, f.taken, f.queue, f.bound)
	case v.Kind == quota.UserMasterShare:
		limit = fmt.Sprintf("the masters of user %q hold %s in queue %s, where their part of maxMasterShare is %s", user, f.taken, f.queue, f.bound)
	case v.Kind != quota.QueueLimit:
		limit = fmt.Sprintf("masters hold %s in queue %s, which allows them %s so that their workers have room", f.taken, f.queue, f.bound)
	case v.Kept > 0:
		limit += ", and the rest is kept for a waiting request that needs " + f.kept
	}
	return fmt.Sprintf("the resize needs %s more %s, and %s", f.wanted, v.Resource, limit)
}
