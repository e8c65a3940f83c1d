package serving_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// rack adds nodes of one CPU, which are named after it.
func (w *world) rack(name string, nodes int) {
	w.T.Helper()
	for i := range nodes {
		_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: fmt.Sprint(name, i), Labels: map[string]string{"rack": name}, Allocatable: kubelet.Resources("1", "64Gi")})
		w.Must(err)
	}
}

func racksOf(pods []corev1.Pod) (racks string) {
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	for _, p := range pods {
		racks += p.Spec.NodeName[:1]
	}
	return racks
}

func TestAGangWithAVolumeKeepsToItsRack(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.halves()
		w.rack("a", 2)
		w.rack("b", 3)
		w.rack("c", 4)
		w.Claim("data")
		members := harness.Mounting("data", spec("1", forever))
		harness.Equal(w.World, "the racks", racksOf(w.run(work{name: "first", queue: "root.borrower", count: 3, rack: true, spec: members})), "bbb")
		second := w.run(work{name: "second", queue: "root.borrower", count: 3, rack: true, spec: members})
		harness.Equal(w.World, "the racks", racksOf(second), "ccc")
		w.submit(work{name: "third", queue: "root.borrower", count: 3, rack: true, spec: members})
		w.awaitWait("third", v1alpha1.ReasonNoRoom, "the best rack, a, has 2 of the 3 CPUs")

		w.T.Log("After a restart, a member is replaced in its own rack.")
		w.restart()
		w.Must(w.Client.Delete(w.Ctx, &second[0]))
		w.AwaitGone(&second[0])
		harness.Equal(w.World, "the racks", racksOf(w.AwaitRunning("second", worker, 3)), "ccc")

		w.T.Log("One rack is cleared for the owner, and no other.")
		harness.Equal(w.World, "the racks", racksOf(w.run(work{name: "urgent", queue: "root.owner", count: 4, rack: true, spec: members})), "cccc")
		harness.Equal(w.World, "the first gang's stops", w.journalled(kubelet.Stopped, "first"), "")
	})
}

func TestAJobWithKueuesAnnotationsIsAGangInRankOrder(t *testing.T) {
	w := newWorld(t)
	w.rack("a", 3)
	pod := adopted("train", spec("1", forever), v1alpha1.LabelApplication, "train", v1alpha1.LabelRole, string(worker))
	pod.Annotations = map[string]string{"kueue.x-k8s.io/podset-slice-required-topology": "rack", "kueue.x-k8s.io/podset-slice-size": "2"}
	job := harness.Job(pod, 4)
	job.Spec.CompletionMode = new(batchv1.IndexedCompletion)
	w.Create(job)
	w.awaitPods(census{unschedulable: 4})
	w.rack("b", 3)
	harness.Equal(w.World, "the racks by index", racksOf(w.AwaitRunning("train", worker, 4)), "aabb")
}

func TestATopologyThatWouldBeIgnoredIsRefused(t *testing.T) {
	w := newWorld(t)
	job := func(key, value string) *batchv1.Job {
		return harness.Job(annotated(adopted("job", spec("1", "true")), key, value), 2)
	}
	w.refused(w.Client.Create(w.Ctx, w.in(job(v1alpha1.AnnotationRequiredTopology, "my rack"))), "must name a node label")
	w.refused(w.Client.Create(w.Ctx, w.in(job(v1alpha1.AnnotationSliceTopology, "rack"))), "their size")
	w.refused(w.Client.Create(w.Ctx, w.in(job(v1alpha1.AnnotationRestartable, "yes please"))), "true or false")
	w.refused(w.Client.Create(w.Ctx, w.in(annotated(harness.Job(adopted("job", spec("1", "true")), 2), v1alpha1.AnnotationRequiredTopology, "rack"))), "belongs on the pod template")
	nested := app("a").Workers(6, spec("1", "true")).With(func(s *v1alpha1.ApplicationSpec) {
		s.Requests[0].Topology = &v1alpha1.Topology{Slices: []v1alpha1.Slice{{Required: "block", Size: 3}, {Required: "rack", Size: 2}}}
	})
	w.refused(w.Client.Create(w.Ctx, w.in(nested.Build())), "multiple of the next")
}

