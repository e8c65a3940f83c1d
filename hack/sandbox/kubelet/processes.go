package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

func (f *Fleet) podDir(pod types.UID) string {
	return filepath.Join(f.config.Family.Dir, "pods", string(pod))
}

func (f *Fleet) logFile(pod types.UID, container string, run int32) string {
	return filepath.Join(f.podDir(pod), fmt.Sprintf("%s.%d.log", container, run))
}

func (w *worker) home() string { return filepath.Join(w.fleet.podDir(w.pod.UID), "home") }

// baseEnvironment stands in for an image and the token volume. Of the host's
// variables only PATH gets through.
func (w *worker) baseEnvironment(ctx context.Context) (environment, error) {
	config := w.fleet.config
	env := environment{
		"PATH":     strings.Join(append(slices.Clone(config.Path), os.Getenv("PATH")), string(os.PathListSeparator)),
		"HOSTNAME": cmp.Or(w.pod.Spec.Hostname, w.pod.Name),
		"HOME":     w.home(),
		"TMPDIR":   filepath.Join(config.Family.Dir, "tmp"),
	}
	err := errors.Join(os.MkdirAll(env["HOME"], 0o700), os.MkdirAll(env["TMPDIR"], 0o700))
	if err == nil && ptr.Deref(w.pod.Spec.AutomountServiceAccountToken, true) {
		env["KUBECONFIG"], err = config.Kubeconfig(ctx, w.pod)
	}
	return env, err
}

// execute starts a container's command as a local process.
func (w *worker) execute(c *container, command command) (task, error) {
	if len(c.spec.Command) == 0 {
		return nil, errors.New("sandbox nodes have no images, so a container needs a command")
	}
	program, err := findProgram(command.argv[0], command.env["PATH"])
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: program, Args: command.argv, Dir: cmp.Or(c.spec.WorkingDir, w.home())}
	for name, value := range command.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	running, err := w.fleet.config.Family.Start(cmd, w.fleet.logFile(w.pod.UID, c.spec.Name, c.runs))
	if err != nil {
		return nil, err
	}
	return func(stopping, killing context.Context, exit <-chan int) int {
		defer context.AfterFunc(killing, running.Kill)()
		defer context.AfterFunc(stopping, func() {
			if killing.Err() == nil {
				running.Signal(syscall.SIGTERM)
			}
		})()
		select {
		case <-running.Done():
			return running.ExitCode()
		case code := <-exit:
			running.Kill()
			return code
		}
	}, nil
}

// findProgram searches the container's PATH, where exec.LookPath would search ours.
func findProgram(name, path string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, dir := range filepath.SplitList(path) {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}
