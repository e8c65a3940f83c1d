// Command bench measures Bobbin beside the stock Job controller and
// kube-scheduler, beside any peer that the user can start, and beside the floor:
// a client that makes only the unavoidable writes and decides nothing.
// Contestants take turns, each run on a fresh control plane, because only ratios
// mean much on a shared machine. The output ends with a Markdown table of the targets.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

// settings are the flags that bear on a single run.
type settings struct {
	scale             float64
	timeout           time.Duration
	installed         bool
	wholeControlPlane bool
	operatorArgs      []string
	peerCommands      map[*contestant]string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var s settings
	flags := pflag.NewFlagSet("bench [flags] [-- operator flags]", pflag.ExitOnError)
	workloadNames := flags.StringSlice("workloads", []string{"burst", "release", "recovery"}, "all, or any of "+names(workloads))
	contestantNames := flags.StringSlice("contestants", []string{"all"}, "all, or any of "+names(contestants))
	peerValues := flags.StringArray("peer", nil, "name=command enters one of "+names(peers)+". On each fresh cluster the shell command, given KUBECONFIG "+
		"and kubectl, must install the peer with a queue named "+peerQueue+", and run it in the foreground")
	runs := flags.Int("runs", 3, "runs of each workload for each contestant")
	flags.Float64Var(&s.scale, "scale", 1, "factor for the numbers of applications and nodes")
	flags.DurationVar(&s.timeout, "timeout", 15*time.Minute, "limit for one run")
	flags.BoolVar(&s.installed, "installed", false, "run the delegate beside Bobbin, and the stock controllers beside every contestant")
	flags.BoolVar(&s.wholeControlPlane, "whole-control-plane", false, "as --installed, and run kube-scheduler beside every contestant too")
	if err := flags.Parse(args); err != nil {
		return err
	}
	s.operatorArgs = flags.Args()
	if *runs < 1 || s.scale <= 0 {
		return errors.New("--runs and --scale must be positive")
	}
	chosen, workloadsErr := choose(workloads, *workloadNames)
	entered, contestantsErr := choose(contestants, *contestantNames)
	var peersErr error
	s.peerCommands, peersErr = parsePeers(*peerValues)
	if err := errors.Join(workloadsErr, contestantsErr, peersErr); err != nil {
		return err
	}
	for _, peer := range peers {
		if s.peerCommands[peer] != "" {
			continue
		}
		if slices.Contains(*contestantNames, peer.name) {
			return fmt.Errorf("contestant %s needs --peer %[1]s=command", peer)
		}
		entered = slices.DeleteFunc(entered, func(c *contestant) bool { return c == peer })
	}

	var (
		scoreboard string
		failures   error
	)
	for _, w := range chosen {
		w.shape = w.shape.scaled(s.scale)
		w.contestants = slices.DeleteFunc(slices.Clone(w.contestants), func(c *contestant) bool { return !slices.Contains(entered, c) })
		if len(w.contestants) == 0 || ctx.Err() != nil {
			continue
		}
		all, err := contest(ctx, w, *runs, s, out)
		failures = errors.Join(failures, err, all.print(out, w))
		scoreboard += all.scoreboardRows(w)
	}
	if scoreboard != "" {
		fmt.Fprint(out, scoreboardHeader, scoreboard)
	}
	return failures
}

// contest carries on after a failed run, so that one does not cost all the others.
func contest(ctx context.Context, w workload, runs int, s settings, out io.Writer) (all results, failures error) {
	fmt.Fprintf(out, "\n== %s: %s (%s)\n", w.name, w.about, w.shape)
	for round := range runs {
		// Each round starts with another contestant, so that none always goes first.
		for turn := range w.contestants {
			c := w.contestants[(round+turn)%len(w.contestants)]
			r, err := runTrial(ctx, w, c, s)
			if ctx.Err() != nil {
				return all, errors.Join(failures, context.Cause(ctx))
			}
			if err != nil {
				fmt.Fprintf(out, "run %d, %s failed: %v\n", round+1, c, err)
				failures = errors.Join(failures, fmt.Errorf("run %d of %s failed for %s", round+1, w, c))
				continue
			}
			r.round = round
			fmt.Fprintf(out, "run %d, %s\n", round+1, r)
			all = append(all, r)
		}
	}
	return all, failures
}

func choose[T fmt.Stringer](known []T, wanted []string) ([]T, error) {
	if slices.Contains(wanted, "all") {
		return slices.Clone(known), nil
	}
	var chosen []T
	for _, name := range wanted {
		item, err := find(known, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, item)
	}
	return chosen, nil
}

func find[T fmt.Stringer](known []T, name string) (item T, err error) {
	i := slices.IndexFunc(known, func(item T) bool { return item.String() == name })
	if i < 0 {
		return item, fmt.Errorf("%q is not one of %s", name, names(known))
	}
	return known[i], nil
}

func names[T fmt.Stringer](items []T) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.String()
	}
	return strings.Join(list, ", ")
}
