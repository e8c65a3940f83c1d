package simulation

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// operator is one life of Bobbin's process. It runs the engine as package operator does, with tasks in place of goroutines.
type operator struct {
	*Cluster
	engine *engine.Engine
	// model is the engine's. The simulation has one thread, so hooks read it even while the engine holds its lock.
	model *model.Model

	tasks              []*task
	planLoop, rateLoop loop
	reconcilers        map[model.Kind]reconcile.Reconciler
	reconciles         *workQueue[model.Key]
	requeuedAt         map[model.Key]time.Time

	fakes    fakePods
	delegate delegate
}

// Start starts an operator, which rebuilds its state from what is stored. It hears of the kinds in an
// order that starts with first, and its first dry runs meet the fault. An operator that was running crashes.
func (c *Cluster) Start(first Kind, fault Fault) {
	c.Crash()
	o := newOperator(c)
	c.operator = o
	for i := range Kinds {
		kind := (first + i) % Kinds
		for c.watches[kind].pending = c.watches[kind].list(); c.Deliver(kind); {
		}
	}
	o.planLoop.wakeAt(c, o.engine.Recover(func(dryRuns []*model.DryRun) {
		for _, d := range dryRuns {
			if t := (&task{operator: o, fault: fault}); o.engine.DryRun(t.context(), d) != nil {
				o.engine.Executor.DryRun(d)
			}
		}
		o.planLoop.wanted = false
	}))
}

func newOperator(c *Cluster) *operator {
	o := &operator{Cluster: c, requeuedAt: map[model.Key]time.Time{}}
	rates := statusrate.Rates{
		statusrate.Outcome:     {Delay: c.config.OutcomeDelay, PerSecond: statusrate.Unlimited},
		statusrate.CarriedOver: {PerSecond: statusrate.Unlimited},
		statusrate.Progress:    {Delay: c.config.ProgressDelay, PerSecond: statusrate.Unlimited},
		statusrate.Adopted:     {Delay: c.config.OutcomeDelay, PerSecond: statusrate.Unlimited},
		statusrate.Lone:        {Delay: model.LoneAfter, PerSecond: statusrate.Unlimited},
	}
	if c.config.ResyncDelay > 0 {
		rates[statusrate.Resync] = statusrate.Rate{Delay: c.config.ResyncDelay, PerSecond: statusrate.Unlimited}
	}
	options := model.DefaultOptions()
	options.Scheduling, options.Authenticated = c.config.Scheduling, true
	e := &engine.Engine{
		Options: engine.Options{
			Options: options, Delegate: v1alpha1.DelegateSchedulerName, LaunchConcurrency: c.config.LaunchConcurrency, OnPlan: o.onPlan,
		},
		Clock: &c.clock, Pods: podClient{o}, Reader: fakeClient{cluster: c}, Writer: fakeClient{cluster: c},
		DryRunner: dryRunner{}, Recorder: &events.FakeRecorder{},
		StatusRate: statusrate.New(&c.clock, rates, rates, o.rateLoop.wake),
	}
	// Queues, nodes and waiting pods are not written to: their statuses only inform.
	o.reconcilers = map[model.Kind]reconcile.Reconciler{
		model.Application: &controllers.ApplicationReconciler{Client: fakeClient{cluster: c}, Engine: e, GuardCleanupRoom: c.config.GuardCleanupRoom},
		model.Workload:    &controllers.WorkloadReconciler{Client: fakeClient{cluster: c}, Engine: e},
		model.Allocation:  &controllers.ContainerAllocationReconciler{Client: fakeClient{cluster: c}, Engine: e},
	}
	o.engine, o.reconciles = e, newWorkQueue(o, o.reconcile)
	e.Executor = engine.Executor{
		DryRun: newWorkQueue(o, e.DryRun).add, Launch: newWorkQueue(o, e.Launch).add, CheckOverdue: newWorkQueue(o, e.CheckOverdue).add,
		Release: newWorkQueue(o, o.release).add, Annotate: newWorkQueue(o, e.Annotate).add,
		RemoveFinalizer: newWorkQueue(o, e.RemoveFinalizer).add, CheckOrphan: newWorkQueue(o, e.CheckOrphan).add,
		Write: newWorkQueue(o, e.Write).add, Plan: o.planLoop.wake, SyncNode: func(string) {},
		Reconcile: func(key model.Key, _ bool) {
			if o.reconcilers[key.Kind] != nil {
				o.reconciles.add(key)
			}
		},
	}
	o.fakes = fakePods{templates: map[facts.AskID]*fakeTemplate{}, running: map[types.UID]*fakePod{}}
	o.delegate = delegate{operator: o, queued: sets.New[Ref]()}
	o.delegate.queue = newWorkQueue(o, o.delegate.place)
	e.Start()
	e.Read(func(m *model.Model) { o.model = m })
	return o
}

// Crash ends the operator wherever it is. Its late writes may still land.
func (c *Cluster) Crash() {
	o := c.operator
	if c.operator = nil; o == nil {
		return
	}
	for _, t := range o.tasks {
		if t.stop != nil {
			t.stop()
		}
	}
}

// Rebuild returns the model of a new operator that has recovered, and has yet to grant or write anything, and its first plan.
func (c *Cluster) Rebuild() (rebuilt *model.Model, first plans.Plan) {
	other := New(Config{Start: c.now, Scheduling: c.config.Scheduling, Hooks: Hooks{Planned: func(plan *plans.Plan) { first = *plan }}})
	for kind, w := range c.watches {
		other.watches[kind].list = w.list
	}
	other.Start(KindQueue, NoFault)
	return other.Model(), first
}

// Plan has the engine plan, and then dispatch the statuses that are due, each if it has asked to or its time has come.
func (c *Cluster) Plan() {
	if o := c.operator; o != nil {
		o.planLoop.run(c, o.engine.Plan)
		o.rateLoop.run(c, func() time.Time { return o.engine.DispatchStatuses(false) })
	}
}

func (o *operator) onPlan(plan *plans.Plan) {
	if o.config.Planned != nil {
		o.config.Planned(plan)
	}
	if o.config.FakePod != nil {
		plan.Grants = slices.DeleteFunc(plan.Grants, o.startFake)
		o.reconcileFinished(plan.Changes)
		plan.Releases = slices.DeleteFunc(plan.Releases, o.releaseFake)
	}
}

// release notes the cause of a deletion for Hooks.Deleting.
func (o *operator) release(ctx context.Context, r engine.Release) error {
	taskOf(ctx).release = r.Release
	return o.engine.Release(ctx, r)
}

// reconcile runs an object's reconciler, and honours its RequeueAfter once however often the same time is asked for.
func (o *operator) reconcile(ctx context.Context, key model.Key) error {
	result, err := o.reconcilers[key.Kind].Reconcile(ctx, reconcile.Request{NamespacedName: key.NamespacedName})
	if at := o.now.Add(result.RequeueAfter); result.RequeueAfter > 0 && !o.requeuedAt[key].Equal(at) {
		o.requeuedAt[key] = at
		o.After(result.RequeueAfter, func() {
			delete(o.requeuedAt, key)
			o.reconciles.add(key)
		})
	}
	return err
}
