package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"

	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	mebibyte       = 1 << 20
	sampleInterval = 200 * time.Millisecond
	// quietPeriod without a write means that a contestant has caught up.
	quietPeriod = 3 * time.Second
)

// writes counts API write requests, dry runs and failures too, by verb and resource.
type writes map[string]int

var writeVerbs = []string{"POST", "PUT", "PATCH", "APPLY", "DELETE", "DELETECOLLECTION"}

// housekeeping is what the API server, or a leader, writes however idle it is.
var housekeeping = []string{"leases", "ipaddresses", "servicecidrs"}

// writesSince reads the API server's own request counters.
func (t *trial) writesSince(ctx context.Context, before writes) (writes, error) {
	text, err := t.Clientset.CoreV1().RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the API server's metrics: %w", err)
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("parse the API server's metrics: %w", err)
	}
	counts := writes{}
	for _, series := range families["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range series.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if slices.Contains(writeVerbs, labels["verb"]) && !slices.Contains(housekeeping, labels["resource"]) {
			counts[labels["verb"]+" "+path.Join(labels["resource"], labels["subresource"])] += int(series.GetCounter().GetValue())
		}
	}
	maps.DeleteFunc(counts, func(kind string, count int) bool { return count == before[kind] })
	for kind := range counts {
		counts[kind] -= before[kind]
	}
	return counts, nil
}

func (w writes) total() (sum int) {
	for _, count := range w {
		sum += count
	}
	return sum
}

func (w writes) String() string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(w)) {
		parts = append(parts, fmt.Sprint(w[kind], " ", kind))
	}
	return strings.Join(parts, ", ")
}

// settle waits for the writes to cease, and returns all that there have been.
func (t *trial) settle(ctx context.Context) (writes, error) {
	var last writes
	err := wait.PollUntilContextCancel(ctx, quietPeriod, true, func(ctx context.Context) (bool, error) {
		now, err := t.writesSince(ctx, nil)
		quiet := last != nil && maps.Equal(now, last)
		last = now
		return quiet, err
	})
	if err != nil {
		return nil, fmt.Errorf("wait for the writes to cease: %w", err)
	}
	return last, nil
}

// usage sums what the contestant's processes have consumed.
func (t *trial) usage() (process.Usage, error) {
	pids := slices.Clone(t.descendants)
	for _, p := range t.processes {
		pids = append(pids, p.PID())
	}
	return process.UsageOf(pids...)
}

// cpuTimes returns the CPU seconds so far, in the order of cpuFigures.
func (t *trial) cpuTimes() ([]float64, error) {
	contestant, contestantErr := t.usage()
	server, serverErr := t.APIServer.Usage()
	etcd, etcdErr := t.Etcd.Usage()
	harness, harnessErr := process.UsageOf(os.Getpid())
	return []float64{contestant.CPU.Seconds(), server.CPU.Seconds(), etcd.CPU.Seconds(), harness.CPU.Seconds()},
		errors.Join(contestantErr, serverErr, etcdErr, harnessErr)
}

// peakMemory samples the contestant's memory until the returned function is called.
func (t *trial) peakMemory(ctx context.Context) func() float64 {
	ctx, stop := context.WithCancel(ctx)
	highest := make(chan uint64, 1)
	go func() {
		var peak uint64
		wait.UntilWithContext(ctx, func(context.Context) {
			usage, _ := t.usage() // The CPU reading reports a process that has died.
			peak = max(peak, usage.RSS)
		}, sampleInterval)
		highest <- peak
	}()
	return func() float64 {
		stop()
		return float64(<-highest) / mebibyte
	}
}

// throughput times work on the workload's pods and records its rate. The costs
// run on until the writes cease, so that putting work off does not hide it.
func (t *trial) throughput(ctx context.Context, rate figure, work step) error {
	writesBefore, writesErr := t.settle(ctx)
	cpuBefore, cpuErr := t.cpuTimes()
	if err := errors.Join(writesErr, cpuErr); err != nil {
		return err
	}
	peak, began := t.peakMemory(ctx), time.Now()
	if err := work(ctx, t); err != nil {
		return err
	}
	pods, seconds := float64(t.shape.total()), time.Since(began).Seconds()
	t.record(rate, pods/seconds)
	t.record(elapsed, seconds)

	if _, err := t.settle(ctx); err != nil {
		return err
	}
	cpuAfter, cpuErr := t.cpuTimes()
	t.result.writes, writesErr = t.writesSince(ctx, writesBefore)
	t.record(writesPerPod, float64(t.result.writes.total())/pods)
	for i, f := range cpuFigures {
		t.record(f, cpuAfter[i]-cpuBefore[i])
	}
	t.record(peakMemory, peak())
	return errors.Join(writesErr, cpuErr)
}

// timed returns a step that measures the throughput of work.
func timed(rate figure, work step) step {
	return func(ctx context.Context, t *trial) error { return t.throughput(ctx, rate, work) }
}

func (t *trial) record(f figure, value float64) {
	t.result.readings = append(t.result.readings, reading{f, value})
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// census counts the pods that have a node, by cohort. It is the stopwatch for
// every contestant, and watches only metadata to take little CPU from them.
type census struct {
	mu      sync.Mutex
	live    map[string]int
	removed map[string]int
	waiting map[headcount]chan struct{}
}

type headcount struct {
	cohort string
	pods   int
}

func startCensus(ctx context.Context, t *trial) error {
	client, err := metadata.NewForConfig(t.Config)
	if err != nil {
		return err
	}
	informer := metadatainformer.NewFilteredMetadataInformer(client, corev1.SchemeGroupVersion.WithResource("pods"), namespace, 0, nil,
		func(options *metav1.ListOptions) { options.FieldSelector = "spec.nodeName!=" }).Informer()
	t.placed = &census{live: map[string]int{}, removed: map[string]int{}, waiting: map[headcount]chan struct{}{}}
	if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(pod any) { t.placed.count(pod, 1) },
		DeleteFunc: func(pod any) { t.placed.count(pod, -1) },
	}); err != nil {
		return err
	}
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return fmt.Errorf("watch pods: %w", context.Cause(ctx))
	}
	return nil
}

func (c *census) count(pod any, change int) {
	if missed, ok := pod.(cache.DeletedFinalStateUnknown); ok {
		pod = missed.Obj
	}
	cohort := pod.(metav1.Object).GetLabels()[cohortLabel]
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live[cohort] += change
	if change < 0 {
		c.removed[cohort]++
	}
	now := headcount{cohort, c.live[cohort]}
	if reached, awaited := c.waiting[now]; awaited {
		close(reached)
		delete(c.waiting, now)
	}
}

// tally returns how many of the cohort's pods have a node, and how many more had one.
func (c *census) tally(cohort string) (live, removed int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.live[cohort], c.removed[cohort]
}

func (c *census) await(ctx context.Context, cohort string, pods int) error {
	reached := make(chan struct{})
	c.mu.Lock()
	if c.live[cohort] == pods {
		close(reached)
	} else {
		c.waiting[headcount{cohort, pods}] = reached
	}
	c.mu.Unlock()
	select {
	case <-reached:
		return nil
	case <-ctx.Done():
		live, _ := c.tally(cohort)
		return fmt.Errorf("%d pods of cohort %s have a node, not %d: %w", live, cohort, pods, context.Cause(ctx))
	}
}
