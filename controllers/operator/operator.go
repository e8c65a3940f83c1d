// Package operator runs the engine against a real cluster. It owns what takes goroutines or real time: the watches,
// the workqueues and their workers, and the calls from kube-schedulers, the webhook and Prometheus.
package operator

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/bobbin-dev/bobbin/controllers/dryrun"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

const (
	// recoveryTimeout bounds the wait for the owners of gangs at a start, and that for dry runs, which one namespace's
	// slow webhook could otherwise draw out. A template without an answer is estimated until it has one.
	recoveryTimeout = 2 * time.Second
	recoveryPoll    = 5 * time.Millisecond

	dryRunWorkers     = 16
	annotationWorkers = 8
	otherWorkers      = 4
)

// Options configures an Operator.
type Options struct {
	engine.Options
	// ReleaseBatchSize is how many pods are deleted at once.
	ReleaseBatchSize int
}

// Operator schedules a cluster while its manager leads.
type Operator struct {
	Engine *engine.Engine
	// DryRunner is shared with the webhook, so that one dry run serves both.
	DryRunner *dryrun.Runner

	log        logr.Logger
	cache      cache.Cache
	pods       *podClient
	informers  []cache.Informer
	owners     *ownerWatches
	partitions groupPartitions
	// recovered is set once every existing object has been charged.
	recovered atomic.Bool
	// filtered holds a filterRecord for each pod that a kube-scheduler is placing, by UID.
	filtered *lru.Cache

	planWanted, statusesWanted signal
	reconciles                 map[model.Kind]*reconcilerQueue
	// There is a workqueue for each kind of request, so that none waits behind another.
	dryRuns      *workQueue[*model.DryRun]
	launches     *workQueue[*engine.Launch]
	releases     *workQueue[engine.Release]
	explanations *workQueue[model.Key]
	nodes        *workQueue[string]
	wakes        *workQueue[facts.PodRef]
	// afterRecovery runs every workqueue but dryRuns. Their items can be acted on only once everything is charged.
	afterRecovery []func(context.Context, logr.Logger)
}

// New adds an operator to a manager. Its caches fill on standbys too, so that one takes over quickly.
func New(ctx context.Context, mgr ctrl.Manager, writes *http.Client, options Options) (*Operator, error) {
	clientset, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), writes)
	if err != nil {
		return nil, fmt.Errorf("make client: %w", err)
	}
	o := &Operator{
		DryRunner: dryrun.New(clientset), log: mgr.GetLogger().WithName("engine"), cache: mgr.GetCache(), pods: &podClient{client: clientset},
		filtered: lru.New(maxFilterRecords), planWanted: make(signal, 1), statusesWanted: make(signal, 1), reconciles: map[model.Kind]*reconcilerQueue{},
		partitions: groupPartitions{groups: map[facts.AppID]groupPartition{}},
	}
	o.Engine = &engine.Engine{
		Options: options.Options, Clock: clock.RealClock{}, Pods: o.pods, Reader: mgr.GetAPIReader(), Writer: mgr.GetClient(), DryRunner: o.DryRunner,
		Recorder:   mgr.GetEventRecorder("bobbin"),
		StatusRate: statusrate.New(clock.RealClock{}, statusrate.Quiet, statusrate.Busy, o.statusesWanted.send),
	}
	o.Engine.Executor = o.newExecutor(options)
	if err := o.prepareWatches(ctx, mgr); err != nil {
		return nil, err
	}
	if err := metrics.Registry.Register(collector{o}); err != nil {
		return nil, fmt.Errorf("register metrics: %w", err)
	}
	return o, mgr.Add(o)
}

