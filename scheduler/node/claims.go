package node

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/storage/ephemeral"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Claims is the volumes and devices that a pod names. Other packages know what they stand for. It never changes.
type Claims struct {
	// Pod and UID are empty for a template.
	Pod string
	UID types.UID

	Volumes []VolumeClaim
	Devices []DeviceClaim
	// Extended is the extended resources that the containers of a pod without a node request. DRA may serve them.
	Extended []ExtendedRequest
	// ExtendedClaim names the ResourceClaim through which it does, once a scheduler has made one.
	ExtendedClaim string
}

// VolumeClaim is a volume that a PersistentVolumeClaim backs.
type VolumeClaim struct {
	// Name is empty for a template's ephemeral volume.
	Name string
	// Ephemeral is what the claim is made from, if it belongs to the pod.
	Ephemeral *corev1.PersistentVolumeClaimTemplate
}

func (v VolumeClaim) isEphemeral() bool { return v.Ephemeral != nil }

// DeviceClaim is one of a pod's ResourceClaims.
type DeviceClaim struct {
	// Name is empty until the claim has been made from its Template, if it has one.
	Name, Template string
}

// ExtendedRequest is one container's request for an extended resource.
type ExtendedRequest struct {
	Container string
	Resource  corev1.ResourceName
	Count     int64
	// EndsEarly says that it is an init container, whose devices the others can use after it.
	EndsEarly bool
}

// claimsOf returns nil for a pod that names none.
func claimsOf(pod *corev1.Pod) *Claims {
	c := Claims{Pod: pod.Name, UID: pod.UID}
	for i, v := range pod.Spec.Volumes {
		switch {
		case v.PersistentVolumeClaim != nil:
			c.Volumes = append(c.Volumes, VolumeClaim{Name: v.PersistentVolumeClaim.ClaimName})
		case v.Ephemeral != nil && pod.Name == "":
			c.Volumes = append(c.Volumes, VolumeClaim{Ephemeral: v.Ephemeral.VolumeClaimTemplate})
		case v.Ephemeral != nil:
			c.Volumes = append(c.Volumes, VolumeClaim{ephemeral.VolumeClaimName(pod, &pod.Spec.Volumes[i]), v.Ephemeral.VolumeClaimTemplate})
		}
	}
	for i, written := range pod.Spec.ResourceClaims {
		// The error says that the claim has yet to be made. With neither a name nor an error, the pod needs none.
		if name, _, err := resourceclaim.Name(pod, &pod.Spec.ResourceClaims[i]); name != nil || err != nil {
			c.Devices = append(c.Devices, DeviceClaim{ptr.Deref(name, ""), ptr.Deref(written.ResourceClaimTemplateName, "")})
		}
	}
	if status := pod.Status.ExtendedResourceClaimStatus; status != nil {
		c.ExtendedClaim = status.ResourceClaimName
	}
	if pod.Spec.NodeName == "" {
		c.Extended = extendedRequestsOf(&pod.Spec)
	}
	if len(c.Volumes)+len(c.Devices)+len(c.Extended)+len(c.ExtendedClaim) == 0 {
		return nil
	}
	return new(c)
}

func extendedRequestsOf(spec *corev1.PodSpec) (requests []ExtendedRequest) {
	add := func(container *corev1.Container, endsEarly bool) {
		first := len(requests)
		for name, amount := range container.Resources.Requests {
			if resource.IsDevice(name) && amount.Sign() > 0 {
				requests = append(requests, ExtendedRequest{container.Name, name, amount.Value(), endsEarly})
			}
		}
		slices.SortFunc(requests[first:], func(a, b ExtendedRequest) int { return cmp.Compare(a.Resource, b.Resource) })
	}
	for i := range spec.InitContainers {
		add(&spec.InitContainers[i], !IsSidecar(&spec.InitContainers[i]))
	}
	for i := range spec.Containers {
		add(&spec.Containers[i], false)
	}
	return requests
}

// PerPod reports whether each pod of a template has claims of its own. The value may be nil.
func (c *Claims) PerPod() bool {
	return c != nil && (slices.ContainsFunc(c.Volumes, VolumeClaim.isEphemeral) ||
		slices.ContainsFunc(c.Devices, func(d DeviceClaim) bool { return d.Template != "" }))
}

func (c *Claims) equal(d *Claims) bool {
	if c == nil || d == nil {
		return c == d
	}
	// The rest follows from the spec, which cannot change.
	return c.UID == d.UID && c.ExtendedClaim == d.ExtendedClaim && slices.Equal(c.Devices, d.Devices) && len(c.Extended) == len(d.Extended) &&
		slices.EqualFunc(c.Volumes, d.Volumes, func(v, w VolumeClaim) bool { return v.Name == w.Name })
}

// Checker judges what a pod's claims ask of a node, beyond the labels that it must have.
type Checker interface {
	// Check says why the claims cannot be satisfied on a node now.
	Check(*Node) FitResult
	// Excludes reports whether another pod has a claim that the two cannot share, wherever they run.
	Excludes(*Footprint) bool
}
