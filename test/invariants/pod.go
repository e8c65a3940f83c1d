package invariants

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// pod is the latest known version of a pod, and what became of it on its node.
type pod struct {
	*corev1.Pod
	Identity
	cpus int64

	// arrived is when it was first known to have a node.
	arrived, started, exited, gone time.Time
	// succeeded and failed say how it ended, if it did so by itself.
	succeeded, failed bool
	unstartable       bool
}

// Identity is what a pod says of itself.
type Identity struct {
	// Application is empty for a pod that Bobbin did not make.
	Application types.UID
	Role        v1alpha1.Role
	Request     string
	// Ask is the UID of a worker's allocation. A master has one for each attempt, and a clean-up for each try.
	Ask                 string
	Index, Try, Attempt int32
	// Number is a master's attempt, a clean-up's try, or how often a worker's allocation had been reset.
	Number int32
}

// IdentityOf reads a pod's labels, annotations and environment.
func IdentityOf(p *corev1.Pod) Identity {
	id := Identity{
		Application: types.UID(p.Labels[v1alpha1.LabelApplicationUID]), Role: v1alpha1.Role(p.Labels[v1alpha1.LabelRole]),
		Request: variable(p, v1alpha1.EnvRequest), Attempt: number(variable(p, v1alpha1.EnvAttempt)),
	}
	if parts := strings.Split(p.Annotations[v1alpha1.AnnotationContainer], "/"); len(parts) == 4 {
		id.Ask, id.Index, id.Try = parts[0], number(parts[1]), number(parts[2])
		id.Number = number(id.Ask[strings.LastIndexByte(id.Ask, '.')+1:])
		if id.Role == v1alpha1.RoleWorker {
			id.Ask, _, _ = strings.Cut(id.Ask, ".")
		}
	}
	return id
}

// slot is an index of an allocation, the master of one attempt, or one try of a clean-up.
type slot struct {
	ask   string
	index int32
}

func (id Identity) slot() slot { return slot{id.Ask, id.Index} }

type slotHistory struct {
	created, succeeded bool
	// failures counts those that were its pods' own.
	failures int32
	started  []*pod
}

func variable(p *corev1.Pod, name string) string {
	for _, v := range p.Spec.Containers[0].Env {
		if v.Name == name {
			return v.Value
		}
	}
	return ""
}

// number returns zero for anything that is not one.
func number(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}

func cpusOf(spec *corev1.PodSpec) int64 { return spec.Containers[0].Resources.Requests.Cpu().Value() }

func keyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func isForeign(p *corev1.Pod) bool {
	return p.Labels[v1alpha1.LabelApplication] == "" && p.Labels[v1alpha1.LabelApplicationUID] == ""
}

func (p *pod) foreign() bool { return isForeign(p.Pod) }
func (p *pod) adopted() bool { return p.Application == "" && !p.foreign() }
func (p *pod) runs() bool    { return !p.started.IsZero() && p.exited.IsZero() }

// stopped reports whether the pod's stored phase is final.
func (p *pod) stopped() bool {
	return p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
}

// awaitsDelegate reports whether the pod has been left to a kube-scheduler, which has yet to bind it.
func (p *pod) awaitsDelegate() bool {
	return p.Spec.NodeName == "" && p.Spec.SchedulerName == v1alpha1.DelegateSchedulerName && len(p.Spec.SchedulingGates) == 0
}

// holdsRoom reports whether the pod, as it is stored, takes up room on a node.
func (p *pod) holdsRoom() bool { return p.Spec.NodeName != "" && !p.stopped() }

func (c *Checker) groupOf(p *pod) *group {
	return entry(c.groups, types.NamespacedName{Namespace: p.Namespace, Name: p.Labels[v1alpha1.LabelApplication]})
}

// podOf returns the record of a pod, and begins it with this version if there is none.
func (c *Checker) podOf(version *corev1.Pod) *pod {
	p := c.pods[version.UID]
	if p == nil {
		p = &pod{Pod: version, Identity: IdentityOf(version), cpus: cpusOf(&version.Spec)}
		if c.pods[version.UID] = p; p.adopted() {
			c.groupOf(p).pods = append(c.groupOf(p).pods, p)
		}
	}
	return p
}

func (e PodCreated) apply(c *Checker) {
	if isForeign(e.Pod) {
		return
	}
	c.managed.Insert(keyOf(e.Pod))
	entry(c.slots, IdentityOf(e.Pod).slot()).created = true
}

