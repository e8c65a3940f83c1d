package binaries

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func open(t *testing.T) *Cache {
	t.Helper()
	t.Setenv(EnvCache, t.TempDir())
	cache, err := Open(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestEntriesAreNamedAfterThePinnedReleases(t *testing.T) {
	pins, err := os.ReadFile(filepath.Join(open(t).Checkout, "hack", "kubernetes", "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	for _, pin := range []string{"k8s.io/kubernetes v" + newestRelease, "go.etcd.io/etcd/server/v3 v" + etcdRelease} {
		if !strings.Contains(string(pins), pin) {
			t.Errorf("hack/kubernetes/go.mod does not require %s", pin)
		}
	}
}

func TestEntryIsMadeOnceAndOnlyWhole(t *testing.T) {
	cache := open(t)
	ensure := func(script string) (string, error) {
		return cache.ensure(t.Context(), "entry", "no time", func(prefix string) *exec.Cmd {
			return exec.Command("sh", "-c", `mkdir -p "$0/bin" && cd "$0/bin" && `+script, prefix)
		})
	}
	if _, err := ensure("touch half; echo no network; false"); err == nil || !strings.Contains(err.Error(), "no network") {
		t.Fatalf("a failed build gave %v, want its output", err)
	}
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			bin, err := ensure("echo built >> ../../builds; touch whole")
			if files, _ := os.ReadDir(bin); err != nil || len(files) != 1 || files[0].Name() != "whole" {
				t.Errorf("entry holds %v (error %v), want only whole", files, err)
			}
		})
	}
	users.Wait()
	if builds, _ := os.ReadFile(filepath.Join(cache.dir, "builds")); string(builds) != "built\n" {
		t.Errorf("builds = %q, want one", builds)
	}
}

func TestUnknownVersionIsRefused(t *testing.T) {
	if _, err := open(t).Kubernetes(t.Context(), "1.20"); err == nil || !strings.Contains(err.Error(), string(Oldest)) {
		t.Errorf("got %v, want an error that lists the versions", err)
	}
}
