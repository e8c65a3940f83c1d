// Package binaries provides the programs that the sandbox runs. They are built
// or installed on first use and cached outside the checkout. Any number of
// processes may share the cache, and none ever sees a half-made entry.
package binaries

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Environment variables that steer the cache.
const (
	// EnvCache names the cache directory.
	EnvCache = "BOBBIN_SANDBOX_CACHE"
	// EnvOperator names an operator binary to run instead of the checkout's.
	EnvOperator = "BOBBIN_SANDBOX_OPERATOR"
)

// Version is a minor release of Kubernetes.
type Version string

// The supported range's two ends.
const (
	// Newest is built from the module in hack/kubernetes, and needs only Go.
	Newest Version = "1.37"
	// Oldest comes from conda-forge, and needs micromamba.
	Oldest Version = "1.34"
)

const (
	newestRelease = "1.37.2"
	oldestRelease = "1.34.3"
	etcdRelease   = "3.7.4"
)

// Cache finds programs, and makes those that are missing.
type Cache struct {
	// Checkout is the root of Bobbin's source tree.
	Checkout string

	dir      string
	progress io.Writer
}

// Open returns the cache for the checkout that holds the working directory.
// Slow steps are reported to progress.
func Open(ctx context.Context, progress io.Writer) (*Cache, error) {
	out, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return nil, fmt.Errorf("find the checkout with go env: %w", err)
	}
	checkout := filepath.Dir(strings.TrimSpace(string(out)))
	if _, err := os.Stat(filepath.Join(checkout, "hack", "kubernetes")); err != nil {
		return nil, fmt.Errorf("the sandbox must run inside Bobbin's checkout: %w", err)
	}
	dir := os.Getenv(EnvCache)
	if dir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("set %s: %w", EnvCache, err)
		}
		dir = filepath.Join(userCache, "bobbin")
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	return &Cache{Checkout: checkout, dir: dir, progress: progress}, os.MkdirAll(dir, 0o750)
}

// Etcd returns the path of etcd. One release serves every Kubernetes version,
// since conda-forge's is too old to report watch progress.
func (c *Cache) Etcd(ctx context.Context) (string, error) {
	dir, err := c.ensure(ctx, "etcd-"+etcdRelease, "about a minute", func(prefix string) *exec.Cmd {
		return c.buildPinned(ctx, filepath.Join(prefix, "bin", "etcd"), "go.etcd.io/etcd/server/v3")
	})
	return filepath.Join(dir, "etcd"), err
}

// Kubernetes returns the directory that holds kube-apiserver,
// kube-controller-manager, kube-scheduler and kubectl. An empty version is Newest.
func (c *Cache) Kubernetes(ctx context.Context, version Version) (string, error) {
	switch cmp.Or(version, Newest) {
	case Newest:
		return c.ensure(ctx, "kubernetes-"+newestRelease, "about 8 minutes on two cores", func(prefix string) *exec.Cmd {
			const commands = "k8s.io/kubernetes/cmd/"
			return c.buildPinned(ctx, filepath.Join(prefix, "bin")+"/",
				commands+"kube-apiserver", commands+"kube-controller-manager", commands+"kube-scheduler", commands+"kubectl")
		})
	case Oldest:
		return c.ensure(ctx, "kubernetes-"+oldestRelease, "a download by micromamba", func(prefix string) *exec.Cmd {
			return exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
				"--override-channels", "--channel", "conda-forge",
				"kubernetes-server="+oldestRelease, "kubernetes-client="+oldestRelease)
		})
	default:
		return "", fmt.Errorf("the sandbox has Kubernetes %s and %s, not %q", Newest, Oldest, version)
	}
}

func (c *Cache) buildPinned(ctx context.Context, output string, packages ...string) *exec.Cmd {
	// Without gitVersion, clients cannot parse the server's version.
	const linkFlags = "-s -w -X k8s.io/component-base/version.gitVersion=v" + newestRelease
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-v", "-o", output, "-ldflags", linkFlags}, packages...)...)
	cmd.Dir = filepath.Join(c.Checkout, "hack", "kubernetes")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	return cmd
}

// Operator brings the checkout's operator up to date and returns its path.
func (c *Cache) Operator(ctx context.Context) (string, error) {
	if path := os.Getenv(EnvOperator); path != "" {
		return filepath.Abs(path)
	}
	// A path that lasts lets Go skip the link when nothing has changed.
	entry := fmt.Sprintf("operator-%.6x", sha256.Sum256([]byte(c.Checkout)))
	unlock, err := c.lock(ctx, entry)
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(c.dir, entry, "bobbin")
	return path, c.Build(ctx, path, ".")
}

// Build compiles main packages of the checkout. The output is a file or, with
// a final slash, a directory.
func (c *Cache) Build(ctx context.Context, output string, packages ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-v", "-o", output}, packages...)...)
	cmd.Dir = c.Checkout
	return c.run(cmd, filepath.Base(output))
}