func (e PodStored) apply(c *Checker) {
	p := c.podOf(e.Pod)
	if p.Pod, c.stored[keyOf(p)] = e.Pod, p; e.Gone {
		p.gone = c.now
		delete(c.stored, keyOf(p))
	}
	if len(p.Spec.SchedulingGates) == 0 || e.Gone {
		delete(c.delegated, keyOf(p))
	}
	if c.arrive(p) && !p.foreign() && !c.isLate(p) {
		c.checkBinding(p)
	}
}

// arrive notes that a pod has a node, and reports whether that is news.
func (c *Checker) arrive(p *pod) bool {
	if p.Spec.NodeName == "" || !p.arrived.IsZero() {
		return false
	}
	if p.arrived = c.now; p.foreign() {
		entry(c.nodes, p.Spec.NodeName).disturbed = true
	}
	if p.Role == v1alpha1.RoleCleanup {
		app := entry(c.applications, p.Application)
		if app.cleanups = append(app.cleanups, p); len(app.cleanups) == 1 {
			c.checkRoomWasKept(p, app)
		}
	}
	return true
}

func (e Started) apply(c *Checker) {
	p := c.podOf(e.Pod)
	c.arrive(p)
	p.started, c.running = c.now, append(c.running, p)
	c.note(keyOf(p), "started", "")
	c.checkRunningRoom(p)
	if p.Application == "" {
		return
	}
	app, history := entry(c.applications, p.Application), entry(c.slots, p.slot())
	c.checkStart(p, app, history)
	app.started, history.started = append(app.started, p), append(history.started, p)
	c.checkNoCleanupIsOwed(app)
}

func (e Exited) apply(c *Checker) {
	p := c.podOf(e.Pod)
	p.exited, c.running = c.now, slices.DeleteFunc(c.running, func(other *pod) bool { return other == p })
	c.note(keyOf(p), "exited", "")
	switch {
	case e.Disrupted:
	case e.Code == 0:
		p.succeeded, entry(c.slots, p.slot()).succeeded = true, true
	default:
		c.ownFailure(p)
	}
}

func (e Unstartable) apply(c *Checker) {
	p := c.podOf(e.Pod)
	p.unstartable = true
	c.ownFailure(p)
}

func (c *Checker) ownFailure(p *pod) {
	p.failed = true
	entry(c.slots, p.slot()).failures++
	app := entry(c.applications, p.Application)
	app.failed = append(app.failed, p)
}

// checkStart finds a pod that runs a second time, or while something else of its application had to have stopped.
func (c *Checker) checkStart(p *pod, app *application, history *slotHistory) {
	if a := c.allocations[types.UID(p.Ask)]; a != nil && a.succeeded.Has(p.Index) {
		c.failUnless(c.excuse(p), IndexRunsOnce, "%s starts after its success was stored", p.Name)
	}
	for _, earlier := range history.started {
		switch excuse := c.excuse(earlier, p); {
		case p.Role == v1alpha1.RoleMaster:
			c.failUnless(excuse, AttemptsDoNotOverlap, "%s and %s are masters of one attempt", earlier.Name, p.Name)
		case p.Role == v1alpha1.RoleCleanup:
			c.failUnless(excuse, CleanupRunsOnceAndLast, "%s and %s are the same try of a clean-up", earlier.Name, p.Name)
		case earlier.runs():
			c.failUnless(excuse, IndexRunsOnce, "%s started while %s ran", p.Name, earlier.Name)
		}
	}
	for _, cleanup := range app.cleanups {
		if p.Role != v1alpha1.RoleCleanup && !cleanup.started.IsZero() {
			c.failUnless(c.excuse(cleanup, p), CleanupRunsOnceAndLast, "%s starts after the clean-up %s", p.Name, cleanup.Name)
		}
	}
	for _, other := range c.running {
		switch {
		case other.adopted() && p.Role == v1alpha1.RoleCleanup && c.precedes(other, app):
			c.failUnless(c.excuse(other, p), CleanupRunsOnceAndLast, "the clean-up %s starts while %s runs", p.Name, other.Name)
		case other.Application != p.Application || other == p:
		case p.Role == v1alpha1.RoleCleanup:
			c.failUnless(c.excuse(other, p), CleanupRunsOnceAndLast, "the clean-up %s starts while %s runs", p.Name, other.Name)
		case other.Attempt < p.Attempt && !app.keeps(other), p.Attempt < other.Attempt && !app.keeps(p):
			c.failUnless(c.excuse(other, p), AttemptsDoNotOverlap, "%s starts while %s, of another attempt, runs", p.Name, other.Name)
		}
	}
}
