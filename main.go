// Bobbin is a capacity scheduler for Kubernetes. This is its operator: flags and wiring only.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers"
	"github.com/bobbin-dev/bobbin/controllers/fence"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/operator"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=bobbin-system,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=bobbin-system,resources=leases,resourceNames=bobbin,verbs=get;update
// +kubebuilder:rbac:groups="",namespace=bobbin-system,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

// version is set when a release is built.
var version = "devel"

// maxKeepAdoptedFor is the bound of spec.ttlSecondsAfterFinished.
const maxKeepAdoptedFor = 1e9 * time.Second

type settings struct {
	manager          ctrl.Options
	operator         operator.Options
	serving          serving
	log              zap.Options
	guardCleanupRoom bool
	printVersion     bool
}

func (s *settings) bindFlags(flags *flag.FlagSet) {
	flags.BoolVar(&s.manager.LeaderElection, "leader-elect", false, "Schedule only while holding the Lease named bobbin, so that several replicas can run.")
	flags.StringVar(&s.manager.LeaderElectionNamespace, "leader-election-namespace", "", "Namespace of that Lease. In a pod it defaults to the pod's.")
	flags.StringVar(&s.manager.Metrics.BindAddress, "metrics-bind-address", "0", "Address to serve metrics on, over HTTPS to callers that RBAC allows. 0 serves none.")
	flags.StringVar(&s.manager.HealthProbeBindAddress, "health-probe-bind-address", "0", "Address to serve /healthz and /readyz on. 0 serves none.")
	flags.StringVar(&s.manager.PprofBindAddress, "pprof-bind-address", "0", "Address to serve profiles on, unauthenticated. 0 serves none.")

	flags.IntVar(&s.operator.LaunchConcurrency, "launch-concurrency", 32, "How many pods to create or bind at once.")
	flags.IntVar(&s.operator.ReleaseBatchSize, "release-batch-size", 16, "The most pods to delete in one batch. Two batches may be under way.")
	flags.BoolVar(&s.guardCleanupRoom, "guard-cleanup-room", true,
		"Keep the cluster's own scheduler out of the room held for a clean-up, by a placeholder pod. Not needed if Bobbin places every pod.")
	s.operator.Options.Options = model.DefaultOptions()
	scheduling := &s.operator.Scheduling
	flags.DurationVar(&scheduling.NodeLostAfter, "node-lost-after", scheduling.NodeLostAfter,
		"How long a node may be unreachable, or a pod outstay its grace period, before its containers are given up for lost.")
	flags.DurationVar(&scheduling.ExpireAfter, "expire-after", scheduling.ExpireAfter, "How long a pod may wait for its node to take it before its ask returns.")
	flags.DurationVar(&scheduling.GangTimeout, "gang-timeout", scheduling.GangTimeout, "How long a gang may take to reach its nodes before it is rolled back.")
	flags.DurationVar(&scheduling.SurfaceAfter, "surface-after", scheduling.SurfaceAfter, "How long containers that fit on no node wait before autoscalers are shown them.")
	flags.IntVar(&scheduling.MaxSurfaced, "max-surfaced", scheduling.MaxSurfaced, "How many Unschedulable pods to make for autoscalers to see. 0 makes none.")
	flags.IntVar(&scheduling.KeepFinishedPerApp, "keep-finished-per-application", scheduling.KeepFinishedPerApp, "How many finished pods of one application stay for their logs.")
	flags.IntVar(&scheduling.KeepFinished, "keep-finished", scheduling.KeepFinished, "How many finished pods stay in all.")
	flags.IntVar(&s.operator.KeepAdopted, "keep-adopted", s.operator.KeepAdopted, "How many Applications of finished Jobs and other adopted workloads stay.")
	flags.DurationVar(&s.operator.KeepAdoptedFor, "keep-adopted-for", s.operator.KeepAdoptedFor, "How long each of those stays.")

	flags.BoolVar(&s.printVersion, "version", false, "Print the version and exit.")
	s.serving.bindFlags(flags)
	s.log.BindFlags(flags)
}

