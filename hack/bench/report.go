package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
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
	finishRate      = figure{"pods run and deleted/s", 0}
	elapsed         = figure{"s in all", 2}
	wastedPods      = figure{"pods refused or cut short", 0}
	needlessVictims = figure{"needless victims", 0}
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

// summarize shows a value with the range of the samples behind it.
func (f figure) summarize(value float64, samples []float64) string {
	if len(samples) < 2 {
		return f.format(value)
	}
	return fmt.Sprintf("%s (%s to %s)", f.format(value), f.format(slices.Min(samples)), f.format(slices.Max(samples)))
}

type reading struct {
	figure figure
	value  float64
}

// result is what one trial measured, its headline first.
type result struct {
	contestant *contestant
	round      int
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

// print shows each figure's median and range.
func (rs results) print(out io.Writer, w workload) error {
	if len(rs) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprint(table, "\nmedian (range)")
	for _, c := range w.contestants {
		fmt.Fprint(table, "\t", c)
	}
	for _, row := range rs[0].readings {
		fmt.Fprint(table, "\n", row.figure.name)
		for _, c := range w.contestants {
			cell := "failed"
			if values := rs.values(c, row.figure); len(values) > 0 {
				cell = row.figure.summarize(median(values), values)
			}
			fmt.Fprint(table, "\t", cell)
		}
	}
	fmt.Fprintln(table)
	return table.Flush()
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// percentile returns the least value that the given share of values do not exceed.
func percentile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(share*float64(len(values))))-1]
}
