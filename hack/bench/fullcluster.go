package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// This file has the steps that measure the operator on a full cluster: at rest, and after a restart.

const (
	idleWindow           = 20 * time.Second
	applicationsPerQueue = 10
	waitingContainers    = 1_000_000
)

// holdBacklog fills the cluster from a queue that cannot be preempted, and
// leaves the workload's applications waiting in other queues.
func holdBacklog(ctx context.Context, t *trial) error {
	createQueue := func(ctx context.Context, name string) error {
		return t.declare(ctx, name, v1alpha1.QueueSpec{QueuePolicy: v1alpha1.QueuePolicy{Preemptible: new(false)}})
	}
	queueName := func(i int) string { return fmt.Sprint("root.team-", i) }
	waiter := func(i int) application {
		app := t.shape.application(i)
		app.queue = queueName(i / applicationsPerQueue)
		return app
	}

	filler := single("filler", t.shape.nodes*t.shape.nodeSlots)
	filler.queue = "root.filler"
	if err := createQueue(ctx, filler.queue); err != nil {
		return err
	}
	if _, err := t.place(ctx, filler); err != nil {
		return err
	}
	last := t.shape.applications - 1
	if err := t.submitters.each(ctx, last/applicationsPerQueue+1, func(ctx context.Context, i int) error {
		return createQueue(ctx, queueName(i))
	}); err != nil {
		return err
	}
	if err := t.submit(ctx, t.shape.applications, waiter); err != nil {
		return err
	}
	return t.awaitPending(ctx, waiter(last))
}

// awaitPending waits until Bobbin reports the application's containers as
// waiting, and has no more to write.
func (t *trial) awaitPending(ctx context.Context, app application) error {
	if err := wait.PollUntilContextCancel(ctx, sampleInterval, true, func(ctx context.Context) (bool, error) {
		var object v1alpha1.Application
		err := t.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: app.name}, &object)
		return object.Status.Containers.Pending > 0, err
	}); err != nil {
		return fmt.Errorf("wait for %s to report pending containers: %w", app.name, err)
	}
	// Showing the wait to autoscalers comes later, but still follows from the submission.
	if err := pause(ctx, scheduler.DefaultOptions().SurfaceAfter); err != nil {
		return err
	}
	_, err := t.settle(ctx)
	return err
}

// measureIdle records what the contestant costs while nothing changes.
func measureIdle(ctx context.Context, t *trial) error {
	writesBefore, writesErr := t.writesSince(ctx, nil)
	before, usageErr := t.usage()
	if err := errors.Join(writesErr, usageErr, pause(ctx, idleWindow)); err != nil {
		return err
	}
	after, usageErr := t.usage()
	t.result.writes, writesErr = t.writesSince(ctx, writesBefore)
	t.record(idleCPU, 100*float64(after.CPU-before.CPU)/float64(idleWindow))
	t.record(idleWrites, float64(t.result.writes.total()))
	t.record(idleMemory, float64(after.RSS)/mebibyte)
	return errors.Join(writesErr, usageErr)
}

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
	t.processes = []*process.Process{operator}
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
