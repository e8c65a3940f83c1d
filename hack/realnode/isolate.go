package realnode

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// envIsolated holds the name of the isolated program's cgroups.
const envIsolated = "BOBBIN_REALNODE"

//go:embed isolate.sh
var isolateScript []byte

// Isolated reports whether this process was started by Isolate.
func Isolated() bool { return os.Getenv(envIsolated) != "" }

// Isolate runs a program in namespaces of its own, where it may call Start. It
// has no network there. Leaving a process, a cgroup or a mount behind is an error.
func Isolate(ctx context.Context, program string, args ...string) error {
	if os.Geteuid() != 0 {
		return errors.New("a real node needs root")
	}
	dir, err := os.MkdirTemp("", "bobbin-node-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) // If the script never got to.
	script := filepath.Join(dir, "isolate.sh")
	if err := os.WriteFile(script, isolateScript, 0o600); err != nil {
		return err
	}
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	if err != nil {
		return err
	}

	group := filepath.Base(dir)
	// The script hears of this process's death, by SIGKILL too.
	cmd := exec.CommandContext(ctx, "setpriv", append([]string{"--pdeathsig=TERM", "bash", script, "outside", program}, args...)...)
	cmd.Env = append(os.Environ(), envIsolated+"="+group, "NODE_ADDRESS="+NodeIP+"/24", "SERVICE_RANGE="+serviceRange)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // Lets the script clean up.
	return errors.Join(cmd.Run(), leftovers(group, string(mounts)))
}

// leftovers looks for what the node left. Every process of the node's was in
// its cgroups, which cannot be removed while one lives, and a namespace needs
// a process or a mount to last.
func leftovers(group, mountsBefore string) error {
	var found []error
	_ = filepath.WalkDir("/sys/fs/cgroup", func(path string, _ fs.DirEntry, _ error) error { // Others' cgroups come and go.
		if filepath.Base(path) == group {
			found = append(found, fmt.Errorf("cgroup %s was left behind", path))
		}
		return nil
	})
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	for mount := range strings.Lines(string(mounts)) {
		if !strings.Contains(mountsBefore, mount) {
			found = append(found, fmt.Errorf("a mount was left behind: %s", strings.TrimSpace(mount)))
		}
	}
	return errors.Join(append(found, err)...)
}
