package view

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Start is when an application is expected to start, and what that rests on.
type Start struct {
	Time  time.Time           `json:"time"`
	Basis v1alpha1.StartBasis `json:"basis"`
}

var bases = map[v1alpha1.StartBasis]string{
	v1alpha1.BasisPreemption:    "the notice that its victims have",
	v1alpha1.BasisDeclaredTimes: "the times that the work ahead of it declares",
	v1alpha1.BasisPastRuns:      "how long work like that ahead of it has run before",
	v1alpha1.BasisAssumedTimes:  "a guess, since some of the work ahead of it declares no time and has not run before",
}

// In writes the time that is left, or "" for nil. An estimate that has passed waits only for work that is overdue.
func (s *Start) In() string {
	switch {
	case s == nil:
		return ""
	case time.Until(s.Time) < time.Second:
		return "any moment"
	}
	return "in " + duration.HumanDuration(time.Until(s.Time))
}

// Sentence writes the time and its basis, or "" for nil.
func (s *Start) Sentence() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s), going by %s.", s.Time.Local().Format("2006-01-02 15:04 MST"), s.In(), bases[s.Basis])
}
