//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/realnode"
)

// watchRunning returns a check that the application still has the very containers that run now.
func (u tenant) watchRunning(application string) (untouched func()) {
	containers := func() (running []string) {
		for _, pod := range u.pods(application) {
			if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
				running = append(running, pod.Name+" "+pod.Status.ContainerStatuses[0].ContainerID)
			}
		}
		return running
	}
	before := containers()
	if len(before) == 0 {
		u.Fatalf("%s has no running pod", application)
	}
	return func() {
		u.Helper()
		if diff := cmp.Diff(before, containers()); diff != "" {
			u.Errorf("running containers changed:\n%s", diff)
		}
	}
}

// operators waits for exactly two ready replicas, one of which holds the lease.
func operators(t *testing.T) (leader, standby corev1.Pod) {
	t.Helper()
	eventually(t, "a leader and a standby are ready", func() bool {
		replicas := pods(t, client.InNamespace(system), client.MatchingLabels{"app.kubernetes.io/component": "operator"})
		if len(replicas) != 2 || slices.ContainsFunc(replicas, func(pod corev1.Pod) bool {
			return pod.DeletionTimestamp != nil || len(pod.Status.ContainerStatuses) == 0 || !pod.Status.ContainerStatuses[0].Ready
		}) {
			return false
		}
		if leader, standby = replicas[0], replicas[1]; !holdsLease(t, leader) {
			leader, standby = standby, leader
		}
		return holdsLease(t, leader)
	})
	return leader, standby
}

func holdsLease(t *testing.T, pod corev1.Pod) bool {
	var lease coordinationv1.Lease
	must(t, client.IgnoreNotFound(cluster.Client.Get(t.Context(), client.ObjectKey{Namespace: system, Name: "bobbin"}, &lease)))
	return strings.HasPrefix(ptr.Deref(lease.Spec.HolderIdentity, ""), pod.Name+"_")
}

func testFailover(t *testing.T) {
	u := newTenant(t, "failover")
	u.apply("service.yaml")
	u.awaitRunning("service", 2)
	untouched := u.watchRunning("service")
	took := map[syscall.Signal]time.Duration{}
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		took[signal] = u.failOver(signal)
		t.Logf("the standby made a pod %s after the leader was %s", took[signal].Round(10*time.Millisecond), signal)
		untouched()
	}
	if took[syscall.SIGTERM] > took[syscall.SIGKILL]/2 {
		t.Error("the leader that stopped gracefully let its lease run out, and did not hand it back")
	}
	// The extender must have followed the lease.
	u.runDelegated()
}

// failOver returns the time from signalling the leader to the standby's first pod.
func (u tenant) failOver(signal syscall.Signal) time.Duration {
	t := u.T
	leader, standby := operators(t)
	kubectl(t, "cordon", realnode.Name)
	u.apply("probe.yaml")
	u.await("probe", "waits", func(s v1alpha1.ApplicationStatus) bool {
		return s.State == v1alpha1.ApplicationAccepted && s.Containers.Pending == 1
	})

	// A paused kubelet cannot restart the leader, which could then succeed itself.
	cluster.Kubelet.Pause()
	defer cluster.Kubelet.Resume()
	began := time.Now()
	must(t, cluster.Signal(t.Context(), leader.Status.ContainerStatuses[0], signal))
	eventually(t, "the leader has stopped", func() bool { return signal == syscall.SIGKILL || !holdsLease(t, leader) })
	kubectl(t, "uncordon", realnode.Name)
	eventually(t, "the standby schedules", func() bool {
		return slices.ContainsFunc(u.pods("probe"), func(pod corev1.Pod) bool { return pod.Spec.NodeName != "" })
	})
	took := time.Since(began)
	if !holdsLease(t, standby) {
		t.Errorf("the pod was made while %s did not hold the lease", standby.Name)
	}
	cluster.Kubelet.Resume()

	u.awaitEnd("probe", v1alpha1.ApplicationSucceeded)
	eventually(t, "the old leader has restarted", func() bool {
		_, restarted := operators(t)
		return restarted.Status.ContainerStatuses[0].RestartCount > leader.Status.ContainerStatuses[0].RestartCount
	})
	u.kubectl("delete", "bapp", "probe", "--cascade=foreground")
	return took
}

func testUpgrade(t *testing.T) {
	u := newTenant(t, "upgrade")
	u.apply("service.yaml")
	u.awaitRunning("service", 2)
	untouched := u.watchRunning("service")
	oldLeader, oldStandby := operators(t)

	// The webhook fails closed, so a moment without it would refuse a submission.
	done, refusals := make(chan struct{}), make(chan []string)
	go func() {
		var refused []string
		for {
			select {
			case <-done:
				refusals <- refused
				return
			case <-time.After(500 * time.Millisecond):
				dryRun := cluster.KubectlCommand(t.Context(), u.Identity, "create", "--dry-run=server", "--filename="+testdata("probe.yaml"))
				if out, err := dryRun.CombinedOutput(); err != nil {
					refused = append(refused, string(out))
				}
			}
		}
	}()
	defer func() {
		close(done)
		if refused := <-refusals; len(refused) > 0 {
			t.Errorf("submissions were refused during the upgrade: %q", refused)
		}
	}()
	runHelm(t, "upgrade", "bobbin", packagedChart(t), "--set=operator.logLevel=debug,delegate.extraArgs={--v=2}")
	if leader, _ := operators(t); leader.UID == oldLeader.UID || leader.UID == oldStandby.UID {
		t.Fatal("the upgrade did not replace the operator")
	}

	u.runDelegated()
	u.awaitRunning("service", 2)
	untouched()
}
