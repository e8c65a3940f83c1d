package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// +kubebuilder:rbac:groups="",resources=nodes/status,verbs=patch

// conditionsPatch is a strategic merge patch of a node's conditions.
type conditionsPatch[Entry corev1.NodeCondition | listEdit] struct {
	Status struct {
		Conditions [1]Entry `json:"conditions"`
	} `json:"status"`
}

func encodeCondition[Entry corev1.NodeCondition | listEdit](entry Entry) []byte {
	var patch conditionsPatch[Entry]
	patch.Status.Conditions[0] = entry
	data, _ := json.Marshal(patch) // Both types always encode.
	return data
}

// showDrain keeps a condition on a draining node that says whether it is safe to remove.
func (e *Engine) showDrain(ctx context.Context, name string) error {
	var node corev1.Node
	if err := e.cache.Get(ctx, client.ObjectKey{Name: name}, &node); err != nil {
		return client.IgnoreNotFound(err)
	}
	var report scheduler.NodeReport
	e.read(func(m *model.Model) { report = m.Ledger.ReportNode(name) })

	wanted := corev1.NodeCondition{
		Type: v1alpha1.NodeConditionDrained, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now(),
		Reason: "SafeToRemove", Message: "Bobbin has nothing on this node, and nothing on its way to it.",
	}
	if report.Containers+report.Holds > 0 {
		wanted.Status, wanted.Reason = corev1.ConditionFalse, "InUse"
		wanted.Message = fmt.Sprintf("Containers on this node or on their way to it: %d. Rooms kept for clean-up: %d.", report.Containers, report.Holds)
	}
	var patch []byte
	switch shown := drainedCondition(&node); {
	case report.Draining && (shown == nil || shown.Message != wanted.Message):
		patch = encodeCondition(wanted)
	case !report.Draining && shown != nil:
		patch = encodeCondition(listEdit{Directive: "delete", Type: v1alpha1.NodeConditionDrained})
	default:
		return nil
	}
	if _, err := e.client.CoreV1().Nodes().PatchStatus(ctx, name, patch); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("write whether node %s is drained: %w", name, err)
	}
	return nil
}

func drainedCondition(node *corev1.Node) *corev1.NodeCondition {
	if i := slices.IndexFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == v1alpha1.NodeConditionDrained }); i >= 0 {
		return &node.Status.Conditions[i]
	}
	return nil
}
