// Package sandbox runs a real Kubernetes control plane on loopback, with
// stand-in nodes and Bobbin's operator, for tests, the demo and the benchmark.
// It needs no root and no container runtime, never touches the user's
// kubeconfig, and leaves no process behind however this program ends.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/binaries"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
)

// Environment variables that choose a Kubernetes version, such as "1.34".
const (
	// EnvVersion chooses the Kubernetes release; by default, the newest.
	EnvVersion = "BOBBIN_SANDBOX_KUBERNETES"
	// EnvSchedulerVersion chooses another release for every kube-scheduler.
	EnvSchedulerVersion = "BOBBIN_SANDBOX_SCHEDULER"
)

// Options describe a sandbox. The zero value is etcd and an API server.
type Options struct {
	// ControllerManager adds kube-controller-manager, which Jobs, garbage
	// collection, namespace deletion, quotas, aggregated roles and claims need.
	ControllerManager bool
	// Scheduler adds kube-scheduler, as default-scheduler.
	Scheduler bool
	// APIServerArgs and ControllerManagerArgs follow the sandbox's own flags.
	APIServerArgs, ControllerManagerArgs []string
	// Progress hears of slow builds; by default, standard error.
	Progress io.Writer
}

// Cluster is a running sandbox.
type Cluster struct {
	// Identity is the administrator's.
	Identity
	// Client is an uncached administrator's client that knows Bobbin's kinds.
	Client client.WithWatch
	// Clientset is the administrator's client for built-in kinds.
	Clientset kubernetes.Interface
	// Nodes is the set of sandbox nodes, empty at first.
	Nodes *kubelet.Fleet
	// Provisioner makes volumes for the claims that the controller manager passes to it.
	Provisioner *storage.Provisioner
	// Dir holds data, credentials and logs until Stop.
	Dir string
	// Checkout is the root of Bobbin's source tree.
	Checkout string
	// KubectlPath is the path of kubectl.
	KubectlPath string

	// The control plane's processes. The last two are nil unless asked for.
	Etcd, APIServer, ControllerManager, Scheduler *process.Process

	options       Options
	cache         *binaries.Cache
	kubernetesDir string
	family        *process.Family
	authority     authority
	serving       Certificate
	etcdURL       url.URL
	apiAddress    string
	files         atomic.Int64
	operators     operators
}

// Start brings a sandbox up with Bobbin's CRDs installed. The context bounds
// only the start: the sandbox runs until Stop.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	ctrllog.SetLogger(klog.Background()) // Left unset, it complains with a stack trace.
	cache, err := binaries.Open(ctx, cmp.Or(options.Progress, io.Writer(os.Stderr)))
	if err != nil {
		return nil, err
	}
	kubernetesDir, err := cache.Kubernetes(ctx, binaries.Version(os.Getenv(EnvVersion)))
	if err != nil {
		return nil, err
	}
	family, err := process.NewFamily()
	if err != nil {
		return nil, err
	}
	c := &Cluster{
		Dir:           family.Dir,
		Checkout:      cache.Checkout,
		KubectlPath:   filepath.Join(kubernetesDir, "kubectl"),
		options:       options,
		cache:         cache,
		kubernetesDir: kubernetesDir,
		family:        family,
	}
	for _, step := range []func(context.Context) error{
		c.issueCredentials, c.startEtcd, c.startAPIServer, c.connect, c.populate, c.startComponents, c.startFleet, c.startProvisioner,
	} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("start sandbox: %w", err), c.Stop())
		}
	}
	return c, nil
}

// Stop kills everything that the sandbox started and removes Dir.
func (c *Cluster) Stop() error {
	if c.Nodes != nil {
		c.Nodes.Close()
	}
	if c.Provisioner != nil {
		c.Provisioner.Close()
	}
	return c.family.Close()
}

