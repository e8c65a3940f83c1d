package main

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// cleaners delete finished Jobs, and whatever a deleted object owned.
var cleaners = []string{"ttl-after-finished-controller", "garbage-collector-controller"}

// runToCompletion submits many times more pods than fit. The clock stops when
// all have run, and they and their applications have been deleted.
func runToCompletion(ctx context.Context, t *trial) error {
	warmUp := single("warm-up", 1)
	warmUp.lifetime = t.shape.lifetime
	if err := t.contestant.submit(ctx, t, warmUp); err != nil {
		return err
	}
	if err := t.guard(ctx, t.awaitEmpty); err != nil {
		return err
	}
	if err := t.throughput(ctx, finishRate, func(ctx context.Context) error {
		if err := t.submitAll(ctx); err != nil {
			return err
		}
		return t.guard(ctx, t.awaitEmpty)
	}); err != nil {
		return err
	}
	return t.checkJournal()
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
func (t *trial) checkJournal() error {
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
