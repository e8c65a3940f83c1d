package framework

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

func parsePod(t *testing.T, metadata string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte("{"+metadata+"}"), &pod.ObjectMeta); err != nil {
		t.Fatal(err)
	}
	return pod
}

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: u, controller: true}], ", apiVersion, kind, name)
}

func TestPodsSayWhichRunTheyBelongTo(t *testing.T) {
	for _, test := range []struct{ metadata, want string }{
		{"labels: {spark-app-selector: s1, spark-role: driver}", "spark/s1 master"},
		{"labels: {spark-app-selector: s1, spark-role: executor, scheduling.x-k8s.io/pod-group: g}", "spark/s1"},
		{"labels: {type: flink-native-kubernetes, app: f, component: jobmanager}", "flink/f master"},
		{"labels: {type: flink-native-kubernetes, app: f, component: taskmanager}", "flink/f"},
		{"labels: {app: f, component: jobmanager}", ""},
		{"labels: {dask.org/cluster-name: d, dask.org/component: scheduler}", "dask/d master"},
		{"labels: {dag_id: etl, run_id: r1, bobbin.dev/queue: root.a}", "airflow/etl/r1/root.a/"},
		{"labels: {dag_id: etl}", ""},
		{ownedBy("kubeflow.org/v1", "PyTorchJob", "p") + "labels: {training.kubeflow.org/replica-type: master, training.kubeflow.org/job-role: master}", "kubeflow/p/u, master of PyTorchJob p"},
		{ownedBy("example.com/v1", "PyTorchJob", "p"), ""},
		{ownedBy("ray.io/v1", "RayCluster", "r") + "labels: {ray.io/node-type: head, ray.io/group: headgroup}", "ray/r/u master, the master of RayCluster r"},
		{ownedBy("batch/v1", "Job", "r-redis-cleanup") + "labels: {ray.io/cluster: r, ray.io/node-type: redis-cleanup}", ""},
		{ownedBy("apps/v1", "ReplicaSet", "web-5d9") + "labels: {pod-template-hash: 5d9}", "deployment/web//"},
		{ownedBy("apps/v1", "ReplicaSet", "web-5d9") + "labels: {pod-template-hash: 5d9}, annotations: {bobbin.dev/min-count: '2'}", "deployment/web//"},
	} {
		var got string
		pod := parsePod(t, test.metadata)
		m := MemberOf(pod)
		if m != nil {
			got = m.Run
		}
		if IsMaster(pod) {
			got += " master"
		}
		if m != nil && m.Gang {
			got += fmt.Sprintf(", %s of %s", m.Part, m.Owner)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.metadata, got, test.want)
		}
	}
}

func read(t *testing.T, kind *Kind, fields string) *Owner {
	t.Helper()
	object := &unstructured.Unstructured{}
	text, err := yaml.YAMLToJSON([]byte("{kind: K, " + fields + "}"))
	if err != nil || object.UnmarshalJSON(text) != nil {
		t.Fatalf("%s is no object (%v)", fields, err)
	}
	return kind.Read(object)
}

// describe gives a minimum as "any 3; worker 2@1 less 1", for a count, and a part's count, stage and successes.
func describe(minimum facts.Minimum) string {
	var words []string
	if minimum.Count > 0 {
		words = append(words, fmt.Sprint("any ", minimum.Count))
	}
	for _, part := range minimum.Parts {
		word := strings.TrimSuffix(fmt.Sprintf("%s %d@%d", part.Name, part.Count, part.Stage), "@0")
		words = append(words, strings.TrimSuffix(fmt.Sprint(word, " less ", minimum.Succeeded[part.Name]), " less 0"))
	}
	if minimum.Controller == facts.ControllerStopped {
		words = append(words, "stopped")
	}
	return strings.Join(words, "; ")
}

