package cluster

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

var (
	yamlBlock = regexp.MustCompile("(?ms)^```yaml\n(.*?)^```")
	// wholeObject tells a manifest from a fragment, and from configuration that no API server takes.
	wholeObject = regexp.MustCompile(`(?m)^apiVersion: (bobbin\.dev/|batch/|v1$|rbac\.)`)
	localLink   = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

// files returns the text of the checkout's files that match any of some patterns, by path.
func files(w *harness.World, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(w.Checkout, pattern))
		w.Must(err)
		if len(paths) == 0 {
			w.T.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			w.Must(err)
			texts[path] = string(text)
		}
	}
	return texts
}

func manifestsIn(page string) (manifests []string) {
	for _, block := range yamlBlock.FindAllStringSubmatch(page, -1) {
		if wholeObject.MatchString(block[1]) {
			manifests = append(manifests, block[1])
		}
	}
	return manifests
}

func TestEveryExampleManifestApplies(t *testing.T) {
	w := harness.NewStopped(t)
	apply := func(path, manifest string) {
		cmd := w.KubectlCommand(w.Ctx, w.Identity, "apply", "--dry-run=server", "--filename", "-")
		cmd.Stdin = strings.NewReader(manifest)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", path, err, output)
		}
	}
	for path, manifest := range files(w, "examples/*.yaml", "examples/*/*.yaml") {
		apply(path, manifest)
	}
	for path, page := range files(w, "README.md", "docs/*.md") {
		if manifests := manifestsIn(page); len(manifests) > 0 {
			apply(path, strings.Join(manifests, "---\n"))
		}
	}
}

func TestManualsShellMasterRuns(t *testing.T) {
	w := harness.New(t)
	_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: "node", Runtime: kubelet.Processes})
	w.Must(err)
	serviceAccountForMaster(w, "master")
	for _, page := range files(w, "docs/masters.md") {
		w.Must(w.Apply(manifestsIn(page)[0]))
	}
	done := w.AwaitState("shell-master", v1alpha1.ApplicationSucceeded)
	log, err := w.Kubectl(w.Ctx, "logs", "-n", w.Namespace, done.Status.Attempts[0].Pod)
	w.Must(err)
	// Index 2 may finish before it is handed back.
	if !strings.Contains(log, `"succeeded":"0-1,3-4"`) && !strings.Contains(log, `"succeeded":"0-4"`) {
		t.Errorf("the master printed:\n%s", log)
	}
}

func TestManualHasNoDeadLinkAndExplainsEveryReason(t *testing.T) {
	w := harness.NewStopped(t)
	for path, page := range files(w, "README.md", "docs/*.md") {
		for _, link := range localLink.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
	for _, source := range files(w, "api/v1alpha1/reasons.go") {
		for _, page := range files(w, "docs/troubleshooting.md") {
			for _, reason := range regexp.MustCompile(`Reason = "(\w+)"`).FindAllStringSubmatch(source, -1) {
				if !strings.Contains(page, "`"+reason[1]+"`") {
					t.Errorf("the manual does not explain %s", reason[1])
				}
			}
		}
	}
}
