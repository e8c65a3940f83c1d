package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

const (
	ownerQueue     = "root.owner"
	borrowerQueue  = "root.borrower"
	borrowerCohort = "borrower"
)

// reclaimGuarantee lets one queue fill the cluster, and times the other's taking
// its half back. Victims get no notice, which would only add a constant.
func reclaimGuarantee(ctx context.Context, t *trial) error {
	half := v1alpha1.QueueSpec{QueuePolicy: v1alpha1.QueuePolicy{Shares: v1alpha1.Shares{Capacity: "50%"}}}
	if err := errors.Join(
		t.declare(ctx, "root", v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{PreemptionNoticeSeconds: new(int32(0))}}),
		t.declare(ctx, ownerQueue, half), t.declare(ctx, borrowerQueue, half),
	); err != nil {
		return err
	}
	borrower := func(i int) application {
		app := single(fmt.Sprint("borrower-", i), t.shape.pods)
		app.cohort, app.queue = borrowerCohort, borrowerQueue
		return app
	}
	if err := t.submitters.each(ctx, 2*t.shape.applications, func(ctx context.Context, i int) error {
		return t.contestant.submit(ctx, t, borrower(i))
	}); err != nil {
		return err
	}
	if err := t.await(ctx, borrowerCohort, 2*t.shape.total()); err != nil {
		return err
	}

	if err := t.throughput(ctx, podRate, func(ctx context.Context) error {
		if t.contestant == floor { // It chooses no victims, but must delete as many.
			if err := t.submitters.each(ctx, t.shape.applications, func(ctx context.Context, i int) error {
				return floor.release(ctx, t, borrower(i))
			}); err != nil {
				return err
			}
		}
		return t.placeAll(ctx)
	}); err != nil {
		return err
	}
	_, victims := t.placed.tally(borrowerCohort)
	t.record(needlessVictims, float64(victims-t.shape.total()))
	return nil
}

func owned(_ int, app *application) { app.queue = ownerQueue }
