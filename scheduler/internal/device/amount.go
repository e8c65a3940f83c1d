package device

import (
	"math"
	"strings"

	"k8s.io/dynamic-resource-allocation/resourceclaim"

	resourcev1 "k8s.io/api/resource/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/dynamic-resource-allocation/structured"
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

// devicesOf returns the amount of so many like shares of a class's devices.
func (x *inventory) devicesOf(class string, count int64, each share) (amount Amount) {
	if name := x.resourceOf(class); name != "" {
		of := func(part int64) resource.Vector {
			return resource.Of(name, min(count, math.MaxInt32)*part*resource.Unit(name)/resource.Device)
		}
		if amount.Quota = of(each.most); x.pooled[class] == 0 {
			amount.OnNode = of(each.least)
		}
	}
	return amount
}

// alternativesOf returns the ways in which a request can be satisfied. Each has the name that an allocation gives it.
func alternativesOf(request *resourcev1.DeviceRequest) (alternatives []resourcev1.DeviceSubRequest) {
	if exactly := request.Exactly; exactly != nil {
		return []resourcev1.DeviceSubRequest{{
			Name: request.Name, DeviceClassName: exactly.DeviceClassName, AllocationMode: exactly.AllocationMode, Count: exactly.Count,
			Selectors: exactly.Selectors, Capacity: exactly.Capacity,
		}}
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
				either = either.Add(x.allocatedFor(&alternative, allocation))
			} else if devices := x.devicesOf(alternative.DeviceClassName, max(alternative.Count, 1), x.estimate(&alternative)); j == 0 {
				either = devices
			} else {
				either = Amount{either.Quota.Max(devices.Quota), either.OnNode.Min(devices.OnNode)}
			}
		}
		amount = amount.Add(either)
	}
	return amount, uncounted
}

// allocatedFor returns what an allocation has given one request.
func (x *inventory) allocatedFor(request *resourcev1.DeviceSubRequest, allocation *resourcev1.AllocationResult) (amount Amount) {
	for _, result := range allocation.Devices.Results {
		if result.Request != request.Name {
			continue
		}
		each := whole
		if d := x.divisible[structured.MakeDeviceID(result.Driver, result.Pool, result.Device)]; d != nil {
			each = d.taking(x.resourceOf(request.DeviceClassName), func(name resourcev1.QualifiedName) quantity.Quantity { return result.ConsumedCapacity[name] })
		}
		amount = amount.Add(x.devicesOf(request.DeviceClassName, 1, each))
	}
	return amount
}
