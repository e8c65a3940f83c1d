// Package engine drives the scheduler. It owns the model and the one lock around it, which is never held across
// a request: watch events go in, plans come out, and each item of a plan becomes requests to the API server.
//
// It starts no goroutine and sets no timer. An Executor runs its work, and its clock and clients are given to it,
// so the same code serves a real cluster (package operator) and a virtual one (package simulation).
package engine

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Options configures an Engine.
type Options struct {
	model.Options
	// Delegate is the schedulerName of the pods that Bobbin cannot place itself.
	Delegate string
	// LaunchConcurrency is how many pods are created or bound at once.
	LaunchConcurrency int
	// OnPlan, if set, may read or change each plan before it is dispatched. It is called under the lock.
	OnPlan func(*plans.Plan)
}

// Executor queues the engine's work. None of its functions may block or call back into the engine.
type Executor struct {
	// Each of these asks for a call of the engine's method of the same name, repeated with back-off until it succeeds.
	DryRun                                 func(*model.DryRun)
	Launch, CheckOverdue                   func(*Launch)
	Release                                func(Release)
	Write                                  func(plans.Write)
	Annotate, RemoveFinalizer, CheckOrphan func(facts.PodRef)

	// Plan asks for a call of Plan.
	Plan func()
	// Reconcile asks for an object's reconciler to run, or for a waiting pod for Explain. With first it goes ahead of others.
	Reconcile func(key model.Key, first bool)
	// SyncNode asks for a node's conditions to be brought up to date.
	SyncNode func(name string)
}

// Engine schedules a cluster. Set its exported fields, and then call Start.
type Engine struct {
	Options
	Executor Executor
	Clock    clock.PassiveClock
	Pods     PodClient
	// Reader reads from the API server and not from a cache.
	Reader     client.Reader
	Writer     Writer
	DryRunner  DryRunner
	Recorder   events.EventRecorder
	StatusRate *statusrate.Limiter

	startedAt time.Time

	mu      sync.Mutex
	model   *model.Model
	backlog backlog
}

// Start makes an empty model. Pass every existing object to Observe, and then call Recover.
func (e *Engine) Start() {
	e.startedAt = e.Clock.Now()
	e.Scheduling.KeepAllUntil = e.startedAt.Add(apierr.LateWriteWindow)
	e.model = model.New(e.Options.Options)
	e.backlog = backlog{concurrency: e.LaunchConcurrency, namespaces: map[string]namespaceBacklog{}}
}

// StartedAt is when this replica began to lead.
func (e *Engine) StartedAt() time.Time { return e.startedAt }

// Recover is the first call of Plan. Room that is kept for a clean-up has the size that admission gives
// its template, so before that it calls runDryRuns with the dry runs of all that exists.
func (e *Engine) Recover(runDryRuns func([]*model.DryRun)) time.Time {
	var work model.Work
	e.Read(func(m *model.Model) {
		m.Recover()
		work = m.TakeWork()
	})
	runDryRuns(work.DryRuns)
	next := e.Plan()
	work.DryRuns = nil
	e.dispatchWork(work)
	return next
}

// Observe takes in one watch event. The events of each kind must come in order.
func (e *Engine) Observe(object runtime.Object, deleted bool) {
	e.StatusRate.ClusterChanged()
	e.Update(func(m *model.Model) {
		if deleted {
			m.Remove(object)
		} else {
			m.Set(object)
		}
	})
}

// Read runs a function under the lock.
func (e *Engine) Read(f func(*model.Model)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.model.SetTime(e.Clock.Now())
	f(e.model)
}

// Update is Read for a function that changes the model. It asks for a new plan.
func (e *Engine) Update(f func(*model.Model)) {
	e.Read(f)
	e.Executor.Plan()
}

// DryRunner asks the API server about pods that do not run yet. The real one is dryrun.Runner.
type DryRunner interface {
	Run(context.Context, *pod.DryRunPod) (*pod.Admitted, error)
}

// DryRun sends a dry run and tells the model the answer. It fails only if trying again may help.
func (e *Engine) DryRun(ctx context.Context, d *model.DryRun) error {
	var options model.DryRunOptions
	var needed, retry bool
	if e.Read(func(m *model.Model) { options, needed = m.StartDryRun(d, e.Clock.Now()) }); !needed {
		return nil
	}
	p, err := d.Pod()
	if err != nil {
		e.Update(func(*model.Model) { d.Refuse(nil, err, true) })
		return nil //nolint:nilerr // A template that does not parse never will.
	}
	p.NamespaceUID, p.Unshared = options.NamespaceUID, options.Unshared
	admitted, err := e.DryRunner.Run(ctx, p)
	if e.Update(func(m *model.Model) { retry = m.FinishDryRun(d, p, admitted, err) }); !retry {
		return nil
	}
	return err
}
