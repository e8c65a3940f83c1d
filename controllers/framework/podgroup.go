package framework

import (
	"cmp"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	schedulingv1beta1 "k8s.io/api/scheduling/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=scheduling.x-k8s.io,resources=podgroups,verbs=list;watch

// podGroupKind is that of the coscheduling plugin, which several controllers can create.
var podGroupKind = kindOf("scheduling.x-k8s.io", "v1alpha1", "PodGroup", readPodGroup)

func podGroupMember(pod *corev1.Pod) *Member {
	return inGangOf(pod, podGroupKind, pod.Labels["scheduling.x-k8s.io/pod-group"], "")
}

type podGroup struct {
	Spec struct {
		MinMember int32 `json:"minMember"`
	} `json:"spec"`
}

func readPodGroup(group *podGroup, owner *Owner) { owner.count = group.Spec.MinMember }

// +kubebuilder:rbac:groups=scheduling.k8s.io,resources=podgroups,verbs=list;watch

// schedulingGroupKind is Kubernetes' own PodGroup.
var schedulingGroupKind = kindOf(schedulingv1beta1.GroupName, schedulingv1beta1.SchemeGroupVersion.Version, "PodGroup", readSchedulingGroup)

func schedulingGroupMember(pod *corev1.Pod) *Member {
	if group := pod.Spec.SchedulingGroup; group != nil {
		return inGangOf(pod, schedulingGroupKind, ptr.Deref(group.PodGroupName, ""), "")
	}
	return nil
}

func readSchedulingGroup(group *schedulingv1beta1.PodGroup, owner *Owner) {
	spec, unsupported := &group.Spec, ""
	if gang := spec.SchedulingPolicy.Gang; gang != nil {
		owner.count = gang.MinCount
	}
	if constraints := spec.SchedulingConstraints; constraints != nil && len(constraints.Topology) > 0 {
		owner.topology = &facts.Topology{Required: v1alpha1.LabelKey(constraints.Topology[0].Key)}
	}
	switch {
	case len(spec.ResourceClaims) > 0:
		unsupported = "resourceClaims"
	case spec.ParentCompositePodGroupName != nil:
		unsupported = "parentCompositePodGroupName"
	default:
		return
	}
	owner.Fault = fmt.Sprintf("%s has spec.%s, which Bobbin cannot honour.", owner.Ref, unsupported)
}

const (
	taskGroupName = "yunikorn.apache.org/task-group-name"
	taskGroups    = "yunikorn.apache.org/task-groups"
)

// taskGroupMember reads YuniKorn's annotations. Each member names its task group, and one or more list them all.
func taskGroupMember(pod *corev1.Pod) *Member {
	part := pod.Annotations[taskGroupName]
	if part == "" {
		return nil
	}
	m := named(cmp.Or(pod.Labels["applicationId"], pod.Labels["yunikorn.apache.org/app-id"], pod.Annotations["yunikorn.apache.org/app-id"], controllerOf(pod, jobKind)))
	if m == nil {
		return nil
	}
	var groups []struct {
		Name      string `json:"name"`
		MinMember int32  `json:"minMember"`
	}
	if list, given := pod.Annotations[taskGroups]; given && json.Unmarshal([]byte(list), &groups) != nil {
		m.Fault = "The annotation " + taskGroups + " must be a JSON list of task groups, each with a name and a minMember."
		return m
	}
	m.Gang, m.Part = true, part
	for _, group := range groups {
		m.Counts = append(m.Counts, facts.Part{Name: group.Name, Count: pods(group.MinMember, 1)})
	}
	return m
}
