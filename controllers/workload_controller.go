package controllers

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=applications,verbs=create
// +kubebuilder:rbac:groups="",resources=podtemplates,verbs=get

// WorkloadReconciler creates the Application of some adopted pods. The ApplicationReconciler does the rest.
type WorkloadReconciler struct {
	Client client.Client
	Engine *engine.Engine
}

// Reconcile creates a workload's Application, unless it has one or one is on its way.
func (r *WorkloadReconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	r.Engine.StatusRate.Take(model.Key{Kind: model.Workload, NamespacedName: req.NamespacedName})
	var record model.NewRecord
	if r.Engine.Update(func(m *model.Model) { record = m.BeginRecord(req.NamespacedName) }); record.Application == nil {
		return requeueAt(r.Engine.Clock, record.RetryAt), nil
	}

	err := r.readCleanup(ctx, record)
	if err == nil {
		if err = r.Client.Create(ctx, record.Application); err == nil || !apierr.NotStored(err) {
			// The watch delivers it. If it never does, the model hands out another by then.
			return requeueAt(r.Engine.Clock, r.Engine.Clock.Now().Add(apierr.LateWriteWindow)), nil
		}
		err = fmt.Errorf("create application %s: %w", record.Application.Name, err)
	}
	if r.Engine.Update(func(m *model.Model) { m.RecordFailed(req.NamespacedName, err) }); apierrors.IsAlreadyExists(err) {
		return reconcile.Result{RequeueAfter: conflictPause}, nil
	}
	return done, err
}

// readCleanup copies the PodTemplate that a workload names into its spec. It is read raw, since it may have fields newer than our libraries.
func (r *WorkloadReconciler) readCleanup(ctx context.Context, record model.NewRecord) error {
	if record.Cleanup == "" {
		return nil
	}
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodTemplate"))
	if err := r.Engine.Reader.Get(ctx, client.ObjectKey{Namespace: record.Application.Namespace, Name: record.Cleanup}, stored); err != nil {
		return fmt.Errorf("read PodTemplate %s: %w", record.Cleanup, err)
	}
	// The API server fills in Always where a PodTemplate has no policy, and then nobody could leave it out.
	unstructured.RemoveNestedField(stored.Object, "template", "spec", "restartPolicy")
	cleanup := &v1alpha1.Cleanup{}
	record.Application.Spec.Cleanup = cleanup
	var err error
	cleanup.Template.Raw, err = json.Marshal(stored.Object["template"])
	return err
}
