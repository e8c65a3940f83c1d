// Dist builds what is installed: image, chart, one-file manifest and CLI. Its
// sync command keeps the chart and the kustomize bases in step. Run it in the
// checkout's root.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/hack/helm"
	"github.com/bobbin-dev/bobbin/hack/image"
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

// release is one build of everything that is installed.
type release struct {
	output, version, repository string
	platforms, cliPlatforms     string
	namespace, kubernetes       string
	push, trimPaths             bool

	helm helm.Helm
	// Set as the build goes.
	tag             name.Tag
	scratch, digest string
}

func (r *release) build(ctx context.Context) (err error) {
	if err := r.check(ctx); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "bobbin-dist-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	if err := os.MkdirAll(r.output, 0o755); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{r.buildImage, r.packageChart, r.writeManifest, r.buildCLI} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// check refuses bad flags before minutes go into compiling.
func (r *release) check(ctx context.Context) (err error) {
	if r.version == "" {
		if r.version, err = chartVersion(); err != nil {
			return err
		}
	}
	if _, err := version.ParseSemantic(r.version); err != nil {
		return fmt.Errorf("--version: %w", err)
	}
	if r.tag, err = name.NewTag(r.repository+":"+r.version, name.StrictValidation); err != nil {
		return fmt.Errorf("--repository and --version must make an image's name, registry included: %w", err)
	}
	if faults := validation.IsDNS1123Label(r.namespace); len(faults) > 0 {
		return fmt.Errorf("--namespace: %s", faults[0])
	}
	for platform := range strings.SplitSeq(r.platforms, ",") {
		if !strings.HasPrefix(platform, "linux/") {
			return fmt.Errorf("--platforms: %q is not linux/ARCHITECTURE", platform)
		}
	}
	_, err = render(ctx, r.helm, chartDir, r.namespace, r.kubernetes)
	return err
}

func chartVersion() (string, error) {
	text, err := os.ReadFile(filepath.Join(chartDir, "Chart.yaml"))
	if err != nil {
		return "", err
	}
	var chart struct{ Version string }
	err = yaml.Unmarshal(text, &chart)
	return chart.Version, err
}

// artifact announces a file of the release, and returns its path.
func (r *release) artifact(name string) string {
	path := filepath.Join(r.output, name)
	fmt.Println(path)
	return path
}

func (r *release) compile(ctx context.Context, pkg, platform, output string) error {
	system, architecture, _ := strings.Cut(platform, "/")
	cmd := exec.CommandContext(ctx, "go", "build", fmt.Sprint("-trimpath=", r.trimPaths), "-ldflags=-s -w -X main.version="+r.version, "-o", output, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("build %s for %s: %w", pkg, platform, err)
	}
	return nil
}

func (r *release) buildImage(ctx context.Context) error {
	archive := r.artifact("bobbin-image.tar")
	var specs []image.Spec
	for platform := range strings.SplitSeq(r.platforms, ",") {
		program := filepath.Join(r.scratch, platform)
		if err := r.compile(ctx, ".", platform, program); err != nil {
			return err
		}
		specs = append(specs, image.Spec{
			Architecture: strings.TrimPrefix(platform, "linux/"),
			Contents:     image.Contents{Files: map[string]string{"/bobbin": program, "/LICENSE": "LICENSE"}},
			Config: v1.Config{Entrypoint: []string{"/bobbin"}, User: "65532:65532", Labels: map[string]string{
				"org.opencontainers.image.title":    "bobbin",
				"org.opencontainers.image.version":  r.version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			}},
		})
	}
	index, err := image.Build(specs...)
	if err != nil {
		return err
	}
	if err := image.WriteArchive(archive, r.tag, index); err != nil || !r.push {
		return err
	}
	if err := remote.WriteIndex(r.tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("push %s: %w", r.tag, err)
	}
	digest, err := index.Digest()
	r.digest = digest.String()
	fmt.Printf("%s@%s\n", r.tag, r.digest)
	return err
}

// packageChart makes the release's image the packaged chart's default.
func (r *release) packageChart(ctx context.Context) error {
	chart := filepath.Join(r.scratch, "bobbin")
	if err := os.CopyFS(chart, os.DirFS(chartDir)); err != nil {
		return err
	}
	path := filepath.Join(chart, "values.yaml")
	values, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// Edited as text, to keep the comments. Only the operator's image has these keys at this depth.
	for key, value := range map[string]string{"repository": r.repository, "digest": r.digest} {
		values = regexp.MustCompile(`(?m)^  `+key+`: .*$`).ReplaceAllLiteral(values, fmt.Appendf(nil, "  %s: %q", key, value))
	}
	if err := writeFile(path, string(values)); err != nil {
		return err
	}
	r.artifact(r.chartFile())
	_, err = r.helm.Run(ctx, "package", chart, "--destination="+r.output, "--version="+r.version, "--app-version="+r.version)
	return err
}

func (r *release) chartFile() string { return "bobbin-" + r.version + ".tgz" }

func (r *release) writeManifest(ctx context.Context) error {
	namespace, err := os.ReadFile("config/operator/namespace.yaml")
	if err != nil {
		return err
	}
	objects, err := render(ctx, r.helm, filepath.Join(r.output, r.chartFile()), r.namespace, r.kubernetes)
	if err != nil {
		return err
	}
	return writeFile(r.artifact("bobbin.yaml"), strings.ReplaceAll(string(namespace), defaultNamespace, fmt.Sprintf("%q", r.namespace))+objects)
}

func (r *release) buildCLI(ctx context.Context) error {
	for platform := range strings.SplitSeq(r.cliPlatforms, ",") {
		program := "kubectl-bobbin"
		if strings.HasPrefix(platform, "windows/") {
			program += ".exe"
		}
		if err := r.compile(ctx, "./cmd/kubectl-bobbin", platform, r.artifact(filepath.Join(strings.Replace(platform, "/", "-", 1), program))); err != nil {
			return err
		}
	}
	return nil
}
