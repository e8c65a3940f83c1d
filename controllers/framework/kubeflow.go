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

// +kubebuilder:rbac:groups=kubeflow.org,resources=mpijobs;pytorchjobs;tfjobs;xgboostjobs;jaxjobs;paddlejobs,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=trainer.kubeflow.org,resources=trainjobs,verbs=get;list;watch;patch

const (
	kubeflowGroup    = "kubeflow.org"
	kubeflowJob      = "training.kubeflow.org/job-name"
	kubeflowRole     = "training.kubeflow.org/job-role"
	kubeflowOperator = "training.kubeflow.org/operator-name"
	mpiOperator      = "mpi-operator"
)

var (
	mpiKind       = trainingKind("v2beta1", "MPIJob")
	trainingKinds = []*Kind{
		trainingKind("v1", "PyTorchJob"), trainingKind("v1", "TFJob"), trainingKind("v1", "XGBoostJob"), trainingKind("v1", "JAXJob"), trainingKind("v1", "PaddleJob"),
	}
	// trainJobKind is that of Kubeflow Trainer, which creates a JobSet.
	trainJobKind = kindOf("trainer."+kubeflowGroup, "v1alpha1", "TrainJob", readTrainJob).stoppedBy(suspend)
)

func trainingKind(version, kind string) *Kind {
	return kindOf(kubeflowGroup, version, kind, readTrainingJob).stoppedBy(`{"runPolicy":{"suspend":true}}`)
}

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
	// The launcher belongs to a Job, and does not know the UID.
	return inRunOf(pod, mpiKind, pod.Labels[kubeflowJob], "", replicaPart(pod.Labels[kubeflowRole]))
}

func trainingMember(pod *corev1.Pod) *Member {
	replicaType := pod.Labels["training.kubeflow.org/replica-type"]
	for _, kind := range trainingKinds {
		if m := controlledBy(pod, kind, replicaPart(replicaType)); m != nil {
			return m
		}
	}
	return nil
}

// TrainingReplicas has each kind's field for its replica types.
type TrainingReplicas[T any] struct {
	MPI     map[string]T `json:"mpiReplicaSpecs"`
	PyTorch map[string]T `json:"pytorchReplicaSpecs"`
	TF      map[string]T `json:"tfReplicaSpecs"`
	XGBoost map[string]T `json:"xgbReplicaSpecs"`
	JAX     map[string]T `json:"jaxReplicaSpecs"`
	Paddle  map[string]T `json:"paddleReplicaSpecs"`
}

// all returns the one that is set.
func (r *TrainingReplicas[T]) all() map[string]T {
	for _, replicas := range []map[string]T{r.MPI, r.PyTorch, r.TF, r.XGBoost, r.JAX} {
		if len(replicas) > 0 {
			return replicas
		}
	}
	return r.Paddle
}

type replicaSpec struct {
	Replicas *int32   `json:"replicas"`
	Template template `json:"template"`
}

type trainingJob struct {
	Spec struct {
		TrainingReplicas[replicaSpec] `json:",inline"`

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
	replicas := spec.all()
	for _, replicaType := range slices.Sorted(maps.Keys(replicas)) {
		part := facts.Part{Name: replicaPart(replicaType), Count: pods(ptr.Deref(replicas[replicaType].Replicas, 1), 1)}
		if part.Name == masterPart && spec.LauncherCreationPolicy == "WaitForWorkersReady" {
			part.Stage = 1
		}
		parts = append(parts, templatePart{part, replicas[replicaType].Template})
		succeeded[part.Name] = job.Status.Replicas[replicaType].Succeeded
	}
	owner.setParts(parts)
	owner.count = cmp.Or(spec.RunPolicy.SchedulingPolicy.MinAvailable, spec.ElasticPolicy.MinReplicas)
	owner.minimum.Succeeded = succeeded
	owner.minimum.Controller = stateOf(spec.RunPolicy.Suspend || anyTrue(job.Status.Conditions, "Succeeded", "Failed"))
	owner.Status = statusOf(spec.RunPolicy.Suspend, job.Status.Conditions, "Succeeded")
}

type trainJob struct {
	Spec struct {
		Suspend bool `json:"suspend"`
	} `json:"spec"`
	Status struct {
		Conditions []condition `json:"conditions"`
	} `json:"status"`
}

func readTrainJob(job *trainJob, owner *Owner) {
	owner.Status = statusOf(job.Spec.Suspend, job.Status.Conditions, "Complete")
}
