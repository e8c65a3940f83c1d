package main

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	sparePrefix       = "spare"
	waitingContainers = 1_000_000
)

// recoverOperator fills the cluster and kills the operator. While it is down
// there come one node with room for one pod, and an application of one pod, so
// that exactly one decision is correct.
func recoverOperator(ctx context.Context, t *trial) error {
	if err := t.placeAll(ctx); err != nil {
		return err
	}
	if _, err := t.settle(ctx); err != nil {
		return err
	}
	for _, p := range t.processes {
		p.Kill()
	}
	probe := single("probe", 1)
	if err := t.addNodes(ctx, sparePrefix, 1, probe.pods); err != nil {
		return err
	}
	if err := t.contestant.submit(ctx, t, probe); err != nil {
		return err
	}

	began := time.Now()
	if err := t.Client.List(ctx, &corev1.PodList{}); err != nil {
		return err
	}
	list := time.Since(began)

	began = time.Now()
	if err := t.startContestant(ctx); err != nil {
		return err
	}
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

	if err := t.addWaiting(ctx); err != nil {
		return err
	}
	return t.measureIdle(ctx)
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
		if node := pod.Spec.NodeName; node != "" && node != sparePrefix+"-0" {
			return fmt.Errorf("after the restart pod %s went to %s, which is full", pod.Name, node)
		}
	}
	return nil
}

// addWaiting records what a huge request on the full cluster adds to memory.
func (t *trial) addWaiting(ctx context.Context) error {
	before, err := t.usage()
	if err != nil {
		return err
	}
	app := single("waiting", waitingContainers)
	if err := t.contestant.submit(ctx, t, app); err != nil {
		return err
	}
	if err := t.awaitPending(ctx, app); err != nil {
		return err
	}
	after, err := t.usage()
	t.record(waitingMemory, (float64(after.RSS)-float64(before.RSS))/mebibyte)
	return err
}
