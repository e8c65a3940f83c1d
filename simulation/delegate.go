package simulation

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	schedulernode "github.com/bobbin-dev/bobbin/scheduler/node"
)

// delegate stands in for the kube-scheduler that places what Bobbin cannot judge in full. It goes
// through the extender's filter and bind, and of its own knows only node affinity and taints.
func (o *operator) delegate(p *corev1.Pod) {
	if p.Spec.NodeName != "" || len(p.Spec.SchedulingGates) > 0 || o.delegated.Has(Same(p)) {
		return
	}
	if _, rerouted := p.Annotations[v1alpha1.AnnotationRerouted]; rerouted || p.Spec.SchedulerName == v1alpha1.DelegateSchedulerName {
		o.delegated.Insert(Same(p))
		o.spawn(func(t *task) error { return t.place(Same(p)) })
	}
}

func (t *task) place(ref Ref) error {
	p, _ := t.Pods.find(ref) // One that is gone is nil.
	if p == nil || p.Spec.NodeName != "" || p.DeletionTimestamp != nil {
		t.delegated.Delete(ref)
		return nil
	}
	fact, ledger := pod.Observe(p).Pod, t.read().Ledger
	nodes := ledger.Offer(fact, t.suitable(p), schedulernode.LeaningOf(p))
	if len(nodes) == 0 {
		t.unplaced = append(t.unplaced, ref)
		return t.markUnschedulable(p)
	}
	node := nodes[0]
	if wait := t.update().Ledger.Assume(fact, node); wait != nil {
		return errors.New(wait.Message)
	}
	err := t.request(func() error { return t.bind(ref, node, nil) })
	if err == nil {
		t.delegated.Delete(ref)
	} else if !errors.Is(err, errTimeout) {
		t.update().Ledger.Forget(ref.UID)
	}
	return err
}

func (c *Cluster) markUnschedulable(p *corev1.Pod) error {
	mark := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: "no node has room"}
	if slices.Contains(p.Status.Conditions, mark) {
		return nil
	}
	_, err := c.Pods.Edit(Same(p), func(p *corev1.Pod) { p.Status.Conditions = []corev1.PodCondition{mark} })
	return err
}

func (c *Cluster) suitable(p *corev1.Pod) []string {
	affinity := nodeaffinity.GetRequiredNodeAffinity(p)
	repels := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	var names []string
	for _, node := range c.Nodes.List() {
		matches, _ := affinity.Match(node) // A term that cannot be read matches nothing.
		_, tainted := corev1helpers.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, p.Spec.Tolerations, repels, true)
		if matches && !tainted && !node.Spec.Unschedulable {
			names = append(names, node.Name)
		}
	}
	return names
}
