// Package webhook owns admission: who submitted an application, a workload or a pod, whether they may use
// its queue, whether its templates can become pods, and which pods a kube-scheduler must place.
//
// Every replica serves it, and only a pod's resize needs the leader. It fails closed, and config/webhook
// limits it to Bobbin's objects. What it writes at creation, the policies in config/policy keep unchanged.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/utils/lru"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/bobbin-dev/bobbin/controllers/dryrun"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

// The names that config/webhook uses.
const (
	ServiceName       = "bobbin-webhook"
	ConfigurationName = "bobbin"
	// PodConfigurationName sorts after the names of other mutating webhooks' configurations, so that Bobbin sees their changes.
	PodConfigurationName = "zzzz-bobbin-pods"
)

// +kubebuilder:rbac:groups=bobbin.dev,resources=queues,verbs=list;watch
// +kubebuilder:rbac:groups=bobbin.dev,resources=applications;containerallocations,verbs=get
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;create

type webhook struct {
	// live reads from the API server, because a master may ask before any cache has its pod.
	live       client.Reader
	cached     client.Reader
	writer     client.Writer
	authorizer authorizer.UnconditionalAuthorizer
	queues     *queues
	dryRunner  *dryrun.Runner
	scheduler  Scheduler
	// callers holds the pods whose tokens have made requests, and submitters the annotation of the objects that others were created for. Neither ever changes.
	callers, submitters *lru.Cache
	// delegate is the schedulerName of pods that a kube-scheduler must place.
	delegate string
}

// Setup serves admission from the manager's webhook server.
func Setup(mgr ctrl.Manager, dryRunner *dryrun.Runner, scheduler Scheduler, delegate string) error {
	queues, err := watchQueues(mgr.GetCache())
	if err != nil {
		return err
	}
	authorizer, err := newAuthorizer(mgr)
	if err != nil {
		return fmt.Errorf("make a client for access reviews: %w", err)
	}
	w := &webhook{
		live: mgr.GetAPIReader(), cached: mgr.GetCache(), writer: mgr.GetClient(), authorizer: authorizer, queues: queues, dryRunner: dryRunner,
		scheduler: scheduler, callers: lru.New(maxCallers), submitters: lru.New(maxCallers), delegate: delegate,
	}
	server := mgr.GetWebhookServer()
	server.Register("/submit-application", w.serve(w.submitApplication))
	server.Register("/change-application", w.serve(w.changeApplication))
	server.Register("/change-allocation", w.serve(w.changeAllocation))
	server.Register("/submit-pod", w.serve(w.submitPod))
	server.Register("/submit-workload", w.serve(w.submitWorkload))
	server.Register("/resize-pod", w.serve(w.resizePod))
	server.Register("/declare-queue", w.serve(w.declareQueue))
	return errors.Join(
		mgr.Add(manager.RunnableFunc(w.protectCRDs)),
		mgr.AddReadyzCheck("webhook", server.StartedChecker()),
		mgr.AddReadyzCheck("queues", queues.ready),
	)
}

// review is one request, and what will be answered if it is admitted.
type review struct {
	*admission.Request
	tree *queue.Tree
	// patches name the few fields that change, so fields newer than our libraries are left alone.
	patches  []jsonpatch.Operation
	warnings []string
}

// set gives a field of the reviewed object a value, whether or not it has one.
func (r *review) set(path string, value any) {
	r.patches = append(r.patches, jsonpatch.NewOperation("add", path, value))
}

// refusal is an error that is the caller's to put right. Any other is ours, and worth a retry.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func (w *webhook) serve(handle func(context.Context, *review) error) *admission.Webhook {
	return &admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		tree, err := w.queues.tree(ctx)
		r := &review{Request: &request, tree: tree}
		if err == nil {
			err = handle(ctx, r)
		}
		switch {
		case err == nil:
			return admission.Patched("", r.patches...).WithWarnings(r.warnings...)
		case errors.As(err, &refusal{}):
			return admission.Denied(err.Error())
		}
		return admission.Errored(http.StatusInternalServerError, err)
	})}
}

func decode[T any](raw runtime.RawExtension) (*T, error) {
	object := new(T)
	if err := json.Unmarshal(raw.Raw, object); err != nil {
		return nil, refuse("read the object: %w", err)
	}
	return object, nil
}
