// Package simulate answers "what if I change these queues?". It replays manifests, or a snapshot
// of a cluster, through the real scheduler on a virtual clock, and reports what each queue got.
package simulate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
)

type flags struct {
	genericiooptions.IOStreams
	getter genericclioptions.RESTClientGetter

	files, compare, nodes []string
	live, prune           bool
	duration              string
	horizon               time.Duration
	output, resource      string
}

// Command returns the simulate command.
func Command(getter genericclioptions.RESTClientGetter, streams genericiooptions.IOStreams) *cobra.Command {
	f := &flags{IOStreams: streams, getter: getter}
	command := &cobra.Command{
		Use:   "simulate (-f FILE | --live) [--compare FILE]",
		Short: "Replay a workload through the scheduler, under one or two configurations",
		Long: `Replay Queues, Nodes, Applications, ContainerAllocations and pods through the real scheduler on a
virtual clock, and print each queue's waits, use and preemptions. Nothing in the cluster is changed.
Volumes and DRA devices count too, if their objects are given.

A container runs for the time in the annotation ` + annotationDuration + ` of its template or
its Application, such as 10m or 1m-1h, and otherwise for --duration. An Application or pod
arrives after the time in ` + annotationArrival + `.`,
		Example: `  kubectl bobbin simulate -f queues.yaml -f apps/ --nodes 50:cpu=32,memory=128Gi
  kubectl bobbin simulate --live --compare new-queues.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	set := command.Flags()
	set.StringArrayVarP(&f.files, "filename", "f", nil, "A file or directory of manifests, or - for standard input")
	set.BoolVar(&f.live, "live", false, "Start from a snapshot of the cluster, with any -f on top")
	set.StringArrayVar(&f.compare, "compare", nil, "Run a second time with these manifests applied, and show both")
	set.BoolVar(&f.prune, "prune", false, "In the second run, remove the Queues that --compare does not hold")
	set.StringArrayVar(&f.nodes, "nodes", nil, "Add like nodes, as COUNT:RESOURCES, such as 50:cpu=32,memory=128Gi")
	set.StringVar(&f.duration, "duration", "5m", "How long a container without an annotation runs: a time, or a range such as 1m-10m")
	set.DurationVar(&f.horizon, "for", 30*24*time.Hour, "Stop after this much virtual time")
	set.StringVar(&f.resource, "resource", string(corev1.ResourceCPU), "The resource whose use the table shows")
	set.StringVarP(&f.output, "output", "o", "", "The output format: json or yaml")
	command.MarkFlagsOneRequired("filename", "live")
	cobra.CheckErr(errors.Join(
		command.MarkFlagFilename("filename", "yaml", "yml", "json"), command.MarkFlagFilename("compare", "yaml", "yml", "json"),
		command.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"json", "yaml"}, cobra.ShellCompDirectiveNoFileComp))))
	return command
}

func (f *flags) run(ctx context.Context) error {
	duration, err := parseSpan(f.duration)
	switch {
	case err != nil:
		return fmt.Errorf("--duration: %w", err)
	case f.output != "" && f.output != "json" && f.output != "yaml":
		return fmt.Errorf("--output is json or yaml, not %q", f.output)
	case f.horizon <= 0 || f.horizon > longestTime:
		return fmt.Errorf("--for is a time above 0 and up to %s", longestTime)
	case f.prune && len(f.compare) == 0:
		return errors.New("--prune needs --compare")
	}
	scenarios, err := f.scenarios(ctx)
	if err != nil {
		return err
	}
	runs := make([]Run, len(scenarios))
	var group errgroup.Group
	for i, s := range scenarios {
		group.Go(func() (err error) {
			runs[i], err = replay(ctx, s, duration, f.horizon)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if f.output != "" {
		return terminal.Encode(f.Out, f.output, Result{Runs: runs})
	}
	return printRuns(f.Out, runs, corev1.ResourceName(f.resource))
}

// scenarios returns what to replay: the base, and what to compare it with, if anything.
func (f *flags) scenarios(ctx context.Context) ([]*scenario, error) {
	base := newScenario()
	if f.live {
		if err := base.snapshot(ctx, f.getter); err != nil {
			return nil, err
		}
	}
	for _, like := range f.nodes {
		if err := base.addNodes(like); err != nil {
			return nil, fmt.Errorf("--nodes %s: %w", like, err)
		}
	}
	warn := func(text string) { terminal.Linef(f.ErrOut, "Warning: %s", text) }
	if err := base.read(f.files, f.In, warn); err != nil {
		return nil, err
	}
	switch {
	case len(base.nodes) == 0:
		return nil, errors.New("there are no nodes: give Node manifests, --nodes or --live")
	case len(f.compare) == 0:
		return []*scenario{base}, nil
	}
	other := base.clone("compared")
	if f.prune {
		clear(other.queues)
	}
	return []*scenario{base, other}, other.read(f.compare, f.In, warn)
}
