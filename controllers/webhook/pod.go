package webhook

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	strictjson "sigs.k8s.io/json"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

var quotaGate = corev1.PodSchedulingGate{Name: v1alpha1.GateQuota}

// openKeys are the names under Bobbin's prefix that a new pod may arrive with: those that are
// for users, and those that submitPod writes afresh. It sees its own work when it is reinvoked.
var openKeys = append([]string{
	v1alpha1.LabelApplication, v1alpha1.LabelRole, v1alpha1.LabelQueue, v1alpha1.LabelPartition,
	v1alpha1.AnnotationUser, v1alpha1.AnnotationGroups, v1alpha1.AnnotationMaster, v1alpha1.AnnotationSubmitter, v1alpha1.AnnotationRerouted, v1alpha1.GateQuota,
}, v1alpha1.PodAnnotations...)

// submitPod admits a pod that something other than Bobbin creates.
func (w *webhook) submitPod(ctx context.Context, r *review) error {
	submitted := &corev1.Pod{}
	unknown, err := strictjson.UnmarshalStrict(r.Object.Raw, submitted, strictjson.DisallowUnknownFields)
	if err != nil {
		return refuse("read the pod: %w", err)
	}
	submitted.Namespace = r.Namespace
	if err := w.checkPod(submitted); err != nil {
		return err
	}
	from, err := w.originOf(ctx, r, &submitted.ObjectMeta, submitted)
	// Kubernetes' controllers copy a template, so no name in it is theirs.
	if err == nil && !r.byKubernetes() {
		from, err = r.asNamed(from, submitted)
	}
	if err != nil {
		return err
	}
	delete(submitted.Annotations, v1alpha1.AnnotationSubmitter) // Some operators copy an object's annotations to its pods.
	from.Stamp(&submitted.ObjectMeta)

	adoption := pod.Observe(submitted).Adoption
	if adoption.Fault != "" {
		return refuse("%s", adoption.Fault)
	}
	// A pod that names no queue may be about to inherit its master's, which only Bobbin's scheduler knows.
	if named := submitted.Labels[v1alpha1.LabelQueue]; from.member == nil && from.Master == nil && (named != "" || pod.RoleOf(submitted) == v1alpha1.RoleMaster) {
		submission := queue.Submission{Caller: r.as(adoption.Submitter), Name: adoption.Name, Labels: submitted.Labels, Queue: named}
		if err := r.checkSubmission(submission, adoption.Priority); err != nil {
			return err
		}
	}
	partition := w.labelPartition(ctx, r, submitted, adoption, from)
	if adoption.Shape.Constraints.Delegated() != "" || slices.ContainsFunc(unknown, bearsOnPlacement) || slices.Contains(submitted.Spec.SchedulingGates, quotaGate) {
		w.reroute(r, submitted)
	} else if submitted.Spec.SchedulerName == v1alpha1.SchedulerName {
		r.narrow(submitted, partition)
	}
	if r.set("/metadata/annotations", submitted.Annotations); len(submitted.Labels) > 0 {
		r.set("/metadata/labels", submitted.Labels)
	}
	return nil
}

// checkPod refuses a pod that would pass for one that Bobbin made or granted. Any other is adopted.
func (w *webhook) checkPod(submitted *corev1.Pod) error {
	spec := &submitted.Spec
	if key := pod.ReservedKey(&submitted.ObjectMeta, spec, openKeys...); key != "" {
		return refuse("%s: only Bobbin may set this name under %s", key, v1alpha1.Prefix)
	}

	marked, gated := metav1.HasAnnotation(submitted.ObjectMeta, v1alpha1.AnnotationRerouted), slices.Contains(spec.SchedulingGates, quotaGate)
	switch {
	case marked && gated && (spec.SchedulerName == w.delegate || spec.SchedulerName == v1alpha1.SchedulerName):
		// It waits for its queue like any rerouted pod, whoever wrote this. Another
		// webhook may have put schedulerName back to bobbin when it was called again.
		return nil
	case marked || gated:
		return refuse("only Bobbin may set %s and %s", v1alpha1.AnnotationRerouted, v1alpha1.GateQuota)
	case spec.SchedulerName != v1alpha1.SchedulerName:
		return refuse("spec.schedulerName must be %s: a pod may neither name the delegate scheduler nor carry a submitter past the queues", v1alpha1.SchedulerName)
	case spec.NodeName != "":
		return refuse("spec.nodeName would skip the queue; use a nodeSelector")
	}
	return nil
}

// bearsOnPlacement reports whether a field that is newer than our libraries could decide where a pod may run.
func bearsOnPlacement(unknown error) bool {
	var field strictjson.FieldError
	return errors.As(unknown, &field) && pod.BearsOnPlacement(field.FieldPath())
}

