package volume

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	volumehelpers "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// Needs is what one pod's volume claims ask of a node, until an object that it depends on changes.
type Needs struct {
	// Problem says why the pod cannot be placed yet. With Soon, a controller is about to mend that.
	Problem string
	Soon    bool
	// NeedsPod says that a template has an ephemeral volume which binds at once. Only its pod can then say where it may run.
	NeedsPod bool
	// Reach holds a selector of the nodes that can reach each bound volume.
	Reach []*corev1.NodeSelector
	// ConfinedByEphemeral says that one of those is an ephemeral volume's.
	ConfinedByEphemeral bool
	DependsOn           []facts.ObjectKey
	// Key is empty if Check has nothing to do, and otherwise equal for needs that it judges alike.
	Key string

	store     *Store
	namespace string
	// unbound holds the claims that bind on first use, the smallest first. Those of a template have no name.
	unbound   []*corev1.PersistentVolumeClaim
	exclusive []string // The ReadWriteOncePod claims.
	attached  []attachment
}

// Needs returns what the claims of a pod in a namespace ask of a node.
func (s *Store) Needs(namespace string, claims *node.Claims) *Needs {
	n := &Needs{store: s, namespace: namespace}
	for _, v := range claims.Volumes {
		n.DependsOn = append(n.DependsOn, classesKey)
		if n.Problem = n.add(v, claims.UID); n.Problem != "" {
			return n
		}
	}
	slices.SortStableFunc(n.unbound, func(a, b *corev1.PersistentVolumeClaim) int {
		return a.Spec.Resources.Requests.Storage().Cmp(*b.Spec.Resources.Requests.Storage())
	})
	return n
}

// claimOf returns the claim of a volume. Until an ephemeral volume's exists, that is a draft without a name.
func (s *Store) claimOf(namespace string, v node.VolumeClaim) *corev1.PersistentVolumeClaim {
	claim := s.claims[types.NamespacedName{Namespace: namespace, Name: v.Name}]
	if claim != nil || v.Ephemeral == nil {
		return claim
	}
	claim = &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Annotations: v.Ephemeral.Annotations}, Spec: v.Ephemeral.Spec}
	if !volumehelpers.PersistentVolumeClaimHasClass(claim) {
		claim.Spec.StorageClassName = s.defaultClass()
	}
	return claim
}

// defaultClass returns the class that admission gives a claim without one, which is the newest default, or nil.
func (s *Store) defaultClass() *string {
	var newest *storagev1.StorageClass
	for _, class := range s.classes {
		isDefault := class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" || class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
		if isDefault && (newest == nil || cmp.Or(class.CreationTimestamp.Compare(newest.CreationTimestamp.Time), cmp.Compare(newest.Name, class.Name)) > 0) {
			newest = class
		}
	}
	if newest == nil {
		return nil
	}
	return &newest.Name
}

// add adds one volume of a pod, or returns its problem.
func (n *Needs) add(v node.VolumeClaim, pod types.UID) (problem string) {
	s, name := n.store, types.NamespacedName{Namespace: n.namespace, Name: v.Name}
	n.DependsOn = append(n.DependsOn, claimKey(name))
	claim := s.claimOf(n.namespace, v)
	switch {
	case claim == nil:
		return fmt.Sprintf("claim %s does not exist", v.Name)
	case claim.Name != v.Name:
		n.Soon = true
		return fmt.Sprintf("claim %s has yet to be created for the pod's ephemeral volume", v.Name)
	case claim.DeletionTimestamp != nil:
		return fmt.Sprintf("claim %s is being deleted", v.Name)
	case claim.Status.Phase == corev1.ClaimLost:
		return fmt.Sprintf("claim %s has lost its volume %s", v.Name, claim.Spec.VolumeName)
	case v.Ephemeral != nil && v.Name != "" && !metav1.IsControlledBy(claim, &metav1.ObjectMeta{UID: pod}):
		return fmt.Sprintf("claim %s was not created for this pod's ephemeral volume", v.Name)
	}
	if v.Name != "" && slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteOncePod) {
		n.exclusive, n.Key = append(n.exclusive, v.Name), n.Key+" only "+name.String()
	}
	if a, exists := s.attachmentOf(claim); exists && s.restricts(a.driver) {
		if n.attached, n.Key = append(n.attached, a), n.Key+" "+a.driver; bound(claim) && s.cluster.Mounted(name) {
			n.Key += " " + a.handle // It takes no slot where it is attached already. Otherwise each pod of a StatefulSet would be judged alone.
		}
	}
	if bound(claim) {
		reach := len(n.Reach)
		problem = n.addBound(claim)
		n.ConfinedByEphemeral = n.ConfinedByEphemeral || v.Ephemeral != nil && len(n.Reach) > reach
		return problem
	}
	return n.addUnbound(claim, v.Ephemeral != nil)
}

func bound(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Spec.VolumeName != "" && metav1.HasAnnotation(claim.ObjectMeta, volumehelpers.AnnBindCompleted)
}

