package pod

import (
	"cmp"
	"strconv"
	"strings"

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
	// Unique says that no later run has the same ID, and Lone that no other pod has.
	Unique, Lone bool
	// Attempt is set if an Application's master has created the pods. The ID is then that application's.
	Attempt int32
}

// WorkloadID returns the group's ID as an Application's spec has it.
func (g Group) WorkloadID() string {
	_, id, _ := strings.Cut(string(g.ID), "/")
	return id
}

// GroupIDOf undoes WorkloadID, for an Application that has a workload.
func GroupIDOf(app *v1alpha1.Application) facts.AppID {
	return facts.AppID(app.Namespace + "/" + app.Spec.Workload.ID)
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
	if uid, attempt, created := parseMaster(pod.Annotations[v1alpha1.AnnotationMaster]); created {
		return Group{ID: AppID(pod.Namespace, uid), Name: pod.Labels[v1alpha1.LabelApplication], Attempt: attempt}
	}
	// Anyone may write any label, so each user has groups of their own, which nobody else can join.
	scope := pod.Namespace + "/"
	if user, known := personOf(pod); known {
		scope += strconv.Quote(user) + "/"
	}
	switch name, owner := pod.Labels[v1alpha1.LabelApplication], metav1.GetControllerOfNoCopy(pod); {
	case name != "":
		return Group{ID: facts.AppID(scope + "label/" + name), Name: name}
	case member != nil:
		return Group{ID: facts.AppID(scope + member.Run), Name: member.Name, OneQueue: member.OneQueue, Unique: member.Unique}
	case owner != nil:
		id, oneQueue := scope+"owner/"+string(owner.UID), owner.Kind == "Job" || owner.Kind == "ReplicaSet"
		// The steps of a workflow, or the revisions of a StatefulSet, may each name a queue.
		if queue := pod.Labels[v1alpha1.LabelQueue]; queue != "" && !oneQueue && owner.Kind != "Pod" {
			id += "/" + queue
		}
		return Group{ID: facts.AppID(id), Name: owner.Name, OneQueue: oneQueue, Unique: owner.Kind != "Pod"}
	}
	return Group{ID: facts.AppID(scope + "pod/" + string(pod.UID)), Name: pod.Name, OneQueue: true, Unique: true, Lone: true}
}

// RoleOf returns the role of an adopted pod.
func RoleOf(pod *corev1.Pod) v1alpha1.Role {
	if framework.IsMaster(pod) {
		return v1alpha1.RoleMaster
	}
	return v1alpha1.RoleWorker
}

// Adoption is what an adopted pod asks for.
type Adoption struct {
	Group
	Submitter Submitter
	Labels    map[string]string
	Priority  *int32
	// Gang is nil for a pod that is in none.
	Gang *GangMember
	// Position is nil unless the pod may have a topology.
	Position *framework.Position
	// Partitions lists those that its application may choose from.
	Partitions []string
	// Controller is the object that stands for its run, and is zero if nothing would create the pod again.
	Controller v1alpha1.WorkloadController
	// OwnerPod names the pod that is its controller, if one is.
	OwnerPod string
	// FromOutside and Task are those of its framework.Member.
	FromOutside bool
	Task        string
	// Cleanup names the PodTemplate of its application's clean-up, if it asks for one.
	Cleanup string
	// Disruption says why Bobbin is deleting it, if it is.
	Disruption string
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
	group, owner := groupOf(pod, member), metav1.GetControllerOfNoCopy(pod)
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
		Controller:   framework.WorkloadOf(pod, member),
		Cleanup:      pod.Annotations[v1alpha1.AnnotationCleanup],
		GrantedQueue: pod.Annotations[v1alpha1.AnnotationGrantedQueue],
		Shape:        &facts.Shape{Size: size, Constraints: node.ConstraintsOf(pod), Class: facts.PriorityClassOf(&pod.Spec)},
	}
	expected, err := ExpectedDuration(pod.Annotations)
	if a.Shape.Declared = (facts.DeclaredTimes{Expected: expected, Deadline: deadlineOf(&pod.Spec)}); err != nil {
		a.Fault = "The annotation " + err.Error() + "."
	}
	a.Priority = a.number(pod, v1alpha1.AnnotationPriority, -1_000_000, 1_000_000)
	a.Gang = gangOf(pod, member, ptr.Deref(a.number(pod, v1alpha1.AnnotationMinCount, 1, framework.MaxMembers), 0))
	a.readPosition(pod, member)
	if owner != nil && owner.Kind == "Pod" {
		a.OwnerPod = owner.Name
	}
	if member != nil {
		a.Fault, a.FromOutside, a.Task = cmp.Or(a.Fault, member.Fault), member.FromOutside, member.Task
	}
	a.readPartitions(pod)
	a.readRestartable(pod)
	if a.Cleanup != "" && group.Attempt > 0 {
		a.Fault = "The pod belongs to application " + group.Name + ", whose own spec gives its clean-up. Remove the annotation " + v1alpha1.AnnotationCleanup + "."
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
