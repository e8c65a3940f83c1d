// Package process runs the sandbox's child processes. Each child leads a
// process group of its own, and no group outlives the program that started it.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	pollInterval = 20 * time.Millisecond
	tailBytes    = 4 << 10
)

// Process is a child process whose output goes to a log file.
type Process struct {
	cmd     *exec.Cmd
	logFile string
	// lifetime ends once the process has exited.
	lifetime context.Context
}

// Usage is what a process has consumed.
type Usage struct {
	// CPU is user plus system time since the process started.
	CPU time.Duration
	// RSS is the resident memory now, in bytes.
	RSS uint64
}

// Name returns the name of the program.
func (p *Process) Name() string { return filepath.Base(p.cmd.Path) }

// PID returns the process ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed once the process has exited.
func (p *Process) Done() <-chan struct{} { return p.lifetime.Done() }

// ExitCode waits for the process to exit. Death by signal is 128 plus the
// signal's number, as container runtimes report it.
func (p *Process) ExitCode() int {
	<-p.Done()
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Signal sends a signal, unless the process has exited.
func (p *Process) Signal(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal) // Our own child can only refuse by having exited.
}

// Pause freezes the process with SIGSTOP.
func (p *Process) Pause() { p.Signal(syscall.SIGSTOP) }

// Resume undoes Pause.
func (p *Process) Resume() { p.Signal(syscall.SIGCONT) }

// Kill ends the process with SIGKILL and waits for it.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.Done()
}

// Stop sends SIGTERM and waits for the exit. If ctx ends first, it kills the
// process and says so.
func (p *Process) Stop(ctx context.Context) error {
	p.Signal(syscall.SIGTERM)
	p.Resume()
	select {
	case <-p.Done():
		return nil
	case <-ctx.Done():
		p.Kill()
		return fmt.Errorf("stop %s: %w", p.Name(), context.Cause(ctx))
	}
}

// LogFile returns the path of the file that takes the process's output.
func (p *Process) LogFile() string { return p.logFile }

// Log returns the output so far, or the reason why it cannot be read.
func (p *Process) Log() string {
	log, err := os.ReadFile(p.logFile)
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// WaitFor polls until ready returns true. If the process exits or ctx ends
// first, the error quotes the end of the log.
func (p *Process) WaitFor(ctx context.Context, ready func() bool) error {
	for !ready() {
		select {
		case <-time.After(pollInterval):
		case <-p.Done():
			if ready() {
				return nil
			}
			return p.exitError()
		case <-ctx.Done():
			return fmt.Errorf("wait for %s: %w; its log ends:\n%s", p.Name(), context.Cause(ctx), p.tail())
		}
	}
	return nil
}

// WaitForLog waits until the output contains text.
func (p *Process) WaitForLog(ctx context.Context, text string) error {
	return p.WaitFor(ctx, func() bool { return strings.Contains(p.Log(), text) })
}

// Guard calls work, which needs the processes alive. If one exits, work's
// context ends and the error quotes the end of that one's log.
func Guard(ctx context.Context, work func(context.Context) error, processes ...*Process) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, p := range processes {
		defer context.AfterFunc(p.lifetime, cancel)()
	}
	err := work(ctx)
	for _, p := range processes {
		if p.lifetime.Err() != nil {
			return p.exitError()
		}
	}
	return err
}

func (p *Process) exitError() error {
	return fmt.Errorf("%s exited with code %d; its log ends:\n%s", p.Name(), p.ExitCode(), p.tail())
}

func (p *Process) tail() string {
	log := p.Log()
	return log[max(0, len(log)-tailBytes):]
}

// Usage measures the process, which must be running.
func (p *Process) Usage() (Usage, error) { return UsageOf(p.PID()) }

// UsageOf sums what any running processes have consumed.
func UsageOf(pids ...int) (total Usage, _ error) {
	for _, pid := range pids {
		proc := process.Process{Pid: int32(pid)}
		times, timesErr := proc.Times()
		memory, memoryErr := proc.MemoryInfo()
		if err := errors.Join(timesErr, memoryErr); err != nil {
			return total, fmt.Errorf("measure process %d: %w", pid, err)
		}
		total.CPU += time.Duration((times.User + times.System) * float64(time.Second))
		total.RSS += memory.RSS
	}
	return total, nil
}

// Supervise calls restart whenever the latest process exits, as a kubelet would, until ctx ends or restart fails.
func Supervise(ctx context.Context, running *Process, restart func(exited *Process) (*Process, error)) (err error) {
	for ctx.Err() == nil {
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-running.Done():
			running, err = restart(running)
		}
	}
	return nil
}

// Output runs a short command to its end and returns its standard output. An error quotes all that it printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s", filepath.Base(cmd.Path), cmd.Args[1:], err, strings.TrimSpace(stderr.String()+string(out)))
	}
	return string(out), err
}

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
