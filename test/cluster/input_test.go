package cluster

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func manifest(name, request, podSpec string) string {
	return fmt.Sprintf(`{apiVersion: bobbin.dev/v1alpha1, kind: Application, metadata: {name: %s},
  spec: {requests: [{name: w, %s template: {spec: {%s}}}]}}`, name, request, podSpec)
}

func container(fields string) string {
	return `containers: [{name: c, image: busybox, command: ["true"], ` + fields + `}]`
}

func TestBadTemplateFailsByNameAndHarmsNobody(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	cases := map[string]struct{ podSpec, names string }{
		"misspelt":    {container("resorces: {}"), "resorces"},
		"wrong-type":  {container("args: 7"), "args"},
		"no-quantity": {container("resources: {requests: {cpu: lots}}"), "quantities must match"},
		"negative":    {container("resources: {requests: {cpu: -1}}"), "greater than or equal to 0"},
		"exponent":    {container(`resources: {requests: {cpu: "1e-999999999"}}`), "exponent"},
		"gpus":        {container(`resources: {limits: {example.com/gpu: "9223372036854775807"}}`), "example.com/gpu"},
		"no-image":    {"containers: [{name: c}]", "image"},
		"empty":       {"", "at least one container"},
		"node-name":   {"nodeName: node, " + container(""), "nodeName"},
		"always":      {"restartPolicy: Always, " + container(""), "Always"},
	}
	var all []string
	for name, c := range cases {
		all = append(all, manifest(name, "", c.podSpec))
	}
	w.Must(w.Apply("---\n" + strings.Join(append(all, manifest("good", "", container("resources: {requests: {cpu: 0.5}}"))), "\n---\n")))
	for name, c := range cases {
		harness.Equal(w, name, w.AwaitReason(name, v1alpha1.ReasonInvalidTemplate, c.names).Status.Outcome, v1alpha1.ApplicationFailed)
	}
	w.AwaitState("good", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "cpu", w.Pods("good", worker)[0].Spec.Containers[0].Resources.Requests.Cpu().String(), "500m")
}

func TestAPIServerRefusesMalformedObjects(t *testing.T) {
	w := harness.NewStopped(t)
	queue := func(name, spec string) string {
		return fmt.Sprintf("{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: %s}, spec: {%s}}", name, spec)
	}
	w.Must(w.Apply("---\n" + manifest("fixed", "", container(""))))
	for _, c := range []struct{ manifest, names string }{
		{manifest("a", "count: 10000001,", container("")), "count"},
		{manifest("a", "count: -1,", container("")), "count"},
		{manifest("a", "count: 0,", container("")), "needs a master"},
		{manifest("a", "count: 2, minCount: 3,", container("")), "minCount cannot exceed count"},
		{manifest(strings.Repeat("a", 64), "", container("")), "at most 63"},
		{manifest("fixed", "", container("args: [other]")), "cannot change"},
		{queue("eng", ""), "path from root"},
		{queue("root.a", "capacity: 130%"), "capacity"},
		{queue("root.a", "capacity: 30%, weight: 2"), "not both"},
		{queue("root.a", "cluster: {}"), "only on the queue named root"},
	} {
		if err := w.Apply("---\n" + c.manifest); err == nil || !strings.Contains(err.Error(), c.names) {
			t.Errorf("%s\ngot %v, want a refusal that says %q", c.manifest, err, c.names)
		}
	}
}

func TestAnAllocationNameThatIsTakenIsTheReasonForTheWait(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	taken := &v1alpha1.ContainerAllocation{
		ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.AllocationName("a", "workers")},
		Spec: v1alpha1.ContainerAllocationSpec{
			Application: v1alpha1.ApplicationReference{Name: "other", UID: "other", Attempt: 1}, Request: "workers",
		},
	}
	w.Create(taken)
	w.Submit(app("a").Workers(1, spec("1", "true")))
	w.AwaitReason("a", v1alpha1.ReasonPodRefused, "application other has that name")
	w.Must(w.Client.Delete(w.Ctx, taken))
	w.AwaitState("a", v1alpha1.ApplicationSucceeded)
}

