package node

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
)

// spread is one topology spread constraint.
type spread struct {
	selector    *PodSelector
	topologyKey string
	maxSkew     int
	minDomains  int
	eligibility
}

// eligibility says which nodes' pods count for a spread constraint.
type eligibility struct {
	// keys are the topology keys of all the pod's constraints of the same kind. A node must have each.
	keys                         []string
	constraint                   *constraint
	honorsAffinity, honorsTaints bool
	// key is equal for values that mean the same.
	key string
}

type eligibilityKey struct{ eligibility, partition, topologyKey string }

// spreadsOf returns the constraints of one kind of a pod, which has a constraint on nodes with a key.
func spreadsOf(pod *corev1.Pod, kind corev1.UnsatisfiableConstraintAction, own *constraint, ownKey string) (spreads []*spread) {
	var keys []string
	for _, written := range pod.Spec.TopologySpreadConstraints {
		if written.WhenUnsatisfiable != kind {
			continue
		}
		selector := written.LabelSelector.DeepCopy()
		for _, key := range written.MatchLabelKeys {
			if value, has := pod.Labels[key]; has && selector != nil {
				selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{value}})
			}
		}
		if selectorOf(selector).Empty() {
			selector = nil // kube-scheduler counts no pod for an empty selector.
		}
		s := &spread{
			selector:    podSelectorOf(pod.Namespace, corev1.PodAffinityTerm{LabelSelector: selector}),
			topologyKey: written.TopologyKey, maxSkew: int(written.MaxSkew), minDomains: int(ptr.Deref(written.MinDomains, 1)),
		}
		s.selector.skipsTerminating, s.selector.key = true, s.selector.key+" not terminating"
		s.honorsAffinity = ptr.Deref(written.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyHonor
		s.honorsTaints = ptr.Deref(written.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor
		spreads, keys = append(spreads, s), append(keys, written.TopologyKey)
	}
	for _, s := range spreads {
		s.keys, s.constraint, s.key = keys, own, fmt.Sprintf("%q %t %t %s", keys, s.honorsAffinity, s.honorsTaints, ownKey)
	}
	return spreads
}

// includes reports whether a node counts. A pod's partition is part of its node affinity.
func (e *eligibility) includes(n *Node, partition string) bool {
	for _, key := range e.keys {
		if _, has := n.Labels()[key]; !has {
			return false
		}
	}
	if matches, _ := e.constraint.required.Match(&n.identity); e.honorsAffinity && (!matches || n.partition != partition) {
		return false
	}
	return !e.honorsTaints || !slices.ContainsFunc(n.taints, func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !e.constraint.tolerates(&taint)
	})
}

func (c *Cluster) spreadCounter(s *spread, partition string) *counter {
	cache, key := &c.counters, eligibilityKey{s.key, partition, s.topologyKey}
	eligible := cache.eligible[key]
	if eligible == nil {
		eligible = &eligibleNodes{}
		domains := sets.New[string]()
		for _, n := range c.present {
			if s.includes(n, partition) {
				eligible.nodes.add(n.slot)
				domains.Insert(n.Labels()[s.topologyKey])
			}
		}
		if eligible.domains = domains.Len(); cache.eligible == nil {
			cache.eligible = map[eligibilityKey]*eligibleNodes{}
		}
		cache.eligible[key] = eligible
	}
	return c.counterFor(s.selector, s.topologyKey, eligible)
}

// spreadLimit is the most pods that a domain may have already, for one more to go there.
type spreadLimit struct {
	*counter
	most count
}

func (c *Cluster) limitOf(s *spread, r *Request) spreadLimit {
	limit, skew := spreadLimit{counter: c.spreadCounter(s, r.Partition)}, s.maxSkew
	if limit.eligible.domains >= s.minDomains {
		limit.most = limit.minimum()
	}
	if c.Selects(s.selector, r.Constraints.footprint) {
		skew--
	}
	limit.most = count{limit.most.placed + skew, limit.most.withHolds + skew}
	return limit
}
