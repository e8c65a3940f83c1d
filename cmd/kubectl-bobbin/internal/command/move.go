package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type moveCommand struct {
	*plugin
	wait    bool
	timeout time.Duration
}

func (p *plugin) move() *cobra.Command {
	o := &moveCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "move APPLICATION QUEUE",
		Short: "Move an application to another queue, with its running containers",
		Long: "Move an application to another leaf queue. If the operator cannot move it yet, this says why and exits with 1.\n" +
			"The request then stands until it can be met, or until the application is moved back.",
		Example:           "  kubectl bobbin move etl root.eng.batch",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: positional(p.completer(applicationNames), p.completer(queueNames)),
		RunE:              p.connected(o.execute),
	}
	cmd.Flags().BoolVar(&o.wait, "wait", true, "Wait for the operator's answer")
	cmd.Flags().DurationVar(&o.timeout, "timeout", time.Minute, "How long to wait; 0 is for ever")
	return cmd
}

func (o *moveCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	queue := args[1]
	if !view.Within(queue, v1alpha1.RootQueue) {
		return usagef("%q is not a queue's name, which is its path, such as root.eng.ml", queue)
	}
	a, err := c.Find(ctx, args[0])
	switch {
	case err != nil:
		return err
	case a.Outcome != "":
		return fmt.Errorf("application %s has already ended: %s", a.Name, a.Outcome)
	}
	o.warnIfDown(ctx, c, a)
	if a.Lone != nil {
		o.notef("A pod by itself gets its Application once it is a minute old. Waiting for that.")
	}
	ctx, cancel := within(ctx, o.timeout)
	defer cancel()
	if a, err = c.AwaitRecord(ctx, a); err != nil {
		return fmt.Errorf("wait for the Application of %s: %w", a.Name, err)
	}
	asked, err := c.Amend(ctx, a, v1alpha1.ApplicationSpec{Queue: queue})
	if err != nil {
		return fmt.Errorf("move %s: %w", a.Name, err)
	}
	if !o.wait {
		o.sayf("application %s asked to move to %s", a.Name, queue)
		return nil
	}
	if err := c.FollowApplication(ctx, a, func(now *v1alpha1.Application) (bool, error) { return moved(now, asked) }); err != nil {
		return fmt.Errorf("application %s has not moved to %s: %w", a.Name, queue, err)
	}
	o.sayf("application %s moved to %s", a.Name, queue)
	return nil
}

// moved reads the operator's answer to a move. Conditions from before the request are none.
func moved(now, asked *v1alpha1.Application) (bool, error) {
	now.Status.Conditions = view.Where(now.Status.Conditions, func(c metav1.Condition) bool { return c.ObservedGeneration >= asked.Generation })
	switch answer := view.ApplicationOf(now); {
	case now.Status.Queue == asked.Spec.Queue:
		return true, nil
	case answer.Unmoved != nil:
		return false, fmt.Errorf("%s\nThe request stands. To withdraw it: kubectl bobbin move -n %s %s %s",
			printable.Line(answer.Unmoved.String()), now.Namespace, now.Name, now.Status.Queue)
	case answer.Waiting != nil && now.Status.Queue == "":
		return false, errors.New(printable.Line(answer.Waiting.String()))
	case answer.Outcome != "":
		return false, fmt.Errorf("it ended first: %s", answer.Outcome)
	}
	return false, nil
}