func TestAbsurdSizesWaitWithAReasonAndHarmNobody(t *testing.T) {
	w := harness.New(t, "--max-surfaced=0")
	w.Node("node", "4")
	w.Queue("root.huge", harness.CPULimit("1E"))
	w.Queue("root.small", harness.CPULimit("2"))
	w.Submit(app("wide").Queue("root.huge").Workers(10_000_000, spec("1000000", forever)))
	w.Submit(app("over").Queue("root.small").Workers(1, spec("3", forever)))
	w.Submit(app("fine").Queue("root.huge").Workers(2, spec("2", "true")))

	w.AwaitReason("wide", v1alpha1.ReasonNeverFits, "cpu")
	w.AwaitReason("over", v1alpha1.ReasonNeverFits, "root.small")
	w.AwaitState("fine", v1alpha1.ApplicationSucceeded)
	harness.Await(w, client.ObjectKey{Name: "root.huge"}, "idle with CPUs pending", func(q *v1alpha1.Queue) bool {
		return q.Status.Used.Cpu().IsZero() && q.Status.Pending.Cpu().Sign() > 0
	})
}

func TestSidecarsInitContainersAndOverheadAreCharged(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	w.Create(&nodev1.RuntimeClass{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}, Handler: "heavy",
		Overhead: &nodev1.Overhead{PodFixed: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("250m")}}})
	heavy, sidecar, setup := spec("1", forever), spec("1", forever).Containers[0], spec("2", "true").Containers[0]
	sidecar.Name, sidecar.RestartPolicy, setup.Name = "sidecar", new(corev1.ContainerRestartPolicyAlways), "setup"
	heavy.InitContainers, heavy.RuntimeClassName = []corev1.Container{sidecar, setup}, &w.Namespace

	w.Submit(app("heavy").Workers(1, heavy))
	pod := w.AwaitRunning("heavy", worker, 1)[0]
	w.AwaitUsed(v1alpha1.DefaultQueue, "3250m")
	w.Submit(app("plain").Workers(1, spec("1", "true")))
	w.AwaitReason("plain", v1alpha1.ReasonNoRoom, "750m")
	w.Exit(pod, 0)
	w.AwaitState("plain", v1alpha1.ApplicationSucceeded)
}

func TestChargeEqualsWhatTheRoundedPodsRequest(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "16")
	root := v1alpha1.QueueSpec{Cluster: &v1alpha1.ClusterPolicy{Rounding: &v1alpha1.Rounding{
		Minimum: v1alpha1.Amounts{"cpu": "1", "memory": "1Gi"}, Increment: v1alpha1.Amounts{"cpu": "1", "memory": "1Gi"},
	}}}
	root.MaxContainer = v1alpha1.Amounts{"cpu": "4"}
	w.Queue("root", root)
	w.Create(&corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: "defaults"}, Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{
		Type: corev1.LimitTypeContainer, Default: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1100Mi")},
	}}}})
	w.AwaitUsed("root", "0")
	withSetup := spec("500m", forever)
	withSetup.InitContainers = spec("2100m", "true").Containers
	withSetup.InitContainers[0].Name = "setup"
	submitted := w.Submit(app("a").Master(spec("300m", forever)).Workers(1, withSetup))

	requests := func(pod corev1.Pod) string {
		first := pod.Spec.Containers[0].Resources.Requests
		return first.Cpu().String() + " " + first.Memory().String()
	}
	harness.Equal(w, "master", requests(w.AwaitRunning("a", master, 1)[0]), "1 2Gi")
	harness.Equal(w, "worker", requests(w.AwaitRunning("a", worker, 1)[0]), "3 2Gi")
	harness.Equal(w, "memory", w.AwaitUsed("root", "4").Status.Used.Memory().String(), "4Gi")
	harness.Equal(w, "generation of the user's spec", w.AwaitState("a", v1alpha1.ApplicationRunning).Generation, submitted.Generation)

	w.Submit(app("oversize").Workers(1, spec("4100m", forever)))
	harness.Equal(w, "oversize", w.AwaitReason("oversize", v1alpha1.ReasonContainerTooLarge, "4100m").Status.Outcome, v1alpha1.ApplicationFailed)
}
