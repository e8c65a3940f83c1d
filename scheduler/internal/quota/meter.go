package quota

import (
	"maps"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Meter adds up the resource-seconds that an application consumes.
type Meter struct {
	seconds map[resource.Name]float64
	until   time.Time
	// storedUntil is the time up to which an earlier leader had counted.
	storedUntil time.Time
}

// Restore continues from a stored reading.
func (m *Meter) Restore(stored facts.Usage, now time.Time) {
	*m = Meter{seconds: maps.Clone(stored.ResourceSeconds), until: now, storedUntil: stored.Until}
}

// CatchUp counts a container that ran unobserved, for the part of its time that the stored reading lacks.
func (m *Meter) CatchUp(size resource.Vector, from, to time.Time) {
	m.add(size, min(to.Sub(from), to.Sub(m.storedUntil)))
}

// Consumed returns the account's resource-seconds up to now.
func (a *Account) Consumed(now time.Time) facts.Usage {
	m := a.meter
	m.seconds = maps.Clone(m.seconds)
	m.advance(a.all.Used, now)
	return facts.Usage{ResourceSeconds: m.seconds, Until: now}
}

// advance counts what has been used since the last call.
func (m *Meter) advance(used resource.Vector, now time.Time) {
	if now.After(m.until) {
		m.add(used, now.Sub(m.until))
		m.until = now
	}
}

func (m *Meter) add(used resource.Vector, duration time.Duration) {
	if duration <= 0 || used.IsZero() {
		return
	}
	if m.seconds == nil {
		m.seconds = map[resource.Name]float64{}
	}
	for name, amount := range used.All() {
		m.seconds[name] += float64(amount) / float64(resource.Unit(name)) * duration.Seconds()
	}
}
