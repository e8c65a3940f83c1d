package simulation

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// delegate stands in for the kube-scheduler that places what Bobbin cannot judge in full. It goes
// through the extender's filter and bind, and of its own knows only node affinity and taints.
type delegate struct {
	*operator
	queue *workQueue[Ref]
	// queued holds the pods that it has yet to bind, and unschedulable those of them that wait for a change in the cluster.
	queued        sets.Set[Ref]
	unschedulable []Ref
	retrying      bool
}

func (d *delegate) consider(p *corev1.Pod) {
	if p.Spec.NodeName != "" || len(p.Spec.SchedulingGates) > 0 || d.queued.Has(Same(p)) {
		return
	}
	if _, rerouted := p.Annotations[v1alpha1.AnnotationRerouted]; rerouted || p.Spec.SchedulerName == v1alpha1.DelegateSchedulerName {
		d.queued.Insert(Same(p))
		d.queue.add(Same(p))
	}
}

// retryUnschedulable is called for every change in the cluster.
func (d *delegate) retryUnschedulable() {
	if d.retrying || len(d.unschedulable) == 0 {
		return
	}
	d.retrying = true
	d.After(d.config.ResyncDelay, func() {
		for _, ref := range d.unschedulable {
			d.queue.add(ref)
		}
		d.unschedulable, d.retrying = nil, false
	})
}

func (d *delegate) place(ctx context.Context, ref Ref) error {
	p, _ := d.Pods.find(ref) // One that is gone is nil.
	if p == nil || p.Spec.NodeName != "" || p.DeletionTimestamp != nil {
		d.queued.Delete(ref)
		return nil
	}
	fact := pod.Observe(p).Pod
	nodes := d.Model().Scheduler.FilterNodes(fact, d.suitable(p))
	if len(nodes) == 0 {
		d.unschedulable = append(d.unschedulable, ref)
		return d.markUnschedulable(p)
	}
	var wait *reports.Wait
	if d.engine.Update(func(m *model.Model) { wait = m.Scheduler.Assume(fact, nodes[0]) }); wait != nil {
		return errors.New(wait.Message)
	}
	if d.config.Assumed != nil {
		d.config.Assumed(p, nodes[0])
	}
	err := d.engine.Pods.Bind(ctx, fact.PodRef, nodes[0], nil)
	if err == nil {
		d.queued.Delete(ref)
	} else if apierr.NotStored(err) {
		d.engine.Update(func(m *model.Model) { m.Scheduler.Forget(ref.UID) })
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
