package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// concurrency is how many requests the submitters, or the floor's writers, have in flight.
const concurrency = 32

// components is a choice of what Kubernetes runs beside its API server.
type components struct {
	scheduler bool
	// controllers are named as in kube-controller-manager's flag.
	controllers []string
}

// stockControllers spare the nodes, which send no heartbeats.
var stockControllers = []string{"*", "-node-lifecycle-controller"}

// trial is one run of one workload for one contestant.
type trial struct {
	*sandbox.Cluster
	settings
	shape      shape
	contestant *contestant
	nodeNames  []string
	placed     *census
	result     result

	// own is the part of Kubernetes that works for the contestant.
	own components
	// processes are the contestant's, and descendants the IDs of those that they started.
	processes   []*process.Process
	descendants []int
	// installation is set if Bobbin is installed.
	installation *install.Installation
	// Work is submitted by the administrator, and placed by account, whose client is writer.
	account sandbox.Identity
	writer  client.Client

	submitters, writers pool
	nodesTaken          atomic.Int64
}

// step is one part of a trial.
type step func(context.Context, *trial) error

func runTrial(ctx context.Context, w workload, c *contestant, s settings) (_ result, err error) {
	own := components{scheduler: c.needs.scheduler, controllers: slices.Concat(c.needs.controllers, w.controllers)}
	s.installed = s.installed || s.wholeControlPlane || w.installed
	controllers := own.controllers
	if s.installed {
		controllers = stockControllers
	}
	// The scheduler is started below, because its token needs a running cluster.
	cluster, err := sandbox.Start(ctx, sandbox.Options{
		// Taking that taint off again would double the cost of registering nodes.
		APIServerArgs:         []string{"--disable-admission-plugins=TaintNodesByCondition"},
		ControllerManager:     len(controllers) > 0,
		ControllerManagerArgs: []string{"--use-service-account-credentials", "--controllers=" + strings.Join(controllers, ",")},
	})
	if err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()

	t := &trial{
		Cluster: cluster, settings: s, shape: w.shape, contestant: c, own: own, result: result{contestant: c},
		submitters: make(pool, concurrency), writers: make(pool, concurrency),
	}
	for _, step := range slices.Concat([]step{createAccount, addNodes, startCensus, startComponents}, c.start, w.steps) {
		if err := step(ctx, t); err != nil {
			return result{}, err
		}
	}
	return t.result, nil
}

// createAccount makes the identity of contestants that bring none. An
// administrator's would skip the token check, RBAC and API Priority and
// Fairness, all of which Bobbin pays for.
func createAccount(ctx context.Context, t *trial) (err error) {
	const name = "contestant"
	if err := t.Client.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}},
	}); err != nil {
		return err
	}
	if t.account, err = t.ServiceAccount(ctx, namespace, name); err != nil {
		return err
	}
	t.writer, err = t.account.NewClient()
	return err
}

// startComponents starts kube-scheduler if it is to run, and counts the components that work for the contestant as its own.
func startComponents(ctx context.Context, t *trial) (err error) {
	if t.own.scheduler || t.wholeControlPlane {
		var config schedulerconfig.KubeSchedulerConfiguration
		config.ClientConnection.Kubeconfig = t.account.Kubeconfig
		t.Scheduler, err = t.StartScheduler(ctx, &config)
	}
	if t.own.scheduler {
		t.processes = append(t.processes, t.Scheduler)
	}
	if len(t.own.controllers) > 0 {
		t.processes = append(t.processes, t.ControllerManager)
	}
	return err
}

// adopt counts a process, if it has started, as the contestant's.
func (t *trial) adopt(started *process.Process, err error) error {
	if err == nil {
		t.processes = append(t.processes, started)
	}
	return err
}

func addNodes(ctx context.Context, t *trial) error {
	t.nodeNames = make([]string, t.shape.nodes)
	return t.writers.each(ctx, t.shape.nodes, func(ctx context.Context, i int) error {
		spec := t.shape.node(i)
		if t.shape.lifetime == 0 {
			t.nodeNames[i] = bareName(spec)
			return t.Nodes.AddBare(ctx, 1, spec)
		}
		t.nodeNames[i] = spec.Name
		_, err := t.Nodes.Add(ctx, spec)
		return err
	})
}

func (t *trial) nextNode() string { return t.nodeNames[int(t.nodesTaken.Add(1))%len(t.nodeNames)] }

// declare creates a queue, or replaces the settings of one that Bobbin made.
func (t *trial) declare(ctx context.Context, name string, spec v1alpha1.QueueSpec) error {
	queue := &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}}
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return retry.OnError(retry.DefaultBackoff, raced, func() error {
		_, err := controllerutil.CreateOrUpdate(ctx, t.Client, queue, func() error {
			queue.Spec = *spec.DeepCopy()
			return nil
		})
		return err
	})
}

// await waits until exactly count of the cohort's pods have a node.
func (t *trial) await(ctx context.Context, cohort string, count int) error {
	return process.Guard(ctx, func(ctx context.Context) error { return t.placed.await(ctx, cohort, count) }, t.processes...)
}

// place submits an application with a cohort of its own, and times its placement.
func (t *trial) place(ctx context.Context, app application) (time.Duration, error) {
	began := time.Now()
	if err := t.contestant.submit(ctx, t, app); err != nil {
		return 0, err
	}
	err := t.await(ctx, app.cohort, app.pods)
	return time.Since(began), err
}

// submit hands the contestant count applications at once.
func (t *trial) submit(ctx context.Context, count int, app func(i int) application) error {
	return t.submitters.each(ctx, count, func(ctx context.Context, i int) error { return t.contestant.submit(ctx, t, app(i)) })
}

// pool bounds the calls in flight, across all who share it.
type pool chan struct{}

// each calls do for 0 to count-1, and stops at the first error.
func (p pool) each(ctx context.Context, count int, do func(context.Context, int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for i := 0; i < count && groupCtx.Err() == nil; i++ {
		p <- struct{}{}
		group.Go(func() error {
			defer func() { <-p }()
			return do(groupCtx, i)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
