package command

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// The orders of top.
const (
	byShare   = "share"
	byPending = "pending"
	byAge     = "age"
)

const topQueues = 6

type topCommand struct {
	*plugin
	order    string
	filter   view.Filter
	interval time.Duration
	rows     int
	once     bool
}

// topReport is one frame.
type topReport struct {
	Operator view.Operator `json:"operator"`
	Totals   view.Totals   `json:"totals"`
	// Queues starts with the one that is looked at, and goes on with its busiest leaves.
	Queues       []*view.Queue       `json:"queues,omitempty"`
	Applications []*view.Application `json:"applications"`
	Gaps         []string            `json:"gaps,omitempty"`
}

func (p *plugin) top() *cobra.Command {
	o := &topCommand{plugin: p, order: byShare}
	cmd := &cobra.Command{
		Use:   "top",
		Short: "Watch the busiest queues and the largest applications",
		Long: "Watch the busiest queues and the largest unfinished applications, in every namespace unless -n names one.\n" +
			"Ctrl-C ends it. Anything but a terminal gets one frame.",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              p.connected(o.execute),
	}
	p.bindOutput(cmd)
	bindChoice(cmd, &o.order, "sort", "", "What orders the applications", byShare, byPending, byAge)
	p.bindFilter(cmd, &o.filter)
	cmd.Flags().DurationVar(&o.interval, "interval", time.Second, "The time between frames")
	cmd.Flags().IntVar(&o.rows, "rows", 50, "The most applications to show")
	cmd.Flags().BoolVar(&o.once, "once", false, "Print one frame and exit")
	return cmd
}

func (o *topCommand) execute(ctx context.Context, c *cluster.Client, _ []string) error {
	if o.interval < 100*time.Millisecond || o.rows < 1 {
		return usagef("--interval must be at least 100ms, and --rows at least 1")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	live, err := c.Live(ctx)
	if err != nil {
		return err
	}
	if o.structured() {
		return terminal.Encode(o.Out, o.format, o.report(live.Snapshot()))
	}
	if _, _, interactive := terminal.Size(o.Out); o.once || !interactive {
		_, err := io.WriteString(o.Out, o.draw(o.report(live.Snapshot())))
		return err
	}
	terminal.Redraw(ctx, o.Out, o.interval, func() string { return o.draw(o.report(live.Snapshot())) })
	return nil
}

func (o *topCommand) report(s *view.Snapshot) topReport {
	applications := o.filter.Apply(s.Applications)
	r := topReport{Operator: s.Operator, Totals: view.TotalsOf(applications), Gaps: s.Gaps}
	capacity := s.Capacity()
	share := func(used corev1.ResourceList) float64 { return view.DominantShare(used, capacity) }

	if tree := view.Subtree(s.Queues, cmp.Or(o.filter.Queue, v1alpha1.RootQueue)); len(tree) > 0 && len(s.Queues) > 1 {
		busy := view.Where(tree[1:], func(q *view.Queue) bool {
			return len(q.Children) == 0 && q.RunningApplications+q.WaitingApplications > 0
		})
		r.Queues = append(tree[:1:1], largest(busy, topQueues, func(q *view.Queue) float64 { return share(q.Used) })...)
	}
	active := view.Where(applications, func(a *view.Application) bool { return a.Is(view.StateActive) })
	r.Applications = largest(active, o.rows, func(a *view.Application) float64 {
		switch o.order {
		case byPending:
			return float64(a.Containers.Pending)
		case byAge:
			return -float64(a.Created.Unix())
		}
		return share(a.Used)
	})
	return r
}

// largest sorts items by a measure, and returns the first few.
func largest[T comparable](items []T, count int, measure func(T) float64) []T {
	sizes := make(map[T]float64, len(items))
	for _, item := range items {
		sizes[item] = measure(item)
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(sizes[b], sizes[a]) })
	return items[:min(count, len(items))]
}

func (o *topCommand) draw(r topReport) string {
	frame, t, colourful := &strings.Builder{}, r.Totals, terminal.Colourful(o.Out)
	terminal.Linef(frame, "Applications: %d running, %d waiting, %d succeeded, %d failed, %d killed", t.Running, t.Waiting, t.Succeeded, t.Failed, t.Killed)
	terminal.Linef(frame, "Workers:      %d running, %d pending", t.RunningWorkers, t.PendingWorkers)
	terminal.Linef(frame, "Operator:     %s", operatorLine(r.Operator))
	for _, gap := range r.Gaps {
		terminal.Linef(frame, "%s", gap)
	}
	if len(r.Queues) > 0 {
		queues := terminal.NewTable(queueHeadings...)
		for _, q := range r.Queues {
			queues.Add(queueRow(q.Name, q, q.In("").Gauge(""))...)
		}
		frame.WriteString("\n" + queues.Render(colourful))
	}
	frame.WriteString("\n" + applicationTable(r.Applications, true, false).Render(colourful))
	return frame.String()
}

func operatorLine(o view.Operator) string { return strings.ToLower(string(o.State)) + ": " + o.Message }
