// Package process runs the sandbox's child processes. Each child leads a
// process group of its own, and no group outlives the program that started it.
package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// UsageOf measures any running process.
func UsageOf(pid int) (Usage, error) {
	proc := process.Process{Pid: int32(pid)}
	times, err := proc.Times()
	if err != nil {
		return Usage{}, fmt.Errorf("read CPU time of process %d: %w", pid, err)
	}
	memory, err := proc.MemoryInfo()
	if err != nil {
		return Usage{}, fmt.Errorf("read memory of process %d: %w", pid, err)
	}
	return Usage{CPU: time.Duration((times.User + times.System) * float64(time.Second)), RSS: memory.RSS}, nil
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
		err = fmt.Errorf("%s %q: %w: %s", filepath.Base(cmd.Path), cmd.Args[1:], err, strings.TrimSpace(stderr.String()+string(out)))
	}
	return string(out), err
}
