package framework

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=kubeflow.org,resources=mpijobs;pytorchjobs;tfjobs;xgboostjobs;jaxjobs;paddlejobs,verbs=list;watch

const (
	kubeflowGroup    = "kubeflow.org"
	kubeflowJob      = "training.kubeflow.org/job-name"
	kubeflowRole     = "training.kubeflow.org/job-role"
	kubeflowOperator = "training.kubeflow.org/operator-name"
	mpiOperator      = "mpi-operator"
)

var (
	mpiKind       = kindOf(kubeflowGroup, "v2beta1", "MPIJob", readTrainingJob)
	trainingKinds = []*Kind{
		kindOf(kubeflowGroup, "v1", "PyTorchJob", readTrainingJob),
		kindOf(kubeflowGroup, "v1", "TFJob", readTrainingJob),
		kindOf(kubeflowGroup, "v1", "XGBoostJob", readTrainingJob),
		kindOf(kubeflowGroup, "v1", "JAXJob", readTrainingJob),
		kindOf(kubeflowGroup, "v1", "PaddleJob", readTrainingJob),
	}
)

// replicaPart names the part of a replica type, which labels have in lower case.
func replicaPart(replicaType string) string {
	if replicaType = strings.ToLower(replicaType); replicaType == "launcher" {
		return masterPart
	}
	return replicaType
}

func mpiMember(pod *corev1.Pod) *Member {
	if pod.Labels[kubeflowOperator] != mpiOperator {
		return nil
	}
	return inGangOf(pod, mpiKind, pod.Labels[kubeflowJob], replicaPart(pod.Labels[kubeflowRole]))
}

func trainingMember(pod *corev1.Pod) *Member {
	replicaType := pod.Labels["training.kubeflow.org/replica-type"]
	for _, kind := range trainingKinds {
		if name := controllerOf(pod, kind); name != "" {
			m := inGangOf(pod, kind, name, replicaPart(replicaType))
			m.Run = kind.Kind + "/" + name
			return m
		}
	}
	return nil
}

type replicaSpecs map[string]struct {
	Replicas *int32   `json:"replicas"`
	Template template `json:"template"`
}

type trainingJob struct {
	Spec struct {
		MPI     replicaSpecs `json:"mpiReplicaSpecs"`
		PyTorch replicaSpecs `json:"pytorchReplicaSpecs"`
		TF      replicaSpecs `json:"tfReplicaSpecs"`
		XGBoost replicaSpecs `json:"xgbReplicaSpecs"`
		JAX     replicaSpecs `json:"jaxReplicaSpecs"`
		Paddle  replicaSpecs `json:"paddleReplicaSpecs"`

		LauncherCreationPolicy string `json:"launcherCreationPolicy"`
		ElasticPolicy          struct {
			MinReplicas int32 `json:"minReplicas"`
		} `json:"elasticPolicy"`
		RunPolicy struct {
			Suspend          bool `json:"suspend"`
			SchedulingPolicy struct {
				MinAvailable int32 `json:"minAvailable"`
			} `json:"schedulingPolicy"`
		} `json:"runPolicy"`
	} `json:"spec"`
	Status struct {
		Conditions []condition `json:"conditions"`
		Replicas   map[string]struct {
			Succeeded int32 `json:"succeeded"`
		} `json:"replicaStatuses"`
	} `json:"status"`
}

func readTrainingJob(job *trainingJob, owner *Owner) {
	var parts []templatePart
	spec, succeeded := &job.Spec, map[string]int32{}
	for _, replicas := range []replicaSpecs{spec.MPI, spec.PyTorch, spec.TF, spec.XGBoost, spec.JAX, spec.Paddle} {
		for _, replicaType := range slices.Sorted(maps.Keys(replicas)) {
			part := facts.Part{Name: replicaPart(replicaType), Count: pods(ptr.Deref(replicas[replicaType].Replicas, 1), 1)}
			if part.Name == masterPart && spec.LauncherCreationPolicy == "WaitForWorkersReady" {
				part.Stage = 1
			}
			parts = append(parts, templatePart{part, replicas[replicaType].Template})
			succeeded[part.Name] = job.Status.Replicas[replicaType].Succeeded
		}
	}
	owner.setParts(parts)
	owner.count = cmp.Or(spec.RunPolicy.SchedulingPolicy.MinAvailable, spec.ElasticPolicy.MinReplicas)
	owner.minimum.Succeeded = succeeded
	owner.minimum.Controller = stateOf(spec.RunPolicy.Suspend || anyTrue(job.Status.Conditions, "Succeeded", "Failed"))
}
