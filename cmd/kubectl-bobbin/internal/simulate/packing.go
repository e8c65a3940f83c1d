package simulate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/openb"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/simulation"
)

// A list of pods is replayed on nodes whose GPUs claims can share.
const (
	gpuResource, gpuClass = "nvidia.com/gpu", "gpu.nvidia.com"
	gpuModelLabel         = "nvidia.com/gpu.product"
	gpuCapacity           = "compute"
)

func sized(milliCPU, memoryMiB int64) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU: *quantity.NewMilliQuantity(milliCPU, quantity.DecimalSI), corev1.ResourceMemory: *quantity.NewQuantity(memoryMiB<<20, quantity.BinarySI),
	}
}

func thousandths(amount int64) quantity.Quantity {
	return *quantity.NewQuantity(amount, quantity.DecimalSI)
}

// addPodList adds the nodes and pods of the openb trace, and a claim template for each way in which those ask for GPUs.
func (f *flags) addPodList(s *scenario) error {
	nodes, err := readFile(f.traceNodes, f.In, openb.ReadNodes)
	if err != nil {
		return fmt.Errorf("--trace-nodes %s: %w", f.traceNodes, err)
	}
	pods, err := readFile(f.trace, f.In, openb.ReadPods)
	if err != nil {
		return fmt.Errorf("--trace %s: %w", f.trace, err)
	}
	if len(nodes) > maxNodes-len(s.nodes) {
		return fmt.Errorf("--trace-nodes %s: the limit is %d nodes", f.traceNodes, maxNodes)
	}
	s.listed = openb.Inflate(pods, nodes, f.seed)
	s.deviceClasses.put(&resourcev1.DeviceClass{ObjectMeta: metav1.ObjectMeta{Name: gpuClass}, Spec: resourcev1.DeviceClassSpec{ExtendedResourceName: new(gpuResource)}}, false)
	for _, n := range nodes {
		node := s.newNode(sized(n.MilliCPU, n.MemoryMiB))
		node.Labels[gpuModelLabel] = n.Model
		slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: node.Name}, Spec: resourcev1.ResourceSliceSpec{
			Driver: gpuClass, NodeName: &node.Name, Pool: resourcev1.ResourcePool{Name: node.Name, ResourceSliceCount: 1},
		}}
		for i := range n.GPUs {
			slice.Spec.Devices = append(slice.Spec.Devices, resourcev1.Device{
				Name: fmt.Sprint("gpu-", i), AllowMultipleAllocations: new(true),
				Capacity: map[resourcev1.QualifiedName]resourcev1.DeviceCapacity{gpuCapacity: {Value: thousandths(openb.WholeGPU)}},
			})
		}
		s.resourceSlices.put(slice, false)
		err = errors.Join(err, s.addNode(node))
	}
	for _, p := range pods {
		template := &resourcev1.ResourceClaimTemplate{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: claimTemplateOf(&p)}}
		template.Spec.Spec.Devices.Requests = []resourcev1.DeviceRequest{{Name: "gpu", Exactly: &resourcev1.ExactDeviceRequest{
			DeviceClassName: gpuClass, Count: p.GPUs,
			Capacity: &resourcev1.CapacityRequirements{Requests: map[resourcev1.QualifiedName]quantity.Quantity{gpuCapacity: thousandths(p.Share)}},
		}}}
		s.claimTemplates.put(template, false)
	}
	return err
}

func claimTemplateOf(p *openb.Pod) string { return fmt.Sprintf("gpus-%d-of-%d", p.GPUs, p.Share) }

func applicationForPod(p *openb.Pod, number int) (app *v1alpha1.Application, err error) {
	spec := corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "pod", Resources: corev1.ResourceRequirements{Requests: sized(p.MilliCPU, p.MemoryMiB)}}}}
	if p.GPUs > 0 {
		spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimTemplateName: new(claimTemplateOf(p))}}
	}
	if len(p.Models) > 0 {
		pod.Narrow(&spec, []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: gpuModelLabel, Operator: corev1.NodeSelectorOpIn, Values: p.Models}}}})
	}
	request := v1alpha1.Request{Name: "pod", Count: 1}
	request.Template.Raw, err = json.Marshal(corev1.PodTemplateSpec{Spec: spec})
	return &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "pod-" + strconv.Itoa(number), Finalizers: []string{v1alpha1.Finalizer}},
		Spec:       v1alpha1.ApplicationSpec{Requests: []v1alpha1.Request{request}},
	}, err
}

// loadPodList has the pods arrive one by one. Each runs for good, or is dropped if it has not been placed before the next.
func (p *player) loadPodList(decided func()) {
	const apart = 10 * time.Millisecond
	for i := range p.listed {
		p.arrive(time.Duration(i)*apart, func() error {
			app, err := applicationForPod(&p.listed[i], i)
			if err != nil {
				return err
			}
			p.ran[simulation.KeyOf(app)] = longestTime
			if app, err = p.Applications.Create(app); err != nil {
				return err
			}
			p.arrive(apart/2, func() error {
				if p.meter.started.Has(pod.AppID(app.Namespace, app.UID)) {
					decided()
					return nil
				}
				return p.Applications.Delete(simulation.Same(app))
			})
			return nil
		})
	}
}

// printPackingRuns shows a row for each run.
func printPackingRuns(out io.Writer, runs []Run) error {
	table := terminal.NewTable("RUN", "PODS", "PLACED", "GPUS ALLOCATED", "CPUS ALLOCATED")
	for _, run := range runs {
		percent := func(name corev1.ResourceName) terminal.Cell {
			return terminal.Text(strconv.FormatFloat(100*run.Summary.Allocated[name], 'f', 2, 64) + "%")
		}
		table.Add(terminal.Text(run.Name), terminal.Text(strconv.Itoa(len(run.Applications))), terminal.Text(strconv.Itoa(run.Queues[0].Applications)), percent(gpuResource), percent(corev1.ResourceCPU))
	}
	return table.Write(out)
}
