//go:build e2e

package e2e

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

const (
	patience     = 2 * time.Minute
	pollInterval = 50 * time.Millisecond
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), pollInterval, patience, true, func(context.Context) (bool, error) {
		return holds(), nil
	}); err != nil {
		t.Fatalf("wait until %s: %v", what, err)
	}
}

// run returns a command's standard output.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// kubectl acts as the cluster's administrator. It works during a test's clean-up too.
func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return run(t, cluster.KubectlCommand(ctx, cluster.Identity, args...))
}

// cli runs the packaged kubectl-bobbin.
func cli(t *testing.T, as sandbox.Identity, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(dist, "linux-"+runtime.GOARCH, "kubectl-bobbin"), args...)
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+as.Kubeconfig)
	return run(t, cmd)
}

func testdata(name string) string {
	return filepath.Join(cluster.Checkout, "test", "e2e", "testdata", name)
}

// explainFailure shows the cluster's state if the test has failed by the time it ends.
func explainFailure(t *testing.T) {
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		show := func(args ...string) string {
			out, err := cluster.Kubectl(context.Background(), args...)
			t.Logf("kubectl %s: %v\n%s", strings.Join(args, " "), err, out)
			return out
		}
		show("get", "bobbin,pods,persistentvolumeclaims", "--all-namespaces", "--output=wide")
		show("events", "--all-namespaces", "--types=Warning")
		for _, pod := range pods(t, client.HasLabels{"app.kubernetes.io/component"}) {
			show("logs", "--namespace="+pod.Namespace, pod.Name, "--tail=25")
		}
	})
}

func pods(t *testing.T, options ...client.ListOption) []corev1.Pod {
	t.Helper()
	var list corev1.PodList
	must(t, cluster.Client.List(context.Background(), &list, options...))
	return list.Items
}

// tenant is a user with the edit role in a namespace of their own, and no other right.
type tenant struct {
	*testing.T
	sandbox.Identity
	namespace string
}

func newTenant(t *testing.T, namespace string) tenant {
	must(t, cluster.CreateNamespace(t.Context(), namespace))
	identity, err := cluster.ServiceAccount(t.Context(), namespace, "submitter")
	must(t, err)
	kubectl(t, "create", "rolebinding", "submitter", "--namespace="+namespace, "--clusterrole=edit", "--serviceaccount="+namespace+":submitter")
	u := tenant{t, identity, namespace}
	t.Cleanup(u.leave)
	explainFailure(t)
	eventually(t, "the edit role covers applications", func() bool {
		return cluster.KubectlCommand(t.Context(), identity, "auth", "can-i", "create", "applications.bobbin.dev").Run() == nil
	})
	return u
}

// leave frees the node for the next test.
func (u tenant) leave() {
	kubectl(u.T, "delete", "bapp,jobs", "--all", "--namespace="+u.namespace)
	kubectl(u.T, "delete", "pods,persistentvolumeclaims", "--all", "--namespace="+u.namespace)
}

func (u tenant) kubectl(args ...string) string {
	u.Helper()
	return run(u.T, cluster.KubectlCommand(u.Context(), u.Identity, args...))
}

func (u tenant) apply(name string) {
	u.Helper()
	u.kubectl("apply", "--filename="+testdata(name))
}

// await returns the application once it meets the condition.
func (u tenant) await(name, what string, holds func(v1alpha1.ApplicationStatus) bool) v1alpha1.ApplicationStatus {
	u.Helper()
	var app v1alpha1.Application
	eventually(u.T, name+" "+what, func() bool {
		must(u.T, cluster.Client.Get(u.Context(), client.ObjectKey{Namespace: u.namespace, Name: name}, &app))
		return holds(app.Status)
	})
	return app.Status
}

func (u tenant) awaitRunning(name string, workers int32) {
	u.Helper()
	u.await(name, "has its workers running", func(s v1alpha1.ApplicationStatus) bool {
		return s.State == v1alpha1.ApplicationRunning && s.Containers.Running == workers
	})
}

// awaitEnd checks that the application ends as it should, in its first attempt.
func (u tenant) awaitEnd(name string, want v1alpha1.ApplicationState) v1alpha1.ApplicationStatus {
	u.Helper()
	status := u.await(name, "ends", func(s v1alpha1.ApplicationStatus) bool { return s.State.Final() })
	if status.State != want || status.Attempt != 1 {
		u.Fatalf("%s ended %s in attempt %d, want %s in attempt 1: %s", name, status.State, status.Attempt, want, status.Message)
	}
	return status
}

func (u tenant) pods(application string) []corev1.Pod {
	u.Helper()
	return pods(u.T, client.InNamespace(u.namespace), client.MatchingLabels{v1alpha1.LabelApplication: application})
}

// cleanupLog checks that the clean-up succeeded at its first try, and returns what it printed.
func (u tenant) cleanupLog(status v1alpha1.ApplicationStatus) string {
	u.Helper()
	if status.Cleanup == nil || status.Cleanup.State != v1alpha1.CleanupSucceeded || status.Cleanup.Try != 1 {
		u.Fatalf("clean-up is %+v, want success at the first try", status.Cleanup)
	}
	return u.kubectl("logs", status.Cleanup.Pod)
}
