package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

const probeInterval = 100 * time.Millisecond

func releaseAll(ctx context.Context, t *trial) error {
	if err := t.placeAll(ctx); err != nil {
		return err
	}
	var latencies func() ([]float64, error)
	if err := t.throughput(ctx, releaseRate, func(ctx context.Context) error {
		released := make(chan struct{})
		defer close(released)
		latencies = t.probe(ctx, released)
		if err := t.submitters.each(ctx, t.shape.applications, func(ctx context.Context, i int) error {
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

// podOfBobbin returns the pod that Bobbin would make for an index, under another name.
func podOfBobbin(app *v1alpha1.Application, allocation *v1alpha1.ContainerAllocation, index int, name string) (*corev1.Pod, error) {
	template, err := pod.Parse(&app.Spec.Requests[0].Template)
	if err != nil {
		return nil, err
	}
	order := pod.Order{
		Grant:       scheduler.Grant{Role: v1alpha1.RoleWorker, Container: scheduler.ContainerID{Ask: pod.AskID(namespace, allocation.UID), Index: int32(index)}},
		Application: app, Allocation: allocation,
		Blueprint: pod.Blueprint{Template: template, Admitted: &pod.Admitted{Shape: template.Estimate()}},
	}
	manifest, err := order.Manifest("")
	manifest.Pod.Name = name
	return manifest.Pod, err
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
