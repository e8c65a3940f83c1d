package scheduler

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// bench is a scheduler under load. User shares, caps and limits, gangs and every kind of preemption are on.
type bench struct {
	*Scheduler
	leaves []string
	shapes []*facts.Shape
}

func newBench(nodes, queues int, nodeCPUs int64, kinds int) *bench {
	l := &bench{Scheduler: New(DefaultOptions())}
	l.SetTime(epoch)
	setQueue := func(name string, policy v1alpha1.QueuePolicy) {
		l.SetObject(&v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.QueueSpec{QueuePolicy: policy}})
	}
	setQueue(v1alpha1.RootQueue, v1alpha1.QueuePolicy{MinUserShare: "25%", UserLimitFactor: new(100.0), PreemptWithin: v1alpha1.PreemptPriorityAndUserShare})
	for i := range queues {
		parent := fmt.Sprint("root.p", i%max(queues/40, 2))
		setQueue(parent, v1alpha1.QueuePolicy{Shares: v1alpha1.Shares{MaxCapacity: "90%"}})
		l.leaves = append(l.leaves, fmt.Sprint(parent, ".q", i))
		setQueue(l.leaves[i], v1alpha1.QueuePolicy{Ordering: []v1alpha1.Ordering{v1alpha1.OrderingFIFO, v1alpha1.OrderingFair}[i%2], MaxRunningApplicationsPerUser: new(int32(1000))})
	}
	for i := range nodes {
		l.SetObject(newNode(fmt.Sprint("n", i), cpus(nodeCPUs).With(resource.Memory, nodeCPUs<<33), nil))
	}
	for i := range kinds {
		l.shapes = append(l.shapes, shapeOf(cpus(1).With(resource.Memory, 1<<30+int64(i)<<20), corev1.PodSpec{}))
	}
	return l
}

// submit makes the i-th application. One in ten is a gang.
func (l *bench) submit(i int, count int32) {
	id, round := facts.AppID(fmt.Sprint("a", i)), i/len(l.leaves)
	l.SetApplication(facts.Application{ID: id, Name: string(id), User: fmt.Sprint("u", round%5), Queue: l.leaves[i%len(l.leaves)], Submitted: l.clock.Now()})
	a := workerAsk(id, "w", count, l.shapes[(i+round)%len(l.shapes)])
	if (i+round)%10 == 0 {
		a.Gang = facts.Gang{Name: "w", Min: min(count, 4)}
	}
	l.SetAsk(a)
}

// run carries out a plan, and returns the pods that it has started.
func (l *bench) run(plan plans.Plan) (pods []facts.Pod) {
	for _, grant := range plan.Grants {
		name := nameOf(grant.Container)
		pod := facts.Pod{
			PodRef: facts.PodRef{Name: name, UID: types.UID(name)}, Node: grant.Node, Size: l.workloads.Ask(grant.Container.Ask).Request().Size,
			Ownership: &facts.Ownership{Container: grant.Container, App: grant.App, Role: grant.Role, Ungranted: grant.Route == plans.Surfaced},
		}
		if grant.Route == plans.Direct {
			pod.Phase = facts.PodRunning
			pods = append(pods, pod)
		}
		l.SetPod(pod)
	}
	for _, ref := range plan.Annotate {
		if wanted, matters := l.Annotations(ref.UID); matters {
			pod := snapshot(l.workloads.ContainerOf(ref.UID).Pod())
			pod.Ownership.PreemptAt = wanted.PreemptAt
			l.SetPod(pod)
		}
	}
	for _, release := range plan.Releases {
		l.RemovePod(release.Pod.UID)
	}
	return pods
}

// BenchmarkGrants times accepting applications of a hundred containers and granting them all, a launcher's batch at a time.
func BenchmarkGrants(b *testing.B) {
	for _, scale := range []int{1, 10} {
		containers := 10_000 * scale
		b.Run(fmt.Sprintf("containers=%d/nodes=%d", containers, 5000*scale), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				l := newBench(5000*scale, 20*scale, 16, 8)
				l.Schedule(0)
				runtime.GC()
				b.StartTimer()
				for i := range containers / 100 {
					l.submit(i, 100)
				}
				for granted := 0; granted < containers; {
					grants := len(l.Schedule(256).Grants)
					if granted += grants; grants == 0 {
						b.Fatalf("only %d were granted", granted)
					}
				}
			}
			b.ReportMetric(float64(containers*b.N)/b.Elapsed().Seconds(), "grants/s")
		})
	}
}

