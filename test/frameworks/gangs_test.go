//go:build frameworks

// Package frameworks_test runs gangs under the real controllers that hack/frameworks pins, with Bobbin installed as it is shipped.
package frameworks_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestMain(m *testing.M) {
	harness.Main(m, "--feature-gates=GenericWorkload=true", "--runtime-config=scheduling.k8s.io/v1beta1=true")
}

// size is how many pods each manifest in testdata has. Each asks for one CPU.
const size = 4

// workload is one of those manifests. It names Bobbin as its scheduler, and says nothing else to it.
type workload struct {
	file      string
	framework sandbox.Framework
	// first is how many pods exist before any has started, if that is not all.
	first int
}

// name is that of its application.
func (k workload) name() string {
	switch k.framework.Name {
	case sandbox.LeaderWorkerSet.Name:
		return "serve-0"
	case sandbox.KubeRay.Name:
		return "ray"
	}
	return "train"
}

var workloads = []workload{
	{file: "jobset", framework: sandbox.JobSet},
	{file: "jobset-depends-on", framework: sandbox.JobSet, first: 1},
	{file: "jobset-exclusive", framework: sandbox.JobSet, first: 1},
	{file: "lws", framework: sandbox.LeaderWorkerSet},
	{file: "lws-leader-ready", framework: sandbox.LeaderWorkerSet, first: 1},
	{file: "ray", framework: sandbox.KubeRay},
	{file: "mpi", framework: sandbox.MPIOperator},
	{file: "mpi-wait-for-workers", framework: sandbox.MPIOperator, first: 3},
}

var (
	installation *install.Installation
	started      = map[string]bool{}
)

type world struct{ *harness.World }

// newWorld starts the operator, and only then installs a framework that is not there yet.
func newWorld(t *testing.T, frameworks ...sandbox.Framework) *world {
	t.Helper()
	if installation == nil {
		first := harness.NewStopped(t)
		installed, err := install.Apply(first.Ctx, first.Cluster)
		first.Must(err)
		installation = installed
	}
	t.Setenv("ENABLE_INIT_CONTAINER_INJECTION", "false") // KubeRay's would wait for a head that the nodes only play.
	w := &world{harness.NewStopped(t, installation.Options().Args...)}
	w.restart()
	for _, framework := range frameworks {
		if !started[framework.Name] {
			w.Must(w.StartFramework(w.Ctx, framework))
			started[framework.Name] = true
		}
	}
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 0}}")
	w.declare("root.other", "{capacity: 0%}")
	return w
}

func (w *world) declare(queue, spec string) {
	w.T.Helper()
	w.Must(w.Apply(fmt.Sprintf("{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: %s}, spec: %s}", queue, spec)))
}

func (w *world) restart() {
	w.T.Helper()
	w.Restart()
	w.Must(process.Guard(w.Ctx, installation.AwaitWebhook, w.Operator))
}

// submit applies a manifest, and deletes it when the test ends, or its controller would fill the next test's nodes.
func (w *world) submit(file string) {
	w.T.Helper()
	path := filepath.Join(w.Checkout, "test", "frameworks", "testdata", file+".yaml")
	manifest, err := os.ReadFile(path)
	w.Must(err)
	w.Eventually(func() error { return w.Apply(string(manifest)) }) // Its webhook may not have filled its caches.
	w.T.Cleanup(func() {
		if w.T.Failed() {
			w.T.Log(w.Kubectl(context.Background(), "get", "pods", "--namespace", w.Namespace, "--output", "custom-columns=NAME:.metadata.name,NODE:.spec.nodeName,WHY:.status.conditions[0].message"))
		}
		_, err := w.Kubectl(context.Background(), "delete", "--namespace", w.Namespace, "--filename", path)
		w.Must(err)
	})
}

func (w *world) addNodes(names ...string) {
	for _, name := range names {
		_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: name, Labels: map[string]string{"rack": "r1"}, Allocatable: kubelet.Resources("1", "64Gi")})
		w.Must(err)
	}
}

// await waits until so many of the workload's pods run and so many say why they wait, and returns those that run.
func (w *world) await(running, waiting int) []corev1.Pod {
	w.T.Helper()
	return w.awaitAny(running+waiting, running)
}

