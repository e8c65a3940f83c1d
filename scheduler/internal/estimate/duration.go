// Package estimate says how long containers will run, from what their users declare and from how long earlier ones ran.
// It owns the record of those runs. An estimate orders work and lends held resources, and never ends a container.
package estimate

import (
	"math"
	"time"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// assumed is the estimate for a container of which nothing is known.
const assumed = time.Hour

// Basis is what an estimate rests on. A higher one is less certain.
type Basis uint8

// The bases. The zero value is no estimate.
const (
	Annotation Basis = iota + 1
	Deadline
	PastRuns
	Assumed
)

// Shown returns the basis as a status shows it.
func (b Basis) Shown() v1alpha1.StartBasis {
	switch b {
	case PastRuns:
		return v1alpha1.BasisPastRuns
	case Assumed:
		return v1alpha1.BasisAssumedTimes
	default:
		return v1alpha1.BasisDeclaredTimes
	}
}

// Duration is how long one container is expected to run.
type Duration struct {
	// Likely is the best guess. It is at least a second.
	Likely time.Duration
	// Limit is the pod's activeDeadlineSeconds, at which its node ends it, or zero.
	Limit time.Duration
	Basis Basis
}

// Firm reports whether Planned is a time that the container cannot outlive.
func (d Duration) Firm() bool { return d.Limit > 0 && (d.Basis != Annotation || d.Likely == d.Limit) }

// Planned returns the time that holds go by. A limit makes a promise firm, so it comes before all but the user's own word.
func (d Duration) Planned() time.Duration {
	if d.Firm() {
		return d.Limit
	}
	return d.Likely
}

// Needs returns for how long a container must be lent its room. A guess gets a margin for the pod's start and stop.
func (d Duration) Needs() time.Duration {
	const margin = 10 * time.Second
	if d.Firm() || d.Basis == Annotation {
		return d.Planned()
	}
	return d.Likely + margin
}

// Seconds returns the time that work is ordered by. Users' limits are far too long, but say which of their jobs are the long ones.
func (d Duration) Seconds() float64 { return math.Sqrt(d.Likely.Seconds() * d.Planned().Seconds()) }

// PlannedEnd is LikelyEnd for the time that holds go by.
func (d Duration) PlannedEnd(start, now time.Time) time.Time { return d.end(d.Planned(), start, now) }

// LikelyEnd returns when a container that runs is expected to end, which is never before now.
func (d Duration) LikelyEnd(start, now time.Time) time.Time { return d.end(d.Likely, start, now) }

// end gives a container that has outlived an estimate twice the time, and after that as long again as it has run.
func (d Duration) end(expected time.Duration, start, now time.Time) time.Time {
	age := now.Sub(start)
	if age >= 2*expected {
		expected = 2 * age
	} else if age >= expected {
		expected *= 2
	}
	if d.Limit > 0 {
		expected = max(min(expected, d.Limit), age)
	}
	return start.Add(expected)
}
