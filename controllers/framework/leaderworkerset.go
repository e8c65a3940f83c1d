package framework

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// +kubebuilder:rbac:groups=leaderworkerset.x-k8s.io,resources=leaderworkersets,verbs=get;list;watch

const (
	lwsPrefix    = "leaderworkerset.sigs.k8s.io/"
	lwsExclusive = lwsPrefix + "exclusive-topology"
	lwsLeader    = "leader"
	lwsWorker    = "worker"
)

var leaderWorkerSetKind = kindOf("leaderworkerset.x-k8s.io", "v1", "LeaderWorkerSet", readLeaderWorkerSet)

// leaderWorkerMember makes each group a run. Its size is the pod's, since the set's is that of its newest revision.
func leaderWorkerMember(pod *corev1.Pod) *Member {
	part := lwsWorker
	if pod.Labels[lwsPrefix+"worker-index"] == "0" {
		part = lwsLeader
	}
	m := inRunOf(pod, leaderWorkerSetKind, pod.Labels[lwsPrefix+"name"], "", part)
	if m == nil {
		return nil
	}
	m.Name += "-" + pod.Labels[lwsPrefix+"group-index"]
	m.Run = m.Name + "/" + pod.Labels[lwsPrefix+"template-revision-hash"]
	m.Index, _ = strconv.Atoi(pod.Labels[lwsPrefix+"group-index"]) // At worst, room is held for a group that does not come back.
	size, err := strconv.ParseInt(pod.Annotations[lwsPrefix+"size"], 10, 32)
	if err != nil || size < 1 {
		m.Fault = "The annotation " + lwsPrefix + "size must be a whole number from 1."
		return m
	}
	m.Counts = []facts.Part{{Name: lwsLeader, Count: 1}, {Name: lwsWorker, Count: pods(int32(size)-1, 1)}}
	return m
}

type leaderWorkerSet struct {
	Metadata annotated `json:"metadata"`
	Spec     struct {
		Replicas      *int32 `json:"replicas"`
		StartupPolicy string `json:"startupPolicy"`
		Templates     struct {
			Leader *template `json:"leaderTemplate"`
			Worker template  `json:"workerTemplate"`
		} `json:"leaderWorkerTemplate"`
	} `json:"spec"`
	Status struct {
		Conditions []condition `json:"conditions"`
	} `json:"status"`
}

func readLeaderWorkerSet(set *leaderWorkerSet, owner *Owner) {
	templates, workers := &set.Spec.Templates, facts.Part{Name: lwsWorker}
	// Workers are then created only once their leader is ready, or has a node.
	if _, exclusive := set.Metadata.Annotations[lwsExclusive]; exclusive || set.Spec.StartupPolicy == "LeaderReady" {
		workers.Stage = 1
	}
	owner.setParts([]templatePart{{facts.Part{Name: lwsLeader}, *cmp.Or(templates.Leader, &templates.Worker)}, {workers, templates.Worker}})
	// An update replaces each group by one of another revision, which is another run.
	owner.groups = int(ptr.Deref(set.Spec.Replicas, 1))
	owner.minimum.Controller = stateOf(owner.groups == 0 || anyTrue(set.Status.Conditions, "UpdateInProgress"))
}
