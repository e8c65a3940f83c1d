package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler"
)

const (
	idleWindow           = 20 * time.Second
	applicationsPerQueue = 10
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
