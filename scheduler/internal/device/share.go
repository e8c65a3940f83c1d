package device

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	resourcev1 "k8s.io/api/resource/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/dynamic-resource-allocation/structured"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// share is a part of one device, in thousandths. A device has several capacities, of which a claim may take unlike parts.
// Its queue is charged the largest. Its node is charged the smallest, so that counting never refuses what the allocator would allow.
type share struct{ least, most int64 }

var whole = share{resource.Device, resource.Device}

// shareOf returns the share that takes some parts of a device's capacities.
func shareOf(parts []float64) share {
	if parts = slices.DeleteFunc(parts, func(part float64) bool { return part <= 0 }); len(parts) == 0 {
		return share{0, resource.Device} // Nothing bounds how many may share it.
	}
	thousandths := func(part float64) int64 { return int64(min(part, 1)*float64(resource.Device) + 1e-6) }
	return share{thousandths(slices.Min(parts)), max(thousandths(slices.Max(parts)), 1)}
}

func ratio(part, of quantity.Quantity) float64 {
	if of.Sign() <= 0 {
		return 0
	}
	return part.AsApproximateFloat64() / of.AsApproximateFloat64()
}

// listed is one device of a slice.
type listed struct {
	*resourcev1.Device
	id      structured.DeviceID
	driver  string
	classes []*resourcev1.DeviceClass
	// parts says, for a partition, how much it is of each set of counters. Such a set stands for one physical device.
	parts map[structured.DeviceID]share
}

func (d *listed) shareable() bool { return ptr.Deref(d.AllowMultipleAllocations, false) }

func (d *listed) divisible() bool { return d.shareable() || len(d.parts) > 0 }

// size returns how much of a physical device the listed one is.
func (d *listed) size() (size share) {
	if len(d.parts) == 0 {
		return whole
	}
	for _, part := range d.parts {
		size = share{size.least + part.least, size.most + part.most}
	}
	return size
}

// countsWhole reports whether a partition is one of a resource, because pods request it under that name.
func (d *listed) countsWhole(name resource.Name) bool {
	return len(d.parts) == 0 || d.size() != whole && slices.ContainsFunc(d.classes, func(class *resourcev1.DeviceClass) bool {
		return ptr.Deref(class.Spec.ExtendedResourceName, "") == string(name)
	})
}

// partOf returns the share of a set of counters that a partition consumes. Counters of one each, such as memory slices, count as one capacity.
func partOf(consumed, counters map[string]resourcev1.Counter) share {
	var parts []float64
	var units, unitsTaken float64
	for name, counter := range counters {
		if part := ratio(consumed[name].Value, counter.Value); counter.Value.CmpInt64(1) == 0 {
			units, unitsTaken = units+1, unitsTaken+part
		} else {
			parts = append(parts, part)
		}
	}
	return shareOf(append(parts, unitsTaken/max(units, 1)))
}

// taking returns how much of a resource an allocation of the device is, that consumes some of its capacities.
func (d *listed) taking(name resource.Name, consumed func(resourcev1.QualifiedName) quantity.Quantity) share {
	size := whole
	if !d.countsWhole(name) {
		size = d.size()
	}
	if !d.shareable() {
		return size
	}
	var parts []float64
	for capacity, has := range d.Capacity {
		parts = append(parts, ratio(consumed(capacity), has.Value))
	}
	part := shareOf(parts)
	return share{size.least * part.least / resource.Device, max(size.most*part.most/resource.Device, 1)}
}

// wouldConsume returns what a request would get of one capacity of a device, once its policy has rounded that up.
func wouldConsume(request *resourcev1.DeviceSubRequest, name resourcev1.QualifiedName, has resourcev1.DeviceCapacity) quantity.Quantity {
	wanted, given := ptr.Deref(request.Capacity, resourcev1.CapacityRequirements{}).Requests[name]
	switch policy := ptr.Deref(has.RequestPolicy, resourcev1.CapacityRequestPolicy{}); {
	case !given:
		return ptr.Deref(policy.Default, has.Value)
	case policy.ValidRange != nil && policy.ValidRange.Min != nil:
		least, step := policy.ValidRange.Min.Value(), max(cmp.Or(policy.ValidRange.Step, &quantity.Quantity{}).Value(), 1)
		return *quantity.NewQuantity(least+(max(wanted.Value()-least, 0)+step-1)/step*step, quantity.DecimalSI)
	default:
		if i := slices.IndexFunc(policy.ValidValues, func(valid quantity.Quantity) bool { return valid.Cmp(wanted) >= 0 }); i >= 0 {
			return policy.ValidValues[i]
		}
		return wanted
	}
}

