package estimate

import (
	"testing"
	"time"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

func runsOf(h *History, user, name string) *Runs {
	runs := &Runs{}
	runs.Identify(h, "ns", user, name)
	return runs
}

func TestAnEstimateRestsOnTheBestThatIsKnown(t *testing.T) {
	var h History
	runsOf(&h, "ann", "etl-daily-29184720").Record(Kind{}, time.Minute)
	runsOf(&h, "ann", "train-x7k2p").Record(Kind{}, 100*time.Minute)
	declared := func(expected, deadline time.Duration) Kind {
		return Kind{Pod: facts.DeclaredTimes{Expected: expected, Deadline: deadline}}
	}
	for name, test := range map[string]struct {
		user, application string
		kind              Kind
		want              Duration
	}{
		"nothing":                     {"bob", "a", Kind{}, Duration{time.Hour, 0, Assumed}},
		"a deadline":                  {"bob", "a", declared(0, 5*time.Hour), Duration{5 * time.Hour, 5 * time.Hour, Deadline}},
		"the workload's runs":         {"ann", "etl-daily-29186160", Kind{}, Duration{time.Minute, 0, PastRuns}},
		"the user's runs":             {"ann", "other", Kind{}, Duration{10 * time.Minute, 0, PastRuns}},
		"no worker's run for masters": {"ann", "other", Kind{Master: true}, Duration{time.Hour, 0, Assumed}},
		"runs, up to the deadline":    {"ann", "train-2", declared(0, time.Hour), Duration{time.Hour, time.Hour, PastRuns}},
		"an annotation before runs":   {"ann", "train-2", declared(time.Minute, 0), Duration{time.Minute, 0, Annotation}},
	} {
		if got := runsOf(&h, test.user, test.application).Expect(test.kind); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestAnAnnotationIsScaledByItsUsersOverruns(t *testing.T) {
	var h History
	minute := Kind{Pod: facts.DeclaredTimes{Expected: time.Minute}}
	runsOf(&h, "mallory", "a").Record(minute, time.Hour)
	runsOf(&h, "ann", "a").Record(minute, time.Second)
	for user, want := range map[string]time.Duration{"mallory": time.Hour, "ann": time.Minute} {
		if got := runsOf(&h, user, "renamed").Expect(minute).Likely; got != want {
			t.Errorf("a minute of %s's counts as %s, want %s", user, got, want)
		}
	}
}

func TestTheMembersOfAGangCountAsOneRun(t *testing.T) {
	var h History
	runsOf(&h, "ann", "a-1").Record(Kind{}, time.Minute)
	wide := runsOf(&h, "ann", "a-2")
	for range 100 {
		wide.Record(Kind{}, 100*time.Minute)
	}
	if got := runsOf(&h, "ann", "a-3").Expect(Kind{}).Likely; got != 10*time.Minute {
		t.Errorf("got %s, want the geometric mean of the two runs", got)
	}
}
