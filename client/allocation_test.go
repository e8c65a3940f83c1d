package client

import (
	"context"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// contended holds one allocation, and has a status write overtake each of the first updates.
type contended struct {
	kube.WithWatch
	stored    v1alpha1.ContainerAllocation
	conflicts int
}

func (c *contended) Get(_ context.Context, _ kube.ObjectKey, into kube.Object, _ ...kube.GetOption) error {
	c.stored.DeepCopyInto(into.(*v1alpha1.ContainerAllocation))
	return nil
}

func (c *contended) Update(_ context.Context, object kube.Object, _ ...kube.UpdateOption) error {
	if c.conflicts--; c.conflicts >= 0 {
		return apierrors.NewConflict(schema.GroupResource{}, object.GetName(), nil)
	}
	object.(*v1alpha1.ContainerAllocation).DeepCopyInto(&c.stored)
	return nil
}

func TestAnEditOutlastsARunOfStatusWrites(t *testing.T) {
	api := &contended{conflicts: 10}
	if err := (&Allocation{master: &Master{api: api}}).Scale(t.Context(), 7); err != nil || api.stored.Spec.Count != 7 {
		t.Errorf("got count %d and error %v", api.stored.Spec.Count, err)
	}
}
