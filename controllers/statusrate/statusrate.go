// Package statusrate decides when an object's status may be written. A status costs the API server as much as a
// pod, so changes to one object are coalesced, and their writes slow down while pods are being created or deleted.
//
// Add puts an object in line, Due takes out those that have waited long enough, and the object's reconciler then
// collects its Permit with Take. The package starts no goroutine and is given its clock.
package statusrate

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"

	"github.com/bobbin-dev/bobbin/controllers/model"
)

// Class says why a status is to be written, and so how soon.
type Class uint8

// The classes.
const (
	// Outcome is a change that someone may be waiting to act on, such as an exit.
	Outcome Class = iota
	// CarriedOver is a permit that a reconcile had, and could not use because it made another write.
	CarriedOver
	// Progress only informs.
	Progress
	// Adopted is any change to a workload that creates its own pods. Its Application is written after those are placed.
	Adopted
	// Lone is a pod that is a workload by itself, and gets an Application only if it lasts.
	Lone
	// Explanation is why a pod waits. There may be tens of thousands, which must not hold up the rest.
	Explanation
	// Resync refreshes a wait message or a headroom, whose numbers any change in the cluster may outdate.
	Resync
	classes
)

// Rate is how long an object waits in line, and how many leave the line in a second. The zero value turns a class off.
type Rate struct {
	Delay     time.Duration
	PerSecond float64
}

// Rates holds a rate for each class.
type Rates [classes]Rate

const (
	// Tick is the least time that the caller must leave between two calls of Due for PerSecond to hold.
	Tick = 25 * time.Millisecond
	// resyncTick is longer because a large backlog has resyncs for many minutes, and waking costs more than they do.
	resyncTick = time.Second
	// busyLoad is how many calls of CountLoad in a second make the API server count as busy.
	busyLoad = 40
	// loadDecay is the share of the average load that is left after a tick.
	loadDecay = 0.75
	// Unlimited is a PerSecond that holds nothing back.
	Unlimited = 1e9
)

// The operator's rates while the API server is quiet, and while it is busy.
var (
	Quiet = Rates{
		Outcome:     {25 * time.Millisecond, Unlimited},
		CarriedOver: {0, Unlimited},
		Progress:    {200 * time.Millisecond, 640},
		Adopted:     {500 * time.Millisecond, 160},
		Lone:        {model.LoneAfter, 160},
		Explanation: {200 * time.Millisecond, 320},
		Resync:      {2 * time.Second, 20},
	}
	Busy = Rates{
		Outcome:     {500 * time.Millisecond, Unlimited},
		CarriedOver: {0, Unlimited},
		Progress:    {10 * time.Second, 20},
		Adopted:     {10 * time.Second, 10},
		Lone:        {model.LoneAfter, 4},
		Explanation: {10 * time.Second, 20},
		Resync:      {30 * time.Second, 4},
	}
)

// Limiter holds the objects whose status is out of date. It is safe for concurrent use.
type Limiter struct {
	clock       clock.PassiveClock
	quiet, busy Rates
	wake        func()

	// counted is the calls of CountLoad since sampledAt, and changedAt is in Unix nanoseconds.
	counted, changedAt atomic.Int64

	mu    sync.Mutex
	lines [classes]line
	// allowed holds the objects that Due has given a permit which their reconciler has yet to take.
	allowed sets.Set[model.Key]
	// load is a moving average of the calls of CountLoad in a second.
	load             float64
	sampledAt, dueAt time.Time
}

// line is a FIFO that holds each key once, behind a token bucket.
type line struct {
	order  []model.Key
	since  map[model.Key]time.Time
	tokens float64
}

// New returns an empty limiter. It calls wake whenever Due should be called before the time that it last returned.
func New(clock clock.PassiveClock, quiet, busy Rates, wake func()) *Limiter {
	l := &Limiter{clock: clock, quiet: quiet, busy: busy, wake: wake, allowed: sets.New[model.Key]()}
	for i := range l.lines {
		l.lines[i].since = map[model.Key]time.Time{}
	}
	return l
}

// CountLoad notes that an application has arrived, or that a pod is being launched, bound or released.
func (l *Limiter) CountLoad() { l.counted.Add(1) }