// estimate returns the least and the most that one device for a request can come to, over the models of device that its class has.
func (x *inventory) estimate(request *resourcev1.DeviceSubRequest) share {
	models := x.modelsOf(request.DeviceClassName)
	suitable := slices.DeleteFunc(slices.Clone(models), func(d *listed) bool {
		for name, wanted := range ptr.Deref(request.Capacity, resourcev1.CapacityRequirements{}).Requests {
			if wanted.Cmp(d.Capacity[name].Value) > 0 {
				return true
			}
		}
		return !x.selects(request.Selectors, d)
	})
	if len(suitable) > 0 {
		models = suitable // Otherwise its selectors tell devices of one model apart.
	}
	bounds := whole
	for i, d := range models {
		one := d.taking(x.resourceOf(request.DeviceClassName), func(name resourcev1.QualifiedName) quantity.Quantity {
			return wouldConsume(request, name, d.Capacity[name])
		})
		if i > 0 {
			one = share{min(one.least, bounds.least), max(one.most, bounds.most)}
		}
		bounds = one
	}
	return bounds
}

// modelsOf returns one device of each model that a class selects, or nil if no device is divisible.
func (x *inventory) modelsOf(class string) []*listed {
	if x.models != nil || len(x.divisible) == 0 {
		return x.models[class]
	}
	type model struct{ class, description string }
	seen := map[model]bool{}
	x.models = map[string][]*listed{}
	for _, name := range slices.Sorted(maps.Keys(x.nodes)) {
		for _, d := range x.nodes[name].devices {
			description := d.describe()
			for _, class := range d.classes {
				if key := (model{class.Name, description}); !seen[key] {
					seen[key], x.models[class.Name] = true, append(x.models[class.Name], d)
				}
			}
		}
	}
	return x.models[class]
}

// describe returns a text that is equal for devices of one model.
func (d *listed) describe() string {
	text := fmt.Sprint(d.driver, d.shareable(), d.size())
	for _, name := range slices.Sorted(maps.Keys(d.Capacity)) {
		capacity := d.Capacity[name]
		encoded, _ := capacity.Marshal() // Generated code, which fails for no value of this type.
		text += string(name) + string(encoded)
	}
	return text
}

// Rests returns what is left of each divisible device that counts as a resource on a node, and whether all that count as it are divisible.
func (s *Store) Rests(node string, name resource.Name) (rests []int64, all bool) {
	n := s.nodes[node]
	if n == nil || !n.anyDivisible {
		return nil, false
	}
	var physical []structured.DeviceID
	all = true
	for _, d := range n.devices {
		switch {
		case !slices.ContainsFunc(d.classes, func(class *resourcev1.DeviceClass) bool { return s.resourceOf(class.Name) == name }):
		case d.countsWhole(name):
			if all = all && d.shareable(); d.shareable() {
				physical, rests = append(physical, d.id), append(rests, resource.Device-s.taken(d))
			}
		default:
			for id, part := range d.parts {
				if !slices.Contains(physical, id) {
					physical, rests = append(physical, id), append(rests, resource.Device)
				}
				rests[slices.Index(physical, id)] -= part.least * s.taken(d) / resource.Device
			}
		}
	}
	slices.Sort(rests)
	return rests, all
}

// taken returns the least part of a listed device that is allocated.
func (s *Store) taken(d *listed) int64 {
	if s.holders[d.id] > 0 {
		return resource.Device
	}
	var parts []float64
	for name, consumed := range s.allocated.AggregatedCapacity[d.id] {
		parts = append(parts, ratio(*consumed, d.Capacity[name].Value))
	}
	return shareOf(parts).least
}

// fullestFirst returns a node's slices with the devices that are partly taken ahead of the others. The allocator takes the first that has room.
func (s *Store) fullestFirst(node string) []*resourcev1.ResourceSlice {
	found := s.slicesFor(node)
	if n := s.nodes[node]; n == nil || !n.anyDivisible {
		return found
	}
	for i, stored := range found {
		taken := map[string]int64{}
		for _, device := range stored.Spec.Devices {
			if d := s.divisible[structured.MakeDeviceID(stored.Spec.Driver, stored.Spec.Pool.Name, device.Name)]; d != nil && d.shareable() && s.taken(d) > 0 {
				taken[device.Name] = s.taken(d)
			}
		}
		if len(taken) > 0 {
			sorted := *stored
			sorted.Spec.Devices = slices.SortedStableFunc(slices.Values(stored.Spec.Devices), func(a, b resourcev1.Device) int { return cmp.Compare(taken[b.Name], taken[a.Name]) })
			found[i] = &sorted
		}
	}
	return found
}
