package model

import (
	"fmt"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// DryRun is the question of what admission makes of a template, which only the API server can answer. Its exported fields never change.
type DryRun struct {
	Namespace string

	// role and request say which of its application's templates this is.
	role    v1alpha1.Role
	request string
	// parse returns the pod to send, before resources are applied. A request shares it with all its allocations.
	parse     func() (pod.DryRunPod, error)
	resources v1alpha1.Amounts

	// subject names the field that a refusal is about.
	subject  string
	onResult func()
	dropped  bool

	template pod.AdmittedTemplate
	// unshared says that the result comes from this very template's pod, and not from one with the same fingerprint.
	unshared bool
	refusal  *reports.Wait
	// guess stands in for the shape while the API server refuses the template.
	guess *facts.Shape
}

// Pod returns the pod to send. Parsing is slow, so it may be called outside the engine's lock.
func (d *DryRun) Pod() (*pod.DryRunPod, error) {
	p, err := d.parse()
	if err == nil {
		p.Template, err = p.Template.Resized(d.resources)
	}
	return &p, err
}

// DryRunOptions is what a dry run needs to know of the cluster.
type DryRunOptions struct {
	NamespaceUID types.UID
	Unshared     bool
}

// StartDryRun returns the options for a dry run, and whether it is still needed.
func (m *Model) StartDryRun(d *DryRun, now time.Time) (options DryRunOptions, needed bool) {
	in := m.namespace(d.Namespace)
	options.NamespaceUID, options.Unshared = in.uid, now.Before(in.unsharedUntil)
	return options, !d.dropped
}

// FinishDryRun records the API server's answer for a pod. It reports whether to try again.
func (m *Model) FinishDryRun(d *DryRun, p *pod.DryRunPod, admitted *pod.Admitted, err error) (retry bool) {
	if err == nil {
		d.unshared = p.Unshared
		d.admit(pod.AdmittedTemplate{Template: p.Template, Admitted: admitted.For(p)})
		return false
	}
	owner := m.byID[pod.AppID(p.Application.Namespace, p.Application.UID)]
	invalid := apierr.Invalid(err) && (owner == nil || !owner.wasValid(d))
	d.Refuse(p.Template, err, invalid)
	return !invalid
}

// Finished reports whether the dry run has had an answer, even a refusal, or needs none.
func (d *DryRun) Finished() bool { return d.dropped || d.shape() != nil || d.refusal != nil }

// Estimate uses the sizes written in a template until its dry run has finished.
func (d *DryRun) Estimate(template *pod.Template) {
	if !d.Finished() {
		d.template.Template, d.guess = template, template.Estimate()
		d.notify()
	}
}

// distrustDryRun handles a pod that admission gave a selector, rule, gate or claim which the dry run did not show.
// If that dry run was shared or is old, the template gets one of its own. If even that one was wrong, only
// a kube-scheduler, which reads each pod as it is stored, can place them.
func (m *Model) distrustDryRun(d *DryRun, used pod.AdmittedTemplate, now time.Time) {
	switch {
	case d == nil || d.dropped || d.template.Admitted != used.Admitted:
	case d.unshared:
		used.Admitted = used.Delegated("admission changes where its pods may run")
		d.admit(used)
	default:
		m.namespace(d.Namespace).unsharedUntil = now.Add(unsharedMemory)
		d.guess, d.template.Admitted = used.Shape, nil
		m.requestDryRun(d).notify()
	}
}

// admit records a success.
func (d *DryRun) admit(template pod.AdmittedTemplate) {
	d.template, d.refusal = template, nil
	d.notify()
}

// Refuse records a refusal, which is final if the template is invalid. template is nil if it could not be parsed.
func (d *DryRun) Refuse(template *pod.Template, cause error, invalid bool) {
	refusal := &reports.Wait{Reason: v1alpha1.ReasonPodRefused, Message: fmt.Sprintf("%s: %v", d.subject, cause), Final: invalid}
	if invalid {
		refusal.Reason = v1alpha1.ReasonInvalidTemplate
	}
	if d.refusal != nil && *d.refusal == *refusal {
		return
	}
	d.refusal = refusal
	if template != nil {
		d.template.Template, d.guess = template, template.Estimate()
	}
	d.notify()
}

func (d *DryRun) notify() {
	if !d.dropped {
		d.onResult()
	}
}

func (m *Model) requestDryRun(d *DryRun) *DryRun {
	m.work.DryRuns = append(m.work.DryRuns, d)
	return d
}

// The methods below take a nil DryRun for a template that is absent or no longer needed.

func (d *DryRun) drop() {
	if d != nil {
		d.dropped = true
	}
}

func (d *DryRun) shape() *facts.Shape {
	if d == nil || d.template.Admitted == nil {
		return nil
	}
	return d.template.Shape
}

// bestShape falls back on the guess. Room that is kept for a clean-up must not be given up
// merely because, after a restart, a full ResourceQuota refuses the dry run.
func (d *DryRun) bestShape() *facts.Shape {
	if shape := d.shape(); shape != nil || d == nil {
		return shape
	}
	return d.guess
}

// validateTemplates requests a dry run of all of an application's templates at once, so that a fault
// in any of them is found before anything runs.
func (a *application) validateTemplates() {
	oversize := pod.CheckSize(&a.object.Spec)
	a.oversize = oversize != nil
	for _, t := range a.object.Spec.Templates() {
		// The dry run outlasts this version of the application, so it keeps only what pods are made from.
		app := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: a.key.Namespace, Name: a.key.Name, UID: a.object.UID}}
		d := &DryRun{Namespace: a.key.Namespace, role: t.Role, request: t.Request, subject: t.Path, onResult: a.onDryRun}
		if t.Role == v1alpha1.RoleWorker {
			app.Spec.Requests = []v1alpha1.Request{*a.object.Spec.Request(t.Request)}
			app.Spec.Requests[0].Template = v1alpha1.PodTemplate{}
			d.subject = "the template of request " + t.Request
		}
		d.parse = sync.OnceValues(func() (p pod.DryRunPod, err error) {
			if p = (pod.DryRunPod{Application: app, Role: t.Role, Request: t.Request}); oversize != nil {
				return p, oversize
			}
			p.Template, err = pod.Parse(t.Template)
			return p, err
		})
		a.templates = append(a.templates, a.model.requestDryRun(d))
	}
}

