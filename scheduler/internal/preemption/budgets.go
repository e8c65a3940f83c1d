package preemption

import (
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
)

// Budgets holds the PodDisruptionBudgets. Preemption respects them wherever another victim will do. The zero value is empty.
type Budgets struct {
	byNamespace map[string][]*budget
}

type budget struct {
	name     string
	selector labels.Selector
	allowed  int32
}

// Set adds or updates a budget, or with exists false forgets it.
func (b *Budgets) Set(object *policyv1.PodDisruptionBudget, exists bool) {
	list := slices.DeleteFunc(b.byNamespace[object.Namespace], func(other *budget) bool { return other.name == object.Name })
	// The API server stores no selector that does not parse.
	if selector, err := metav1.LabelSelectorAsSelector(object.Spec.Selector); exists && err == nil {
		list = append(list, &budget{object.Name, selector, object.Status.DisruptionsAllowed})
	}
	if b.byNamespace == nil {
		b.byNamespace = map[string][]*budget{}
	}
	if b.byNamespace[object.Namespace] = list; len(list) == 0 {
		delete(b.byNamespace, object.Namespace)
	}
}

// countDisruptions adds victims to the disruptions that the cycle has planned, or subtracts them.
// It returns how many of them go beyond their budgets.
func (c *Cycle) countDisruptions(victims []*workload.Container, sign int32) (violations int) {
	for _, victim := range victims {
		pod := victim.Pod()
		for _, b := range c.in.Budgets.byNamespace[pod.Namespace] {
			if pod.Footprint != nil && b.selector.Matches(labels.Set(pod.Footprint.Labels)) {
				c.disrupted[b] += sign
				violations += oneIf(c.disrupted[b] > b.allowed)
			}
		}
	}
	return violations
}

// violations counts the disruptions beyond their budgets that evicting some more containers would make.
func (c *Cycle) violations(victims ...*workload.Container) int {
	defer c.countDisruptions(victims, -1)
	return c.countDisruptions(victims, 1)
}
