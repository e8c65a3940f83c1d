//go:build frameworks

package frameworks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestRanksShareRacks(t *testing.T) {
	for _, work := range []struct {
		workload
		racks string
	}{
		{workload{file: "jobset-racks", framework: sandbox.JobSet}, "bbcc"},
		{workload{file: "lws-racks", framework: sandbox.LeaderWorkerSet}, "eeee"},
		{workload{file: "lws-leader-ready-racks", framework: sandbox.LeaderWorkerSet}, "eeee"},
	} {
		t.Run(work.file, func(t *testing.T) {
			w := newWorld(t, work.framework)
			w.declare("root", "{cluster: {topology: [block, rack]}}")
			// Block x is the tighter one, and only rack e holds four.
			for _, rack := range []struct {
				block, name string
				nodes       int
			}{{"x", "a", 1}, {"x", "b", 3}, {"x", "c", 3}, {"y", "d", 3}, {"y", "e", 5}} {
				for i := range rack.nodes {
					labels := map[string]string{"block": rack.block, "rack": rack.name}
					_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: fmt.Sprint(rack.name, i), Labels: labels, Allocatable: kubelet.Resources("1", "64Gi")})
					w.Must(err)
				}
			}
			w.restart()
			w.submit(work.file)
			placed := func() (pods []corev1.Pod, racks string) {
				pods = w.await(size, 0)
				slices.SortFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
				for _, p := range pods {
					racks += p.Spec.NodeName[:1]
				}
				return pods, racks
			}
			pods, racks := placed()
			harness.Equal(w.World, "the racks by rank", racks, work.racks)
			if !slices.IsSortedFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Spec.NodeName, b.Spec.NodeName) }) {
				t.Errorf("the ranks are not in the order of their nodes")
			}

			w.restart()
			w.Must(w.Client.Delete(w.Ctx, &pods[size-1]))
			w.AwaitGone(&pods[size-1])
			_, racks = placed()
			harness.Equal(w.World, "the racks once a member is replaced", racks, work.racks)
		})
	}
}
