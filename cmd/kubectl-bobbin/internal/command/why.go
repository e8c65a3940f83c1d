package command

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// explanation is all that the operator has said about an application or a pod.
type explanation struct {
	// Pod is set if the question was about one.
	Pod *view.Pod `json:"pod,omitempty"`
	// Application is unset for a pod that is not Bobbin's.
	Application *view.Application  `json:"application,omitempty"`
	Allocations []*view.Allocation `json:"allocations,omitempty"`
	Queue       *view.Queue        `json:"queue,omitempty"`
	Operator    view.Operator      `json:"operator"`
	Gaps        []string           `json:"gaps,omitempty"`
}

func (p *plugin) why() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why (APPLICATION | pod/POD)",
		Short: "Say why an application or a pod waits, or how it ended",
		Long: "Show the scheduler's own reason for a wait: the limit that binds, who holds the room, the place in line\n" +
			"and what would unblock it. Also say whether the operator is alive.",
		Example:           "  kubectl bobbin why etl\n  kubectl bobbin why pod/spark-pi-driver",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: positional(p.completer(applicationNames)),
		RunE:              p.connected(p.explain),
	}
	p.bindOutput(cmd)
	return cmd
}

func (p *plugin) explain(ctx context.Context, c *cluster.Client, args []string) error {
	e := &explanation{}
	if err := e.find(ctx, c, args[0]); err != nil {
		return err
	}
	e.Operator = c.Operator(ctx)
	if e.Application != nil {
		e.Operator = e.Operator.Given(e.Application)
		e.surround(ctx, c)
	}
	if p.structured() {
		return terminal.Encode(p.Out, p.format, e)
	}
	width, _, _ := terminal.Size(p.Out)
	return e.sheet(width).Write(p.Out)
}

func (e *explanation) find(ctx context.Context, c *cluster.Client, argument string) (err error) {
	if name, isPod := cluster.PodName(argument); isPod {
		e.Pod, err = c.Pod(ctx, name)
	} else if e.Application, err = c.Find(ctx, argument); errors.As(err, &cluster.NotFoundError{}) {
		// People paste a pod's name as kubectl printed it.
		if p, podErr := c.Pod(ctx, argument); podErr == nil {
			e.Pod, err = p, nil
		}
	}
	if e.Pod != nil && e.Pod.Application != "" {
		var missing error
		e.Application, missing = c.ApplicationOf(ctx, e.Pod)
		e.note("its application", missing)
	}
	return err
}

// surround adds what helps and is not needed: the answer stands without it.
func (e *explanation) surround(ctx context.Context, c *cluster.Client) {
	var err error
	if !e.Application.Adopted {
		e.Allocations, err = c.Allocations(ctx, e.Application)
		e.note("its container allocations", err)
	}
	if e.Application.Queue != "" && !e.Application.State.Final() {
		e.Queue, err = c.Queue(ctx, e.Application.Queue)
		e.note("its queue", client.IgnoreNotFound(err))
	}
}

func (e *explanation) note(what string, err error) {
	if apierrors.IsForbidden(err) {
		e.Gaps = append(e.Gaps, "You may not read "+what+".")
	} else if err != nil {
		e.Gaps = append(e.Gaps, fmt.Sprintf("Could not read %s: %v.", what, err))
	}
}

