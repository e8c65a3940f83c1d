package node

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Constraints is what a pod asks of a node, apart from room. It never changes. A nil value asks for nothing.
type Constraints struct {
	// constraints and pods have one item for each pod that was combined.
	constraints []*constraint
	pods        []*Footprint
	footprint   *Footprint
	rules       podRules
	claims      []Checker
	// nodeKey is equal for values with the same constraints and host ports, and key if they have the same required rules and claims too.
	nodeKey, key    string
	delegated, gate string
}

var noNeeds = ConstraintsOf(&corev1.Pod{})

// ConstraintsOf returns the needs of an admitted pod. A pod that names a node suits only that node.
func ConstraintsOf(pod *corev1.Pod) *Constraints {
	footprint := FootprintOf(pod)
	own, key := constraintOf(&pod.Spec)
	n := &Constraints{
		constraints: []*constraint{own}, pods: []*Footprint{footprint}, footprint: footprint,
		rules: podRulesOf(pod, footprint, own, key), nodeKey: key, delegated: whyDelegated(&pod.Spec),
	}
	if len(footprint.ports) > 0 {
		n.nodeKey += fmt.Sprint(footprint.ports)
	}
	n.key = n.nodeKey + n.rules.key(footprint)
	for _, gate := range pod.Spec.SchedulingGates {
		if !strings.HasPrefix(gate.Name, v1alpha1.Prefix) {
			n.gate = gate.Name
		}
	}
	return n
}

func (n *Constraints) orNone() *Constraints {
	if n == nil {
		return noNeeds
	}
	return n
}

// Delegated says why only a kube-scheduler can place the pod, or is empty if this package can.
func (n *Constraints) Delegated() string { return n.orNone().delegated }

// Delegate returns a copy that is delegated for the given reason.
func (n *Constraints) Delegate(why string) *Constraints {
	delegated := *n.orNone()
	delegated.delegated = why
	return &delegated
}

// Gate names a scheduling gate of someone else's that the pod has, or is empty.
func (n *Constraints) Gate() string { return n.orNone().gate }

// Labelled returns a copy for a pod that is alike but for some labels, which none of its own rules may name.
func (n *Constraints) Labelled(changed map[string]string) *Constraints {
	other, footprint := *n, *n.footprint
	footprint.Labels = labels.Merge(footprint.Labels, changed)
	other.footprint, other.pods = &footprint, []*Footprint{&footprint}
	return &other
}

// WithClaims returns a copy that also needs a node which every selector selects, and on which a
// checker, which may be nil, is satisfied. key must be equal for checkers that judge alike.
func (n *Constraints) WithClaims(reach []*corev1.NodeSelector, checker Checker, key string) *Constraints {
	with := *n.orNone()
	for _, selector := range reach {
		c, text := claimConstraint(selector)
		with.constraints, with.nodeKey, with.key = append(slices.Clip(with.constraints), c), with.nodeKey+text, with.key+text
	}
	if checker != nil {
		with.claims, with.key = append(slices.Clip(with.claims), checker), with.key+strconv.Quote(key)
	}
	return &with
}

// Selectors returns the selectors of the pod's required rules. Where it fits depends on the pods that they select.
func (n *Constraints) Selectors() []*PodSelector { return n.orNone().rules.selectors() }

// Together returns the selector of the pods that the pod must share some domains with, or nil, and those domains' keys.
func (n *Constraints) Together() (*PodSelector, []string) {
	return n.orNone().rules.together, n.orNone().rules.togetherKeys
}

// ConfinedByClaims reports whether only some nodes can reach the pod's volumes or devices.
func (n *Constraints) ConfinedByClaims() bool {
	return slices.ContainsFunc(n.orNone().constraints, func(c *constraint) bool { return c.ofClaim })
}

// Foresees reports whether a template's constraints have all the rules about other pods, the claims and the gate of a pod that was made from it.
func (n *Constraints) Foresees(stored *Constraints) bool {
	n = n.orNone()
	own, made := ptr.Deref(n.footprint.Claims, Claims{}), ptr.Deref(stored.footprint.Claims, Claims{})
	return stored.gate == n.gate && n.rules.key(n.footprint) == stored.rules.key(stored.footprint) && len(own.Devices) == len(made.Devices) &&
		slices.EqualFunc(own.Volumes, made.Volumes, func(v, w VolumeClaim) bool { return v.Name == w.Name || v.Ephemeral != nil && w.Ephemeral != nil })
}

// Key is equal for values that the same nodes take. It leaves out the pod's labels
// and namespace as far as they matter only while Cluster.AntiAffinitySelects says so.
func (n *Constraints) Key() string { return n.orNone().key }

// NodeKey is equal for values that the same nodes would take if they were empty.
func (n *Constraints) NodeKey() string { return n.orNone().nodeKey }

// Selects reports whether a node's name, labels and features suit the pod, as its kubelet will check.
func (n *Constraints) Selects(node *Node) bool {
	return !slices.ContainsFunc(n.orNone().constraints, func(c *constraint) bool { return c.selects(node) != Fit })
}

// NodeAffinity returns the node affinity of the first pod, or nil. It is shared, and must not be changed.
func (n *Constraints) NodeAffinity() *corev1.NodeAffinity { return n.orNone().constraints[0].Affinity }

// Footprint returns what the pod will mean to others once it is placed.
func (n *Constraints) Footprint() *Footprint { return n.orNone().footprint }

// And returns the needs of a node that must suit both pods, one after the other. The result
// has only n's rules about other pods, and its footprint has n's labels and the obstructions of both.
func (n *Constraints) And(other *Constraints) *Constraints {
	n, other = n.orNone(), other.orNone()
	footprint := *n.footprint
	footprint.ports = slices.Concat(footprint.ports, other.footprint.ports)
	footprint.terms = slices.Concat(footprint.terms, other.footprint.terms)
	both := *n
	both.pods, both.footprint = slices.Concat(n.pods, other.pods), &footprint
	if n.nodeKey != other.nodeKey {
		both.constraints = slices.Concat(n.constraints, other.constraints)
		both.nodeKey, both.key = fmt.Sprintf("%q and %q", n.nodeKey, other.nodeKey), fmt.Sprintf("%q and %q", n.key, other.nodeKey)
	}
	return &both
}

func whyDelegated(spec *corev1.PodSpec) string {
	for i := range spec.Volumes {
		if isInlineDisk(spec.Volumes[i].VolumeSource) {
			return fmt.Sprintf("its volume %q is an in-tree disk", spec.Volumes[i].Name)
		}
	}
	return ""
}

// isInlineDisk lists the kinds of volume that Bobbin can judge, so that a new kind is delegated.
func isInlineDisk(v corev1.VolumeSource) bool {
	v.EmptyDir, v.ConfigMap, v.Secret, v.Projected, v.DownwardAPI = nil, nil, nil, nil, nil
	v.HostPath, v.NFS, v.Image, v.CSI, v.PersistentVolumeClaim, v.Ephemeral = nil, nil, nil, nil, nil, nil
	return v != corev1.VolumeSource{}
}
