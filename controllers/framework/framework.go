// Package framework knows how other controllers describe their work: which pods form one run, which is its
// master, and which must start together. It reads only the few fields that it needs, and imports none of their types.
package framework

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// rule is how one framework labels its pods.
type rule struct {
	name string
	// member returns what one of the framework's pods says of itself, and nil for any other pod.
	member func(*corev1.Pod) *Member
	// master is the labels of a pod that directs a run.
	master labels.Set
}

// rules has every framework. The first that knows a pod decides its run and its gang.
var rules = []rule{
	{"spark", sparkMember, labels.Set{sparkRole: sparkDriver}},
	{"jobset", jobSetMember, nil},
	{"mpi", mpiMember, labels.Set{kubeflowOperator: mpiOperator, kubeflowRole: "launcher"}},
	{"kubeflow", trainingMember, nil},
	{"ray", rayMember, labels.Set{rayNodeType: rayHead}},
	{"lws", leaderWorkerMember, nil},
	{"schedulinggroup", schedulingGroupMember, nil},
	{"podgroup", podGroupMember, nil},
	{"yunikorn", taskGroupMember, nil},
	{"flink", flinkMember, labels.Set{"type": flinkType, "component": "jobmanager"}},
	{"dask", daskMember, labels.Set{"dask.org/component": "scheduler"}},
	{"airflow", airflowMember, nil},
	{"deployment", deploymentMember, nil},
}

// Member is a pod's place in a run.
type Member struct {
	// Run is equal for the pods of one run in a namespace. Name is for people.
	Run, Name string
	// OneQueue says that all of those name the same queue and partition.
	OneQueue bool
	// Unique says that no later run has the same Run.
	Unique bool
	// FromOutside says that a program creates the pods, and may create more when none is left.
	FromOutside bool
	// Task, if set, is equal for a pod and its retries.
	Task string
	// Controller is the object that stands for the run, if that is not the pod's own controller.
	Controller *v1alpha1.WorkloadController

	// Gang says that the framework makes the run a gang, and Part is the pod's kind of member in it.
	Gang bool
	Part string
	// Owner is the object that has the gang's minimum, if one has. Counts is what the pod itself says of that.
	Owner  Ref
	Counts []facts.Part
	// Index is the number of the gang, if its owner has several.
	Index int
	// Fault names an annotation that cannot be read.
	Fault string
}

// MemberOf returns a pod's place in the run of a framework, or nil if no framework knows it.
func MemberOf(pod *corev1.Pod) *Member {
	for i := range rules {
		if m := rules[i].member(pod); m != nil {
			if m.Run = rules[i].name + "/" + m.Run; m.Counts != nil && m.Owner.Kind == nil && IsMaster(pod) {
				m.startFirst()
			}
			return m
		}
	}
	return nil
}

// startFirst puts every part but the member's own in a later stage, since a master may be what creates them.
func (m *Member) startFirst() {
	for i := range m.Counts {
		if m.Counts[i].Name != m.Part {
			m.Counts[i].Stage = 1
		}
	}
	sortByStage(m.Counts)
}

func sortByStage(parts []facts.Part) {
	slices.SortStableFunc(parts, func(p, q facts.Part) int { return cmp.Compare(p.Stage, q.Stage) })
}

// IsMaster reports whether a pod is the master of its run, by Bobbin's label or by a framework's.
func IsMaster(pod *corev1.Pod) bool {
	for i := range rules {
		if master := rules[i].master; master != nil && labels.ValidatedSetSelector(master).Matches(labels.Set(pod.Labels)) {
			return true
		}
	}
	return pod.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleMaster)
}

// named returns the member of a run that has a name, or nil if that is empty.
func named(name string) *Member {
	if name == "" {
		return nil
	}
	return &Member{Run: name, Name: name}
}

// inGangOf returns a member of the gang whose minimum an object has, or nil if its name is empty.
func inGangOf(pod *corev1.Pod, kind *Kind, name, part string) *Member {
	m := named(name)
	if m != nil {
		m.Gang, m.Owner, m.Part = true, Ref{kind, pod.Namespace, name}, part
	}
	return m
}

// inRunOf is inGangOf for an object that also stands for the run. Its UID may be unknown.
func inRunOf(pod *corev1.Pod, kind *Kind, name string, uid types.UID, part string) *Member {
	m := inGangOf(pod, kind, name, part)
	if m != nil {
		m.Run, m.Unique, m.Controller = name+"/"+string(uid), uid != "", new(kind.controller(name, uid))
	}
	return m
}

// controlledBy is inRunOf for the pod's own controller. It is nil unless that is of the kind.
func controlledBy(pod *corev1.Pod, kind *Kind, part string) *Member {
	if name := controllerOf(pod, kind); name != "" {
		return inRunOf(pod, kind, name, metav1.GetControllerOfNoCopy(pod).UID, part)
	}
	return nil
}

// splitByQueue makes a run of their own of the pods that name another queue or partition.
func (m *Member) splitByQueue(pod *corev1.Pod) *Member {
	m.Run, m.OneQueue = m.Run+"/"+pod.Labels[v1alpha1.LabelQueue]+"/"+pod.Labels[v1alpha1.LabelPartition], true
	return m
}

// controllerOf returns the name of a pod's controller if that is of a kind, and otherwise "".
func controllerOf(pod *corev1.Pod, kind *Kind) string {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && kind.is(owner.APIVersion, owner.Kind) {
		return owner.Name
	}
	return ""
}

const sparkRole, sparkDriver = "spark-role", "driver"

func sparkMember(pod *corev1.Pod) *Member {
	m := named(pod.Labels["spark-app-selector"])
	if m == nil {
		return nil
	}
	m.Name, m.Unique, m.FromOutside = cmp.Or(pod.Labels["spark-app-name"], m.Name), true, true
	if pod.Labels[sparkRole] == sparkDriver {
		m.Controller = &v1alpha1.WorkloadController{} // An operator's next try is another run, so nothing replaces a driver.
	}
	return m
}

const flinkType = "flink-native-kubernetes"

func flinkMember(pod *corev1.Pod) *Member {
	if pod.Labels["type"] != flinkType {
		return nil
	}
	return named(pod.Labels["app"])
}

func daskMember(pod *corev1.Pod) *Member { return named(pod.Labels["dask.org/cluster-name"]) }

func airflowMember(pod *corev1.Pod) *Member {
	m, run := named(pod.Labels["dag_id"]), pod.Labels["run_id"]
	if m == nil || run == "" {
		return nil
	}
	m.Run, m.Task, m.FromOutside, m.Unique = m.Run+"/"+run, pod.Labels["task_id"]+"/"+pod.Labels["map_index"], true, true
	return m.splitByQueue(pod)
}

// deploymentMember joins the ReplicaSets of a Deployment, so that a rolling update goes on in the same application and gang.
func deploymentMember(pod *corev1.Pod) *Member {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind != "ReplicaSet" {
		return nil
	}
	if name, hashed := strings.CutSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]); hashed && name != "" {
		return named(name).splitByQueue(pod)
	}
	return nil
}
