package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

func up(ctx context.Context, flags *flag.FlagSet, args []string, out io.Writer) error {
	l, err := parseLayout(flags, args)
	if err != nil {
		return err
	}
	return l.serve(ctx, out, []string{"./examples/...", "./cmd/kubectl-bobbin"}, func(c installedCluster) error {
		fmt.Fprintf(out, `
The sandbox is up. In another terminal:

  export KUBECONFIG=%s
  export PATH=%s:"$PATH"
  kubectl get nodes,bq,bapp

kubectl is %s
Bobbin's log is %s
The delegate's log is %s
`, shellQuote(c.Kubeconfig), shellQuote(strings.Join(c.Path(), string(os.PathListSeparator))), c.KubectlPath, c.operator.LogFile(), c.delegate.LogFile())
		if slices.ContainsFunc(l.pools, func(p pool) bool { return p.Runtime == kubelet.Processes }) {
			fmt.Fprintln(out, "Pods' commands run on this machine as you, with no isolation.")
		}
		fmt.Fprintln(out, "Ctrl-C removes everything.")

		// A leader exits when it loses its Lease, as it may when a laptop sleeps. Its Deployment would start it again.
		supervisors, ctx := errgroup.WithContext(ctx)
		supervisors.Go(func() error { return keepRunning(ctx, out, c.operator, c.startOperator) })
		supervisors.Go(func() error { return keepRunning(ctx, out, c.delegate, c.installation.StartDelegate) })
		return supervisors.Wait()
	})
}

func keepRunning(ctx context.Context, out io.Writer, running *process.Process, start func(context.Context) (*process.Process, error)) error {
	return process.Supervise(ctx, running, func(exited *process.Process) (*process.Process, error) {
		fmt.Fprintf(out, "%s exited with code %d. Starting it again.\n", exited.Name(), exited.ExitCode())
		next, err := start(ctx)
		if err == nil {
			fmt.Fprintf(out, "%s is running, and its log is now %s\n", next.Name(), next.LogFile())
		}
		return next, err
	})
}

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
