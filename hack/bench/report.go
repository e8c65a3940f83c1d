package main

import (
	"cmp"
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
	podRate            = figure{"pods placed/s", 0}
	releaseRate        = figure{"pods released/s", 0}
	finishRate         = figure{"pods run and deleted/s", 0}
	elapsed            = figure{"s in all", 2}
	wastedPods         = figure{"pods refused or cut short", 0}
	needlessVictims    = figure{"needless victims", 0}
	writesPerPod       = figure{"API writes per pod", 2}
	medianLatency      = figure{"ms to place, median", 1}
	tailLatency        = figure{"ms to place meanwhile, p99", 0}
	recordWritesPerPod = figure{"writes of Applications per pod", 3}
	peakMemory         = figure{"contestant's peak MiB", 0}
	restartTime        = figure{"s from restart to decision", 2}
	listTime           = figure{"s for a bare list", 2}
	restartOverList    = figure{"restart / bare list", 2}
	recoveredMemory    = figure{"peak MiB after restart", 0}
	waitingMemory      = figure{"MiB for a million waiting", 1}
	idleCPU            = figure{"idle % of a core", 2}
	idleWrites         = figure{"idle writes", 0}
	idleMemory         = figure{"idle MiB", 0}
	cpuFigures         = []figure{{"contestant's CPU s", 1}, {"API server's CPU s", 1}, {"etcd's CPU s", 1}, {"harness's CPU s", 1}}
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

// target bounds one of Bobbin's figures, or its ratio to another contestant's.
type target struct {
	// subject is by default bobbin.
	subject *contestant
	of      figure
	// relativeTo lists rivals, of whom the best that ran counts.
	relativeTo []*contestant
	// bound is nil for a figure that is only reported.
	bound *bound
}

type bound struct {
	limit   float64
	ceiling bool
}

func atLeast(limit float64) *bound { return &bound{limit: limit} }
func atMost(limit float64) *bound  { return &bound{limit: limit, ceiling: true} }

func against(rivals ...*contestant) []*contestant { return rivals }

// verdict is a target beside what was measured, as the cells of a table's row.
type verdict struct{ figure, target, measured, outcome string }

// judge compares medians. A ratio's range is that of the rounds' own ratios.
func (rs results) judge(t target) (_ verdict, measured bool) {
	subject := cmp.Or(t.subject, bobbin)
	samples := rs.values(subject, t.of)
	if len(samples) == 0 {
		return verdict{}, false
	}
	value, shown := median(samples), t.of
	if t.relativeTo != nil {
		rival := rs.best(t)
		if rival == nil {
			return verdict{}, false
		}
		theirs := median(rs.values(rival, t.of))
		shown = figure{fmt.Sprintf("%s, %s %s / %s %s", t.of.name, subject, t.of.format(value), rival, t.of.format(theirs)), 2}
		value, samples = value/theirs, rs.ratios(subject, rival, t.of)
	}
	v := verdict{figure: shown.name, target: "none", measured: shown.summarize(value, samples)}
	if b := t.bound; b != nil {
		met := value >= b.limit
		v.target, v.outcome = fmt.Sprint("at least ", b.limit), "missed"
		if b.ceiling {
			v.target, met = fmt.Sprint("at most ", b.limit), value <= b.limit
		}
		if met {
			v.outcome = "met"
		}
	}
	return v, true
}

// best returns the rival that makes the target hardest, or nil if none ran.
func (rs results) best(t target) *contestant {
	ran := slices.DeleteFunc(slices.Clone(t.relativeTo), func(c *contestant) bool { return len(rs.values(c, t.of)) == 0 })
	if len(ran) == 0 {
		return nil
	}
	byMedian := func(a, b *contestant) int { return cmp.Compare(median(rs.values(a, t.of)), median(rs.values(b, t.of))) }
	if t.bound != nil && t.bound.ceiling {
		return slices.MinFunc(ran, byMedian)
	}
	return slices.MaxFunc(ran, byMedian)
}

// ratios has one for each round that both contestants finished.
func (rs results) ratios(subject, rival *contestant, f figure) (ratios []float64) {
	for _, own := range rs {
		for _, other := range rs {
			if own.contestant == subject && other.contestant == rival && own.round == other.round {
				pair := results{own, other}
				ratios = append(ratios, median(pair.values(subject, f))/median(pair.values(rival, f)))
			}
		}
	}
	return ratios
}

// scoreboardHeader opens the Markdown table that ends the output.
const scoreboardHeader = "\n| Workload | Figure | Target | Median (range) | |\n|---|---|---|---|---|\n"

// scoreboardRows has a line for each of the workload's targets that was measured.
func (rs results) scoreboardRows(w workload) (rows string) {
	for _, t := range w.targets {
		if v, measured := rs.judge(t); measured {
			rows += fmt.Sprintf("| %s: %s | %s | %s | %s | %s |\n", w, w.shape, v.figure, v.target, v.measured, v.outcome)
		}
	}
	return rows
}
