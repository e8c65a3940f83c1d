package node

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// podRules is what a pod asks of the pods around it.
type podRules struct {
	// together selects the pods that match all its required affinity terms. It needs one in its domain for each of togetherKeys.
	together     *PodSelector
	togetherKeys []string
	apart        []*term
	spreads      []*spread

	preferred   []*term
	softSpreads []*spread
}

func podRulesOf(pod *corev1.Pod, footprint *Footprint, own *constraint, ownKey string) (rules podRules) {
	terms := footprint.terms
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		required := affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		for _, written := range required {
			rules.togetherKeys = append(rules.togetherKeys, written.TopologyKey)
		}
		if terms = terms[len(required):]; len(required) > 0 {
			rules.together = podSelectorOf(pod.Namespace, required...)
		}
	}
	for _, t := range terms {
		if t.forbids() {
			rules.apart = append(rules.apart, t)
		} else {
			rules.preferred = append(rules.preferred, t)
		}
	}
	rules.spreads, rules.softSpreads = spreadsOf(pod, corev1.DoNotSchedule, own, ownKey), spreadsOf(pod, corev1.ScheduleAnyway, own, ownKey)
	return rules
}

// selectors returns those of the required rules.
func (p *podRules) selectors() (selectors []*PodSelector) {
	if p.together != nil {
		selectors = append(selectors, p.together)
	}
	for _, t := range p.apart {
		selectors = append(selectors, t.selector)
	}
	for _, s := range p.spreads {
		selectors = append(selectors, s.selector)
	}
	return selectors
}

// key is equal for pods whose required rules allow the same nodes. That depends on which of the rules select the pod itself.
func (p *podRules) key(pod *Footprint) (key string) {
	for _, selector := range p.selectors() {
		key += fmt.Sprintf(" %q %s", pod.Namespace, selector.key)
		for _, part := range selector.parts {
			key += strconv.FormatBool(part.pods.Matches(labels.Set(pod.Labels)))
		}
	}
	for _, topologyKey := range p.togetherKeys {
		key += " with " + topologyKey
	}
	for _, t := range p.apart {
		key += " apart " + t.topologyKey
	}
	for _, s := range p.spreads {
		key += fmt.Sprintf(" spread %s %d %d %t %t", s.topologyKey, s.maxSkew, s.minDomains, s.honorsAffinity, s.honorsTaints)
	}
	return key
}

// ruleCheck judges a request's required rules and its claims on any node, for as long as no charge changes.
type ruleCheck struct {
	together []*counter
	// first says that no pod matches the affinity yet and the pod itself does, so it may go anywhere.
	first   bool
	apart   []*counter
	spreads []spreadLimit
	claims  []Checker
}

func (c *Cluster) ruleCheckOf(r *Request) ruleCheck {
	if r.IgnoreRules {
		return ruleCheck{}
	}
	if len(c.counters.byKey) > maxCounters {
		c.counters = counterCache{}
	}
	rules := &r.Constraints.rules
	check := ruleCheck{claims: r.Constraints.claims, first: rules.together != nil && c.Selects(rules.together, r.Constraints.footprint)}
	for _, key := range rules.togetherKeys {
		k := c.counterFor(rules.together, key, nil)
		check.together, check.first = append(check.together, k), check.first && k.placed == 0
	}
	for _, t := range rules.apart {
		check.apart = append(check.apart, c.counterFor(t.selector, t.topologyKey, nil))
	}
	for _, s := range rules.spreads {
		check.spreads = append(check.spreads, c.limitOf(s, r))
	}
	return check
}

func (check *ruleCheck) on(n *Node) FitResult {
	for _, k := range check.together {
		if pods, labelled := k.on(n); !labelled {
			return FitResult{NoTopologyLabel, k.topologyKey}
		} else if pods.placed == 0 && !check.first {
			return FitResult{Cause: AffinityUnmet}
		}
	}
	for _, limit := range check.spreads {
		if pods, labelled := limit.on(n); !labelled {
			return FitResult{NoTopologyLabel, limit.topologyKey}
		} else if pods.placed > limit.most.placed || pods.withHolds > limit.most.withHolds {
			return FitResult{Skewed, limit.topologyKey}
		}
	}
	for _, k := range check.apart {
		if pods, _ := k.on(n); pods.withHolds > 0 {
			return FitResult{Cause: OwnAntiAffinity}
		}
	}
	for _, claims := range check.claims {
		if misfit := claims.Check(n); !misfit.OK() {
			return misfit
		}
	}
	return FitResult{}
}

// onlyDomain returns the one domain that the pod's affinity leaves it, if there is such a one. Otherwise it returns the zero Label.
func (check *ruleCheck) onlyDomain() Label {
	for _, k := range check.together {
		if !check.first && len(k.byDomain) == 1 {
			for value := range k.byDomain {
				return Label{k.topologyKey, value}
			}
		}
	}
	return Label{}
}

// Obstructs reports whether a pod on one node keeps another off a node: by a host port, by anti-affinity, or by a claim that only one pod may use.
func (c *Cluster) Obstructs(pod *Footprint, on *Node, needs *Constraints, n *Node) bool {
	if needs = needs.orNone(); pod == nil {
		return false
	}
	between := func(terms []*term, other *Footprint) bool {
		return slices.ContainsFunc(terms, func(t *term) bool {
			here, labelled := n.Domain(t.topologyKey)
			there, _ := on.Domain(t.topologyKey)
			return t.forbids() && labelled && here == there && c.Selects(t.selector, other)
		})
	}
	return on == n && collide(needs.footprint.ports, pod.ports) || between(needs.rules.apart, pod) || between(pod.terms, needs.footprint) ||
		slices.ContainsFunc(needs.claims, func(claims Checker) bool { return claims.Excludes(pod) })
}
