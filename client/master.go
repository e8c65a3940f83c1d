// Package client is a thin library for writing a master in Go. It only reads and writes
// ContainerAllocations through the Kubernetes API, which any language can do.
package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"k8s.io/klog/v2"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// ErrSuperseded says that a later attempt has begun. A master that gets it should exit.
var ErrSuperseded = errors.New("a later attempt has taken over")

// Master acts for one attempt of one application.
type Master struct {
	Namespace   string
	Application v1alpha1.ApplicationReference
	api         kube.WithWatch
}

// New returns the master of an attempt.
func New(cluster *rest.Config, namespace string, application v1alpha1.ApplicationReference) (*Master, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(v1alpha1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	api, err := kube.NewWithWatch(cluster, kube.Options{Scheme: scheme})
	if err != nil {
		return nil, fmt.Errorf("make client: %w", err)
	}
	return &Master{Namespace: namespace, Application: application, api: api}, nil
}

// InPod returns the master that this process is, from the variables that Bobbin gives a master's pod.
func InPod() (*Master, error) {
	attempt, err := strconv.ParseInt(os.Getenv(v1alpha1.EnvAttempt), 10, 32)
	uid := types.UID(os.Getenv(v1alpha1.EnvApplicationUID))
	if err != nil || uid == "" {
		return nil, fmt.Errorf("not in a master's pod: %s or %s is not set", v1alpha1.EnvAttempt, v1alpha1.EnvApplicationUID)
	}
	cluster, err := config.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("find the cluster: %w", err)
	}
	return New(cluster, os.Getenv(v1alpha1.EnvNamespace),
		v1alpha1.ApplicationReference{Name: os.Getenv(v1alpha1.EnvApplication), UID: uid, Attempt: int32(attempt)})
}

// Ask asks for containers under a name of the master's choosing. If the application has asked
// under that name before, that allocation is taken over as it stands, with all that it has
// finished: so a master that restarts can simply ask again. Use Edit to set what differs from
// one attempt to the next, such as the master's own address.
func (m *Master) Ask(ctx context.Context, name string, spec v1alpha1.ContainerAllocationSpec) (*Allocation, error) {
	spec.Application = m.Application
	a := &Allocation{master: m, key: kube.ObjectKey{Namespace: m.Namespace, Name: v1alpha1.AllocationName(m.Application.Name, name)}}
	err := m.api.Create(ctx, &v1alpha1.ContainerAllocation{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: a.key.Namespace,
			Name:      a.key.Name,
			Labels:    map[string]string{v1alpha1.LabelApplication: m.Application.Name},
			OwnerReferences: []metav1.OwnerReference{{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: "Application", Name: m.Application.Name, UID: m.Application.UID,
			}},
		},
		Spec: spec,
	})
	if apierrors.IsAlreadyExists(err) {
		return a, a.Edit(ctx, func(*v1alpha1.ContainerAllocationSpec) error { return nil })
	} else if err != nil {
		return nil, fmt.Errorf("create allocation %s: %w", a.key.Name, err)
	}
	return a, nil
}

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