func (a *application) onDryRun() {
	a.sync()
	if a.templateRefusal() != nil {
		a.changed()
	}
	for _, allocation := range a.sortedAllocations() {
		allocation.stale()
	}
	a.model.stale(Application, a.key)
}

// wasValid reports whether the template of a dry run has been valid before. If the API server calls it invalid
// now then the cluster's admission has changed, as when a webhook makes a bad edit, and may change back.
func (a *application) wasValid(dryRun *DryRun) bool {
	tried := func(c v1alpha1.ContainerCounts) bool { return c.Starting+c.Running+c.Succeeded+c.Failed > 0 }
	for _, allocation := range a.allocations {
		if allocation.resized == dryRun {
			report, _ := a.model.Scheduler.ReportAsk(allocation.id())
			return tried(report.Counts) || allocation.object.Status.Size != nil
		}
	}
	// Nothing of an application is granted until all its templates are valid. An external master needs no grant.
	report, _ := a.model.Scheduler.ReportApplication(a.schedulerID())
	status := &a.object.Status
	return report.Ran || tried(status.Containers) || a.object.Spec.ExternalMaster() == nil && (report.Started || status.StartTime != nil)
}

// template returns the dry run of a role's template, or nil. Only a worker's has a request.
func (a *application) template(role v1alpha1.Role, request string) *DryRun {
	if i := slices.IndexFunc(a.templates, func(t *DryRun) bool { return t.role == role && t.request == request }); i >= 0 {
		return a.templates[i]
	}
	return nil
}

// templateRefusal returns the gravest refusal of any of the application's templates, or nil.
func (a *application) templateRefusal() *reports.Wait {
	var gravest *reports.Wait
	if _, err := pod.ExpectedDuration(a.object.Annotations); err != nil && a.object.Status.StartTime == nil {
		gravest = reports.Waitf(v1alpha1.ReasonInvalidTemplate, "the annotation %v", err)
		gravest.Final = true
	}
	for _, t := range a.templates {
		if t.refusal != nil && (gravest == nil || (t.refusal.Final && !gravest.Final)) {
			gravest = t.refusal
		}
	}
	return gravest
}

func (a *application) dropTemplates() {
	for _, t := range a.templates {
		t.drop()
	}
	a.templates = nil
}

// usable returns a template's shape if the application may start: every template has had its dry run, none is
// invalid, and the clean-up can be made. One that has started goes on, whatever later dry runs say.
func (a *application) usable(dryRun *DryRun) *facts.Shape {
	blocks := func(t *DryRun) bool {
		return t.shape() == nil && (t.refusal == nil || t.refusal.Final || t.role == v1alpha1.RoleCleanup)
	}
	if a.object.Status.StartTime == nil && slices.ContainsFunc(a.templates, blocks) {
		return nil
	}
	return dryRun.shape()
}
