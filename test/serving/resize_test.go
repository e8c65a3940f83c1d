package serving_test

import (
	"fmt"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// resize sets the CPUs that a pod's first container requests.
func (w *world) resize(pod *corev1.Pod, cpus string, options ...client.SubResourcePatchOption) error {
	patch := fmt.Sprintf(`[{"op":"replace","path":"/spec/containers/0/resources/requests/cpu","value":%q}]`, cpus)
	return w.Client.SubResource("resize").Patch(w.Ctx, pod.DeepCopy(), client.RawPatch(types.JSONPatchType, []byte(patch)), options...)
}

// runIn starts an adopted pod of one CPU in a queue.
func (w *world) runIn(queue, name string, labels ...string) *corev1.Pod {
	w.T.Helper()
	w.Create(adopted(name, spec("1", forever), append(labels, v1alpha1.LabelQueue, queue)...))
	return w.awaitPod(name, "Running")
}

func TestAResizeCannotPassALimit(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "32")
	w.startScheduler(nil)
	w.declare("root.eng", "{resources: {cpu: {maxCapacity: 6}}}")
	w.declare("root.eng.ml", "{resources: {cpu: {maxCapacity: 4}}}")
	w.declare("root.eng.etl", "{}")
	w.declare("root.capped", "{resources: {cpu: {capacity: 2}}, userLimitFactor: 1}")
	w.declare("root.small", "{maxContainer: {cpu: 2}}")
	w.declare("root.drivers", "{resources: {cpu: {maxCapacity: 6}}, maxMasterShare: 50%}")
	plain := w.runIn("root.eng.ml", "plain")
	w.Create(adopted("delegated", harness.Delegated(spec("1", forever)), v1alpha1.LabelQueue, "root.eng.ml"))
	w.Submit(oneWorker("own").Queue("root.eng.ml"))

	for _, pod := range []*corev1.Pod{plain, w.awaitPod("delegated", "Running"), &w.AwaitRunning("own", worker, 1)[0]} {
		w.AwaitUsed("root.eng.ml", "3")
		w.refused(w.resize(pod, "3"), "needs 2 more cpu, and queue root.eng.ml holds 3 of its limit of 4")
	}
	sibling := w.runIn("root.eng.etl", "sibling")
	w.refused(w.resize(sibling, "4"), "queue root.eng holds 4 of its limit of 6")
	w.refused(w.resize(w.runIn("root.capped", "capped"), "3"), `user "admin" holds 1 in queue root.capped, where userLimitFactor allows them 2`)
	w.refused(w.resize(w.runIn("root.small", "small"), "3"), "3 of cpu is above the maximum of 2")
	w.runIn("root.drivers", "first-driver", v1alpha1.LabelRole, string(master))
	w.refused(w.resize(w.runIn("root.drivers", "second-driver", v1alpha1.LabelRole, string(master)), "3"), "masters hold 2 in queue root.drivers, which allows them 3")

	w.Must(w.resize(sibling, "3", client.DryRunAll))
	w.Must(w.resize(plain, "2"))
	w.AwaitUsed("root.eng", "5")

	w.Create(adopted("waiting", spec("1", forever), v1alpha1.LabelQueue, "root.eng.ml"))
	w.refused(w.resize(w.awaitPod("waiting", string(v1alpha1.ReasonQueueLimit)), "2"), "still waits for its queue")
}

func TestConcurrentResizesCannotShareTheSameQuota(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "32")
	w.declare("root.eng", "{resources: {cpu: {maxCapacity: 10}}}")
	var pods []*corev1.Pod
	for i := range 8 {
		pods = append(pods, w.runIn("root.eng", fmt.Sprint("pod-", i)))
	}

	answers := make([]error, len(pods))
	var resizes sync.WaitGroup
	for i, pod := range pods {
		resizes.Go(func() { answers[i] = w.resize(pod, "3") })
	}
	resizes.Wait()
	admitted := 0
	for _, err := range answers {
		if err == nil {
			admitted++
		} else {
			w.refused(err, "holds 10 of its limit of 10")
		}
	}
	harness.Equal(w.World, "admitted resizes", admitted, 1)
	w.AwaitUsed("root.eng", "10")
}

func TestOnlyGrowthOfBobbinsPodsNeedsTheOperator(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	pod := w.runIn(v1alpha1.DefaultQueue, "adopted")
	w.Create(harness.Pod("foreign", corev1.DefaultSchedulerName, spec("1", forever)))
	w.Crash()

	w.Must(w.resize(w.awaitPod("foreign", "Running"), "2"))
	w.refused(w.resize(pod, "1001m"), "failed calling webhook")
	w.Must(w.resize(pod, "500m"))
	w.start()
	w.Must(w.resize(pod, "2"))
	w.AwaitUsed(v1alpha1.DefaultQueue, "2")
}

// A pod whose resize is infeasible is charged its old size again, so a resize to less than that request may still be growth.
func TestAnInfeasibleResizeIsNoWayPastALimit(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "32")
	w.declare("root.eng", "{resources: {cpu: {maxCapacity: 8}}}")
	pod := w.runIn("root.eng", "infeasible")
	w.Must(w.resize(pod, "8"))
	w.AwaitUsed("root.eng", "8")
	w.Must(w.Client.Get(w.Ctx, w.Key(pod.Name), pod))
	before := client.StrategicMergeFrom(pod.DeepCopy())
	granted := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1"), corev1.ResourceMemory: *pod.Spec.Containers[0].Resources.Requests.Memory()}
	pod.Status.ContainerStatuses[0].AllocatedResources, pod.Status.ContainerStatuses[0].Resources = granted, &corev1.ResourceRequirements{Requests: granted}
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodResizePending, Status: corev1.ConditionTrue, Reason: corev1.PodReasonInfeasible})
	w.Must(w.Client.Status().Patch(w.Ctx, pod, before))
	w.runIn("root.eng", "neighbour")

	w.refused(w.resize(pod, "7500m"), "holds 2 of its limit of 8")
	w.Crash()
	w.Must(w.resize(pod, "1"))
}

func TestSidecarsAndPodLevelRequestsCountInAResize(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "32")
	// The API server itself refuses a pod-level resize on a node that does not declare this.
	_, err := w.Kubectl(w.Ctx, "patch", "node", "a", "--subresource=status", "--patch",
		`{"status":{"declaredFeatures":["InPlacePodLevelResourcesVerticalScaling"]}}`)
	w.Must(err)
	w.declare("root.eng", "{resources: {cpu: {maxCapacity: 4}}}")
	withSidecar, podLevel := spec("1", forever), spec("1", forever)
	sidecar := *withSidecar.Containers[0].DeepCopy()
	sidecar.Name, sidecar.RestartPolicy = "sidecar", new(corev1.ContainerRestartPolicyAlways)
	withSidecar.InitContainers = []corev1.Container{sidecar}
	podLevel.Resources = &corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}}
	w.Create(adopted("sidecar", withSidecar, v1alpha1.LabelQueue, "root.eng"), adopted("pod-level", podLevel, v1alpha1.LabelQueue, "root.eng"))
	w.AwaitUsed("root.eng", "3")

	for name, path := range map[string]string{"sidecar": "/spec/initContainers/0", "pod-level": "/spec"} {
		bound := harness.Await(w.World, w.Key(name), "bound", func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" })
		patch := fmt.Appendf(nil, `[{"op":"replace","path":"%s/resources/requests/cpu","value":"3"}]`, path)
		w.refused(w.Client.SubResource("resize").Patch(w.Ctx, bound, client.RawPatch(types.JSONPatchType, patch)), "holds 3 of its limit of 4")
	}
}
