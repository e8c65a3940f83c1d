package simulation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
)

// claimController stands in for Kubernetes' controller of ResourceClaims. It makes them
// from templates, and frees their devices once their pods have stopped.
type claimController struct{ *Cluster }

func (c claimController) start() {
	c.ResourceClaims.admit = func(claim *resourcev1.ResourceClaim) { defaultRequests(&claim.Spec) }
	c.ResourceClaimTemplates.admit = func(template *resourcev1.ResourceClaimTemplate) { defaultRequests(&template.Spec.Spec) }
	c.Pods.Watch(func(change Change[*corev1.Pod]) {
		switch p := change.After; {
		case len(p.Spec.ResourceClaims) == 0 && p.Status.ExtendedResourceClaimStatus == nil:
		case change.Before == nil:
			c.After(c.config.ControllerDelay, func() { c.makeClaims(Same(p)) })
		case change.Gone || Stopped(p):
			c.After(c.config.ControllerDelay, func() { c.syncClaimsOf(p) })
		}
	})
	c.ResourceClaims.Watch(func(change Change[*resourcev1.ResourceClaim]) {
		c.After(c.config.ControllerDelay, func() { c.syncClaim(KeyOf(change.After)) })
	})
	c.ResourceClaimTemplates.Watch(func(Change[*resourcev1.ResourceClaimTemplate]) {
		for _, p := range c.Pods.Select(func(p *corev1.Pod) bool { return len(p.Spec.ResourceClaims) > 0 }) {
			c.After(c.config.ControllerDelay, func() { c.makeClaims(Same(p)) })
		}
	})
}

// defaultRequests gives a claim's requests the API server's defaults.
func defaultRequests(spec *resourcev1.ResourceClaimSpec) {
	complete := func(mode *resourcev1.DeviceAllocationMode, count *int64) {
		if *mode = cmp.Or(*mode, resourcev1.DeviceAllocationModeExactCount); *mode == resourcev1.DeviceAllocationModeExactCount {
			*count = cmp.Or(*count, 1)
		}
	}
	for _, request := range spec.Devices.Requests {
		if exactly := request.Exactly; exactly != nil {
			complete(&exactly.AllocationMode, &exactly.Count)
		}
		for i := range request.FirstAvailable {
			complete(&request.FirstAvailable[i].AllocationMode, &request.FirstAvailable[i].Count)
		}
	}
}

func (c claimController) makeClaims(ref Ref) {
	p, err := c.Pods.find(ref)
	if err != nil || p.DeletionTimestamp != nil {
		return
	}
	for _, wanted := range p.Spec.ResourceClaims {
		if _, _, unmade := resourceclaim.Name(p, &wanted); unmade == nil || wanted.ResourceClaimTemplateName == nil {
			continue
		}
		template := c.ResourceClaimTemplates.Get(types.NamespacedName{Namespace: p.Namespace, Name: *wanted.ResourceClaimTemplateName})
		if template == nil {
			continue
		}
		metadata := ownedBy(p, p.Name+"-"+wanted.Name+"-"+string(p.UID), &template.Spec.ObjectMeta)
		if claim, err := c.ResourceClaims.Create(&resourcev1.ResourceClaim{ObjectMeta: metadata, Spec: template.Spec.Spec}); err == nil {
			_, _ = c.Pods.Edit(ref, func(p *corev1.Pod) { // It has just been found.
				p.Status.ResourceClaimStatuses = append(slices.Clip(p.Status.ResourceClaimStatuses), corev1.PodResourceClaimStatus{Name: wanted.Name, ResourceClaimName: &claim.Name})
			})
		}
	}
}

func (c claimController) syncClaimsOf(p *corev1.Pod) {
	for _, wanted := range p.Spec.ResourceClaims {
		if name, _, _ := resourceclaim.Name(p, &wanted); name != nil { // Otherwise it was never made.
			c.syncClaim(types.NamespacedName{Namespace: p.Namespace, Name: *name})
		}
	}
	if extended := p.Status.ExtendedResourceClaimStatus; extended != nil {
		c.syncClaim(types.NamespacedName{Namespace: p.Namespace, Name: extended.ResourceClaimName})
	}
}

// syncClaim takes the pods that have ended off a claim, deallocates it with the last, and deletes it if it was made for one of them.
func (c claimController) syncClaim(key types.NamespacedName) {
	claim := c.ResourceClaims.Get(key)
	if claim == nil {
		return
	}
	ended := func(name string, uid types.UID) bool {
		p, err := c.Pods.find(Ref{NamespacedName: types.NamespacedName{Namespace: key.Namespace, Name: name}, UID: uid})
		return err != nil || Stopped(p)
	}
	users := slices.DeleteFunc(slices.Clone(claim.Status.ReservedFor), func(r resourcev1.ResourceClaimConsumerReference) bool { return ended(r.Name, r.UID) })
	owner := metav1.GetControllerOfNoCopy(claim)
	unwanted := owner != nil && owner.Kind == "Pod" && ended(owner.Name, owner.UID)
	if len(users) == len(claim.Status.ReservedFor) && !unwanted {
		return
	}
	// It has just been found.
	_, _ = c.ResourceClaims.Edit(Same(claim), func(claim *resourcev1.ResourceClaim) {
		if claim.Status.ReservedFor = users; len(users) == 0 {
			claim.Status, claim.Finalizers = resourcev1.ResourceClaimStatus{}, nil
		}
	})
	if unwanted {
		_ = c.ResourceClaims.Delete(Same(claim))
	}
}
