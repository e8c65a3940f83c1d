package command

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type waitCommand struct {
	*plugin
	timeout time.Duration
}

func (p *plugin) wait() *cobra.Command {
	o := &waitCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "wait APPLICATION...",
		Short: "Wait for applications to end, and exit with their verdict",
		Long: "Wait until applications are done, clean-up included. The exit code is 0 if all succeeded, and otherwise that\n" +
			"of the first that did not: 3 if it failed, 4 if it was killed or deleted, 5 if the timeout came first.",
		Example:           "  kubectl apply -f etl.yaml && kubectl bobbin wait etl --timeout 2h",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: p.completer(applicationNames),
		RunE:              p.connected(o.execute),
	}
	p.bindOutput(cmd)
	cmd.Flags().DurationVar(&o.timeout, "timeout", 0, "How long to wait; 0 is for ever")
	return cmd
}

func (o *waitCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	applications, err := findAll(ctx, c, args)
	if err != nil {
		return err
	}
	o.warnIfDown(ctx, c, applications...)
	ctx, cancel := within(ctx, o.timeout)
	defer cancel()
	// All at once, since one may end and be deleted while another still runs.
	verdicts := make([]error, len(applications))
	var waits sync.WaitGroup
	for i, a := range applications {
		waits.Go(func() {
			last, err := c.AwaitEnd(ctx, a, func(*view.Application) {})
			applications[i], verdicts[i] = last, verdict(last, err)
		})
	}
	waits.Wait()
	if o.structured() {
		return errors.Join(append(verdicts, terminal.Encode(o.Out, o.format, list[*view.Application]{applications}))...)
	}
	for i, a := range applications {
		if verdicts[i] == nil {
			o.sayf("application %s succeeded", a.Name)
		}
	}
	return errors.Join(verdicts...)
}

// findAll finds every application before anything is done to one.
func findAll(ctx context.Context, c *cluster.Client, args []string) ([]*view.Application, error) {
	var applications []*view.Application
	for _, argument := range args {
		a, err := c.Find(ctx, argument)
		if err != nil {
			return nil, err
		}
		applications = append(applications, a)
	}
	return applications, nil
}

// within bounds a wait. Zero is no bound.
func within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout, exitError{exitTimeout, fmt.Errorf("timed out after %s", timeout)})
}

// verdict is nil for an application that succeeded, and otherwise says how it ended.
func verdict(a *view.Application, err error) error {
	switch {
	case errors.Is(err, cluster.ErrDeleted):
		return exitError{exitKilled, fmt.Errorf("application %s was deleted before it had a verdict", a.Name)}
	case err != nil:
		return fmt.Errorf("application %s is %s%s: %w", a.Name, a.State, aside(a.Cause()), err)
	case a.Outcome == v1alpha1.ApplicationFailed:
		return exitError{exitFailed, fmt.Errorf("application %s failed%s", a.Name, aside(a.Cause()))}
	case a.Outcome == v1alpha1.ApplicationKilled:
		return exitError{exitKilled, fmt.Errorf("application %s was killed%s", a.Name, aside(a.Cause()))}
	}
	return nil
}