func TestARestartableJobWithAVolumeIsMovedForLargerWork(t *testing.T) {
	w := &workWorld{newWorld(t), true}
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 0}}")
	w.nodes("2", "a", "b")
	w.Claim("data")
	first := w.run(work{name: "first", count: 2, spec: spec("1", forever)})
	pod := adopted("small", harness.Mounting("data", spec("1", forever)), v1alpha1.LabelApplication, "small", v1alpha1.LabelRole, string(worker))
	w.Create(harness.Job(annotated(pod, v1alpha1.AnnotationRestartable, "true"), 1))
	before := w.AwaitRunning("small", worker, 1)[0].Spec.NodeName
	w.Exit(first[0], 0)
	w.restart()
	harness.Equal(w.World, "the large pod's node", w.run(work{name: "large", count: 1, spec: spec("2", forever)})[0].Spec.NodeName, before)
	harness.Equal(w.World, "the small pod's node", w.AwaitRunning("small", worker, 1)[0].Spec.NodeName, first[0].Spec.NodeName)
}

func TestWorkTakesTheFirstPartitionWhereItCanStart(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.declare("root", "{cluster: {partitions: [{name: new, nodeSelector: {rack: a}}, {name: old, nodeSelector: {rack: b}}]}}")
		w.rack("a", 2)
		w.rack("b", 2)
		gang := func(name string) work {
			return work{name: name, count: 2, gang: true, partitions: []string{"new", "old"}, spec: spec("1", forever)}
		}
		harness.Equal(w.World, "the racks", racksOf(w.run(gang("first"))), "aa")
		second := w.run(gang("second"))
		harness.Equal(w.World, "the racks", racksOf(second), "bb")
		w.submit(gang("third"))
		w.awaitWait("third", v1alpha1.ReasonNoRoom, "")
		w.restart()
		w.exitAll(second)
		harness.Equal(w.World, "the racks", racksOf(w.AwaitRunning("third", worker, 2)), "bb")
	})
}

func TestTheNotebookExampleIsChargedAQuarterOfAGPU(t *testing.T) {
	w := newWorld(t)
	const driver = "gpu.nvidia.com"
	w.declare("root", "{cluster: {deviceClasses: {"+driver+": "+gpu+"}}}")
	w.Node("a", "8")
	slice := &resourcev1.ResourceSlice{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: resourcev1.ResourceSliceSpec{
		Driver: driver, NodeName: new("a"), Pool: resourcev1.ResourcePool{Name: "a", ResourceSliceCount: 1},
		Devices: []resourcev1.Device{{
			Name: "gpu-0", AllowMultipleAllocations: new(true), Capacity: map[resourcev1.QualifiedName]resourcev1.DeviceCapacity{"memory": {Value: resource.MustParse("80Gi")}},
		}},
	}}
	w.Create(&resourcev1.DeviceClass{ObjectMeta: metav1.ObjectMeta{Name: driver}}, slice)
	manifest, err := os.ReadFile(filepath.Join(w.Checkout, "examples", "notebook.yaml"))
	w.Must(err)
	w.Must(w.Apply(string(manifest)))
	w.Must(w.Apply(strings.ReplaceAll(string(manifest), "name: notebook", "name: another")))
	w.awaitPods(census{"Running": 2})
	w.restart()
	w.Must(w.Client.Delete(w.Ctx, w.in(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "another"}})))
	harness.Await(w.World, client.ObjectKey{Name: v1alpha1.DefaultQueue}, "using a quarter", func(q *v1alpha1.Queue) bool {
		return q.Status.Used.Name(gpu, resource.DecimalSI).MilliValue() == 250
	})
}
