package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelpers "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// This file plays storage and DRA: their objects, the controllers that make and free claims, and a provisioner.

const (
	firstUseClass = "first-use"
	deviceClass   = "gpu.example.com"
)

func keyOf(object plans.Object) string { return fmt.Sprintf("%T %s", object, object.GetName()) }

func (w *world) setObject(object plans.Object) {
	w.version++
	object.SetResourceVersion(strconv.Itoa(w.version))
	w.objects[keyOf(object)] = object
	w.scheduler.SetObject(object)
}

// copyOf returns a copy of the stored object that has the type and the name of another.
func copyOf[T plans.Object](w *world, like T) T {
	return w.objects[keyOf(like)].DeepCopyObject().(T)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "ns", Name: name} }

func selecting(key, value string) *corev1.NodeSelector {
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}},
	}}}
}

func (w *world) firstUseSpec() corev1.PersistentVolumeClaimSpec {
	w.setObject(&storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: firstUseClass}, Provisioner: "disk.example.com", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	})
	return corev1.PersistentVolumeClaimSpec{
		StorageClassName: new(firstUseClass), AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: apiresource.MustParse("1Gi")}},
	}
}

// zones limits the volumes that are made on first use to some zones.
func (c command) zones() {
	class := copyOf(c.world, &storagev1.StorageClass{ObjectMeta: named(firstUseClass)})
	allowed := corev1.TopologySelectorLabelRequirement{Key: "zone", Values: strings.Split(c.subject, ",")}
	class.AllowedTopologies = []corev1.TopologySelectorTerm{{MatchLabelExpressions: []corev1.TopologySelectorLabelRequirement{allowed}}}
	c.setObject(class)
}

// claim makes a claim that is bound in a zone or on a node, binds on first-use, or else never binds. With one-pod it is ReadWriteOncePod.
func (c command) claim() {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(c.subject)}
	if c.has("one-pod") {
		claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOncePod}
	}
	switch {
	case c.has("zone"):
		c.bindClaim(claim, selecting("zone", c.args["zone"]))
	case c.has("node"):
		c.bindClaim(claim, selecting(corev1.LabelHostname, c.args["node"]))
	case c.has(firstUseClass):
		claim.Spec = c.firstUseSpec()
		fallthrough
	default:
		c.setObject(claim)
	}
}

func (w *world) bindClaim(claim *corev1.PersistentVolumeClaim, reach *corev1.NodeSelector) {
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "pv-" + claim.Name}}
	volume.Spec.NodeAffinity, volume.Spec.ClaimRef = &corev1.VolumeNodeAffinity{Required: reach}, &corev1.ObjectReference{Namespace: "ns", Name: claim.Name}
	w.setObject(volume)
	claim.Spec.VolumeName, claim.Status.Phase = volume.Name, corev1.ClaimBound
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volumehelpers.AnnBindCompleted, "yes")
	w.setObject(claim)
}

// provision makes a claim's volume on its selected node, or on a given one. With fails it asks for another node instead.
func (c command) provision() {
	claim := copyOf(c.world, &corev1.PersistentVolumeClaim{ObjectMeta: named(c.subject)})
	if !c.has("fails") {
		c.bindClaim(claim, selecting(corev1.LabelHostname, cmp.Or(c.args["node"], claim.Annotations[volumehelpers.AnnSelectedNode])))
		return
	}
	delete(claim.Annotations, volumehelpers.AnnSelectedNode)
	c.setObject(claim)
}

// slice gives a node some GPUs through DRA. Their class names the extended resource, unless it is unmapped.
// With conditions, they must report that they are ready before a pod is bound, and never do.
func (c command) slice() {
	class := &resourcev1.DeviceClass{ObjectMeta: metav1.ObjectMeta{Name: deviceClass}}
	if !c.has("unmapped") {
		class.Spec.ExtendedResourceName = new(gpu)
	}
	c.setObject(class)
	slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: c.subject}, Spec: resourcev1.ResourceSliceSpec{
		Driver: deviceClass, NodeName: new(c.subject), Pool: resourcev1.ResourcePool{Name: c.subject, ResourceSliceCount: 1},
	}}
	for i := range c.number("gpus", 1) {
		slice.Spec.Devices = append(slice.Spec.Devices, resourcev1.Device{Name: fmt.Sprint("gpu-", i)})
		if c.has("shareable") {
			slice.Spec.Devices[i].AllowMultipleAllocations = new(true)
			slice.Spec.Devices[i].Capacity = map[resourcev1.QualifiedName]resourcev1.DeviceCapacity{"memory": {Value: apiresource.MustParse("80Gi"), RequestPolicy: &resourcev1.CapacityRequestPolicy{
				Default: new(apiresource.MustParse("80Gi")), ValidRange: &resourcev1.CapacityRequestPolicyRange{Min: new(apiresource.MustParse("10Gi")), Step: new(apiresource.MustParse("10Gi"))},
			}}}
		}
		if c.has("conditions") {
			slice.Spec.Devices[i].BindingConditions, slice.Spec.Devices[i].BindingFailureConditions = []string{"Ready"}, []string{"Failed"}
		}
	}
	if c.has("partitioned") {
		c.partition(slice)
	}
	c.setObject(slice)
}

