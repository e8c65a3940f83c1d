package webhook

import (
	"context"
	"encoding/json"
	"fmt"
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

// callingPod is what never changes about a pod that makes requests.
type callingPod struct {
	uid            types.UID
	serviceAccount string
	// application is set for a pod that Bobbin made, and attempt too if that is a master.
	application v1alpha1.ApplicationReference
	// group is set for an adopted pod, and master too if it is one.
	group  pod.Group
	master *pod.Adoption
	// submitter is whom the pod counts against. It has a master if the pod is an Application's, or was created by one.
	submitter pod.Submitter
}

// callingPod returns the pod in the request's namespace that made the request. For any other caller it is zero.
func (w *webhook) callingPod(ctx context.Context, r *review) (callingPod, error) {
	name, uid := r.UserInfo.Extra[extraPodName], r.UserInfo.Extra[extraPodUID]
	if len(name) != 1 || len(uid) != 1 || !strings.HasPrefix(r.UserInfo.Username, serviceAccountPrefix+r.Namespace+":") {
		return callingPod{}, nil
	}
	caller, err := w.readPod(ctx, r.Namespace, name[0], types.UID(uid[0]))
	if err == nil && caller.uid == "" {
		err = refuse("this token was issued to pod %s, which no longer exists", name[0])
	}
	return caller, err
}

// readPod returns zero for a pod that is gone.
func (w *webhook) readPod(ctx context.Context, namespace, name string, uid types.UID) (callingPod, error) {
	key := objectKey{namespace, uid}
	if known, ok := w.callers.Get(key); ok {
		return known.(callingPod), nil
	}
	stored := &corev1.Pod{}
	if err := w.live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, stored); client.IgnoreNotFound(err) != nil {
		return callingPod{}, fmt.Errorf("read pod %s: %w", name, err)
	}
	if stored.UID != uid {
		return callingPod{}, nil
	}

	caller := callingPod{uid: uid, serviceAccount: serviceAccountPrefix + namespace + ":" + stored.Spec.ServiceAccountName}
	switch seen := pod.Observe(stored); {
	case seen.Adoption != nil:
		caller.group, caller.submitter = seen.Adoption.Group, seen.Adoption.Submitter
		if seen.Ownership.Role == v1alpha1.RoleMaster {
			caller.master = seen.Adoption
		}
	case seen.Ownership != nil:
		caller.application.Name, caller.application.UID = seen.Application, types.UID(stored.Labels[v1alpha1.LabelApplicationUID])
		app, err := w.application(ctx, namespace, caller.application)
		if err != nil {
			return callingPod{}, err
		}
		if caller.submitter = pod.NamespaceSubmitter(namespace); app != nil {
			caller.submitter = pod.SubmitterOf(app)
		}
		if caller.submitter.Master = nil; seen.Ownership.Role == v1alpha1.RoleMaster {
			caller.application.Attempt = pod.AskNumber(seen.Ownership.Container.Ask)
			caller.submitter.Master = new(caller.application)
		}
	}
	w.callers.Add(key, caller)
	return caller, nil
}

// objectKey has the namespace too, since a request may give any UID.
type objectKey struct {
	namespace string
	uid       types.UID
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

// asNamed returns the user that an object's annotation names in place of its origin, if it names another and the caller may.
func (r *review) asNamed(from origin, object metav1.Object) (_ origin, err error) {
	if named := object.GetAnnotations()[v1alpha1.AnnotationUser]; named != "" && named != from.User {
		from = origin{}
		if from.Submitter, err = r.onBehalfOf(named, object); err != nil {
			return from, err
		}
	}
	return from, r.checkSubmitter(from.Submitter)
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