// reroute hands a pod to the delegate scheduler, behind a gate that Bobbin lifts once its queue has room.
func (w *webhook) reroute(r *review, submitted *corev1.Pod) {
	if submitted.Spec.SchedulerName == w.delegate {
		return
	}
	metav1.SetMetaDataAnnotation(&submitted.ObjectMeta, v1alpha1.AnnotationRerouted, "true")
	r.set("/spec/schedulerName", w.delegate)
	if gates := submitted.Spec.SchedulingGates; !slices.Contains(gates, quotaGate) {
		r.set("/spec/schedulingGates", append(gates, quotaGate))
	}
}

// labelPartition returns a new pod's partition, or "" if that is not certain. Where there are several it also labels
// the pod, so that its group stays in that partition if the queue's default changes, even across a restart.
func (w *webhook) labelPartition(ctx context.Context, r *review, submitted *corev1.Pod, adoption *pod.Adoption, from origin) string {
	partition := submitted.Labels[v1alpha1.LabelPartition]
	switch member := from.member; {
	case partition != "" || adoption.Partitions != nil:
	case from.Master != nil:
		app := w.cachedApplication(ctx, r.Namespace, from.Master.Name)
		// The partition that it has chosen may not be stored yet.
		if app.Spec.Partitions == nil {
			partition = cmp.Or(app.Status.Partition, app.Spec.Partition)
		}
	case member != nil && member.master != nil:
		partition = r.partitionOf(member.master)
	case member == nil && (adoption.OneQueue || pod.RoleOf(submitted) == v1alpha1.RoleMaster):
		partition = cmp.Or(w.scheduler.PartitionOf(adoption.ID), r.partitionOf(adoption))
	}
	if partition != "" && len(r.tree.Partitions) > 1 {
		metav1.SetMetaDataLabel(&submitted.ObjectMeta, v1alpha1.LabelPartition, partition)
	}
	return partition
}

// narrow has a pod that Bobbin will bind say where it may run, so that an autoscaler adds the right node for it.
// An ungated pod's affinity can never change, and a wrong one would keep it from running. So it names the pod's
// partition only where that is certain, and otherwise all the nodes that Bobbin may use.
func (r *review) narrow(submitted *corev1.Pod, partition string) {
	terms := r.tree.Affinity
	if p := r.tree.Partition(partition); p != nil {
		terms = p.Affinity
	}
	if pod.Narrow(&submitted.Spec, terms) {
		r.set("/spec/affinity", submitted.Spec.Affinity)
	}
}

// partitionOf returns the partition of an application that a pod heads, or "" while no queue accepts it.
func (r *review) partitionOf(head *pod.Adoption) string {
	if named := head.Labels[v1alpha1.LabelPartition]; named != "" || head.Partitions != nil {
		return named
	}
	if head.GrantedQueue != "" {
		return cmp.Or(r.tree.Nearest(head.GrantedQueue).DefaultPartition, v1alpha1.DefaultPartition)
	}
	leaf, refusal := r.tree.Place(queue.Submission{Caller: r.as(head.Submitter), Name: head.Name, Labels: head.Labels, Queue: head.Labels[v1alpha1.LabelQueue]})
	if refusal != nil {
		return ""
	}
	return cmp.Or(leaf.DefaultPartition, v1alpha1.DefaultPartition)
}

// Scheduler knows what each queue holds. Only the leader has one, so config/webhook sends resizes there.
type Scheduler interface {
	// AdmitResize returns why a pod may not grow to the size that it now asks for, or "" if it may.
	// Unless it is a dry run, an admitted size is charged at once.
	AdmitResize(ctx context.Context, resized *corev1.Pod, dryRun bool) (refusal string, err error)
	// PartitionOf returns the partition that an adopted group's live pods are labelled with, or "". Every replica knows it.
	PartitionOf(group facts.AppID) string
}

// resizePod refuses a resize in place that would take a queue or a user past a limit.
func (w *webhook) resizePod(ctx context.Context, r *review) error {
	resized, err := decode[corev1.Pod](r.Object)
	if err != nil {
		return err
	}
	if seen := pod.Observe(resized); seen.Ownership == nil || seen.Phase == facts.PodStopped {
		return nil // No queue is charged for it.
	}
	// The spec of a pod whose resize is infeasible is not counted, but that verdict was on an earlier spec.
	resized.Status.Conditions = slices.DeleteFunc(resized.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodResizePending
	})
	refusal, err := w.scheduler.AdmitResize(ctx, resized, ptr.Deref(r.DryRun, false))
	if refusal != "" {
		return refuse("%s", refusal)
	}
	return err
}
