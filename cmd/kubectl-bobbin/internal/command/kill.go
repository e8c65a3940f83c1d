package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
			"For an adopted application it also deletes what creates its pods, such as a Job, after listing that and asking.\n" +
			"If nobody is there to answer, and --yes is not given, the Job is stopped and stays.",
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
	ctx, cancel := within(ctx, o.timeout)
	defer cancel()
	o.warnIfDown(ctx, c, applications...)
	for i, a := range applications {
		if a.Lone == nil {
			if applications[i], err = c.AwaitRecord(ctx, a); err != nil {
				return fmt.Errorf("wait for the Application of %s: %w", a.Name, err)
			}
		}
	}
	deletions, err := o.agree(ctx, c, applications)
	if err != nil {
		return err
	}
	var errs []error
	var dying []*view.Application
	for _, a := range applications {
		if a.State.Final() {
			o.sayf("application %s had already ended: %s", a.Name, a.State)
		} else if err := o.killOne(ctx, c, a, deletions[a]); err != nil {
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

// killOne deletes nothing unless the queue's rules have let the caller kill the application.
func (o *killCommand) killOne(ctx context.Context, c *cluster.Client, a *view.Application, deletions []cluster.Step) error {
	if a.Lone != nil {
		return cluster.Perform(ctx, deletions)
	}
	if _, err := c.Amend(ctx, a, v1alpha1.ApplicationSpec{DesiredState: v1alpha1.ApplicationKilled}); err != nil {
		return err
	}
	if err := cluster.Perform(ctx, deletions); err != nil {
		o.warnf("application %s is killed all the same, but: %v", a.Name, err)
	}
	return nil
}

// agree lists what would be deleted with the adopted applications, and asks for consent.
func (o *killCommand) agree(ctx context.Context, c *cluster.Client, applications []*view.Application) (map[*view.Application][]cluster.Step, error) {
	deletions := map[*view.Application][]cluster.Step{}
	for _, a := range view.Where(applications, func(a *view.Application) bool {
		return a.Adopted && !a.State.Final()
	}) {
		steps, err := c.PlanDeletion(ctx, a)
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
	err := o.confirm(ctx)
	if errors.Is(err, errNoAnswer) && !slices.ContainsFunc(applications, func(a *view.Application) bool { return a.Lone != nil }) {
		o.notef("\nThere was no answer, so those objects are stopped and not deleted; --yes deletes them.")
		return nil, nil
	}
	return deletions, err
}

func (o *killCommand) await(ctx context.Context, c *cluster.Client, dying []*view.Application) error {
	for _, a := range dying {
		last, err := c.AwaitEnd(ctx, a, func(*view.Application) {})
		switch {
		case err != nil && !errors.Is(err, cluster.ErrDeleted):
			return verdict(last, err)
		case last.Outcome == "" || last.Outcome == v1alpha1.ApplicationKilled:
			o.sayf("application %s killed", a.Name)
		default:
			o.sayf("application %s had already ended: %s", a.Name, last.Outcome)
		}
	}
	return nil
}
