package webhook

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	authorizationv1 "k8s.io/client-go/kubernetes/typed/authorization/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// origin is whom a new pod, or a new object with pod templates, counts against.
type origin struct {
	pod.Submitter
	// inherited says that a controller creates it, for an object that was judged when that was submitted.
	inherited bool
	// member is the pod of its own group that creates it, if one does.
	member *callingPod
}

// originOf works out the origin of an object from who creates it, and for what. made is the pod itself, or one from its template.
func (w *webhook) originOf(ctx context.Context, r *review, object *metav1.ObjectMeta, made *corev1.Pod) (origin, error) {
	if r.byKubernetes() {
		submitter, _, err := w.recordedOn(ctx, r.Namespace, framework.CreatedFor(object))
		return origin{Submitter: w.joining(ctx, submitter, made), inherited: true}, err
	}
	caller, err := w.callingPod(ctx, r)
	if err != nil {
		return origin{}, err
	}
	owner := metav1.GetControllerOfNoCopy(object)
	if caller.uid == "" && owner != nil && owner.Kind == "Pod" {
		if caller, err = w.owningMaster(ctx, r, owner); err != nil {
			return origin{}, err
		}
	}
	// An object that the master does not own would go on creating pods after it.
	isPod, fromCaller := r.Kind.Kind == "Pod", w.joining(ctx, caller.submitter, made)
	if !isPod && (owner == nil || owner.UID != caller.uid) {
		fromCaller.Master = nil
	}
	if fromCaller.Master != nil || caller.group.ID != "" && groupUnder(fromCaller, made).ID == caller.group.ID {
		return origin{Submitter: fromCaller, member: &caller}, nil
	}

	switch submitter, inherited, err := w.inherit(ctx, r, object); {
	case inherited || err != nil:
		return origin{Submitter: w.joining(ctx, submitter, made), inherited: true}, err
	case caller.application.UID != "" || caller.submitter.Master != nil:
		return origin{Submitter: fromCaller}, nil
	case owner != nil && owner.Kind != "Pod" && strings.HasPrefix(r.UserInfo.Username, serviceAccountPrefix):
		return origin{Submitter: pod.NamespaceSubmitter(r.Namespace)}, nil
	}
	return origin{Submitter: r.caller()}, nil
}

// owningMaster returns the Application's master that owns an object, if the caller is its user or its service account. Otherwise it is zero.
func (w *webhook) owningMaster(ctx context.Context, r *review, owner *metav1.OwnerReference) (callingPod, error) {
	master, err := w.readPod(ctx, r.Namespace, owner.Name, owner.UID)
	if caller := r.UserInfo.Username; master.application.Attempt == 0 || caller != master.submitter.User && caller != master.serviceAccount {
		return callingPod{}, err
	}
	return master, nil
}

// joining takes the master from a submitter if the pod asks to be an application of its own: by another name, queue or clean-up.
func (w *webhook) joining(ctx context.Context, submitter pod.Submitter, made *corev1.Pod) pod.Submitter {
	master := submitter.Master
	if master == nil {
		return submitter
	}
	app, name, queue := w.cachedApplication(ctx, made.Namespace, master.Name), made.Labels[v1alpha1.LabelApplication], made.Labels[v1alpha1.LabelQueue]
	if name != "" && name != master.Name || queue != "" && queue != app.Spec.Queue && queue != app.Status.Queue || made.Annotations[v1alpha1.AnnotationCleanup] != "" {
		submitter.Master = nil
	}
	return submitter
}

// cachedApplication returns a blank one if there is none of that name.
func (w *webhook) cachedApplication(ctx context.Context, namespace, name string) *v1alpha1.Application {
	app := &v1alpha1.Application{}
	_ = w.cached.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, app, client.UnsafeDisableDeepCopy) // The cache has long been filled when a master runs.
	return app
}

// groupUnder returns the group that a pod would be in if it were the submitter's.
func groupUnder(submitter pod.Submitter, made *corev1.Pod) pod.Group {
	candidate := *made
	candidate.Labels, candidate.Annotations = maps.Clone(made.Labels), maps.Clone(made.Annotations)
	submitter.Stamp(&candidate.ObjectMeta)
	group, _ := pod.GroupOf(&candidate)
	return group
}

// recordedOn returns the submitter that is recorded on an object, which may be nil, or else the namespace.
func (w *webhook) recordedOn(ctx context.Context, namespace string, object *v1alpha1.WorkloadController) (submitter pod.Submitter, recorded bool, err error) {
	if object == nil {
		return pod.NamespaceSubmitter(namespace), false, nil
	}
	key := objectKey{namespace, object.UID}
	text, known := w.submitters.Get(key)
	if !known {
		stored := metadataOf(object)
		if err := w.live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: object.Name}, stored); client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return pod.Submitter{}, false, fmt.Errorf("read %s %s: %w", object.Kind, object.Name, err)
		}
		if text = ""; object.UID == "" || object.UID == stored.UID {
			text = stored.Annotations[v1alpha1.AnnotationSubmitter]
		}
		if object.UID != "" && object.UID == stored.UID {
			w.submitters.Add(key, text)
		}
	}
	submitter, recorded = pod.ParseSubmitter(namespace, text.(string))
	return submitter, recorded, nil
}

func metadataOf(object *v1alpha1.WorkloadController) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: object.APIVersion, Kind: object.Kind}}
}

// inherit returns the submitter of the object that an operator creates another for. Anyone
// may name any owner, so the caller is taken for its operator only if it may write that owner's status.
func (w *webhook) inherit(ctx context.Context, r *review, object *metav1.ObjectMeta) (pod.Submitter, bool, error) {
	parent := framework.CreatedFor(object)
	submitter, recorded, err := w.recordedOn(ctx, r.Namespace, parent)
	if !recorded {
		return submitter, false, err
	}
	resource, _ := meta.UnsafeGuessKindToResource(metadataOf(parent).GroupVersionKind()) // It is right for every kind that is recorded on.
	for _, verb := range []string{"update", "patch"} {
		decision, _, err := w.authorizer.Authorize(ctx, authorizer.AttributesRecord{
			User: &user.DefaultInfo{Name: r.UserInfo.Username, Groups: r.UserInfo.Groups}, Verb: verb, ResourceRequest: true,
			Namespace: r.Namespace, APIGroup: resource.Group, Resource: resource.Resource, Subresource: "status",
		})
		if err != nil {
			return submitter, false, fmt.Errorf("ask whether the caller operates %s: %w", resource.Resource, err)
		}
		if decision == authorizer.DecisionAllow {
			return submitter, true, nil
		}
	}
	return submitter, false, nil
}

func newAuthorizer(mgr ctrl.Manager) (authorizer.UnconditionalAuthorizer, error) {
	reviews, err := authorizationv1.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	return authorizerfactory.DelegatingAuthorizerConfig{
		SubjectAccessReviewClient: reviews, AllowCacheTTL: time.Minute, DenyCacheTTL: time.Second, WebhookRetryBackoff: &wait.Backoff{Steps: 1},
	}.New()
}
