package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type logsCommand struct {
	*plugin
	role           choice
	request        string
	index, attempt int
	follow         bool
	options        logOptions
}

func (p *plugin) logs() *cobra.Command {
	o := &logsCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "logs APPLICATION",
		Short: "Print the logs of an application's master, workers and clean-up",
		Long: "Print the logs of an application's pods, for as long as those exist: attempt by attempt the master and the\n" +
			"workers, and then the clean-up. With --follow it takes up new pods as they start, and ends with the application.",
		Example:           "  kubectl bobbin logs etl --role master -f\n  kubectl bobbin logs etl --request workers --index 7",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: positional(p.completer(applicationNames)),
		RunE:              p.connected(o.execute),
	}
	o.role.bind(cmd, "role", "", "Only pods with this role", string(v1alpha1.RoleMaster), string(v1alpha1.RoleWorker), string(v1alpha1.RoleCleanup))
	flags := cmd.Flags()
	flags.StringVar(&o.request, "request", "", "Only the workers of this request")
	flags.IntVar(&o.index, "index", -1, "Only the workers with this index")
	flags.IntVar(&o.attempt, "attempt", 0, "Only the pods of this attempt")
	flags.BoolVarP(&o.follow, "follow", "f", false, "Stream the logs until the application ends")
	flags.StringVarP(&o.options.container, "container", "c", "", "Only this container of each pod")
	flags.Int64Var(&o.options.tail, "tail", -1, "How many of each log's last lines to print; -1 is all")
	flags.BoolVar(&o.options.timestamps, "timestamps", false, "Start each line with its time")
	flags.BoolVar(&o.options.prefix, "prefix", true, "Start each line with the container that wrote it")
	flags.IntVar(&o.options.streams, "max-log-requests", defaultStreams, "How many logs to follow at once; the others take their turn")
	return cmd
}

func (o *logsCommand) wants(p *view.Pod) bool {
	return (o.role.value == "" || string(p.Role) == o.role.value) &&
		(o.request == "" || p.Request == o.request) &&
		(o.index < 0 || p.Index != nil && *p.Index == o.index) &&
		(o.attempt == 0 || p.Attempt == o.attempt)
}

func (o *logsCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	if o.options.streams < 1 {
		return usagef("--max-log-requests must be at least 1")
	}
	a, err := c.Find(ctx, args[0])
	if err != nil {
		return err
	}
	printer := o.newLogPrinter(c, o.options, o.wants)
	if o.follow && !a.State.Final() {
		stop := printer.follow(ctx, a)
		_, err := c.AwaitEnd(ctx, a, func(*view.Application) {})
		if errors.Is(err, cluster.ErrDeleted) {
			err = nil
		}
		return errors.Join(err, stop(err == nil))
	}
	pods, err := c.Containers(ctx, a)
	if err != nil {
		return err
	}
	logs := printer.unseen(pods...)
	switch {
	case len(logs) > 0:
		return printer.printAll(ctx, logs)
	case slices.ContainsFunc(pods, func(p *view.Pod) bool { return len(p.Containers) > 0 }):
		return fmt.Errorf("none of the containers of application %s that have started matches the flags", a.Name)
	case a.State.Final():
		return fmt.Errorf("application %s is %s, and has no pods left that ran", a.Name, a.State)
	}
	return fmt.Errorf("no container of application %s has started%s; --follow waits for one", a.Name, aside(a.Cause()))
}
