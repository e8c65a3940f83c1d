package controllers

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// guard keeps a placeholder pod nominated to the node where room is held for clean-up. The hold
// in the ledger binds Bobbin; the placeholder binds a kube-scheduler that never asks Bobbin.
func (r *ApplicationReconciler) guard(ctx context.Context, view *model.View) error {
	app, node := view.Application, ""
	if app != nil && r.GuardCleanupRoom && view.CleanupTemplate != nil {
		node = lifecycle.GuardedNode(&view.Observed)
	}

	var placeholder *corev1.Pod
	for _, seen := range view.Placeholders {
		stored := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: seen.Namespace, Name: seen.Name, UID: seen.UID}}
		if node != "" && seen.Placeholder.App == pod.AppID(app.Namespace, app.UID) {
			placeholder, stored.Status.NominatedNodeName = stored, seen.Placeholder.Node
		} else if err := ignoreOvertaken(r.Client.Delete(ctx, stored, exactly(stored))); err != nil {
			return fmt.Errorf("delete placeholder %s: %w", seen.Name, err)
		}
	}
	if node == "" {
		return nil
	}
	if placeholder == nil {
		placeholder = view.CleanupTemplate.Placeholder(app)
		if err := r.Client.Create(ctx, placeholder); apierrors.IsAlreadyExists(err) {
			return nil // The watch will bring it.
		} else if apierrors.IsForbidden(err) {
			// A ResourceQuota has no room for it. The hold still binds Bobbin, and the application must go on.
			r.Recorder.Eventf(app, nil, corev1.EventTypeWarning, "RoomUnguarded", "Reconcile", "%.250s", err.Error())
			return nil
		} else if err != nil {
			return fmt.Errorf("create placeholder: %w", err)
		}
	}
	if placeholder.Status.NominatedNodeName == node {
		return nil
	}
	before := client.MergeFrom(placeholder.DeepCopy())
	placeholder.Status.NominatedNodeName = node
	if err := ignoreOvertaken(r.Client.Status().Patch(ctx, placeholder, before)); err != nil {
		return fmt.Errorf("nominate placeholder to node %s: %w", node, err)
	}
	return nil
}
