package differential_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/node/nodetest"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const (
	residentCount = 12
	podCount      = 90
	// controlsPerCause is how many refusals of each kind are put to kube-scheduler in each cluster.
	controlsPerCause = 6
)

// Each pod is pinned to the node that Bobbin picks, and kube-scheduler must bind it. As a control,
// others are pinned to nodes that Bobbin refuses, and kube-scheduler must refuse those too.
func TestKubeSchedulerAgreesWithOurFilters(t *testing.T) {
	cluster := startSandbox(t)
	controlled := map[node.Cause]int{}
	for seed := *firstSeed; seed < *firstSeed+*clusters; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &pinnedWorld{newWorld(t, cluster, seed), node.NewCluster()}
			w.populate()
			picks := w.pinToPicks()
			scheduler, err := cluster.StartScheduler(t.Context(), nil)
			must(t, err)
			defer scheduler.Kill()
			w.expect(picks)

			refusals := w.pinToRefusals()
			w.expect(refusals)
			for _, misfit := range refusals {
				controlled[misfit.Cause]++
			}
			t.Logf("%d picks were bound, and %d refusals were refused", len(picks), len(refusals))
		})
	}
	for _, cause := range []node.Cause{node.NotSelected, node.Unlisted, node.Tainted, node.Draining, node.TooSmall, node.PortInUse, node.AntiAffinityConflict, node.Full} {
		if controlled[cause] == 0 {
			t.Errorf("no control shows that the test can catch this: %v", node.FitResult{Cause: cause, Subject: "X"})
		}
	}
}

// pinnedWorld is a world that package node holds too.
type pinnedWorld struct {
	*world
	ours *node.Cluster
}

func (w *pinnedWorld) populate() {
	for _, namespace := range stored[*corev1.Namespace](w.world) {
		w.ours.SetNamespace(namespace.Name, namespace.Labels)
	}
	for _, n := range stored[*corev1.Node](w.world) {
		w.ours.Set(n)
	}
	for range residentCount {
		pod := w.drawPod(nodetest.Resident)
		w.create(pod)
		w.ours.Charge(pod.Spec.NodeName, w.requestOf(pod).Size, node.FootprintOf(pod))
	}
}

// drawPod returns a random pod as admission would store it.
func (w *pinnedWorld) drawPod(generate func(*rapid.T, []string) *corev1.Pod) *corev1.Pod {
	pod := draw(w.world, func(t *rapid.T) *corev1.Pod { return generate(t, w.nodes) })
	pod.Name = fmt.Sprint("pod-", w.draws)
	must(w.T, w.api.Client.Create(w.Context(), pod, client.DryRunAll))
	pod.UID = ""
	return pod
}

func (w *pinnedWorld) requestOf(pod *corev1.Pod) node.Request {
	size, err := resource.OfPod(pod)
	must(w.T, err)
	return node.Request{Partition: v1alpha1.DefaultPartition, Size: size, Constraints: node.ConstraintsOf(pod)}
}

// verdicts holds what package node says of each pinned pod on its node.
type verdicts map[string]node.FitResult

// pinToPicks relies on the picks fitting all together, so that the order of binding does not matter.
func (w *pinnedWorld) pinToPicks() verdicts {
	picks := verdicts{}
	for range podCount {
		pod := w.drawPod(nodetest.Pod)
		request := w.requestOf(pod)
		if n := w.ours.Pick(request, nil); n != nil {
			w.ours.Charge(n.Name(), request.Size, node.FootprintOf(pod))
			w.createPinned(pod, n.Name())
			picks[pod.Name] = node.FitResult{}
		}
	}
	if len(picks) < podCount/6 {
		w.Fatalf("only %d of %d pods found a node, which shows too little", len(picks), podCount)
	}
	return picks
}

func (w *pinnedWorld) pinToRefusals() verdicts {
	refusals, count := verdicts{}, map[node.Cause]int{}
	for range podCount {
		pod := w.drawPod(nodetest.Pod)
		request := w.requestOf(pod)
		for _, name := range w.nodes {
			misfit := w.ours.Check(w.ours.Node(name), request)
			// Bobbin is the stricter here: no toleration gets a pod onto a draining node.
			stricter := misfit.Cause == node.Draining && slices.Contains(pod.Spec.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists})
			if !misfit.OK() && !stricter && count[misfit.Cause] < controlsPerCause {
				count[misfit.Cause]++
				w.createPinned(pod, name)
				refusals[pod.Name] = misfit
				break
			}
		}
	}
	return refusals
}

// createPinned adds the node's name to every term of the pod's affinity, and so keeps all that it had.
func (w *pinnedWorld) createPinned(pod *corev1.Pod, nodeName string) {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.NodeAffinity == nil {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{}}
	}
	required := &pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if *required == nil {
		*required = &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, 1)}
	}
	for i := range (*required).NodeSelectorTerms {
		term := &(*required).NodeSelectorTerms[i]
		term.MatchFields = append(term.MatchFields, corev1.NodeSelectorRequirement{
			Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{nodeName},
		})
	}
	must(w.T, w.api.Client.Create(w.Context(), pod))
}

// expect waits for kube-scheduler's verdict on each pod, and compares it with ours.
func (w *pinnedWorld) expect(ours verdicts) {
	undecided := maps.Clone(ours)
	err := wait.PollUntilContextTimeout(w.Context(), 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		var pods corev1.PodList
		if err := w.api.Client.List(ctx, &pods); err != nil {
			return false, err
		}
		for _, pod := range pods.Items {
			misfit, waiting := undecided[pod.Name]
			i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
				return c.Status == corev1.ConditionTrue || c.Reason == corev1.PodReasonUnschedulable
			})
			if !waiting || i < 0 {
				continue
			}
			delete(undecided, pod.Name)
			if bound := pod.Spec.NodeName != ""; bound != misfit.OK() {
				w.Errorf("%s: we say %q, kube-scheduler says %q and bound it to %q\n%v",
					pod.Name, misfit, pod.Status.Conditions[i].Message, pod.Spec.NodeName, &pod.Spec)
			}
		}
		return len(undecided) == 0, nil
	})
	if err != nil {
		w.Fatalf("kube-scheduler has not judged %d pods: %v", len(undecided), err)
	}
}
