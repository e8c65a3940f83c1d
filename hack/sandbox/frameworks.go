package sandbox

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Framework is a controller that hack/frameworks pins.
type Framework struct {
	// Name is that of the service account that it runs as.
	Name string

	module, main string
	// crds and webhooks are paths in the module.
	crds, webhooks string
	// config is the API version of its configuration file, if it has webhooks. Otherwise it takes args.
	config string
	args   []string
}

// The frameworks.
var (
	JobSet = Framework{
		Name: "jobset", module: "sigs.k8s.io/jobset", main: "sigs.k8s.io/jobset",
		crds: "config/components/crd/bases", webhooks: "config/components/webhook", config: "config.jobset.x-k8s.io/v1alpha1",
	}
	LeaderWorkerSet = Framework{
		Name: "lws", module: "sigs.k8s.io/lws", main: "sigs.k8s.io/lws/cmd",
		crds: "config/crd/bases", webhooks: "config/webhook", config: "config.lws.x-k8s.io/v1alpha1",
	}
	KubeRay = Framework{
		Name: "kuberay", module: "github.com/ray-project/kuberay/ray-operator", main: "github.com/ray-project/kuberay/ray-operator",
		crds: "config/crd/bases", args: []string{"--metrics-addr=0", "--health-probe-bind-address=0", "--enable-leader-election=false"},
	}
	MPIOperator = Framework{
		Name: "mpi-operator", module: "github.com/kubeflow/mpi-operator", main: "github.com/bobbin-dev/bobbin/hack/frameworks/mpi-operator",
		crds: "manifests/base/kubeflow.org_mpijobs.yaml",
	}
)

const frameworkConfig = `apiVersion: %s
kind: Configuration
leaderElection: {leaderElect: false}
internalCertManagement: {enable: false}
metrics: {bindAddress: "0"}
health: {healthProbeBindAddress: "0"}
webhook: {host: %s, port: %d, certDir: %q}
`

// StartFramework installs a framework's CRDs and webhooks, and runs its controller until the sandbox stops.
func (c *Cluster) StartFramework(ctx context.Context, f Framework) error {
	program, module, err := c.cache.Framework(ctx, f.main, f.module)
	if err != nil {
		return err
	}
	if _, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{Paths: []string{filepath.Join(module, f.crds)}, ErrorIfPathMissing: true, MaxTime: startTimeout}); err != nil {
		return err
	}
	identity, err := c.ServiceAccount(ctx, "default", f.Name)
	if err != nil {
		return err
	}
	if _, err := c.Kubectl(ctx, "create", "clusterrolebinding", f.Name, "--clusterrole=cluster-admin", "--serviceaccount=default:"+f.Name); err != nil {
		return err
	}
	args := append([]string{"--kubeconfig=" + identity.Kubeconfig}, f.args...)
	if f.webhooks == "" {
		_, err := c.Run(program, args...)
		return err
	}

	webhooks, err := c.installWebhooks(ctx, f.Name, filepath.Join(module, f.webhooks))
	if err != nil {
		return err
	}
	config := c.newPath(f.Name, ".yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, frameworkConfig, f.config, loopback, webhooks.LocalServingPort, webhooks.LocalServingCertDir), 0o600); err != nil {
		return err
	}
	controller, err := c.Run(program, append(args, "--config="+config)...)
	if err != nil {
		return err
	}
	defer webhooks.Cleanup() //nolint:errcheck // It removes a temporary certificate, which the controller has read by then.
	return controller.WaitFor(ctx, func() bool {
		connection, err := tls.Dial("tcp", fmt.Sprint(loopback, ":", webhooks.LocalServingPort), &tls.Config{InsecureSkipVerify: true})
		return err == nil && connection.Close() == nil
	})
}

// installWebhooks stores the webhook configurations of a kustomization under a name, pointed at loopback.
func (c *Cluster) installWebhooks(ctx context.Context, name, kustomization string) (*envtest.WebhookInstallOptions, error) {
	manifests, err := c.Kubectl(ctx, "kustomize", kustomization)
	if err != nil {
		return nil, err
	}
	path := c.newPath(name, ".yaml")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(manifests, "-webhook-configuration", "-"+name)), 0o600); err != nil {
		return nil, err
	}
	webhooks := &envtest.WebhookInstallOptions{Paths: []string{path}, LocalServingHost: loopback}
	return webhooks, webhooks.Install(c.Config)
}
