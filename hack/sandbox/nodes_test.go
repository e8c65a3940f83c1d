package sandbox_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

func TestProcessesRunInOrderWithTheirEnvironment(t *testing.T) {
	f := setUp(t, kubelet.Processes)
	pod := f.run("a", `cat note; echo $(GREETING); kubectl auth whoami -o jsonpath={.status.userInfo.username}; exit 3`, func(spec *corev1.PodSpec) {
		sidecar := shell("sidecar", "sleep 600")
		sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		spec.InitContainers = []corev1.Container{sidecar, shell("init", "echo prepared > note")}
		spec.Containers[0].Env = []corev1.EnvVar{
			{Name: "NODE", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}}},
			{Name: "GREETING", Value: "hello from $(NODE)"},
		}
	})
	f.eventually("main", func() string {
		started, _ := cluster.Kubectl(f.ctx, "get", "pod", "a", "-o", "jsonpath={.status.containerStatuses[?(@.containerID)].name}")
		return started
	})
	log, err := cluster.Kubectl(f.ctx, "logs", "--follow", "a", "--container=main")
	if f.check(err); log != "prepared\nhello from node\nsystem:serviceaccount:default:default" {
		t.Errorf("log = %q", log)
	}
	f.await(pod, "Failed 3")
	f.expectJournal("Started a", "Stopped a 3")
}

func TestProcessesRestartOrFailToStart(t *testing.T) {
	f := setUp(t, kubelet.Processes)
	pod := f.run("flaky", "test -e tried || { touch tried; exit 1; }", func(spec *corev1.PodSpec) { spec.RestartPolicy = corev1.RestartPolicyOnFailure })
	if restarts := f.await(pod, "Succeeded 0").Status.ContainerStatuses[0].RestartCount; restarts != 1 {
		t.Errorf("restarts = %d, want 1", restarts)
	}
	f.await(f.run("missing", "", func(spec *corev1.PodSpec) { spec.Containers[0].Command = []string{"no-such-program"} }), "Failed 128")
}

func TestDeletionSendsTermAndThenKill(t *testing.T) {
	f := setUp(t, kubelet.Processes)
	for _, pod := range []*corev1.Pod{
		f.await(f.run("polite", "trap 'exit 0' TERM; echo set; sleep 600 & wait"), "Running"),
		f.await(f.run("deaf", "trap '' TERM; echo set; sleep 600"), "Running"),
	} {
		f.eventually("set\n", func() string {
			output, err := cluster.Nodes.Output(pod)
			f.check(err)
			return output
		})
		f.check(cluster.Client.Delete(f.ctx, pod, client.GracePeriodSeconds(2)))
		f.await(pod, "Gone")
	}
	f.expectJournal("Started polite", "Started deaf", "Stopped polite 0 interrupted", "Stopped deaf 137 interrupted")
}

func TestRoomIsFreeOnlyOnceAStopIsConfirmed(t *testing.T) {
	f := setUp(t, kubelet.Played)
	large := func(spec *corev1.PodSpec) { spec.Containers[0].Resources.Requests = kubelet.Resources("3", "1Gi") }
	first := f.await(f.run("first", "serve", large), "Running")
	confirm, err := cluster.Nodes.HoldStop(f.ctx, first)
	f.check(err)
	f.check(cluster.Client.Delete(f.ctx, first))
	f.await(f.run("early", "serve", large), "Failed OutOfcpu")
	f.expect(first, "Running")
	confirm()
	f.await(first, "Gone")
	f.await(f.run("late", "serve", large), "Running")
	f.expectJournal("Started first", "Refused early", "Stopped first 143 interrupted", "Started late")
}

func TestNodeFailsPods(t *testing.T) {
	f := setUp(t, kubelet.Played)
	f.node.RefuseNext(1, "OutOfmemory")
	f.await(f.run("refused", "serve"), "Failed OutOfmemory")
	f.await(f.run("misplaced", "serve", func(spec *corev1.PodSpec) { spec.NodeSelector = map[string]string{"disk": "ssd"} }), "Failed NodeAffinity")
	f.await(f.run("slow", "serve", func(spec *corev1.PodSpec) { spec.ActiveDeadlineSeconds = new(int64(2)) }), "Failed DeadlineExceeded 143")

	port := func(spec *corev1.PodSpec) {
		spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}
	}
	server := f.await(f.run("server", "serve", port), "Running")
	f.await(f.run("rival", "serve", port), "Failed NodePorts")
	f.check(cluster.Nodes.Evict(f.ctx, server))
	f.await(server, "Failed Evicted 143")
}

func TestPodsThatNeverStart(t *testing.T) {
	f := setUp(t, kubelet.Played)
	stuck := f.await(f.run("stuck", "true", func(spec *corev1.PodSpec) { spec.Containers[0].Image = kubelet.UnpullableImage }), "Pending ErrImagePull")
	f.node.IgnorePods(true)
	deleted, patient := f.run("deleted", "true"), f.run("patient", "true")
	for _, pod := range []*corev1.Pod{stuck, deleted} {
		f.check(cluster.Client.Delete(f.ctx, pod))
		f.await(pod, "Gone")
	}
	f.expect(patient, "Pending")
	f.node.IgnorePods(false)
	f.await(patient, "Succeeded 0")
	f.expectJournal("Started patient", "Stopped patient 0")
}

func TestSilentNodeCatchesUp(t *testing.T) {
	f := setUp(t, kubelet.Played)
	health := func() string {
		out, err := cluster.Kubectl(f.ctx, "get", "node", nodeName, "-o", `jsonpath={.status.conditions[?(@.type=="Ready")].status} {.spec.taints[?(@.effect=="NoSchedule")].key}`)
		f.check(err)
		return out
	}
	ended := f.await(f.run("ended", "serve"), "Running")
	deleted := f.await(f.run("deleted", "serve"), "Running")
	f.check(f.node.Silence(f.ctx))
	f.eventually("Unknown "+corev1.TaintNodeUnreachable, health)
	f.check(cluster.Nodes.Exit(f.ctx, ended, 7))
	f.check(cluster.Client.Delete(f.ctx, deleted))
	f.expect(ended, "Running")
	f.expect(deleted, "Running")

	f.check(f.node.Resume(f.ctx))
	f.eventually("True ", health)
	f.await(ended, "Failed 7")
	f.await(deleted, "Gone")
}

func TestPodsSurviveReregistrationButNotAVanishing(t *testing.T) {
	f := setUp(t, kubelet.Played)
	pod := f.await(f.run("a", "serve"), "Running")
	var before, after corev1.Node
	f.check(cluster.Client.Get(f.ctx, client.ObjectKey{Name: nodeName}, &before))
	f.check(f.node.Reregister(f.ctx))
	if f.check(cluster.Client.Get(f.ctx, client.ObjectKey{Name: nodeName}, &after)); before.UID == after.UID {
		t.Error("the node kept its UID")
	}
	f.expect(pod, "Running")
	f.expectJournal("Started a")

	f.check(f.node.Vanish(f.ctx))
	f.expect(pod, "Running")
	f.expectJournal("Started a", "Stopped a 137 interrupted")
	f.check(f.node.Reregister(f.ctx))
	f.await(pod, "Failed 137")
}
