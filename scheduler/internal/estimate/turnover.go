package estimate

import (
	"math"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// turnoverWindow is about how far back a Turnover looks.
const turnoverWindow = 15 * time.Minute

// Turnover is what containers that ended by themselves have given back lately. The zero value is nothing.
type Turnover struct {
	freed map[resource.Name]float64
	at    time.Time
}

// Add counts a container that has just ended.
func (t *Turnover) Add(size resource.Vector, now time.Time) {
	if t.freed == nil {
		t.freed = map[resource.Name]float64{}
	}
	if now.Sub(t.at) >= time.Second {
		decay := t.decay(now)
		for name := range t.freed {
			t.freed[name] *= decay
		}
		t.at = now
	}
	for name, amount := range size.With(resource.Pods, 0).All() {
		t.freed[name] += float64(amount)
	}
}

func (t *Turnover) decay(now time.Time) float64 {
	return math.Exp(-now.Sub(t.at).Seconds() / turnoverWindow.Seconds())
}

// CoversUntil returns until when as much as some amount has come free in about the last turnoverWindow, if no more does.
// It is rounded to five minutes, so that it seldom changes, and is zero if that is not so now.
func (t *Turnover) CoversUntil(wanted resource.Vector, now time.Time) time.Time {
	times := math.Inf(1)
	for name, amount := range wanted.With(resource.Pods, 0).All() {
		times = min(times, t.freed[name]*t.decay(now)/float64(amount))
	}
	if times <= 1 || math.IsInf(times, 1) {
		return time.Time{}
	}
	return now.Add(time.Duration(math.Log(times) * float64(turnoverWindow))).Round(5 * time.Minute)
}
