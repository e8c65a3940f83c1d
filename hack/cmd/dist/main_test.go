package main

import (
	"debug/elf"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/bobbin-dev/bobbin/hack/helm"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRelease(t *testing.T) *release {
	t.Chdir("../../..")
	tool, err := helm.Build(t.Context(), ".")
	must(t, err)
	return &release{
		helm: tool, output: t.TempDir(), version: "1.2.3", repository: "localhost/bobbin", namespace: "batch", kubernetes: "1.36.1",
		platforms: "linux/" + runtime.GOARCH, cliPlatforms: runtime.GOOS + "/" + runtime.GOARCH,
	}
}

func TestPushedImageIsTheOneThatThePackagesName(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	r := newRelease(t)
	r.repository, r.push = server.Listener.Addr().String()+"/team/bobbin", true
	must(t, r.build(t.Context()))

	pushed, err := remote.Get(r.tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	must(t, err)
	manifest, err := os.ReadFile(filepath.Join(r.output, "bobbin.yaml"))
	must(t, err)
	for _, want := range []string{r.repository + ":1.2.3@" + pushed.Digest.String(), "registry.k8s.io/kube-scheduler:v1.36.1\"", `name: "batch"`} {
		if !strings.Contains(string(manifest), want) {
			t.Errorf("the manifest lacks %s", want)
		}
	}

	image, err := pushed.Image()
	must(t, err)
	config, err := image.ConfigFile()
	must(t, err)
	if config.Config.User != "65532:65532" {
		t.Errorf("the image runs as %q", config.Config.User)
	}
	root := t.TempDir()
	unpack := exec.Command("tar", "-xf", "-", "-C", root)
	unpack.Stdin = mutate.Extract(image)
	must(t, unpack.Run())
	program, err := elf.Open(filepath.Join(root, config.Config.Entrypoint[0]))
	must(t, err)
	defer program.Close()
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the operator needs a dynamic loader, which the image lacks")
	}

	cli := filepath.Join(r.output, runtime.GOOS+"-"+runtime.GOARCH, "kubectl-bobbin")
	if out, err := exec.Command(cli, "--help").CombinedOutput(); err != nil {
		t.Errorf("the CLI does not run: %v\n%s", err, out)
	}
}

func TestBadFlagsAreRefusedBeforeAnythingIsBuilt(t *testing.T) {
	for want, spoil := range map[string]func(*release){
		"--version":    func(r *release) { r.version = "latest" },
		"--repository": func(r *release) { r.repository = "bobbin" },
		"--namespace":  func(r *release) { r.namespace = "Batch" },
		"--platforms":  func(r *release) { r.platforms = "darwin/arm64" },
		"kubeVersion":  func(r *release) { r.kubernetes = "1.30.0" },
	} {
		t.Run(want, func(t *testing.T) {
			r := newRelease(t)
			spoil(r)
			if err := r.build(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error that names %s", err, want)
			}
			if files, _ := os.ReadDir(r.output); len(files) > 0 {
				t.Errorf("%s was written", files[0].Name())
			}
		})
	}
}
