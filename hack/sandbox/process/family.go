package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// reaperScript follows a list of process groups on its input. The input ends
// when the parent closes it or dies, by SIGKILL too; the script then kills what
// is left and removes the directory. Linux's parent-death signal would miss
// grandchildren and the directory, and other systems lack it.
const reaperScript = `
groups=' '
while read -r change id; do
	case $change in
	add) groups="$groups$id " ;;
	remove) groups="${groups%% $id *} ${groups#* $id }" ;;
	esac
done
for id in $groups; do kill -s KILL -- "-$id"; done
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
`

// Family is a set of child processes and a scratch directory that all go when
// the family is closed or this program dies.
type Family struct {
	// Dir is the scratch directory.
	Dir string

	reaper  *exec.Cmd
	running sync.WaitGroup

	mu     sync.Mutex
	groups io.WriteCloser // Nil once closed.
}

// NewFamily returns a family with no processes and an empty directory.
func NewFamily() (*Family, error) {
	dir, err := os.MkdirTemp("", "bobbin-sandbox-")
	if err != nil {
		return nil, err
	}
	reaper := exec.Command("/bin/sh", "-c", reaperScript, "sandbox-reaper", dir)
	reaper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Out of Ctrl-C's reach.
	groups, err := reaper.StdinPipe()
	if err == nil {
		err = reaper.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start reaper: %w", err), os.Remove(dir))
	}
	return &Family{Dir: dir, reaper: reaper, groups: groups}, nil
}

// Start runs cmd with its output appended to logFile. When it exits, whatever
// it left running in its process group is killed, as in a container.
func (f *Family) Start(cmd *exec.Cmd, logFile string) (*Process, error) {
	log, err := os.OpenFile(logFile, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.groups == nil {
		return nil, errors.New("the sandbox has stopped")
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	lifetime, exited := context.WithCancel(context.Background())
	p := &Process{cmd: cmd, logFile: logFile, lifetime: lifetime}
	f.running.Go(func() { f.reap(p, exited) })
	if _, err := fmt.Fprintln(f.groups, "add", p.PID()); err != nil {
		p.Signal(syscall.SIGKILL)
		return nil, fmt.Errorf("hand %s to the reaper: %w", p.Name(), err)
	}
	return p, nil
}

func (f *Family) reap(p *Process, exited context.CancelFunc) {
	defer exited()
	_ = p.cmd.Wait()                            // ExitCode reports the result.
	_ = syscall.Kill(-p.PID(), syscall.SIGKILL) // The group is usually empty by now.

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.groups != nil {
		_, _ = fmt.Fprintln(f.groups, "remove", p.PID()) // A dead reaper has nothing to forget.
	}
}

// Close kills every process, removes the directory and waits for both.
func (f *Family) Close() error {
	f.mu.Lock()
	groups := f.groups
	f.groups = nil
	f.mu.Unlock()
	if groups == nil {
		return nil
	}
	if err := errors.Join(groups.Close(), f.reaper.Wait()); err != nil {
		return fmt.Errorf("clean up %s: %w", f.Dir, err)
	}
	f.running.Wait()
	return nil
}
