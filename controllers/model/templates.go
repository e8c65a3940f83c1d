package model

import (
	"slices"
	"sync"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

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
	a.requests = make(map[string]*Admission, len(a.object.Spec.Requests))
	for _, t := range a.object.Spec.Templates() {
		switch t.Role {
		case v1alpha1.RoleMaster:
			a.master = ask(t.Template, t.Path)
		case v1alpha1.RoleCleanup:
			a.cleanup = ask(t.Template, t.Path)
		default:
			a.requests[t.Request] = ask(t.Template, "the template of request "+t.Request)
		}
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
