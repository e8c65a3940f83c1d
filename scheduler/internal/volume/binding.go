package volume

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	volumehelpers "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// binding is a claim that binds on first use, from the grant of its first pod until its last pod has a node or gives up.
type binding struct {
	claim types.NamespacedName // Without a name for a template's.
	node  string
	// volume is the one that exists and was chosen. Without it, one is provisioned for the node.
	volume *corev1.PersistentVolume
	users  int

	sentFor  string // The resource version that the last write was for.
	selected bool   // The claim is known to have named the node.
	refusal  string
}

func manyNodes(claim *corev1.PersistentVolumeClaim) bool {
	return slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany) || slices.Contains(claim.Spec.AccessModes, corev1.ReadOnlyMany)
}

// choose returns for each unbound claim the volume that it would get on a node, or nil if one would be provisioned or it has a binding.
func (n *Needs) choose(on *node.Node) (volumes []*corev1.PersistentVolume, misfit node.FitResult) {
	if len(n.unbound) == 0 {
		return nil, misfit
	}
	s := n.store
	free := slices.DeleteFunc(s.available.Candidates(on.Labels()), func(pv *corev1.PersistentVolume) bool { return s.taken[pv.Name] != nil })
	slices.SortFunc(free, func(a, b *corev1.PersistentVolume) int { return cmp.Compare(a.Name, b.Name) })
	for _, claim := range n.unbound {
		var pv *corev1.PersistentVolume
		var suits bool
		switch b, selected := s.bindings[nameOf(claim)], s.selectedNode(claim); {
		case b != nil && b.volume != nil:
			suits = volumehelpers.CheckNodeAffinity(b.volume, on.Labels()) == nil
		case b != nil:
			// Which nodes a new volume reaches is known only once it is bound. A pod on another node is checked again then.
			suits = b.node == on.Name() || manyNodes(claim) && s.canProvision(claim, on)
		case selected != "":
			suits = selected == on.Name() && s.canProvision(claim, on)
		default:
			pv, _ = volumehelpers.FindMatchingVolume(claim, free, on.Identity(), nil, true, true) // A selector that does not parse matches nothing.
			free = slices.DeleteFunc(free, func(other *corev1.PersistentVolume) bool { return other == pv })
			suits = pv != nil || s.canProvision(claim, on)
		}
		if !suits {
			return nil, node.FitResult{Cause: node.NoVolume, Subject: volumehelpers.GetPersistentVolumeClaimClass(claim)}
		}
		volumes = append(volumes, pv)
	}
	return volumes, misfit
}

// selectedNode returns the node that a claim's volume is being made for. One that has left the cluster counts as none.
func (s *Store) selectedNode(claim *corev1.PersistentVolumeClaim) string {
	if n := s.cluster.Node(claim.Annotations[volumehelpers.AnnSelectedNode]); n.Present() {
		return n.Name()
	}
	return ""
}

// canProvision reports whether a claim's class can make a volume for a node.
func (s *Store) canProvision(claim *corev1.PersistentVolumeClaim, on *node.Node) bool {
	class := s.classes[volumehelpers.GetPersistentVolumeClaimClass(claim)]
	if class == nil || class.Provisioner == "" || class.Provisioner == volumehelpers.NotSupportedProvisioner {
		return false
	}
	allows := func(term corev1.TopologySelectorTerm) bool {
		return len(term.MatchLabelExpressions) > 0 && !slices.ContainsFunc(term.MatchLabelExpressions, func(r corev1.TopologySelectorLabelRequirement) bool {
			value, labelled := on.Labels()[r.Key]
			return !labelled || !slices.Contains(r.Values, value)
		})
	}
	if len(class.AllowedTopologies) > 0 && !slices.ContainsFunc(class.AllowedTopologies, allows) {
		return false
	}
	size, sized := claim.Spec.Resources.Requests[corev1.ResourceStorage]
	if driver := s.drivers[class.Provisioner]; !sized || driver == nil || !ptr.Deref(driver.Spec.StorageCapacity, false) {
		return true
	}
	return slices.ContainsFunc(s.capacities.Candidates(on.Labels()), func(c *storageCapacity) bool {
		return c.class == class.Name && c.largest.Cmp(size) >= 0 && c.nodes.Matches(labels.Set(on.Labels()))
	})
}

// Assumption is the bindings of one pod.
type Assumption struct {
	store    *Store
	bindings []*binding
}