// UnderLoad reports whether the API server counts as busy.
func (l *Limiter) UnderLoad() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.underLoad(l.clock.Now())
}

func (l *Limiter) underLoad(now time.Time) bool {
	if elapsed := now.Sub(l.sampledAt); elapsed >= Tick {
		recent := float64(l.counted.Swap(0)) / elapsed.Seconds()
		l.load, l.sampledAt = recent+(l.load-recent)*math.Pow(loadDecay, float64(elapsed/Tick)), now
	}
	return l.load >= busyLoad
}

// ClusterChanged notes that a watch has delivered something. Resyncs wait for that, so an idle cluster has none.
func (l *Limiter) ClusterChanged() {
	l.changedAt.Store(l.clock.Now().UnixNano())
	l.wake()
}

// Add puts an object in the line of a class, unless it is there already.
func (l *Limiter) Add(class Class, key model.Key) { l.addSince(class, key, l.clock.Now()) }

func (l *Limiter) addSince(class Class, key model.Key, since time.Time) {
	if key.Kind == model.WaitingPod && class != Resync {
		class = Explanation
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if line := &l.lines[class]; l.quiet[class].PerSecond > 0 && line.since[key].IsZero() {
		line.order, line.since[key] = append(line.order, key), since
		l.wake()
	}
}

// Forget takes an object out of every line.
func (l *Limiter) Forget(key model.Key) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.lines {
		delete(l.lines[i].since, key)
	}
}

// Due takes out the objects that should be reconciled now. It also returns when to call it again, or zero.
// saturated says that launches or releases are queueing, which on a slow API server they do at any load.
func (l *Limiter) Due(saturated bool) (due []model.Key, next time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, rates := l.clock.Now(), &l.quiet
	if l.underLoad(now) || saturated {
		rates = &l.busy
	}
	for class := range classes {
		line, rate, tick := &l.lines[class], rates[class], Tick
		earned := rate.PerSecond * tick.Seconds()
		if class == Resync {
			tick, earned = resyncTick, rate.PerSecond*min(now.Sub(l.dueAt), resyncTick).Seconds()
		}
		for line.tokens = min(line.tokens+earned, max(earned, 1)); len(line.order) > 0; line.order = line.order[1:] {
			key := line.order[0]
			since, waits := line.since[key]
			if !waits {
				continue
			}
			if class == Resync && since.UnixNano() > l.changedAt.Load() {
				break
			}
			if line.tokens < 1 || now.Sub(since) < rate.Delay {
				at := since.Add(l.quiet[class].Delay)
				if !at.After(now) {
					at = now.Add(tick)
				}
				if next.IsZero() || at.Before(next) {
					next = at
				}
				break
			}
			delete(line.since, key)
			// A worker's exit may end its application, which is urgent and needs no permit. Otherwise it only changes counts.
			if class != Outcome || key.Kind != model.Application {
				l.allowed.Insert(key)
			}
			due = append(due, key)
			line.tokens--
		}
	}
	l.dueAt = now
	return due, next
}

// Permit belongs to one reconcile of one object.
type Permit struct {
	// Allowed says that the reconcile may make a write that only shows progress. Urgent writes are always allowed.
	Allowed bool

	limiter *Limiter
	key     model.Key
	takenAt time.Time
}

// Take returns an object's permit. Call it before reading the view that the reconcile works on.
func (l *Limiter) Take(key model.Key) Permit {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.allowed.Delete(key)
	return Permit{Allowed: l.allowed.Has(key), limiter: l, key: key, takenAt: l.clock.Now()}
}

// Requeue asks for a later reconcile that is allowed to write.
func (p Permit) Requeue() { p.limiter.Add(Progress, p.key) }

// CarryOver passes the permit on to the next reconcile, if it allowed a write.
func (p Permit) CarryOver() {
	if p.Allowed {
		p.limiter.Add(CarriedOver, p.key)
	}
}

// Resync asks for another reconcile once anything in the cluster has changed.
func (p Permit) Resync() { p.limiter.addSince(Resync, p.key, p.takenAt) }