// BenchmarkRules times granting applications of a hundred containers that have a rule about their own pods, or claims.
// The nodes are in ten zones, and each has eight devices.
func BenchmarkRules(b *testing.B) {
	for _, rule := range []string{"spread=zone", "soft-spread=zone", "soft-spread=node", "apart=node", "together=zone gang=100", "claim=data", "ephemeral", "devices=1"} {
		for _, nodes := range []int{500, 5000} {
			b.Run(fmt.Sprintf("%s/nodes=%d", rule, nodes), func(b *testing.B) {
				containers := 4 * nodes
				for b.Loop() {
					b.StopTimer()
					w := newWorld(b)
					for i := range nodes {
						w.run(fmt.Sprintf("node n%d cpu=16 zone=z%d", i, i%10))
						w.run(fmt.Sprintf("slice n%d gpus=8", i))
					}
					w.bindClaim(&corev1.PersistentVolumeClaim{ObjectMeta: named("data")}, &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
						MatchExpressions: []corev1.NodeSelectorRequirement{{Key: "zone", Operator: corev1.NodeSelectorOpExists}},
					}}})
					w.scheduler.Schedule(0)
					w.provisioning = true
					runtime.GC()
					b.StartTimer()
					for i := range containers / 100 {
						w.run(fmt.Sprintf("ask a%d.w count=100 %s", i, rule))
					}
					for w.carryOut(w.scheduler.Schedule(256)) {
						w.log = nil
					}
					if len(w.pods) != containers {
						b.Fatalf("%d of %d were granted", len(w.pods), containers)
					}
				}
				b.ReportMetric(float64(containers*b.N)/b.Elapsed().Seconds(), "pods/s")
			})
		}
	}
}

// BenchmarkFreedSlot times a full cluster from the end of a pod to the plan that gives its room away.
// A hundred pods end each second, so the rounds of preemption are part of the cost.
func BenchmarkFreedSlot(b *testing.B) {
	for _, size := range []struct{ scale, kinds int }{{1, 20}, {10, 20}, {1, 2000}} {
		queues, waiting := 2000*size.scale, 20_000*size.scale
		b.Run(fmt.Sprintf("queues=%d/waiting=%d/sizes=%d", queues, waiting, size.kinds), func(b *testing.B) {
			l := newBench(5000*size.scale, queues, 4, size.kinds)
			for i := range queues {
				l.submit(i, 10)
			}
			running := l.run(l.Schedule(1 << 30))
			for i := range waiting {
				l.submit(queues+i, 1000)
			}
			l.run(l.Schedule(1 << 30))
			runtime.GC()
			var granted int
			for b.Loop() {
				l.SetTime(l.clock.Now().Add(10 * time.Millisecond))
				pod := running[0]
				pod.Phase, pod.Exit = facts.PodStopped, &v1alpha1.Exit{Cause: v1alpha1.ExitSucceeded}
				l.SetPod(pod)
				l.RemovePod(pod.UID)
				started := l.run(l.Schedule(256))
				running, granted = append(running[1:], started...), granted+len(started)
			}
			b.ReportMetric(float64(granted)/float64(b.N), "grants/op")
		})
	}
}

// BenchmarkIdle times a plan for which nothing has changed, on a full cluster with much waiting.
func BenchmarkIdle(b *testing.B) {
	l := newBench(5000, 2000, 4, 20)
	for i := range 22_000 {
		l.submit(i, 50)
	}
	l.run(l.Schedule(1 << 30))
	for b.Loop() {
		l.Schedule(256)
	}
}

