package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
	"github.com/bobbin-dev/bobbin/simulation"
)

// player is one run of a scenario.
type player struct {
	*simulation.Cluster
	*scenario
	meter    *meter
	duration span
	// masters holds each application's latest master.
	masters map[types.UID]types.UID
	// ran holds how long the jobs of a trace run.
	ran map[types.NamespacedName]time.Duration
	// asking names the applications that have allocations besides those of their requests.
	asking sets.Set[types.NamespacedName]

	// firstCreated is the earliest creationTimestamp in the manifests, which arrivals count from.
	firstCreated time.Time
	// arriving counts the objects yet to come, and unfinished holds the work that has come and not ended.
	arriving   int
	unfinished sets.Set[types.UID]
	problems   []Problem
	errs       []error
}

// replay runs a scenario to its end, or to the horizon. It calls ended for each Application that does.
func replay(ctx context.Context, s *scenario, duration span, horizon time.Duration, ended func()) (Run, error) {
	p := &player{
		scenario: s, duration: duration, masters: map[types.UID]types.UID{}, ran: map[types.NamespacedName]time.Duration{},
		asking: sets.New[types.NamespacedName](), unfinished: sets.New[types.UID](),
	}
	p.meter = newMeter(p)
	options := scheduler.DefaultOptions()
	options.MaxSurfaced, options.KeepFinishedPerApp, options.KeepFinished = 0, 0, 0
	p.Cluster = simulation.New(simulation.Config{
		Start: s.start, Scheduling: options, Script: p.script, FakePod: p.durations, LaunchConcurrency: 171,
		// Nobody reads a worker's progress here, and each status costs as much as several containers.
		OutcomeDelay: time.Minute, ProgressDelay: 5 * time.Minute,
		Hooks: simulation.Hooks{Planned: p.meter.planned, Seen: p.meter.seen},
	})
	p.follow(ended)
	p.meter.lives.follow()
	p.playMasters()
	p.load()
	p.loadTrace()
	p.loadPodList(ended)
	p.AdvanceTo(s.start)
	p.Start(simulation.KindQueue, simulation.NoFault)
	p.Run(s.start.Add(horizon), func() bool {
		return p.arriving == 0 && (len(p.unfinished) == 0 || len(s.listed) > 0) || ctx.Err() != nil
	})
	if err := errors.Join(append(p.errs, ctx.Err())...); err != nil {
		return Run{}, err
	}
	return p.result(), nil
}

// follow keeps track of what has yet to end.
func (p *player) follow(ended func()) {
	p.Applications.Watch(func(change simulation.Change[*v1alpha1.Application]) {
		app := change.After
		// A workload is over with its pods, unless a clean-up follows. It is a problem only if Bobbin kills it.
		if app.Spec.Workload != nil && app.Spec.Cleanup == nil && !lifecycle.KilledByBobbin(&app.Status) {
			return
		}
		if !app.Status.State.Final() && !change.Gone {
			p.unfinished.Insert(app.UID)
			return
		}
		if !p.unfinished.Has(app.UID) {
			return
		}
		if ended(); app.Status.State != v1alpha1.ApplicationSucceeded {
			p.problems = append(p.problems, problemOf(app, &app.Status))
		}
		p.unfinished.Delete(app.UID)
	})
	p.Pods.Watch(func(change simulation.Change[*corev1.Pod]) {
		switch after := change.After; {
		case after.Labels[v1alpha1.LabelApplicationUID] != "":
		case change.Gone || simulation.Stopped(after):
			p.unfinished.Delete(after.UID)
		case change.Before == nil:
			if _, adopted := pod.GroupOf(after); adopted {
				p.unfinished.Insert(after.UID)
			}
		}
	})
}

