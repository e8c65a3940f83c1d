package pod

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// standIn takes the place of a name or a UID that does not exist yet when a template is validated.
const standIn = "dry-run"

// DryRunPod is the pod whose dry-run create validates one of an application's templates.
type DryRunPod struct {
	Template    *Template
	Application *v1alpha1.Application
	Role        v1alpha1.Role
	// Request is set for a worker.
	Request      string
	NamespaceUID types.UID
	// Unshared asks for a dry run of this very pod, and not of one that is alike.
	Unshared bool
}

// Manifest returns the pod as it will be created, but for its node. No real pod has its name.
func (d *DryRunPod) Manifest() (Manifest, error) {
	app := *d.Application
	if len(validation.IsDNS1123Subdomain(app.Name))+len(validation.IsValidLabelValue(app.Name)) > 0 {
		app.Name = standIn // It has yet to be generated, or is about to be refused.
	}
	app.UID, app.Status.Outcome = cmp.Or(app.UID, standIn), v1alpha1.ApplicationSucceeded
	builder := Builder{
		Grant:       plans.Grant{Role: d.Role, Unbound: true},
		Application: &app, NamespaceUID: cmp.Or(d.NamespaceUID, standIn), Template: AdmittedTemplate{Template: d.Template},
	}
	builder.Container.Ask = ControlAskID(AppID(app.Namespace, app.UID), d.Role, 0)
	if d.Role == v1alpha1.RoleWorker {
		builder.Allocation = &v1alpha1.ContainerAllocation{
			ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.AllocationName(app.Name, d.requestName())},
			Spec:       v1alpha1.ContainerAllocationSpec{Request: d.Request, Count: app.Spec.Request(d.Request).Count},
		}
	}
	return builder.Manifest("")
}

// requestName keeps a name that the schema is about to refuse from making the pod's name invalid.
func (d *DryRunPod) requestName() string {
	if len(validation.IsDNS1123Label(d.Request)) > 0 {
		return standIn
	}
	return d.Request
}

// Fingerprint is equal for pods that differ only in the name and UID of their application, their
// commands, their expected durations, and the values of their variables. Admission seldom tells those apart, so they may share a dry run.
func (d *DryRunPod) Fingerprint() [sha256.Size]byte {
	plain := d.Template.typed.DeepCopy()
	delete(plain.Annotations, v1alpha1.AnnotationExpectedDuration)
	delete(plain.Annotations, v1alpha1.AnnotationRestartable)
	for i := range plain.Spec.Containers {
		container := &plain.Spec.Containers[i]
		container.Command, container.Args = nil, nil
		for j := range container.Env {
			if container.Env[j].ValueFrom == nil {
				container.Env[j].Value = ""
			}
		}
	}
	encoded, _ := plain.Marshal() // Generated code, which fails for no value of this type.
	// A template can have Bobbin's prefix only to select pods by Bobbin's labels, which differ from one application to the next.
	if bytes.Contains(encoded, []byte(v1alpha1.Prefix)) {
		encoded = fmt.Appendf(encoded, " %q %q", d.Application.Name, d.Application.UID)
	}
	encoded = fmt.Appendf(append(encoded, d.Template.raw...), " %q %s %q", d.Application.Namespace, d.Role, d.Request)
	if request := d.Application.Spec.Request(d.Request); request != nil {
		encoded = fmt.Appendf(encoded, " %t %t", request.IsGang(), retryable(request))
	}
	return sha256.Sum256(encoded)
}

// Admitted is what admission makes of a template. It never changes once it is shared.
type Admitted struct {
	Shape *facts.Shape
	// first and whole are the resources of the first container and of the pod, with their defaults.
	first corev1.ResourceRequirements
	whole *corev1.ResourceRequirements
	// slack is what an init container needs beyond the containers that follow it.
	slack corev1.ResourceList
	// evictable says that cluster-autoscaler would evict such a pod of a Job.
	evictable bool
}

// AdmittedTemplate is a template together with the result of its dry run, which is all that is needed to make its pods.
type AdmittedTemplate struct {
	*Template
	*Admitted
}

