//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// system is where the chart goes. It is not the default, so that a namespace left fixed in the chart shows.
const system = "batch-system"

func TestChart(t *testing.T) {
	installChart(t)
	t.Run("example master and its clean-up", testExampleMaster)
	t.Run("kill", testKill)
	t.Run("preemption", testPreemption)
	t.Run("refusal by the kubelet", testOutOfCPU)
	t.Run("faults in containers", testContainerFaults)
	t.Run("gang, Jobs and a delegated pod", testPlacement)
	t.Run("volumes that bind on first use", testFirstUse)
	t.Run("failover", testFailover)
	t.Run("upgrade", testUpgrade)
	t.Run("uninstall", testUninstall)
}

// installChart installs the packaged chart until the test ends.
func installChart(t *testing.T) {
	must(t, cluster.CreateNamespace(t.Context(), system))
	kubectl(t, "label", "namespace", system, "pod-security.kubernetes.io/enforce=restricted")
	// The sandbox starts with the CRDs, which the chart must bring itself.
	removeCRDs(t)
	t.Cleanup(func() { runHelm(t, "uninstall", "bobbin", "--ignore-not-found") })
	explainFailure(t)
	runHelm(t, "install", "bobbin", packagedChart(t))
}

func packagedChart(t *testing.T) string {
	charts, err := filepath.Glob(filepath.Join(dist, "bobbin-*.tgz"))
	if len(charts) != 1 {
		t.Fatalf("found charts %q, %v", charts, err)
	}
	return charts[0]
}

func runHelm(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.Command(string(helmTool), append(args, "--namespace="+system, "--wait", "--timeout="+patience.String())...)
	cmd.Dir = dist
	run(t, cmd)
}

// removeCRDs first removes the policy that an earlier test's operator may have left to protect them.
func removeCRDs(t *testing.T) {
	kubectl(t, "delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", v1alpha1.CRDPolicy, "--ignore-not-found")
	eventually(t, "the CRDs are deleted", func() bool {
		_, err := cluster.Kubectl(t.Context(), "delete", "--kustomize=config/crd", "--ignore-not-found")
		return err == nil
	})
}

func testUninstall(t *testing.T) {
	u := newTenant(t, "uninstall")
	u.apply("service.yaml")
	u.awaitRunning("service", 2)
	untouched := u.watchRunning("service")

	runHelm(t, "uninstall", "bobbin")
	eventually(t, "the operator has gone", func() bool { return len(pods(t, client.InNamespace(system))) == 0 })
	untouched()
	t.Log(cli(t, cluster.Identity, "uninstall", "--yes"))
	untouched()
	// Only a namespace in which nothing is stranded can go.
	kubectl(t, "delete", "namespace", u.namespace)
}

// TestKustomize installs the committed bases by a git URL, from a directory outside the checkout.
func TestKustomize(t *testing.T) {
	render := func(base string) string {
		cmd := cluster.KubectlCommand(t.Context(), cluster.Identity, "kustomize", "file://"+cluster.Checkout+"//config/"+base)
		cmd.Dir = t.TempDir()
		path := filepath.Join(cmd.Dir, base+".yaml")
		must(t, os.WriteFile(path, []byte(run(t, cmd)), 0o600))
		return path
	}
	testManifest(t, render("default"), "--filename="+render("operator"))
}

func TestOneFileManifest(t *testing.T) {
	manifest := filepath.Join(dist, "bobbin.yaml")
	testManifest(t, manifest, "--filename="+manifest, "--selector=app.kubernetes.io/name=bobbin,app.kubernetes.io/component!=crd")
}

// testManifest runs an application under the manifest's Bobbin, and then removes that with the given flags.
func testManifest(t *testing.T, manifest string, removal ...string) {
	removeCRDs(t)
	t.Cleanup(func() {
		kubectl(t, append([]string{"delete"}, removal...)...)
		kubectl(t, "get", "bq") // The CRDs stay.
	})
	explainFailure(t)
	kubectl(t, "apply", "--server-side", "--filename="+manifest)
	kubectl(t, "rollout", "status", "deployment", "--namespace=bobbin-system")

	u := newTenant(t, strings.ToLower(t.Name()))
	u.apply("gang.yaml")
	u.awaitEnd("gang", v1alpha1.ApplicationSucceeded)
	u.runDelegated()
}

func TestGoInstallFromAClone(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	run(t, exec.Command("git", "clone", "--quiet", cluster.Checkout, clone))
	install := exec.Command("go", "install", ".", "./cmd/kubectl-bobbin")
	install.Dir, install.Env = clone, append(os.Environ(), "GOBIN="+bin)
	run(t, install)
	for program, want := range map[string]string{"bobbin": "leader-elect", "kubectl-bobbin": "uninstall"} {
		if help, _ := exec.Command(filepath.Join(bin, program), "--help").CombinedOutput(); !strings.Contains(string(help), want) {
			t.Errorf("%s --help does not mention %s:\n%s", program, want, help)
		}
	}
}
