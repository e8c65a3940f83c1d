package framework

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=ray.io,resources=rayclusters;rayjobs,verbs=get;list;watch;patch

const (
	rayNodeType = "ray.io/node-type"
	rayHead     = "head"
)

var (
	rayClusterKind = kindOf("ray.io", "v1", "RayCluster", readRayCluster).stoppedBy(suspend)
	// Only a job that shuts its cluster down may be suspended.
	rayJobKind = kindOf("ray.io", "v1", "RayJob", readRayJob).stoppedBy(`{"suspend":true,"shutdownAfterJobFinishes":true}`)
)

func rayMember(pod *corev1.Pod) *Member {
	part := pod.Labels["ray.io/group"]
	if pod.Labels[rayNodeType] == rayHead {
		part = masterPart
	}
	return controlledBy(pod, rayClusterKind, part)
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
	owner.podsPerReplica = map[string]int32{}
	for _, group := range cluster.Spec.Groups {
		owner.podsPerReplica[group.Name] = ptr.Deref(group.Hosts, 1)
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
	owner.Status = &Status{Suspended: cluster.Spec.Suspend}
}

type rayJob struct {
	Spec struct {
		Suspend bool `json:"suspend"`
	} `json:"spec"`
	Status struct {
		Deployment string `json:"jobDeploymentStatus"`
		Job        string `json:"jobStatus"`
		Message    string `json:"message"`
	} `json:"status"`
}

func readRayJob(job *rayJob, owner *Owner) {
	owner.Status = &Status{Suspended: job.Spec.Suspend, Message: job.Status.Message}
	switch status := &job.Status; {
	case status.Deployment == "Failed", status.Deployment == "Complete" && status.Job == "FAILED":
		owner.Status.Outcome = v1alpha1.ApplicationFailed
	case status.Deployment == "Complete" && status.Job == "STOPPED":
		owner.Status.Outcome = v1alpha1.ApplicationKilled
	case status.Deployment == "Complete":
		owner.Status.Outcome = v1alpha1.ApplicationSucceeded
	}
}
