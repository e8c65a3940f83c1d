// Package cli_test runs the kubectl plugin, as a program, against one sandbox.
package cli_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// patience bounds whatever should happen at once.
const patience = time.Minute

var cluster *sandbox.Cluster

func TestMain(m *testing.M) {
	code, err := runInSandbox(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runInSandbox(m *testing.M) (code int, err error) {
	ctx := context.Background()
	if cluster, err = sandbox.Start(ctx, sandbox.Options{}); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	if err := errors.Join(cluster.Install(ctx, "./cmd/kubectl-bobbin"),
		cluster.CreateNamespace(ctx, "other"), cluster.CreateNamespace(ctx, "bobbin-system")); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// empty gives a test a cluster with nothing in it, and no operator.
func empty(t testing.TB) {
	t.Helper()
	must(t, cluster.Reset(t.Context()))
	kubectl(t, "delete", "leases", "--all", "-n", "bobbin-system")
}

// operating gives a test the operator, and nodes of 4 CPUs and 16 GiB that run pods as processes.
func operating(t *testing.T, nodes ...string) *process.Process {
	t.Helper()
	empty(t)
	for _, name := range nodes {
		_, err := cluster.Nodes.Add(t.Context(), kubelet.NodeSpec{Name: name, Runtime: kubelet.Processes})
		must(t, err)
	}
	return startOperator(t)
}

func startOperator(t *testing.T, args ...string) *process.Process {
	t.Helper()
	operator, err := cluster.StartOperator(t.Context(), sandbox.OperatorOptions{Args: args})
	must(t, err)
	t.Cleanup(func() {
		operator.Kill()
		if t.Failed() {
			t.Logf("the operator's log:\n%s", operator.Log())
		}
	})
	return operator
}

func kubectl(t testing.TB, args ...string) string {
	t.Helper()
	out, err := cluster.Kubectl(t.Context(), args...)
	must(t, err)
	return out
}

func apply(t testing.TB, manifests ...string) {
	t.Helper()
	cmd := cluster.KubectlCommand(t.Context(), cluster.Identity, "apply", "-f", "-")
	cmd.Stdin = strings.NewReader(strings.Join(manifests, "\n---\n"))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("kubectl apply: %v\n%s", err, out)
	}
}

func queue(name, spec string) string {
	return fmt.Sprintf("{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: %s}, spec: {%s}}", name, spec)
}

// application takes a name, or a namespace and a name with a slash between.
func application(name string, spec ...string) string {
	namespace, base := path.Split(name)
	return fmt.Sprintf("{apiVersion: bobbin.dev/v1alpha1, kind: Application, metadata: {namespace: %s, name: %s}, spec: {%s}}",
		cmp.Or(strings.TrimSuffix(namespace, "/"), "default"), base, strings.Join(spec, ", "))
}

// containers is a pod's one container, which takes a CPU and runs a script.
func containers(script string) string {
	return fmt.Sprintf("containers: [{name: main, image: busybox, command: [sh, -c, %q], resources: {requests: {cpu: 1, memory: 1Gi}}}]", script)
}

func template(script string) string { return "template: {spec: {" + containers(script) + "}}" }
func master(script string) string   { return "master: {" + template(script) + "}" }
func cleanup(script string) string  { return "cleanup: {" + template(script) + "}" }

func workers(count int, script string) string {
	return fmt.Sprintf("requests: [{name: workers, count: %d, maxAttempts: 1, %s}]", count, template(script))
}

func adoptedPod(name, metadata, script string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s, %s}, spec: {schedulerName: bobbin, restartPolicy: Never, %s}}",
		name, metadata, containers(script))
}

// forever is a script that runs until it is told to stop.
const forever = "exec sleep 3600"

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, patience, true,
		func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}

func getApplication(t testing.TB, name string) *v1alpha1.Application {
	t.Helper()
	var app v1alpha1.Application
	must(t, cluster.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, &app))
	return &app
}

func awaitRunning(t testing.TB, name string, workers int32) {
	t.Helper()
	eventually(t, name+" to run", func() bool {
		status := getApplication(t, name).Status
		return status.State == v1alpha1.ApplicationRunning && status.Containers.Running == workers
	})
}

// getPod returns nil if there is none.
func getPod(t testing.TB, name string) *corev1.Pod {
	t.Helper()
	var pod corev1.Pod
	if err := cluster.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, &pod); err != nil {
		must(t, client.IgnoreNotFound(err))
		return nil
	}
	return &pod
}

func awaitPod(t testing.TB, name string, phase corev1.PodPhase) {
	t.Helper()
	eventually(t, fmt.Sprintf("pod %s to be %s", name, phase), func() bool { return getPod(t, name).Status.Phase == phase })
}

// tenant is someone who may read pods and Bobbin's objects in the default namespace, and nothing else.
func tenant(t *testing.T) sandbox.Identity {
	t.Helper()
	meta := metav1.ObjectMeta{Namespace: "default", Name: "tenant"}
	for _, object := range []client.Object{
		&rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{{
			APIGroups: []string{"", "bobbin.dev"},
			Resources: []string{"pods", "applications", "containerallocations"},
			Verbs:     []string{"get", "list", "watch"},
		}}},
		&rbacv1.RoleBinding{
			ObjectMeta: meta,
			RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: meta.Name},
			Subjects:   []rbacv1.Subject{{Kind: "User", Name: "tenant"}},
		},
	} {
		must(t, client.IgnoreAlreadyExists(cluster.Client.Create(t.Context(), object)))
	}
	identity, err := cluster.User("tenant")
	must(t, err)
	own, err := identity.NewClient()
	must(t, err)
	eventually(t, "the role to apply", func() bool { return own.List(t.Context(), &corev1.PodList{}, client.InNamespace("default")) == nil })
	return identity
}
