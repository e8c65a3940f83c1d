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
	Seconds float64       `json:"seconds"`
	Queues  []QueueResult `json:"queues"`
	// Problems are the applications and adopted pods that did not succeed.
	Problems []Problem `json:"problems,omitempty"`
	// NotArrived counts the objects that were to arrive after the horizon.
	NotArrived int `json:"notArrived,omitempty"`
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
	if err := table.Write(out); err != nil {
		return err
	}
	for _, run := range runs {
		printSummary(out, run)
	}
	return nil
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
