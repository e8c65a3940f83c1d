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
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Group is the application that some adopted pods form.
type Group struct {
	ID facts.AppID
	// Name is for people, and need not be unique.
	Name string
	// OneQueue says that all its pods name the same queue and partition, as those of one template do.
	OneQueue bool
}

// GroupOf returns the application of a pod that something else made for Bobbin to schedule.
// It reports false for every other pod.
func GroupOf(pod *corev1.Pod) (Group, bool) {
	if !isAdopted(pod) {
		return Group{}, false
	}
	return groupOf(pod, framework.MemberOf(pod)), true
}

func isAdopted(pod *corev1.Pod) bool {
	_, rerouted := pod.Annotations[v1alpha1.AnnotationRerouted]
	return (pod.Spec.SchedulerName == v1alpha1.SchedulerName || rerouted) && ownClaim(pod) == nil
}

func groupOf(pod *corev1.Pod, member *framework.Member) Group {
	// Anyone may write any label, so each user has groups of their own, which nobody else can join.
	scope := pod.Namespace + "/"
	if user, known := personOf(pod); known {
		scope += strconv.Quote(user) + "/"
	}
	switch name, owner := pod.Labels[v1alpha1.LabelApplication], metav1.GetControllerOfNoCopy(pod); {
	case name != "":
		return Group{ID: facts.AppID(scope + "label/" + name), Name: name}
	case member != nil:
		return Group{facts.AppID(scope + member.Run), member.Name, member.OneQueue}
	case owner != nil:
		return Group{facts.AppID(scope + "owner/" + string(owner.UID)), owner.Name, owner.Kind == "Job" || owner.Kind == "ReplicaSet"}
	}
	return Group{facts.AppID(scope + "pod/" + string(pod.UID)), pod.Name, true}
}

// RoleOf returns the role of an adopted pod.
func RoleOf(pod *corev1.Pod) v1alpha1.Role {
	if framework.IsMaster(pod) {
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
	// Gang is nil for a pod that is in none.
	Gang *GangMember
	// GrantedQueue is the queue that the pod was granted in, if it was.
	GrantedQueue string
	Shape        *facts.Shape
	// Fault names an annotation that cannot be read.
	Fault string

	// pinning is what must be added to the pod's annotations if it is a master or in a gang.
	pinning map[string]string
}

// GangMember is an adopted pod's place in a gang.
type GangMember struct {
	// Member is zero unless a framework makes the gang. Its Run then tells the gang from the application's others.
	framework.Member
	// MinCount is the pod's annotation, or zero.
	MinCount int32
	// Controller names the pod's Job or StatefulSet, if that bears on the gang.
	Controller framework.Ref
	// Serves says that it is a replica of a Deployment or a StatefulSet.
	Serves bool
}

// gangOf returns nil unless a pod's framework, which may be nil, or its annotation puts it in a gang.
func gangOf(pod *corev1.Pod, member *framework.Member, minCount int32) *GangMember {
	byFramework := member != nil && member.Gang
	if !byFramework && minCount == 0 {
		return nil
	}
	in := &GangMember{MinCount: minCount, Controller: framework.ControllerOf(pod, member), Serves: framework.Serves(pod, member)}
	if byFramework {
		in.Member = *member
	}
	return in
}

func adopt(pod *corev1.Pod, size resource.Vector) (*Adoption, *facts.Ownership) {
	if !isAdopted(pod) {
		return nil, nil
	}
	member := framework.MemberOf(pod)
	group := groupOf(pod, member)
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
		Shape:        &facts.Shape{Size: size, Constraints: node.ConstraintsOf(pod), Class: facts.PriorityClassOf(&pod.Spec)},
	}
	a.Priority = a.number(pod, v1alpha1.AnnotationPriority, -1_000_000, 1_000_000)
	a.Gang = gangOf(pod, member, ptr.Deref(a.number(pod, v1alpha1.AnnotationMinCount, 1, framework.MaxMembers), 0))
	if member != nil {
		a.Fault = cmp.Or(a.Fault, member.Fault)
	}
	if !claim.Ungranted {
		return a, claim
	}
	if a.Gang != nil {
		a.Shape.Quota = facts.QuotaSubjectOf(pod)
	}
	if claim.Role == v1alpha1.RoleMaster || a.Gang != nil {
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
