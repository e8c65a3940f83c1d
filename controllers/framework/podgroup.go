package framework

import (
	"cmp"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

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
