package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

const (
	serviceAccountPrefix = "system:serviceaccount:"
	// The API server says in these which pod a service account's token was issued to.
	extraPodName = "authentication.kubernetes.io/pod-name"
	extraPodUID  = "authentication.kubernetes.io/pod-uid"

	maxCallers = 4096
)

// caller is who the API server authenticated.
func (r *review) caller() pod.Submitter {
	return pod.Submitter{User: r.UserInfo.Username, Groups: r.UserInfo.Groups}
}

// byKubernetes reports whether one of Kubernetes' own controllers made the request.
func (r *review) byKubernetes() bool {
	user := r.UserInfo.Username
	return user == "system:kube-controller-manager" || strings.HasPrefix(user, serviceAccountPrefix+metav1.NamespaceSystem+":")
}

// callingPod is what never changes about a pod whose token made a request.
type callingPod struct {
	// application is set for a pod that Bobbin made, and attempt too if that is a master.
	application v1alpha1.ApplicationReference
	// group is set for an adopted pod, and master too if it is one.
	group  pod.Group
	master *pod.Adoption
	// submitter is the user whom the pod counts against.
	submitter pod.Submitter
}

// callingPod returns the pod in the request's namespace that made the request. For any other caller it is zero.
func (w *webhook) callingPod(ctx context.Context, r *review) (callingPod, error) {
	name, uid := r.UserInfo.Extra[extraPodName], r.UserInfo.Extra[extraPodUID]
	if len(name) != 1 || len(uid) != 1 || !strings.HasPrefix(r.UserInfo.Username, serviceAccountPrefix+r.Namespace+":") {
		return callingPod{}, nil
	}
	if known, ok := w.callers.Get(uid[0]); ok {
		return known.(callingPod), nil
	}
	stored := &corev1.Pod{}
	if err := w.live.Get(ctx, client.ObjectKey{Namespace: r.Namespace, Name: name[0]}, stored); client.IgnoreNotFound(err) != nil {
		return callingPod{}, fmt.Errorf("read calling pod %s: %w", name[0], err)
	}
	if string(stored.UID) != uid[0] {
		return callingPod{}, refuse("this token was issued to pod %s, which no longer exists", name[0])
	}

	var caller callingPod
	switch seen := pod.Observe(stored); {
	case seen.Adoption != nil:
		caller.group, caller.submitter = seen.Adoption.Group, seen.Adoption.Submitter
		if seen.Ownership.Role == v1alpha1.RoleMaster {
			caller.master = seen.Adoption
		}
	case seen.Ownership != nil:
		caller.application.Name, caller.application.UID = seen.Application, types.UID(stored.Labels[v1alpha1.LabelApplicationUID])
		if seen.Ownership.Role == v1alpha1.RoleMaster {
			caller.application.Attempt = pod.AskNumber(seen.Ownership.Container.Ask)
		}
		app, err := w.application(ctx, r.Namespace, caller.application)
		if err != nil {
			return callingPod{}, err
		}
		caller.submitter = pod.NamespaceSubmitter(r.Namespace)
		if app != nil {
			caller.submitter = pod.SubmitterOf(app)
		}
	}
	w.callers.Add(uid[0], caller)
	return caller, nil
}

// application reads the Application that a reference names. It is nil if that run no longer exists.
func (w *webhook) application(ctx context.Context, namespace string, ref v1alpha1.ApplicationReference) (*v1alpha1.Application, error) {
	app := &v1alpha1.Application{}
	if err := w.live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, app); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("read application %s: %w", ref.Name, err)
	}
	if app.UID != ref.UID {
		return nil, nil
	}
	return app, nil
}

// onBehalfOf returns the user that a trusted submitter names, with the groups that it gives for them.
func (r *review) onBehalfOf(user string, object metav1.Object) (pod.Submitter, error) {
	if !r.tree.Trusts(r.as(r.caller())) {
		return pod.Submitter{}, refuse("%q may not submit as %q: only the trustedSubmitters of queue root may name another user", r.UserInfo.Username, user)
	}
	submitter := pod.Submitter{User: user}
	if groups := object.GetAnnotations()[v1alpha1.AnnotationGroups]; groups != "" && json.Unmarshal([]byte(groups), &submitter.Groups) != nil {
		return pod.Submitter{}, refuse(`the annotation %s must be a JSON list, such as ["analysts"]`, v1alpha1.AnnotationGroups)
	}
	return submitter, nil
}

// checkSubmitter refuses the name of another namespace, even from a trusted submitter or a caller who is authenticated under it.
func (r *review) checkSubmitter(submitter pod.Submitter) error {
	if v1alpha1.IsNamespaceUser(submitter.User) && submitter.User != v1alpha1.NamespaceUser(r.Namespace) {
		return refuse("work in namespace %s cannot count against %.253q, which stands for another namespace", r.Namespace, submitter.User)
	}
	return nil
}

// stamp records the submitter on an object, in place of whatever it says.
func stamp(object *metav1.ObjectMeta, submitter pod.Submitter) {
	metav1.SetMetaDataAnnotation(object, v1alpha1.AnnotationUser, submitter.User)
	if v1alpha1.IsNamespaceUser(submitter.User) {
		delete(object.Annotations, v1alpha1.AnnotationGroups)
		return
	}
	// A true list stays as it was written, or applying its manifest again would be a change.
	if slices.Equal(pod.SubmitterOf(object).Groups, submitter.Groups) {
		return
	}
	delete(object.Annotations, v1alpha1.AnnotationGroups)
	if len(submitter.Groups) > 0 {
		groups, _ := json.Marshal(submitter.Groups) // Strings always encode.
		metav1.SetMetaDataAnnotation(object, v1alpha1.AnnotationGroups, string(groups))
	}
}
