package cluster

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestEveryReleaseGoesThroughTheBatchesAndFreesRoomOnlyOnceStopped(t *testing.T) {
	address, err := sandbox.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	w := harness.New(t, "--release-batch-size=4", "--metrics-bind-address="+address, "--max-surfaced=0")
	node := w.Node("node", "41")
	big := w.Submit(app("big").Workers(40, spec("1", forever)))
	w.AwaitRunning("big", worker, 40)
	node.HoldStops(true)

	allocation := w.AwaitAllocation("big.workers", "running", func(s *allocStatus) bool { return s.Running == 40 })
	w.Edit(allocation, func() { allocation.Spec.Count, allocation.Spec.Release = 30, "0-4" })
	w.AwaitRunning("big", worker, 25)
	kill(w, big)
	w.AwaitRunning("big", worker, 0)
	w.Submit(app("next").Workers(2, spec("1", forever)))
	w.AwaitWaiting("next", 1) // Scheduling goes on, in the one CPU that is really free.

	samples := scrape(w, address, "bobbin_release")
	for _, want := range []string{`bobbin_releases_total{reason="Unwanted"} 40`, "bobbin_release_batch_size_sum 40", "bobbin_release_queue_depth 0", "bobbin_release_latency_seconds_count 40"} {
		if !slices.Contains(samples, want) {
			t.Errorf("the metrics lack %q:\n%q", want, samples)
		}
	}
	var small, all int
	for _, sample := range samples {
		_, _ = fmt.Sscanf(sample, `bobbin_release_batch_size_bucket{le="4"} %d`, &small)
		_, _ = fmt.Sscanf(sample, `bobbin_release_batch_size_count %d`, &all)
	}
	if small != all || all < 10 || all == 40 {
		t.Errorf("40 pods went in %d batches, of which %d held at most 4", all, small)
	}

	node.HoldStops(false)
	w.AwaitState("big", v1alpha1.ApplicationKilled)
	w.AwaitRunning("next", worker, 2)
}

func TestApplicationDeletedInMidBurstLeavesNoPod(t *testing.T) {
	w := harness.New(t)
	for i := range 8 {
		w.Node(fmt.Sprint("n", i), "100")
	}
	changes, err := w.Clientset.CoreV1().Pods(w.Namespace).Watch(w.Ctx, metav1.ListOptions{})
	w.Must(err)
	a := w.Submit(app("a").Workers(800, spec("1", forever)))
	for range 20 {
		<-changes.ResultChan()
	}
	changes.Stop()
	w.Must(w.Client.Delete(w.Ctx, a))
	w.AwaitGone(a)
	harness.Equal(w, "pods that outlived it", len(w.Pods("a", worker)), 0)

	// Anything that was still on its way would have landed before a whole later application has run.
	w.Submit(app("later").Workers(1, spec("1", "true")))
	w.AwaitState("later", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "pods that appeared afterwards", len(w.Pods("a", worker)), 0)
	if started := len(w.Journal(kubelet.Started, "a", worker)); started == 800 {
		t.Error("the burst was not cut short")
	}
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
}

func TestApplicationDisappearsWhateverItWasDoing(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "2")
	build := func(name, queue string) *v1alpha1.Application {
		return w.Submit(app(name).Queue(queue).Master(spec("2", forever)).Cleanup(spec("1", "true")))
	}
	running := build("running", "")
	w.AwaitState("running", v1alpha1.ApplicationRunning)
	waiting, homeless := build("waiting", ""), build("homeless", "root.missing")
	w.AwaitWaiting("waiting", 0)
	w.AwaitWaiting("homeless", 0)
	for _, a := range []*v1alpha1.Application{homeless, waiting, running} {
		w.Must(w.Client.Delete(w.Ctx, a))
		w.AwaitGone(a)
	}
	harness.Equal(w, "pods that ran: one master and its clean-up", len(w.Nodes.Journal()), 4)
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
}

func TestNamespaceThatOwesACleanupCanBeDeleted(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	w.Submit(app("a").Master(spec("1", forever)).Workers(2, spec("1", forever)).Cleanup(spec("1", "true")))
	w.AwaitRunning("a", worker, 2)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
	// The application may go with its namespace as soon as it has ended, so only a watch is sure to see how.
	changes, err := w.Client.Watch(w.Ctx, &v1alpha1.ApplicationList{}, client.InNamespace(w.Namespace))
	w.Must(err)
	w.Must(w.Client.Delete(w.Ctx, namespace))
	ctx, cancel := context.WithTimeout(w.Ctx, time.Minute)
	defer cancel()
	last, err := watchtools.UntilWithoutRetry(ctx, changes, func(event watch.Event) (bool, error) {
		a, is := event.Object.(*v1alpha1.Application)
		return is && a.Status.State.Final(), nil
	})
	w.Must(err)
	status := last.Object.(*v1alpha1.Application).Status
	harness.Equal(w, "state", status.State, v1alpha1.ApplicationKilled)
	harness.Equal(w, "clean-up", status.Cleanup.State, v1alpha1.CleanupSkipped)
	w.AwaitGone(namespace)
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
}

func TestDeletingAnAllocationDoesNotRunItsWorkAgain(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	w.Submit(app("a").Workers(2, spec("1", forever)))
	w.AwaitState("a", v1alpha1.ApplicationRunning)
	w.AwaitRunning("a", worker, 2)
	w.Must(w.Client.DeleteAllOf(w.Ctx, &v1alpha1.ContainerAllocation{}, client.InNamespace(w.Namespace)))
	harness.Equal(w, "reason", w.AwaitState("a", v1alpha1.ApplicationFailed).Status.Reason, v1alpha1.ReasonAllocationDeleted)
	ranOnce(w, "a", 2)
}
