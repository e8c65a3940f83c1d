package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const waitingContainers = 1_000_000

var spareNode = nodeOf("spare", 1)

// recoverOperator leaves one more pod waiting on a full cluster and kills the
// operator. While it is down there comes a node with room for one pod, so that
// exactly one decision is correct.
func recoverOperator(ctx context.Context, t *trial) error {
	probe := single("probe", 1)
	if err := t.leaveWaiting(ctx, probe); err != nil {
		return err
	}
	for _, p := range t.processes {
		p.Kill()
	}
	// Waiting for the dead leader's Lease to expire would only add a constant.
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: install.Namespace, Name: install.OperatorName}}
	if err := errors.Join(t.Client.Delete(ctx, lease), t.Nodes.AddBare(ctx, 1, spareNode)); err != nil {
		return err
	}

	began := time.Now()
	if err := t.Client.List(ctx, &corev1.PodList{}); err != nil {
		return err
	}
	list := time.Since(began)

	began = time.Now()
	operator, err := t.LaunchOperator(ctx, t.installation.ShippedOptions(t.operatorArgs...))
	if err != nil {
		return err
	}
	t.processes = []*process.Process{operator.Process}
	peak := t.peakMemory(ctx)
	if err := t.await(ctx, probe.cohort, probe.pods); err != nil {
		return err
	}
	restart := time.Since(began)
	if err := t.checkRecovery(ctx, probe); err != nil {
		return err
	}
	t.record(restartTime, restart.Seconds())
	t.record(listTime, list.Seconds())
	t.record(restartOverList, restart.Seconds()/list.Seconds())
	t.record(recoveredMemory, peak())
	return nil
}

func (t *trial) leaveWaiting(ctx context.Context, app application) error {
	if err := t.contestant.submit(ctx, t, app); err != nil {
		return err
	}
	return t.awaitPending(ctx, app)
}

func (t *trial) checkRecovery(ctx context.Context, probe application) error {
	if _, err := t.settle(ctx); err != nil {
		return err
	}
	if live, removed := t.placed.tally(mainCohort); live != t.shape.total() || removed > 0 {
		return fmt.Errorf("after the restart %d of %d pods are placed, and %d were deleted", live, t.shape.total(), removed)
	}
	var pods corev1.PodList
	if err := t.Client.List(ctx, &pods, client.MatchingLabels{cohortLabel: probe.cohort}); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if node := pod.Spec.NodeName; node != "" && node != bareName(spareNode) {
			return fmt.Errorf("after the restart pod %s went to %s, which is full", pod.Name, node)
		}
	}
	return nil
}

// addWaiting records what a huge request on the full cluster adds to memory.
func addWaiting(ctx context.Context, t *trial) error {
	before, err := t.usage()
	if err != nil {
		return err
	}
	if err := t.leaveWaiting(ctx, single("waiting", waitingContainers)); err != nil {
		return err
	}
	after, err := t.usage()
	t.record(waitingMemory, (float64(after.RSS)-float64(before.RSS))/mebibyte)
	return err
}