// load has every object created when it arrives.
func (p *player) load() {
	for _, e := range p.queues.inOrder() {
		create(p, p.Queues, e.object.DeepCopy(), 0)
	}
	for _, e := range p.nodes.inOrder() {
		create(p, p.Nodes, e.object.DeepCopy(), 0)
	}
	for key, e := range p.podTemplates {
		p.PodTemplates[key] = e.object
	}
	p.loadClaims()
	noteCreation(p, p.applications)
	noteCreation(p, p.pods)

	for _, e := range p.applications.inOrder() {
		app := e.object.DeepCopy()
		if !e.live {
			app.UID = replayedUID(e.order)
		}
		if app.Status.StartTime != nil {
			p.meter.started.Insert(pod.AppID(app.Namespace, app.UID))
			if app.Spec.Workload != nil {
				p.meter.started.Insert(pod.GroupIDOf(app))
			}
		}
		create(p, p.Applications, app, arrival(p, e))
	}
	for _, e := range p.allocations.inOrder() {
		a := e.object.DeepCopy()
		owner, found := p.applications[types.NamespacedName{Namespace: a.Namespace, Name: a.Spec.Application.Name}]
		switch {
		case e.live:
			create(p, p.Allocations, a, exists)
		case !found:
			p.errs = append(p.errs, fmt.Errorf("ContainerAllocation %s: there is no Application %s", a.Name, a.Spec.Application.Name))
		default:
			a.Spec.Application.UID, a.Spec.Application.Attempt = replayedUID(owner.order), 1
			if owner.live {
				a.Spec.Application.UID, a.Spec.Application.Attempt = owner.object.UID, max(owner.object.Status.Attempt, 1)
			}
			create(p, p.Allocations, a, max(arrival(p, e), arrival(p, owner)))
		}
	}
	for _, e := range p.pods.inOrder() {
		create(p, p.Pods, e.object.DeepCopy(), arrival(p, e))
	}
}

func replayedUID(order int) types.UID { return types.UID("a" + strconv.Itoa(order)) }

func noteCreation[P metav1.Object](p *player, all objects[P]) {
	for _, e := range all {
		if created := e.object.GetCreationTimestamp().Time; !e.live && !created.IsZero() && (p.firstCreated.IsZero() || created.Before(p.firstCreated)) {
			p.firstCreated = created
		}
	}
}

// arrival returns how long after the start an object is created, or a negative time if it exists already.
func arrival[P metav1.Object](p *player, e entry[P]) time.Duration {
	created := e.object.GetCreationTimestamp().Time
	switch stated, isStated := annotated(e.object.GetAnnotations(), annotationArrival); {
	case e.live:
		return exists
	case isStated:
		return stated.draw(simulation.KeyOf(e.object).String())
	case created.IsZero() || p.firstCreated.IsZero():
		return 0
	}
	return min(max(created.Sub(p.firstCreated), 0), longestTime)
}

// exists is the arrival of an object that keeps its own time of creation.
const exists = -1

func create[T any, P simulation.Object[T]](p *player, store *simulation.Store[T, P], object P, after time.Duration) {
	if after != exists {
		object.SetCreationTimestamp(metav1.Time{})
	}
	p.arrive(after, func() error {
		_, err := store.Create(object)
		return err
	})
}

func (p *player) arrive(after time.Duration, create func() error) {
	p.arriving++
	p.After(after, func() {
		p.arriving--
		if err := create(); err != nil {
			p.errs = append(p.errs, err)
		}
	})
}

func newProblem(object metav1.Object, state, reason, message string) Problem {
	return Problem{printable.Line(simulation.KeyOf(object).String()), state, reason, printable.Line(message)}
}

func problemOf(app *v1alpha1.Application, status *v1alpha1.ApplicationStatus) Problem {
	return newProblem(app, string(status.State), string(status.Reason), status.Message)
}

func (p *player) result() Run {
	end := p.Now()
	if root := p.meter.queue(v1alpha1.RootQueue); root.used.IsZero() {
		end = root.since
	}
	if len(p.listed) > 0 {
		p.problems, p.unfinished = nil, nil // Each pod runs for good, or is meant to be dropped.
	}
	m := p.Model()
	for _, app := range p.Applications.List() {
		if view := m.View(simulation.KeyOf(app)); p.unfinished.Has(app.UID) && view.Application != nil {
			step := lifecycle.Advance(&view.Observed, p.Now())
			p.problems = append(p.problems, problemOf(app, &step.Status))
		}
	}
	for _, object := range p.Pods.List() {
		if p.unfinished.Has(object.UID) {
			why, _ := m.Explain(simulation.KeyOf(object))
			p.problems = append(p.problems, newProblem(object, string(cmp.Or(object.Status.Phase, corev1.PodPending)), why.Reason, why.Message))
		}
	}
	run := Run{Name: p.name, Seconds: end.Sub(p.start).Seconds(), Queues: p.meter.results(end), Problems: p.problems, NotArrived: p.arriving}
	run.Applications, run.Summary = p.meter.lives.results()
	run.Summary.Use, run.Summary.WorkLost = p.meter.shares(end)
	run.Summary.Allocated = p.meter.allocated()
	return run
}
