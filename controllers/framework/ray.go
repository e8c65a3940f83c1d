package framework

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=ray.io,resources=rayclusters,verbs=list;watch

const (
	rayNodeType = "ray.io/node-type"
	rayHead     = "head"
)

var rayClusterKind = kindOf("ray.io", "v1", "RayCluster", readRayCluster)

func rayMember(pod *corev1.Pod) *Member {
	part := pod.Labels["ray.io/group"]
	if pod.Labels[rayNodeType] == rayHead {
		part = masterPart
	}
	return inGangOf(pod, rayClusterKind, controllerOf(pod, rayClusterKind), part)
}

type rayCluster struct {
	Spec struct {
		Suspend     bool `json:"suspend"`
		Autoscaling bool `json:"enableInTreeAutoscaling"`
		Head        struct {
			Template template `json:"template"`
		} `json:"headGroupSpec"`
		Groups []struct {
			Name        string   `json:"groupName"`
			Suspend     bool     `json:"suspend"`
			Replicas    int32    `json:"replicas"`
			MinReplicas int32    `json:"minReplicas"`
			MaxReplicas *int32   `json:"maxReplicas"`
			Hosts       *int32   `json:"numOfHosts"`
			Template    template `json:"template"`
		} `json:"workerGroupSpecs"`
	} `json:"spec"`
}

func readRayCluster(cluster *rayCluster, owner *Owner) {
	parts := []templatePart{{facts.Part{Name: masterPart, Count: 1}, cluster.Spec.Head.Template}}
	for _, group := range cluster.Spec.Groups {
		replicas := group.MinReplicas
		if replicas == 0 && !cluster.Spec.Autoscaling {
			replicas = min(group.Replicas, ptr.Deref(group.MaxReplicas, math.MaxInt32))
		}
		if !group.Suspend {
			parts = append(parts, templatePart{facts.Part{Name: group.Name, Count: pods(replicas, ptr.Deref(group.Hosts, 1))}, group.Template})
		}
	}
	owner.setParts(parts)
	owner.minimum.Elastic, owner.minimum.Controller = true, stateOf(cluster.Spec.Suspend)
}
