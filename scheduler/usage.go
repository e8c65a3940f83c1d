package scheduler

import (
	"maps"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// meter adds up what an application consumes.
type meter struct {
	seconds map[resource.Name]float64
	until   time.Time
	// stored is the time up to which pods were counted before this ledger knew them.
	stored time.Time
}

// advance counts what has been held since the last reading.
func (m *meter) advance(held resource.Vector, now time.Time) {
	if now.After(m.until) {
		m.add(held, now.Sub(m.until))
		m.until = now
	}
}

func (m *meter) add(held resource.Vector, duration time.Duration) {
	if duration <= 0 || held.IsZero() {
		return
	}
	if m.seconds == nil {
		m.seconds = map[resource.Name]float64{}
	}
	for name, amount := range held.All() {
		units := float64(amount)
		if name == resource.CPU {
			units /= 1000
		}
		m.seconds[name] += units * duration.Seconds()
	}
}

// catchUp counts what a container consumed between the stored reading and its discovery.
func (m *meter) catchUp(c *container, now time.Time) {
	if c.pod == nil || !c.granted {
		return
	}
	from, to := c.pod.CreatedAt, now
	if c.adopted() {
		// It may have waited long after it was created.
		from = c.pod.TakenAt
	}
	if c.stopped() {
		to = c.exit.Time.Time
	}
	if !from.IsZero() {
		m.add(c.size.Add(c.devices), min(to.Sub(from), to.Sub(m.stored)))
	}
}

// reading returns the usage up to now, and changes nothing.
func (m meter) reading(held resource.Vector, now time.Time) Usage {
	m.seconds = maps.Clone(m.seconds)
	m.advance(held, now)
	return Usage{ResourceSeconds: m.seconds, Until: now}
}
