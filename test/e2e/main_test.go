//go:build e2e

// Package e2e installs Bobbin's packages on a cluster with a real kubelet, and
// uses them as a platform team and its tenants would. hack/e2e.sh runs it.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bobbin-dev/bobbin/hack/helm"
	"github.com/bobbin-dev/bobbin/hack/image"
	"github.com/bobbin-dev/bobbin/hack/realnode"
	"github.com/bobbin-dev/bobbin/hack/sandbox/binaries"
)

const (
	// envDist tells the isolated run where the packages are.
	envDist      = "BOBBIN_E2E_DIST"
	exampleImage = "localhost/wordcount:e2e"
)

var (
	cluster  *realnode.Cluster
	helmTool helm.Helm
	dist     = os.Getenv(envDist)
)

// TestMain runs twice: first to build all that needs the network, and then
// again in isolation to run the tests.
func TestMain(m *testing.M) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	step := buildAndIsolate
	if realnode.Isolated() {
		step = startCluster
	}
	if err := step(ctx); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if realnode.Isolated() {
		m.Run()
	}
}

// prepare fills the caches, and returns the directories of the oldest and newest Kubernetes.
func prepare(ctx context.Context) (cache *binaries.Cache, releases []string, err error) {
	if cache, err = binaries.Open(ctx, os.Stderr); err != nil {
		return nil, nil, err
	}
	_, etcdErr := cache.Etcd(ctx)
	oldest, oldestErr := cache.Kubernetes(ctx, binaries.Oldest)
	newest, newestErr := cache.Kubernetes(ctx, binaries.Newest)
	helmTool, err = helm.Build(ctx, cache.Checkout)
	return cache, []string{oldest, newest}, errors.Join(etcdErr, oldestErr, newestErr, err)
}

func buildAndIsolate(ctx context.Context) error {
	cache, _, err := prepare(ctx)
	if err != nil {
		return err
	}
	if dist, err = os.MkdirTemp("", "bobbin-e2e-"); err != nil {
		return err
	}
	defer os.RemoveAll(dist)
	if err := errors.Join(os.Setenv(envDist, dist), os.Setenv("CGO_ENABLED", "0")); err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "run", "./hack/cmd/dist", "--output="+dist, "--platforms=linux/"+runtime.GOARCH, "--trimpath=false")
	build.Dir, build.Stderr = cache.Checkout, os.Stderr
	if err := errors.Join(build.Run(), cache.Build(ctx, dist+"/", "./examples/wordcount")); err != nil {
		return fmt.Errorf("build the packages: %w", err)
	}
	return realnode.Isolate(ctx, os.Args[0], os.Args[1:]...)
}

func startCluster(ctx context.Context) error {
	_, releases, err := prepare(ctx)
	if err != nil {
		return err
	}
	if cluster, err = realnode.Start(ctx); err != nil {
		return err
	}
	example, err := realnode.Busybox(ctx, map[string]string{"/usr/local/bin/wordcount": filepath.Join(dist, "wordcount")})
	if err != nil {
		return err
	}
	return errors.Join(
		os.Setenv("KUBECONFIG", cluster.Kubeconfig),
		os.Setenv("KUBECACHEDIR", filepath.Join(cluster.Dir, "kubectl")),
		cluster.Import(ctx, filepath.Join(dist, "bobbin-image.tar")),
		cluster.Load(ctx, exampleImage, example, v1.Config{}),
		loadScheduler(ctx, releases[0]),
		loadScheduler(ctx, releases[1]))
}

// loadScheduler gives the node a kube-scheduler under the name of the Kubernetes project's image.
func loadScheduler(ctx context.Context, dir string) error {
	program := filepath.Join(dir, "kube-scheduler")
	banner, err := exec.CommandContext(ctx, program, "--version").Output()
	if err != nil {
		return err
	}
	var major, minor, patch int
	if _, err := fmt.Sscanf(string(banner), "Kubernetes v%d.%d.%d", &major, &minor, &patch); err != nil {
		return fmt.Errorf("read the version in %q: %w", banner, err)
	}
	return cluster.Load(ctx, fmt.Sprintf("registry.k8s.io/kube-scheduler:v%d.%d.%d", major, minor, patch),
		image.Contents{Files: withCLibrary(map[string]string{"/usr/local/bin/kube-scheduler": program})}, v1.Config{})
}

// withCLibrary adds this machine's C library to an image's files, for programs from conda-forge.
func withCLibrary(files map[string]string) map[string]string {
	for _, pattern := range []string{"*/ld-linux*", "/*/libc.so.*", "/*/libm.so.*", "/*/libdl.so.*", "/*/libpthread.so.*", "/*/libresolv.so.*", "/*/librt.so.*", "/*/libutil.so.*"} {
		libraries, _ := filepath.Glob("/lib" + pattern) // Only a bad pattern is an error.
		for _, library := range libraries {
			files[library] = library
		}
	}
	return files
}
