package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"k8s.io/client-go/util/retry"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Status is what became of an allocation's containers, with its headroom and any notice of preemption.
type Status = v1alpha1.ContainerAllocationStatus

var errDeleted = errors.New("it was deleted")

// conflictRetries is patient because Bobbin writes a busy status many times a second,
// and a master that gave up would use up an attempt.
var conflictRetries = wait.Backoff{Steps: 200, Duration: 10 * time.Millisecond, Jitter: 9}

// Allocation is one of a master's asks.
type Allocation struct {
	master *Master
	key    kube.ObjectKey
}

// Edit changes the ask, and makes it this attempt's. edit may be called more than once.
func (a *Allocation) Edit(ctx context.Context, edit func(*v1alpha1.ContainerAllocationSpec) error) error {
	err := retry.RetryOnConflict(conflictRetries, func() error {
		var stored v1alpha1.ContainerAllocation
		if err := a.master.api.Get(ctx, a.key, &stored); err != nil {
			return err
		}
		if uid := stored.Spec.Application.UID; uid != a.master.Application.UID {
			return fmt.Errorf("it belongs to another run of the application, with UID %s", uid)
		}
		if stored.Spec.Application.Attempt > a.master.Application.Attempt {
			return ErrSuperseded
		}
		stored.Spec.Application = a.master.Application
		if err := edit(&stored.Spec); err != nil {
			return err
		}
		return a.master.api.Update(ctx, &stored)
	})
	if err != nil {
		return fmt.Errorf("edit allocation %s: %w", a.key.Name, err)
	}
	return nil
}

// Scale asks for the indexes below count. Containers above it are released.
func (a *Allocation) Scale(ctx context.Context, count int32) error {
	return a.Edit(ctx, func(spec *v1alpha1.ContainerAllocationSpec) error {
		spec.Count = count
		return nil
	})
}

// Release hands containers back for good.
func (a *Allocation) Release(ctx context.Context, containers indexes.Set) error {
	return a.Edit(ctx, func(spec *v1alpha1.ContainerAllocationSpec) error {
		released, err := indexes.Parse(spec.Release)
		spec.Release = released.Union(containers).Text()
		return err
	})
}

// Delete withdraws the ask and releases its containers.
func (a *Allocation) Delete(ctx context.Context) error {
	return kube.IgnoreNotFound(a.master.api.Delete(ctx,
		&v1alpha1.ContainerAllocation{ObjectMeta: metav1.ObjectMeta{Namespace: a.key.Namespace, Name: a.key.Name}}))
}

// Until calls done with each status that answers the latest ask, until it returns true, and returns that status.
func (a *Allocation) Until(ctx context.Context, done func(*Status) bool) (*Status, error) {
	narrow := func(options metav1.ListOptions) *kube.ListOptions {
		return &kube.ListOptions{Namespace: a.key.Namespace, FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, a.key.Name), Raw: &options}
	}
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list := &v1alpha1.ContainerAllocationList{}
			return list, a.master.api.List(ctx, list, narrow(options))
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return a.master.api.Watch(ctx, &v1alpha1.ContainerAllocationList{}, narrow(options))
		},
	}
	exists := func(store cache.Store) (bool, error) {
		if len(store.ListKeys()) == 0 {
			return true, errDeleted
		}
		return false, nil
	}
	var status *Status
	_, err := watchtools.UntilWithSync(ctx, source, &v1alpha1.ContainerAllocation{}, exists, func(event watch.Event) (bool, error) {
		stored, is := event.Object.(*v1alpha1.ContainerAllocation)
		switch {
		case !is || event.Type == watch.Deleted:
			return false, errDeleted
		case stored.Spec.Application.Attempt > a.master.Application.Attempt:
			return false, ErrSuperseded
		case stored.Status.ObservedGeneration < stored.Generation:
			return false, nil
		}
		status = &stored.Status
		if slices.ContainsFunc(status.Conditions, func(c metav1.Condition) bool { return c.Reason == string(v1alpha1.ReasonStaleAttempt) }) {
			return false, ErrSuperseded
		}
		return done(status), nil
	})
	if err != nil {
		return status, fmt.Errorf("watch allocation %s: %w", a.key.Name, err)
	}
	return status, nil
}

// Wait returns once every container has ended, with an error unless all that were wanted have succeeded.
func (a *Allocation) Wait(ctx context.Context) (*Status, error) {
	status, err := a.Until(ctx, func(s *Status) bool { return meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionDone) })
	if err != nil {
		return status, err
	}
	if verdict := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionSucceeded); verdict != nil && verdict.Status != metav1.ConditionTrue {
		return status, fmt.Errorf("allocation %s: %s: %s", a.key.Name, verdict.Reason, verdict.Message)
	}
	return status, nil
}

// Room returns how many containers of the allocation's size fit in the application's headroom.
func Room(status *Status) int32 {
	if len(status.Size) == 0 {
		return 0
	}
	room := float64(indexes.Limit)
	for name, size := range status.Size {
		if free, known := status.Headroom[name]; known || name != corev1.ResourcePods {
			room = min(room, free.AsApproximateFloat64()/size.AsApproximateFloat64()+1e-9)
		}
	}
	return int32(room)
}
