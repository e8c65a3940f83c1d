package scheduler

import (
	"iter"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// budget is a PodDisruptionBudget. Preemption respects it wherever another victim will do.
type budget struct {
	selector labels.Selector
	allowed  int32
}

// SetBudget adds or updates a disruption budget.
func (l *Ledger) SetBudget(object *policyv1.PodDisruptionBudget) {
	selector, err := metav1.LabelSelectorAsSelector(object.Spec.Selector)
	if err != nil {
		// The API server stores no such selector, and one that cannot be read covers nothing.
		selector = labels.Nothing()
	}
	if l.budgets[object.Namespace] == nil {
		l.budgets[object.Namespace] = map[string]*budget{}
	}
	l.budgets[object.Namespace][object.Name] = &budget{selector, object.Status.DisruptionsAllowed}
}

// RemoveBudget forgets a disruption budget.
func (l *Ledger) RemoveBudget(namespace, name string) {
	delete(l.budgets[namespace], name)
	if len(l.budgets[namespace]) == 0 {
		delete(l.budgets, namespace)
	}
}

func (l *Ledger) budgetsOf(c *container) iter.Seq[*budget] {
	return func(yield func(*budget) bool) {
		if c.footprint == nil {
			return
		}
		for _, b := range l.budgets[c.pod.Namespace] {
			if b.selector.Matches(labels.Set(c.footprint.Labels)) && !yield(b) {
				return
			}
		}
	}
}

func (r *raid) allowance(b *budget) int32 {
	if left, touched := r.allowed[b]; touched {
		return left
	}
	return b.allowed
}

// violations counts the disruptions beyond their budgets that taking some containers would make.
func (r *raid) violations(victims ...*container) (violations int) {
	var taken map[*budget]int32
	for _, c := range victims {
		for b := range r.budgetsOf(c) {
			if taken == nil {
				taken = map[*budget]int32{}
			}
			if taken[b]++; taken[b] > r.allowance(b) {
				violations++
			}
		}
	}
	return violations
}
