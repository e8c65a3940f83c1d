package device

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// A pod may ask for an extended resource that DRA serves. On a node that does not list the
// resource itself, the pod's scheduler makes a claim for it, and names that in the pod's status.

// byClassName begins the name of a request that a pod makes by the name of a class. A pod's size leaves those out.
const byClassName = "class-"

func isExtended(object *resourcev1.ResourceClaim) bool {
	return object.Annotations[resourcev1.ExtendedResourceClaimAnnotation] == "true"
}

// extendedClaim returns the claim that a pod needs on a node, or with nil on one that lists nothing,
// and which requests each container gets. The claim is nil if DRA serves none of the pod's resources there.
func (x *inventory) extendedClaim(namespace string, pod *node.Claims, on *node.Node) (*resourcev1.ResourceClaim, []corev1.ContainerExtendedResourceRequest) {
	var requests []resourcev1.DeviceRequest
	var mappings []corev1.ContainerExtendedResourceRequest
	served := slices.DeleteFunc(slices.Clone(pod.Extended), func(r node.ExtendedRequest) bool {
		return x.served[r.Resource] == nil || on != nil && on.Lists(r.Resource)
	})
	// An init container uses the devices of the containers that start after it, and of later init containers, before it gets any more.
	requestsOf := map[corev1.ResourceName][]int{}
	for _, wanted := range slices.Backward(served) {
		give := func(i int) {
			mappings = append(mappings, corev1.ContainerExtendedResourceRequest{ContainerName: wanted.Container, ResourceName: string(wanted.Resource), RequestName: requests[i].Name})
			wanted.Count -= requests[i].Exactly.Count
		}
		for _, i := range requestsOf[wanted.Resource] {
			if wanted.EndsEarly && wanted.Count > 0 {
				give(i)
			}
		}
		if wanted.Count <= 0 {
			continue
		}
		name := fmt.Sprint("request-", len(requests))
		if strings.HasPrefix(string(wanted.Resource), resourcev1.ResourceDeviceClassPrefix) {
			name = byClassName + name
		}
		requestsOf[wanted.Resource] = append(requestsOf[wanted.Resource], len(requests))
		requests = append(requests, resourcev1.DeviceRequest{Name: name, Exactly: &resourcev1.ExactDeviceRequest{
			DeviceClassName: x.served[wanted.Resource].Name, AllocationMode: resourcev1.DeviceAllocationModeExactCount, Count: wanted.Count,
		}})
		give(len(requests) - 1)
	}
	if len(requests) == 0 {
		return nil, nil
	}
	object := &resourcev1.ResourceClaim{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Annotations: map[string]string{resourcev1.ExtendedResourceClaimAnnotation: "true"}, Finalizers: []string{resourcev1.Finalizer},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: pod.Pod, UID: pod.UID, Controller: new(true)}},
		},
		Spec: resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: requests}},
	}
	// The name follows from the pod and the requests, so a create that is repeated makes no second claim.
	if pod.UID != "" {
		sum := sha256.Sum256([]byte(string(pod.UID) + fingerprint(object)))
		object.Name = fmt.Sprintf("%s-extended-resources-%x", strings.TrimRight(pod.Pod[:min(len(pod.Pod), 200)], ".-"), sum[:4])
	}
	return object, mappings
}

// fingerprint is equal for claims that ask for the same.
func fingerprint(object *resourcev1.ResourceClaim) string {
	spec, _ := object.Spec.Marshal() // Generated code, which fails for no value of this type.
	return fmt.Sprintf("%x", sha256.Sum256(spec))
}
