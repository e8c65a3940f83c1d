package main

import (
	"context"
	"fmt"
	"time"
)

// restBetween lets a contestant go idle before the next application.
const restBetween = 300 * time.Millisecond

// warmUp proves the contestant ready, so that no start-up is timed.
func (t *trial) warmUp(ctx context.Context) error {
	_, err := t.place(ctx, single("warm-up", 1))
	return err
}

func placeApplications(ctx context.Context, t *trial) error {
	if err := t.warmUp(ctx); err != nil {
		return err
	}
	return t.throughput(ctx, podRate, t.placeAll)
}

func placeBarePods(ctx context.Context, t *trial) error {
	if err := t.warmUp(ctx); err != nil {
		return err
	}
	return t.throughput(ctx, podRate, func(ctx context.Context) error {
		if err := t.submitters.each(ctx, t.shape.total(), func(ctx context.Context, i int) error {
			return t.contestant.submitPod(ctx, t, t.shape.application(i/t.shape.pods).pod(i%t.shape.pods))
		}); err != nil {
			return err
		}
		return t.await(ctx, mainCohort, t.shape.total())
	})
}

func placeOneByOne(ctx context.Context, t *trial) error {
	if err := t.warmUp(ctx); err != nil {
		return err
	}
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
