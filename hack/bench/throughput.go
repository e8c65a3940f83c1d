package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// This file has the steps that time how fast pods are placed, released and run.

// restBetween lets a contestant go idle before the next application.
const restBetween = 300 * time.Millisecond

// warmUp proves the contestant ready, so that no start-up is timed.
func warmUp(ctx context.Context, t *trial) error {
	_, err := t.place(ctx, single(warmUpName, 1))
	return err
}

// placeAll submits the workload's applications and waits for their placement.
func placeAll(ctx context.Context, t *trial) error {
	if err := t.submit(ctx, t.shape.applications, t.shape.application); err != nil {
		return err
	}
	return t.await(ctx, mainCohort, t.shape.total())
}

func placeBarePods(ctx context.Context, t *trial) error {
	if err := t.submitters.each(ctx, t.shape.total(), func(ctx context.Context, i int) error {
		return t.contestant.submitPod(ctx, t, t.shape.application(i/t.shape.pods).pod(i%t.shape.pods))
	}); err != nil {
		return err
	}
	return t.await(ctx, mainCohort, t.shape.total())
}

// countRecordWrites follows timed work. It fails if a Job was left without its Application.
func countRecordWrites(_ context.Context, t *trial) error {
	writes := t.result.writes
	if created := writes["POST applications"]; t.contestant == adopting && created < t.shape.applications {
		return fmt.Errorf("%d Applications were created for %d Jobs", created, t.shape.applications)
	}
	count := 0
	for kind := range writes {
		if strings.Contains(kind, " applications") {
			count += writes[kind]
		}
	}
	t.record(recordWritesPerPod, float64(count)/float64(t.shape.total()))
	return nil
}

func placeOneByOne(ctx context.Context, t *trial) error {
	var latencies []float64
	for i := range t.shape.applications {
		if err := pause(ctx, restBetween); err != nil {
			return err
		}
		latency, err := t.place(ctx, single(fmt.Sprint("app-", i), t.shape.pods))
		if err != nil {
			return err
		}
		latencies = append(latencies, milliseconds(latency))
	}
	t.record(medianLatency, median(latencies))
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

const (
	ownerQueue     = "root.owner"
	borrowerQueue  = "root.borrower"
	borrowerCohort = "borrower"
)

// borrowCluster lets one of two equal queues fill the cluster. Victims will get no notice, which would only add a constant.
func borrowCluster(ctx context.Context, t *trial) error {
	half := v1alpha1.QueueSpec{QueuePolicy: v1alpha1.QueuePolicy{Shares: v1alpha1.Shares{Capacity: "50%"}}}
	if err := errors.Join(
		t.declare(ctx, "root", v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{PreemptionNoticeSeconds: new(int32(0))}}),
		t.declare(ctx, ownerQueue, half), t.declare(ctx, borrowerQueue, half),
	); err != nil {
		return err
	}
	if err := t.submit(ctx, 2*t.shape.applications, t.shape.borrower); err != nil {
		return err
	}
	return t.await(ctx, borrowerCohort, 2*t.shape.total())
}

func (s shape) borrower(i int) application {
	app := single(fmt.Sprint("borrower-", i), s.pods)
	app.cohort, app.queue = borrowerCohort, borrowerQueue
	return app
}

// reclaimGuarantee has the other queue take its half back.
func reclaimGuarantee(ctx context.Context, t *trial) error {
	if t.contestant == floor { // It chooses no victims, but must delete as many.
		if err := t.submitters.each(ctx, t.shape.applications, func(ctx context.Context, i int) error {
			return floor.release(ctx, t, t.shape.borrower(i))
		}); err != nil {
			return err
		}
	}
	return placeAll(ctx, t)
}

func countVictims(_ context.Context, t *trial) error {
	_, victims := t.placed.tally(borrowerCohort)
	t.record(needlessVictims, float64(victims-t.shape.total()))
	return nil
}

func owned(_ int, app *application) { app.queue = ownerQueue }

const probeInterval = 100 * time.Millisecond

