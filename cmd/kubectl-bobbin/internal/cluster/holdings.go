package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// blockingPolicies must not outlive Bobbin. They refuse pods that do not ask for it,
// pods that its webhook has not seen, and the deletion of its CRDs.
var blockingPolicies = []string{"bobbin-require-queue", "bobbin-pods", v1alpha1.CRDPolicy}

// Holdings is all that would be stuck or refused if the operator never came back.
type Holdings struct {
	// Admission goes first, since it may refuse the other steps.
	Admission []Step `json:"admission"`
	Objects   []Step `json:"objects"`
	// Stranded are pods that wait for one of Bobbin's schedulers. No edit can give them another.
	Stranded []string `json:"stranded,omitempty"`
	// Uncleaned are applications whose clean-up would have followed.
	Uncleaned []string `json:"uncleaned,omitempty"`
}

// Steps returns the steps in order.
func (h *Holdings) Steps() []Step { return slices.Concat(h.Admission, h.Objects) }

// Holdings finds what Bobbin holds, without the operator's help. It changes nothing.
func (c *Client) Holdings(ctx context.Context) (*Holdings, error) {
	h := &Holdings{Admission: []Step{}, Objects: []Step{}}
	return h, errors.Join(c.heldAdmission(ctx, h), c.heldApplications(ctx, h), c.heldPods(ctx, h), c.heldNodes(ctx, h))
}

func (c *Client) heldAdmission(ctx context.Context, h *Holdings) error {
	var (
		mutating   admissionv1.MutatingWebhookConfigurationList
		validating admissionv1.ValidatingWebhookConfigurationList
		bindings   admissionv1.ValidatingAdmissionPolicyBindingList
	)
	if err := errors.Join(c.List(ctx, &mutating), c.List(ctx, &validating), c.List(ctx, &bindings)); err != nil {
		return listed("admission rules", err)
	}
	for _, object := range mutating.Items {
		h.Admission = append(h.Admission, unhook(c, "MutatingWebhookConfiguration", &object, &object.Webhooks,
			func(hook admissionv1.MutatingWebhook) string { return hook.Name })...)
	}
	for _, object := range validating.Items {
		h.Admission = append(h.Admission, unhook(c, "ValidatingWebhookConfiguration", &object, &object.Webhooks,
			func(hook admissionv1.ValidatingWebhook) string { return hook.Name })...)
	}
	for _, object := range bindings.Items {
		if slices.Contains(blockingPolicies, object.Spec.PolicyName) {
			h.Admission = append(h.Admission, c.admissionDeletion("ValidatingAdmissionPolicyBinding", &object))
		}
	}
	// The operator made this policy, so removing the manifests leaves it behind.
	var policy admissionv1.ValidatingAdmissionPolicy
	if err := c.Get(ctx, client.ObjectKey{Name: v1alpha1.CRDPolicy}, &policy); err != nil {
		return listed("admission rules", client.IgnoreNotFound(err))
	}
	h.Admission = append(h.Admission, c.admissionDeletion("ValidatingAdmissionPolicy", &policy))
	return nil
}

// unhook deletes a configuration of Bobbin's webhooks. One that has others too keeps those.
func unhook[W any](c *Client, kind string, object client.Object, hooks *[]W, name func(W) string) []Step {
	foreign := view.Where(*hooks, func(hook W) bool { return !strings.HasSuffix(name(hook), "."+v1alpha1.GroupVersion.Group) })
	switch len(foreign) {
	case len(*hooks):
		return nil
	case 0:
		return []Step{c.admissionDeletion(kind, object)}
	}
	return []Step{{Action: "remove Bobbin's webhooks from", Kind: kind, Name: object.GetName(), do: func(ctx context.Context) error {
		patch := lockedPatch(object)
		*hooks = foreign
		return c.Patch(ctx, object, patch)
	}}}
}

func (c *Client) admissionDeletion(kind string, object client.Object) Step {
	return c.deletion("", metav1.OwnerReference{
		APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: kind, Name: object.GetName(), UID: object.GetUID(),
	})
}

