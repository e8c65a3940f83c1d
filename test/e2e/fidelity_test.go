//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/realnode"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// fate is a pod, and whether it is deleted once a container of it runs.
type fate struct {
	spec    corev1.PodSpec
	deleted bool
}

func shell(name, script string) []corev1.Container {
	return []corev1.Container{{Name: name, Image: realnode.BusyboxImage, Command: []string{"sh", "-c", script}}}
}

func fates() map[string]fate {
	const obeys, ignores = "trap 'exit 0' TERM; sleep 600 & wait", "trap '' TERM; sleep 600"
	missing, large, sidecar := shell("main", ""), shell("main", "true"), shell("sidecar", obeys)
	missing[0].Command = []string{"no-such-program"}
	large[0].Resources.Requests = kubelet.Resources("100", "1Mi")
	sidecar[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	return map[string]fate{
		"succeeds":        {spec: corev1.PodSpec{Containers: shell("main", "true")}},
		"fails":           {spec: corev1.PodSpec{Containers: shell("main", "exit 3")}},
		"cannot-start":    {spec: corev1.PodSpec{Containers: missing}},
		"too-large":       {spec: corev1.PodSpec{Containers: large}},
		"wrong-node":      {spec: corev1.PodSpec{Containers: shell("main", "true"), NodeSelector: map[string]string{"pool": "other"}}},
		"init-fails":      {spec: corev1.PodSpec{InitContainers: shell("init", "exit 3"), Containers: shell("main", "true")}},
		"has-sidecar":     {spec: corev1.PodSpec{InitContainers: sidecar, Containers: shell("main", "sleep 1")}},
		"overdue":         {spec: corev1.PodSpec{Containers: shell("main", ignores), ActiveDeadlineSeconds: new(int64(10))}},
		"obeys-term":      {spec: corev1.PodSpec{Containers: shell("main", obeys)}, deleted: true},
		"ignores-term":    {spec: corev1.PodSpec{Containers: shell("main", ignores)}, deleted: true},
		"deleted-in-init": {spec: corev1.PodSpec{InitContainers: shell("init", ignores), Containers: shell("main", "true")}, deleted: true},
	}
}

// Every other test relies on the sandbox's nodes to report a pod's end as a kubelet would.
func TestSandboxNodesEndPodsAsTheKubeletDoes(t *testing.T) {
	const namespace, standIn = "fidelity", "stand-in"
	must(t, cluster.CreateNamespace(t.Context(), namespace))
	_, err := cluster.Nodes.Add(t.Context(), kubelet.NodeSpec{Name: standIn, Runtime: kubelet.Processes})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Nodes.Node(standIn).Vanish(context.Background())) })

	fates := fates()
	for name, fate := range fates {
		for _, node := range []string{realnode.Name, standIn} {
			pod := &corev1.Pod{Spec: *fate.spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: name + "-" + node, Labels: map[string]string{"fate": name}, Finalizers: []string{"example.com/kept"},
			}}
			pod.Spec.NodeName, pod.Spec.RestartPolicy, pod.Spec.TerminationGracePeriodSeconds = node, corev1.RestartPolicyNever, new(int64(2))
			must(t, cluster.Client.Create(t.Context(), pod))
		}
	}

	endings := map[string]map[string]string{realnode.Name: {}, standIn: {}}
	eventually(t, "every pod has ended", func() bool {
		for _, pod := range pods(t, client.InNamespace(namespace)) {
			name, statuses := pod.Labels["fate"], slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
			switch {
			case pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed:
				endings[pod.Spec.NodeName][name] = ending(pod.Status, statuses)
				release := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
				must(t, client.IgnoreNotFound(cluster.Client.Patch(t.Context(), &pod, release)))
				must(t, client.IgnoreNotFound(cluster.Client.Delete(t.Context(), &pod)))
			case fates[name].deleted && pod.DeletionTimestamp == nil && len(statuses) > 0 && statuses[0].State.Running != nil:
				must(t, cluster.Client.Delete(t.Context(), &pod))
			}
		}
		return len(endings[realnode.Name])+len(endings[standIn]) == 2*len(fates)
	})
	if diff := cmp.Diff(endings[realnode.Name], endings[standIn]); diff != "" {
		t.Errorf("-kubelet +sandbox:\n%s", diff)
	}
}

// ending describes the parts of a final status that Bobbin reads.
func ending(status corev1.PodStatus, containers []corev1.ContainerStatus) string {
	disrupted := slices.ContainsFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.DisruptionTarget })
	parts := []string{fmt.Sprintf("%s %q taken=%t disrupted=%t", status.Phase, status.Reason, status.StartTime != nil, disrupted)}
	for _, container := range containers {
		switch state := container.State; {
		case state.Terminated != nil:
			end := state.Terminated
			parts = append(parts, fmt.Sprintf("%s: %s %d started=%t finished=%t",
				container.Name, end.Reason, end.ExitCode, end.StartedAt.Unix() > 0, !end.FinishedAt.IsZero()))
		case state.Waiting != nil:
			parts = append(parts, container.Name+": waiting, "+state.Waiting.Reason)
		default:
			parts = append(parts, container.Name+": running")
		}
	}
	return strings.Join(parts, "; ")
}