// Admitted reads the pod that a dry run of the template returned.
func (t *Template) Admitted(stored *corev1.Pod) (*Admitted, error) {
	size, err := resource.OfPod(stored)
	if err != nil {
		return nil, err
	}
	nameless := *stored // Its claims are those of any pod of the template.
	nameless.Name, nameless.UID = "", ""
	needs := node.ConstraintsOf(&nameless)
	if t.unknownPlacement != "" {
		needs = needs.Delegate("it sets " + t.unknownPlacement + ", which Bobbin does not know")
	}
	steady := *stored
	steady.Spec.InitContainers = slices.DeleteFunc(slices.Clone(stored.Spec.InitContainers), func(c corev1.Container) bool { return !node.IsSidecar(&c) })
	steadySize, _ := resource.OfPod(&steady) // No larger than size, so it is in range.

	admitted := &Admitted{
		Shape: &facts.Shape{
			Size: size, Constraints: needs, Quota: facts.QuotaSubjectOf(stored), Class: facts.PriorityClassOf(&stored.Spec),
			Declared: facts.DeclaredTimes{Deadline: deadlineOf(&stored.Spec)},
		},
		whole:     stored.Spec.Resources,
		slack:     size.Sub(steadySize).List(),
		evictable: evictableInJob(stored),
	}
	for _, container := range stored.Spec.Containers {
		if container.Name == t.typed.Spec.Containers[0].Name {
			admitted.first = container.Resources
		}
	}
	return admitted, nil
}

// For returns a copy that has a pod's own labels and expected duration, since the dry run may have been another's.
func (a *Admitted) For(p *DryRunPod) *Admitted {
	own, shape, app := *a, *a.Shape, p.Application
	shape.Declared.Expected, _ = ExpectedDuration(p.Template.typed.Annotations) // Parse has checked it.
	labels := map[string]string{v1alpha1.LabelApplication: app.Name, v1alpha1.LabelApplicationUID: string(app.UID)}
	if _, inGang := shape.Constraints.Footprint().Labels[v1alpha1.LabelGang]; inGang {
		labels[v1alpha1.LabelGang] = string(app.UID)
	}
	own.Shape, shape.Constraints = &shape, shape.Constraints.Labelled(labels)
	if restartable, _ := framework.Flag(p.Template.typed.Annotations, v1alpha1.AnnotationRestartable); restartable {
		shape.Replacement = shape.Constraints
	}
	return &own
}

// Delegated returns a copy whose pods are left to a kube-scheduler, for the given reason.
func (a *Admitted) Delegated(why string) *Admitted {
	delegated, shape := *a, *a.Shape
	delegated.Shape, shape.Constraints = &shape, shape.Constraints.Delegate(why)
	return &delegated
}

// Estimate returns the template's shape without admission, for when the API server refuses a dry run.
func (t *Template) Estimate() *facts.Shape {
	pod := t.pod("")
	DefaultRequests(pod)
	size, _ := resource.OfPod(pod) // A size out of range saturates, and then fits nowhere.
	return &facts.Shape{Size: size, Constraints: node.ConstraintsOf(pod)}
}

// DefaultRequests gives a container that states only a limit the same request, as the API server does.
func DefaultRequests(pod *corev1.Pod) {
	for container := range containers(pod) {
		for name, limit := range container.Resources.Limits {
			if _, stated := container.Resources.Requests[name]; !stated {
				setRequest(&container.Resources, name, limit)
			}
		}
	}
}

// pad makes the pod request its admitted size plus the padding that rounding adds.
func (a *Admitted) pad(pod *corev1.Pod, padding resource.Vector) {
	if padding.IsZero() {
		return
	}
	first := &pod.Spec.Containers[0].Resources
	*first, pod.Spec.Resources = *a.first.DeepCopy(), a.whole.DeepCopy()
	for name, amount := range padding.List() {
		if whole := pod.Spec.Resources; whole != nil && !whole.Requests.Name(name, apiresource.DecimalSI).IsZero() {
			amount.Add(whole.Requests[name])
			setRequest(whole, name, amount)
			continue
		}
		amount.Add(a.slack[name])
		amount.Add(first.Requests[name])
		setRequest(first, name, amount)
	}
}

// setRequest sets a request and keeps its limit valid.
func setRequest(resources *corev1.ResourceRequirements, name corev1.ResourceName, amount apiresource.Quantity) {
	if resources.Requests == nil {
		resources.Requests = corev1.ResourceList{}
	}
	resources.Requests[name] = amount

	overcommits := name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	if limit, limited := resources.Limits[name]; overcommits && (!limited || limit.Cmp(amount) >= 0) {
		return
	}
	if resources.Limits == nil {
		resources.Limits = corev1.ResourceList{}
	}
	resources.Limits[name] = amount
}
