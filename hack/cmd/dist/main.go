// Dist builds what is installed: image, chart, one-file manifest and CLI. Its
// sync command keeps the chart and the kustomize bases in step. Run it in the
// checkout's root.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"github.com/bobbin-dev/bobbin/hack/helm"
)

const (
	chartDir = "charts/bobbin"
	// defaultNamespace is the one that everything under config names.
	defaultNamespace = "bobbin-system"
	// oldestKubernetes is the default version of the delegate where the cluster's
	// is unknown, since a kube-scheduler must never be newer than its API server.
	oldestKubernetes = "1.34.3"
)

func main() {
	var r release
	flag.StringVar(&r.output, "output", "dist", "directory to write to")
	flag.StringVar(&r.version, "version", "", "semantic version of the release (default the chart's)")
	flag.StringVar(&r.repository, "repository", "localhost/bobbin", "the image's repository, which chart and manifest will name")
	flag.BoolVar(&r.push, "push", false, "push the image with the credentials of docker login, and pin its digest in chart and manifest")
	flag.StringVar(&r.platforms, "platforms", "linux/amd64,linux/arm64", "the image's platforms")
	flag.StringVar(&r.cliPlatforms, "cli-platforms", runtime.GOOS+"/"+runtime.GOARCH, "the CLI's platforms")
	flag.StringVar(&r.namespace, "namespace", defaultNamespace, "the manifest's namespace")
	flag.StringVar(&r.kubernetes, "kubernetes-version", oldestKubernetes, "the cluster's version, for the manifest's delegate scheduler")
	flag.BoolVar(&r.trimPaths, "trimpath", true, "keep local paths out of the programs; false reuses the build cache")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), "Usage:\n  go run ./hack/cmd/dist [flags]\n  go run ./hack/cmd/dist sync\n\nFlags:\n")
		flag.PrintDefaults()
	}
	flag.Parse()
	syncing := flag.NArg() == 1 && flag.Arg(0) == "sync"
	if flag.NArg() > 0 && !syncing {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(r, syncing); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(r release, syncing bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if _, err := os.Stat(chartDir); err != nil {
		return fmt.Errorf("run in the checkout's root: %w", err)
	}
	if r.helm, err = helm.Build(ctx, "."); err != nil {
		return err
	}
	if !syncing {
		return r.build(ctx)
	}
	if err := copyIntoChart(); err != nil {
		return err
	}
	return renderIntoConfig(ctx, r.helm)
}
