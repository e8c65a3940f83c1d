package kubelet

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GPUDriver is the DRA driver of the nodes' devices, and the name of their DeviceClass.
const GPUDriver = "gpu.sandbox.bobbin.dev"

// GPUClass returns the class of the nodes' devices. Unless extendedResource is empty, the class also serves pods that ask for it.
func GPUClass(extendedResource corev1.ResourceName) *resourcev1.DeviceClass {
	class := &resourcev1.DeviceClass{ObjectMeta: metav1.ObjectMeta{Name: GPUDriver}, Spec: resourcev1.DeviceClassSpec{
		Selectors: []resourcev1.DeviceSelector{{CEL: &resourcev1.CELDeviceSelector{Expression: fmt.Sprintf("device.driver == %q", GPUDriver)}}},
	}}
	if extendedResource != "" {
		class.Spec.ExtendedResourceName = new(string(extendedResource))
	}
	return class
}

// GPUClaimSpec asks GPUClass for some devices.
func GPUClaimSpec(count int64) resourcev1.ResourceClaimSpec {
	return resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: []resourcev1.DeviceRequest{{
		Name: "gpu", Exactly: &resourcev1.ExactDeviceRequest{DeviceClassName: GPUDriver, Count: count},
	}}}}
}

// publishDevices makes the node's ResourceSlice, as a DRA driver would. The slice and its pool have the node's name.
func (f *Fleet) publishDevices(ctx context.Context, spec NodeSpec) error {
	if spec.Devices == 0 {
		return nil
	}
	slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: spec.Name}, Spec: resourcev1.ResourceSliceSpec{
		Driver: GPUDriver, NodeName: &spec.Name, Pool: resourcev1.ResourcePool{Name: spec.Name, Generation: 1, ResourceSliceCount: 1},
	}}
	for i := range spec.Devices {
		slice.Spec.Devices = append(slice.Spec.Devices, resourcev1.Device{
			Name: fmt.Sprint("gpu-", i), Attributes: map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{"index": {IntValue: new(int64(i))}},
		})
	}
	if _, err := f.client.ResourceV1().ResourceSlices().Create(ctx, slice, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("publish the devices of node %s: %w", spec.Name, err)
	}
	return nil
}
