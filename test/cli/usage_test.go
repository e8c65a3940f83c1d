package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

func TestMisuseIsNamedAndChangesNothing(t *testing.T) {
	empty(t)
	for line, cause := range map[string]string{
		"queus":                         `unknown command "queus"`,
		"queues --colour":               "unknown flag: --colour",
		"queues -o xml":                 "choose from json, yaml, wide",
		"apps --state asleep":           `unknown state "asleep"`,
		"why":                           "accepts 1 arg",
		"top --interval 0s":             "at least 100ms",
		"logs etl --role driver":        "choose from master, worker, cleanup",
		"move etl batch":                "such as root.eng.ml",
		"ui --port 70000":               "out of range",
		"run -- true":                   "--image is required",
		"run --image x job echo hi":     "put -- before the command",
		"run --image x --cpu lots":      `"lots" is not an amount of cpu`,
		"run --image x --min-count 2":   "from 1 to --count, which is 1",
		"run --image x --env PATH":      "takes NAME=VALUE",
		"run --image x --deadline 10ms": "at least 1s",
		"run --image x --detach --rm":   `\[detach rm\]`,
	} {
		bobbin(t, strings.Fields(line)...).exits(usage).says(cause, "--help").omits(".")
	}
	for _, command := range []string{"why", "logs", "wait", "kill"} {
		bobbin(t, command, "nothing", "-n", "other").exits(fault).says(`no application "nothing" in namespace other`)
	}
	bobbin(t, "why", "job/etl").exits(fault).says("none of NAME, bapp/NAME and pod/NAME")
	bobbin(t, "drain", "nowhere").exits(fault).says(`"nowhere" not found`)
	bobbin(t, "queues", "root.none").exits(fault).says(`no queue "root.none"`)
	bobbin(t, "queues").succeeds().prints("^root Running .* cpu 0 - - ", "^└─default Running .* cpu 0 - - ").says("root.default has the whole cluster")
	bobbin(t, "run", "Bad_Name", "--image", "x").exits(fault).says("Bad_Name")
	bobbin(t, "apps", "-A").succeeds().says("No applications found.")
	bobbin(t, "apps", "-o", "json").succeeds().prints(`"items": \[\]`)
}

func TestKubectlFindsThePluginAndItsCompletions(t *testing.T) {
	empty(t)
	must(t, cluster.Nodes.AddBare(t.Context(), 1, kubelet.NodeSpec{Name: "rack"}))
	apply(t, queue("root.eng", ""), queue("root.ops", ""), application("etl", workers(1, "true")),
		application("spark-1", "workload: {id: label/spark, name: spark, kind: Pod, submitTime: '2020-01-01T00:00:00Z'}"))
	links := t.TempDir()
	must(t, os.Symlink(pluginPath(), filepath.Join(links, "kubectl-bobbin")))
	must(t, os.Symlink(pluginPath(), filepath.Join(links, "kubectl_complete-bobbin")))
	t.Setenv("PATH", links)

	if out := kubectl(t, "bobbin", "queues"); !matches(out, "^├─eng ") {
		t.Errorf("kubectl bobbin queues printed:\n%s", out)
	}
	for line, want := range map[string]string{
		"kill ":             "etl spark",
		"kill etl ":         "spark",
		"move etl root.e":   "root.eng",
		"drain ":            "rack-0",
		"apps -n oth":       "other",
		"logs etl --role ":  "master worker cleanup",
		"run --queue root.": "root.eng root.ops",
	} {
		offered, _, _ := strings.Cut(kubectl(t, strings.Split("__complete bobbin "+line, " ")...), ":")
		if got := strings.Join(strings.Fields(offered), " "); got != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}

func TestAClusterWithoutBobbin(t *testing.T) {
	empty(t)
	apply(t, adoptedPod("left", "finalizers: [bobbin.dev/lifecycle]", "true"))
	_, address := serve(t, cluster.Identity)
	kubectl(t, "delete", "-f", "config/crd/bases")
	defer func() {
		kubectl(t, "create", "-f", "config/crd/bases")
		// kubectl wait fails on a definition that has no conditions yet.
		eventually(t, "the definitions to be established", func() bool {
			_, err := cluster.Kubectl(t.Context(), "wait", "--for", "condition=Established", "-f", "config/crd/bases")
			return err == nil
		})
	}()
	eventually(t, "the page to own up", func() bool { return strings.Contains(get(t, address), "The queues may be out of date") })

	for _, line := range []string{"queues", "apps", "top", "why etl", "ui --port 0", "run --image x"} {
		bobbin(t, strings.Fields(line)...).exits(fault).says("does not have Bobbin's custom resource definitions")
	}
	bobbin(t, "uninstall", "--yes").succeeds().prints("remove the finalizer from Pod default/left").says("make sure that the operator is stopped")
}
