package model

import (
	"fmt"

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

// Judge returns what the API server makes of a template, or of an adopted pod if that is nil.
// classes are the resources that DRA device classes count as.
type Judge func(template *pod.Template, classes map[string]corev1.ResourceName) (*pod.Admitted, error)

// Ask puts the question to a judge, and tells the model the answer. It fails only if asking again may help.
func (a *Admission) Ask(h Host, judge Judge) error {
	var dropped bool
	var classes map[string]corev1.ResourceName
	if h.Read(func(m *Model) { dropped, classes = a.dropped, m.deviceClasses() }); dropped {
		return nil
	}
	template, err := a.template()
	invalid, blueprint := err != nil, pod.Blueprint{Template: template}
	if err == nil {
		blueprint.Admitted, err = judge(template, classes)
		invalid = Invalid(err)
	}
	h.Update(func(*Model) {
		if err == nil {
			a.admitted(blueprint)
		} else {
			a.refused(template, err, invalid)
		}
	})
	if invalid {
		return nil
	}
	return err
}

// template returns the template to judge, or nil for an adopted pod. It may run outside any lock.
func (a *Admission) template() (*pod.Template, error) {
	if a.parse == nil {
		return nil, nil
	}
	template, err := a.parse()
	if err != nil {
		return nil, err
	}
	return template.Resized(a.resources)
}

func (m *Model) deviceClasses() map[string]corev1.ResourceName {
	if root := m.queues[v1alpha1.RootQueue]; root != nil && root.Spec.Cluster != nil {
		return root.Spec.Cluster.DeviceClasses
	}
	return nil
}

// admitted answers an admission. For an adopted pod the blueprint has only a shape.
func (a *Admission) admitted(blueprint pod.Blueprint) {
	a.blueprint, a.refusal = blueprint, nil
	a.notify()
}

// refused answers an admission, for now or, if the template is invalid, for good.
// template is nil if it could not be parsed.
func (a *Admission) refused(template *pod.Template, cause error, invalid bool) {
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
