package simulation

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/storage/ephemeral"
	volumehelpers "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"
)

// AnnotationDefaultClass marks the StorageClass of the claims that name none.
const AnnotationDefaultClass = "storageclass.kubernetes.io/is-default-class"

// Provisioning is how a provisioner answers one request for a volume. The zero value makes it at once.
type Provisioning struct {
	After time.Duration
	// Fail has it take the selected node off the claim, which asks the scheduler for another.
	Fail bool
}

// volumeControllers stands in for the controllers of persistent and of ephemeral volumes, and for every provisioner.
type volumeControllers struct{ *Cluster }

func (c volumeControllers) start() {
	c.VolumeClaims.admit, c.Volumes.admit = c.admitClaim, admitVolume
	c.Pods.Watch(func(change Change[*corev1.Pod]) {
		if p := change.After; (change.Before == nil || change.Gone) && slices.ContainsFunc(p.Spec.Volumes, isEphemeral) {
			c.After(c.config.ControllerDelay, func() { c.syncEphemeral(p) })
		}
	})
	c.VolumeClaims.Watch(func(change Change[*corev1.PersistentVolumeClaim]) {
		c.After(c.config.ControllerDelay, func() {
			if change.Gone {
				c.reclaim(change.After)
			} else {
				c.syncClaim(KeyOf(change.After))
			}
		})
	})
	c.Volumes.Watch(func(change Change[*corev1.PersistentVolume]) {
		if ref := change.After.Spec.ClaimRef; ref != nil && !change.Gone {
			c.After(c.config.ControllerDelay, func() { c.syncVolume(KeyOf(change.After)) })
		}
	})
}

func isEphemeral(v corev1.Volume) bool { return v.Ephemeral != nil }

func (c volumeControllers) admitClaim(claim *corev1.PersistentVolumeClaim) {
	if volumehelpers.PersistentVolumeClaimHasClass(claim) {
		return
	}
	for _, class := range c.StorageClasses.List() {
		if class.Annotations[AnnotationDefaultClass] == "true" {
			claim.Spec.StorageClassName = &class.Name
		}
	}
}

func admitVolume(pv *corev1.PersistentVolume) {
	if pv.Status.Phase == "" {
		pv.Status.Phase = corev1.VolumeAvailable
	}
}

// syncEphemeral makes the claims of a pod that exists, and deletes those of one that is gone.
func (c volumeControllers) syncEphemeral(p *corev1.Pod) {
	_, gone := c.Pods.find(Same(p))
	for _, v := range p.Spec.Volumes {
		if !isEphemeral(v) || v.Ephemeral.VolumeClaimTemplate == nil {
			continue
		}
		template := v.Ephemeral.VolumeClaimTemplate
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: ownedBy(p, ephemeral.VolumeClaimName(p, &v), &template.ObjectMeta), Spec: template.Spec}
		// One that an earlier pod of the same name has left is collected too.
		if stored := c.VolumeClaims.Get(KeyOf(claim)); stored != nil && metav1.GetControllerOfNoCopy(stored) != nil && metav1.IsControlledBy(stored, p) == (gone != nil) {
			_ = c.VolumeClaims.Delete(Same(stored)) // It has just been found.
		}
		if gone == nil {
			_, _ = c.VolumeClaims.Create(claim) // If that is refused the pod waits, as it would in a real cluster.
		}
	}
}

// ownedBy returns the metadata of a claim that is made for a pod from a template.
func ownedBy(p *corev1.Pod, name string, template *metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: p.Namespace, Name: name, Labels: template.Labels, Annotations: template.Annotations,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(p, corev1.SchemeGroupVersion.WithKind("Pod"))},
	}
}

// syncClaim binds a claim, or has its volume provisioned, unless it waits for its first pod.
func (c volumeControllers) syncClaim(key types.NamespacedName) {
	claim := c.VolumeClaims.Get(key)
	if claim == nil || claim.Status.Phase == corev1.ClaimBound {
		return
	}
	class := c.StorageClasses.Get(types.NamespacedName{Name: volumehelpers.GetPersistentVolumeClaimClass(claim)})
	firstUse := class != nil && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer
	pv := c.Volumes.Get(types.NamespacedName{Name: claim.Spec.VolumeName})
	if claim.Spec.VolumeName == "" {
		candidates := c.Volumes.Select(func(pv *corev1.PersistentVolume) bool {
			return pv.Spec.ClaimRef == nil || volumehelpers.IsVolumeBoundToClaim(pv, claim)
		})
		pv, _ = volumehelpers.FindMatchingVolume(claim, candidates, nil, nil, firstUse, true) // A selector that does not parse matches nothing.
	}
	switch {
	case pv != nil:
		c.bind(claim, pv)
	case claim.Spec.VolumeName != "" || class == nil || class.Provisioner == volumehelpers.NotSupportedProvisioner:
	case !firstUse || claim.Annotations[volumehelpers.AnnSelectedNode] != "":
		c.provision(claim, class)
	}
}

