package harness

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// GPUNode is Node with a ResourceSlice of that many GPUs.
func (w *World) GPUNode(name, cpus string, gpus int) *kubelet.Node {
	w.T.Helper()
	return w.addNode(cpus, kubelet.NodeSpec{Name: name, Devices: gpus})
}

// GPUClass makes the DeviceClass of those GPUs, named kubelet.GPUDriver. extendedResource may be
// empty. Kubernetes 1.34 drops it.
func (w *World) GPUClass(extendedResource corev1.ResourceName) {
	w.T.Helper()
	w.Create(kubelet.GPUClass(extendedResource))
}

// GPUClaim makes a ResourceClaim for some GPUs, which pods may share.
func (w *World) GPUClaim(name string, gpus int64) {
	w.T.Helper()
	w.Create(&resourcev1.ResourceClaim{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: kubelet.GPUClaimSpec(gpus)})
}

// GPUTemplate makes a ResourceClaimTemplate that gives each pod some GPUs of its own.
func (w *World) GPUTemplate(name string, gpus int64) {
	w.T.Helper()
	w.Create(&resourcev1.ResourceClaimTemplate{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: resourcev1.ResourceClaimTemplateSpec{Spec: kubelet.GPUClaimSpec(gpus)},
	})
}

// WithDeviceClaim returns a pod's spec that uses a ResourceClaim.
func WithDeviceClaim(claim string, spec corev1.PodSpec) corev1.PodSpec {
	spec.ResourceClaims = append(slices.Clip(spec.ResourceClaims), corev1.PodResourceClaim{Name: claim, ResourceClaimName: &claim})
	return spec
}

// WithDeviceTemplate returns a pod's spec that gets a ResourceClaim from a template.
func WithDeviceTemplate(template string, spec corev1.PodSpec) corev1.PodSpec {
	spec.ResourceClaims = append(slices.Clip(spec.ResourceClaims), corev1.PodResourceClaim{Name: template, ResourceClaimTemplateName: &template})
	return spec
}
