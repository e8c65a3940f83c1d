package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/binaries"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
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

// installedCluster is a sandbox with nodes, in which all of Bobbin runs.
type installedCluster struct {
	*sandbox.Cluster
	installation       *install.Installation
	operator, delegate *process.Process
	operatorArgs       []string
}

// serve starts the cluster with some of the checkout's programs in its PATH, calls use, and cleans up.
func (l layout) serve(ctx context.Context, out io.Writer, programs []string, use func(installedCluster) error) (err error) {
	if err := l.checkOperatorArgs(ctx, out); err != nil {
		return err
	}
	fmt.Fprintln(out, "Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler.")
	c := installedCluster{operatorArgs: l.operatorArgs}
	if c.Cluster, err = sandbox.Start(ctx, sandbox.Options{ControllerManager: true, Scheduler: true, Progress: out}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()

	for _, p := range l.pools {
		fmt.Fprintf(out, "Adding %s.\n", p)
		if err := c.addPool(ctx, p); err != nil {
			return err
		}
	}
	for _, class := range l.classes() {
		if err := c.Client.Create(ctx, class); err != nil {
			return err
		}
	}
	fmt.Fprintln(out, "Building", strings.Join(programs, " and "))
	if err := c.Install(ctx, programs...); err != nil {
		return err
	}
	fmt.Fprintln(out, "Installing Bobbin, with its webhook, admission policies and delegate scheduler.")
	if c.installation, err = install.Apply(ctx, c.Cluster); err != nil {
		return err
	}
	if c.operator, err = c.startOperator(ctx); err != nil {
		return err
	}
	if c.delegate, err = c.installation.StartDelegate(ctx); err != nil {
		return err
	}
	return use(c)
}

// classes returns the StorageClasses, and the DeviceClass if a pool has devices.
func (l layout) classes() []client.Object {
	classes := []client.Object{
		storage.ImmediateClass("shared"), storage.FirstUseClass("zonal", corev1.LabelTopologyZone), storage.FirstUseClass("local", corev1.LabelHostname),
	}
	if slices.ContainsFunc(l.pools, func(p pool) bool { return p.Devices > 0 }) {
		classes = append(classes, kubelet.GPUClass(resourceGPU))
	}
	return classes
}

func (c installedCluster) addPool(ctx context.Context, p pool) error {
	const concurrentAdds = 16
	adds, ctx := errgroup.WithContext(ctx)
	adds.SetLimit(concurrentAdds)
	for i := range p.nodes {
		adds.Go(func() error {
			_, err := c.Nodes.Add(ctx, p.node(i+1))
			return err
		})
	}
	return adds.Wait()
}

func (c installedCluster) startOperator(ctx context.Context) (*process.Process, error) {
	return c.installation.StartOperator(ctx, c.operatorArgs...)
}

// checkOperatorArgs has the operator read its flags, so that a mistake shows before the control plane is started.
func (l layout) checkOperatorArgs(ctx context.Context, out io.Writer) error {
	if len(l.operatorArgs) == 0 {
		return nil
	}
	for _, arg := range l.operatorArgs {
		switch name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); name {
		case "webhook-bind-address", "extender-bind-address", "service-namespace":
			return fmt.Errorf("the sandbox sets the operator's --%s itself, so that the API server and the delegate can call it", name)
		}
	}
	cache, err := binaries.Open(ctx, out)
	if err != nil {
		return err
	}
	program, err := cache.Operator(ctx)
	if err != nil {
		return err
	}
	if output, err := exec.CommandContext(ctx, program, append([]string{"--version"}, l.operatorArgs...)...).CombinedOutput(); err != nil {
		complaint, _, _ := strings.Cut(string(output), "\n")
		return fmt.Errorf("the operator refuses the flags after --: %s\n\"go run . -h\" lists its flags", complaint)
	}
	return nil
}
