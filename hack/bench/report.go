package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// figure is something that a workload measures.
type figure struct {
	name     string
	decimals int
}

var (
	podRate         = figure{"pods placed/s", 0}
	releaseRate     = figure{"pods released/s", 0}
	writesPerPod    = figure{"API writes per pod", 2}
	medianLatency   = figure{"ms to place, median", 1}
	tailLatency     = figure{"ms to place meanwhile, p99", 0}
	peakMemory      = figure{"contestant's peak MiB", 0}
	restartTime     = figure{"s from restart to decision", 2}
	listTime        = figure{"s for a bare list", 2}
	restartOverList = figure{"restart / bare list", 2}
	recoveredMemory = figure{"peak MiB after restart", 0}
	waitingMemory   = figure{"MiB for a million waiting", 1}
	idleCPU         = figure{"idle % of a core", 2}
	idleWrites      = figure{"idle writes", 0}
	idleMemory      = figure{"idle MiB", 0}
	cpuFigures      = []figure{{"contestant's CPU s", 1}, {"API server's CPU s", 1}, {"etcd's CPU s", 1}, {"harness's CPU s", 1}}
)

func (f figure) format(value float64) string { return strconv.FormatFloat(value, 'f', f.decimals, 64) }

type reading struct {
	figure figure
	value  float64
}

// result is what one trial measured, its headline first.
type result struct {
	contestant *contestant
	readings   []reading
	writes     writes
}

func (r result) String() string {
	headline := r.readings[0]
	line := fmt.Sprintf("%s: %s %s", r.contestant, headline.figure.format(headline.value), headline.figure.name)
	if len(r.writes) > 0 {
		line += fmt.Sprintf("; writes: %s", r.writes)
	}
	return line
}

// target bounds one of Bobbin's figures, or its ratio to another contestant's.
// If atLeast is zero, atMost applies.
type target struct {
	// subject is by default bobbin.
	subject         *contestant
	of              figure
	relativeTo      *contestant
	atLeast, atMost float64
}

type results []result

func (rs results) values(c *contestant, f figure) []float64 {
	var values []float64
	for _, r := range rs {
		for _, reading := range r.readings {
			if r.contestant == c && reading.figure == f {
				values = append(values, reading.value)
			}
		}
	}
	return values
}

// print shows each figure's median and range, and then the targets.
func (rs results) print(out io.Writer, w workload) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprint(table, "\nmedian (range)")
	for _, c := range w.contestants {
		fmt.Fprint(table, "\t", c)
	}
	for _, row := range rs[0].readings {
		fmt.Fprint(table, "\n", row.figure.name)
		for _, c := range w.contestants {
			values, format := rs.values(c, row.figure), row.figure.format
			fmt.Fprint(table, "\t", format(median(values)))
			if len(values) > 1 {
				fmt.Fprintf(table, " (%s to %s)", format(slices.Min(values)), format(slices.Max(values)))
			}
		}
	}
	fmt.Fprint(table, "\n\n")
	for _, t := range w.targets {
		if verdict, measured := rs.judge(t); measured {
			fmt.Fprintln(table, strings.Join(verdict, "\t"))
		}
	}
	return table.Flush()
}

// judge returns a target's name, Bobbin's value, the bound and the verdict.
func (rs results) judge(t target) (cells []string, measured bool) {
	subject := cmp.Or(t.subject, bobbin)
	own := rs.values(subject, t.of)
	if len(own) == 0 {
		return nil, false
	}
	value, shown := median(own), t.of
	if t.relativeTo != nil {
		other := rs.values(t.relativeTo, t.of)
		if len(other) == 0 {
			return nil, false
		}
		value, shown = value/median(other), figure{fmt.Sprintf("%s, %s / %s", t.of.name, subject, t.relativeTo), 2}
	}
	bound, met := fmt.Sprint("target: at most ", t.atMost), value <= t.atMost
	if t.atLeast != 0 {
		bound, met = fmt.Sprint("target: at least ", t.atLeast), value >= t.atLeast
	}
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	return []string{shown.name, shown.format(value), bound, verdict}, true
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// percentile returns the least value that the given share of values do not exceed.
func percentile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(share*float64(len(values))))-1]
}
