package controllers

import (
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create

// LeaseRenewed also makes the master's Lease if there is none.
func (a *api) LeaseRenewed(app *v1alpha1.Application) (time.Time, error) {
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: v1alpha1.LeaseName(app.Name), OwnerReferences: pod.Owner(app)},
		Spec:       coordinationv1.LeaseSpec{LeaseDurationSeconds: new(lifecycle.LeaseSeconds(app.Spec.ExternalMaster()))},
	}
	err := a.reader.Get(a.ctx, client.ObjectKeyFromObject(lease), lease)
	if apierrors.IsNotFound(err) {
		err = a.client.Create(a.ctx, lease)
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("read or make lease %s: %w", lease.Name, err)
	}

	// The API server stamps each write, to the second, by its own clock: the master's may be wrong.
	written := []*metav1.Time{&app.CreationTimestamp}
	for _, write := range lease.ManagedFields {
		written = append(written, write.Time)
	}
	// Whatever stopped Bobbin may have kept the master from renewing too.
	renewed := a.engine.StartedAt()
	for _, at := range written {
		if at != nil && at.Add(time.Second).After(renewed) {
			renewed = at.Add(time.Second)
		}
	}
	return renewed, nil
}
