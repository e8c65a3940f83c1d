package serving_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// gpu is the resource that the sandbox's devices count as.
const gpu = "example.com/gpu"

// withOwnGPU returns a small pod that claims a GPU from the template that gpuNodes makes.
func withOwnGPU() corev1.PodSpec { return harness.WithDeviceTemplate("one-gpu", spec("100m", forever)) }

// gpuNodes adds nodes with two GPUs each, their class, and a template for one of them.
func (w *world) gpuNodes(names ...string) {
	w.T.Helper()
	w.GPUClass("")
	w.GPUTemplate("one-gpu", 1)
	for _, name := range names {
		w.GPUNode(name, "8", 2)
	}
}

func (w *world) awaitUsedGPUs(queue string, want int64) {
	w.T.Helper()
	harness.Await(w.World, client.ObjectKey{Name: queue}, fmt.Sprint("using ", want, " GPUs"), func(q *v1alpha1.Queue) bool {
		return q.Status.Used.Name(gpu, resource.DecimalSI).Value() == want
	})
}

func (w *world) awaitAllocatedClaims(want int) {
	w.T.Helper()
	w.Eventually(func() error {
		var claims resourcev1.ResourceClaimList
		w.Must(w.Client.List(w.Ctx, &claims, client.InNamespace(w.Namespace)))
		if got := len(slices.DeleteFunc(claims.Items, func(c resourcev1.ResourceClaim) bool { return c.Status.Allocation == nil })); got != want {
			return fmt.Errorf("%d resource claims are allocated, and not %d", got, want)
		}
		return nil
	})
}

func TestClaimedDevicesCountAgainstAQueuesLimit(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.Node("plain", "8")
		w.gpuNodes("a", "b")
		w.declare("root.ml", "{resources: {"+gpu+": {maxCapacity: 3}}}")
		w.submit(work{name: "train", queue: "root.ml", count: 4, spec: withOwnGPU()})
		w.awaitWait("train", v1alpha1.ReasonUncountedDevices, kubelet.GPUDriver)

		w.declare("root", "{cluster: {deviceClasses: {"+kubelet.GPUDriver+": "+gpu+"}}}")
		running := w.AwaitRunning("train", worker, 3)
		w.awaitWait("train", v1alpha1.ReasonQueueLimit, gpu)
		w.awaitUsedGPUs("root.ml", 3)

		w.Crash()
		w.start()
		w.exitAll(running[:2])
		w.AwaitRunning("train", worker, 2)
		w.awaitUsedGPUs("root.ml", 2)
		w.awaitAllocatedClaims(2)
	})
}

func TestAGangWithClaimedDevicesStartsWholeOrNotAtAll(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.gpuNodes("a")
		w.submit(work{name: "train", count: 4, gang: true, spec: withOwnGPU()})
		w.awaitWait("train", v1alpha1.ReasonNoRoom, "")
		w.awaitAllocatedClaims(0)

		w.GPUNode("b", "8", 2)
		w.AwaitRunning("train", worker, 4)
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "a a b b")
	})
}

func TestAQueueTakesBackItsGuaranteeOfClaimedDevices(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.gpuNodes("a", "b")
		w.halves()
		w.run(work{name: "borrower", queue: "root.borrower", count: 4, spec: withOwnGPU()})

		w.run(work{name: "train", queue: "root.owner", count: 2, gang: true, spec: withOwnGPU()})
		harness.Equal(w.World, "victims", w.journalled(kubelet.Stopped, "borrower"), w.journalled(kubelet.Started, "train"))
		w.awaitUsedGPUs("root.owner", 2)
		w.awaitUsedGPUs(v1alpha1.RootQueue, 4)
	})
}

func TestASharedClaimIsChargedOnce(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.gpuNodes("a", "b")
		w.halves()
		w.declare("root.ml", "{capacity: 0%, resources: {"+gpu+": {maxCapacity: 2}}}")
		w.GPUClaim("shared", 2)
		sharing := harness.WithDeviceClaim("shared", spec("1", forever))
		first := w.run(work{name: "first", queue: "root.ml", count: 3, gang: true, spec: sharing})
		second := w.run(work{name: "second", queue: "root.ml", count: 1, spec: sharing})
		harness.Equal(w.World, "nodes", nodesOf(first), nodesOf(second))
		w.awaitUsedGPUs("root.ml", 2)

		w.exitAll(first)
		w.AwaitUsed("root.ml", "1")
		w.awaitUsedGPUs("root.ml", 2)
		w.exitAll(second)
		w.awaitUsedGPUs("root.ml", 0)
		w.run(work{name: "next", queue: "root.owner", count: 4, spec: withOwnGPU()})
	})
}

func TestAnExtendedResourceThatDRAServesIsGuaranteedLikeAnyOther(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		class := kubelet.GPUClass(gpu)
		w.Create(class)
		w.GPUNode("a", "8", 4)
		w.declare("root", "{cluster: {preemptionNoticeSeconds: 0}}")
		w.declare("root.owner", "{capacity: 50%}")
		w.declare("root.borrower", "{capacity: 50%}")
		plain := spec("100m", forever)
		plain.Containers[0].Resources.Limits = corev1.ResourceList{gpu: resource.MustParse("1")}
		w.submit(work{name: "borrower", queue: "root.borrower", count: 4, spec: plain})
		if class.Spec.ExtendedResourceName == nil { // Kubernetes 1.34 drops the field, and then nothing serves the resource.
			w.awaitWait("borrower", v1alpha1.ReasonNeverFits, gpu)
			return
		}
		w.AwaitRunning("borrower", worker, 4)
		w.awaitAllocatedClaims(4)
		w.awaitUsedGPUs("root.borrower", 4)

		for _, pod := range w.run(work{name: "train", queue: "root.owner", count: 2, gang: true, spec: plain}) {
			harness.Equal(w.World, pod.Name+" names its claim", pod.Status.ExtendedResourceClaimStatus != nil, true)
		}
		harness.Equal(w.World, "victims", w.journalled(kubelet.Stopped, "borrower"), "a a")
		w.awaitUsedGPUs(v1alpha1.RootQueue, 4)
	})
}
