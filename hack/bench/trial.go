package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

const (
	nodePrefix = "node"
	// concurrency is how many requests the submitters, or the floor's writers, have in flight.
	concurrency = 32
)

// trial is one run of one workload for one contestant.
type trial struct {
	*sandbox.Cluster
	settings
	shape      shape
	contestant *contestant
	processes  []*process.Process
	placed     *census
	result     result

	submitters, writers pool
	nodesTaken          atomic.Int64
}

func runTrial(ctx context.Context, w workload, c *contestant, s settings) (_ result, err error) {
	options := c.cluster
	// Taking that taint off again would double the cost of registering nodes.
	options.APIServerArgs = append(slices.Clone(options.APIServerArgs), "--disable-admission-plugins=TaintNodesByCondition")
	if s.wholeControlPlane {
		options.Scheduler, options.ControllerManager = true, true
		options.ControllerManagerArgs = []string{"--controllers=*,-node-lifecycle-controller"} // The nodes send no heartbeats.
	}
	cluster, err := sandbox.Start(ctx, options)
	if err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()

	t := &trial{
		Cluster: cluster, settings: s, shape: w.shape, contestant: c, result: result{contestant: c},
		submitters: make(pool, concurrency), writers: make(pool, concurrency),
	}
	if err := t.addNodes(ctx, nodePrefix, t.shape.nodes, t.shape.nodeSlots); err != nil {
		return result{}, err
	}
	if t.placed, err = startCensus(ctx, t.Config); err != nil {
		return result{}, err
	}
	if err := t.startContestant(ctx); err != nil {
		return result{}, err
	}
	err = w.measure(ctx, t)
	return t.result, err
}

func (t *trial) addNodes(ctx context.Context, prefix string, count, slots int) error {
	return t.Nodes.AddBare(ctx, count, kubelet.NodeSpec{Name: prefix, Allocatable: kubelet.Resources(strconv.Itoa(slots), "64Gi")})
}

func (t *trial) startContestant(ctx context.Context) (err error) {
	t.processes, err = t.contestant.start(ctx, t)
	return err
}

func (t *trial) nextNode() string {
	return fmt.Sprintf("%s-%d", nodePrefix, t.nodesTaken.Add(1)%int64(t.shape.nodes))
}

// await waits until exactly count of the cohort's pods have a node, or one of
// the contestant's processes exits.
func (t *trial) await(ctx context.Context, cohort string, count int) error {
	wait := func(ctx context.Context) error { return t.placed.await(ctx, cohort, count) }
	for _, p := range t.processes {
		inner := wait
		wait = func(ctx context.Context) error { return p.Guard(ctx, inner) }
	}
	return wait(ctx)
}

// place submits an application with a cohort of its own, and times its placement.
func (t *trial) place(ctx context.Context, app application) (time.Duration, error) {
	began := time.Now()
	if err := t.contestant.submit(ctx, t, app); err != nil {
		return 0, err
	}
	err := t.await(ctx, app.cohort, app.pods)
	return time.Since(began), err
}

// placeAll submits the workload's applications and waits for their placement.
func (t *trial) placeAll(ctx context.Context) error {
	if err := t.submitters.each(ctx, t.shape.applications, func(ctx context.Context, i int) error {
		return t.contestant.submit(ctx, t, t.shape.application(i))
	}); err != nil {
		return err
	}
	return t.await(ctx, mainCohort, t.shape.total())
}

// pool bounds the calls in flight, across all who share it.
type pool chan struct{}

// each calls do for 0 to count-1, and stops at the first error.
func (p pool) each(ctx context.Context, count int, do func(context.Context, int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for i := 0; i < count && groupCtx.Err() == nil; i++ {
		p <- struct{}{}
		group.Go(func() error {
			defer func() { <-p }()
			return do(groupCtx, i)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
