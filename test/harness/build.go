package harness

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Forever is a script that runs until the test ends it.
const Forever = "sleep 3600"

// Spec returns a pod of one container that asks for some CPUs and runs a shell script.
func Spec(cpus, script string) corev1.PodSpec {
	return corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers: []corev1.Container{{
			Name: "main", Image: "busybox", Command: []string{"sh", "-c", script},
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpus)}},
		}},
	}
}

// Pod returns such a pod for a scheduler.
func Pod(name, scheduler string, spec corev1.PodSpec) *corev1.Pod {
	spec.SchedulerName = scheduler
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
}

// Template returns a pod's spec as an Application holds it.
func Template(spec corev1.PodSpec) v1alpha1.PodTemplate {
	raw, _ := json.Marshal(corev1.PodTemplateSpec{Spec: spec}) // A pod always encodes.
	return v1alpha1.PodTemplate{RawExtension: runtime.RawExtension{Raw: raw}}
}

// Builder makes an Application, showing only what matters to a test.
type Builder struct{ app v1alpha1.Application }

// App begins an Application.
func App(name string) *Builder {
	return &Builder{v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Name: name}}}
}

// With changes the spec in any way.
func (b *Builder) With(edit func(*v1alpha1.ApplicationSpec)) *Builder {
	edit(&b.app.Spec)
	return b
}

// Queue names the queue.
func (b *Builder) Queue(name string) *Builder {
	b.app.Spec.Queue = name
	return b
}

// Master adds a master.
func (b *Builder) Master(spec corev1.PodSpec) *Builder {
	b.app.Spec.Master = &v1alpha1.Master{Template: new(Template(spec))}
	return b
}

// Workers adds the request named workers.
func (b *Builder) Workers(count int32, spec corev1.PodSpec) *Builder {
	b.app.Spec.Requests = append(b.app.Spec.Requests, v1alpha1.Request{Name: "workers", Count: count, Template: Template(spec)})
	return b
}

// Gang adds the request named workers, all of which start together.
func (b *Builder) Gang(count int32, spec corev1.PodSpec) *Builder {
	b.Workers(count, spec).app.Spec.Requests[0].MinCount = count
	return b
}

// Cleanup adds a clean-up.
func (b *Builder) Cleanup(spec corev1.PodSpec) *Builder {
	b.app.Spec.Cleanup = &v1alpha1.Cleanup{Template: Template(spec)}
	return b
}

// Build returns the Application.
func (b *Builder) Build() *v1alpha1.Application { return b.app.DeepCopy() }

// Submit creates an Application in the world's namespace.
func (w *World) Submit(b *Builder) *v1alpha1.Application {
	w.T.Helper()
	app := b.Build()
	w.Create(app)
	return app
}

// Capacity returns the spec of a queue with a guarantee.
func Capacity(share v1alpha1.Percent) (spec v1alpha1.QueueSpec) {
	spec.Capacity = share
	return spec
}

// CPULimit returns the spec of a queue that may hold that many CPUs.
func CPULimit(cpus v1alpha1.Share) (spec v1alpha1.QueueSpec) {
	spec.Resources = map[corev1.ResourceName]v1alpha1.ResourceShare{corev1.ResourceCPU: {MaxCapacity: cpus}}
	return spec
}
