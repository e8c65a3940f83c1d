package chaos

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// The test takes a dead operator's place, and does with its rights what a faulty one might.
func TestCheckerCatchesPlantedFaults(t *testing.T) {
	r := newRig(t)
	idle, mine := on(steady, pod(harness.Forever)), owner{r.Namespace, "root.capped", users[0]}
	r.submit(mine, harness.App("done").Workers(1, pod("true")).Cleanup(pod("true")), invariants.LabelOutcome, string(v1alpha1.ApplicationSucceeded))
	r.submit(mine, harness.App("service").Master(idle).Workers(1, idle), invariants.LabelRunning, "2")
	r.submit(mine, harness.App("band").Gang(3, idle), invariants.LabelRunning, "3")
	r.submit(mine, harness.App("apart").Workers(1, apart("apart", on(flaky, idle))), invariants.LabelRunning, "1")
	r.create(mine, harness.Pod("foreign", corev1.DefaultSchedulerName, on(shared, idle)))
	r.rest()
	r.report(r.check().all())

	r.leader().Kill()
	config, err := clientcmd.BuildConfigFromFlags("", r.leader().Kubeconfig)
	r.Must(err)
	faulty, err := sandbox.Identity{Config: config}.NewClient()
	r.Must(err)
	again := func(app string, role v1alpha1.Role, cpus string) func() error {
		return func() error {
			original := r.Pods(app, role)[0]
			original.Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = resource.MustParse(cpus)
			return faulty.Create(r.Ctx, &corev1.Pod{Spec: original.Spec, ObjectMeta: metav1.ObjectMeta{
				Namespace: r.Namespace, Name: r.newName("again"), Labels: original.Labels, Annotations: original.Annotations,
			}})
		}
	}
	restate := func(key client.ObjectKey, object client.Object, edit func()) func() error {
		return func() error {
			r.Must(r.Client.Get(r.Ctx, key, object))
			edit()
			return faulty.Status().Update(r.Ctx, object)
		}
	}
	remove := func(name string, object client.Object) func() error {
		return func() error {
			r.Must(r.Client.Get(r.Ctx, r.Key(name), object))
			return faulty.Delete(r.Ctx, object)
		}
	}
	queue, app, allocation := &v1alpha1.Queue{}, &v1alpha1.Application{}, &v1alpha1.ContainerAllocation{}
	states := &allocation.Status.Indexes

	for _, planted := range []struct {
		invariant int
		says      string
		plant     func() error
	}{
		{1, "charged 1 CPUs", restate(client.ObjectKey{Name: "root.low"}, queue, func() {
			queue.Status.Used = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}
		})},
		{2, "in two states", restate(r.Key("band.workers"), allocation, func() { states.Lost = "0" })},
		{2, "never exited 0", restate(r.Key("service.workers"), allocation, func() { states.Running, states.Succeeded = "", "0" })},
		{3, "after its success", again("done", v1alpha1.RoleWorker, "1")},
		{3, "started while", again("service", v1alpha1.RoleWorker, "1")},
		{4, "masters of one attempt", again("service", v1alpha1.RoleMaster, "1")},
		{5, "same try", again("done", v1alpha1.RoleCleanup, "1")},
		{5, "ended with the clean-up", restate(r.Key("done"), app, func() { app.Status.Cleanup = nil })},
		{6, "went from", restate(r.Key("done"), app, func() { app.Status.Outcome = v1alpha1.ApplicationFailed })},
		{6, "failed by itself 0 times", restate(r.Key("band.workers"), allocation, func() {
			allocation.Status.Retries = []v1alpha1.Retries{{Failures: 1, Indexes: "1"}}
		})},
		{11, "against the anti-affinity", again("apart", v1alpha1.RoleWorker, "1")},
		{11, "and the nodes have", restate(client.ObjectKey{Name: v1alpha1.RootQueue}, queue, func() {
			queue.Status.Used = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1000")}
		})},
		{13, "are held for", restate(r.Key("apart"), app, func() { app.Status.HeldNodes = []string{"any"} })},
		{7, "took root.capped", again("service", v1alpha1.RoleWorker, "8")},
		{7, "had no room", again("service", v1alpha1.RoleWorker, "16")},
		{8, "holds 2 of a gang", remove(r.Pods("band", v1alpha1.RoleWorker)[0].Name, &corev1.Pod{})},
		{9, "not its own", remove("foreign", &corev1.Pod{})},
		{10, "stuck in deletion", remove("service", app)},
	} {
		caught := func() bool {
			return slices.ContainsFunc(r.check().all(), func(v invariants.Violation) bool {
				return v.Invariant == planted.invariant && strings.Contains(v.Text, planted.says)
			})
		}
		if caught() {
			t.Errorf("%q was reported before it was planted", planted.says)
		}
		r.Must(planted.plant())
		r.Eventually(func() error {
			if !caught() {
				return fmt.Errorf("the checker never reports %q under invariant %d", planted.says, planted.invariant)
			}
			return nil
		})
	}
}
