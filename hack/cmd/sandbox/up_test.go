package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// terminal is a shell in the checkout's root that has run the export lines which up prints.
type terminal struct {
	*testing.T
	exports string
}

func startUp(t *testing.T, args string) terminal {
	output, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- run(t.Context(), strings.Fields("up "+args), out)
		out.Close()
	}()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	shell := terminal{T: t}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "  export ") {
			shell.exports += lines.Text() + "\n"
		}
		if strings.HasPrefix(lines.Text(), "Ctrl-C") {
			go io.Copy(os.Stderr, output) //nolint:errcheck // It only keeps up from blocking.
			return shell
		}
	}
	t.Fatal("the sandbox did not come up")
	return shell
}

// await repeats a command until it succeeds and prints a match for the pattern.
func (t terminal) await(command, pattern string) {
	t.Helper()
	var output []byte
	if wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, 2*time.Minute, true, func(context.Context) (bool, error) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", t.exports+command)
		cmd.Dir, cmd.Env = "../../..", append(os.Environ(), "KUBECACHEDIR="+t.TempDir(), "KUBERC=off")
		var err error
		output, err = cmd.CombinedOutput()
		return err == nil && regexp.MustCompile(pattern).Match(output), nil
	}) != nil {
		t.Fatalf("%s printed no match for %q:\n%s", command, pattern, output)
	}
}

func TestUpRunsTheWholeInstallation(t *testing.T) {
	shell := startUp(t, "--nodes 2 --pool name=gpu,nodes=64,gpus=8,commands=played,label=rack=r1,taint=nvidia.com/gpu=present:NoSchedule"+
		" --pool name=dra,devices=2,zone=a,commands=played")
	shell.await(`kubectl get nodes -l pool=gpu,rack=r1 -o jsonpath='{range .items[*]}{.spec.taints[0].value} {end}'`, `^(present ){64}$`)

	// Real commands run, and the webhook names their user.
	shell.await("kubectl apply -f examples/hello.yaml", "")
	shell.await("kubectl logs -l bobbin.dev/application=hello", "hello from 2 of 3")
	shell.await("kubectl get bapp/hello -o yaml", "bobbin.dev/user: admin")

	// Only the delegate and the extender can place this Job's pods.
	shell.await("kubectl apply -f hack/cmd/sandbox/testdata/inline-disk.yaml", "")
	shell.await(`kubectl get pods -l job-name=inline-disk -o jsonpath='{range .items[*]}{.spec.schedulerName} {.status.phase};{end}'`, `^(bobbin-delegate Succeeded;){2}$`)

	// Each of this Job's pods gets a volume and a device.
	shell.await("kubectl apply -f hack/cmd/sandbox/testdata/claims.yaml", "")
	shell.await(`kubectl get pods -l job-name=claims -o jsonpath='{range .items[*]}{.spec.schedulerName} {.spec.nodeName} {.status.phase};{end}'`, `^(bobbin dra-1 Succeeded;){2}$`)

	shell.await("kubectl label --overwrite namespace default bobbin.dev/require-queue=true", "")
	shell.await("! kubectl run outsider --image=none --dry-run=server", "must go through a queue")

	// One gang has most of the GPUs, so a second must wait whole.
	shell.await("sed s/120/infinity/ examples/gpu-gang.yaml | kubectl apply -f -", "")
	shell.await("kubectl get bapp/train -o jsonpath={.status.containers.running}", "^48$")
	shell.await("sed 's/name: train/name: second/' examples/gpu-gang.yaml | kubectl apply -f -", "")
	shell.await("kubectl bobbin why second", `(?m)^Waiting `)
	shell.await("kubectl get pods -l bobbin.dev/application=second --field-selector=spec.nodeName!= -o name", "^$")
	shell.await("kubectl bobbin why second", `(?m)^Operator +running: `)

	// A leader that has lost its Lease exits, and is replaced.
	shell.await(`kubectl patch lease bobbin -n bobbin-system --type=merge -p '{"spec":{"holderIdentity":"another","leaseDurationSeconds":15}}'`, "")
	shell.await("kubectl get lease bobbin -n bobbin-system -o jsonpath={.spec.holderIdentity}", "_")
	shell.await("kubectl delete bapp/train --ignore-not-found --wait=false", "")
	shell.await("kubectl get bapp/second -o jsonpath={.status.containers.running}", "^48$")
}
