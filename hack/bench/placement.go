package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// restBetween lets a contestant go idle before the next application.
const restBetween = 300 * time.Millisecond

// warmUp proves the contestant ready, so that no start-up is timed.
func warmUp(ctx context.Context, t *trial) error {
	_, err := t.place(ctx, single("warm-up", 1))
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
