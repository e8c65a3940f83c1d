package cluster

import (
	"errors"
	"fmt"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// peak returns the most pods that ever ran at once, by the nodes' own record.
func peak(w *harness.World) (most int) {
	running := 0
	for _, entry := range w.Nodes.Journal() {
		switch entry.Event {
		case kubelet.Started:
			running++
		case kubelet.Stopped:
			running--
		case kubelet.Refused:
			w.T.Errorf("node %s refused %s: %s", entry.Node, entry.Pod.Name, entry.Reason)
		}
		most = max(most, running)
	}
	return most
}

// ranOnce checks that each index started exactly once.
func ranOnce(w *harness.World, application string, count int) {
	w.T.Helper()
	starts, indexes := w.Journal(kubelet.Started, application, worker), sets.New[string]()
	for _, start := range starts {
		indexes.Insert(harness.Env(start.Pod, v1alpha1.EnvIndex))
	}
	harness.Equal(w, "starts", len(starts), count)
	harness.Equal(w, "distinct indexes", indexes.Len(), count)
}

func TestApplicationSucceedsWithinItsQueueLimit(t *testing.T) {
	w := harness.New(t)
	w.Node("a", "8")
	w.Queue("root.eng", harness.CPULimit("3"))
	w.Submit(app("etl").Queue("root.eng").Workers(9, spec("1", "sleep 0.3")))

	_, err := w.Kubectl(w.Ctx, "wait", "-n", w.Namespace, "--for=condition=Succeeded", "--timeout=60s", "bapp/etl")
	w.Must(err)
	done := w.AwaitState("etl", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "containers", done.Status.Containers, v1alpha1.ContainerCounts{Succeeded: 9})
	harness.Equal(w, "user", done.Status.User, "system:namespace:"+w.Namespace)
	if most := peak(w); most > 3 {
		t.Errorf("%d pods ran at once in a queue of 3 CPUs", most)
	}
	ranOnce(w, "etl", 9)
	w.AwaitUsed("root.eng", "0")
	w.AwaitAllocation("etl.workers", "complete", func(s *allocStatus) bool { return s.Indexes.Succeeded == "0-8" })
	harness.Await(w, w.Key("etl"), "free of finalizers", func(a *v1alpha1.Application) bool { return len(a.Finalizers) == 0 })
	harness.Equal(w, "pods kept for their logs", len(w.Pods("etl", worker)), 9)
}

func TestEndedApplicationGivesItsRoomBackWithoutBeingDeleted(t *testing.T) {
	unborn := spec("4", forever)
	unborn.ServiceAccountName = "missing"
	once := func(s *appSpec) { s.MaxAttempts = 1 }
	for name, first := range map[string]*harness.Builder{
		"succeeded":            app("a").Workers(4, spec("1", "true")),
		"failed":               app("a").Master(spec("4", "exit 3")).With(once),
		"master never created": app("a").Master(unborn),
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			w.Node("node", "16")
			w.Queue("root.q", harness.CPULimit("4"))
			w.Submit(first.Queue("root.q"))
			w.AwaitApp("a", "done or refused", func(s *appStatus) bool { return s.State.Final() || s.Reason == v1alpha1.ReasonPodRefused })
			w.Submit(app("b").Queue("root.q").Workers(1, spec("4", forever)))
			pod := w.AwaitRunning("b", worker, 1)[0]
			w.AwaitUsed("root.q", "4")
			w.Exit(pod, 0)
			w.AwaitUsed("root.q", "0")
		})
	}
}

func TestContainerIsRetriedUntilItsAttemptsAreUsedUp(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	asInAJob := spec("1", forever)
	asInAJob.RestartPolicy = corev1.RestartPolicyOnFailure // The node would restart it for ever.
	w.Submit(app("a").Workers(2, asInAJob).With(func(s *appSpec) { s.Requests[0].MaxAttempts = 2 }))
	pods := w.AwaitRunning("a", worker, 2)
	w.Exit(pods[0], 0)
	w.Exit(pods[1], 7)
	w.AwaitAllocation("a.workers", "retrying", func(s *allocStatus) bool { return len(s.Retries) == 1 && s.Retries[0].Indexes == "1" })
	w.Restart() // The failed pod and the status both record the failure, and it must count once.
	w.Exit(w.AwaitRunning("a", worker, 1)[0], 9)

	done := w.AwaitReason("a", v1alpha1.ReasonContainerFailed, "code 9")
	harness.Equal(w, "outcome", done.Status.Outcome, v1alpha1.ApplicationFailed)
	harness.Equal(w, "containers", done.Status.Containers, v1alpha1.ContainerCounts{Succeeded: 1, Failed: 1})
	harness.Equal(w, "starts", len(w.Journal(kubelet.Started, "a", worker)), 3)
}

