package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/keyutil"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/hack/sandbox/binaries"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// The processes are started here and not by envtest, whose children survive a
// killed parent and cannot be measured or restarted in place.

const (
	loopback     = "127.0.0.1"
	startTimeout = 3 * time.Minute
	// unlimitedQPS is a client rate limit that no sandbox can reach.
	unlimitedQPS = 100_000
)

// Ports are taken in turn from below those that the kernel hands out. One of its own could go
// to another socket before a program has bound it, or while that program is being restarted.
const firstPort, portCount = 20_000, 10_000

var (
	portOffset = rand.Int64N(portCount) // It keeps sandboxes of different processes apart.
	portsTried atomic.Int64
)

// FreeAddress returns a host:port on loopback where nothing listens, for a
// program's metrics, webhook or extender.
func FreeAddress() (_ string, err error) {
	for range portCount {
		address := fmt.Sprint(loopback, ":", firstPort+(portOffset+portsTried.Add(1))%portCount)
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", fmt.Errorf("find a free port: %w", err)
}

func (c *Cluster) startEtcd(ctx context.Context) error {
	program, err := c.cache.Etcd(ctx)
	if err != nil {
		return err
	}
	clients, clientsErr := FreeAddress()
	peers, peersErr := FreeAddress()
	if err := errors.Join(clientsErr, peersErr); err != nil {
		return err
	}
	c.etcdURL = url.URL{Scheme: "http", Host: clients}
	clientURL, peerURL := c.etcdURL.String(), "http://"+peers
	c.Etcd, err = c.serve(ctx, clientURL+"/readyz", program,
		"--data-dir="+filepath.Join(c.Dir, "etcd"),
		"--listen-client-urls="+clientURL, "--advertise-client-urls="+clientURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL,
		"--heartbeat-interval=20", "--election-timeout=100", // A lone member need not wait to elect itself.
		"--unsafe-no-fsync", "--quota-backend-bytes=8000000000", "--log-level=error")
	return err
}

func (c *Cluster) startAPIServer(ctx context.Context) error {
	tokenKey := filepath.Join(c.Dir, "service-account.key")
	if _, _, err := keyutil.LoadOrGenerateKeyFile(tokenKey); err != nil {
		return err
	}
	args := slices.Concat(c.servingArgs(c.apiAddress), []string{
		"--etcd-servers=" + c.etcdURL.String(),
		"--advertise-address=" + loopback,
		"--endpoint-reconciler-type=none", // Endpoints may not hold a loopback address.
		"--client-ca-file=" + c.serving.CAFile,
		"--authorization-mode=RBAC",
		"--allow-privileged",
		"--service-cluster-ip-range=10.0.0.0/16",
		"--service-account-issuer=https://" + c.apiAddress,
		"--service-account-key-file=" + tokenKey,
		"--service-account-signing-key-file=" + tokenKey,
		"--kubelet-preferred-address-types=InternalIP",
		"--kubelet-certificate-authority=" + c.serving.CAFile,
		"--kubelet-client-certificate=" + c.serving.CertFile,
		"--kubelet-client-key=" + c.serving.KeyFile,
	}, c.options.APIServerArgs)
	server, err := c.serve(ctx, "https://"+c.apiAddress+"/readyz", filepath.Join(c.kubernetesDir, "kube-apiserver"), args...)
	if err != nil {
		return err
	}
	c.APIServer = server
	return nil
}

// RestartAPIServer kills the API server, unless it is dead already, and starts
// it again with the same address, credentials and data.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	c.APIServer.Kill()
	return c.startAPIServer(ctx)
}

// StartControllers adds kube-controller-manager and kube-scheduler to a sandbox that was started without them.
func (c *Cluster) StartControllers(ctx context.Context) error {
	c.options.ControllerManager, c.options.Scheduler = true, true
	return c.startComponents(ctx)
}

