package kubelet

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Event is something that a node did with a pod.
type Event string

// A pod is either refused, or started and later stopped, or never gets that far.
const (
	// Started means that the pod's first container began to run.
	Started Event = "Started"
	// Stopped means that a started pod's last container ended for good.
	Stopped Event = "Stopped"
	// Refused means that the node failed the pod at admission.
	Refused Event = "Refused"
)

// Entry is one line of the journal, the nodes' own record of what ran. It is
// kept whether or not the API server heard of the event.
type Entry struct {
	Event Event
	Time  time.Time
	Node  string
	// Pod is the pod as the node first saw it. It must not be changed.
	Pod *corev1.Pod
	// ExitCode is a stopped pod's first non-zero exit code, sidecars aside.
	ExitCode int
	// Interrupted says that the pod was told to stop, or its node vanished, before it had ended.
	Interrupted bool
	// Reason is why the node refused or failed the pod, such as "OutOfcpu".
	Reason string
}

// Journal returns what all nodes have done since the last Reset, in order.
func (f *Fleet) Journal() []Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.journal)
}

// record needs the lock.
func (w *worker) record(event Event) {
	if w.node.lifetime.Err() != nil {
		return // The node belongs to the time before a Reset.
	}
	entry := Entry{Event: event, Time: time.Now(), Node: w.node.Name, Pod: w.pod, Reason: w.failure.reason}
	if event == Stopped {
		entry.ExitCode, entry.Interrupted = w.exitCode(), w.interrupted
	}
	w.fleet.journal = append(w.fleet.journal, entry)
}
