package terminal

import (
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/api/printable"
)

func TestColourTakesNoRoomInATable(t *testing.T) {
	table := NewTable("USE", "NAME")
	table.Add(Bar(0.001, 0.1), Text(""))
	table.Add(Bar(1, 0.5), Painted("full", Red))
	const want = "USE                    NAME\n" +
		"█░··················   -\n" +
		"██████████▓▓▓▓▓▓▓▓▓▓   full\n"
	if got := table.Render(false); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	if got := table.Render(true); got == want || printable.Lines(got) != want {
		t.Errorf("in colour got %q", got)
	}
}

func TestSheetWrapsUnderItsLabel(t *testing.T) {
	sheet := NewSheet(labelRoom + 10)
	sheet.Field("Waiting", "one two three four", Plain)
	sheet.Field("Nothing", "", Plain)
	if got, want := sheet.Render(false), "Waiting   one two\n          three four\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestEncodedTextCannotDriveTheTerminal(t *testing.T) {
	for format, want := range map[string]string{"json": `"a\u009b2J"`, "yaml": `"a\x9B2J"`} {
		var out strings.Builder
		if err := Encode(&out, format, "a\u009b2J"); err != nil || out.String() != want+"\n" {
			t.Errorf("as %s got %q, %v", format, out.String(), err)
		}
	}
}