// partition offers each GPU of a slice whole, and as two halves of a class of their own. Root must map that.
func (c command) partition(slice *resourcev1.ResourceSlice) {
	sized := func(size string) []resourcev1.DeviceSelector {
		return []resourcev1.DeviceSelector{{CEL: &resourcev1.CELDeviceSelector{Expression: fmt.Sprintf("device.attributes[%q].size == %q", deviceClass, size)}}}
	}
	c.setObject(&resourcev1.DeviceClass{ObjectMeta: metav1.ObjectMeta{Name: deviceClass}, Spec: resourcev1.DeviceClassSpec{ExtendedResourceName: new(gpu), Selectors: sized("80Gi")}})
	c.setObject(&resourcev1.DeviceClass{ObjectMeta: metav1.ObjectMeta{Name: "half"}, Spec: resourcev1.DeviceClassSpec{Selectors: sized("40Gi")}})
	memory := func(size string) map[string]resourcev1.Counter {
		return map[string]resourcev1.Counter{"memory": {Value: apiresource.MustParse(size)}}
	}
	slice.Spec.Pool.ResourceSliceCount = 2
	counters := slice.DeepCopy()
	counters.Name, counters.Spec.Devices = slice.Name+"-counters", nil
	for _, whole := range slices.Clone(slice.Spec.Devices) {
		counters.Spec.SharedCounters, slice.Spec.Devices = append(counters.Spec.SharedCounters, resourcev1.CounterSet{Name: whole.Name, Counters: memory("80Gi")}), slice.Spec.Devices[1:]
		for i, size := range []string{"80Gi", "40Gi", "40Gi"} {
			slice.Spec.Devices = append(slice.Spec.Devices, resourcev1.Device{
				Name: fmt.Sprint(whole.Name, "-", i), Attributes: map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{"size": {StringValue: &size}},
				ConsumesCounters: []resourcev1.DeviceCounterConsumption{{CounterSet: whole.Name, Counters: memory(size)}},
			})
		}
	}
	c.setObject(counters)
}

// claimFor asks for so many GPUs, with "all" for all of a node's, with "half" for such a partition, or for some memory of one.
func claimFor(count string) resourcev1.ResourceClaimSpec {
	request := &resourcev1.ExactDeviceRequest{DeviceClassName: deviceClass, AllocationMode: resourcev1.DeviceAllocationModeAll}
	if count != "all" {
		request.AllocationMode, request.Count = resourcev1.DeviceAllocationModeExactCount, 1
	}
	switch {
	case count == "half":
		request.DeviceClassName = count
	case strings.HasSuffix(count, "Gi"):
		request.Capacity = &resourcev1.CapacityRequirements{Requests: map[resourcev1.QualifiedName]apiresource.Quantity{"memory": apiresource.MustParse(count)}}
	case count != "all":
		request.Count = int64(must(strconv.Atoi(count)))
	}
	return resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: []resourcev1.DeviceRequest{{Name: "gpu", Exactly: request}}}}
}

func (c command) resourceClaim() {
	c.setObject(&resourcev1.ResourceClaim{ObjectMeta: named(c.subject), Spec: claimFor(cmp.Or(c.args["gpus"], "1"))})
}

// addClaims takes claim, ephemeral (which may be immediate), devices (a template's count), shared (a ResourceClaim) and served (GPUs as an extended resource).
func (c command) addClaims(spec *corev1.PodSpec) {
	if c.has("claim") {
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: c.args["claim"]}
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	}
	if c.has("ephemeral") {
		source := &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: c.firstUseSpec()}}
		if c.args["ephemeral"] == "immediate" {
			c.setObject(&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "now"}, Provisioner: "disk.example.com", VolumeBindingMode: new(storagev1.VolumeBindingImmediate)})
			source.VolumeClaimTemplate.Spec.StorageClassName = new("now")
		}
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "scratch", VolumeSource: corev1.VolumeSource{Ephemeral: source}})
	}
	if count := c.args["devices"]; count != "" {
		template := &resourcev1.ResourceClaimTemplate{ObjectMeta: named("gpus-" + count), Spec: resourcev1.ResourceClaimTemplateSpec{Spec: claimFor(count)}}
		c.setObject(template)
		spec.ResourceClaims = append(spec.ResourceClaims, corev1.PodResourceClaim{Name: "own", ResourceClaimTemplateName: &template.Name})
	}
	if c.has("shared") {
		spec.ResourceClaims = append(spec.ResourceClaims, corev1.PodResourceClaim{Name: "shared", ResourceClaimName: new(c.args["shared"])})
	}
	if c.has("served") {
		requests := corev1.ResourceList{gpu: apiresource.MustParse(c.args["served"])}
		spec.Containers = append(spec.Containers, corev1.Container{Name: "main", Resources: corev1.ResourceRequirements{Requests: requests}})
	}
}

