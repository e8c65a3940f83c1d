package client

import (
	"context"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/klog/v2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// KeepAlive renews an external master's lease at every interval, until the context ends.
// A third of the lease's duration is a good interval. A renewal that fails is logged, and the next tried.
func (m *Master) KeepAlive(ctx context.Context, interval time.Duration) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: m.Namespace, Name: v1alpha1.LeaseName(m.Application.Name)}}
		unrenewed := kube.MergeFrom(lease.DeepCopy())
		lease.Spec.RenewTime = new(metav1.NowMicro())
		// Bobbin makes the lease, and may not have yet.
		if err := kube.IgnoreNotFound(m.api.Patch(ctx, lease, unrenewed)); err != nil && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Lease not renewed", "lease", klog.KObj(lease))
		}
	}, interval)
}

// Finish reports an external master's verdict: ApplicationSucceeded or ApplicationFailed.
// A master that Bobbin runs just exits.
func (m *Master) Finish(ctx context.Context, outcome v1alpha1.ApplicationState, message string) error {
	return retry.RetryOnConflict(conflictRetries, func() error {
		var app v1alpha1.Application
		if err := m.api.Get(ctx, kube.ObjectKey{Namespace: m.Namespace, Name: m.Application.Name}, &app); err != nil {
			return err
		}
		unfinished := kube.MergeFromWithOptions(app.DeepCopy(), kube.MergeFromWithOptimisticLock{})
		master := app.Spec.ExternalMaster()
		if master == nil || app.UID != m.Application.UID {
			return fmt.Errorf("application %s is another run, or has no external master", app.Name)
		}
		master.Outcome, master.Message = outcome, message
		return m.api.Patch(ctx, &app, unfinished)
	})
}
