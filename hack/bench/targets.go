package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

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

// scoreboard is the rows of the Markdown table that ends the output.
type scoreboard [][]string

func (s *scoreboard) add(w workload, rs results) {
	for _, t := range w.targets {
		if v, measured := rs.judge(t); measured {
			*s = append(*s, []string{fmt.Sprintf("%s: %s", w, w.shape), v.figure, v.target, v.measured, v.outcome})
		}
	}
}

func (s scoreboard) print(out io.Writer) {
	if len(s) == 0 {
		return
	}
	fmt.Fprint(out, "\n| Workload | Figure | Target | Median (range) | |\n|---|---|---|---|---|\n")
	for _, row := range s {
		fmt.Fprintf(out, "| %s |\n", strings.Join(row, " | "))
	}
}
