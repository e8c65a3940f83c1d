package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// layout is the cluster that up and demo run.
type layout struct {
	nodes       int
	cpu, memory resource.QuantityValue
	// programs are directories of the checkout whose main packages go into PATH.
	programs     []string
	operatorArgs []string
}

func parseLayout(flags *flag.FlagSet, args []string, programs ...string) (layout, error) {
	l := layout{programs: programs}
	l.cpu.Quantity, l.memory.Quantity = resource.MustParse("4"), resource.MustParse("16Gi")
	flags.IntVar(&l.nodes, "nodes", 3, "number of nodes")
	flags.Var(&l.cpu, "cpu", "CPUs that each node claims to have")
	flags.Var(&l.memory, "memory", "memory that each node claims to have")
	err := flags.Parse(args)
	l.operatorArgs = flags.Args()
	return l, err
}

// serve starts the cluster and its operator, calls use, and cleans up. The
// context given to use ends early if the operator exits.
func (l layout) serve(ctx context.Context, out io.Writer, use func(context.Context, *sandbox.Cluster, *sandbox.Operator) error) (err error) {
	fmt.Fprintln(out, "Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler.")
	cluster, err := sandbox.Start(ctx, sandbox.Options{ControllerManager: true, Scheduler: true, Progress: out})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()

	fmt.Fprintf(out, "Adding %d nodes, each with %s CPUs and %s of memory.\n", l.nodes, &l.cpu, &l.memory)
	for i := range l.nodes {
		if _, err := cluster.Nodes.Add(ctx, kubelet.NodeSpec{
			Name:        fmt.Sprint("node-", i+1),
			Runtime:     kubelet.Processes,
			Allocatable: corev1.ResourceList{corev1.ResourceCPU: l.cpu.Quantity, corev1.ResourceMemory: l.memory.Quantity},
		}); err != nil {
			return err
		}
	}

	fmt.Fprintln(out, "Building the examples and starting Bobbin.")
	for _, dir := range l.programs {
		if sources, _ := filepath.Glob(filepath.Join(cluster.Checkout, dir, "*", "*.go")); len(sources) == 0 {
			continue
		}
		if err := cluster.Install(ctx, "./"+dir+"/..."); err != nil {
			return err
		}
	}
	if _, err := cluster.Kubectl(ctx, "apply", "-f", "config/rbac/master_role.yaml"); err != nil {
		return err
	}
	operator, err := cluster.StartOperator(ctx, sandbox.OperatorOptions{Args: l.operatorArgs})
	if err != nil {
		return err
	}
	return operator.Guard(ctx, func(ctx context.Context) error { return use(ctx, cluster, operator) })
}

func up(ctx context.Context, flags *flag.FlagSet, args []string, out io.Writer) error {
	l, err := parseLayout(flags, args, "examples", "cmd")
	if err != nil {
		return err
	}
	return l.serve(ctx, out, func(ctx context.Context, cluster *sandbox.Cluster, operator *sandbox.Operator) error {
		fmt.Fprintf(out, `
The sandbox is up. In another terminal:

  export KUBECONFIG=%s
  export PATH=%s:"$PATH"
  kubectl get nodes,bq,bapp

kubectl is %s
Bobbin's log is %s
Pods' commands run on this machine as you, with no isolation. Ctrl-C removes everything.
`, shellQuote(cluster.Kubeconfig), shellQuote(strings.Join(cluster.Path(), string(os.PathListSeparator))), cluster.KubectlPath, operator.LogFile())
		<-ctx.Done()
		return nil
	})
}

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
