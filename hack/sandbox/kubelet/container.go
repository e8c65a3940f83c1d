package kubelet

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	exitStartError = 128
	exitKilled     = 128 + int(syscall.SIGKILL)
	exitTerminated = 128 + int(syscall.SIGTERM)

	// A kubelet's back-off starts at 10 seconds, which no test wants to sit out.
	firstBackOff = 100 * time.Millisecond
	lastBackOff  = 10 * time.Second
)

type containerKind int

const (
	initial containerKind = iota
	sidecar
	regular
)

// task waits for one run of a container to end, and returns its exit code. The container gets SIGTERM when
// stopping ends, and SIGKILL when killing does, which ends stopping too. A code on exit ends it at once.
type task func(stopping, killing context.Context, exit <-chan int) int

type container struct {
	spec *corev1.Container
	kind containerKind
	// up is closed by markUp when the container first runs.
	up     chan struct{}
	markUp func()

	state, lastState corev1.ContainerState
	runs             int32
	// exit takes one exit code to end the current run with. It is nil between runs.
	exit chan int
}

// containersOf lists a pod's containers in starting order.
func containersOf(pod *corev1.Pod) []*container {
	var containers []*container
	for i, spec := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		c := &container{spec: &spec, up: make(chan struct{})}
		c.markUp = sync.OnceFunc(func() { close(c.up) })
		if i >= len(pod.Spec.InitContainers) {
			c.kind = regular
		} else if ptr.Deref(spec.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			c.kind = sidecar
		}
		containers = append(containers, c)
	}
	return containers
}

func (c *container) restarts(policy corev1.RestartPolicy, exitCode int) bool {
	if c.kind == sidecar {
		return true
	}
	if exitCode == 0 {
		return c.kind == regular && policy == corev1.RestartPolicyAlways
	}
	return policy != corev1.RestartPolicyNever
}

// tend runs a container as often as its restart policy asks, or until stopping
// ends, and reports whether it succeeded.
func (w *worker) tend(stopping context.Context, c *container) bool {
	for backOff := firstBackOff; stopping.Err() == nil; backOff = min(2*backOff, lastBackOff) {
		if command, waiting := w.prepare(stopping, c); waiting != nil {
			w.locked(func() { w.setState(c, corev1.ContainerState{Waiting: waiting}) })
		} else {
			ended := w.runOnce(stopping, c, command)
			again := c.restarts(w.pod.Spec.RestartPolicy, int(ended.ExitCode)) && stopping.Err() == nil
			w.confirmStop(func() {
				w.setState(c, corev1.ContainerState{Terminated: ended})
				if again {
					c.lastState = c.state
					c.state = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}
				}
			})
			if !again {
				return ended.ExitCode == 0
			}
		}
		select {
		case <-time.After(backOff):
		case <-stopping.Done():
		}
	}
	return false
}

// prepare returns what to run, or why the container must wait.
func (w *worker) prepare(ctx context.Context, c *container) (command, *corev1.ContainerStateWaiting) {
	if c.spec.Image == UnpullableImage {
		return command{}, &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "cannot pull image " + UnpullableImage}
	}
	resolved, err := w.resolve(ctx, c.spec)
	if err = cmp.Or(err, checkNonRoot(w.pod, c.spec)); err != nil {
		return command{}, &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: err.Error()}
	}
	return resolved, nil
}

func (w *worker) runOnce(stopping context.Context, c *container, command command) *corev1.ContainerStateTerminated {
	ended := &corev1.ContainerStateTerminated{StartedAt: now(), Reason: "Error"}
	exit := make(chan int, 1)
	// The journal comes first, so that nothing a process does can precede its entry.
	w.locked(func() {
		if !w.started {
			w.started = true
			w.record(Started)
		}
		c.runs++
	})
	await, err := w.launch(c, command)
	if err != nil {
		ended.Reason, ended.Message, ended.ExitCode, ended.FinishedAt = "StartError", err.Error(), exitStartError, now()
		ended.StartedAt.Time = time.Unix(0, 0) // As containerd has it.
		return ended
	}
	w.locked(func() {
		c.markUp()
		c.exit = exit
		w.setState(c, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: ended.StartedAt}})
	})
	ended.ExitCode, ended.FinishedAt = int32(await(stopping, w.killing, exit)), now()
	if ended.ExitCode == 0 {
		ended.Reason = "Completed"
	}
	w.locked(func() {
		if w.poweredOff && ended.ExitCode == int32(exitKilled) {
			ended.Reason = "Unknown" // As containerd has it after a reboot.
		}
	})
	return ended
}

func (w *worker) launch(c *container, command command) (task, error) {
	var failing bool
	w.locked(func() { failing = w.node.failing })
	switch {
	case failing:
		return script{exitCode: 1, termCode: 1}.play(), nil
	case w.node.spec.Runtime == Processes:
		return w.execute(c, command)
	default:
		return parseScript(command).play(), nil
	}
}

// setState needs the lock.
func (w *worker) setState(c *container, state corev1.ContainerState) {
	c.state = state
	if state.Running == nil {
		c.exit = nil
	}
	w.fleet.reports.Add(w)
}