func (c *Cluster) issueCredentials(context.Context) (err error) {
	if c.apiAddress, err = FreeAddress(); err != nil {
		return err
	}
	if c.authority, err = newAuthority(); err != nil {
		return err
	}
	if c.serving, err = c.Certificate("control-plane"); err != nil {
		return err
	}
	if c.operators.identity, err = c.User("bobbin", "system:masters"); err != nil {
		return err
	}
	c.Identity, err = c.User("admin", "system:masters")
	return err
}

func (c *Cluster) connect(context.Context) (err error) {
	if c.Client, err = c.NewClient(); err != nil {
		return err
	}
	c.Clientset, err = kubernetes.NewForConfig(c.Config)
	return err
}

// NewClient returns an uncached client that acts as the identity and knows Bobbin's kinds.
func (i Identity) NewClient() (client.WithWatch, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	config := rest.CopyConfig(i.Config)
	config.WarningHandler = rest.NoWarnings{}
	return client.NewWithWatch(config, client.Options{Scheme: scheme})
}

func (c *Cluster) populate(ctx context.Context) error {
	if _, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{
		Paths:              []string{filepath.Join(c.Checkout, "config", "crd", "bases")},
		ErrorIfPathMissing: true,
		MaxTime:            startTimeout,
	}); err != nil {
		return err
	}
	return errors.Join(c.CreateNamespace(ctx, metav1.NamespaceDefault), c.CreateNamespace(ctx, corev1.NamespaceNodeLease))
}

func (c *Cluster) startFleet(context.Context) (err error) {
	c.Nodes, err = kubelet.NewFleet(kubelet.Config{
		API:        c.Config,
		Family:     c.family,
		Path:       c.Path(),
		Kubeconfig: c.podKubeconfig,
		CertFile:   c.serving.CertFile,
		KeyFile:    c.serving.KeyFile,
		CAFile:     c.serving.CAFile,
	})
	return err
}

func (c *Cluster) startProvisioner(context.Context) (err error) {
	c.Provisioner, err = storage.Start(c.Config)
	return err
}

// CreateNamespace makes sure of a namespace that accepts pods at once: it has
// its default service account, with or without the controller manager.
func (c *Cluster) CreateNamespace(ctx context.Context, name string) error {
	if err := client.IgnoreAlreadyExists(c.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})); err != nil {
		return fmt.Errorf("create namespace %s: %w", name, err)
	}
	return c.ensureServiceAccount(ctx, name, "default")
}

// Install builds main packages of the checkout, such as "./examples/...", into
// the PATH of the pods that run as processes.
func (c *Cluster) Install(ctx context.Context, packages ...string) error {
	return c.cache.Build(ctx, c.binDir()+"/", packages...)
}

// Path lists the directories of the installed programs and of kubectl.
func (c *Cluster) Path() []string { return []string{c.binDir(), c.kubernetesDir} }

func (c *Cluster) binDir() string { return filepath.Join(c.Dir, "bin") }

// Kubectl runs kubectl as the administrator and returns its standard output. An error quotes all that it printed.
func (c *Cluster) Kubectl(ctx context.Context, args ...string) (string, error) {
	return process.Output(c.KubectlCommand(ctx, c.Identity, args...))
}

// KubectlCommand prepares a kubectl that runs in the checkout's root, for
// callers that need another identity, its input or its stream of output.
func (c *Cluster) KubectlCommand(ctx context.Context, as Identity, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.KubectlPath, args...)
	cmd.Dir = c.Checkout
	cmd.Env = append(os.Environ(), "KUBECONFIG="+as.Kubeconfig, "KUBECACHEDIR="+filepath.Join(c.Dir, "kubectl"), "KUBERC=off")
	return cmd
}

// Run starts any program as part of the sandbox, with KUBECONFIG naming the
// administrator's file and its output in a log under Dir.
func (c *Cluster) Run(program string, args ...string) (*process.Process, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig)
	return c.family.Start(cmd, c.newPath(filepath.Base(program), ".log"))
}

func (c *Cluster) newPath(name, extension string) string {
	return filepath.Join(c.Dir, fmt.Sprintf("%s-%d%s", name, c.files.Add(1), extension))
}
