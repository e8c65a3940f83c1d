package simulation_test

import (
	"fmt"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/simulation"
)

// fateAnnotation seeds the scripts of a template's pods.
const fateAnnotation = "fate"

func cpus(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

func cpusOf(spec *corev1.PodSpec) int {
	return int(spec.Containers[0].Resources.Requests.Cpu().Value())
}

func (w *world) podTemplate(size int, delegated bool) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{fateAnnotation: strconv.Itoa(w.random.IntN(1e6))}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "main", Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: cpus(size)}},
		}}},
	}
	if delegated {
		template.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
			GCEPersistentDisk: &corev1.GCEPersistentDiskVolumeSource{PDName: "data", ReadOnly: true},
		}}}
	}
	return template
}

// plainTemplate returns a template without a rule, and describes it.
func (w *world) plainTemplate() (corev1.PodTemplateSpec, string) {
	size, delegated := pick(w, 1, 1, 2), w.chance(8)
	return w.podTemplate(size, delegated), fmt.Sprintf("of %d CPU%s", size, map[bool]string{true: " (delegated)"}[delegated])
}

func (w *world) namespace() string { return pick(w, "lasting", "lasting", "lasting", doomed) }

func encoded(template corev1.PodTemplateSpec) v1alpha1.PodTemplate {
	return v1alpha1.PodTemplate{RawExtension: runtime.RawExtension{Raw: []byte(asJSON(template))}}
}

// newApplication returns one that asks for nothing yet. Names are few, so that namesakes follow each other.
func (w *world) newApplication(namespace string) *v1alpha1.Application {
	app := &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("app", w.random.IntN(12))},
		Spec:       v1alpha1.ApplicationSpec{Queue: pick(w, leaves...), StartTimeoutSeconds: 400},
	}
	app.Annotations = map[string]string{v1alpha1.AnnotationUser: pick(w, "ann", "bob")}
	return app
}

// submit creates an application that fits any of the queues.
func (w *world) submit(withRules bool) {
	app := w.newApplication(w.namespace())
	spec := &app.Spec
	var description []string
	// Room for a clean-up is kept on its master's node, so only one of the two gets a rule.
	template := func(role string, ruled bool) v1alpha1.PodTemplate {
		draw := w.plainTemplate
		if ruled {
			draw = func() (corev1.PodTemplateSpec, string) { return w.withRule(app.Namespace) }
		}
		typed, text := draw()
		description = append(description, role+" "+text)
		return encoded(typed)
	}
	ruledMaster := withRules && w.chance(3)
	switch w.random.IntN(8) {
	case 0:
		spec.Master, description = &v1alpha1.Master{External: &v1alpha1.ExternalMaster{}}, []string{"external master"}
	case 1, 2, 3, 4:
		spec.Master = &v1alpha1.Master{KeepContainers: w.chance(4)}
		spec.Master.Template = new(template(fmt.Sprintf("master (keepContainers=%t)", spec.Master.KeepContainers), ruledMaster))
	}
	for i := range pick(w, 0, 1, 1, 1, 2) {
		request := v1alpha1.Request{Name: fmt.Sprint("r", i), Count: pick[int32](w, 1, 2, 3, 6), MaxAttempts: 2, OnFailure: v1alpha1.RetryContainer}
		if w.chance(3) {
			request.MinCount = min(request.Count, pick[int32](w, 2, 3))
		}
		if w.chance(5) {
			request.OnFailure = v1alpha1.RestartApplication
		}
		request.Template = template(fmt.Sprintf("%d workers (minCount=%d, %s)", request.Count, request.MinCount, request.OnFailure), withRules && (i == 0 || request.MinCount == 0))
		spec.Requests = append(spec.Requests, request)
	}
	if w.chance(2) {
		spec.Cleanup = &v1alpha1.Cleanup{Template: template("clean-up", withRules && !ruledMaster && w.chance(3)), MaxAttempts: 2, TimeoutSeconds: 120}
	}
	if w.chance(10) {
		spec.ActiveDeadlineSeconds = 90
	}
	if w.chance(6) {
		spec.TTLSecondsAfterFinished = new(pick[int32](w, 0, 30))
	}
	if spec.Master != nil || spec.Requests != nil {
		w.tell("submit %s to %s: %s", simulation.KeyOf(app), spec.Queue, strings.Join(description, ", "))
		try(w.Applications.Create(app))
	}
}

