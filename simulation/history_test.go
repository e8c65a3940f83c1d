package simulation_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	totalSteps = flag.Int("steps", 30_000, "how many steps TestRandomHistories takes, over all its histories")
	firstSeed  = flag.Uint64("seed", 1, "the seed of the first history; each further one takes the next")
)

// step is one thing that happens. All its choices follow from the number and the cluster's
// state, so it means something in any history, and a history with steps left out still runs.
type step struct {
	action string
	number uint32
}

const stepsPerHistory = 200

// randomHistory leaves out some kinds of action and stresses others, since many faults show
// only where one thing happens often and another does not get in the way.
func randomHistory(seed uint64) []step {
	random := rand.New(rand.NewPCG(seed, 0))
	var urn []string
	for _, a := range actions {
		weight := a.weight
		if weight < essential {
			weight *= []int{0, 0, 1, 1, 1, 6}[random.IntN(6)]
		}
		urn = append(urn, slices.Repeat([]string{a.name}, weight)...)
	}
	history := make([]step, stepsPerHistory)
	for i := range history {
		history[i] = step{urn[random.IntN(len(urn))], random.Uint32()}
	}
	return history
}

// shrink leaves out ever smaller runs of steps for as long as the same invariant breaks.
func shrink(history []step, invariant int) []step {
	for size := len(history) / 2; size > 0; {
		before := len(history)
		for end := len(history); end >= size; {
			shorter := slices.Concat(history[:end-size], history[end:])
			if play(shorter, sabotage{invariant: invariant}).violation != nil {
				history = shorter
			}
			end = min(end-size, len(history))
		}
		if size > 1 || len(history) == before {
			size /= 2
		}
	}
	return history
}

func TestRandomHistories(t *testing.T) {
	var total figures
	seed := *firstSeed
	for ; total.steps < *totalSteps; seed++ {
		history := randomHistory(seed)
		w := play(history, sabotage{})
		if w.violation != nil {
			short := shrink(history, w.violation.invariant)
			t.Fatalf("seed %d: %s\nThis scenario, saved under testdata, shows it again:\n\n%s",
				seed, w.violation, play(short, sabotage{invariant: w.violation.invariant, narrate: true}).story.String())
		}
		total.add(w.figures)
	}
	t.Logf("%d histories: %+v", seed-*firstSeed, total)
	if *totalSteps > 10*stepsPerHistory && min(total.crashes, total.preemptions, total.cleanups, total.rollbacks, total.claimWrites) == 0 {
		t.Error("the histories are too tame")
	}
}

// TestScenarios replays the histories that once broke an invariant.
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("found no scenario", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			if w := play(readScenario(t, file), sabotage{narrate: true}); w.violation != nil {
				t.Errorf("%s\n%s", w.violation, w.story.String())
			}
		})
	}
}

func readScenario(t *testing.T, file string) (history []step) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) == "" {
			continue
		}
		var s step
		if _, err := fmt.Sscan(line, &s.action, &s.number); err != nil || actionNamed(s.action) == nil {
			t.Fatalf("%s: not a step: %q", file, line)
		}
		history = append(history, s)
	}
	return history
}

func TestEqualHistoriesEndAlike(t *testing.T) {
	for seed := range uint64(10) {
		history := randomHistory(seed)
		if first, second := play(history, sabotage{narrate: true}), play(history, sabotage{narrate: true}); first.story.String() != second.story.String() {
			t.Fatalf("seed %d: two runs differ", seed)
		}
	}
}
