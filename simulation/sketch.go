package simulation

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// sketches are workers that have no pod object. Making, storing and reading a pod costs several
// times what scheduling it does, so only one is made for each ask, and the model is told of copies.
type sketches struct {
	originals map[scheduler.AskID]*original
	running   map[types.UID]*sketch
	serial    int64
}

// original is what an ask's pods have in common, for as long as any of them runs.
type original struct {
	pod.Observation
	duration func(index int32) time.Duration
	copies   int
}

type sketch struct {
	pod.Observation
	claim    scheduler.Claim
	original *original
}

// sketch carries out a grant without a pod object, if that is allowed and it is a plain worker's.
func (o *operator) sketch(grant scheduler.Grant) bool {
	if o.config.Sketch == nil || grant.Role != v1alpha1.RoleWorker || grant.Route != scheduler.Direct || grant.Pod != nil {
		return false
	}
	from := o.sketches.originals[grant.Container.Ask]
	if from == nil {
		launch := o.model.LaunchOf(grant)
		manifest, err := launch.Manifest("")
		if err != nil {
			return false
		}
		defaultRequests(manifest.Pod)
		manifest.Pod.Status.Phase = corev1.PodRunning
		from = &original{Observation: *pod.Observe(manifest.Pod), duration: o.config.Sketch(manifest.Pod)}
		o.sketches.originals[grant.Container.Ask] = from
	}
	from.copies++
	o.sketches.serial++
	s := &sketch{Observation: from.Observation, claim: *from.Claim, original: from}
	s.Name = "worker-" + strconv.FormatInt(o.sketches.serial, 10)
	s.UID, s.Node, s.CreatedAt, s.TakenAt, s.Claim = types.UID(s.Name), grant.Node, o.now, o.now, &s.claim
	s.claim.Container, s.claim.Failures = grant.Container, grant.Failures
	o.sketches.running[s.UID] = s
	o.see(&s.Observation, false)
	o.After(from.duration(grant.Container.Index), func() { o.erase(s, v1alpha1.ExitSucceeded) })
	return true
}

// erase ends a sketch, unless it has ended.
func (o *operator) erase(s *sketch, cause v1alpha1.ExitCause) {
	if s.Phase == scheduler.Stopped {
		return
	}
	delete(o.sketches.running, s.UID)
	if s.original.copies--; s.original.copies == 0 {
		delete(o.sketches.originals, s.claim.Container.Ask)
	}
	s.Phase, s.Exit = scheduler.Stopped, &v1alpha1.Exit{Cause: cause}
	o.see(&s.Observation, true)
	o.heard()
	if app, _ := o.model.Concerns(scheduler.Change{App: s.claim.App}); cause != v1alpha1.ExitSucceeded && app.Name != "" {
		o.dispatch(app) // It may have to restart.
	}
}
