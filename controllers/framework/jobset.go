package framework

import (
	"fmt"
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=jobset.x-k8s.io,resources=jobsets,verbs=get;list;watch;patch

var jobSetKind = kindOf("jobset.x-k8s.io", "v1alpha2", "JobSet", readJobSet).stoppedBy(suspend)

const jobSetExclusive = "alpha.jobset.sigs.k8s.io/exclusive-topology"

// exclusive reports whether annotations give each Job a topology domain to itself, in
// such a way that JobSet refuses the Job's other pods until its first has a node.
func exclusive(annotations map[string]string) bool {
	_, wanted := annotations[jobSetExclusive]
	_, bySelector := annotations["alpha.jobset.sigs.k8s.io/node-selector"]
	return wanted && !bySelector
}

// firstPods names the part that has the first pod of each exclusive Job of a replicated job.
func firstPods(replicatedJob string) string { return "first of " + replicatedJob }

func jobSetMember(pod *corev1.Pod) *Member {
	name, part := pod.Labels["jobset.sigs.k8s.io/jobset-name"], pod.Labels["jobset.sigs.k8s.io/replicatedjob-name"]
	if name == "" || controllerOf(pod, jobKind) == "" {
		return nil
	}
	if exclusive(pod.Annotations) && pod.Annotations[batchv1.JobCompletionIndexAnnotation] == "0" {
		part = firstPods(part)
	}
	return inRunOf(pod, jobSetKind, name, types.UID(pod.Labels["jobset.sigs.k8s.io/jobset-uid"]), part)
}

type annotated struct {
	Annotations map[string]string `json:"annotations"`
}

type jobSet struct {
	Metadata annotated `json:"metadata"`
	Spec     struct {
		Suspend       bool `json:"suspend"`
		StartupPolicy struct {
			Order string `json:"startupPolicyOrder"`
		} `json:"startupPolicy"`
		ReplicatedJobs []replicatedJob `json:"replicatedJobs"`
	} `json:"spec"`
	Status struct {
		Restarts       int32       `json:"restarts"`
		TerminalState  string      `json:"terminalState"`
		Conditions     []condition `json:"conditions"`
		ReplicatedJobs []struct {
			Name      string `json:"name"`
			Succeeded int32  `json:"succeeded"`
		} `json:"replicatedJobsStatus"`
	} `json:"status"`
}

type replicatedJob struct {
	Name      string       `json:"name"`
	Replicas  *int32       `json:"replicas"`
	DependsOn []dependency `json:"dependsOn"`
	Template  struct {
		Metadata annotated `json:"metadata"`
		Spec     struct {
			Parallelism *int32   `json:"parallelism"`
			Completions *int32   `json:"completions"`
			Template    template `json:"template"`
		} `json:"spec"`
	} `json:"template"`
}

type dependency struct {
	Name   string `json:"name"`
	Status string `json:"status"`
}

func readJobSet(set *jobSet, owner *Owner) {
	succeededJobs, succeeded := map[string]int32{}, map[string]int32{}
	for _, status := range set.Status.ReplicatedJobs {
		succeededJobs[status.Name] = status.Succeeded
	}
	var parts []templatePart
	jobs := set.Spec.ReplicatedJobs
	owner.podsPerReplica = map[string]int32{}
	for i := range jobs {
		job, spec := &jobs[i], &jobs[i].Template.Spec
		add := func(name string, podsPerJob int32, stage int) {
			parts = append(parts, templatePart{facts.Part{Name: name, Count: pods(ptr.Deref(job.Replicas, 1), podsPerJob), Stage: int32(stage), Pinned: stage%2 == 1}, spec.Template})
			succeeded[name] = pods(succeededJobs[job.Name], podsPerJob)
		}
		// Jobs that wait for the same others are created together. Each such step has a second stage, for the rest of its exclusive Jobs.
		step := slices.IndexFunc(jobs, func(other replicatedJob) bool { return slices.Equal(other.DependsOn, job.DependsOn) })
		if set.Spec.StartupPolicy.Order == "InOrder" {
			step = i
		}
		size := min(ptr.Deref(spec.Parallelism, 1), ptr.Deref(spec.Completions, math.MaxInt32))
		if owner.podsPerReplica[job.Name] = size; size > 0 && (exclusive(set.Metadata.Annotations) || exclusive(job.Template.Metadata.Annotations)) {
			add(firstPods(job.Name), 1, 2*step)
			add(job.Name, size-1, 2*step+1)
		} else {
			add(job.Name, size, 2*step)
		}
	}
	owner.setParts(parts)
	owner.minimum.Succeeded = succeeded
	owner.minimum.Attempt += fmt.Sprint("/", set.Status.Restarts)
	owner.minimum.Controller = stateOf(set.Spec.Suspend || set.Status.TerminalState != "")
	owner.Status = statusOf(set.Spec.Suspend, set.Status.Conditions, "Completed")
}