// Assume keeps a volume or a node for each unbound claim, and reports false if the node cannot satisfy them. It tells nobody.
func (n *Needs) Assume(on *node.Node) (*Assumption, bool) {
	s, a := n.store, &Assumption{store: n.store}
	volumes, misfit := n.choose(on)
	for i, pv := range volumes {
		name := nameOf(n.unbound[i])
		b := cmp.Or(s.bindings[name], &binding{claim: name, node: on.Name(), volume: pv})
		if b.users++; name.Name != "" {
			s.bindings[name] = b
		}
		if pv != nil {
			s.taken[pv.Name] = pv
		}
		a.bindings = append(a.bindings, b)
	}
	return a, misfit.OK()
}

// Forget undoes Assume. It tells nobody either.
func (a *Assumption) Forget() {
	for _, b := range a.bindings {
		if b.users--; b.users > 0 {
			continue
		}
		if delete(a.store.bindings, b.claim); b.volume != nil {
			delete(a.store.taken, b.volume.Name)
		}
	}
}

// Announce tells the listener of what Assume or Forget has changed.
func (a *Assumption) Announce() {
	for _, b := range a.bindings {
		// A pod that joins or leaves others changes nothing for them.
		if b.claim.Name != "" && b.users <= 1 {
			a.store.listener.ObjectChanged(claimKey(b.claim))
		}
		if b.users == 0 && b.volume != nil && a.store.available.Has(a.store.volumes[b.volume.Name]) {
			a.store.listener.SupplyChanged()
		}
	}
}

// DependsOn returns the volumes whose changes may let Advance go on.
func (a *Assumption) DependsOn() (keys []facts.ObjectKey) {
	for _, b := range a.bindings {
		if b.volume != nil {
			keys = append(keys, volumeKey(b.volume.Name))
		}
	}
	return keys
}

// Advance asks for the writes that are due. It says what the claims still wait for, or why one has failed. They must all exist.
func (a *Assumption) Advance() (waiting, failure string) {
	for _, b := range a.bindings {
		if claim := a.store.claims[b.claim]; !bound(claim) {
			waiting, failure = fmt.Sprintf("claim %s to be bound", claim.Name), cmp.Or(failure, b.refusal, a.store.advance(b, claim))
		}
	}
	return waiting, failure
}

func (s *Store) advance(b *binding, claim *corev1.PersistentVolumeClaim) (failure string) {
	if b.volume != nil {
		switch pv := s.volumes[b.volume.Name]; {
		case pv == nil || pv.Spec.ClaimRef != nil && !volumehelpers.IsVolumeBoundToClaim(pv, claim):
			return fmt.Sprintf("volume %s, which was chosen for claim %s, has been taken", b.volume.Name, claim.Name)
		case pv.Spec.ClaimRef == nil || pv.Spec.ClaimRef.UID == "":
			claimed := pv.DeepCopy()
			if pv.Spec.ClaimRef == nil {
				metav1.SetMetaDataAnnotation(&claimed.ObjectMeta, volumehelpers.AnnBoundByController, "yes")
			}
			claimed.Spec.ClaimRef = &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
			s.write(b, pv, claimed)
		}
		return ""
	}
	switch selected := s.selectedNode(claim); {
	case selected == b.node:
		b.selected = true
	case selected != "" || b.selected && claim.ResourceVersion != b.sentFor:
		// A provisioner removes the annotation to say that another node must be tried.
		return fmt.Sprintf("no volume could be provisioned for claim %s", claim.Name)
	default:
		selecting := claim.DeepCopy()
		metav1.SetMetaDataAnnotation(&selecting.ObjectMeta, volumehelpers.AnnSelectedNode, b.node)
		s.write(b, claim, selecting)
	}
	return ""
}

// write asks for one write for each version of an object.
func (s *Store) write(b *binding, before, after plans.Object) {
	if b.sentFor == before.GetResourceVersion() {
		return
	}
	b.sentFor = before.GetResourceVersion()
	s.listener.Write(plans.Write{Before: before, After: after}, func(result facts.WriteResult) {
		b.selected, b.refusal = b.selected || result == facts.WriteResult{}, result.Refusal
		s.listener.ObjectChanged(claimKey(b.claim))
	})
}

// Unselect takes the node off the claims that have waited too long for a volume there, so that another can be tried.
func (a *Assumption) Unselect() {
	for _, b := range a.bindings {
		if claim := a.store.claims[b.claim]; claim != nil && !bound(claim) && claim.Annotations[volumehelpers.AnnSelectedNode] == b.node {
			cleared := claim.DeepCopy()
			delete(cleared.Annotations, volumehelpers.AnnSelectedNode)
			a.store.write(b, claim, cleared)
		}
	}
}
