package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const refreshInterval = time.Second

func demo(ctx context.Context, flags *flag.FlagSet, args []string, out io.Writer) error {
	manifests := flags.String("manifests", "examples/demo", "file or directory to apply, relative to the checkout")
	timeout := flags.Duration("timeout", 5*time.Minute, "how long the applications may take")
	l, err := parseLayout(flags, args)
	if err != nil {
		return err
	}
	return l.serve(ctx, out, []string{"./examples/..."}, func(c installedCluster) error {
		runAll := func(ctx context.Context) error { return runManifests(ctx, c.Cluster, *manifests, *timeout, out) }
		return process.Guard(ctx, runAll, c.operator, c.delegate)
	})
}

// runManifests applies the manifests, and fails unless every Application succeeds in time.
func runManifests(ctx context.Context, cluster *sandbox.Cluster, manifests string, timeout time.Duration, out io.Writer) error {
	applied, err := cluster.Kubectl(ctx, "apply", "-f", manifests)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n$ kubectl apply -f %s\n%s", manifests, applied)

	applications, err := follow(ctx, cluster, timeout, out)
	if err != nil {
		return err
	}
	if err := errors.Join(printLogs(cluster.Nodes, out), verdict(applications)); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nEvery application succeeded.")
	return nil
}

// follow prints the queues and applications whenever they change, and returns
// the applications once all have finished or the time is up.
func follow(ctx context.Context, cluster *sandbox.Cluster, timeout time.Duration, out io.Writer) ([]v1alpha1.Application, error) {
	var applications v1alpha1.ApplicationList
	began, shown := time.Now(), ""
	err := wait.PollUntilContextCancel(ctx, refreshInterval, false, func(ctx context.Context) (bool, error) {
		var queues v1alpha1.QueueList
		applications = v1alpha1.ApplicationList{}
		if err := errors.Join(cluster.Client.List(ctx, &applications), cluster.Client.List(ctx, &queues)); err != nil {
			return false, err
		}
		if view := render(queues.Items, applications.Items); view != shown {
			fmt.Fprintf(out, "\n--- after %s ---\n%s", time.Since(began).Round(time.Second), view)
			shown = view
		}
		busy := slices.ContainsFunc(applications.Items, func(app v1alpha1.Application) bool { return !app.Status.State.Final() })
		return !busy || time.Since(began) > timeout, nil
	})
	return applications.Items, err
}

func render(queues []v1alpha1.Queue, applications []v1alpha1.Application) string {
	var view strings.Builder
	table := tabwriter.NewWriter(&view, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "QUEUE\tCPU USED\tGUARANTEED\tLIMIT\tPENDING")
	for _, queue := range queues {
		s := queue.Status
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", queue.Name, s.Used.Cpu(), s.Guaranteed.Cpu(), s.Limit.Cpu(), s.Pending.Cpu())
	}
	fmt.Fprintln(table, "\nAPPLICATION\tQUEUE\tSTATE\tRUNNING\tPENDING\tSUCCEEDED\tREASON")
	for _, app := range applications {
		s := app.Status
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%s\n",
			app.Name, s.Queue, s.State, s.Containers.Running, s.Containers.Pending, s.Containers.Succeeded, s.Reason)
	}
	_ = table.Flush() // A builder takes everything.
	return view.String()
}

// printLogs shows what masters, clean-up pods and failed workers wrote.
func printLogs(nodes *kubelet.Fleet, out io.Writer) error {
	for _, entry := range nodes.Journal() {
		role := v1alpha1.Role(entry.Pod.Labels[v1alpha1.LabelRole])
		failed := entry.ExitCode != 0 && !entry.Interrupted
		if entry.Event != kubelet.Stopped || role != v1alpha1.RoleMaster && role != v1alpha1.RoleCleanup && !failed {
			continue
		}
		output, err := nodes.Output(entry.Pod)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "\n--- %s pod %s on %s exited %d ---\n%s", role, entry.Pod.Name, entry.Node, entry.ExitCode, output)
	}
	return nil
}

func verdict(applications []v1alpha1.Application) error {
	if len(applications) == 0 {
		return errors.New("the manifests hold no Application")
	}
	var failures []error
	for _, app := range applications {
		if s := app.Status; s.State != v1alpha1.ApplicationSucceeded {
			failures = append(failures, fmt.Errorf("application %s did not succeed: its state is %q: %s", app.Name, s.State, s.Message))
		}
	}
	return errors.Join(failures...)
}