// awaitAny is await for several numbers of running pods among so many.
func (w *world) awaitAny(total int, running ...int) (pods []corev1.Pod) {
	w.T.Helper()
	w.Eventually(func() error {
		var list corev1.PodList
		w.Must(w.Client.List(w.Ctx, &list, client.InNamespace(w.Namespace), client.HasLabels{"member"}))
		live := slices.DeleteFunc(list.Items, func(p corev1.Pod) bool { return p.Status.Phase == corev1.PodFailed })
		explained := 0
		for _, p := range live {
			if p.Spec.NodeName == "" && len(p.Status.Conditions) > 0 {
				explained++
			}
		}
		pods = slices.DeleteFunc(slices.Clone(live), func(p corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning || p.DeletionTimestamp != nil })
		if !slices.Contains(running, len(pods)) || len(pods)+explained != total || len(live) != total {
			return fmt.Errorf("of %d pods %d run and %d wait, and not %v of %d", len(live), len(pods), explained, running, total)
		}
		return nil
	})
	return pods
}

func names(pods []corev1.Pod) string {
	var uids []string
	for _, p := range pods {
		uids = append(uids, p.Name+"/"+string(p.UID))
	}
	return strings.Join(uids, " ")
}

func TestGangs(t *testing.T) {
	for _, work := range workloads {
		t.Run(work.file, func(t *testing.T) {
			w := newWorld(t, work.framework)

			t.Log("With room for all but one, only a stage that the others must follow starts.")
			w.addNodes("a", "b", "c")
			w.submit(work.file)
			w.await(work.first, size-work.first)
			w.restart()
			w.addNodes("d")
			members := w.await(size, 0)

			t.Log("A restart changes nothing.")
			w.restart()
			w.Submit(harness.App("other").Queue("root.other").Workers(1, harness.Spec("1", harness.Forever)))
			w.AwaitWaiting("other", 0)
			harness.Equal(w.World, "the pods", names(w.await(size, 0)), names(members))

			t.Log("A member that is deleted is replaced before work that has waited longer.")
			lost := members[len(members)-1]
			w.Must(w.Client.Delete(w.Ctx, &lost))
			w.AwaitGone(&lost)
			w.await(size, 0)
			harness.Equal(w.World, "the other application's pods that ever started", len(w.Journal(kubelet.Started, "other", v1alpha1.RoleWorker)), 0)

			t.Log("It is preempted whole, and returns.")
			w.declare("root.other", "{capacity: 100%}")
			other := w.AwaitRunning("other", v1alpha1.RoleWorker, 1)
			w.awaitAny(size, work.first, 0) // If the later stage's pods come back first, all wait together.
			w.Exit(other[0], 0)
			w.await(size, 0)

			t.Log("One Application tells of it all, under the user who submitted it.")
			record := w.AwaitRecord(work.name(), "whole again", func(s *v1alpha1.ApplicationStatus) bool {
				return s.State == v1alpha1.ApplicationRunning && s.Workload.Preempted >= size && *s.Workload.Gang == v1alpha1.GangStatus{MinCount: size, Created: size, Running: size, Started: true}
			})
			harness.Equal(w.World, "user", record.Status.User, "admin")
			harness.Equal(w.World, "Applications", len(w.Records(work.name())), 1)

			t.Log("A kill stops it for good.")
			w.Edit(record, func() { record.Spec.DesiredState = v1alpha1.ApplicationKilled })
			w.AwaitRecordIn(work.name(), v1alpha1.ApplicationKilled, v1alpha1.ReasonKilled)
			w.restart()
			w.AwaitUsed(v1alpha1.DefaultQueue, "0")
			if work.framework.Name == sandbox.LeaderWorkerSet.Name { // Nothing can stop one group, so its new pods wait.
				w.AwaitRecordIn(work.name(), v1alpha1.ApplicationKilled, v1alpha1.ReasonKilled)
				w.awaitAny(cmp.Or(work.first, size), 0)
			} else {
				w.await(0, 0)
			}
			harness.Equal(w.World, "Applications", len(w.Records(work.name())), 1)
		})
	}
}
