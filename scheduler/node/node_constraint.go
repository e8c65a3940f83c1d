package node

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/nodedeclaredfeatures"
	"k8s.io/component-helpers/nodedeclaredfeatures/features"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"
)

// constraint is the part of one pod's constraints that depends on the node alone, not on what runs there.
type constraint struct {
	writtenConstraint
	required  nodeaffinity.RequiredNodeAffinity
	preferred *nodeaffinity.PreferredSchedulingTerms
	// ofClaim says that it is where a volume or an allocated device can be reached. It has only an affinity.
	ofClaim bool
}

// writtenConstraint is a constraint as the pod states it. Its JSON identifies it.
type writtenConstraint struct {
	NodeName    string               `json:",omitempty"`
	Selector    map[string]string    `json:",omitempty"`
	Affinity    *corev1.NodeAffinity `json:",omitempty"`
	Tolerations []corev1.Toleration  `json:",omitempty"`
	OS          corev1.OSName        `json:",omitempty"`
	Features    []string             `json:",omitempty"`
}

func constraintOf(spec *corev1.PodSpec) (c *constraint, key string) {
	c = &constraint{writtenConstraint: writtenConstraint{NodeName: spec.NodeName, Selector: maps.Clone(spec.NodeSelector)}}
	for _, t := range spec.Tolerations {
		t.TolerationSeconds = nil
		c.Tolerations = append(c.Tolerations, t)
	}
	if spec.OS != nil {
		c.OS = spec.OS.Name
	}
	for _, feature := range features.AllFeatures {
		if feature.InferForScheduling(&nodedeclaredfeatures.PodInfo{Spec: spec}) {
			c.Features = append(c.Features, feature.Name())
		}
	}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		c.Affinity = spec.Affinity.NodeAffinity.DeepCopy()
		// A preference that cannot be parsed is nil, and prefers nothing.
		c.preferred, _ = nodeaffinity.NewPreferredSchedulingTerms(c.Affinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	c.required = nodeaffinity.NewRequiredNodeAffinity(c.Selector, &corev1.Affinity{NodeAffinity: c.Affinity})
	text, _ := json.Marshal(c.writtenConstraint) // These types always encode.
	return c, string(text)
}

// claimConstraint returns the constraint of a claim that only some nodes can reach.
func claimConstraint(reach *corev1.NodeSelector) (c *constraint, key string) {
	c = &constraint{ofClaim: true}
	c.Affinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: reach}
	c.required = nodeaffinity.NewRequiredNodeAffinity(nil, &corev1.Affinity{NodeAffinity: c.Affinity})
	text, _ := json.Marshal(reach) // It always encodes.
	return c, string(text)
}

// tolerates also compares numbers, since an API server stores such a toleration only if its cluster does.
func (c *constraint) tolerates(taint *corev1.Taint) bool {
	return c.ofClaim || corev1helpers.TolerationsTolerateTaint(logr.Discard(), c.Tolerations, taint, true)
}

// selects judges the node's identity and labels, as kube-scheduler and the kubelet do.
func (c *constraint) selects(n *Node) Cause {
	if c.NodeName != "" && c.NodeName != n.Name() {
		return NotSelected
	}
	// A term that cannot be parsed matches nothing.
	if matches, _ := c.required.Match(&n.identity); !matches && c.ofClaim {
		return ClaimElsewhere
	} else if !matches {
		return NotSelected
	}
	if c.OS != "" {
		if os, known := n.Labels()[corev1.LabelOSStable]; known && os != string(c.OS) {
			return WrongOS
		}
	}
	for _, feature := range c.Features {
		if !slices.Contains(n.features, feature) {
			return MissingFeature
		}
	}
	return Fit
}

// ByName is the topology key under which each node is a domain of its own. No real label has it.
const ByName = "metadata/name/"

// covers returns the covers of the nodes that are selected.
func (c *constraint) covers() (covers []Cover) {
	if c.NodeName != "" {
		covers = append(covers, Cover{{ByName, c.NodeName}})
	}
	for key, value := range c.Selector {
		covers = append(covers, Cover{{key, value}})
	}
	if c.Affinity != nil {
		covers = append(covers, CoversOfNodes(c.Affinity.RequiredDuringSchedulingIgnoredDuringExecution)...)
	}
	return covers
}

// CoversOfNodes returns the cover of the nodes that a selector selects, if it has one. The selector may be nil.
func CoversOfNodes(selector *corev1.NodeSelector) []Cover {
	var ofAnyTerm Cover
	for _, term := range ptr.Deref(selector, corev1.NodeSelector{}).NodeSelectorTerms {
		cover := coverOf(term)
		if cover == nil {
			return nil
		}
		ofAnyTerm = append(ofAnyTerm, cover...)
	}
	if ofAnyTerm == nil {
		return nil
	}
	return []Cover{ofAnyTerm}
}

// Only returns the selector of one node.
func Only(name string) *corev1.NodeSelector {
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
		{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{name}},
	}}}}
}

func coverOf(term corev1.NodeSelectorTerm) Cover {
	for _, field := range term.MatchFields {
		if field.Key == metav1.ObjectNameField && field.Operator == corev1.NodeSelectorOpIn {
			return labelsOf(ByName, field.Values)
		}
	}
	for _, expression := range term.MatchExpressions {
		if expression.Operator == corev1.NodeSelectorOpIn {
			return labelsOf(expression.Key, expression.Values)
		}
	}
	return nil
}
