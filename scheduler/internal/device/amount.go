package device

import (
	"strings"

	"k8s.io/dynamic-resource-allocation/resourceclaim"

	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Amount is devices as resources.
type Amount struct {
	// Quota is what a queue is charged, and OnNode is the part of it that is counted on one node.
	Quota, OnNode resource.Vector
}

// Add returns the sum.
func (a Amount) Add(b Amount) Amount { return Amount{a.Quota.Add(b.Quota), a.OnNode.Add(b.OnNode)} }

func (x *inventory) devicesOf(class string, count int64) (amount Amount) {
	if name := x.resourceOf(class); name != "" {
		if amount.Quota = resource.Of(name, min(count, resource.MaxSize)); x.pooled[class] == 0 {
			amount.OnNode = amount.Quota
		}
	}
	return amount
}

// alternativesOf returns the ways in which a request can be satisfied. Each has the name that an allocation gives it.
func alternativesOf(request *resourcev1.DeviceRequest) (alternatives []resourcev1.DeviceSubRequest) {
	if exactly := request.Exactly; exactly != nil {
		return []resourcev1.DeviceSubRequest{{Name: request.Name, DeviceClassName: exactly.DeviceClassName, AllocationMode: exactly.AllocationMode, Count: exactly.Count}}
	}
	for _, alternative := range request.FirstAvailable {
		alternative.Name = resourceclaim.CreateSubRequestRef(request.Name, alternative.Name)
		alternatives = append(alternatives, alternative)
	}
	return alternatives
}

// amountOf returns the devices of a claim's allocation. Without one it returns the most that its queue may be
// charged, and the least that its node must have. uncounted names a class whose devices it cannot count ahead.
func (x *inventory) amountOf(object *resourcev1.ResourceClaim, allocation *resourcev1.AllocationResult) (amount Amount, uncounted string) {
	for i := range object.Spec.Devices.Requests {
		request := &object.Spec.Devices.Requests[i]
		// Admin access takes no device from anyone, and a pod's size has its extended resources already.
		if request.Exactly != nil && ptr.Deref(request.Exactly.AdminAccess, false) || isExtended(object) && !strings.HasPrefix(request.Name, byClassName) {
			continue
		}
		var either Amount
		for j, alternative := range alternativesOf(request) {
			if x.resourceOf(alternative.DeviceClassName) == "" || alternative.AllocationMode == resourcev1.DeviceAllocationModeAll {
				uncounted = alternative.DeviceClassName
			}
			if allocation != nil {
				either = either.Add(x.devicesOf(alternative.DeviceClassName, resultsFor(allocation, alternative.Name)))
			} else if devices := x.devicesOf(alternative.DeviceClassName, max(alternative.Count, 1)); j == 0 {
				either = devices
			} else {
				either = Amount{either.Quota.Max(devices.Quota), either.OnNode.Min(devices.OnNode)}
			}
		}
		amount = amount.Add(either)
	}
	return amount, uncounted
}

func resultsFor(allocation *resourcev1.AllocationResult, request string) (count int64) {
	for i := range allocation.Devices.Results {
		if allocation.Devices.Results[i].Request == request {
			count++
		}
	}
	return count
}