// syncVolume completes the binding that a volume names, or frees the volume if that claim is gone or has another.
func (c volumeControllers) syncVolume(key types.NamespacedName) {
	pv := c.Volumes.Get(key)
	if pv == nil || pv.Spec.ClaimRef == nil {
		return
	}
	switch claim := c.VolumeClaims.Get(types.NamespacedName{Namespace: pv.Spec.ClaimRef.Namespace, Name: pv.Spec.ClaimRef.Name}); {
	case claim != nil && volumehelpers.IsVolumeBoundToClaim(pv, claim) && (claim.Spec.VolumeName == "" || claim.Spec.VolumeName == pv.Name):
		c.bind(claim, pv)
	case pv.Spec.ClaimRef.UID != "":
		c.free(pv)
	}
}

func (c volumeControllers) bind(claim *corev1.PersistentVolumeClaim, pv *corev1.PersistentVolume) {
	if claim.Status.Phase == corev1.ClaimBound || pv.Spec.ClaimRef != nil && !volumehelpers.IsVolumeBoundToClaim(pv, claim) {
		return
	}
	// The callers have just found both.
	_, _ = c.Volumes.Edit(Same(pv), func(pv *corev1.PersistentVolume) {
		pv.Spec.ClaimRef, pv.Status.Phase = referenceTo(claim), corev1.VolumeBound
	})
	_, _ = c.VolumeClaims.Edit(Same(claim), func(claim *corev1.PersistentVolumeClaim) {
		claim.Annotations = labels.Merge(claim.Annotations, labels.Set{volumehelpers.AnnBindCompleted: "yes"})
		claim.Spec.VolumeName, claim.Status.Phase = pv.Name, corev1.ClaimBound
	})
}

func referenceTo(claim *corev1.PersistentVolumeClaim) *corev1.ObjectReference {
	return &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
}

// reclaim frees the volume of a claim that is gone.
func (c volumeControllers) reclaim(claim *corev1.PersistentVolumeClaim) {
	c.syncVolume(types.NamespacedName{Name: claim.Spec.VolumeName})
}

// free deletes a volume that was provisioned. Any other is made available again, as a provisioner of local volumes does.
func (c volumeControllers) free(pv *corev1.PersistentVolume) {
	// The caller has just found it.
	if metav1.HasAnnotation(pv.ObjectMeta, volumehelpers.AnnDynamicallyProvisioned) {
		_ = c.Volumes.Delete(Same(pv))
		return
	}
	_, _ = c.Volumes.Edit(Same(pv), func(pv *corev1.PersistentVolume) { pv.Spec.ClaimRef, pv.Status.Phase = nil, corev1.VolumeAvailable })
}

// provision answers one version of a claim. If the claim changes first, the next version gets an answer of its own.
func (c volumeControllers) provision(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) {
	var answer Provisioning
	if c.config.Provision != nil {
		answer = c.config.Provision(claim)
	}
	c.After(answer.After, func() {
		if _, changed := c.VolumeClaims.find(unchanged(claim)); changed != nil {
			return
		}
		selected := claim.Annotations[volumehelpers.AnnSelectedNode]
		node := c.Nodes.Get(types.NamespacedName{Name: selected})
		if selected != "" && (answer.Fail || node == nil) {
			_, _ = c.VolumeClaims.Edit(Same(claim), func(claim *corev1.PersistentVolumeClaim) { // It has just been found.
				claim.Annotations = maps.Clone(claim.Annotations)
				delete(claim.Annotations, volumehelpers.AnnSelectedNode)
			})
			return
		}
		_, _ = c.Volumes.Create(&corev1.PersistentVolume{ // If it exists, an earlier answer made it.
			ObjectMeta: metav1.ObjectMeta{Name: "pvc-" + string(claim.UID), Annotations: map[string]string{volumehelpers.AnnDynamicallyProvisioned: class.Provisioner}},
			Spec: corev1.PersistentVolumeSpec{
				StorageClassName: class.Name, Capacity: claim.Spec.Resources.Requests, AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode,
				ClaimRef: referenceTo(claim), NodeAffinity: topologyOf(class, node),
				PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: class.Provisioner, VolumeHandle: string(claim.UID)}},
			},
		})
	})
}

// topologyOf returns where a new volume can be reached: from the nodes that are like the selected one in the labels that its
// class's allowedTopologies name, or else in their zone. Without a selected node, or such a label, that is everywhere.
func topologyOf(class *storagev1.StorageClass, selected *corev1.Node) *corev1.VolumeNodeAffinity {
	if selected == nil {
		return nil
	}
	keys := []string{corev1.LabelTopologyZone}
	for _, term := range class.AllowedTopologies {
		for _, requirement := range term.MatchLabelExpressions {
			keys = append(keys, requirement.Key)
		}
	}
	slices.Sort(keys)
	var like corev1.NodeSelectorTerm
	for _, key := range slices.Compact(keys) {
		if value, labelled := selected.Labels[key]; labelled {
			like.MatchExpressions = append(like.MatchExpressions, corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}})
		}
	}
	if like.MatchExpressions == nil {
		return nil
	}
	return &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{like}}}
}
