package container

import (
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
)

// maxNoticeDelay is how long a victim is spared because its notice cannot be written.
// Without a bound, a tenant whose webhook refuses the write could never be preempted.
const maxNoticeDelay = time.Minute

// Notice is a container's notice of preemption. The zero value is none.
type Notice struct {
	// At is the time that the pod is told.
	At time.Time
	// PreemptAt is when the pod may be deleted. Until the notice is seen on the pod, it allows for maxNoticeDelay.
	PreemptAt time.Time
	written   bool
}

// WrittenNotice returns a notice that its pod carries already, or need not carry.
func WrittenNotice(at time.Time) Notice { return Notice{at, at, true} }

// NewNotice returns a notice that has yet to be written.
func NewNotice(now time.Time, period time.Duration) Notice {
	at := endOfNotice(now, period)
	return Notice{At: at, PreemptAt: at.Add(maxNoticeDelay)}
}

// endOfNotice returns when a notice that was written now would end. The pod is told in whole seconds, rounded up.
func endOfNotice(now time.Time, period time.Duration) time.Time {
	return now.Add(period + time.Second - 1).Truncate(time.Second)
}

// Confirm starts the period once the pod is seen to carry the notice.
func (n *Notice) Confirm(pod *facts.Pod, now time.Time, period time.Duration) {
	if !n.At.IsZero() && !n.written && pod.Ownership.PreemptAt.Equal(n.At) {
		n.written, n.PreemptAt = true, clock.Earlier(n.PreemptAt, clock.Later(n.At, now.Add(period)))
	}
}

// Postpone makes a notice that has not reached its pod yet run from now, and reports whether that has changed it.
func (n *Notice) Postpone(now time.Time, period time.Duration) bool {
	at := clock.Earlier(endOfNotice(now, period), n.PreemptAt)
	postponed := !n.written && at.After(n.At)
	if postponed {
		n.At = at
	}
	return postponed
}
