package faults

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// ofSize returns a pod whose template has exactly so many bytes.
func ofSize(bytes int) corev1.PodSpec {
	padded := spec("1", "true")
	padded.Containers[0].Env = []corev1.EnvVar{{Name: "PADDING", Value: "x"}}
	padded.Containers[0].Env[0].Value += strings.Repeat("x", bytes-len(harness.Template(padded).Raw))
	return padded
}

// everyOther returns n indexes, no two of which touch.
func everyOther(first, n int) v1alpha1.Indexes {
	return indexes.Of(list(n, func(i int) int32 { return int32(first + 2*i) })...).Text()
}

func external(spec *v1alpha1.ApplicationSpec) {
	spec.Master = &v1alpha1.Master{External: &v1alpha1.ExternalMaster{LeaseDurationSeconds: 3600}}
}

func (s *stage) awaitWait(allocation string, reason v1alpha1.Reason, words string) *v1alpha1.ContainerAllocation {
	s.T.Helper()
	return s.AwaitAllocation(allocation, fmt.Sprint(reason, ": ", words), func(status *v1alpha1.ContainerAllocationStatus) bool {
		waiting := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionWaiting)
		return waiting != nil && waiting.Reason == string(reason) && strings.Contains(waiting.Message, words)
	})
}

func TestOversizeTemplateOrSpecFailsAndLeavesNoFinalizer(t *testing.T) {
	s := newStage(t)
	s.Node("node", "4")
	s.Submit(app("largest").Workers(1, ofSize(pod.MaxTemplateBytes)))
	s.Submit(app("template").Workers(1, ofSize(pod.MaxTemplateBytes+1)))
	whole := s.Submit(app("spec").Cleanup(spec("1", "true")).With(func(spec *v1alpha1.ApplicationSpec) {
		spec.Requests = list(4, func(i int) v1alpha1.Request {
			return v1alpha1.Request{Name: string(name(i)), Count: 1, Template: harness.Template(ofSize(pod.MaxTemplateBytes))}
		})
	}))
	s.ranOnce("largest", 1)
	s.AwaitReason("template", v1alpha1.ReasonInvalidTemplate, fmt.Sprint("the limit is ", pod.MaxTemplateBytes))
	s.AwaitReason(whole.Name, v1alpha1.ReasonInvalidTemplate, fmt.Sprint("the limit is ", pod.MaxSpecBytes))
	s.AwaitState(whole.Name, v1alpha1.ApplicationFailed)
	harness.Equal(s.World, "finalizers given to it", len(s.deliveries(func(r *proxy.Request) bool { return r.Verb == "patch" && r.Name == whole.Name })), 0)
}

func TestReleasesMayNotAddUpToMoreRangesThanAStatusHolds(t *testing.T) {
	s := newStage(t)
	s.Node("node", "4")
	ask := allocation(s.Submit(app("a").Workers(0, spec("1", forever)).With(external)), "ask", 30_000)
	ask.Spec.Release = everyOther(1, lifecycle.MaxReleasedRanges)
	s.Create(ask)
	s.AwaitAllocation("ask", "served", func(status *v1alpha1.ContainerAllocationStatus) bool {
		return status.Running == 4 && status.Released == lifecycle.MaxReleasedRanges
	})
	s.Edit(ask, func() { ask.Spec.Release = "29999" })
	refused := s.awaitWait("ask", v1alpha1.ReasonInvalidAsk, fmt.Sprint("the limit is ", lifecycle.MaxReleasedRanges)).Status
	harness.Equal(s.World, "running", refused.Running, 4)
	harness.Equal(s.World, "released", refused.Released, lifecycle.MaxReleasedRanges)
}