// adopt creates a group of pods for Bobbin to schedule, as the webhook would leave them.
func (w *world) adopt(withRules bool) {
	group, namespace, queue := fmt.Sprint("group", w.random.IntN(1000)), w.namespace(), pick(w, leaves...)
	count, gang, driver, delegated := pick(w, 1, 2, 3), w.chance(3), w.chance(3), w.chance(5)
	draw, text := func() corev1.PodTemplateSpec { return w.podTemplate(pick(w, 1, 2), delegated) }, fmt.Sprintf("delegated=%t", delegated)
	if withRules {
		var ruled corev1.PodTemplateSpec
		ruled, text = w.withRule(namespace)
		w.serial++
		group = fmt.Sprint("ruled", w.serial)
		draw, delegated = func() corev1.PodTemplateSpec { return *ruled.DeepCopy() }, false
	}
	w.tell("adopt %s in %s: %d pods, gang=%t driver=%t %s", group, queue, count, gang, driver, text)
	for i := range count {
		template := draw()
		p := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		p.Namespace, p.Name, p.Spec.SchedulerName = namespace, fmt.Sprintf("%s-%d", group, i), v1alpha1.SchedulerName
		p.Labels = labels.Merge(p.Labels, labels.Set{v1alpha1.LabelApplication: group, v1alpha1.LabelQueue: queue})
		if driver && i == 0 {
			p.Labels[v1alpha1.LabelRole] = string(v1alpha1.RoleMaster)
		} else if gang && !driver {
			p.Annotations[v1alpha1.AnnotationMinCount] = strconv.Itoa(count)
		}
		if delegated {
			p.Annotations[v1alpha1.AnnotationRerouted] = "true"
			p.Spec.SchedulerName, p.Spec.SchedulingGates = v1alpha1.DelegateSchedulerName, []corev1.PodSchedulingGate{{Name: v1alpha1.GateQuota}}
		}
		try(w.Pods.Create(p))
	}
}

// intrude has another scheduler place a pod where there is room.
func (w *world) intrude() {
	withOne(w, w.Nodes.List(), func(n *corev1.Node) bool { return w.cpusOn(n.Name) < nodeCPUs }, func(node *corev1.Node) {
		template := w.podTemplate(1, false)
		p := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		p.Namespace, p.Name, p.Spec.NodeName = "lasting", fmt.Sprint("foreign", w.random.IntN(1000)), node.Name
		try(w.Pods.Create(p))
	})
}

// cpusOn adds up the pods that occupy a node.
func (w *world) cpusOn(node string) (sum int) {
	for _, p := range w.Pods.List() {
		if p.Spec.NodeName == node && !simulation.Stopped(p) {
			sum += cpusOf(&p.Spec)
		}
	}
	return sum
}

// adoptWorkload creates a driver and its executors, perhaps with a clean-up, or the pods of a Job.
func (w *world) adoptWorkload() {
	w.serial++
	name, namespace, queue := fmt.Sprint("work", w.serial), w.namespace(), pick(w, leaves...)
	count, ofJob, cleans := pick(w, 1, 2, 3), w.chance(2), w.chance(2)
	w.tell("adopt %s in %s: %d pods, job=%t clean-up=%t", name, queue, count, ofJob, cleans)
	if cleans {
		w.PodTemplates[types.NamespacedName{Namespace: namespace, Name: name}] = &corev1.PodTemplate{Template: w.podTemplate(pick(w, 1, 2), false)}
	}
	for i := range count {
		template := w.podTemplate(pick(w, 1, 2), false)
		p := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		p.Namespace, p.Name, p.Spec.SchedulerName = namespace, fmt.Sprintf("%s-%d", name, i), v1alpha1.SchedulerName
		p.Labels = labels.Set{v1alpha1.LabelApplication: name, v1alpha1.LabelQueue: queue}
		if cleans {
			p.Annotations[v1alpha1.AnnotationCleanup] = name
		}
		switch {
		case ofJob:
			p.OwnerReferences = []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: name, UID: types.UID(name), Controller: new(true)}}
			p.Finalizers = []string{batchv1.JobTrackingFinalizer}
		case i == 0:
			p.Labels[v1alpha1.LabelRole] = string(v1alpha1.RoleMaster)
		default:
			p.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: name + "-0", Controller: new(true)}}
		}
		try(w.Pods.Create(p))
	}
}
