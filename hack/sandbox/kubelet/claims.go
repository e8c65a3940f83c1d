package kubelet

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/storage/ephemeral"
	volumehelper "k8s.io/component-helpers/storage/volume"
)

const claimPollInterval = 200 * time.Millisecond

// awaitClaims waits, as a kubelet does before it starts any container, until the node can use the
// pod's volumes and devices. It returns false if the pod is stopped first.
func (w *worker) awaitClaims() bool {
	for {
		var pod *corev1.Pod
		w.locked(func() { pod = w.latest })
		ready := pod != nil && w.hasVolumes(w.stopping, pod) && w.hasDevices(w.stopping, pod)
		w.locked(func() {
			if w.lacksClaims == ready {
				w.lacksClaims = !ready
				w.fleet.reports.Add(w)
			}
		})
		if ready {
			return true
		}
		select {
		case <-time.After(claimPollInterval):
		case <-w.stopping.Done():
			return false
		}
	}
}

func (w *worker) hasVolumes(ctx context.Context, pod *corev1.Pod) bool {
	return !slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return !w.canMount(ctx, pod, &volume) })
}

// canMount is false for a claim that is not bound, or whose volume the node cannot reach.
func (w *worker) canMount(ctx context.Context, pod *corev1.Pod, source *corev1.Volume) bool {
	var name string
	switch {
	case source.PersistentVolumeClaim != nil:
		name = source.PersistentVolumeClaim.ClaimName
	case source.Ephemeral != nil:
		name = ephemeral.VolumeClaimName(pod, source)
	default:
		return true
	}
	api := w.fleet.client.CoreV1()
	claim, err := api.PersistentVolumeClaims(pod.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil || claim.Status.Phase != corev1.ClaimBound || claim.DeletionTimestamp != nil ||
		source.Ephemeral != nil && ephemeral.VolumeIsForPod(pod, claim) != nil {
		return false
	}
	volume, err := api.PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil || !volumehelper.IsVolumeBoundToClaim(volume, claim) {
		return false
	}
	node, err := w.fleet.cachedNodes.Get(w.node.Name)
	return err == nil && volumehelper.CheckNodeAffinity(volume, node.Labels) == nil
}

func (w *worker) hasDevices(ctx context.Context, pod *corev1.Pod) bool {
	var names []*string
	for _, claim := range pod.Spec.ResourceClaims {
		name := claim.ResourceClaimName
		if name == nil {
			i := slices.IndexFunc(pod.Status.ResourceClaimStatuses, func(made corev1.PodResourceClaimStatus) bool { return made.Name == claim.Name })
			if i < 0 {
				return false
			}
			name = pod.Status.ResourceClaimStatuses[i].ResourceClaimName // Nil if none was needed.
		}
		names = append(names, name)
	}
	if extended := pod.Status.ExtendedResourceClaimStatus; extended != nil {
		names = append(names, &extended.ResourceClaimName)
	}
	return !slices.ContainsFunc(names, func(name *string) bool { return name != nil && !w.canPrepare(ctx, pod, *name) })
}

// canPrepare says whether a ResourceClaim is reserved for the pod, and allocated devices that the node can reach.
func (w *worker) canPrepare(ctx context.Context, pod *corev1.Pod, name string) bool {
	claim, err := w.fleet.client.ResourceV1().ResourceClaims(pod.Namespace).Get(ctx, name, metav1.GetOptions{})
	isPod := func(consumer resourcev1.ResourceClaimConsumerReference) bool { return consumer.UID == pod.UID }
	if err != nil || claim.Status.Allocation == nil || !slices.ContainsFunc(claim.Status.ReservedFor, isPod) {
		return false
	}
	if claim.Status.Allocation.NodeSelector == nil {
		return true
	}
	node, err := w.fleet.cachedNodes.Get(w.node.Name)
	if err != nil {
		return false
	}
	matches, err := schedulinghelper.MatchNodeSelectorTerms(node, claim.Status.Allocation.NodeSelector)
	return err == nil && matches
}
