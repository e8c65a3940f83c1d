package fsm_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bobbin-dev/bobbin/scheduler/fsm"
)

type rule = fsm.Rule[string, string]

func door(extra ...rule) *fsm.Table[string, string] {
	return &fsm.Table[string, string]{Initial: []string{"Shut"}, Final: []string{"Broken"}, Rules: append([]rule{
		{From: []string{"Shut"}, On: "Pull", To: "Open"},
		{From: []string{"Shut", "Open"}, On: "Kick", To: "Broken"},
	}, extra...)}
}

func TestNextIgnoresEventsWithoutARule(t *testing.T) {
	for _, c := range []struct {
		from, on, to   string
		applies, ended bool
	}{
		{"Shut", "Pull", "Open", true, false},
		{"Open", "Kick", "Broken", true, true},
		{"Open", "Pull", "Open", false, false},
		{"Broken", "Kick", "Broken", false, true},
	} {
		if to, applies := door().Next(c.from, c.on); to != c.to || applies != c.applies || door().Ended(to) != c.ended {
			t.Errorf("%+v: got %s, applies %v, ended %v", c, to, applies, door().Ended(to))
		}
	}
}

func TestCheck(t *testing.T) {
	if err := door().Check(); err != nil {
		t.Errorf("a sound table: %v", err)
	}
	for want, extra := range map[string]rule{
		"Shut on Pull leads to both Open and Broken":    {From: []string{"Shut"}, On: "Pull", To: "Broken"},
		"Broken must either be final or have a way out": {From: []string{"Broken"}, On: "Mend", To: "Shut"},
		"Jammed must either be final or have a way out": {From: []string{"Open"}, On: "Slam", To: "Jammed"},
		"Locked cannot be reached":                      {From: []string{"Locked"}, On: "Turn", To: "Shut"},
	} {
		if err := door(extra).Check(); err == nil || err.Error() != want {
			t.Errorf("Check = %v, want %s", err, want)
		}
	}
}

func TestMermaid(t *testing.T) {
	const want = `stateDiagram-v2
    [*] --> Shut
    Shut --> Open: Pull
    Shut --> Broken: Kick
    Open --> Broken: Kick
    Broken --> [*]
`
	if diff := cmp.Diff(want, door().Mermaid()); diff != "" {
		t.Error(diff)
	}
}
