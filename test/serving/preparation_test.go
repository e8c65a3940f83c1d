package serving_test

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// awaitSelectedNode waits until a claim's volume has been asked for on a node, and returns that.
func (w *world) awaitSelectedNode(claim string) string {
	w.T.Helper()
	return harness.Await(w.World, w.Key(claim), "given a node", func(c *corev1.PersistentVolumeClaim) bool {
		return c.Annotations[volumehelper.AnnSelectedNode] != ""
	}).Annotations[volumehelper.AnnSelectedNode]
}

func TestAClaimThatCannotBeProvisionedOnOneNodeMovesToAnother(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("4", "a", "b")
		w.Provisioner.Hold(true)
		w.FirstUseClass("on-node", corev1.LabelHostname)
		w.ClaimOf("data", "on-node", corev1.ReadWriteOnce)
		w.submit(work{name: "etl", count: 1, spec: harness.Mounting("data", spec("1", forever))})
		failing := w.awaitSelectedNode("data")
		w.awaitWait("etl", v1alpha1.ReasonPodPending, "waits for claim data to be bound")

		w.Provisioner.FailOn(corev1.LabelHostname, failing)
		w.Provisioner.Hold(false)
		if node := nodesOf(w.AwaitRunning("etl", worker, 1)); node == failing {
			w.T.Errorf("the pod runs on %s, where it has no volume", node)
		}
		harness.Equal(w.World, "failures to provision", len(w.Provisioner.Failures()), 1)
	})
}

func TestARestartWhileClaimsArePreparedLosesNothing(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.GPUNode("a", "3", 2)
		w.GPUNode("b", "3", 2)
		w.GPUClass("")
		w.GPUTemplate("gpu", 1)
		w.Provisioner.Hold(true)
		w.FirstUseClass("on-node", corev1.LabelHostname)
		w.ClaimOf("data", "on-node", corev1.ReadWriteOnce)
		w.submit(work{name: "etl", count: 1, spec: harness.Mounting("data", spec("1", forever))})
		selected := w.awaitSelectedNode("data")
		w.submit(work{name: "train", count: 4, gang: true, spec: harness.WithDeviceTemplate("gpu", harness.WithEphemeral("on-node", spec("1", forever)))})
		w.awaitAllocatedClaims(4)
		for _, pod := range w.Pods("train", worker) {
			w.awaitSelectedNode(pod.Name + "-scratch")
		}

		w.Crash()
		w.start()
		w.Provisioner.Hold(false)
		harness.Equal(w.World, "node", nodesOf(w.AwaitRunning("etl", worker, 1)), selected)
		w.AwaitRunning("train", worker, 4)
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "a a b b")
		w.AwaitUsed(v1alpha1.DefaultQueue, "5")
	})
}

func TestAPodsDeviceMovesWithItWhenItsVolumeCannotBeProvisioned(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.gpuNodes("a", "b")
		w.Provisioner.Hold(true)
		w.FirstUseClass("on-node", corev1.LabelHostname)
		w.ClaimOf("data", "on-node", corev1.ReadWriteOnce)
		w.submit(work{name: "train", count: 1, spec: harness.Mounting("data", withOwnGPU())})
		failing := w.awaitSelectedNode("data")
		w.awaitAllocatedClaims(1)

		w.Provisioner.FailOn(corev1.LabelHostname, failing)
		w.Provisioner.Hold(false)
		if node := nodesOf(w.AwaitRunning("train", worker, 1)); node == failing {
			w.T.Errorf("the pod runs on %s, where it has no volume", node)
		}
		w.awaitAllocatedClaims(1)
	})
}

func TestAGangMovesWholeFromAZoneThatCannotProvisionItsVolumes(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.zone("east", "east-1", "east-2")
		w.zone("west", "west-1", "west-2")
		w.Provisioner.FailOn(corev1.LabelTopologyZone, "east")
		w.FirstUseClass("zonal", corev1.LabelTopologyZone)
		w.run(work{name: "train", count: 2, gang: true, spec: inZoneOf("train", harness.WithEphemeral("zonal", spec("2", forever)))})
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "west-1 west-2")
		harness.Equal(w.World, "the failing zone was tried", len(w.Provisioner.Failures()) > 0, true)
	})
}

func TestNoMemberOfAGangStartsWhileAnothersVolumeCannotBeProvisioned(t *testing.T) {
	// Either the first member or the last is left with the volume that was made.
	for bad, good := range map[string]string{"a": "b", "b": "a"} {
		t.Run("on node "+bad, func(t *testing.T) {
			asApplicationsAndJobs(t, func(w *workWorld) {
				w.nodes("2", "a", "b")
				w.Provisioner.FailOn(corev1.LabelHostname, bad)
				w.FirstUseClass("on-node", corev1.LabelHostname)
				w.submit(work{name: "train", count: 2, gang: true, spec: harness.WithEphemeral("on-node", spec("2", forever))})
				w.Eventually(func() error {
					if len(w.Provisioner.Failures()) < 2 {
						return errors.New("the bad node has not been tried twice")
					}
					return nil
				})
				harness.Equal(w.World, "early starts", w.journalled(kubelet.Started, "train"), "")

				w.Node("c", "2")
				w.AwaitRunning("train", worker, 2)
				harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), good+" c")
			})
		})
	}
}

func TestAClaimMovesOnWhenTheNodeThatIsHeldForItGoes(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		doomed := w.Node("doomed", "4")
		w.Provisioner.Hold(true)
		w.FirstUseClass("on-node", corev1.LabelHostname)
		w.ClaimOf("data", "on-node", corev1.ReadWriteOnce)
		w.submit(work{name: "etl", count: 1, spec: harness.Mounting("data", spec("1", forever))})
		w.awaitSelectedNode("data")

		w.Node("other", "4")
		w.Must(doomed.Vanish(w.Ctx))
		w.Provisioner.Hold(false)
		harness.Equal(w.World, "node", nodesOf(w.AwaitRunning("etl", worker, 1)), "other")
	})
}