func (c *Client) heldApplications(ctx context.Context, h *Holdings) error {
	var list v1alpha1.ApplicationList
	if err := c.List(ctx, &list); err != nil {
		return listed("applications", client.IgnoreNotFound(err))
	}
	for i := range list.Items {
		object := &list.Items[i]
		if !controllerutil.ContainsFinalizer(object, v1alpha1.Finalizer) {
			continue
		}
		h.Objects = append(h.Objects, c.release("the finalizer", "Application", client.ObjectKeyFromObject(object), &v1alpha1.Application{}))
		if object.Spec.Cleanup != nil && object.Status.StartTime != nil && !object.Status.State.Final() {
			h.Uncleaned = append(h.Uncleaned, client.ObjectKeyFromObject(object).String())
		}
	}
	return nil
}

func (c *Client) heldPods(ctx context.Context, h *Holdings) error {
	return c.EachPod(ctx, metav1.NamespaceAll, metav1.ListOptions{}, func(object *corev1.Pod) {
		if slices.Contains(object.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: v1alpha1.GatePlaceholder}) {
			h.Objects = append(h.Objects, c.podDeletion(object.Namespace, object.Name, object.UID))
			return
		}
		var held []string
		if controllerutil.ContainsFinalizer(object, v1alpha1.Finalizer) {
			held = append(held, "the finalizer")
		}
		if slices.Contains(object.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: v1alpha1.GateQuota}) {
			held = append(held, "the quota gate")
		}
		if len(held) > 0 {
			h.Objects = append(h.Objects, c.release(strings.Join(held, " and "), "Pod", client.ObjectKeyFromObject(object), &corev1.Pod{}))
		}
		scheduler := object.Spec.SchedulerName
		if object.Spec.NodeName == "" && object.DeletionTimestamp == nil && (scheduler == v1alpha1.SchedulerName || scheduler == v1alpha1.DelegateSchedulerName) {
			h.Stranded = append(h.Stranded, client.ObjectKeyFromObject(object).String())
		}
	})
}

// heldNodes finds conditions that would go on calling a node safe to remove, with nobody to take them back.
func (c *Client) heldNodes(ctx context.Context, h *Holdings) error {
	var list corev1.NodeList
	if err := c.List(ctx, &list); err != nil {
		return listed("nodes", err)
	}
	ours := func(condition corev1.NodeCondition) bool { return condition.Type == v1alpha1.NodeConditionDrained }
	for _, node := range list.Items {
		if slices.ContainsFunc(node.Status.Conditions, ours) {
			h.Objects = append(h.Objects, Step{Action: "remove the drain condition from", Kind: "Node", Name: node.Name, do: func(ctx context.Context) error {
				patch := client.StrategicMergeFrom(node.DeepCopy())
				node.Status.Conditions = slices.DeleteFunc(node.Status.Conditions, ours)
				return c.Status().Patch(ctx, &node, patch)
			}})
		}
	}
	return nil
}

// release takes Bobbin's finalizer and quota gate off an object as it is when the step is taken, so that
// nobody else's change is undone. current is an empty object of its kind.
func (c *Client) release(what, kind string, key client.ObjectKey, current client.Object) Step {
	return Step{Action: "remove " + what + " from", Kind: kind, Namespace: key.Namespace, Name: key.Name, do: func(ctx context.Context) error {
		return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			if err := c.Get(ctx, key, current); err != nil {
				return err
			}
			patch := lockedPatch(current)
			controllerutil.RemoveFinalizer(current, v1alpha1.Finalizer)
			if p, isPod := current.(*corev1.Pod); isPod {
				p.Spec.SchedulingGates = slices.DeleteFunc(p.Spec.SchedulingGates, func(gate corev1.PodSchedulingGate) bool { return gate.Name == v1alpha1.GateQuota })
			}
			return c.Patch(ctx, current, patch)
		})
	}}
}

func lockedPatch(object client.Object) client.Patch {
	return client.MergeFromWithOptions(object.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
}
