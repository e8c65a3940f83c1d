package invariants

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func (e Granted) apply(c *Checker) {
	if e.Node == "" && e.Pod.Spec.SchedulerName == v1alpha1.DelegateSchedulerName {
		c.delegated[keyOf(e.Pod)] = e.Pod
	}
	c.grantedNodes[keyOf(e.Pod)] = e.Node
	if n := entry(c.nodes, e.Node); n.Node != nil {
		if why := c.obstacle(e.Pod.Namespace, &e.Pod.Spec, n.Node); why != "" {
			c.fail(ChargedPodsCanRun, "%s was granted %s, and %s", e.Pod.Name, e.Node, why)
		}
	}
}

func (e Assumed) apply(c *Checker) { c.grantedNodes[keyOf(e.Pod)] = e.Node }

// checkRules checks the required affinity and anti-affinity of a pod that has come to a node, beside the other pods that have one.
func (c *Checker) checkRules(p *pod, others []*pod) {
	others = slices.DeleteFunc(slices.Clone(others), func(other *pod) bool { return other == p || !entry(c.nodes, other.Spec.NodeName).exists() })
	for _, other := range others {
		if c.repels(p, other) || c.repels(other, p) {
			c.failUnless(c.excuse(p, other), ChargedPodsCanRun, "%s went to %s, against the anti-affinity between it and %s", p.Name, p.Spec.NodeName, other.Name)
		}
	}
	for _, term := range affinityOf(&p.Spec) {
		c.checkAffinity(p, term, others)
	}
	c.checkTopology(p, others)
}

// checkTopology wants a pod to share its required domain with the members that are not being deleted, and its slice's with those of its slice.
func (c *Checker) checkTopology(p *pod, others []*pod) {
	rule := v1alpha1.Topology{Required: v1alpha1.LabelKey(p.Annotations[v1alpha1.AnnotationRequiredTopology])}
	if app := entry(c.applications, p.Application); app.Application != nil && p.Role == v1alpha1.RoleWorker && app.Spec.Request(p.Request) != nil {
		rule = ptr.Deref(app.Spec.Request(p.Request).Topology, rule)
	}
	for _, other := range others {
		peer := p.adopted() && other.adopted() && c.groupOf(p) == c.groupOf(other) && other.Annotations[v1alpha1.AnnotationRequiredTopology] != "" || !p.adopted() && other.Ask == p.Ask
		if !peer || other.DeletionTimestamp != nil || p.DeletionTimestamp != nil || other.Index == p.Index && !p.adopted() {
			continue
		}
		for _, slice := range append(slices.Clip(rule.Slices), v1alpha1.Slice{Required: rule.Required, Size: math.MaxInt32}) {
			if slice.Required != "" && p.Index/slice.Size == other.Index/slice.Size && !c.sameDomain(string(slice.Required), p, other) {
				c.failUnless(c.excuse(p, other), GangsAreWhole, "%s went to %s, outside the %s of %s", p.Name, p.Spec.NodeName, slice.Required, other.Name)
			}
		}
	}
}

// checkAffinity wants a pod to have joined the pods that its term selects, if there are any. Those that it joined may have left since.
func (c *Checker) checkAffinity(p *pod, term corev1.PodAffinityTerm, others []*pod) {
	selected := slices.DeleteFunc(slices.Clone(others), func(other *pod) bool { return !termSelects(p, term, other) })
	if len(selected) == 0 {
		return
	}
	for _, other := range c.pods {
		recent := other.exited.IsZero() || c.now.Sub(other.exited) <= c.config.Staleness
		if other != p && recent && termSelects(p, term, other) && c.sameDomain(term.TopologyKey, p, other) {
			return
		}
	}
	c.failUnless(c.excuse(append(selected, p)...), ChargedPodsCanRun, "%s went to %s, away from the pods that its affinity selects", p.Name, p.Spec.NodeName)
}

// dependsOnPods reports whether other pods can keep a pod off a node that has CPUs for it.
func dependsOnPods(spec *corev1.PodSpec) bool {
	return len(affinityOf(spec))+len(antiAffinityOf(spec))+len(spec.TopologySpreadConstraints)+len(spec.ResourceClaims) > 0
}