func (n *Needs) addBound(claim *corev1.PersistentVolumeClaim) (problem string) {
	n.DependsOn = append(n.DependsOn, volumeKey(claim.Spec.VolumeName))
	pv := n.store.volumes[claim.Spec.VolumeName]
	if pv == nil {
		n.Soon = true
		return fmt.Sprintf("volume %s of claim %s does not exist", claim.Spec.VolumeName, claim.Name)
	}
	n.Reach = append(n.Reach, reachOf(pv)...)
	return ""
}

func (n *Needs) addUnbound(claim *corev1.PersistentVolumeClaim, ephemeral bool) (problem string) {
	className := volumehelpers.GetPersistentVolumeClaimClass(claim)
	class := n.store.classes[className]
	switch firstUse := class != nil && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer; {
	case class == nil && className != "" && claim.Spec.VolumeName == "" && claim.Name != "":
		return fmt.Sprintf("claim %s is not bound, and its storage class %s does not exist", claim.Name, className)
	case class == nil && className != "" && claim.Spec.VolumeName == "":
		return fmt.Sprintf("storage class %s of an ephemeral volume does not exist", className)
	case claim.Name == "" && !firstUse:
		n.NeedsPod = true
		return ""
	case !firstUse || claim.Spec.VolumeName != "":
		n.Soon = ephemeral
		return fmt.Sprintf("claim %s is not bound", claim.Name)
	}
	if !slices.Contains(n.unbound, claim) {
		n.unbound = append(n.unbound, claim)
	}
	spec, _ := claim.Spec.Marshal() // Generated code, which fails for no value of this type.
	n.Key += fmt.Sprintf(" %s %x %s", className, spec, claim.Annotations[volumehelpers.AnnSelectedNode])
	if n.store.bindings[nameOf(claim)] != nil || n.store.promised[nameOf(claim)] > 0 {
		n.Key += " " + nameOf(claim).String()
	}
	return ""
}

func nameOf(claim *corev1.PersistentVolumeClaim) types.NamespacedName {
	return types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}
}

// zoneLabels are the labels by which a volume from before node affinity says where it is. Each leads to the label that replaces it.
var zoneLabels = map[string]string{
	corev1.LabelTopologyZone: corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone: corev1.LabelTopologyZone,
	corev1.LabelTopologyRegion: corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaRegion: corev1.LabelTopologyRegion,
}

// reachOf returns the selectors of the nodes that can reach a volume. A node with no zone or region is in all of them.
func reachOf(pv *corev1.PersistentVolume) (reach []*corev1.NodeSelector) {
	if affinity := affinityOf(pv); affinity != nil {
		reach = append(reach, affinity)
	}
	keys := slices.Sorted(maps.Keys(zoneLabels))
	lacks := func(key string) corev1.NodeSelectorRequirement {
		return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpDoesNotExist}
	}
	for _, key := range keys {
		zones := strings.Split(pv.Labels[key], "__")
		if slices.Contains(zones, "") {
			continue
		}
		in := func(key string) corev1.NodeSelectorRequirement {
			return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: zones}
		}
		reach = append(reach, &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{
			{MatchExpressions: []corev1.NodeSelectorRequirement{in(key)}},
			{MatchExpressions: []corev1.NodeSelectorRequirement{lacks(key), in(zoneLabels[key])}},
			{MatchExpressions: []corev1.NodeSelectorRequirement{lacks(keys[0]), lacks(keys[1]), lacks(keys[2]), lacks(keys[3])}},
		}})
	}
	return reach
}

// Unbound reports whether any claim binds on first use.
func (n *Needs) Unbound() bool { return len(n.unbound) > 0 }

// OneNode names an unbound claim that all its pods must share a node for, or returns "".
func (n *Needs) OneNode() string {
	for _, claim := range n.unbound {
		if claim.Name != "" && !manyNodes(claim) && metav1.GetControllerOfNoCopy(claim) == nil {
			return claim.Name
		}
	}
	return ""
}

// SharesNewVolume reports whether pods on many nodes may share an unbound claim.
func (n *Needs) SharesNewVolume() bool {
	return slices.ContainsFunc(n.unbound, func(claim *corev1.PersistentVolumeClaim) bool { return claim.Name != "" && manyNodes(claim) })
}

// Check implements node.Checker.
func (n *Needs) Check(on *node.Node) node.FitResult {
	for _, name := range n.exclusive {
		if n.store.cluster.Mounted(types.NamespacedName{Namespace: n.namespace, Name: name}) {
			return node.FitResult{Cause: node.VolumeInUse, Subject: name}
		}
	}
	if misfit := n.checkDrivers(on); !misfit.OK() {
		return misfit
	}
	_, misfit := n.choose(on)
	return misfit
}

// Excludes implements node.Checker.
func (n *Needs) Excludes(other *node.Footprint) bool {
	return other.Namespace == n.namespace && slices.ContainsFunc(other.Volumes(), func(v node.VolumeClaim) bool { return slices.Contains(n.exclusive, v.Name) })
}
