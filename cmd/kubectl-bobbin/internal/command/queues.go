package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type queuesCommand struct {
	*plugin
	resource, partition string
}

func (p *plugin) queues() *cobra.Command {
	o := &queuesCommand{plugin: p}
	cmd := &cobra.Command{
		Use:     "queues [QUEUE]",
		Aliases: []string{"queue"},
		Short:   "Show the queue tree, with use against guarantee and limit",
		Long: "Show the queue tree, or the part from QUEUE down. Each bar ends at its queue's limit:\n\n  " + terminal.BarLegend +
			"\n\nA row shows the resource that is nearest to its limit, unless --resource names one.",
		Example:           "  kubectl bobbin queues\n  kubectl bobbin queues root.eng --resource nvidia.com/gpu",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: positional(p.completer(queueNames)),
		RunE:              p.connected(o.execute),
	}
	p.bindOutput(cmd, formatWide)
	cmd.Flags().StringVarP(&o.resource, "resource", "r", "", "Show this resource in every row")
	cmd.Flags().StringVar(&o.partition, "partition", "", "Show one partition, not the totals over all")
	return cmd
}

func (o *queuesCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	tree, err := c.Queues(ctx)
	if err != nil {
		return err
	}
	if err := o.check(tree[0]); err != nil {
		return err
	}
	unused := len(tree) == 2 && tree[1].Name == v1alpha1.DefaultQueue && !tree[1].Declared && len(tree[1].Limit) == 0
	if len(args) > 0 {
		if tree = view.Subtree(tree, args[0]); len(tree) == 0 {
			return fmt.Errorf("there is no queue %q; a queue's name is its path, such as root.eng.ml", args[0])
		}
	}
	if o.structured() {
		return terminal.Encode(o.Out, o.format, list[*view.Queue]{tree})
	}
	if err := o.table(tree).Write(o.Out); err != nil {
		return err
	}
	if unused {
		o.notef("%s has the whole cluster until another queue is declared. Its figures show while it is in use.", v1alpha1.DefaultQueue)
	}
	for _, q := range tree {
		if q.Fault != nil {
			o.warnf("%s: %s", q.Name, q.Fault)
		}
	}
	return nil
}

// check refuses names that would only show zeros, once the operator has said which there are.
func (o *queuesCommand) check(root *view.Queue) error {
	resources := root.In("").Resources()
	switch {
	case len(resources) == 0:
		return nil
	case o.resource != "" && !slices.Contains(resources, corev1.ResourceName(o.resource)):
		return fmt.Errorf("no queue has the resource %q: choose from %v", o.resource, resources)
	case o.partition != "" && !slices.Contains(root.PartitionNames(), o.partition):
		return fmt.Errorf("there is no partition %q: choose from %v", o.partition, root.PartitionNames())
	}
	return nil
}

func (o *queuesCommand) table(tree []*view.Queue) *terminal.Table {
	headings := slices.Clone(queueHeadings)
	if o.format == formatWide {
		headings = append(headings, "ALL USED", "MASTERS", "USERS")
	}
	table := terminal.NewTable(headings...)
	var add func(q *view.Queue, branch, trunk string)
	add = func(q *view.Queue, branch, trunk string) {
		name := branch + q.Label()
		if branch == "" {
			name = q.Name
		}
		usage := q.In(o.partition)
		row := queueRow(name, q, usage.Gauge(corev1.ResourceName(o.resource)))
		if o.format == formatWide {
			var users []string
			for _, user := range q.Users {
				users = append(users, user.User)
			}
			row = append(row, terminal.Text(view.Amounts(usage.Used)), terminal.Text(view.Amounts(usage.MasterUsed)), terminal.Text(strings.Join(users, ",")))
		}
		table.Add(row...)
		for i, child := range q.Children {
			if i < len(q.Children)-1 {
				add(child, trunk+"├─", trunk+"│ ")
			} else {
				add(child, trunk+"└─", trunk+"  ")
			}
		}
	}
	add(tree[0], "", "")
	return table
}

var queueHeadings = []string{"QUEUE", "STATE", "USE", "RESOURCE", "USED", "GUARANTEED", "LIMIT", "PENDING", "RUNNING", "WAITING"}

func queueRow(name string, q *view.Queue, g view.Gauge) []terminal.Cell {
	state := terminal.Text(string(q.State))
	if q.State != v1alpha1.QueueRunning {
		state = terminal.Painted(string(q.State), terminal.Yellow)
	}
	return []terminal.Cell{
		terminal.Text(name), state, terminal.Bar(g.UsedPart, g.GuaranteedPart), terminal.Text(string(g.Resource)),
		terminal.Text(g.Used), terminal.Text(g.Guaranteed), terminal.Text(g.Limit), terminal.Text(g.Pending),
		number(q.RunningApplications), number(q.WaitingApplications),
	}
}
