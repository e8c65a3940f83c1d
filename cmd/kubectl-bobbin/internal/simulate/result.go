package simulate

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
)

// Result is what -o json and -o yaml print.
type Result struct {
	Runs []Run `json:"runs"`
}

// Run is the outcome of one configuration.
type Run struct {
	// Name is base or compared.
	Name string `json:"name"`
	// Seconds is the virtual time until the last container ended, or until the horizon.
	Seconds      float64             `json:"seconds"`
	Summary      Summary             `json:"summary"`
	Queues       []QueueResult       `json:"queues"`
	Applications []ApplicationResult `json:"applications"`
	// Problems are the applications and adopted pods that did not succeed.
	Problems []Problem `json:"problems,omitempty"`
	// NotArrived counts the objects that were to arrive after the horizon.
	NotArrived int `json:"notArrived,omitempty"`
}

// Summary is how all applications fared.
type Summary struct {
	// Ended counts the applications that Slowdown is the mean of. For one it is its time
	// from submission to end, divided by the time that it ran or by ten seconds, and at least 1.
	Ended    int     `json:"ended"`
	Slowdown float64 `json:"slowdown"`
	// Wait is from submission to the first container.
	Wait Waits `json:"wait"`
	// Use is the part of the cluster that was used, and WorkLost the part of that which containers had used when they were preempted.
	Use       Shares    `json:"use"`
	WorkLost  Shares    `json:"workLost"`
	Estimates Estimates `json:"estimates"`
	// Allocated is the part of the cluster that was in use when the run ended.
	Allocated Shares `json:"allocated,omitempty"`
}

// Shares is a number from 0 to 1 for each resource.
type Shares map[corev1.ResourceName]float64

// Estimates compares the first expectedStartTime of each application that was given one with its start.
type Estimates struct {
	Count int   `json:"count"`
	Error Waits `json:"error"`
	// WithinFactorOfTwo is the part of them that waited between half and twice as long as they were told.
	WithinFactorOfTwo float64 `json:"withinFactorOfTwo"`
}

// ApplicationResult is the times of one application, from the start of the run. One that has not come is left out.
type ApplicationResult struct {
	Name                 string   `json:"name"`
	Namespace            string   `json:"namespace"`
	SubmittedSeconds     float64  `json:"submittedSeconds"`
	ExpectedStartSeconds *float64 `json:"expectedStartSeconds,omitempty"`
	StartedSeconds       *float64 `json:"startedSeconds,omitempty"`
	EndedSeconds         *float64 `json:"endedSeconds,omitempty"`
}

// QueueResult is what one queue got, with the queues below it.
type QueueResult struct {
	Name string `json:"name"`
	// Applications and Containers count those that started during the run.
	Applications int `json:"applications"`
	Containers   int `json:"containers"`
	// Preemptions counts the containers that the queue lost.
	Preemptions int `json:"preemptions"`
	// ApplicationWait is the wait for each application's first container.
	ApplicationWait Waits `json:"applicationWait"`
	ContainerWait   Waits `json:"containerWait"`
	// BusyUntilSeconds is when its last container ended.
	BusyUntilSeconds float64 `json:"busyUntilSeconds"`

	Guaranteed corev1.ResourceList `json:"guaranteed,omitempty"`
	// MeanUsed is taken over the whole run.
	MeanUsed corev1.ResourceList `json:"meanUsed,omitempty"`
	PeakUsed corev1.ResourceList `json:"peakUsed,omitempty"`
	// Fault names a setting that cannot be applied as written.
	Fault string `json:"fault,omitempty"`
}

// Waits sums up the times from asking to being granted.
type Waits struct {
	MeanSeconds   float64 `json:"meanSeconds"`
	MedianSeconds float64 `json:"medianSeconds"`
	P95Seconds    float64 `json:"p95Seconds"`
	MaxSeconds    float64 `json:"maxSeconds"`
}

