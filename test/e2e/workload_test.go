//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/realnode"
)

func testExampleMaster(t *testing.T) {
	u := newTenant(t, "example")
	kubectl(t, "create", "rolebinding", "master", "--namespace="+u.namespace, "--clusterrole=bobbin-master", "--serviceaccount="+u.namespace+":default")
	u.apply("wordcount.yaml")
	status := u.await("wordcount", "ends", func(s v1alpha1.ApplicationStatus) bool { return s.State.Final() })
	if status.State != v1alpha1.ApplicationSucceeded || len(status.Attempts) != 2 {
		t.Fatalf("want success in the second attempt, got %+v", status)
	}
	log := u.kubectl("logs", status.Attempts[1].Pod)
	t.Logf("master:\n%sclean-up:\n%s", log, u.cleanupLog(status))
	if !strings.Contains(log, "Took over the map wave") || !strings.Contains(log, "The commonest") {
		t.Error("the second master did not take over and finish")
	}
	if left, err := os.ReadDir("/run/wordcount"); err != nil || len(left) > 0 {
		t.Errorf("the clean-up left %v, %v", left, err)
	}
}

// The master takes most of the node, so the kubelet admits the clean-up only in its place.
func testKill(t *testing.T) {
	u := newTenant(t, "kill")
	u.apply("service.yaml")
	u.awaitRunning("service", 2)
	cli(t, u.Identity, "kill", "service")
	if log := u.cleanupLog(u.awaitEnd("service", v1alpha1.ApplicationKilled)); log != "after Killed\n" {
		t.Errorf("clean-up printed %q", log)
	}
	for _, pod := range u.pods("service") {
		if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
			t.Errorf("pod %s is still %s", pod.Name, pod.Status.Phase)
		}
	}
}

func testPreemption(t *testing.T) {
	kubectl(t, "apply", "--filename="+testdata("queues.yaml"))
	t.Cleanup(func() { kubectl(t, "delete", "--filename="+testdata("queues.yaml")) })
	u := newTenant(t, "preemption")
	u.apply("borrower.yaml")
	u.awaitRunning("borrower", 3)
	before := u.pods("borrower")

	u.apply("owner.yaml")
	u.awaitEnd("owner", v1alpha1.ApplicationSucceeded)
	// Its containers may not fail even once, so the victim's return shows that preemption is no failure.
	u.awaitRunning("borrower", 3)
	after := u.pods("borrower")
	victims := slices.DeleteFunc(before, func(old corev1.Pod) bool {
		return slices.ContainsFunc(after, func(pod corev1.Pod) bool { return pod.UID == old.UID && pod.Status.Phase == corev1.PodRunning })
	})
	if len(victims) != 1 {
		t.Errorf("%d pods were preempted, want 1", len(victims))
	}
}

// A static pod whose namespace does not exist gets no mirror pod, so only the kubelet knows of its room.
func testOutOfCPU(t *testing.T) {
	u := newTenant(t, "refusal")
	manifest := filepath.Join(realnode.StaticPodDir, "hidden.yaml")
	hidden, err := os.ReadFile(testdata("hidden.yaml"))
	must(t, err)
	must(t, os.WriteFile(manifest, hidden, 0o600))
	defer os.Remove(manifest)
	eventually(t, "the static pod runs", func() bool {
		logs, _ := filepath.Glob("/var/log/containers/hidden-*.log")
		return len(logs) > 0
	})

	u.apply("refused.yaml")
	eventually(t, "the kubelet has refused more pods than may fail", func() bool {
		return strings.Count(u.kubectl("get", "events", "--field-selector=reason=OutOfcpu", "--output=name"), "\n") >= 2
	})
	t.Log(u.kubectl("get", "bapp", "--output=wide"))
	must(t, os.Remove(manifest))
	if counts := u.awaitEnd("refused", v1alpha1.ApplicationSucceeded).Containers; counts != (v1alpha1.ContainerCounts{Succeeded: 1}) {
		t.Errorf("containers are %+v, want one success", counts)
	}
}

func testContainerFaults(t *testing.T) {
	u := newTenant(t, "faults")
	u.apply("faults.yaml")
	for name, cause := range map[string]string{
		"no-image":   "ErrImageNeverPull",
		"no-secret":  `secret "absent" not found`,
		"no-program": "executable file not found",
		"no-memory":  "code 137",
	} {
		if message := u.awaitEnd(name, v1alpha1.ApplicationFailed).Message; !strings.Contains(message, cause) {
			t.Errorf("%s failed with %q, want %q in it", name, message, cause)
		}
	}
}

func testPlacement(t *testing.T) {
	u := newTenant(t, "placement")
	u.apply("gang.yaml")
	u.apply("jobs.yaml")
	u.awaitEnd("gang", v1alpha1.ApplicationSucceeded)
	u.kubectl("wait", "jobs", "--all", "--for=condition=Complete", "--timeout="+patience.String())
	for _, selector := range []string{v1alpha1.LabelApplication + "=gang", "job-name=plain", "job-name=spread"} {
		u.expectScheduler(selector, v1alpha1.SchedulerName)
	}
	u.runDelegated()
}

// runDelegated runs an application that needs both the delegate and the extender.
func (u tenant) runDelegated() {
	u.Helper()
	u.apply("delegated.yaml")
	u.awaitEnd("delegated", v1alpha1.ApplicationSucceeded)
	u.expectScheduler(v1alpha1.LabelApplication+"=delegated", v1alpha1.DelegateSchedulerName)
}

func (u tenant) expectScheduler(selector, want string) {
	u.Helper()
	got := strings.Fields(u.kubectl("get", "pods", "--selector="+selector, "--output=jsonpath={.items[*].spec.schedulerName}"))
	if got = slices.Compact(got); !slices.Equal(got, []string{want}) {
		u.Errorf("pods with %s were placed by %q, want %q", selector, got, want)
	}
}
