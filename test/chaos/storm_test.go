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
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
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
func (r *rig) rest() snapshot {
	r.T.Helper()
	const quiet = 2500 * time.Millisecond
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		now := r.snapshot()
		violations, writes := now.check(), r.evidence().writes
		if latest := writes[len(writes)-1]; time.Since(latest.at) < quiet {
			violations = append(violations, violation{10, fmt.Sprint("Bobbin goes on writing: ", latest.it)})
		}
		if len(violations) == 0 {
			return now
		}
		if time.Now().After(deadline) || r.T.Failed() {
			r.report(append(violations, r.checkHistory().violations...))
			r.T.FailNow()
		}
	}
}

// restartAtRest shows that a rebuilt ledger equals the live one, and that rebuilding it disturbs nothing.
func (r *rig) restartAtRest() {
	before, journal, writes := r.snapshot(), len(r.Nodes.Journal()), len(r.evidence().writes)
	func() {
		r.succession.Lock()
		defer r.succession.Unlock()
		r.leader().Kill()
		for _, queue := range before.queues.Items {
			queue.Status = v1alpha1.QueueStatus{} // So that the figures can only come from the new ledger.
			r.Must(r.Client.Status().Update(r.Ctx, &queue))
		}
		r.succeed()
	}()
	if diff := cmp.Diff(before.figures(), r.rest().figures()); diff != "" {
		r.report([]violation{{1, "the rebuilt ledger differs from the live one:\n" + diff}})
	}
	for _, entry := range r.Nodes.Journal()[journal:] {
		r.report([]violation{{9, fmt.Sprintf("after a restart at rest, %s was %s", entry.Pod.Name, entry.Event)}})
	}
	for _, w := range r.evidence().writes[writes:] {
		if w.it.Is("delete", "pods") && slices.ContainsFunc(before.pods.Items, func(p corev1.Pod) bool { return p.Name == w.it.Name && !stopped(&p) }) {
			r.report([]violation{{9, "a restart at rest deleted " + w.it.Name}})
		}
	}
}

// empty ends all work, and then fills every node, which one leaked charge would prevent.
func (r *rig) empty() {
	deleteAll := func() {
		for _, app := range r.snapshot().applications.Items {
			r.doom(app.Name)
			r.Must(client.IgnoreNotFound(r.Client.Delete(r.Ctx, &app)))
		}
		r.rest()
	}
	deleteAll()
	all := len(nodes) * nodeCPUs
	r.submit(owner{r.Namespace, "root.low", users[0]}, harness.App("filler").Workers(int32(all), pod(harness.Forever)), labelRuns, fmt.Sprint(all))
	r.rest()
	if *long {
		deleteAll()
	}
}
