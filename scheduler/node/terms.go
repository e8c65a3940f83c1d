package node

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// term is one term of a pod's affinity or anti-affinity.
type term struct {
	// key is equal for terms that mean the same.
	key         string
	topologyKey string
	selector    *PodSelector
	// weight is positive for affinity, negative for preferred anti-affinity, and zero for required anti-affinity.
	weight int64
}

// requiredAffinityWeight is how much a pod draws those that its required affinity selects, as in kube-scheduler.
const requiredAffinityWeight = 1

func (t *term) forbids() bool { return t.weight == 0 }

// termsOf returns all of a pod's terms. They bear on it, and once it is placed on the pods that they select.
func termsOf(pod *corev1.Pod) (terms []*term) {
	add := func(weight int64, written corev1.PodAffinityTerm) {
		selector := podSelectorOf(pod.Namespace, written)
		terms = append(terms, &term{fmt.Sprintf("%d %q %s", weight, written.TopologyKey, selector.key), written.TopologyKey, selector, weight})
	}
	affinity := ptr.Deref(pod.Spec.Affinity, corev1.Affinity{})
	if with := affinity.PodAffinity; with != nil {
		for _, written := range with.RequiredDuringSchedulingIgnoredDuringExecution {
			add(requiredAffinityWeight, written)
		}
		for _, written := range with.PreferredDuringSchedulingIgnoredDuringExecution {
			add(int64(max(written.Weight, 1)), written.PodAffinityTerm)
		}
	}
	if apart := affinity.PodAntiAffinity; apart != nil {
		for _, written := range apart.RequiredDuringSchedulingIgnoredDuringExecution {
			add(0, written)
		}
		for _, written := range apart.PreferredDuringSchedulingIgnoredDuringExecution {
			add(-int64(max(written.Weight, 1)), written.PodAffinityTerm)
		}
	}
	return terms
}

// placedTerm is one term, with the domains of the charged pods that carry it.
type placedTerm struct {
	*term
	// serial tells it from an earlier one with the same key.
	serial   uint64
	charges  int
	byDomain map[string]int
}

func (t *placedTerm) on(n *Node) int {
	if value, has := n.Labels()[t.topologyKey]; has {
		return t.byDomain[value]
	}
	return 0
}

// placedTerms is the terms of all charged pods.
type placedTerms struct {
	byKey  map[string]*placedTerm
	index  LabelIndex[*placedTerm]
	serial uint64
}

// countTerms counts the terms of a pod on a node in or out.
func (c *Cluster) countTerms(n *Node, pod *Footprint, delta int) {
	all := &c.terms
	for _, carried := range pod.terms {
		t := all.byKey[carried.key]
		if t == nil {
			all.serial++
			t = &placedTerm{term: carried, serial: all.serial, byDomain: map[string]int{}}
			all.byKey[t.key] = t
			all.index.Add(t, t.selector.Covers())
		}
		c.occupy(t, n, delta)
		if t.charges += delta; t.charges == 0 {
			delete(all.byKey, t.key)
			all.index.Remove(t)
		}
	}
}

// occupy counts a pod in or out of its node's domain. When that opens or closes the domain, all its nodes change.
func (c *Cluster) occupy(t *placedTerm, n *Node, delta int) {
	domain, has := n.Domain(t.topologyKey)
	if !has {
		return
	}
	before := t.byDomain[domain.Value]
	if t.byDomain[domain.Value] += delta; before+delta == 0 {
		delete(t.byDomain, domain.Value)
	}
	if t.forbids() && min(before, before+delta) == 0 {
		for _, neighbour := range c.labelled[domain] {
			neighbour.touch()
		}
	}
}

// termsOn returns the terms of charged pods that select any of some pods, oldest first: those that forbid, or else the others.
func (c *Cluster) termsOn(pods []*Footprint, forbidding bool) (found []*placedTerm) {
	for _, pod := range pods {
		for _, t := range c.terms.index.Candidates(pod.Labels) {
			if t.forbids() == forbidding && c.Selects(t.selector, pod) {
				found = append(found, t)
			}
		}
	}
	slices.SortFunc(found, func(a, b *placedTerm) int { return cmp.Compare(a.serial, b.serial) })
	return slices.Compact(found)
}

// AntiAffinitySelects reports whether a charged pod's anti-affinity selects a pod, and so sets it apart from others with the same Key.
// A term that the pod has itself does not count, since the Key says whether that selects it.
func (c *Cluster) AntiAffinitySelects(needs *Constraints) bool {
	needs = needs.orNone()
	return slices.ContainsFunc(c.termsOn(needs.pods, true), func(t *placedTerm) bool {
		return !slices.ContainsFunc(needs.rules.apart, func(own *term) bool { return own.key == t.key })
	})
}
