package serving_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// unschedulable is the one reason that makes an autoscaler add a node.
const unschedulable = corev1.PodReasonUnschedulable

func TestAnAutoscalerSeesAWholeGang(t *testing.T) {
	w := newWorld(t, "--surface-after=1ms")
	w.Node("a", "4")
	w.Submit(app("train").Gang(2, spec("4", forever)))
	w.awaitPods(census{unschedulable: 2})

	w.Node("b", "4")
	running := w.awaitPods(census{"Running": 2})["Running"]
	harness.Equal(w.World, "nodes", nodesOf(running), "a b")
	harness.Equal(w.World, "safe to evict", running[0].Annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"], "false")
}

func TestAnAutoscalerSeesAGangFromZeroNodesUnderAPercentageLimit(t *testing.T) {
	w := newWorld(t, "--surface-after=1ms")
	w.declare("root", "{cluster: {partitions: [{name: default, ceiling: {cpu: 16}}]}}")
	w.declare("root.half", "{capacity: 50%, maxCapacity: 50%}")
	w.Submit(app("train").Queue("root.half").Gang(2, spec("4", forever)))
	w.awaitPods(census{unschedulable: 2})

	w.nodes("4", "a", "b")
	w.awaitPods(census{"Running": 2})
}

func TestAnAutoscalerSeesNoDemandBeyondQuota(t *testing.T) {
	const limit = "{resources: {cpu: {maxCapacity: 5}}}"
	t.Run("containers", func(t *testing.T) {
		w := newWorld(t, "--surface-after=1ms")
		w.Node("a", "4")
		w.declare("root.five", limit)
		w.Submit(app("etl").Queue("root.five").Master(spec("1", forever)).Workers(5, spec("4", forever)))
		w.awaitPods(census{"Running": 1, unschedulable: 1})

		w.Node("b", "4")
		w.AwaitReason("etl", v1alpha1.ReasonQueueLimit)
		w.awaitPods(census{"Running": 2})
	})
	t.Run("pods", func(t *testing.T) {
		w := newWorld(t, "--surface-after=1ms")
		w.Node("a", "4")
		w.declare("root.five", limit)
		w.Create(adopted("driver", spec("1", forever), "spark-app-selector", "pi", "spark-role", "driver", v1alpha1.LabelQueue, "root.five"))
		for i := range 5 {
			w.Create(adopted(fmt.Sprint("executor-", i), spec("4", forever), "spark-app-selector", "pi"))
		}
		w.awaitPods(census{"Running": 1, unschedulable: 1, string(v1alpha1.ReasonNoRoom): 4})

		w.Node("b", "4")
		w.awaitPods(census{"Running": 2, queueLimit: 4})
	})
}
