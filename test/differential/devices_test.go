package differential_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/node/nodetest"
	"github.com/bobbin-dev/bobbin/test/harness"
)

var deviceRules = []rule{
	{name: "a device claim", add: claiming(func(*world, *resourcev1.DeviceClaim) {})},
	{"two device claims", claiming(func(*world, *resourcev1.DeviceClaim) {}), claiming(func(*world, *resourcev1.DeviceClaim) {})},
	{name: "a device claim with a selector", add: claiming(func(w *world, c *resourcev1.DeviceClaim) { c.Requests[0].Exactly.Selectors = w.ofOneModel() })},
	{name: "a device claim with a constraint", add: claiming(func(_ *world, c *resourcev1.DeviceClaim) {
		c.Requests[0].Exactly.Count = 2
		c.Constraints = []resourcev1.DeviceConstraint{{MatchAttribute: new(resourcev1.FullyQualifiedName(kubelet.GPUDriver + "/model"))}}
	})},
	{name: "a device claim for all that match", add: claiming(func(w *world, c *resourcev1.DeviceClaim) {
		c.Requests[0].Exactly = &resourcev1.ExactDeviceRequest{
			DeviceClassName: kubelet.GPUDriver, AllocationMode: resourcev1.DeviceAllocationModeAll, Selectors: w.ofOneModel(),
		}
	})},
	{name: "a device claim with alternatives", add: claiming(func(w *world, c *resourcev1.DeviceClaim) {
		c.Requests[0] = resourcev1.DeviceRequest{Name: "gpu", FirstAvailable: []resourcev1.DeviceSubRequest{
			{Name: "many", DeviceClassName: kubelet.GPUDriver, Count: 3},
			{Name: "one", DeviceClassName: kubelet.GPUDriver, Count: 1, Selectors: w.ofOneModel()},
		}}
	})},
	{name: "a resident's device claim", add: func(w *world, p *corev1.Pod) {
		var allocated []string
		for _, claim := range stored[*resourcev1.ResourceClaim](w) {
			if claim.Status.Allocation != nil && claim.Namespace == p.Namespace {
				allocated = append(allocated, claim.Name)
			}
		}
		if len(allocated) > 0 && len(p.Spec.ResourceClaims) == 0 {
			p.Spec = harness.WithDeviceClaim(oneOf(w, allocated...), p.Spec)
		}
	}},
	// Some nodes list the resource themselves. In Kubernetes 1.34 only those serve it.
	{name: "an extended resource", add: func(w *world, p *corev1.Pod) {
		p.Spec.Containers[0].Resources.Limits = corev1.ResourceList{nodetest.GPU: resource.MustParse(oneOf(w, "1", "2", "3"))}
	}},
}

func (w *world) model() string { return oneOf(w, "old", "new") }

func (w *world) ofOneModel() []resourcev1.DeviceSelector {
	return []resourcev1.DeviceSelector{{CEL: &resourcev1.CELDeviceSelector{
		Expression: fmt.Sprintf("device.attributes[%q].model == %q", kubelet.GPUDriver, w.model()),
	}}}
}

// addDevices gives nodes slices of devices, of which residents have taken some. A node that lists the resource itself gets
// none: Bobbin would take its claimed devices to be among those listed, where kube-scheduler counts them apart.
func (w *world) addDevices() {
	w.create(kubelet.GPUClass(nodetest.GPU))
	for _, n := range stored[*corev1.Node](w) {
		if _, listed := n.Status.Allocatable[nodetest.GPU]; listed {
			continue
		}
		name := n.Name
		slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: resourcev1.ResourceSliceSpec{
			Driver: kubelet.GPUDriver, NodeName: &name, Pool: resourcev1.ResourcePool{Name: name, Generation: 1, ResourceSliceCount: 1},
		}}
		for i := range oneOf(w, 1, 2, 3, 4) {
			device := resourcev1.Device{Name: fmt.Sprint("gpu-", i), Attributes: map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{"model": {StringValue: new(w.model())}}}
			if slice.Spec.Devices = append(slice.Spec.Devices, device); w.oneIn(4) {
				w.addResidentWithDevice(name, device.Name)
			}
		}
		w.create(slice)
	}
}

func (w *world) addResidentWithDevice(nodeName, device string) {
	pod := w.smallPod()
	pod.Spec.NodeName = nodeName
	claim := w.claimDevices(pod, kubelet.GPUClaimSpec(1))
	w.create(pod)
	claim.Status = resourcev1.ResourceClaimStatus{
		Allocation: &resourcev1.AllocationResult{NodeSelector: node.Only(nodeName), Devices: resourcev1.DeviceAllocationResult{
			Results: []resourcev1.DeviceRequestAllocationResult{{Request: "gpu", Driver: kubelet.GPUDriver, Pool: nodeName, Device: device}},
		}},
		ReservedFor: []resourcev1.ResourceClaimConsumerReference{{Resource: "pods", Name: pod.Name, UID: pod.UID}},
	}
	w.updateStatus(claim)
}

func (w *world) claimDevices(pod *corev1.Pod, spec resourcev1.ResourceClaimSpec) *resourcev1.ResourceClaim {
	claim := &resourcev1.ResourceClaim{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: w.name("devices")}, Spec: spec}
	w.create(claim)
	pod.Spec = harness.WithDeviceClaim(claim.Name, pod.Spec)
	return claim
}

// claiming returns what gives a pod a new claim, which is for one or two devices until it is edited.
func claiming(edit func(*world, *resourcev1.DeviceClaim)) func(*world, *corev1.Pod) {
	return func(w *world, pod *corev1.Pod) {
		spec := kubelet.GPUClaimSpec(oneOf[int64](w, 1, 2))
		edit(w, &spec.Devices)
		w.claimDevices(pod, spec)
	}
}
