package operator

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// Labels hold queues, resources and Bobbin's own constants, never a user, an application or a pod.
// Tenants can cause queues to be made and can name resources, so both are capped.
const (
	maxQueueSeries    = 2500
	maxResourceSeries = 16
)

var (
	factory = promauto.With(metrics.Registry)

	grants = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "bobbin_grants_total", Help: "Containers launched, by role and by route."}, []string{"role", "route"})
	grantWaits = factory.NewHistogram(prometheus.HistogramOpts{
		Name: "bobbin_grant_wait_seconds", Help: "Time from asking for a container to its grant.", Buckets: prometheus.ExponentialBuckets(0.01, 4, 11)})
	launchFailures = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "bobbin_launch_failures_total", Help: "Grants that did not become a pod, by kind."}, []string{"kind"})
	releases = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "bobbin_releases_total", Help: "Pods deleted, by reason."}, []string{"reason"})
	preemptions = factory.NewCounter(prometheus.CounterOpts{
		Name: "bobbin_preemptions_total", Help: "Pods deleted to take their room back."})
	releaseLatency = factory.NewHistogram(prometheus.HistogramOpts{
		Name: "bobbin_release_latency_seconds", Help: "Time from deciding on a release to deleting its pod.", Buckets: prometheus.ExponentialBuckets(0.005, 3, 10)})
	releaseBatches = factory.NewHistogram(prometheus.HistogramOpts{
		Name: "bobbin_release_batch_size", Help: "Pods in each batch of releases.", Buckets: prometheus.ExponentialBuckets(1, 2, 9)})
	recoverySeconds = factory.NewGauge(prometheus.GaugeOpts{
		Name: "bobbin_recovery_seconds", Help: "Time that this replica took from leading to its first decision."})

	recoveredDesc    = prometheus.NewDesc("bobbin_scheduling", "1 on the replica that leads and has rebuilt its ledger.", nil, nil)
	releaseDepthDesc = prometheus.NewDesc("bobbin_release_queue_depth", "Pods that wait to be deleted.", nil, nil)
	resourcesDesc    = prometheus.NewDesc("bobbin_queue_resources",
		"A queue's guaranteed, limit, used, pending and master amounts, in cores, bytes or units.", []string{"queue", "resource", "figure"}, nil)
	applicationsDesc = prometheus.NewDesc("bobbin_queue_applications", "A queue's running and waiting applications.", []string{"queue", "state"}, nil)
	faultDesc        = prometheus.NewDesc("bobbin_queue_fault", "1 for a queue whose settings cannot be applied as written.", []string{"queue", "reason"}, nil)

	routeNames   = map[plans.Route]string{plans.Direct: "direct", plans.Delegated: "delegated", plans.Surfaced: "surfaced"}
	failureNames = map[facts.FailureKind]string{facts.Retry: "retry", facts.Refusal: "refused", facts.OverQuota: "refused", facts.Invalid: "invalid"}
)

// launch is the engine's Launch with its metrics.
func (o *Operator) launch(ctx context.Context, l *engine.Launch) error {
	err := o.Engine.Launch(ctx, l)
	switch {
	case apierrors.IsInternalError(err):
		// The launch is repeated for as long as this answer lasts, and the cause may be the namespace's own webhook.
		o.launches.limiter.countAsSlow(l)
	case err != nil:
	case l.Failure != nil:
		launchFailures.WithLabelValues(failureNames[l.Failure.Kind]).Inc()
	case !l.Unbound: // A pod that is created unbound counts when it is bound.
		grants.WithLabelValues(string(l.Role), routeNames[l.Route]).Inc()
		grantWaits.Observe(l.Waited.Seconds())
	}
	return err
}

// release is the engine's Release with its metrics.
func (o *Operator) release(ctx context.Context, r engine.Release) error {
	if err := o.Engine.Release(ctx, r); err != nil {
		return err
	}
	releases.WithLabelValues(string(r.Reason)).Inc()
	releaseLatency.Observe(time.Since(r.DecidedAt).Seconds())
	if r.Reason == plans.ReleasePreempted {
		preemptions.Inc()
	}
	return nil
}

// collector reads its figures from the scheduler at each scrape, so they are right after a restart too.
type collector struct{ *Operator }

func (collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{recoveredDesc, releaseDepthDesc, resourcesDesc, applicationsDesc, faultDesc} {
		out <- desc
	}
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	if !c.recovered.Load() {
		gauge(recoveredDesc, 0)
		return
	}
	gauge(recoveredDesc, 1)
	gauge(releaseDepthDesc, float64(c.releases.Len()))

	var names []string
	c.Engine.Read(func(m *model.Model) { names = m.Scheduler.QueueNames() })
	for _, name := range names[:min(len(names), maxQueueSeries)] {
		var report reports.Queue
		c.Engine.Read(func(m *model.Model) { _, report = m.ViewQueue(name) }) // One at a time, so that a scrape does not hold scheduling up.
		status := &report.Status
		gauge(applicationsDesc, float64(status.RunningApplications), name, "running")
		gauge(applicationsDesc, float64(status.WaitingApplications), name, "waiting")
		if report.Fault != "" {
			gauge(faultDesc, 1, name, string(report.Fault))
		}
		for figure, amounts := range map[string]corev1.ResourceList{
			"guaranteed": status.Guaranteed, "limit": status.Limit, "used": status.Used, "pending": status.Pending, "master": status.MasterUsed,
		} {
			resources := slices.Sorted(maps.Keys(amounts))
			for _, resource := range resources[:min(len(resources), maxResourceSeries)] {
				gauge(resourcesDesc, new(amounts[resource]).AsApproximateFloat64(), name, string(resource), figure)
			}
		}
	}
}