// BenchmarkAdopted times the pods of one application that something else made, from their first sighting until they run.
func BenchmarkAdopted(b *testing.B) {
	for _, pods := range []int{5000, 50_000} {
		b.Run(fmt.Sprint("pods=", pods), func(b *testing.B) {
			var held uint64
			for b.Loop() {
				b.StopTimer()
				l := newBench(5000, 2, 64, 1)
				l.SetApplication(facts.Application{ID: "a", Queue: l.leaves[0]})
				l.Schedule(0)
				before := liveHeap()
				b.StartTimer()
				for i := range pods {
					name := fmt.Sprint("p", i)
					l.SetAsk(facts.Ask{ID: facts.AskID(name), App: "a", Role: v1alpha1.RoleWorker, Count: 1, Shape: l.shapes[0], Adopted: true})
					claim := facts.Ownership{Container: facts.ContainerID{Ask: facts.AskID(name)}, App: "a", Role: v1alpha1.RoleWorker, Adopted: true, Ungranted: true}
					pod := facts.Pod{PodRef: facts.PodRef{Name: name, UID: types.UID(name)}, Size: l.shapes[0].Size, Ownership: &claim}
					l.SetPod(pod)
					bound := claim
					pod.Node, pod.Phase, pod.Ownership, bound.Ungranted = l.Schedule(256).Grants[0].Node, facts.PodRunning, &bound, false
					l.SetPod(pod)
				}
				b.StopTimer()
				held = liveHeap() - before
				runtime.KeepAlive(l)
				b.StartTimer()
			}
			b.ReportMetric(float64(pods*b.N)/b.Elapsed().Seconds(), "pods/s")
			b.ReportMetric(float64(held)/float64(pods), "bytes/pod")
		})
	}
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// rackedBench has 2,000 nodes of 8 GPUs, in racks of 32 and blocks of 256.
func rackedBench() *bench {
	l := &bench{Scheduler: New(DefaultOptions())}
	l.SetTime(epoch)
	l.SetObject(&v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.RootQueue}, Spec: v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{Topology: []v1alpha1.LabelKey{"block", "rack"}}}})
	for _, name := range []string{"root.a", "root.b"} {
		l.SetObject(&v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	for i := range 2000 {
		l.SetObject(newNode(fmt.Sprint("n", i), cpus(96).With(gpu, 8*resource.Device), map[string]string{"block": fmt.Sprint("b", i/256), "rack": fmt.Sprint("r", i/32)}))
	}
	l.Schedule(0)
	return l
}

func (l *bench) submitGPUs(name, queue string, count int32, each int64, rule *facts.Topology) {
	l.SetApplication(facts.Application{ID: facts.AppID(name), Name: name, User: "u", Queue: queue, Submitted: l.clock.Now()})
	a := workerAsk(facts.AppID(name), "w", count, shapeOf(cpus(8).With(gpu, each*resource.Device), corev1.PodSpec{}))
	if a.Topology = rule; rule != nil {
		a.Gang = facts.Gang{Name: "w", Min: count}
	}
	l.SetAsk(a)
}

// BenchmarkTopology times a gang of 256 whole nodes that must share a block: to place it beside 4,000 pods, and to find its victims among 16,000.
func BenchmarkTopology(b *testing.B) {
	for name, running := range map[string]int{"place": 4000, "preempt": 16_000} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				l := rackedBench()
				for i := range running / 100 {
					l.SetTime(l.clock.Now().Add(time.Minute))
					l.submitGPUs(fmt.Sprint("a", i), "root.a", 100, 1, nil)
					l.run(l.Schedule(1 << 30))
				}
				l.SetTime(l.clock.Now().Add(time.Minute))
				runtime.GC()
				b.StartTimer()
				l.submitGPUs("gang", "root.b", 256, 8, &facts.Topology{Required: "block", Preferred: "rack"})
				if plan := l.Schedule(256); len(plan.Grants) != 256 && len(plan.Annotate) != 256*8 {
					b.Fatalf("%d grants and %d notices", len(plan.Grants), len(plan.Annotate))
				}
			}
		})
	}
}

// BenchmarkPacking times filling those nodes with containers of several numbers of GPUs.
func BenchmarkPacking(b *testing.B) {
	var granted int
	for b.Loop() {
		b.StopTimer()
		l := rackedBench()
		b.StartTimer()
		for i := range 400 {
			l.submitGPUs(fmt.Sprint("a", i), "root.a", 10, 1<<(i%4), nil)
		}
		granted += len(l.Schedule(1 << 30).Grants)
	}
	b.ReportMetric(float64(granted)/b.Elapsed().Seconds(), "grants/s")
}
