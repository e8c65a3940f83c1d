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
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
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
	out, err := process.Output(exec.CommandContext(ctx, "go", "env", "GOMOD"))
	if err != nil {
		return nil, fmt.Errorf("find the checkout with go env: %w", err)
	}
	checkout := filepath.Dir(strings.TrimSpace(out))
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

// Framework returns the path of one of the tools that hack/frameworks pins, and the directory of a module there.
func (c *Cache) Framework(ctx context.Context, main, module string) (program, dir string, err error) {
	pinned := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir, cmd.Env = filepath.Join(c.Checkout, "hack", "frameworks"), append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
		return cmd
	}
	// Go builds the tool into its own cache, and prints where.
	if program, err = process.Output(pinned("tool", "-n", main)); err != nil {
		return "", "", err
	}
	dir, err = process.Output(pinned("list", "-m", "-f", "{{.Dir}}", module))
	return strings.TrimSpace(program), strings.TrimSpace(dir), err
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
	if err := c.Build(ctx, path, "."); err != nil {
		return "", err
	}
	return path, nil
}

// Build compiles main packages of the checkout. The output is a file or, with
// a final slash, a directory.
func (c *Cache) Build(ctx context.Context, output string, packages ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-v", "-o", output}, packages...)...)
	cmd.Dir = c.Checkout
	return c.run(cmd, filepath.Base(output))
}

const (
	lockRetry        = 100 * time.Millisecond
	progressInterval = 15 * time.Second
	quotedLines      = 30
)

// ensure returns an entry's bin directory. If the entry is missing, it first
// runs the command that fills a prefix with it.
func (c *Cache) ensure(ctx context.Context, entry, cost string, fill func(prefix string) *exec.Cmd) (string, error) {
	final := filepath.Join(c.dir, entry)
	bin := filepath.Join(final, "bin")
	unlock, err := c.lock(ctx, entry)
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Stat(bin); err == nil {
		return bin, nil
	}

	fmt.Fprintf(c.progress, "Preparing %s in %s. This is done once: %s.\n", entry, c.dir, cost)
	partial := final + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := c.run(fill(partial), entry); err != nil {
		return "", err
	}
	return bin, os.Rename(partial, final)
}

func (c *Cache) lock(ctx context.Context, entry string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(c.dir, entry+".lock"))
	defer c.reportEvery(entry, func() string { return "waiting for another process to prepare it" })()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Close() }, nil // Exiting releases it too.
}

// run runs a slow command, showing its latest line of output now and then.
func (c *Cache) run(cmd *exec.Cmd, what string) error {
	// A file can be read while it is written. A pipe would also be held open by orphaned compilers after a cancellation.
	log, err := os.CreateTemp("", "bobbin-build-")
	if err != nil {
		return err
	}
	defer log.Close()
	_ = os.Remove(log.Name()) // Removed while it is open, it goes however this program ends.
	cmd.Stdout, cmd.Stderr = log, log
	defer c.reportEvery(what, func() string { return lastLines(log, 1) })()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("prepare %s: %w\n%s", what, err, lastLines(log, quotedLines))
	}
	return nil
}

func (c *Cache) reportEvery(what string, state func() string) (stop func()) {
	began := time.Now()
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_ = wait.PollUntilContextCancel(ctx, progressInterval, false, func(context.Context) (bool, error) { // It ends only when stopped.
			fmt.Fprintf(c.progress, "  %s, %s: %s\n", what, time.Since(began).Round(time.Second), state())
			return false, nil
		})
	}()
	return stop
}

func lastLines(file *os.File, count int) string {
	text, _ := io.ReadAll(io.NewSectionReader(file, 0, math.MaxInt64)) // It only adds detail to a message.
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}
