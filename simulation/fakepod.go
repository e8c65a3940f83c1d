package simulation

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// fakePods are workers that have no pod object. Making, storing and reading a pod costs several
// times what scheduling it does, so only one is made for each ask, and the model is told of copies.
type fakePods struct {
	templates map[facts.AskID]*fakeTemplate
	running   map[types.UID]*fakePod
	serial    int64
}

// fakeTemplate is what an ask's pods have in common, for as long as any of them runs.
type fakeTemplate struct {
	pod.Observation
	duration func(index int32) time.Duration
	copies   int
}

type fakePod struct {
	pod.Observation
	claim    facts.Ownership
	template *fakeTemplate
}

// startFake carries out a grant without a pod object, if it is a plain worker's.
func (o *operator) startFake(grant plans.Grant) bool {
	if grant.Role != v1alpha1.RoleWorker || grant.Route != plans.Direct || grant.Pod != nil || grant.Unbound {
		return false
	}
	from := o.fakes.templates[grant.Container.Ask]
	if from == nil {
		launch := o.model.LaunchOf(grant)
		manifest, err := launch.Manifest("")
		if err != nil {
			return false
		}
		pod.DefaultRequests(manifest.Pod)
		manifest.Pod.Status.Phase = corev1.PodRunning
		from = &fakeTemplate{Observation: *pod.Observe(manifest.Pod), duration: o.config.FakePod(manifest.Pod)}
		o.fakes.templates[grant.Container.Ask] = from
	}
	from.copies++
	o.fakes.serial++
	f := &fakePod{Observation: from.Observation, claim: *from.Ownership, template: from}
	f.Name = "worker-" + strconv.FormatInt(o.fakes.serial, 10)
	f.UID, f.Node, f.CreatedAt, f.AdmittedAt, f.Ownership = types.UID(f.Name), grant.Node, o.now, o.now, &f.claim
	f.claim.Container, f.claim.Failures = grant.Container, grant.Failures
	o.fakes.running[f.UID] = f
	o.observeFake(f, false)
	o.After(from.duration(grant.Container.Index), func() { o.finishFake(f, v1alpha1.ExitSucceeded) })
	return true
}

// finishFake ends a fake pod, unless it has ended.
func (o *operator) finishFake(f *fakePod, cause v1alpha1.ExitCause) {
	if f.Phase == facts.PodStopped {
		return
	}
	delete(o.fakes.running, f.UID)
	if f.template.copies--; f.template.copies == 0 {
		delete(o.fakes.templates, f.claim.Container.Ask)
	}
	f.Phase, f.Exit = facts.PodStopped, &v1alpha1.Exit{Cause: cause}
	o.observeFake(f, true)
	o.delegate.retryUnschedulable()
}

// releaseFake ends a pod if it is a fake one.
func (o *operator) releaseFake(release plans.Release) bool {
	f := o.fakes.running[release.Pod.UID]
	if f == nil {
		return false
	}
	o.finishFake(f, v1alpha1.ExitLost)
	if app, _, _ := o.model.Concerns(plans.Change{App: f.claim.App}); app.Name != "" {
		o.reconciles.add(app) // It may have to restart.
	}
	return true
}

// annotateFake gives a pod its notice of preemption, if it is a fake one.
func (o *operator) annotateFake(uid types.UID) bool {
	f := o.fakes.running[uid]
	if f == nil {
		return false
	}
	wanted, _ := o.model.Scheduler.Annotations(uid)
	claim := *f.Ownership // The scheduler still has the earlier one.
	claim.PreemptAt, f.Ownership = wanted.PreemptAt, &claim
	o.observeFake(f, false)
	return true
}

// observeFake goes to the model directly, since fake pods start and stop while the engine plans under its lock.
func (o *operator) observeFake(f *fakePod, gone bool) {
	if gone {
		o.Model().Remove(&f.Observation)
	} else {
		o.Model().Set(&f.Observation)
	}
	o.planLoop.wake()
	o.seen(&f.Observation, gone)
}

// reconcileFinished reconciles at once an application whose last live worker has ended.
func (o *operator) reconcileFinished(changes []plans.Change) {
	for _, change := range changes {
		if app, allocation, _ := o.model.Concerns(change); change.Outcome && app.Name != "" && allocation.Name != "" {
			if report, _ := o.model.Scheduler.ReportApplication(change.App); report.Live == report.LiveMasters {
				o.reconciles.add(allocation)
				o.reconciles.add(app)
			}
		}
	}
}