func TestContainerThatCannotStartTimesOutAsItsOwnFailure(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	broken := spec("1", forever)
	broken.Containers[0].Image = kubelet.UnpullableImage
	w.Submit(app("a").Workers(1, broken).With(func(s *appSpec) { s.StartTimeoutSeconds, s.Requests[0].MaxAttempts = 6, 1 }))
	w.AwaitReason("a", v1alpha1.ReasonPodPending, "ErrImagePull")
	w.AwaitState("a", v1alpha1.ApplicationFailed)
}

func TestQueueThatIsMissingOrNoLeafIsNamed(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	w.Queue("root.eng.ml", v1alpha1.QueueSpec{})
	harness.Await(w, client.ObjectKey{Name: "root.eng.ml"}, "orphaned", func(q *v1alpha1.Queue) bool {
		return len(q.Status.Conditions) == 1 && q.Status.Conditions[0].Reason == string(v1alpha1.ReasonParentNotFound)
	})
	w.Queue("root.eng", v1alpha1.QueueSpec{})
	w.Submit(app("inner").Queue("root.eng").Workers(1, spec("1", "true")))
	w.Submit(app("early").Queue("root.later").Workers(1, spec("1", "true")))
	w.AwaitReason("inner", v1alpha1.ReasonQueueNotLeaf, "root.eng")
	w.AwaitReason("early", v1alpha1.ReasonQueueNotFound, "root.later")
	w.Queue("root.later", v1alpha1.QueueSpec{})
	w.AwaitState("early", v1alpha1.ApplicationSucceeded)
}

func TestForeignPodsTaintsAndPortsAreHonoured(t *testing.T) {
	w := harness.New(t)
	w.Node("full", "2")
	w.Node("open", "8")
	_, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: "tainted", Taints: []corev1.Taint{{Key: "k", Effect: corev1.TaintEffectNoSchedule}}})
	w.Must(err)
	foreign := harness.Pod("foreign", "", spec("2", forever))
	foreign.Spec.NodeName = "full"
	w.Create(foreign)
	harness.Await(w, w.Key("foreign"), "running", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })

	server := spec("1", forever)
	server.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8080}}
	w.Submit(app("a").Workers(2, server))
	w.AwaitWaiting("a", 1)
	harness.Equal(w, "node", w.AwaitRunning("a", worker, 1)[0].Spec.NodeName, "open")
	w.Exit(*foreign, 0)
	w.AwaitRunning("a", worker, 2)
	harness.Equal(w, "peak", peak(w), 2)
}

func TestPodThatBobbinCannotJudgeGoesToTheClusterSchedulerWithinQuota(t *testing.T) {
	w := harness.New(t)
	for i := range 3 {
		w.Node("n"+strconv.Itoa(i), "4")
	}
	w.Queue("root.q", harness.CPULimit("2"))
	w.Submit(app("a").Queue("root.q").Workers(3, harness.WritingInlineDisk(spec("1", forever))))
	w.AwaitReason("a", v1alpha1.ReasonQueueLimit, "root.q")
	pods := w.AwaitRunning("a", worker, 2)
	harness.Equal(w, "scheduler", pods[0].Spec.SchedulerName, corev1.DefaultSchedulerName)
	harness.Equal(w, "pods", len(w.Pods("a", worker)), 2)
	if pods[0].Spec.NodeName == pods[1].Spec.NodeName {
		t.Errorf("both pods are on %s", pods[0].Spec.NodeName)
	}
}

func TestDelegatedPodThatNoSchedulerTakesSaysSo(t *testing.T) {
	w := harness.New(t, "--delegate-scheduler-name=absent")
	w.Node("node", "4")
	w.Submit(app("a").Workers(2, harness.Delegated(spec("1", forever))))
	w.AwaitReason("a", v1alpha1.ReasonPodPending, "kube-scheduler")
}

func TestResourceQuotaRefusalBacksOffAndCountsNoFailure(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "8")
	w.Quota(corev1.ResourceRequestsCPU, "2")
	w.Submit(app("a").Workers(3, spec("1", forever)).With(func(s *appSpec) { s.Requests[0].MaxAttempts = 1 }))
	w.AwaitReason("a", v1alpha1.ReasonPodRefused, "exceeded quota")
	pods := w.AwaitRunning("a", worker, 2)
	w.Exit(pods[0], 0)
	w.Exit(pods[1], 0)
	w.AwaitApp("a", "at its last container", func(s *appStatus) bool { return s.Containers.Succeeded == 2 })
	w.Exit(w.AwaitRunning("a", worker, 1)[0], 0)
	w.AwaitState("a", v1alpha1.ApplicationSucceeded)
}

