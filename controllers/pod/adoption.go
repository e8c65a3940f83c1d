package pod

import (
	"cmp"
	"encoding/json"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// The labels that Spark puts on its pods.
const (
	sparkApplication = "spark-app-selector"
	sparkName        = "spark-app-name"
	sparkRole        = "spark-role"
)

// Group is the application that some adopted pods form.
type Group struct {
	ID facts.AppID
	// Name is for people, and need not be unique.
	Name string
}

// GroupOf returns the application of a pod that something else made for Bobbin to schedule.
// It reports false for every other pod.
func GroupOf(pod *corev1.Pod) (Group, bool) {
	_, rerouted := pod.Annotations[v1alpha1.AnnotationRerouted]
	if (pod.Spec.SchedulerName != v1alpha1.SchedulerName && !rerouted) || ownClaim(pod) != nil {
		return Group{}, false
	}
	// Anyone may write any label, so each user has groups of their own, which nobody else can join.
	scope := pod.Namespace + "/"
	if user, known := personOf(pod); known {
		scope += strconv.Quote(user) + "/"
	}
	group := func(kind, key, name string) (Group, bool) {
		return Group{ID: facts.AppID(scope + kind + "/" + key), Name: name}, true
	}
	if name := pod.Labels[v1alpha1.LabelApplication]; name != "" {
		return group("label", name, name)
	}
	if id := pod.Labels[sparkApplication]; id != "" {
		return group("spark", id, cmp.Or(pod.Labels[sparkName], id))
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return group("owner", string(owner.UID), owner.Name)
	}
	return group("pod", string(pod.UID), pod.Name)
}

// GroupedByLabel reports whether a label puts an adopted pod in its group, which pods of any other template may then join.
func GroupedByLabel(pod *corev1.Pod) bool {
	return pod.Labels[v1alpha1.LabelApplication] != "" || pod.Labels[sparkApplication] != ""
}

// RoleOf returns the role of an adopted pod.
func RoleOf(pod *corev1.Pod) v1alpha1.Role {
	if pod.Labels[sparkRole] == "driver" || pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleMaster) {
		return v1alpha1.RoleMaster
	}
	return v1alpha1.RoleWorker
}

// Submitter is who the webhook says made an object. It may be trusted only while the webhook is on.
type Submitter struct {
	User   string
	Groups []string
}

// NamespaceSubmitter is the submitter of a namespace's work when no person is known to be behind it. It is in no group.
func NamespaceSubmitter(namespace string) Submitter {
	return Submitter{User: v1alpha1.NamespaceUser(namespace)}
}

// personOf returns the person or service account that an object's stamp names, if it names one.
func personOf(object metav1.Object) (user string, known bool) {
	user = object.GetAnnotations()[v1alpha1.AnnotationUser]
	return user, user != "" && !v1alpha1.IsNamespaceUser(user)
}

// SubmitterOf reads the webhook's stamp. An object whose stamp names no person belongs
// to its own namespace, whichever namespace and groups the stamp may claim.
func SubmitterOf(object metav1.Object) Submitter {
	user, known := personOf(object)
	if !known {
		return NamespaceSubmitter(object.GetNamespace())
	}
	submitter := Submitter{User: user}
	if groups := object.GetAnnotations()[v1alpha1.AnnotationGroups]; groups != "" && json.Unmarshal([]byte(groups), &submitter.Groups) != nil {
		submitter.Groups = nil
	}
	return submitter
}

// Adoption is what an adopted pod asks for.
type Adoption struct {
	Group
	Submitter Submitter
	Labels    map[string]string
	Priority  *int32
	MinCount  int32
	// GrantedQueue is the queue that the pod was granted in, if it was.
	GrantedQueue string
	Shape        *facts.Shape
	// Fault names an annotation that cannot be read.
	Fault string

	// pinning is what must be added to the pod's annotations if it is a master or in a gang.
	pinning map[string]string
}

func adopt(pod *corev1.Pod, size resource.Vector) (*Adoption, *facts.Ownership) {
	group, adopted := GroupOf(pod)
	if !adopted {
		return nil, nil
	}
	_, rerouted := pod.Annotations[v1alpha1.AnnotationRerouted]
	claim := &facts.Ownership{
		Container: facts.ContainerID{Ask: AskID(pod.Namespace, pod.UID)},
		App:       group.ID,
		Role:      RoleOf(pod),
		Adopted:   true,
		Rerouted:  rerouted,
		Ungranted: pod.Spec.NodeName == "" && (!rerouted || hasGate(pod, v1alpha1.GateQuota)),
	}
	a := &Adoption{
		Group:        group,
		Submitter:    SubmitterOf(pod),
		Labels:       pod.Labels,
		GrantedQueue: pod.Annotations[v1alpha1.AnnotationGrantedQueue],
		Shape:        &facts.Shape{Size: size, Constraints: node.ConstraintsOf(pod)},
	}
	a.Priority = a.number(pod, v1alpha1.AnnotationPriority, -1_000_000, 1_000_000)
	a.MinCount = ptr.Deref(a.number(pod, v1alpha1.AnnotationMinCount, 1, 10_000), 0)
	if !claim.Ungranted {
		return a, claim
	}
	if a.MinCount > 0 {
		a.Shape.Quota = facts.QuotaSubjectOf(pod)
	}
	if claim.Role == v1alpha1.RoleMaster || a.MinCount > 0 {
		a.pinning = map[string]string{}
		for key, value := range pinning {
			a.pinning[key] = cmp.Or(pod.Annotations[key], value)
		}
	}
	return a, claim
}

// number reads an annotation, and records a fault if it is no whole number within the bounds.
func (a *Adoption) number(pod *corev1.Pod, key string, least, most int64) *int32 {
	text, given := pod.Annotations[key]
	if !given {
		return nil
	}
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil || number < least || number > most {
		a.Fault = "The annotation " + key + " must be a whole number from " + strconv.FormatInt(least, 10) + " to " + strconv.FormatInt(most, 10) + "."
		return nil
	}
	return ptr.To(int32(number))
}

// Record returns the annotations that record a grant on the pod, in the write that binds or ungates it.
func (a *Adoption) Record(grant plans.Grant) map[string]string {
	return labels.Merge(a.pinning, map[string]string{v1alpha1.AnnotationGrantedQueue: grant.Queue})
}
