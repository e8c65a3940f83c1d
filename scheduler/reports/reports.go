// Package reports holds what the scheduler says about applications, asks, queues and nodes, for their statuses.
package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Wait says why something has not been granted. Conditions, events, the extender's
// refusals and the CLI all show this one value.
type Wait struct {
	Reason v1alpha1.Reason
	// Message is a few sentences that do not change as time passes: the limit that binds, with its numbers, and
	// where they apply who holds the room, the place in line, and what would unblock it.
	Message string
	// Final means that it is refused and will never be granted.
	Final bool
	// WithinQuota means that only nodes are lacking, so an autoscaler should see it.
	WithinQuota bool
}

// Waitf makes a Wait whose message is whole sentences, from a text that lacks the first capital and the last full stop.
func Waitf(reason v1alpha1.Reason, format string, args ...any) *Wait {
	text := fmt.Sprintf(format, args...)
	_, width := utf8.DecodeRuneInString(text)
	return &Wait{Reason: reason, Message: strings.ToUpper(text[:width]) + strings.TrimRight(text[width:], ".") + "."}
}

// Equal reports whether two waits, either of which may be nil, say the same.
func (w *Wait) Equal(other *Wait) bool { return w == other || w != nil && other != nil && *w == *other }

// Clone returns a copy, or nil for nil.
func (w *Wait) Clone() *Wait {
	if w == nil {
		return nil
	}
	return new(*w)
}

// Plural writes a count for a message: "1 request", "2 requests".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// MaxListed is how many nodes or users a report lists.
const MaxListed = 32

// ListNode adds a name to a sorted list of at most MaxListed, and reports whether there is room for more.
func ListNode(list *[]string, name string) bool {
	if i, listed := slices.BinarySearch(*list, name); !listed && len(*list) < MaxListed {
		*list = slices.Insert(*list, i, name)
	}
	return len(*list) < MaxListed
}

// Application is what the scheduler knows of an application.
type Application struct {
	// Queue and Partition are empty until a queue has accepted the application.
	Queue     string
	Partition string
	// Started says that it has been granted a container, or, with an external master, admitted.
	Started bool
	// Ran says that a node has taken one of its containers.
	Ran bool
	// Wait says why no queue has accepted it, or why it may not start. Asks have their own.
	Wait *Wait
	// Move says why it is not in the queue that it asks for, while it stays in another.
	Move *Wait

	// DefaultLifetime and MaxLifetime are its queue's. Zero is none.
	DefaultLifetime time.Duration
	MaxLifetime     time.Duration

	// Live counts containers of any role that are granted or have a pod, and have neither stopped nor
	// been given up for lost. LiveMasters counts the masters among them.
	Live        int
	LiveMasters int
	// Finished counts the stopped pods that still exist.
	Finished int
	// LostOn names the nodes where containers that were given up for lost still have pods.
	LostOn []string

	Used resource.Vector
	// CleanupNode is the node where room is kept for clean-up, from the master's grant on. It is empty
	// once that node is lost.
	CleanupNode string
	// CleanupHoldLost says that the room which was kept for the clean-up has been given up.
	CleanupHoldLost bool
	HeldNodes       []string
	Usage           facts.Usage
	RunTimes        v1alpha1.RunTimes
}

// Start is when work is expected to start. The zero value is no estimate.
type Start struct {
	At    time.Time
	Basis v1alpha1.StartBasis
}

// Moved reports whether an expected time differs enough from the one that was shown to show it instead:
// by a minute, and by a quarter of the time that was left. Each change costs a write.
func Moved(shown, expected, now time.Time) bool {
	return shown.IsZero() || expected.Sub(shown).Abs() > max(shown.Sub(now)/4, time.Minute)
}

// Ask is what the scheduler knows of an ask. It shares nothing with the scheduler.
type Ask struct {
	facts.Progress
	// Counts covers the indexes below Count, and any above that still run or have an outcome.
	Counts v1alpha1.ContainerCounts
	// Wait is set if containers are pending, or if one is stuck before starting.
	Wait *Wait
	// Pod and Node are those of the latest container to be granted, as far as they are known.
	Pod  string
	Node string
	// Exits holds the latest 16 that were not successes, oldest first.
	Exits []v1alpha1.Exit

	Size     resource.Vector
	Headroom resource.Vector
	Draining indexes.Set
	// Noticed containers will be preempted, the first of them at PreemptAt.
	Noticed   indexes.Set
	PreemptAt time.Time
}

// Queue is what the scheduler knows of a queue.
type Queue struct {
	// Status has no conditions.
	Status v1alpha1.QueueStatus
	// Fault and FaultMessage name a setting that cannot be applied as written.
	Fault        v1alpha1.Reason
	FaultMessage string
	// Implicit says that nobody declared it: it is root, root.default, made from a template,
	// or was deleted and still drains.
	Implicit bool
}

// Node is what the scheduler knows of a node.
type Node struct {
	Draining bool
	// SetAside says that the node is given nothing for a while, because many applications have failed there.
	SetAside bool
	// Containers counts Bobbin's there that have not stopped, grants on their way included.
	Containers int
	// Holds counts the holds for clean-ups there.
	Holds int
}