func TestOwnersGiveTheMinimum(t *testing.T) {
	const ours = "template: {spec: {schedulerName: bobbin}}"
	pytorch := trainingKinds[0]
	for _, test := range []struct {
		kind    *Kind
		fields  string
		sources Sources
		want    string
	}{
		{kind: jobSetKind, fields: "spec: {replicatedJobs: [{name: a}, {name: b, replicas: 2, template: {spec: {parallelism: 4, completions: 3}}}]}", want: "a 1; b 6"},
		{kind: jobSetKind, fields: "spec: {startupPolicy: {startupPolicyOrder: InOrder}, replicatedJobs: [{name: a}, {name: b}]}", want: "a 1; b 1@2"},
		{
			kind: jobSetKind, want: "data 1 less 1; model 1; node 1@4; other 1@4",
			fields: "spec: {replicatedJobs: [{name: data}, {name: model}, {name: node, dependsOn: [{name: data}]}, {name: other, dependsOn: [{name: data}]}]}, " +
				"status: {replicatedJobsStatus: [{name: data, succeeded: 1}]}",
		},
		{kind: jobSetKind, fields: "spec: {replicatedJobs: [{name: elsewhere}, {name: b, template: {spec: {" + ours + "}}}]}", want: "b 1"},
		{kind: jobSetKind, fields: "spec: {replicatedJobs: [{name: a, replicas: 2000000000, template: {spec: {parallelism: 2000000000}}}]}", want: "a 10001"},
		{kind: jobSetKind, fields: "spec: {suspend: true, replicatedJobs: [{name: a, replicas: 9}]}", sources: Sources{MinCount: 2}, want: "any 2; a 0; stopped"},
		{
			kind: jobSetKind, sources: Sources{MinCount: 8}, want: "any 8; first of a 2; a 0@1",
			fields: "metadata: {annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}}, spec: {replicatedJobs: [{name: a, replicas: 2, template: {spec: {parallelism: 4}}}]}",
		},
		{kind: pytorch, fields: "spec: {pytorchReplicaSpecs: {Master: {}, Worker: {replicas: 3}}}, status: {replicaStatuses: {Worker: {succeeded: 2}}}", want: "master 1; worker 3 less 2"},
		{
			kind: pytorch, sources: Sources{Application: "mine", MinCount: 4}, want: "any 3; worker 0",
			fields: "spec: {pytorchReplicaSpecs: {Master: {}, Worker: {replicas: 3, template: {metadata: {labels: {bobbin.dev/application: mine}}}}}}",
		},
		{kind: pytorch, fields: "spec: {elasticPolicy: {minReplicas: 2}, pytorchReplicaSpecs: {Worker: {replicas: 8}}}", want: "any 2; worker 0"},
		{kind: mpiKind, fields: "spec: {runPolicy: {schedulingPolicy: {minAvailable: 3}}, mpiReplicaSpecs: {Launcher: {}, Worker: {replicas: 8}}}", want: "any 3; the master 1; worker 0"},
		{kind: mpiKind, fields: "spec: {mpiReplicaSpecs: {Launcher: {}, Worker: {replicas: 8}}}", sources: Sources{MinCount: 1}, want: ""},
		{kind: mpiKind, fields: "spec: {launcherCreationPolicy: WaitForWorkersReady, mpiReplicaSpecs: {Launcher: {}, Worker: {replicas: 2}}}", want: "worker 2; the master 1@1"},
		{
			kind: rayClusterKind, want: "the master 1; fixed 6; least 1",
			fields: "spec: {workerGroupSpecs: [{groupName: fixed, replicas: 3, numOfHosts: 2}, {groupName: least, replicas: 5, minReplicas: 1}, {groupName: paused, replicas: 5, suspend: true}]}",
		},
		{kind: rayClusterKind, fields: "spec: {enableInTreeAutoscaling: true, workerGroupSpecs: [{groupName: w, replicas: 5}]}", want: "the master 1; w 0"},
		{kind: leaderWorkerSetKind, fields: "spec: {replicas: 2}", sources: Sources{Index: 1, Counts: []facts.Part{{Name: lwsLeader, Count: 1}, {Name: lwsWorker, Count: 3}}}, want: "leader 1; worker 3"},
		{kind: leaderWorkerSetKind, fields: "spec: {replicas: 2}", sources: Sources{Index: 2}, want: "leader 0; worker 0; stopped"},
	} {
		test.sources.Owner = read(t, test.kind, test.fields)
		if got := describe(test.sources.Minimum()); got != test.want || test.sources.Owner.Fault != "" {
			t.Errorf("%s: got %q, want %q. %s", test.fields, got, test.want, test.sources.Owner.Fault)
		}
	}
}

func TestAJobsFinishedPodsCount(t *testing.T) {
	job := read(t, jobKind, "status: {succeeded: 2, failedIndexes: '1,4-5'}")
	if got := (&Sources{MinCount: 8, Controllers: []Controller{{Owner: job}}}).Minimum(); got.Succeeded[""] != 5 || got.Controller != facts.ControllerRunning {
		t.Errorf("got %+v, want five finished pods of a Job that runs", got)
	}
}

func TestAnExclusiveJobsFirstPodCountsInItsOwnPart(t *testing.T) {
	set := read(t, jobSetKind, "metadata: {annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}}, spec: {replicatedJobs: [{name: a, template: {spec: {parallelism: 4}}}]}")
	job := read(t, jobKind, "status: {succeeded: 2, completedIndexes: '0,2'}")
	for _, part := range []string{"a", firstPods("a")} {
		sources := Sources{Owner: set, Controllers: []Controller{{job, part}}}
		if got, want := describe(sources.Minimum()), "first of a 1 less 1; a 3@1 less 1"; got != want {
			t.Errorf("by a pod of part %q: got %q, want %q", part, got, want)
		}
	}
}

func TestAMasterDoesNotWaitForTheTaskGroupsThatItCreates(t *testing.T) {
	pod := parsePod(t, `labels: {applicationId: f, type: flink-native-kubernetes, component: jobmanager}, annotations: {yunikorn.apache.org/task-group-name: jm, `+
		`yunikorn.apache.org/task-groups: '[{"name": "tm", "minMember": 2}, {"name": "jm", "minMember": 1}]'}`)
	if got, want := describe((&Sources{Counts: MemberOf(pod).Counts}).Minimum()), "jm 1; tm 2@1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