func (s *settings) validate() error {
	scheduling := &s.operator.Scheduling
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case min(s.operator.LaunchConcurrency, s.operator.ReleaseBatchSize) < 1:
		return errors.New("--launch-concurrency and --release-batch-size must be at least 1")
	case min(scheduling.NodeLostAfter, scheduling.ExpireAfter, scheduling.GangTimeout) <= 0:
		return errors.New("--node-lost-after, --expire-after and --gang-timeout must be positive")
	case min(scheduling.MaxSurfaced, scheduling.KeepFinishedPerApp, scheduling.KeepFinished) < 0:
		return errors.New("--max-surfaced and the --keep-finished flags cannot be negative")
	case s.operator.KeepAdopted < 1 || s.operator.KeepAdoptedFor < time.Second || s.operator.KeepAdoptedFor > maxKeepAdoptedFor:
		return fmt.Errorf("--keep-adopted must be at least 1, and --keep-adopted-for from 1s to %s", maxKeepAdoptedFor)
	}
	return nil
}

func main() {
	var s settings
	s.bindFlags(flag.CommandLine)
	flag.Parse()
	if s.printVersion {
		fmt.Println("bobbin", version)
		return
	}
	log := zap.New(zap.UseFlagOptions(&s.log))
	ctrl.SetLogger(log)
	klog.SetLogger(log)
	// Returning ends the process, which must happen at once if the lease is lost.
	if err := run(ctrl.SetupSignalHandler(), &s); err != nil {
		fmt.Fprintln(os.Stderr, "bobbin:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s *settings) error {
	if err := s.validate(); err != nil {
		return err
	}
	mgr, writes, err := newManager(s)
	if err != nil {
		return err
	}
	s.operator.Authenticated, s.operator.Delegate = s.serving.authenticated(), s.serving.delegate()
	op, err := operator.New(ctx, mgr, writes, s.operator)
	if err != nil {
		return err
	}
	c, e := mgr.GetClient(), op.Engine
	if err := errors.Join(
		op.AddReconciler(mgr, model.Application, "application", 16, &controllers.ApplicationReconciler{Client: c, Engine: e, GuardCleanupRoom: s.guardCleanupRoom}),
		op.AddReconciler(mgr, model.Allocation, "containerallocation", 8, &controllers.ContainerAllocationReconciler{Client: c, Engine: e}),
		op.AddReconciler(mgr, model.Workload, "workload", 4, &controllers.WorkloadReconciler{Client: c, Engine: e}),
		op.AddReconciler(mgr, model.Queue, "queue", 1, &controllers.QueueReconciler{Client: c, Engine: e}),
		s.serving.setup(mgr, op),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
	); err != nil {
		return err
	}
	mgr.GetLogger().Info("Starting Bobbin", "version", version)
	return mgr.Start(ctx)
}

// newManager also returns the HTTP client that writes go through.
func newManager(s *settings) (ctrl.Manager, *http.Client, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, nil, fmt.Errorf("find the cluster: %w", err)
	}
	// Compressing costs the API server more than it saves on a cluster's own network.
	config.DisableCompression = true

	options := s.manager
	options.Scheme = runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(options.Scheme), v1alpha1.AddToScheme(options.Scheme)); err != nil {
		return nil, nil, err
	}
	options.Cache = operator.CacheOptions()
	options.LeaderElectionID, options.LeaderElectionReleaseOnCancel = "bobbin", true
	options.LeaseDuration, options.RetryPeriod = new(15*time.Second), new(time.Second)
	config.Wrap(fence.New(options.LeaderElectionID, *options.LeaseDuration, clock.RealClock{}))
	options.Metrics = metricsserver.Options{
		BindAddress: options.Metrics.BindAddress, SecureServing: true, FilterProvider: filters.WithAuthenticationAndAuthorization,
	}
	s.serving.configure(&options)
	if options.Client.HTTPClient, err = operator.WriteClient(config); err != nil {
		return nil, nil, fmt.Errorf("make client: %w", err)
	}
	mgr, err := ctrl.NewManager(config, options)
	return mgr, options.Client.HTTPClient, err
}
