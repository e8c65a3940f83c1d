// Package realnode gives a sandbox one real node: the kubelet, containerd,
// kube-proxy and CoreDNS, found on PATH. They run only inside the namespaces
// that Isolate makes, and change nothing outside. No image can be pulled there.
package realnode

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	// Name is the node's name.
	Name = "node"
	// CPUs is how many cores the node offers to pods.
	CPUs = 2
	// StaticPodDir is where the kubelet watches for static pods' manifests.
	StaticPodDir = "/run/node/static-pods"

	// NodeIP is where pods reach the process that started the cluster.
	NodeIP       = "10.88.0.1"
	podRange     = "10.88.0.0/24"
	serviceRange = "10.0.0.0/16"
	apiServiceIP = "10.0.0.1"
	socket       = "/run/containerd/containerd.sock"
	startTimeout = 3 * time.Minute
)

//go:embed config
var configTemplates embed.FS

// Cluster is a sandbox with a controller manager, a scheduler and a real node.
type Cluster struct {
	*sandbox.Cluster
	// Kubelet is the node's agent.
	Kubelet *process.Process

	settings settings
}

// settings are what the files under config refer to.
type settings struct {
	Dir, StaticPodDir, Kubeconfig   string
	CertFile, KeyFile, ClientCAFile string
	NodeIP, PodRange, ServiceRange  string
	Socket, PauseImage              string
	SpareCPUs                       int
}

func (s settings) path(file string) string { return filepath.Join(s.Dir, file) }

// Start brings the cluster up, and returns once its node is ready for pods.
// It ends with the isolated program, which need not stop it.
func Start(ctx context.Context) (*Cluster, error) {
	if !Isolated() {
		return nil, errors.New("a real node starts only in a program that Isolate runs")
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	const dir = "/run/node"
	c := &Cluster{settings: settings{
		Dir: dir, StaticPodDir: StaticPodDir, CertFile: dir + "/serving.crt", KeyFile: dir + "/serving.key",
		NodeIP: NodeIP, PodRange: podRange, ServiceRange: serviceRange,
		Socket: socket, PauseImage: pauseImage, SpareCPUs: max(0, runtime.NumCPU()-CPUs),
	}}
	for _, step := range []func(context.Context) error{c.startControlPlane, c.configure, c.startRuntime, c.startAgents} {
		if err := step(ctx); err != nil {
			return nil, fmt.Errorf("start real node: %w", err)
		}
	}
	return c, nil
}

// startControlPlane opens the API server to pods, under the names that they know it by.
func (c *Cluster) startControlPlane(ctx context.Context) error {
	s := c.settings
	names := []string{"kubernetes.default.svc", "kubernetes.default.svc.cluster.local"}
	certificate, key, err := cert.GenerateSelfSignedCertKey(NodeIP, []net.IP{net.ParseIP(apiServiceIP)}, names)
	if err != nil {
		return err
	}
	if err := errors.Join(cert.WriteCert(s.CertFile, certificate), os.WriteFile(s.KeyFile, key, 0o600)); err != nil {
		return err
	}
	c.Cluster, err = sandbox.Start(ctx, sandbox.Options{
		ControllerManager: true,
		Scheduler:         true,
		APIServerArgs: []string{
			"--bind-address=0.0.0.0", // Of the isolated network.
			"--advertise-address=" + NodeIP,
			"--endpoint-reconciler-type=lease",
			"--enable-admission-plugins=OwnerReferencesPermissionEnforcement", // As on OpenShift.
			"--service-cluster-ip-range=" + serviceRange,
			fmt.Sprintf("--tls-sni-cert-key=%s,%s:%s,%s", s.CertFile, s.KeyFile, NodeIP, strings.Join(names, ",")),
			"--kubelet-certificate-authority=" + s.CertFile,
		},
		ControllerManagerArgs: []string{"--root-ca-file=" + s.CertFile},
	})
	return err
}

func (c *Cluster) configure(context.Context) error {
	credentials, err := c.Certificate(Name)
	if err != nil {
		return err
	}
	if err := os.Mkdir(StaticPodDir, 0o755); err != nil {
		return err
	}
	c.settings.Kubeconfig, c.settings.ClientCAFile = c.Kubeconfig, credentials.CAFile
	for _, config := range template.Must(template.ParseFS(configTemplates, "config/*")).Templates() {
		file, err := os.Create(c.settings.path(config.Name()))
		if err != nil {
			return err
		}
		if err := errors.Join(config.Execute(file, c.settings), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) startRuntime(ctx context.Context) error {
	containerd, err := c.Run("containerd", "--config="+c.settings.path("containerd.toml"))
	if err != nil {
		return err
	}
	if err := containerd.WaitForLog(ctx, "containerd successfully booted"); err != nil {
		return err
	}
	return c.loadBasics(ctx)
}

func (c *Cluster) startAgents(ctx context.Context) (err error) {
	s := c.settings
	if c.Kubelet, err = c.Run("kubelet", "--config="+s.path("kubelet.yaml"), "--kubeconfig="+s.Kubeconfig, "--node-ip="+NodeIP); err != nil {
		return err
	}
	if err := c.Kubelet.WaitFor(ctx, func() bool { return c.ready(ctx) }); err != nil {
		return err
	}
	proxy, proxyErr := c.Run("kube-proxy", "--config="+s.path("kube-proxy.yaml"))
	dns, dnsErr := c.Run("coredns", "-conf="+s.path("Corefile"))
	if err := errors.Join(proxyErr, dnsErr); err != nil {
		return err
	}
	return errors.Join(proxy.WaitFor(ctx, accepts(apiServiceIP+":443")), dns.WaitFor(ctx, accepts(NodeIP+":53")))
}

// ready reports whether the node has registered and lost the taint of a new one.
func (c *Cluster) ready(ctx context.Context) bool {
	var node corev1.Node
	return c.Client.Get(ctx, client.ObjectKey{Name: Name}, &node) == nil && len(node.Spec.Taints) == 0
}

func accepts(address string) func() bool {
	return func() bool {
		connection, err := net.DialTimeout("tcp", address, 250*time.Millisecond)
		return err == nil && connection.Close() == nil
	}
}
