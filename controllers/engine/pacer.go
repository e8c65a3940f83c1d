package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bobbin-dev/bobbin/controllers/model"
)

// urgency is how soon a status must follow the ledger.
type urgency uint8

const (
	// outcome is news that someone may be waiting to act on.
	outcome urgency = iota
	// again is a turn that came and was spent on another write.
	again
	// progress only informs.
	progress
	// explanation is why a pod waits. There may be tens of thousands, which must not hold up the rest.
	explanation
	// revisit is for a reason or a headroom, whose numbers any change in the cluster may outdate.
	revisit
	urgencies
)

// pace is how long an object waits for its turn, and how many get theirs in a second.
type pace struct {
	delay     time.Duration
	perSecond float64
}

const (
	tick = 25 * time.Millisecond
	// slowTick serves revisits alone. A large backlog has them for many minutes, and waking costs more than they do.
	slowTick = time.Second
	// never is the interval of an idle operator.
	never time.Duration = 0
	// busyRate is how many calls of busy in a second make the API server count as busy.
	busyRate = 40
	// rateMemory is the time over which that rate is averaged.
	rateMemory = 100 * time.Millisecond
	unbounded  = 1e9
)

var (
	quietPaces = [urgencies]pace{
		outcome:     {25 * time.Millisecond, unbounded},
		again:       {0, unbounded},
		progress:    {200 * time.Millisecond, 640},
		explanation: {200 * time.Millisecond, 320},
		revisit:     {2 * time.Second, 20},
	}
	busyPaces = [urgencies]pace{
		outcome:     {500 * time.Millisecond, unbounded},
		again:       {0, unbounded},
		progress:    {10 * time.Second, 20},
		explanation: {10 * time.Second, 20},
		revisit:     {30 * time.Second, 4},
	}
)

// pacer coalesces status writes and makes them yield to launches. The API server is the
// bottleneck, and a status costs it as much as a pod.
type pacer struct {
	mu    sync.Mutex
	lines [urgencies]line
	// due holds the objects whose turn has come, and that have not taken it.
	due map[model.Key]struct{}

	// rate is the recent number of calls of busy in a second.
	rate   float64
	ticked time.Time

	// writes counts those since the last tick.
	writes atomic.Int64
	// lastNews is in Unix nanoseconds.
	lastNews atomic.Int64
	// stirred ends a rest.
	stirred chan struct{}
}

// line is a queue in order of arrival that holds each key once.
type line struct {
	order []model.Key
	since map[model.Key]time.Time
	// turns is how many may be given in this tick.
	turns float64
}

func newPacer() *pacer {
	p := &pacer{due: map[model.Key]struct{}{}, stirred: make(chan struct{}, 1)}
	for i := range p.lines {
		p.lines[i].since = map[model.Key]time.Time{}
	}
	return p
}

// busy notes that an application has arrived, or that a pod is being launched, bound or released.
func (p *pacer) busy() { p.writes.Add(1) }

// underLoad reports whether the API server counts as busy.
func (p *pacer) underLoad() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rate >= busyRate
}

// news notes that something in the cluster has changed.
func (p *pacer) news() {
	p.lastNews.Store(time.Now().UnixNano())
	signal(p.stirred)
}

func (p *pacer) add(u urgency, key model.Key) {
	if key.Kind == model.WaitingPod {
		u = explanation
	}
	p.addSince(u, key, time.Now())
}

func (p *pacer) addSince(u urgency, key model.Key, since time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l := &p.lines[u]; l.since[key].IsZero() {
		l.order, l.since[key] = append(l.order, key), since
		signal(p.stirred)
	}
}

func (p *pacer) forget(key model.Key) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range p.lines {
		delete(p.lines[i].since, key)
	}
}

// take reports whether it is an object's turn, and uses the turn up.
func (p *pacer) take(key model.Key) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, due := p.due[key]
	delete(p.due, key)
	return due
}

// run gives out turns until the context ends. saturated reports whether launches or releases are
// queueing, which on a slow API server they do at any rate.
func (p *pacer) run(ctx context.Context, saturated func() bool, dispatch func(model.Key)) {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	var last time.Time
	for {
		interval, stirred := p.interval(), p.stirred
		if timer.Stop(); interval != never {
			timer.Reset(time.Until(last.Add(interval)))
		}
		if interval == tick {
			stirred = nil // Nothing could make it sooner.
		}
		select {
		case <-ctx.Done():
			return
		case <-stirred:
		case <-timer.C:
			last = time.Now()
			for _, key := range p.ripe(last, saturated()) {
				dispatch(key)
			}
		}
	}
}

// interval returns the time between ticks, until something is added or there is news.
func (p *pacer) interval() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	revisits := &p.lines[revisit]
	switch {
	case p.rate >= 1 || slices.ContainsFunc(p.lines[:revisit], func(l line) bool { return len(l.order) > 0 }):
		return tick
	case len(revisits.order) > 0 && !p.awaitsNews(revisit, revisits.since[revisits.order[0]]):
		return slowTick
	}
	return never
}

func (p *pacer) awaitsNews(u urgency, since time.Time) bool {
	return u == revisit && !since.IsZero() && since.UnixNano() > p.lastNews.Load()
}

// ripe takes out the objects that have waited long enough. It is called once in each tick.
func (p *pacer) ripe(now time.Time, saturated bool) []model.Key {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rate += (float64(p.writes.Swap(0))/tick.Seconds() - p.rate) * tick.Seconds() / rateMemory.Seconds()
	paces := &quietPaces
	if saturated || p.rate >= busyRate {
		paces = &busyPaces
	}
	var ripe []model.Key
	for u := range urgencies {
		l := &p.lines[u]
		earned := paces[u].perSecond * tick.Seconds()
		if u == revisit {
			earned = paces[u].perSecond * min(now.Sub(p.ticked), slowTick).Seconds()
		}
		for l.turns = min(l.turns+earned, max(earned, 1)); len(l.order) > 0 && l.turns >= 1; l.order = l.order[1:] {
			key := l.order[0]
			since, waits := l.since[key]
			if !waits {
				continue
			}
			if now.Sub(since) < paces[u].delay || p.awaitsNews(u, since) {
				break
			}
			delete(l.since, key)
			// A worker's exit may end its application, but otherwise changes only its counts.
			if u != outcome || key.Kind != model.Application {
				p.due[key] = struct{}{}
			}
			ripe = append(ripe, key)
			l.turns--
		}
	}
	p.ticked = now
	return ripe
}
