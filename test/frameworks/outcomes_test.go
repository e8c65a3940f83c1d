//go:build frameworks

package frameworks_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestAJobSetsOutcomeIsItsOwn(t *testing.T) {
	w := newWorld(t, sandbox.JobSet)
	w.addNodes("a", "b", "c", "d")
	w.submit("jobset")
	members := w.await(size, 0)
	w.AwaitRecordIn("train", v1alpha1.ApplicationRunning, "")
	w.Crash()
	for _, member := range members {
		w.Exit(member, 0)
	}
	w.restart()
	record := w.AwaitRecordIn("train", v1alpha1.ApplicationSucceeded, v1alpha1.ReasonCompleted)
	harness.Equal(w.World, "successes", record.Status.Containers.Succeeded, size)
}

func TestAnMPIJobEndsWithItsLauncher(t *testing.T) {
	w := newWorld(t, sandbox.MPIOperator)
	w.addNodes("a", "b", "c", "d")
	w.submit("mpi")
	for _, member := range w.await(size, 0) {
		if member.Labels["training.kubeflow.org/job-role"] == "launcher" {
			w.Exit(member, 0)
		}
	}
	w.AwaitRecord("train", "a success", func(s *v1alpha1.ApplicationStatus) bool { return s.Outcome == v1alpha1.ApplicationSucceeded })
}

func TestKubernetesOwnPodGroupIsAGang(t *testing.T) {
	w := newWorld(t)
	w.addNodes("a", "b")
	w.Must(w.Apply("{apiVersion: scheduling.k8s.io/v1beta1, kind: PodGroup, metadata: {name: train}, spec: {schedulingPolicy: {gang: {minCount: 3}}}}"))
	for i := range 3 {
		member := harness.Pod(fmt.Sprint("member-", i), v1alpha1.SchedulerName, harness.Spec("1", harness.Forever))
		member.Labels, member.Spec.SchedulingGroup = map[string]string{"member": ""}, &corev1.PodSchedulingGroup{PodGroupName: new("train")}
		w.Create(member)
	}
	w.await(0, 3)
	w.restart()
	w.addNodes("c")
	harness.Equal(w.World, "scheduler", w.await(3, 0)[0].Spec.SchedulerName, v1alpha1.SchedulerName)
}