func (e *explanation) sheet(width int) terminal.Sheet {
	s := terminal.NewSheet(width)
	shown := map[view.Cause]bool{}
	cause := func(label string, cause *view.Cause) {
		if cause != nil && !shown[*cause] {
			shown[*cause] = true
			s.Field(label, cause.Reason, terminal.Yellow)
			s.Field("", cause.Message, terminal.Plain)
		}
	}
	if p := e.Pod; p != nil {
		s.Fieldf("Pod", "%s/%s is %s%s", p.Namespace, p.Name, p.State, prefixed(" on ", p.Node))
		if p.Application == "" {
			s.Fieldf("", "Bobbin does not manage it: its scheduler is %s.", p.Scheduler)
		}
		cause("Waiting", p.Waiting)
		cause("Ended", p.Ending)
		s.Field("Preemption", prefixed("it will be deleted at ", p.PreemptAt), terminal.Yellow)
	}
	if a := e.Application; a != nil {
		s.Fieldf("Application", "%s/%s is %s%s", a.Namespace, a.Name, a.State, prefixed(" in ", a.Queue))
		if a.Unanswered {
			s.Fieldf("", "The operator has not answered it yet; it was submitted %s ago.", view.Age(a.Created))
		} else if a.State == v1alpha1.ApplicationRunning && a.Waiting == nil && a.Unmoved == nil && a.Containers.Pending == 0 {
			s.Fieldf("", "It is not waiting for anything.")
		}
		cause("Waiting", a.Waiting)
		s.Field("Starts", a.Start.Sentence(), terminal.Plain)
		cause("Ended", a.Ending)
		cause("Not moved", a.Unmoved)
		cause("Lost", a.Lost)
		describeHistory(s, a)
	}
	for _, allocation := range e.Allocations {
		s.Fieldf("Allocation", "%s: %s%s", allocation.Name, counts(allocation.Containers), prefixed("; each ", view.Amounts(allocation.Size)))
		cause("  Waiting", allocation.Waiting)
		describeExits(s, allocation)
	}
	if q := e.Queue; q != nil {
		describeQueue(s, q, e.Application.Partition)
		cause("  Fault", q.Fault)
	}
	colour := terminal.Plain
	if e.Operator.Troubled() {
		colour = terminal.Red
	}
	s.Field("Operator", operatorLine(e.Operator), colour)
	for _, gap := range e.Gaps {
		s.Field("Note", gap, terminal.Faint)
	}
	return s
}

func describeHistory(s terminal.Sheet, a *view.Application) {
	if w := a.Workload; w != nil {
		s.Fieldf("Workload", "%s %s, recorded in bapp/%s", a.Kind, a.Name, a.Object)
		s.Field("Workers", counts(a.Containers), terminal.Plain)
		if gang := w.Gang; gang != nil {
			s.Fieldf("Gang", "it needs %d members; %d exist and %d run", gang.MinCount, gang.Created, gang.Running)
		}
		for _, event := range w.Timeline {
			s.Fieldf(view.Age(event.Time.Time)+" ago", "%s%s", event.Type, aside(view.Cause{Reason: string(event.Reason), Message: event.Message}))
		}
	}
	s.Field("Room held", strings.Join(a.HeldNodes, ", "), terminal.Plain)
	for _, attempt := range a.Attempts {
		// The ending repeats an only attempt.
		if attempt.Reason != "" && len(a.Attempts) > 1 {
			s.Fieldf(fmt.Sprint("Attempt ", attempt.Number), "%s%s", attempt.State, aside(view.Cause{Reason: string(attempt.Reason), Message: attempt.Message}))
		}
	}
	if cleanup := a.Cleanup; cleanup != nil {
		s.Fieldf("Clean-up", "%s%s%s", cleanup.State, prefixed("; room kept on ", cleanup.Node), prefixed(": ", cleanup.Message))
	}
}

func describeExits(s terminal.Sheet, allocation *view.Allocation) {
	if notice := allocation.Preemption; notice != nil {
		s.Fieldf("  Preemption", "indexes %s will be deleted from %s", notice.Indexes, notice.Deadline.Format(time.RFC3339))
	}
	for _, exit := range allocation.LatestExits() {
		code := ""
		if exit.Code != nil {
			code = fmt.Sprint(" with code ", *exit.Code)
		}
		s.Fieldf("  Exit", "index %d %s%s%s%s", exit.Index, exit.Cause, code, prefixed(" on ", exit.Node), prefixed(": ", exit.Message))
	}
}

func describeQueue(s terminal.Sheet, q *view.Queue, partition string) {
	g := q.In(partition).Gauge("")
	s.Fieldf("Queue", "%s uses %s %s, with %s guaranteed and a limit of %s; applications: %d running, %d waiting",
		q.Name, g.Used, g.Resource, g.Guaranteed, g.Limit, q.RunningApplications, q.WaitingApplications)
	for _, user := range q.Users[:min(len(q.Users), 3)] {
		s.Field("  User", prefixed(user.User+" holds ", view.Amounts(user.Used)), terminal.Plain)
	}
}