func TestFragmentedAllocationStartsNoNewIndexAndSaysWhy(t *testing.T) {
	const ranges = 20_000
	s := newStage(t)
	s.Node("node", "4")
	s.Crash()
	ask := allocation(s.Submit(app("a").Workers(0, spec("1", "exit $BOBBIN_INDEX")).With(external)), "ask", 10_000_000)
	s.Create(ask)
	// As if successes and failures had taken turns, with index 0 to come.
	ask.Status.Indexes = v1alpha1.IndexStates{Failed: everyOther(1, ranges/2), Succeeded: everyOther(2, ranges/2-1)}
	s.Must(s.Client.Status().Update(s.Ctx, ask))
	s.Restart()
	s.AwaitAllocation("ask", "past index 0", func(status *v1alpha1.ContainerAllocationStatus) bool { return status.Succeeded == ranges/2 })
	s.awaitWait("ask", v1alpha1.ReasonFragmented, "")
	s.Submit(app("other").Workers(8, spec("1", "true")))
	s.ranOnce("other", 8)
	for _, create := range s.deliveries(creating("a")) {
		if index := harness.Env(create.Pod, v1alpha1.EnvIndex); index != "0" && (index < fmt.Sprint(ranges) || index > fmt.Sprint(ranges+2)) {
			t.Errorf("index %s was started", index)
		}
	}
}

// The tenant has every allocation that it may, each of ten million containers and of another size
// of the largest template, in a queue at the deepest level.
func TestTenantAtTheLimitsNeitherStallsAnotherNorFillsMemory(t *testing.T) {
	profiles, err := sandbox.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	s := newStage(t, "--pprof-bind-address="+profiles)
	s.Node("node", "8")
	deepest := v1alpha1.RootQueue
	for len(deepest)+len(".q") <= 63 {
		deepest += ".q"
		s.Queue(deepest, harness.CPULimit("2"))
	}
	idle := s.Footprint(profiles)

	large := ofSize(pod.MaxTemplateBytes - len(forever))
	large.Containers[0].Command[2] = forever
	greedy := s.Submit(app("greedy").Queue(deepest).Workers(0, large).With(external))
	var creates errgroup.Group
	creates.SetLimit(8)
	for i := range model.MaxAllocations {
		creates.Go(func() error {
			ask := allocation(greedy, fmt.Sprint("ask-", i), 10_000_000)
			ask.Spec.Resources = v1alpha1.Amounts{corev1.ResourceMemory: v1alpha1.Amount(fmt.Sprint(1+i%50, "Mi"))}
			return s.Client.Create(s.Ctx, ask)
		})
	}
	s.Must(creates.Wait())
	s.Submit(app("modest").Workers(20, spec("1", "true")))
	s.ranOnce("modest", 20)

	s.AwaitRunning("greedy", worker, 2)
	s.Create(allocation(greedy, "one-more", 1))
	s.awaitWait("one-more", v1alpha1.ReasonInvalidAsk, fmt.Sprint(model.MaxAllocations, " allocations"))
	now := s.Footprint(profiles)
	t.Logf("The operator idled with %s, and holds %s", idle, now)
	if now.HeapMiB > idle.HeapMiB+64 {
		t.Error("one tenant costs it more than 64 MiB")
	}
	s.Edit(greedy, func() { greedy.Spec.DesiredState = v1alpha1.ApplicationKilled })
	s.AwaitState("greedy", v1alpha1.ApplicationKilled)
}

// Each of these launches waits out the time in which its create might land.
func TestLaunchesInDoubtHoldUpNobodyElse(t *testing.T) {
	s := newStage(t, "--launch-concurrency=2")
	s.Node("node", "8")
	failing := s.Inject(creating("doubtful"), proxy.Fail)
	doubtful := s.Submit(app("doubtful").Workers(3, spec("1", forever)))
	s.until("its creates have failed", func() bool { return failing.Hits() >= 6 })
	s.Edit(doubtful, func() { doubtful.Spec.DesiredState = v1alpha1.ApplicationKilled })
	s.Submit(app("other").Workers(3, spec("1", "true")))
	s.ranOnce("other", 3)
	s.AwaitUsed(v1alpha1.DefaultQueue, "3")
}
