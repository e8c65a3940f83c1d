package model

import (
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// Admission is a question that only the API server can answer: what a template becomes,
// or which devices an adopted pod claims. Its exported fields never change.
type Admission struct {
	Namespace string
	// Adoption is set in place of a template for an adopted pod with DRA claims.
	Adoption *pod.Adoption

	// parse gives the template that, with resources applied, is to be judged by a dry run.
	// A request shares it with all its allocations.
	parse     func() (*pod.Template, error)
	resources v1alpha1.Amounts

	// subject names the field that a refusal is about.
	subject  string
	answered func()
	dropped  bool

	blueprint pod.Blueprint
	refusal   *scheduler.Wait
	// guess stands in for the shape while the API server refuses the template.
	guess *scheduler.Shape
}

// Parse returns the template to judge, or nil for an adopted pod. It may run outside any lock.
func (a *Admission) Parse() (*pod.Template, error) {
	if a.parse == nil {
		return nil, nil
	}
	template, err := a.parse()
	if err != nil {
		return nil, err
	}
	return template.Resized(a.resources)
}

// Wanted reports whether anything still waits for the admission's answer.
func (m *Model) Wanted(a *Admission) bool { return !a.dropped }

// DeviceClasses returns the resources that DRA device classes count as.
func (m *Model) DeviceClasses() map[string]corev1.ResourceName {
	if root := m.queues[v1alpha1.RootQueue]; root != nil && root.Spec.Cluster != nil {
		return root.Spec.Cluster.DeviceClasses
	}
	return nil
}

// Admitted answers an admission. For an adopted pod the blueprint has only a shape.
func (m *Model) Admitted(a *Admission, blueprint pod.Blueprint) {
	a.blueprint, a.refusal = blueprint, nil
	a.notify()
}

// Refused answers an admission, for now or, if the template is invalid, for good.
// template is nil if it could not be parsed.
func (m *Model) Refused(a *Admission, template *pod.Template, cause error, invalid bool) {
	refusal := &scheduler.Wait{Reason: v1alpha1.ReasonPodRefused, Message: fmt.Sprintf("%s: %v", a.subject, cause), Final: invalid}
	if invalid {
		refusal.Reason = v1alpha1.ReasonInvalidTemplate
	}
	if a.refusal != nil && *a.refusal == *refusal {
		return
	}
	a.refusal = refusal
	if template != nil {
		a.blueprint.Template, a.guess = template, template.Estimate()
	}
	a.notify()
}

func (a *Admission) notify() {
	if !a.dropped {
		a.answered()
	}
}

func (m *Model) admit(a *Admission) *Admission {
	m.work.Admissions = append(m.work.Admissions, a)
	return a
}

// The methods below take a nil admission for a template that is absent or no longer needed.

func (a *Admission) drop() {
	if a != nil {
		a.dropped = true
	}
}

func (a *Admission) shape() *scheduler.Shape {
	if a == nil || a.blueprint.Admitted == nil {
		return nil
	}
	return a.blueprint.Shape
}

// estimate returns the best shape known. Room that is kept must not be let go merely
// because, after a restart, a full ResourceQuota refuses the dry run.
func (a *Admission) estimate() *scheduler.Shape {
	if shape := a.shape(); shape != nil || a == nil {
		return shape
	}
	return a.guess
}

// admitTemplates asks about all of an application's templates at once, so that a fault
// in any of them is found before anything runs.
func (m *Model) admitTemplates(a *application) {
	oversize := pod.CheckSize(&a.object.Spec)
	a.oversize = oversize != nil
	ask := func(template *v1alpha1.PodTemplate, subject string) *Admission {
		parse := sync.OnceValues(func() (*pod.Template, error) {
			if oversize != nil {
				return nil, oversize
			}
			return pod.Parse(template)
		})
		return m.admit(&Admission{Namespace: a.key.Namespace, parse: parse, subject: subject, answered: func() {
			m.sync(a)
			if a.templateRefusal() != nil {
				m.changed(a.key)
			}
			for _, allocation := range a.sortedAllocations() {
				m.stale(Allocation, keyOf(allocation.object))
			}
			m.stale(Application, a.key)
		}})
	}
	spec := &a.object.Spec
	if template := spec.MasterTemplate(); template != nil {
		a.master = ask(template, "spec.master.template")
	}
	if spec.Cleanup != nil {
		a.cleanup = ask(&spec.Cleanup.Template, "spec.cleanup.template")
	}
	a.requests = make(map[string]*Admission, len(spec.Requests))
	for i := range spec.Requests {
		a.requests[spec.Requests[i].Name] = ask(&spec.Requests[i].Template, fmt.Sprintf("the template of request %s", spec.Requests[i].Name))
	}
}

// templates returns the admissions of the application's own templates, in the order of its spec.
func (a *application) templates() []*Admission {
	all := []*Admission{a.master, a.cleanup}
	for _, request := range a.object.Spec.Requests {
		all = append(all, a.requests[request.Name])
	}
	return slices.DeleteFunc(all, func(admission *Admission) bool { return admission == nil })
}

// sound reports whether the application may start: every template has been judged, none is
// invalid, and the clean-up can be made. One that has started goes on whatever is said now.
func (a *application) sound() bool {
	unsound := func(t *Admission) bool {
		return t.shape() == nil && (t.refusal == nil || t.refusal.Final || t == a.cleanup)
	}
	return a.object.Status.StartTime != nil || !slices.ContainsFunc(a.templates(), unsound)
}

// templateRefusal returns the gravest refusal of any of the application's templates, or nil.
func (a *application) templateRefusal() *scheduler.Wait {
	var gravest *scheduler.Wait
	for _, t := range a.templates() {
		if t.refusal != nil && (gravest == nil || (t.refusal.Final && !gravest.Final)) {
			gravest = t.refusal
		}
	}
	return gravest
}

func (r *run) dropTemplates() {
	r.master.drop()
	r.cleanup.drop()
	for _, request := range r.requests {
		request.drop()
	}
	r.master, r.cleanup, r.requests = nil, nil, nil
}

// usable returns a template's shape if the application may be granted containers of it.
func (a *application) usable(admission *Admission) *scheduler.Shape {
	if !a.sound() {
		return nil
	}
	return admission.shape()
}
