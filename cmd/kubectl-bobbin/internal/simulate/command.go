// Package simulate answers "what if I change these queues?". It replays manifests, or a snapshot
// of a cluster, through the real scheduler on a virtual clock, and reports what each queue got.
package simulate

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/swf"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

type flags struct {
	genericiooptions.IOStreams
	getter genericclioptions.RESTClientGetter

	files, compare, nodes []string
	live, prune           bool
	duration, trace       string
	traceNodes            string
	seed                  uint64
	ignoreLimits          bool
	horizon               time.Duration
	output, resource      string
}

// Command returns the simulate command.
func Command(getter genericclioptions.RESTClientGetter, streams genericiooptions.IOStreams) *cobra.Command {
	f := &flags{IOStreams: streams, getter: getter}
	command := &cobra.Command{
		Use:   "simulate (-f FILE | --live | --trace FILE) [--compare FILE]",
		Short: "Replay a workload through the scheduler, under one or two configurations",
		Long: `Replay Queues, Nodes, Applications, ContainerAllocations and pods through the real scheduler on a
virtual clock, and print each queue's waits, use and preemptions. Nothing in the cluster is changed.
Volumes and DRA devices count too, if their objects are given.

A container runs for the time in the annotation ` + annotationDuration + ` of its template or
its Application, such as 10m or 1m-1h, and otherwise for --duration. An Application or pod
arrives after the time in ` + annotationArrival + `.

--trace replays a log of jobs in the Standard Workload Format, and prints their slowdown and waits.
With --trace-nodes it is a list of GPU pods in the openb format, and the result is how tightly they are packed.`,
		Example: `  kubectl bobbin simulate -f queues.yaml -f apps/ --nodes 50:cpu=32,memory=128Gi
  kubectl bobbin simulate --live --compare new-queues.yaml
  kubectl bobbin simulate --trace jobs.swf.gz --compare shortest-first.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.trace != "" && !cmd.Flags().Changed("for") {
				f.horizon = longestTime
			}
			if f.traceNodes == "" && cmd.Flags().Changed("seed") {
				return errors.New("--seed needs --trace-nodes")
			}
			return f.run(cmd.Context())
		},
	}
	set := command.Flags()
	set.StringArrayVarP(&f.files, "filename", "f", nil, "A file or directory of manifests, or - for standard input")
	set.BoolVar(&f.live, "live", false, "Start from a snapshot of the cluster, with any -f on top")
	set.StringVar(&f.trace, "trace", "", "A log of jobs in the Standard Workload Format, gzipped or not, or - for standard input")
	set.StringVar(&f.traceNodes, "trace-nodes", "", "The openb list of nodes, which makes --trace the openb list of pods")
	set.Uint64Var(&f.seed, "seed", 1, "Chooses the order of an openb list of pods, and the copies that are added to it")
	set.BoolVar(&f.ignoreLimits, "ignore-limits", false, "Replay the trace as if no job had declared a time limit")
	set.StringArrayVar(&f.compare, "compare", nil, "Run a second time with these manifests applied, and show both")
	set.BoolVar(&f.prune, "prune", false, "In the second run, remove the Queues that --compare does not hold")
	set.StringArrayVar(&f.nodes, "nodes", nil, "Add like nodes, as COUNT:RESOURCES[:LABELS], such as 64:cpu=32,nvidia.com/gpu=8:rack=r/16 for racks of 16")
	set.StringVar(&f.duration, "duration", "5m", "How long a container without an annotation runs: a time, or a range such as 1m-10m")
	set.DurationVar(&f.horizon, "for", 30*24*time.Hour, "Stop after this much virtual time; a trace runs to its end unless this is given")
	set.StringVar(&f.resource, "resource", string(corev1.ResourceCPU), "The resource whose use the table shows")
	set.StringVarP(&f.output, "output", "o", "", "The output format: json or yaml")
	command.MarkFlagsOneRequired("filename", "live", "trace")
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
	case f.ignoreLimits && (f.trace == "" || f.traceNodes != ""):
		return errors.New("--ignore-limits needs --trace, with a log of jobs")
	case f.traceNodes != "" && f.trace == "":
		return errors.New("--trace-nodes needs --trace")
	case f.trace == "-" && slices.Contains(slices.Concat(f.files, f.compare), "-"):
		return errors.New("standard input can hold the trace or manifests, not both")
	}
	scenarios, err := f.scenarios(ctx)
	if err != nil {
		return err
	}
	// A replay makes much garbage and keeps little, so collecting less often saves a quarter of its time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	runs := make([]Run, len(scenarios))
	_, _, isTerminal := terminal.Size(f.ErrOut)
	bar := progressbar.NewOptions(max(len(scenarios)*(len(scenarios[0].jobs)+len(scenarios[0].listed)+len(scenarios[0].applications)), 1),
		progressbar.OptionSetWriter(f.ErrOut), progressbar.OptionSetVisibility(isTerminal && f.trace != ""), progressbar.OptionSetDescription("Replaying"),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	var group errgroup.Group
	for i, s := range scenarios {
		group.Go(func() (err error) {
			runs[i], err = replay(ctx, s, duration, f.horizon, func() { _ = bar.Add(1) }) // It only informs.
			return err
		})
	}
	if err := errors.Join(group.Wait(), bar.Finish()); err != nil {
		return err
	}
	return f.print(runs)
}

func (f *flags) print(runs []Run) error {
	if f.output != "" {
		return terminal.Encode(f.Out, f.output, Result{Runs: runs})
	}
	if f.traceNodes != "" {
		return printPackingRuns(f.Out, runs)
	}
	printTable := printRuns
	if f.trace != "" {
		printTable = printTraceRuns
	}
	if err := printTable(f.Out, runs, corev1.ResourceName(f.resource)); err != nil {
		return err
	}
	for _, run := range runs {
		printSummary(f.Out, run)
	}
	return nil
}

// addTrace adds the jobs of the trace. Without other nodes, each processor of its machine becomes one.
func (f *flags) addTrace(s *scenario, warn func(string)) error {
	trace, err := readFile(f.trace, f.In, swf.Read)
	if err != nil {
		return err
	}
	if s.jobs = trace.Jobs; trace.Skipped > 0 {
		warn("left out " + reports.Plural(trace.Skipped, "job") + " that never ran, or whose time or size the trace does not give")
	}
	for i := range s.jobs {
		if f.ignoreLimits {
			s.jobs[i].Limit = 0
		}
		if err := checkCount(int32(s.jobs[i].Processors)); err != nil {
			return fmt.Errorf("job %d: %w", s.jobs[i].Number, err)
		}
	}
	switch {
	case len(s.nodes) > 0:
		return nil
	case trace.Processors == 0 || trace.Processors > maxNodes:
		return fmt.Errorf("its header has no MaxProcs of at most %d, so give the nodes, as with --nodes 128:cpu=1", maxNodes)
	}
	return s.addNodes(fmt.Sprintf("%d:cpu=1", trace.Processors))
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
	if f.traceNodes != "" {
		if err := f.addPodList(base); err != nil {
			return nil, err
		}
	} else if f.trace != "" {
		if err := f.addTrace(base, warn); err != nil {
			return nil, fmt.Errorf("--trace %s: %w", f.trace, err)
		}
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
