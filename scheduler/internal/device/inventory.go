package device

import (
	"cmp"
	"context" //nolint:depguard // The allocator and its selectors take one. Neither does I/O.
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/dynamic-resource-allocation/structured"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// notOnOneNode stands for a node's name for the slices whose devices several nodes can reach.
const notOnOneNode = ""

// inventory is the devices, and the classes that select them.
type inventory struct {
	classes    classes
	mapping    map[string]corev1.ResourceName
	taintRules map[string]*resourcev1.DeviceTaintRule
	// served holds the class that serves each extended resource.
	served    map[corev1.ResourceName]*resourcev1.DeviceClass
	selectors *cel.Cache

	nodes map[string]*nodeDevices
	// pooled counts for each class the nodes where it has devices that cannot be counted there, because several nodes share them.
	pooled map[string]int
	// divisible holds the devices that claims may share, and the partitions. models is nil until modelsOf needs it.
	divisible map[structured.DeviceID]*listed
	models    map[string][]*listed

	dirty    ordered.Set[string]
	outdated bool // Every node is dirty.
}

type nodeDevices struct {
	stored map[string]*resourcev1.ResourceSlice
	// slices are the stored ones by name, with the taints of the rules.
	slices []*resourcev1.ResourceSlice
	pooled sets.Set[string]
	// devices are those that count as a resource.
	devices      []*listed
	anyDivisible bool
}

func newInventory() inventory {
	return inventory{
		classes: classes{}, taintRules: map[string]*resourcev1.DeviceTaintRule{}, nodes: map[string]*nodeDevices{}, pooled: map[string]int{},
		divisible: map[structured.DeviceID]*listed{},
		selectors: cel.NewCache(maxExpressions, cel.Features{EnableConsumableCapacity: true}),
	}
}

// classes implements structured.DeviceClassLister.
type classes map[string]*resourcev1.DeviceClass

func (c classes) List() ([]*resourcev1.DeviceClass, error) {
	return slices.Collect(maps.Values(c)), nil
}

func (c classes) Get(name string) (*resourcev1.DeviceClass, error) {
	if c[name] == nil {
		return nil, fmt.Errorf("device class %s does not exist", name)
	}
	return c[name], nil
}

func (x *inventory) setSlice(slice *resourcev1.ResourceSlice, exists bool) {
	name := ptr.Deref(slice.Spec.NodeName, notOnOneNode)
	if x.nodes[name] == nil {
		x.nodes[name] = &nodeDevices{stored: map[string]*resourcev1.ResourceSlice{}}
	}
	put(x.nodes[name].stored, slice.Name, slice, exists)
	x.dirty.Add(name)
}

// reset follows a change to the classes or the taint rules.
func (x *inventory) reset() {
	x.outdated, x.served = false, map[corev1.ResourceName]*resourcev1.DeviceClass{}
	for _, class := range x.classes {
		x.served[corev1.ResourceName(resourcev1.ResourceDeviceClassPrefix+class.Name)] = class
		if class.Spec.ExtendedResourceName == nil {
			continue
		}
		// Of two classes that name one resource, the newer serves it.
		name := corev1.ResourceName(*class.Spec.ExtendedResourceName)
		if other := x.served[name]; other == nil || cmp.Or(class.CreationTimestamp.Compare(other.CreationTimestamp.Time), cmp.Compare(other.Name, class.Name)) > 0 {
			x.served[name] = class
		}
	}
	for _, name := range slices.Sorted(maps.Keys(x.nodes)) {
		x.dirty.Add(name)
	}
}

// resourceOf returns the resource that a class's devices count as, or "".
func (x *inventory) resourceOf(class string) corev1.ResourceName {
	if name, mapped := x.mapping[class]; mapped || x.classes[class] == nil {
		return name
	}
	return corev1.ResourceName(ptr.Deref(x.classes[class].Spec.ExtendedResourceName, ""))
}

// recount returns a node's devices as resources, and whether what a claim counts as may have changed.
func (x *inventory) recount(name string) (devices resource.Vector, amountsChanged bool) {
	n, pooled := x.nodes[name], sets.New[string]()
	for _, d := range n.devices {
		delete(x.divisible, d.id)
	}
	amountsChanged, n.anyDivisible, x.models = n.anyDivisible, false, nil
	x.list(n)
	physical := map[corev1.ResourceName]sets.Set[structured.DeviceID]{}
	for _, d := range n.devices {
		if d.divisible() {
			x.divisible[d.id], n.anyDivisible, amountsChanged = d, true, true
		}
		for _, class := range d.classes {
			if name == notOnOneNode {
				pooled.Insert(class.Name)
			}
			for _, counted := range [...]corev1.ResourceName{x.resourceOf(class.Name), corev1.ResourceName(ptr.Deref(class.Spec.ExtendedResourceName, ""))} {
				if physical[counted] == nil {
					physical[counted] = sets.New[structured.DeviceID]()
				}
				if d.countsWhole(counted) {
					physical[counted].Insert(d.id)
				} else {
					physical[counted].Insert(slices.Collect(maps.Keys(d.parts))...)
				}
			}
		}
	}
	for counted, ids := range physical {
		if counted != "" {
			devices = devices.With(counted, int64(ids.Len())*resource.Unit(counted))
		}
	}
	for class := range pooled.SymmetricDifference(n.pooled) {
		before := x.pooled[class]
		if x.pooled[class]--; pooled.Has(class) {
			x.pooled[class] += 2
		}
		amountsChanged = amountsChanged || min(before, x.pooled[class]) == 0
	}
	if n.pooled = pooled; len(n.stored) == 0 {
		delete(x.nodes, name)
	}
	return devices, amountsChanged
}

// list reads a node's slices, of each pool the newest.
func (x *inventory) list(n *nodeDevices) {
	newest, counters := map[[2]string]int64{}, map[structured.DeviceID]map[string]resourcev1.Counter{}
	n.slices, n.devices = nil, nil
	for _, sliceName := range slices.Sorted(maps.Keys(n.stored)) {
		slice := n.stored[sliceName]
		pool := [2]string{slice.Spec.Driver, slice.Spec.Pool.Name}
		n.slices, newest[pool] = append(n.slices, x.withTaints(slice)), max(newest[pool], slice.Spec.Pool.Generation)
	}
	current := slices.DeleteFunc(slices.Clone(n.slices), func(slice *resourcev1.ResourceSlice) bool {
		return slice.Spec.Pool.Generation != newest[[2]string{slice.Spec.Driver, slice.Spec.Pool.Name}]
	})
	// No device has a space in its name.
	setID := func(spec *resourcev1.ResourceSliceSpec, set string) structured.DeviceID {
		return structured.MakeDeviceID(spec.Driver, spec.Pool.Name, "counters "+set)
	}
	for _, slice := range current {
		for _, set := range slice.Spec.SharedCounters {
			counters[setID(&slice.Spec, set.Name)] = set.Counters
		}
	}
	for _, slice := range current {
		for i := range slice.Spec.Devices {
			spec := &slice.Spec
			d := &listed{Device: &spec.Devices[i], id: structured.MakeDeviceID(spec.Driver, spec.Pool.Name, spec.Devices[i].Name), driver: spec.Driver}
			for _, consumed := range d.ConsumesCounters {
				if id := setID(spec, consumed.CounterSet); counters[id] != nil {
					if d.parts == nil {
						d.parts = map[structured.DeviceID]share{}
					}
					d.parts[id] = partOf(consumed.Counters, counters[id])
				}
			}
			for _, class := range x.classes {
				if x.resourceOf(class.Name) != "" && x.selects(class.Spec.Selectors, d) {
					d.classes = append(d.classes, class)
				}
			}
			if len(d.classes) > 0 {
				n.devices = append(n.devices, d)
			}
		}
	}
}

// selects reports whether a device passes every selector.
func (x *inventory) selects(selectors []resourcev1.DeviceSelector, d *listed) bool {
	input := cel.Device{Driver: d.driver, AllowMultipleAllocations: d.AllowMultipleAllocations, Attributes: d.Attributes, Capacity: d.Capacity}
	return !slices.ContainsFunc(selectors, func(selector resourcev1.DeviceSelector) bool {
		if selector.CEL == nil {
			return true
		}
		compiled := x.selectors.GetOrCompile(selector.CEL.Expression)
		if compiled.Error != nil {
			return true
		}
		matches, _, err := compiled.DeviceMatches(context.Background(), input)
		return err != nil || !matches
	})
}

// withTaints returns a slice whose devices also have the taints of the rules that select them.
func (x *inventory) withTaints(stored *resourcev1.ResourceSlice) *resourcev1.ResourceSlice {
	slice := stored
	is := func(wanted *string, value string) bool { return ptr.Deref(wanted, value) == value }
	for _, rule := range x.taintRules {
		selector := rule.Spec.DeviceSelector
		if selector == nil || !is(selector.Driver, slice.Spec.Driver) || !is(selector.Pool, slice.Spec.Pool.Name) {
			continue
		}
		if slice == stored {
			slice = stored.DeepCopy()
		}
		for i := range slice.Spec.Devices {
			if device := &slice.Spec.Devices[i]; is(selector.Device, device.Name) {
				device.Taints = append(device.Taints, rule.Spec.Taint)
			}
		}
	}
	return slice
}

// slicesFor returns the slices that may have devices for a node.
func (x *inventory) slicesFor(name string) (found []*resourcev1.ResourceSlice) {
	for _, n := range [...]*nodeDevices{x.nodes[name], x.nodes[notOnOneNode]} {
		if n != nil {
			found = append(found, n.slices...)
		}
	}
	return found
}
