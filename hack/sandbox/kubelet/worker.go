package kubelet

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

const (
	// minimumGrace is what a kubelet allows even after a forced deletion.
	minimumGrace  = 2 * time.Second
	reasonEvicted = "Evicted"
)

// worker takes one pod through its life on a node.
type worker struct {
	fleet      *Fleet
	node       *Node
	pod        *corev1.Pod // As admitted.
	containers []*container
	admitted   metav1.Time
	// stopping ends when containers are due SIGTERM, and killing when SIGKILL.
	stopping, killing context.Context
	stop, kill        context.CancelFunc

	// The fleet's lock guards the rest, and the containers' state.
	latest  *corev1.Pod // Nil once the object is gone.
	failure failure
	timers  []*time.Timer
	// lacksClaims says that the pod waits for a volume or a device.
	lacksClaims bool
	// generation is the last one that the node has acted on.
	generation                                                int64
	refused, started, interrupted, poweredOff, held, finished bool
}

// startWorker needs the lock.
func (n *Node) startWorker(pod *corev1.Pod, refusal failure) {
	w := &worker{fleet: n.fleet, node: n, pod: pod, latest: pod, containers: containersOf(pod), admitted: now()}
	w.killing, w.kill = context.WithCancel(n.lifetime)
	w.stopping, w.stop = context.WithCancel(w.killing)
	n.workers.Insert(w)
	n.fleet.workers[cache.MetaObjectToName(pod)] = w
	if refusal.reason != "" {
		w.refused, w.failure = true, failure{refusal.reason, "Pod was rejected: " + refusal.message}
		w.record(Refused)
		w.finish()
		return
	}
	w.obey()
	go w.run()
}

// now has the API's precision, so that a status equals its stored copy.
func now() metav1.Time { return metav1.Now().Rfc3339Copy() }

// update takes in the pod's new state, or nil if it is gone. It needs the lock.
func (w *worker) update(pod *corev1.Pod) {
	w.latest = pod
	w.obey()
}

// obey acts on the latest object, if the node can hear of it. It needs the lock.
func (w *worker) obey() {
	pod := w.latest
	switch {
	case w.node.silent:
	case pod == nil && w.finished:
		w.node.workers.Delete(w)
	case pod == nil:
		w.interrupt(0)
	case w.finished:
		if awaitsRemoval(pod) {
			w.fleet.reports.Add(w)
		}
	case pod.DeletionTimestamp != nil:
		w.interrupt(ptr.Deref(pod.DeletionGracePeriodSeconds, 0))
	case isTerminal(pod.Status.Phase): // The control plane has given the pod up.
		w.interrupt(w.graceSeconds())
	case pod.Generation != w.generation:
		w.generation = pod.Generation
		w.fleet.reports.Add(w)
		if limit := pod.Spec.ActiveDeadlineSeconds; limit != nil {
			w.after(time.Until(w.admitted.Add(time.Duration(*limit)*time.Second)), func() {
				w.fail(failure{"DeadlineExceeded", "The pod ran for longer than its activeDeadlineSeconds."})
			})
		}
	}
}

func (w *worker) graceSeconds() int64 {
	return ptr.Deref(w.pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
}

// fail stops the pod for a reason of the node's own. It needs the lock.
func (w *worker) fail(why failure) {
	if !w.finished && !w.interrupted {
		w.failure = why
		w.interrupt(w.graceSeconds())
	}
}

// interrupt needs the lock. A second call can only shorten the grace period.
func (w *worker) interrupt(graceSeconds int64) {
	w.interrupted = true
	w.stop()
	w.killAfter(graceSeconds)
}

func (w *worker) killAfter(graceSeconds int64) {
	w.after(max(time.Duration(graceSeconds)*time.Second, minimumGrace), w.kill)
}

// after calls act later, under the lock, which it needs too.
func (w *worker) after(delay time.Duration, act func()) {
	w.timers = append(w.timers, time.AfterFunc(delay, func() { w.locked(act) }))
}

func (w *worker) locked(act func()) {
	w.fleet.mu.Lock()
	defer w.fleet.mu.Unlock()
	act()
}

func (w *worker) run() {
	if w.awaitClaims() {
		w.runContainers()
	}
	w.confirmStop(w.finish)
}

// runContainers starts the init containers and sidecars in turn and then the
// others together. Sidecars stop last.
func (w *worker) runContainers() {
	var regulars, sidecars sync.WaitGroup
	sidecarsStopping, stopSidecars := context.WithCancel(w.killing)
	for _, c := range w.containers {
		proceed := true
		switch c.kind {
		case initial:
			proceed = w.tend(w.stopping, c)
		case sidecar:
			sidecars.Go(func() { w.tend(sidecarsStopping, c) })
			select {
			case <-c.up:
			case <-w.stopping.Done():
			}
		case regular:
			regulars.Go(func() { w.tend(w.stopping, c) })
		}
		if !proceed || w.stopping.Err() != nil {
			break
		}
	}
	regulars.Wait()
	w.locked(func() { w.killAfter(w.graceSeconds()) })
	stopSidecars()
	sidecars.Wait()
}

// confirmStop calls act, under the lock, once nothing holds the pod's stop.
func (w *worker) confirmStop(act func()) {
	w.locked(func() {
		for w.held || w.node.holding {
			w.fleet.released.Wait()
		}
		act()
	})
}

// finish frees the pod's room. It needs the lock.
func (w *worker) finish() {
	w.finished = true
	w.kill()
	for _, timer := range w.timers {
		timer.Stop()
	}
	if w.started {
		w.record(Stopped)
	}
	w.obey()
	w.fleet.reports.Add(w)
}

// exitCode sums up a finished pod. It needs the lock.
func (w *worker) exitCode() int {
	for _, c := range w.containers {
		if c.kind == sidecar {
			continue
		}
		if c.state.Terminated == nil {
			return exitKilled
		}
		if code := c.state.Terminated.ExitCode; code != 0 {
			return int(code)
		}
	}
	return 0
}
