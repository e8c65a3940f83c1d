package model

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// OverAllocation brings an allocation's status up to date. It returns when to look again, or zero.
func (p *Pass) OverAllocation(key types.NamespacedName) (time.Time, error) {
	var view lifecycle.ObservedAllocation
	var known bool
	if p.Read(func(m *Model) { view, known = m.ViewAllocation(key) }); !known {
		return time.Time{}, nil
	}
	status := lifecycle.AllocationStatus(&view, p.Now())
	if meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionWaiting) || (view.HasMaster && view.Mode == scheduler.Open) {
		p.Turn.Revisit()
	}
	if equality.Semantic.DeepEqual(&status, &view.Allocation.Status) {
		return time.Time{}, nil
	}

	allocation := view.Allocation.DeepCopy()
	allocation.Status = status
	switch err := p.API.UpdateStatus(allocation); {
	case err == nil:
		p.allocationWritten(allocation)
	case apierrors.IsNotFound(err):
		p.allocationGone(view.Allocation)
	case apierrors.IsConflict(err):
		return p.Now().Add(ConflictPause), nil
	default:
		return time.Time{}, fmt.Errorf("write status: %w", err)
	}
	return time.Time{}, nil
}