func (c *Cluster) startComponents(ctx context.Context) (err error) {
	if c.options.ControllerManager {
		if c.ControllerManager, err = c.startControllerManager(ctx); err != nil {
			return err
		}
	}
	if c.options.Scheduler {
		c.Scheduler, err = c.StartScheduler(ctx, nil)
	}
	return err
}

func (c *Cluster) startControllerManager(ctx context.Context) (*process.Process, error) {
	identity, err := c.User("system:kube-controller-manager", "system:masters")
	if err != nil {
		return nil, err
	}
	return c.serveComponent(ctx, "/healthz", filepath.Join(c.kubernetesDir, "kube-controller-manager"), append([]string{
		"--kubeconfig=" + identity.Kubeconfig,
		"--leader-elect=false",
		fmt.Sprint("--kube-api-qps=", unlimitedQPS),
		fmt.Sprint("--kube-api-burst=", unlimitedQPS),
		"--root-ca-file=" + c.serving.CAFile,
		"--flex-volume-plugin-dir=" + filepath.Join(c.Dir, "flex-volumes"), // It creates this directory.
	}, c.options.ControllerManagerArgs...)...)
}

// StartScheduler starts a kube-scheduler and waits until its caches are full. A nil configuration is the
// stock one. The sandbox turns leader election off, lifts the rate limit and, unless the given one names
// a kubeconfig, supplies one.
func (c *Cluster) StartScheduler(ctx context.Context, given *schedulerconfig.KubeSchedulerConfiguration) (*process.Process, error) {
	dir, err := c.cache.Kubernetes(ctx, binaries.Version(cmp.Or(os.Getenv(EnvSchedulerVersion), os.Getenv(EnvVersion))))
	if err != nil {
		return nil, err
	}
	identity, err := c.User("system:kube-scheduler", "system:masters")
	if err != nil {
		return nil, err
	}
	config := ptr.Deref(given, schedulerconfig.KubeSchedulerConfiguration{})
	config.SetGroupVersionKind(schedulerconfig.SchemeGroupVersion.WithKind("KubeSchedulerConfiguration"))
	config.LeaderElection.LeaderElect = new(false)
	config.ClientConnection.Kubeconfig = cmp.Or(config.ClientConnection.Kubeconfig, identity.Kubeconfig)
	config.ClientConnection.QPS, config.ClientConnection.Burst = unlimitedQPS, unlimitedQPS
	configFile := c.newPath("kube-scheduler", ".yaml")
	text, err := yaml.Marshal(config)
	if err := errors.Join(err, os.WriteFile(configFile, emptyField.ReplaceAll(text, nil), 0o600)); err != nil {
		return nil, fmt.Errorf("configure kube-scheduler: %w", err)
	}
	return c.serveComponent(ctx, "/readyz", filepath.Join(dir, "kube-scheduler"), "--config="+configFile)
}

// emptyField finds what encoding adds for every extension point, even those that an older kube-scheduler refuses to read.
var emptyField = regexp.MustCompile(`(?m)^ *\w+: \{\}\n`)

func (c *Cluster) servingArgs(address string) []string {
	_, port, _ := strings.Cut(address, ":")
	return []string{
		"--bind-address=" + loopback,
		"--secure-port=" + port,
		"--tls-cert-file=" + c.serving.CertFile,
		"--tls-private-key-file=" + c.serving.KeyFile,
	}
}

func (c *Cluster) serveComponent(ctx context.Context, healthPath, program string, args ...string) (*process.Process, error) {
	at, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	return c.serve(ctx, "https://"+at+healthPath, program, append(c.servingArgs(at), args...)...)
}

// serve starts a program and waits until healthURL answers 200.
func (c *Cluster) serve(ctx context.Context, healthURL, program string, args ...string) (*process.Process, error) {
	prober, err := rest.HTTPClientFor(c.Config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, healthURL, nil)
	if err != nil {
		return nil, err
	}
	server, err := c.Run(program, args...)
	if err != nil {
		return nil, err
	}
	if err := server.WaitFor(ctx, func() bool {
		response, err := prober.Do(probe)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}); err != nil {
		server.Kill()
		return nil, err
	}
	return server, nil
}
