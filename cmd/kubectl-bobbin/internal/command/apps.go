package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type appsCommand struct {
	*plugin
	allNamespaces bool
	selector      string
	states        []string
	filter        view.Filter
}

func (p *plugin) apps() *cobra.Command {
	o := &appsCommand{plugin: p}
	cmd := &cobra.Command{
		Use:     "apps [WORD...]",
		Aliases: []string{"applications"},
		Short:   "List applications, adopted ones too",
		Long: "List applications, with Jobs, Spark and other adopted workloads under their own names: the unfinished first, newest first.\n" +
			"Each WORD must occur in the name, namespace, queue, user or reason.",
		Example:           "  kubectl bobbin apps\n  kubectl bobbin apps -A --queue root.eng --state waiting",
		ValidArgsFunction: p.completer(applicationNames),
		RunE:              p.connected(o.execute),
	}
	p.bindOutput(cmd, formatWide)
	flags := cmd.Flags()
	flags.BoolVarP(&o.allNamespaces, "all-namespaces", "A", false, "List every namespace")
	flags.StringVarP(&o.selector, "selector", "l", "", "Only applications with these labels; an adopted one has those of its first pod")
	flags.StringSliceVar(&o.states, "state", nil, "Only these states; Active and Waiting are accepted too")
	p.bindFilter(cmd, &o.filter)
	var states []string
	for _, state := range view.States {
		states = append(states, string(state))
	}
	complete(cmd, "state", cobra.FixedCompletions(states, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (p *plugin) bindFilter(cmd *cobra.Command, filter *view.Filter) {
	cmd.Flags().StringVarP(&filter.Queue, "queue", "q", "", "Only this queue and those below it")
	cmd.Flags().StringVar(&filter.User, "submitter", "", "Only this user's applications")
	complete(cmd, "queue", p.completer(queueNames))
}

func (o *appsCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	for _, text := range o.states {
		state, err := view.ParseState(text)
		if err != nil {
			return exitError{exitUsage, err}
		}
		o.filter.States = append(o.filter.States, state)
	}
	o.filter.Words = strings.Join(args, " ")
	namespace, where := c.Namespace, " in namespace "+c.Namespace
	if o.allNamespaces {
		namespace, where = metav1.NamespaceAll, ""
	}
	all, gaps, err := c.Applications(ctx, namespace, o.selector)
	if err != nil {
		return err
	}
	for _, gap := range gaps {
		o.warnf("%s", gap)
	}
	applications := o.filter.Apply(all)
	switch {
	case o.structured():
		return terminal.Encode(o.Out, o.format, list[*view.Application]{applications})
	case len(applications) == 0:
		o.notef("No applications found%s.", where)
		return nil
	}
	return applicationTable(applications, o.allNamespaces, o.format == formatWide).Write(o.Out)
}

func applicationTable(applications []*view.Application, namespaces, wide bool) *terminal.Table {
	headings := []string{"NAME", "QUEUE", "USER", "STATE", "RUNNING", "PENDING", "DONE", "CPU", "MEMORY", "AGE", "REASON", "STARTS"}
	if namespaces {
		headings = slices.Insert(headings, 0, "NAMESPACE")
	}
	if wide {
		headings = append(headings, "KIND", "ATTEMPT", "PRIORITY", "MESSAGE")
	}
	table := terminal.NewTable(headings...)
	for _, a := range applications {
		row := make([]terminal.Cell, 0, len(headings))
		if namespaces {
			row = append(row, terminal.Text(a.Namespace))
		}
		row = append(row, terminal.Text(a.Name), terminal.Text(a.Queue), terminal.Text(a.User),
			terminal.Painted(string(a.State), cmp.Or(stateColours[a.State], terminal.Yellow)),
			number(a.Containers.Running), number(a.Containers.Pending), terminal.Text(a.Progress()),
			terminal.Text(a.Amount(corev1.ResourceCPU)), terminal.Text(a.Amount(corev1.ResourceMemory)),
			terminal.Text(view.Age(a.Created)), terminal.Text(a.Cause().Reason), terminal.Text(a.Start.In()))
		if wide {
			attempt, priority := terminal.Text(""), terminal.Text("")
			if !a.Adopted {
				attempt = number(a.Attempt)
			}
			if a.Priority != nil {
				priority = number(*a.Priority)
			}
			row = append(row, terminal.Text(a.Kind), attempt, priority, terminal.Text(a.Cause().Message))
		}
		table.Add(row...)
	}
	return table
}