// admit makes the API object of a pod from its template, and the claims that the pod owns.
func (w *world) admit(pod *facts.Pod, template *corev1.Pod) {
	object := template.DeepCopy()
	object.Name, object.UID = pod.Name, pod.UID
	owned := func(name string) metav1.ObjectMeta {
		meta := named(pod.Name + "-" + name)
		meta.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID, Controller: new(true)}}
		return meta
	}
	for _, volume := range object.Spec.Volumes {
		if volume.Ephemeral != nil {
			w.setObject(&corev1.PersistentVolumeClaim{ObjectMeta: owned(volume.Name), Spec: volume.Ephemeral.VolumeClaimTemplate.Spec})
		}
	}
	for _, wanted := range object.Spec.ResourceClaims {
		if from := wanted.ResourceClaimTemplateName; from != nil {
			claim := &resourcev1.ResourceClaim{ObjectMeta: owned(wanted.Name), Spec: copyOf(w, &resourcev1.ResourceClaimTemplate{ObjectMeta: named(*from)}).Spec.Spec}
			object.Status.ResourceClaimStatuses = append(object.Status.ResourceClaimStatuses, corev1.PodResourceClaimStatus{Name: wanted.Name, ResourceClaimName: &claim.Name})
			w.setObject(claim)
		}
	}
	w.admitted[pod.UID] = object
	w.describe(pod)
}

// describe brings up to date what a pod's facts say of its API object, if it has one.
func (w *world) describe(pod *facts.Pod) {
	if object := w.admitted[pod.UID]; object != nil {
		object.Spec.NodeName = pod.Node
		if pod.Footprint, pod.Constraints = node.FootprintOf(object), nil; pod.Node == "" && !pod.Ownership.Adopted {
			pod.Constraints = node.ConstraintsOf(object)
		}
	}
}

// write carries out one of the writes that prepare claims.
func (w *world) write(write plans.Write) {
	if write.Before != nil && write.Before.GetResourceVersion() != "" && w.objects[keyOf(write.Before)].GetResourceVersion() != write.Before.GetResourceVersion() {
		w.scheduler.Written(write, facts.WriteResult{Outdated: true})
		return
	}
	defer w.scheduler.Written(write, facts.WriteResult{})
	switch after := write.After.(type) {
	case *corev1.Pod:
		if pod := w.pods[after.UID]; pod != nil {
			w.admitted[pod.UID].Status.ExtendedResourceClaimStatus = after.Status.ExtendedResourceClaimStatus
			w.describe(pod)
			w.publish(pod)
		}
		return
	case *corev1.PersistentVolumeClaim:
		w.logf("select %s for claim %s", cmp.Or(after.Annotations[volumehelpers.AnnSelectedNode], "no node"), after.Name)
		if w.provisioning && after.Annotations[volumehelpers.AnnSelectedNode] != "" {
			defer command{world: w, subject: after.Name}.provision()
		}
	case *resourcev1.ResourceClaim:
		if write.Status {
			w.logf("%s has %s", after.Name, describeAllocation(&after.Status))
		}
	}
	w.setObject(write.After.DeepCopyObject().(plans.Object))
}

func describeAllocation(status *resourcev1.ResourceClaimStatus) string {
	if status.Allocation == nil {
		return "no devices"
	}
	var words []string
	for _, result := range status.Allocation.Devices.Results {
		words = append(words, result.Pool+"/"+result.Device)
	}
	words = append(words, "for")
	for _, consumer := range status.ReservedFor {
		words = append(words, consumer.Name)
	}
	return strings.Join(words, " ")
}

// freeDevices takes a pod that has stopped out of its ResourceClaims, and deallocates those that nobody uses any more.
func (w *world) freeDevices(pod *facts.Pod) {
	if w.devicesStay {
		return
	}
	isPod := func(consumer resourcev1.ResourceClaimConsumerReference) bool { return consumer.UID == pod.UID }
	for _, object := range sorted(w.objects) {
		if claim, is := object.(*resourcev1.ResourceClaim); is && slices.ContainsFunc(claim.Status.ReservedFor, isPod) {
			claim = claim.DeepCopy()
			if claim.Status.ReservedFor = slices.DeleteFunc(claim.Status.ReservedFor, isPod); len(claim.Status.ReservedFor) == 0 {
				claim.Status.Allocation = nil
			}
			w.setObject(claim)
		}
	}
}

// ungate takes away the scheduling gate that someone else has put on pods.
func (c command) ungate() {
	c.eachPod(func(pod *facts.Pod) {
		c.admitted[pod.UID].Spec.SchedulingGates = nil
		c.describe(pod)
		c.publish(pod)
	})
}
