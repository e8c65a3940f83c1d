package serving_test

import (
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestAJobRunsThroughAQueue(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.two", "{resources: {cpu: {maxCapacity: 2}}}")
	w.Must(w.tenant("alice").Create(w.Ctx, harness.Job(adopted("pi", spec("1", forever), v1alpha1.LabelQueue, "root.two"), 4)))

	for _, stage := range []census{{"Running": 2, queueLimit: 2}, {"Succeeded": 2, "Running": 2}} {
		running := w.awaitPods(stage)["Running"]
		w.awaitUsers("root.two", "alice=2")
		for _, pod := range running {
			w.Exit(pod, 0)
		}
	}
	harness.Await(w.World, w.Key("pi"), "complete", func(job *batchv1.Job) bool { return job.Status.CompletionTime != nil })
	w.AwaitUsed("root.two", "0")
}

func TestAJobCanBeAGang(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "2")
	w.Create(harness.Job(annotated(adopted("train", spec("1", forever)), v1alpha1.AnnotationMinCount, "3"), 3))
	w.awaitPods(census{corev1.PodReasonUnschedulable: 3})

	w.Node("b", "2")
	for _, pod := range w.awaitPods(census{"Running": 3})["Running"] {
		harness.Equal(w.World, "protection from consolidation", pod.Annotations["karpenter.sh/do-not-disrupt"], "true")
	}
}

func TestDriversNeverTakeAllTheRoomThatTheirExecutorsNeed(t *testing.T) {
	const drivers = 20
	w := newWorld(t)
	w.Node("a", "8")
	w.account(w.Namespace, "default")
	alice := w.tenant("alice")
	sparkPod := func(id, role, cpus, script string) *corev1.Pod {
		return adopted(id+"-"+role, spec(cpus, script), "spark-app-selector", id, "spark-role", role)
	}
	for i := range drivers {
		w.Must(alice.Create(w.Ctx, sparkPod(fmt.Sprint("pi-", i), "driver", "1", forever)))
	}
	w.awaitPods(census{"Running": 2, string(v1alpha1.ReasonMasterShare): drivers - 2})

	// A driver that runs asks for one executor, and ends when that has.
	asked, ended := sets.New[string](), sets.New[string]()
	w.Eventually(func() error {
		var pods corev1.PodList
		w.Must(w.Client.List(w.Ctx, &pods, client.InNamespace(w.Namespace)))
		for _, pod := range pods.Items {
			switch id, role := pod.Labels["spark-app-selector"], pod.Labels["spark-role"]; {
			case role == "driver" && pod.Status.Phase == corev1.PodRunning && !asked.Has(id):
				asked.Insert(id)
				w.Must(w.inside(&pod).Create(w.Ctx, sparkPod(id, "executor", "2", "exit 0")))
			case role == "executor" && pod.Status.Phase == corev1.PodSucceeded && !ended.Has(id):
				ended.Insert(id)
				w.Exit(*w.awaitPod(id+"-driver", "Running"), 0)
			}
		}
		if ended.Len() < drivers {
			return fmt.Errorf("%d drivers started and %d finished", asked.Len(), ended.Len())
		}
		return nil
	})
	w.awaitPods(census{"Succeeded": 2 * drivers})
	for _, entry := range w.Nodes.Journal() {
		if entry.Event == kubelet.Refused {
			t.Errorf("the node refused %s: %s", entry.Pod.Name, entry.Reason)
		}
	}
}

func TestAnExecutorIsPreemptedAndItsDriverLives(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "4")
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 0}}")
	w.declare("root.spark", "{capacity: 50%}")
	w.declare("root.other", "{capacity: 50%}")
	w.Create(adopted("driver", spec("1", forever), "spark-app-selector", "pi", "spark-role", "driver", v1alpha1.LabelQueue, "root.spark"))
	for i := range 3 {
		w.Create(adopted(fmt.Sprint("executor-", i), spec("1", forever), "spark-app-selector", "pi"))
	}
	w.AwaitUsed("root.spark", "4")

	w.Create(adopted("owed", spec("2", forever), v1alpha1.LabelQueue, "root.other"))
	w.awaitPod("owed", "Running")
	w.awaitPods(census{"Running": 3})
	w.awaitPod("driver", "Running")
}
