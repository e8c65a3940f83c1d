package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type killCommand struct {
	*plugin
	wait    bool
	timeout time.Duration
}

func (p *plugin) kill() *cobra.Command {
	o := &killCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "kill APPLICATION...",
		Short: "Stop applications, and let their clean-up run",
		Long: "Stop every container of an Application and run its clean-up. The Application stays, as Killed.\n\n" +
			"An adopted application has no such object, so kill deletes what controls its pods, such as a Job,\n" +
			"or else the pods themselves. It lists them and asks first.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: p.completer(applicationNames),
		RunE:              p.connected(o.execute),
	}
	cmd.Flags().BoolVar(&o.wait, "wait", true, "Wait until everything has stopped and clean-up is over")
	cmd.Flags().DurationVar(&o.timeout, "timeout", 0, "How long to wait; 0 is for ever")
	cmd.Flags().BoolVarP(&p.yes, "yes", "y", false, "Delete an adopted application's objects without asking")
	return cmd
}

func (o *killCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	applications, err := findAll(ctx, c, args)
	if err != nil {
		return err
	}
	deletions, err := o.agree(ctx, c, applications)
	if err != nil {
		return err
	}
	var errs []error
	var dying []*view.Application
	for _, a := range applications {
		var err error
		switch {
		case len(deletions[a]) > 0:
			err = cluster.Perform(ctx, deletions[a])
		case a.Adopted || a.State.Final():
			o.sayf("application %s had already ended: %s", a.Name, a.State)
			continue
		default:
			_, err = c.Amend(ctx, a, v1alpha1.ApplicationSpec{DesiredState: v1alpha1.ApplicationKilled})
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("kill %s: %w", a.Name, err))
		} else if dying = append(dying, a); !o.wait {
			o.sayf("application %s is being killed", a.Name)
		}
	}
	if o.wait && len(dying) > 0 {
		errs = append(errs, o.await(ctx, c, dying))
	}
	return errors.Join(errs...)
}

// agree lists what must be deleted to end the adopted applications, and asks for consent.
func (o *killCommand) agree(ctx context.Context, c *cluster.Client, applications []*view.Application) (map[*view.Application][]cluster.Step, error) {
	deletions := map[*view.Application][]cluster.Step{}
	for _, a := range view.Where(applications, func(a *view.Application) bool { return a.Adopted }) {
		steps, err := c.PlanKill(ctx, a)
		if err != nil {
			return nil, err
		}
		if len(steps) > 0 {
			deletions[a] = steps
			o.notef("Application %s is adopted. To kill it:", a.Name)
			for _, step := range steps {
				o.notef("  %s", step)
			}
		}
	}
	if len(deletions) == 0 {
		return deletions, nil
	}
	return deletions, o.confirm(ctx)
}

func (o *killCommand) await(ctx context.Context, c *cluster.Client, dying []*view.Application) error {
	o.warnIfDown(ctx, c, dying...)
	ctx, cancel := within(ctx, o.timeout)
	defer cancel()
	for _, a := range dying {
		last, err := c.AwaitEnd(ctx, a, func(*view.Application) {})
		switch {
		case err != nil && !errors.Is(err, cluster.ErrDeleted):
			return verdict(last, err)
		case a.Adopted || last.Outcome == "" || last.Outcome == v1alpha1.ApplicationKilled:
			o.sayf("application %s killed", a.Name)
		default:
			o.sayf("application %s had already ended: %s", a.Name, last.Outcome)
		}
	}
	return nil
}
