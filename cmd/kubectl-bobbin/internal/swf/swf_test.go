package swf

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const clean = `; MaxNodes: 2
; MaxProcs: 8
1 0 5 60 4 -1 -1 -1 100 -1 1 7 1 -1 -1 -1 -1 -1
2 10 5 300 4 -1 -1 2 100 -1 0 -1 1 -1 -1 -1 -1 -1
3 20 5 -1 4 -1 -1 4 100 -1 5 7 1 -1 -1 -1 -1 -1
`

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // A buffer takes all.
	_ = w.Close()
	return packed.String()
}

func TestATraceReadsAlikeHoweverItIsWritten(t *testing.T) {
	want := &Trace{Processors: 8, Skipped: 1, Jobs: []Job{
		{Number: 1, Processors: 4, User: 7, Ran: time.Minute, Limit: 100 * time.Second},
		{Number: 2, Processors: 2, User: -1, Submitted: 10 * time.Second, Ran: 100 * time.Second, Limit: 100 * time.Second},
	}}
	for name, text := range map[string]string{
		"clean":               clean,
		"gzipped":             gzipped(clean),
		"from Windows":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"with tabs and gaps":  strings.NewReplacer(" ", " \t ", "\n", "\n\n").Replace(clean),
		"with decimals":       strings.Replace(clean, " 60 ", " 60.00 ", 1),
		"with a late comment": strings.TrimSpace(clean) + " ; cancelled",
		"with a job's parts":  clean + "1 0 5 30 4 -1 -1 -1 100 -1 2 7 1 -1 -1 -1 -1 -1",
	} {
		got, err := Read(strings.NewReader(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestABadTraceNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"; nothing":                                         "no job",
		clean + "4 0 5":                                     "line 6: a job has 18 fields",
		strings.Replace(clean, "60", "long", 1):             `line 3: field 4 is "long"`,
		strings.Replace(clean, "60", "NaN", 1):              "line 3: field 4",
		clean + clean:                                       "line 8: job 1 is on line 3 too",
		gzipped(clean)[:60]:                                 "unexpected EOF",
		strings.Repeat("1", 1<<20):                          "line 1: bufio.Scanner: token too long",
		strings.Replace(clean, "2 10 ", "2 1700000000 ", 1): "counts seconds from the start",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(gzipped(clean))
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, job := range trace.Jobs {
			if job.Processors < 1 || job.Ran <= 0 || job.Submitted < 0 || job.Limit > 0 && job.Ran > job.Limit {
				t.Errorf("read %+v", job)
			}
		}
	})
}
