package simulate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/cli-runtime/pkg/resource"
	strictjson "sigs.k8s.io/json"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/simulation"
)

// maxCount is the most containers that the API lets one request ask for.
const maxCount = 10_000_000

// read takes in manifests, as kubectl finds them.
func (s *scenario) read(paths []string, stdin io.Reader, warn func(string)) error {
	skipped := sets.New[string]()
	for _, path := range paths {
		builder := resource.NewLocalBuilder().Unstructured().Flatten()
		if path == "-" {
			builder.Stream(stdin, "standard input")
		} else {
			builder.Path(true, path)
		}
		err := builder.Do().Visit(func(info *resource.Info, err error) error {
			if err != nil {
				return err
			}
			object := info.Object.(*unstructured.Unstructured)
			if err := s.add(object, skipped); err != nil {
				return fmt.Errorf("%s: %s %s: %w", info.Source, object.GetKind(), object.GetName(), err)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, kind := range sets.List(skipped) {
		warn(kind + " objects are not simulated")
	}
	s.assumeMissingStorage(warn)
	return nil
}

// add takes in an object, or puts its kind among the skipped.
func (s *scenario) add(object *unstructured.Unstructured, skipped sets.Set[string]) error {
	switch object.GroupVersionKind() {
	case v1alpha1.GroupVersion.WithKind("Queue"):
		return decode(object, s.addQueue)
	case v1alpha1.GroupVersion.WithKind("Application"):
		return decode(object, func(app *v1alpha1.Application) error { return s.addApplication(app, object) })
	case corev1.SchemeGroupVersion.WithKind("PodTemplate"):
		return decode(object, s.addPodTemplate)
	case v1alpha1.GroupVersion.WithKind("ContainerAllocation"):
		return decode(object, s.addAllocation)
	case corev1.SchemeGroupVersion.WithKind("Node"):
		return decode(object, s.addNode)
	case corev1.SchemeGroupVersion.WithKind("Pod"):
		return decode(object, s.addPod)
	}
	known, err := s.claims.add(object)
	if !known {
		skipped.Insert(object.GetKind())
	}
	return err
}

// decode refuses an unknown field in Bobbin's own kinds, where it is a slip and would skew the answer unseen.
func decode[T any](object *unstructured.Unstructured, add func(*T) error) error {
	data, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	typed := new(T)
	unknown, err := strictjson.UnmarshalStrict(data, typed, strictjson.DisallowUnknownFields)
	if err == nil && object.GroupVersionKind().Group == v1alpha1.GroupVersion.Group {
		err = errors.Join(unknown...)
	}
	if err != nil {
		return err
	}
	if object.GetName()+object.GetGenerateName() == "" {
		return errors.New("metadata.name is missing")
	}
	return add(typed)
}

// fresh strips from an object what an earlier life left on it. n makes a generated name distinct.
func fresh(meta *metav1.ObjectMeta, n int) {
	*meta = metav1.ObjectMeta{
		Name: cmp.Or(meta.Name, fmt.Sprint(meta.GenerateName, n)), Namespace: cmp.Or(meta.Namespace, metav1.NamespaceDefault),
		Labels: meta.Labels, Annotations: meta.Annotations, OwnerReferences: meta.OwnerReferences, CreationTimestamp: meta.CreationTimestamp,
	}
}

func (s *scenario) addQueue(q *v1alpha1.Queue) error {
	q.Namespace = ""
	s.queues.put(q, false)
	return queue.ValidatePath(q.Name)
}

func (s *scenario) addApplication(app *v1alpha1.Application, written *unstructured.Unstructured) error {
	if app.Spec.Workload != nil { // Bobbin writes it again for its pods.
		return nil
	}
	fresh(&app.ObjectMeta, len(s.applications))
	app.Status = v1alpha1.ApplicationStatus{}
	if app.Spec.Master == nil && len(app.Spec.Requests) == 0 {
		return errors.New("it needs a master, a request, or both")
	}
	if master := app.Spec.ExternalMaster(); master != nil {
		master.Outcome = ""
	}
	if app.Spec.User != "" {
		metav1.SetMetaDataAnnotation(&app.ObjectMeta, v1alpha1.AnnotationUser, app.Spec.User)
	}
	// The API server's default, which the Go type cannot tell from a count of 0.
	var counts struct {
		Spec struct {
			Requests []struct {
				Count *int32 `json:"count"`
			} `json:"requests"`
		} `json:"spec"`
	}
	errs := []error{runtime.DefaultUnstructuredConverter.FromUnstructured(written.Object, &counts), checkTimes(app.Annotations)}
	for i, stated := range counts.Spec.Requests {
		request := &app.Spec.Requests[i]
		if stated.Count == nil {
			request.Count = 1
		}
		errs = append(errs, checkCount(request.Count), checkTimes(annotationsOf(&request.Template)))
	}
	if app.Spec.Cleanup != nil {
		errs = append(errs, checkTimes(annotationsOf(&app.Spec.Cleanup.Template)))
	}
	s.applications.put(app, false)
	return errors.Join(append(errs, checkTimes(annotationsOf(app.Spec.MasterTemplate())))...)
}

// addPodTemplate adds a clean-up that adopted pods may name.
func (s *scenario) addPodTemplate(template *corev1.PodTemplate) error {
	fresh(&template.ObjectMeta, len(s.podTemplates))
	s.podTemplates.put(template, false)
	return checkTimes(template.Template.Annotations)
}

func checkCount(count int32) error {
	if count < 0 || count > maxCount {
		return fmt.Errorf("a count is from 0 to %d, not %d", maxCount, count)
	}
	return nil
}

// annotationsOf returns a template's annotations. One that cannot be read fails its application during the run.
func annotationsOf(template *v1alpha1.PodTemplate) map[string]string {
	var partial metav1.PartialObjectMetadata
	if template == nil || json.Unmarshal(template.Raw, &partial) != nil {
		return nil
	}
	return partial.Annotations
}

func (s *scenario) addAllocation(a *v1alpha1.ContainerAllocation) error {
	fresh(&a.ObjectMeta, len(s.allocations))
	a.Status = v1alpha1.ContainerAllocationStatus{}
	if a.Name != v1alpha1.AllocationName(a.Spec.Application.Name, a.Spec.Request) { // Bobbin makes that one again.
		s.allocations.put(a, false)
	}
	return errors.Join(checkCount(a.Spec.Count), checkTimes(a.Annotations))
}

func (s *scenario) addPod(p *corev1.Pod) error {
	if len(p.Spec.Containers) == 0 {
		return errors.New("it has no container")
	}
	if p.Labels[v1alpha1.LabelApplicationUID] != "" { // Its Application makes it again.
		return nil
	}
	fresh(&p.ObjectMeta, len(s.pods))
	if _, adopted := pod.GroupOf(p); adopted {
		p.Spec.NodeName = ""
		delete(p.Annotations, v1alpha1.AnnotationGrantedQueue)
		reroute(p)
	} else if simulation.Stopped(p) {
		return nil
	}
	p.Status = corev1.PodStatus{}
	s.pods.put(p, false)
	return checkTimes(p.Annotations)
}

// reroute does the webhook's part for an adopted pod that Bobbin cannot place itself.
func reroute(p *corev1.Pod) {
	if _, rerouted := p.Annotations[v1alpha1.AnnotationRerouted]; rerouted || node.ConstraintsOf(p).Delegated() != "" {
		metav1.SetMetaDataAnnotation(&p.ObjectMeta, v1alpha1.AnnotationRerouted, "true")
		p.Spec.SchedulerName, p.Spec.SchedulingGates = v1alpha1.DelegateSchedulerName, []corev1.PodSchedulingGate{{Name: v1alpha1.GateQuota}}
	}
}
