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
	// pooled counts for each class the nodes where it has devices that cannot be counted there: several nodes or claims share them.
	pooled map[string]int

	dirty    ordered.Set[string]
	outdated bool // Every node is dirty.
}

type nodeDevices struct {
	stored map[string]*resourcev1.ResourceSlice
	// slices are the stored ones by name, with the taints of the rules.
	slices []*resourcev1.ResourceSlice
	pooled sets.Set[string]
}

func newInventory() inventory {
	return inventory{
		classes: classes{}, taintRules: map[string]*resourcev1.DeviceTaintRule{}, nodes: map[string]*nodeDevices{}, pooled: map[string]int{},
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

// recount returns a node's devices as resources, and whether a class has become or ceased to be pooled.
func (x *inventory) recount(name string) (devices resource.Vector, poolingChanged bool) {
	n, newest, pooled := x.nodes[name], map[[2]string]int64{}, sets.New[string]()
	n.slices = nil
	for _, sliceName := range slices.Sorted(maps.Keys(n.stored)) {
		slice := n.stored[sliceName]
		pool := [2]string{slice.Spec.Driver, slice.Spec.Pool.Name}
		n.slices, newest[pool] = append(n.slices, x.withTaints(slice)), max(newest[pool], slice.Spec.Pool.Generation)
	}
	for _, slice := range n.slices {
		for i := range slice.Spec.Devices {
			device := &slice.Spec.Devices[i]
			if slice.Spec.Pool.Generation != newest[[2]string{slice.Spec.Driver, slice.Spec.Pool.Name}] {
				break
			}
			var counts resource.Vector
			for _, class := range x.classesOf(slice.Spec.Driver, device) {
				if name == notOnOneNode || ptr.Deref(device.AllowMultipleAllocations, false) {
					pooled.Insert(class.Name)
				}
				if counts = counts.With(x.resourceOf(class.Name), 1); class.Spec.ExtendedResourceName != nil {
					counts = counts.With(corev1.ResourceName(*class.Spec.ExtendedResourceName), 1)
				}
			}
			devices = devices.Add(counts)
		}
	}
	for class := range pooled.SymmetricDifference(n.pooled) {
		before := x.pooled[class]
		if x.pooled[class]--; pooled.Has(class) {
			x.pooled[class] += 2
		}
		poolingChanged = poolingChanged || min(before, x.pooled[class]) == 0
	}
	if n.pooled = pooled; len(n.stored) == 0 {
		delete(x.nodes, name)
	}
	return devices, poolingChanged
}

// classesOf returns those of the classes that count as a resource which select a device.
func (x *inventory) classesOf(driver string, device *resourcev1.Device) (selecting []*resourcev1.DeviceClass) {
	input := cel.Device{Driver: driver, AllowMultipleAllocations: device.AllowMultipleAllocations, Attributes: device.Attributes, Capacity: device.Capacity}
	refuses := func(selector resourcev1.DeviceSelector) bool {
		if selector.CEL == nil {
			return true
		}
		compiled := x.selectors.GetOrCompile(selector.CEL.Expression)
		if compiled.Error != nil {
			return true
		}
		matches, _, err := compiled.DeviceMatches(context.Background(), input)
		return err != nil || !matches
	}
	for _, class := range x.classes {
		if x.resourceOf(class.Name) != "" && !slices.ContainsFunc(class.Spec.Selectors, refuses) {
			selecting = append(selecting, class)
		}
	}
	return selecting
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