func TestPolicyThatDeniesPodsInMidRunOnlyPausesTheApplication(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "1")
	w.Submit(app("a").Workers(2, spec("1", forever)).With(noRetries))
	first := w.AwaitRunning("a", worker, 1)[0]
	w.Must(w.Apply(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  validations: [{expression: "request.namespace != '%[1]s'", message: closed for now}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, w.Namespace)))
	w.Eventually(func() error {
		probe := harness.Pod("probe", "", spec("1", forever))
		if probe.Namespace = w.Namespace; w.Client.Create(w.Ctx, probe, client.DryRunAll) == nil {
			return errors.New("the policy is not in force")
		}
		return nil
	})
	w.Exit(first, 0)
	w.AwaitReason("a", v1alpha1.ReasonPodRefused, "closed for now")
	_, err := w.Kubectl(w.Ctx, "delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", w.Namespace)
	w.Must(err)
	w.Exit(w.AwaitRunning("a", worker, 1)[0], 0)
	w.AwaitState("a", v1alpha1.ApplicationSucceeded)
}

func TestDeadlineKillsAndTimeToLiveDeletes(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	submitted := w.Submit(app("a").Workers(2, spec("1500m", forever)).With(func(s *appSpec) { s.ActiveDeadlineSeconds = 6 }))
	done := w.AwaitState("a", v1alpha1.ApplicationKilled)
	harness.Equal(w, "reason", done.Status.Reason, v1alpha1.ReasonDeadlineExceeded)

	var held float64
	for i, start := range w.Journal(kubelet.Started, "a", worker) {
		held += 1.5 * w.Journal(kubelet.Stopped, "a", worker)[i].Time.Sub(start.Time).Seconds()
	}
	// Pods give their times to the second.
	if used := done.Status.Usage.ResourceSeconds.Cpu().AsApproximateFloat64(); used < held-3 || used > held+9 {
		t.Errorf("the status says %v core-seconds, and the node %v", used, held)
	}
	w.Edit(submitted, func() { submitted.Spec.TTLSecondsAfterFinished = new(int32(1)) })
	w.AwaitGone(submitted)
}

func TestRecreatedApplicationInheritsNothing(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	first := w.Submit(app("a").Workers(2, spec("1", forever)))
	old := w.AwaitRunning("a", worker, 2)
	// It comes after the pods, and one that was on its way at the crash could land after its removal.
	harness.Await(w, w.Key("a"), "given its finalizer", func(a *v1alpha1.Application) bool { return len(a.Finalizers) > 0 })
	w.Crash()
	w.Edit(first, func() { first.Finalizers = nil })
	w.Must(w.Client.Delete(w.Ctx, first, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	w.AwaitGone(first)
	second := w.Submit(app("a").Workers(1, spec("1", forever)))
	w.Start()

	w.AwaitGone(&old[0])
	w.AwaitGone(&old[1])
	harness.Equal(w, "owner", w.AwaitRunning("a", worker, 1)[0].Labels[v1alpha1.LabelApplicationUID], string(second.UID))
}

func TestLongNamesMakeValidPods(t *testing.T) {
	w := harness.New(t)
	w.Node("node", "4")
	name := fmt.Sprintf("9.%061d", 1)
	w.Submit(app(name).Gang(2, spec("1", "true")).Cleanup(spec("1", "true")).With(func(s *appSpec) { s.Requests[0].Name = fmt.Sprintf("%063d", 2) }))
	harness.Equal(w, "clean-up", w.AwaitState(name, v1alpha1.ApplicationSucceeded).Status.Cleanup.State, v1alpha1.CleanupSucceeded)
}

func TestApplicationsOfOneSecondStartInTheOrderThatTheyCame(t *testing.T) {
	w := harness.New(t)
	want := []string{"e", "b", "f", "a", "d", "c"}
	for _, name := range want {
		w.Submit(app(name).Workers(1, spec("1", "true")))
	}
	for _, name := range want {
		w.AwaitWaiting(name, 0)
	}
	w.Node("only", "1")
	w.AwaitState("c", v1alpha1.ApplicationSucceeded)
	var got []string
	for _, entry := range w.Nodes.Journal() {
		if entry.Event == kubelet.Started {
			got = append(got, entry.Pod.Labels[v1alpha1.LabelApplication])
		}
	}
	harness.Equal(w, "order", fmt.Sprint(got), fmt.Sprint(want))
}