// Problem is work that failed, or had not ended when the run did, with the scheduler's reason.
type Problem struct {
	Name    string `json:"name"`
	State   string `json:"state"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// shownProblems is how many of a run's problems the table is followed by.
const shownProblems = 10

type column struct {
	heading string
	text    func(*QueueResult) string
}

func columns(name corev1.ResourceName) []column {
	unit := strings.ToUpper(string(name))
	return []column{
		{"APPS", func(q *QueueResult) string { return strconv.Itoa(q.Applications) }},
		{"APP WAIT", func(q *QueueResult) string { return elapsed(q.ApplicationWait.MeanSeconds) }},
		{"CONTAINERS", func(q *QueueResult) string { return strconv.Itoa(q.Containers) }},
		{"WAIT", func(q *QueueResult) string { return elapsed(q.ContainerWait.MeanSeconds) }},
		{"WAIT P95", func(q *QueueResult) string { return elapsed(q.ContainerWait.P95Seconds) }},
		{"PREEMPTED", func(q *QueueResult) string { return strconv.Itoa(q.Preemptions) }},
		{unit + " USED", func(q *QueueResult) string { return amount(q.MeanUsed, name) }},
		{"GUARANTEED", func(q *QueueResult) string { return amount(q.Guaranteed, name) }},
		{"BUSY UNTIL", func(q *QueueResult) string { return elapsed(q.BusyUntilSeconds) }},
	}
}

// printRuns shows a row for each queue. A figure that differs between two runs reads "first → second".
func printRuns(out io.Writer, runs []Run, name corev1.ResourceName) error {
	rows := map[string][]*QueueResult{}
	for i, run := range runs {
		for j, q := range run.Queues {
			if rows[q.Name] == nil {
				rows[q.Name] = make([]*QueueResult, len(runs))
			}
			rows[q.Name][i] = &run.Queues[j]
		}
	}
	all, headings := columns(name), []string{"QUEUE"}
	for _, c := range all {
		headings = append(headings, c.heading)
	}
	table := terminal.NewTable(headings...)
	for _, queue := range slices.SortedFunc(maps.Keys(rows), byPath) {
		cells := []terminal.Cell{terminal.Text(queue)}
		for _, c := range all {
			cells = append(cells, c.cell(rows[queue]))
		}
		table.Add(cells...)
	}
	return table.Write(out)
}

// printTraceRuns shows a row for each run.
func printTraceRuns(out io.Writer, runs []Run, name corev1.ResourceName) error {
	table := terminal.NewTable("RUN", "JOBS", "SLOWDOWN", "MEAN WAIT", "WAIT P95", "LONGEST WAIT", strings.ToUpper(string(name))+" USE", "WORK LOST", "ESTIMATE OFF BY")
	percent := func(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }
	for _, run := range runs {
		s := &run.Summary
		var cells []terminal.Cell
		for _, text := range []string{
			run.Name, strconv.Itoa(s.Ended), strconv.FormatFloat(s.Slowdown, 'f', 1, 64), roughly(s.Wait.MeanSeconds), roughly(s.Wait.P95Seconds), roughly(s.Wait.MaxSeconds),
			percent(s.Use[name]), percent(s.WorkLost[name]), roughly(s.Estimates.Error.MedianSeconds),
		} {
			cells = append(cells, terminal.Text(text))
		}
		table.Add(cells...)
	}
	return table.Write(out)
}

// roughly writes a time of an hour or more in hours or days, to one decimal place.
func roughly(seconds float64) string {
	switch hours := seconds / 3600; {
	case hours >= 48:
		return strconv.FormatFloat(hours/24, 'f', 1, 64) + "d"
	case hours >= 1:
		return strconv.FormatFloat(hours, 'f', 1, 64) + "h"
	}
	return elapsed(seconds)
}

func (c column) cell(results []*QueueResult) terminal.Cell {
	texts := make([]string, len(results))
	for i, q := range results {
		if texts[i] = "-"; q != nil {
			texts[i] = c.text(q)
		}
	}
	if texts = slices.Compact(texts); len(texts) == 1 {
		return terminal.Text(texts[0])
	}
	return terminal.Painted(strings.Join(texts, " → "), terminal.Bold)
}

func printSummary(out io.Writer, run Run) {
	fmt.Fprintln(out)
	if len(run.Problems)+run.NotArrived == 0 {
		terminal.Linef(out, "%s: all work succeeded in %s.", run.Name, elapsed(run.Seconds))
	} else {
		terminal.Linef(out, "%s: after %s, %d had failed or not ended, and %d had yet to arrive.", run.Name, elapsed(run.Seconds), len(run.Problems), run.NotArrived)
	}
	for _, p := range run.Problems[:min(len(run.Problems), shownProblems)] {
		terminal.Linef(out, "  %s is %s. %s", p.Name, p.State, p.Message)
	}
	if len(run.Problems) > shownProblems {
		terminal.Linef(out, "  -o yaml lists the other %d.", len(run.Problems)-shownProblems)
	}
	for _, q := range run.Queues {
		if q.Fault != "" {
			terminal.Linef(out, "  Queue %s: %s", q.Name, q.Fault)
		}
	}
}

// elapsed writes a time without its trailing zeroes, such as 5m or 1h30m.
func elapsed(seconds float64) string {
	text := time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
	return strings.Replace(strings.Replace(text, "m0s", "m", 1), "h0m", "h", 1)
}

// amount writes a quantity to one decimal place: bytes in GiB, and anything else in whole units.
func amount(list corev1.ResourceList, name corev1.ResourceName) string {
	quantity, suffix := list[name], ""
	value := quantity.AsApproximateFloat64()
	if name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
		value, suffix = value/(1<<30), "Gi"
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + suffix
}
