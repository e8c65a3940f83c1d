// Package importer_test takes what kubectl bobbin import prints to a real API server.
package importer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

var cluster *sandbox.Cluster

func TestMain(m *testing.M) {
	var err error
	if cluster, err = sandbox.Start(context.Background(), sandbox.Options{}); err != nil {
		log.Fatal(err)
	}
	if err = cluster.Install(context.Background(), "./cmd/kubectl-bobbin"); err == nil {
		m.Run()
	}
	if err = errors.Join(err, cluster.Stop()); err != nil {
		log.Fatal(err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plugin runs kubectl bobbin among the importer's fixtures.
func plugin(t *testing.T, stdin []byte, arguments string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), filepath.Join(cluster.Path()[0], "kubectl-bobbin"), append(strings.Fields(arguments), "--kubeconfig", cluster.Kubeconfig)...)
	command.Dir = filepath.Join(cluster.Checkout, "cmd/kubectl-bobbin/internal/importer/testdata")
	command.Stdin, command.Stderr = bytes.NewReader(stdin), &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", arguments, err, &stderr)
	}
	return out
}

func apply(t *testing.T, manifests []byte) {
	t.Helper()
	command := cluster.KubectlCommand(t.Context(), cluster.Identity, "apply", "--validate=strict", "--warnings-as-errors", "-f", "-")
	command.Stdin = bytes.NewReader(manifests)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("apply: %v\n%s", err, out)
	}
}

func TestImportedQueuesApply(t *testing.T) {
	for arguments, queues := range map[string]int{
		"percentages.xml yarn-site.xml": 7,
		"weights.xml -o json":           5,
		"vectors.xml":                   4,
		"fair.xml":                      7,
		"fair.xml yarn-site.xml --cluster-size cpu=100,memory=1000Gi": 7,
	} {
		t.Run(arguments, func(t *testing.T) {
			check(t, cluster.Reset(t.Context()))
			apply(t, plugin(t, nil, "import "+arguments))
			var stored v1alpha1.QueueList
			if check(t, cluster.Client.List(t.Context(), &stored)); len(stored.Items) != queues {
				t.Errorf("the cluster has %d queues, want %d", len(stored.Items), queues)
			}
		})
	}
}

// TestSimulateTriesImportedQueuesOnALiveCluster takes the step between importing and applying.
func TestSimulateTriesImportedQueuesOnALiveCluster(t *testing.T) {
	ctx := t.Context()
	check(t, cluster.Reset(ctx))
	_, err := cluster.Nodes.Add(ctx, kubelet.NodeSpec{Name: "only"})
	check(t, err)
	check(t, cluster.CreateNamespace(ctx, "default"))
	apply(t, []byte(`
apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata: {name: nightly, annotations: {simulate.bobbin.dev/duration: 1h}}
spec:
  master:
    template: {spec: {containers: [{name: main, image: x, command: [sleep, infinity], resources: {requests: {cpu: 1}}}]}}
  requests:
  - name: workers
    count: 6
    template: {spec: {containers: [{name: main, image: x, command: [sleep, infinity], resources: {requests: {cpu: 1}}}]}}`))
	operator, err := cluster.StartOperator(ctx, sandbox.OperatorOptions{})
	check(t, err)
	defer operator.Kill()
	_, err = cluster.Kubectl(ctx, "wait", "bapp/nightly", "--for=jsonpath={.status.containers.running}=3", "--timeout=2m")
	check(t, err)

	// Three workers wait. Once the others end they run side by side, or with half of the node one by one.
	queues := plugin(t, nil, "import weights.xml -D yarn.scheduler.capacity.root.default.maximum-capacity=50 -D yarn.scheduler.capacity.root.default.user-limit-factor=-1")
	var result struct {
		Runs []struct {
			Seconds  float64
			Problems []struct{ Message string }
		}
	}
	check(t, json.Unmarshal(plugin(t, queues, "simulate --live --compare - -o json"), &result))
	for i, hours := range []float64{2, 4} {
		if run := result.Runs[i]; math.Round(run.Seconds/3600) != hours || len(run.Problems) > 0 {
			t.Errorf("run %d took %g s with the problems %v, want %g h", i, run.Seconds, run.Problems, hours)
		}
	}
}