// releaseAll times the removal of every application's pods, and how long others take to be placed meanwhile.
func releaseAll(ctx context.Context, t *trial) error {
	var latencies func() ([]float64, error)
	if err := t.throughput(ctx, releaseRate, func(ctx context.Context, t *trial) error {
		released := make(chan struct{})
		defer close(released)
		latencies = t.probe(ctx, released)
		callers := t.submitters
		if t.contestant == bobbin {
			callers = make(pool, 1) // As kubectl kills: one application after another.
		}
		if err := callers.each(ctx, t.shape.applications, func(ctx context.Context, i int) error {
			return t.contestant.release(ctx, t, t.shape.application(i))
		}); err != nil {
			return err
		}
		return t.await(ctx, mainCohort, 0)
	}); err != nil {
		return err
	}
	samples, err := latencies()
	if err != nil {
		return err
	}
	t.record(tailLatency, percentile(samples, 0.99))
	return nil
}

// probe submits one-pod applications until stop is closed. It keeps its pace
// whether or not they are placed, or a stall would count as one slow sample.
// The returned function waits for their latencies.
func (t *trial) probe(ctx context.Context, stop <-chan struct{}) func() ([]float64, error) {
	var (
		probes    errgroup.Group
		mu        sync.Mutex
		latencies []float64
	)
	probes.Go(func() error {
		tick := time.NewTicker(probeInterval)
		defer tick.Stop()
		for i := 0; ; i++ {
			probes.Go(func() error {
				latency, err := t.place(ctx, single(fmt.Sprint("probe-", i), 1))
				mu.Lock()
				defer mu.Unlock()
				latencies = append(latencies, milliseconds(latency))
				return err
			})
			select {
			case <-tick.C:
			case <-stop:
				return nil
			}
		}
	})
	return func() ([]float64, error) {
		err := probes.Wait()
		return latencies, err
	}
}

// cleaners delete finished Jobs, and whatever a deleted object owned.
var cleaners = []string{"ttl-after-finished-controller", "garbage-collector-controller"}

// warmUpToCompletion is warmUp with a pod that ends and is deleted.
func warmUpToCompletion(ctx context.Context, t *trial) error {
	app := single(warmUpName, 1)
	app.lifetime = t.shape.lifetime
	if err := t.contestant.submit(ctx, t, app); err != nil {
		return err
	}
	return process.Guard(ctx, t.awaitEmpty, t.processes...)
}

// runToCompletion submits many times more pods than fit. It returns when
// all have run, and they and their applications have been deleted.
func runToCompletion(ctx context.Context, t *trial) error {
	if err := t.submit(ctx, t.shape.applications, t.shape.application); err != nil {
		return err
	}
	return process.Guard(ctx, t.awaitEmpty, t.processes...)
}

func (t *trial) awaitEmpty(ctx context.Context) error {
	for _, list := range []client.ObjectList{&v1alpha1.ApplicationList{}, &batchv1.JobList{}, &corev1.PodList{}} {
		if err := wait.PollUntilContextCancel(ctx, sampleInterval, true, func(ctx context.Context) (bool, error) {
			err := t.Client.List(ctx, list, client.Limit(1))
			return meta.LenList(list) == 0, err
		}); err != nil {
			return fmt.Errorf("wait for an empty %T: %w", list, err)
		}
	}
	return nil
}

// checkJournal asks the nodes whether every pod ran, once and to its end.
func checkJournal(_ context.Context, t *trial) error {
	var succeeded, other int
	for _, entry := range t.Nodes.Journal() {
		switch {
		case entry.Pod.Labels[cohortLabel] != mainCohort || entry.Event == kubelet.Started:
		case entry.Event == kubelet.Stopped && entry.ExitCode == 0 && !entry.Interrupted:
			succeeded++
		default:
			other++
		}
	}
	if succeeded != t.shape.total() {
		return fmt.Errorf("%d pods ran to their end, not %d", succeeded, t.shape.total())
	}
	t.record(wastedPods, float64(other))
	return nil
}