// newExecutor makes the workqueues. Their names are label values of the workqueue metrics.
func (o *Operator) newExecutor(options Options) engine.Executor {
	e, ofPod := o.Engine, func(pod facts.PodRef) string { return pod.Namespace }
	o.dryRuns = newWorkQueue("admission", dryRunWorkers, e.DryRun, func(d *model.DryRun) string { return d.Namespace })
	o.launches = newWorkQueue("launch", options.LaunchConcurrency, o.launch, (*engine.Launch).Namespace)
	o.launches.limiter.onSlow = e.SetSlow
	o.releases = newWorkQueue("release", 2*options.ReleaseBatchSize, o.release, func(r engine.Release) string { return r.Pod.Namespace })
	o.explanations = newWorkQueue("explain", otherWorkers, e.Explain, func(key model.Key) string { return key.Namespace })
	o.nodes = newWorkQueue("drain", otherWorkers, o.syncNodeConditions, func(string) string { return "" })
	o.wakes = newWorkQueue("wake", otherWorkers, o.wakePod, ofPod)
	claims := newWorkQueue("claim", options.LaunchConcurrency, e.Write, func(w plans.Write) string { return w.After.GetNamespace() })
	overdue := newWorkQueue("overdue", otherWorkers, e.CheckOverdue, (*engine.Launch).Namespace)
	annotations := newWorkQueue("annotate", annotationWorkers, e.Annotate, ofPod)
	finalizers := newWorkQueue("settle", otherWorkers, e.RemoveFinalizer, ofPod)
	orphans := newWorkQueue("orphan", otherWorkers, e.CheckOrphan, ofPod)
	o.afterRecovery = []func(context.Context, logr.Logger){
		o.launches.run, o.releases.runInBatches, o.explanations.run, o.nodes.run, o.wakes.run, claims.run, overdue.run, annotations.run, finalizers.run, orphans.run,
	}
	return engine.Executor{
		DryRun: o.dryRuns.Add, Launch: o.launches.Add, CheckOverdue: overdue.Add, Release: o.releases.Add, Write: claims.Add,
		Annotate: annotations.Add, RemoveFinalizer: finalizers.Add, CheckOrphan: orphans.Add,
		Plan: o.planWanted.send, Reconcile: o.reconcile, SyncNode: o.nodes.Add,
	}
}

// Start charges everything that exists, and then schedules until the context ends.
func (o *Operator) Start(ctx context.Context) error {
	o.Engine.Start()
	var running sync.WaitGroup
	running.Go(func() { o.dryRuns.run(ctx, o.log) })
	if err := o.watch(ctx); err != nil {
		return err
	}
	o.Engine.Recover(func(dryRuns []*model.DryRun) { o.awaitDryRuns(ctx, dryRuns) })
	o.recovered.Store(true)
	took := time.Since(o.Engine.StartedAt())
	recoverySeconds.Set(took.Seconds())
	o.log.Info("Ledger recovered", "pods", len(o.pods.informer.GetStore().ListKeys()), "duration", took)

	for _, run := range o.afterRecovery {
		running.Go(func() { run(ctx, o.log) })
	}
	running.Go(func() { loop(ctx, o.planWanted, o.Engine.Plan) })
	running.Go(func() {
		loop(ctx, o.statusesWanted, func() time.Time {
			defer time.Sleep(statusrate.Tick)
			return o.Engine.DispatchStatuses(o.launches.Len()+o.releases.Len() > 0)
		})
	})
	running.Wait()
	return nil
}

// awaitDryRuns sends some dry runs, and estimates the templates of those that take longer than recoveryTimeout.
func (o *Operator) awaitDryRuns(ctx context.Context, dryRuns []*model.DryRun) {
	for _, d := range dryRuns {
		o.dryRuns.Add(d)
	}
	_ = wait.PollUntilContextTimeout(ctx, recoveryPoll, recoveryTimeout, true, func(context.Context) (bool, error) {
		o.Engine.Read(func(*model.Model) { dryRuns = slices.DeleteFunc(dryRuns, (*model.DryRun).Finished) })
		return len(dryRuns) == 0, nil
	}) // The only error is that time is up.
	for _, d := range dryRuns {
		if p, err := d.Pod(); err == nil {
			o.Engine.Update(func(*model.Model) { d.Estimate(p.Template) })
		}
	}
}

// signal is a channel with room for one, so that many requests for the same work count as one.
type signal chan struct{}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// loop calls step for each signal, and at the time that step last returned unless that is zero.
func loop(ctx context.Context, wanted signal, step func() time.Time) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-wanted:
		case <-timer.C:
		}
		timer.Stop()
		if at := step(); !at.IsZero() {
			timer.Reset(time.Until(at))
		}
	}
}
