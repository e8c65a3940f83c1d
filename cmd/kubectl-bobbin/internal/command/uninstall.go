package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type uninstallCommand struct {
	*plugin
	dryRun bool
}

func (p *plugin) uninstall() *cobra.Command {
	o := &uninstallCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Let go of all that Bobbin holds, once the operator is stopped",
		Long: "List, and after asking let go of, all that would be stuck without the operator: finalizers, quota gates,\n" +
			"placeholder pods, node conditions, and admission rules that would refuse requests.\n\n" +
			"Stop the operator first, with helm uninstall or by scaling it to zero. Running pods are left alone, and so are\n" +
			"Applications, Queues and their definitions, though those definitions can be deleted afterwards.",
		Example:           "  helm uninstall bobbin -n bobbin-system && kubectl bobbin uninstall",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              p.connected(o.execute),
	}
	p.bindOutput(cmd)
	cmd.Flags().BoolVarP(&p.yes, "yes", "y", false, "Do not ask")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "Only list")
	return cmd
}

func (o *uninstallCommand) execute(ctx context.Context, c *cluster.Client, _ []string) error {
	held, err := c.Holdings(ctx)
	if err != nil {
		return err
	}
	if err := o.list(held); err != nil {
		return err
	}
	steps := len(held.Steps())
	switch operator := c.Operator(ctx); {
	case steps == 0:
		o.notef("Bobbin holds nothing.")
		return nil
	case o.dryRun:
		return nil
	case operator.State == view.OperatorRunning:
		return fmt.Errorf("the operator is running (%s) and would take hold again. Stop it first, and give its lease time to run out:\n"+
			"  kubectl -n %s scale deployment bobbin --replicas=0", operator.Message, c.OperatorNamespace)
	case operator.State != view.OperatorDown:
		o.warnf("make sure that the operator is stopped: %s", operator.Message)
	}
	if err := o.confirm(ctx); err != nil {
		return err
	}
	if err := errors.Join(cluster.Perform(ctx, held.Admission), cluster.Perform(ctx, held.Objects)); err != nil {
		return fmt.Errorf("%w\nThe other steps were taken, and it is safe to run this again", err)
	}
	if held, err = c.Holdings(ctx); err != nil {
		return err
	} else if left := held.Steps(); len(left) > 0 {
		return fmt.Errorf("there is more to do, such as to %s: if the operator still runs, stop it; then run this again", left[0])
	}
	o.notef("Bobbin holds nothing now. Running pods go on until they end or their Application is deleted.")
	return nil
}

func (o *uninstallCommand) list(held *cluster.Holdings) error {
	if o.structured() {
		return terminal.Encode(o.Out, o.format, held)
	}
	for _, step := range held.Steps() {
		o.sayf("%s", step)
	}
	for _, name := range held.Uncleaned {
		o.warnf("the clean-up of application %s will not run", name)
	}
	for _, name := range held.Stranded {
		o.warnf("pod %s waits for a scheduler of Bobbin's, and must be created again to get another", name)
	}
	return nil
}
