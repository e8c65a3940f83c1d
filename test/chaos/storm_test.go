package chaos

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// weather runs a storm, and then waits for the cluster to come to rest.
func (r *rig) weather(random *rand.Rand, s storm) {
	fork := func() *rand.Rand { return rand.New(rand.NewPCG(random.Uint64(), 0)) }
	var submitters, faults sync.WaitGroup
	var faultsOver, enough atomic.Bool
	keep := func(count int, wanted func() bool, submit func(*rand.Rand)) {
		for range count {
			random := fork()
			submitters.Go(func() {
				for wanted() && !r.T.Failed() {
					submit(random)
				}
			})
		}
	}
	untilOver := func() bool { return !faultsOver.Load() || !enough.Load() }
	anywhere := []string{"root.batch.a", "root.batch.b", "root.capped"}
	keep(3, untilOver, func(random *rand.Rand) { r.runJob(r.anyOwner(random, anywhere[:2]...), r.burst(random, s.burst)) })
	keep(8, untilOver, func(random *rand.Rand) { r.runJob(r.anyOwner(random, anywhere...), r.oddJob(random)) })
	keep(1, untilOver, func(random *rand.Rand) { r.runAdopted(random, r.anyOwner(random, anywhere...)) })
	keep(3, untilOver, func(random *rand.Rand) { r.runWithRule(random, r.anyOwner(random, anywhere...)) })

	var counting sync.Mutex
	for _, f := range s.faults {
		linger(random, s.gap*8/5)
		random := fork()
		faults.Go(func() {
			var err error
			r.persist(f.name, func() error {
				r.note("trying to %s", f.name)
				if err = f.inject(r, random); errors.Is(err, errNoTarget) && !r.T.Failed() {
					return err
				}
				return nil
			})
			counting.Lock()
			defer counting.Unlock()
			if r.injected[f.name]++; err != nil {
				r.T.Errorf("%s: %v", f.name, err)
			}
		})
	}
	faults.Wait()
	faultsOver.Store(true)
	r.note("the faults are over")
	r.T.Logf("%d faults are over after %d containers", len(s.faults), r.containersStarted())
	for r.containersStarted() < s.containers && !r.T.Failed() {
		time.Sleep(time.Second)
	}
	enough.Store(true)
	submitters.Wait()
	r.T.Logf("The work has ended after %d containers", r.containersStarted())
	r.rest()
}

func (r *rig) containersStarted() int {
	return len(slices.DeleteFunc(r.Nodes.Journal(), func(e kubelet.Entry) bool { return e.Event != kubelet.Started }))
}

// rest waits until all that must hold at rest does, and has for long enough to show that Bobbin has stopped writing.
func (r *rig) rest() *findings {
	r.T.Helper()
	const quiet = 2500 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		writes, givenUp := r.evidence().writes, time.Now().After(deadline) || r.T.Failed()
		if latest := writes[len(writes)-1]; time.Since(latest.at) < quiet {
			if !givenUp {
				continue
			}
			r.report([]invariants.Violation{{Invariant: invariants.EverythingEnds, Text: fmt.Sprint("Bobbin goes on writing: ", latest.it)}})
		}
		found := r.check()
		if givenUp {
			r.report(found.all())
			r.T.FailNow()
		}
		if len(found.rest) == 0 && len(r.evidence().writes) == len(writes) {
			return found
		}
	}
}

// restartAtRest shows that a rebuilt scheduler equals the live one, and that rebuilding it disturbs nothing.
func (r *rig) restartAtRest() {
	before := r.snapshot()
	func() {
		r.succession.Lock()
		defer r.succession.Unlock()
		r.leader().Kill()
		for _, queue := range before.Queues {
			queue = queue.DeepCopy()
			queue.Status = v1alpha1.QueueStatus{} // So that the figures can only come from the new scheduler.
			r.Must(r.Client.Status().Update(r.Ctx, queue))
		}
		r.succeed()
	}()
	// A gang that the new operator took for one that had not started would be rolled back only now.
	time.Sleep(gangTimeout + time.Second)
	after := r.rest()
	if diff := cmp.Diff(figures(before), figures(after.snapshot)); diff != "" {
		r.report([]invariants.Violation{{Invariant: invariants.LedgerAddsUp, Text: "the rebuilt ledger differs from the live one:\n" + diff}})
	}
	after.CheckRestart(before)
	r.report(after.rest)
}

// figures returns what the scheduler reports of each queue.
func figures(s invariants.Snapshot) map[string]v1alpha1.QueueStatus {
	figures := map[string]v1alpha1.QueueStatus{}
	for _, queue := range s.Queues {
		status := queue.Status
		status.Conditions = nil
		figures[queue.Name] = status
	}
	return figures
}

// empty ends all work, and then fills every node, which one leaked charge would prevent.
func (r *rig) empty() {
	deleteAll := func() {
		for _, app := range r.snapshot().Applications {
			r.doom(app.Name)
			r.Must(client.IgnoreNotFound(r.Client.Delete(r.Ctx, app)))
		}
		r.rest()
	}
	deleteAll()
	all := len(nodes) * nodeCPUs
	r.submit(owner{r.Namespace, "root.low", users[0]}, harness.App("filler").Workers(int32(all), pod(harness.Forever)), invariants.LabelRunning, fmt.Sprint(all))
	r.rest()
	if *long {
		deleteAll()
	}
}