func affinityOf(spec *corev1.PodSpec) []corev1.PodAffinityTerm {
	if spec.Affinity == nil || spec.Affinity.PodAffinity == nil {
		return nil
	}
	return spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func antiAffinityOf(spec *corev1.PodSpec) []corev1.PodAffinityTerm {
	if spec.Affinity == nil || spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// termSelects judges a term that names no other namespace.
func termSelects(owner *pod, term corev1.PodAffinityTerm, other *pod) bool {
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	return err == nil && owner.Namespace == other.Namespace && selector.Matches(labels.Set(other.Labels))
}

func (c *Checker) repels(p, other *pod) bool {
	return slices.ContainsFunc(antiAffinityOf(&p.Spec), func(term corev1.PodAffinityTerm) bool {
		return termSelects(p, term, other) && c.sameDomain(term.TopologyKey, p, other)
	})
}

func (c *Checker) sameDomain(key string, p, other *pod) bool {
	a, b := c.nodes[p.Spec.NodeName], c.nodes[other.Spec.NodeName]
	return a != nil && b != nil && a.Node != nil && b.Node != nil && a.Labels[key] != "" && a.Labels[key] == b.Labels[key]
}

func (n *node) exists() bool { return n.Node != nil && n.gone.IsZero() }

// apply wants the queues to be charged no more than the nodes have. A node that is gone still
// counts for a while, as it does again for a new operator, until the pods that were on it are given up.
func (e RootCharged) apply(c *Checker) {
	var room int64
	for _, n := range c.nodes {
		if n.exists() || n.Node != nil && min(c.now.Sub(n.gone), c.now.Sub(c.restarted)) <= c.config.Staleness {
			room += c.config.NodeCPUs
		}
	}
	if e.CPUs <= room {
		return
	}
	var beyond load
	for _, p := range c.stored {
		switch {
		case p.stopped():
		case c.isLate(p):
			beyond.add(p, lateWrite)
		case p.awaitsDelegate():
			beyond.add(p, delegatedPod)
		}
	}
	for _, granted := range c.delegated {
		beyond.add(&pod{cpus: cpusOf(&granted.Spec)}, delegatedPod)
	}
	if e.CPUs > room+beyond.excused {
		beyond.excuse = noExcuse
	}
	c.failUnless(beyond.excuse, ChargedPodsCanRun, "the queues are charged %d CPUs, and the nodes have %d", e.CPUs, room)
}

// checkPreemption wants some pod to have been waiting that could run on the victim's node. A victim that
// is tied to other pods, by a gang, a master, a rule or a device, may be in the way of a pod on any node.
func (c *Checker) checkPreemption(victim *pod) {
	needed, _ := c.gangOf(victim, (*pod).runs)
	tied := needed > 0 || victim.Role != v1alpha1.RoleWorker && !victim.adopted() || dependsOnPods(&victim.Spec)
	for _, waiter := range c.waiters() {
		for name, n := range c.nodes {
			if n.Node != nil && (tied || name == victim.Spec.NodeName) && c.obstacle(waiter.Namespace, &waiter.Spec, n.Node) == "" {
				return
			}
		}
	}
	c.fail(ChargedPodsCanRun, "%s was preempted, and no waiting pod could run on %s", victim.Name, victim.Spec.NodeName)
}

// waiters returns a pod like each that Bobbin may believe to wait for a node, given how stale its watches can be.
func (c *Checker) waiters() (waiters []*corev1.Pod) {
	since := c.now.Add(-c.config.Staleness)
	for _, p := range c.pods {
		if !p.foreign() && (p.arrived.IsZero() && (p.gone.IsZero() || p.gone.After(since)) || p.arrived.After(since)) {
			waiters = append(waiters, p.Pod)
		}
	}
	add := func(app *application, template *v1alpha1.PodTemplate) {
		waiters = append(waiters, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace}, Spec: *specOf(template)})
	}
	// runs counts the pods that have surely been seen to run.
	runs := func(app *application, is func(*pod) bool) int32 {
		return count(app.started, func(p *pod) bool { return is(p) && p.runs() && p.started.Before(since) })
	}
	for _, app := range c.applications {
		if app.Application == nil || !app.gone.IsZero() && app.gone.Before(since) {
			continue
		}
		if master := app.Spec.MasterTemplate(); master != nil && runs(app, func(p *pod) bool { return p.Role == v1alpha1.RoleMaster }) == 0 {
			add(app, master)
		}
		if app.Spec.Cleanup != nil && cleanupResult(app.Application) == "" {
			add(app, &app.Spec.Cleanup.Template)
		}
	}
	for uid, a := range c.allocations {
		if a.ContainerAllocation == nil {
			continue
		}
		app := entry(c.applications, a.Spec.Application.UID)
		if app.Application == nil || !app.gone.IsZero() && app.gone.Before(since) || app.Spec.Request(a.Spec.Request) == nil {
			continue
		}
		if runs(app, func(p *pod) bool { return p.Ask == string(uid) })+a.succeeded.Len() < a.mostCount {
			add(app, &app.Spec.Request(a.Spec.Request).Template)
		}
	}
	return waiters
}
