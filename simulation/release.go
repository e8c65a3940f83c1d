package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
)

func (t *task) release(r scheduler.Release) error {
	ref := refOf(r.Pod)
	if r.Reason == scheduler.ReleasePreempted {
		if err := ignoreOvertaken(t.request(func() error { return t.Disrupt(ref, pod.ReasonPreempted) })); err != nil {
			return err
		}
	}
	return ignoreOvertaken(t.request(func() error {
		if p, err := t.Pods.find(ref); err == nil && t.config.Deleting != nil {
			t.config.Deleting(p, r)
		}
		return t.Pods.Delete(ref)
	}))
}

// Disrupt marks a pod as one that the cluster is about to stop.
func (c *Cluster) Disrupt(ref Ref, reason string) error {
	_, err := c.Pods.Edit(ref, func(p *corev1.Pod) {
		others := slices.DeleteFunc(slices.Clone(p.Status.Conditions), func(c corev1.PodCondition) bool { return c.Type == corev1.DisruptionTarget })
		p.Status.Conditions = append(others,
			corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: c.stamp()})
	})
	return err
}

func (t *task) notify(notice scheduler.Notice) error {
	_, err := edit(t, t.Pods, refOf(notice.Pod), func(p *corev1.Pod) {
		p.Annotations = merged(p.Annotations, map[string]string{v1alpha1.AnnotationPreemptAt: notice.At.UTC().Format(time.RFC3339)})
		if notice.At.IsZero() {
			delete(p.Annotations, v1alpha1.AnnotationPreemptAt)
		}
	})
	return ignoreOvertaken(err)
}

func (t *task) settle(ref scheduler.PodRef) error {
	_, err := edit(t, t.Pods, refOf(ref), func(p *corev1.Pod) { p.Finalizers = without(p.Finalizers, v1alpha1.Finalizer) })
	return ignoreOvertaken(err)
}

// checkOrphan has a pod released if a live read shows its owner to be gone.
func (t *task) checkOrphan(orphan scheduler.Pod) error {
	p, err := t.Pods.find(refOf(orphan.PodRef))
	if err != nil || orphan.Claim.Adopted {
		return ignoreOvertaken(err)
	}
	claim := orphan.Claim
	app, err := get(t, t.Applications, Ref{NamespacedName: types.NamespacedName{Namespace: p.Namespace, Name: p.Labels[v1alpha1.LabelApplication]}})
	if err != nil {
		return err
	}
	if app == nil || pod.AppID(app.Namespace, app.UID) != claim.App {
		t.update().Abandon(claim.App, "")
		return nil
	}
	ask := claim.Container.Ask
	gone := lifecycle.Superseded(app, claim.Role, pod.AskNumber(ask))
	if claim.Role == v1alpha1.RoleWorker {
		err = t.request(func() error {
			gone = !slices.ContainsFunc(t.Allocations.List(), func(a *v1alpha1.ContainerAllocation) bool { return pod.AskID(a.Namespace, a.UID) == ask })
			return nil
		})
	}
	if gone && err == nil {
		t.update().Abandon(claim.App, ask)
	}
	return err
}
