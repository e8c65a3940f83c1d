package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const probeInterval = 100 * time.Millisecond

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
