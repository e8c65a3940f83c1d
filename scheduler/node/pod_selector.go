package node

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// PodSelector selects pods by their labels and their namespace. It never changes.
type PodSelector struct {
	// key is equal for selectors that mean the same.
	key string
	// A pod must match all of the parts.
	parts []selectorPart
	// skipsTerminating leaves out the pods that are being deleted, as topology spread does.
	skipsTerminating bool
}

type selectorPart struct {
	pods              labels.Selector
	namespaces        []string
	namespaceSelector labels.Selector // Nil selects none.
}

// podSelectorOf returns the selector of the pods that match all of some terms of a pod in a namespace.
func podSelectorOf(namespace string, terms ...corev1.PodAffinityTerm) *PodSelector {
	s := &PodSelector{}
	for _, term := range terms {
		part := selectorPart{pods: selectorOf(term.LabelSelector), namespaces: slices.Sorted(slices.Values(term.Namespaces))}
		if term.NamespaceSelector != nil {
			part.namespaceSelector = selectorOf(term.NamespaceSelector)
			s.key += fmt.Sprintf("%q in ", part.namespaceSelector)
		} else if len(term.Namespaces) == 0 {
			part.namespaces = []string{namespace}
		}
		s.parts, s.key = append(s.parts, part), s.key+fmt.Sprintf("%q %q %t;", part.namespaces, part.pods, part.pods.Empty())
	}
	return s
}

// selectorOf returns a selector that selects nothing for one that is absent or invalid.
func selectorOf(written *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

// Key is equal for selectors that mean the same.
func (s *PodSelector) Key() string { return s.key }

// Covers returns the covers of the pods that it selects.
func (s *PodSelector) Covers() (covers []Cover) {
	for _, part := range s.parts {
		covers = append(covers, CoversOf(part.pods)...)
	}
	return covers
}

// Selects reports whether a selector selects a pod. A namespace that has not been set is taken to match every namespace selector.
func (c *Cluster) Selects(s *PodSelector, pod *Footprint) bool {
	for _, part := range s.parts {
		inScope := slices.Contains(part.namespaces, pod.Namespace)
		if !inScope && part.namespaceSelector != nil {
			set, known := c.namespaces[pod.Namespace]
			inScope = !known || part.namespaceSelector.Matches(set)
		}
		if !inScope || !part.pods.Matches(labels.Set(pod.Labels)) {
			return false
		}
	}
	return !s.skipsTerminating || !pod.terminating
}

// SetNamespace records the labels that namespace selectors look at, and reports whether they have changed.
func (c *Cluster) SetNamespace(name string, set map[string]string) (changed bool) {
	was, known := c.namespaces[name]
	if c.namespaces[name] = set; known && maps.Equal(was, set) {
		return false
	}
	c.counters, c.version = counterCache{}, c.version+1
	return true
}

// RemoveNamespace forgets a namespace.
func (c *Cluster) RemoveNamespace(name string) { delete(c.namespaces, name) }
