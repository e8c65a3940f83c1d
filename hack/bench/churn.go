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
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// cleaners delete finished Jobs, and whatever a deleted object owned.
var cleaners = []string{"ttl-after-finished-controller", "garbage-collector-controller"}

// warmUpToCompletion is warmUp with a pod that ends and is deleted.
func warmUpToCompletion(ctx context.Context, t *trial) error {
	app := single("warm-up", 1)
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
