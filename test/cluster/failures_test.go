package cluster

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestPodThatTheKubeletCallsInvalidFailsAlone(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4")
	unsafe := spec("1", "true")
	unsafe.SecurityContext = &corev1.PodSecurityContext{Sysctls: []corev1.Sysctl{{Name: "net.core.somaxconn", Value: "1024"}}}
	w.Submit(app("bad").Workers(1, unsafe).Cleanup(spec("1", "true")))
	w.Submit(app("good").Workers(8, spec("1", "true")))

	w.AwaitState("good", v1alpha1.ApplicationSucceeded)
	w.AwaitReason("bad", v1alpha1.ReasonContainerFailed, "SysctlForbidden", "net.core.somaxconn")
	harness.Equal(w, "tries", len(w.Journal(kubelet.Refused, "bad", worker)), 3)
}

func TestPodThatEveryNodeRejectsPausesNoNode(t *testing.T) {
	w := harness.New(t)
	node := w.Node("only", "4")
	node.RefuseNext(3, "TopologyAffinityError")
	w.Submit(app("large").Workers(1, spec("2", "true")).With(noRetries))
	w.AwaitReason("large", v1alpha1.ReasonBackOff, "has refused container 0")
	w.AwaitState("large", v1alpha1.ApplicationSucceeded)
}

// badNodeAmong adds nodes of which the one that Bobbin packs first fails every container.
func badNodeAmong(w *harness.World, good int, cpus string) {
	w.Node("bad", cpus).FailContainers(true)
	for i := range good {
		w.Node(fmt.Sprint("good-", i), cpus)
	}
}

func TestRetriesAvoidTheNodeThatFailsEverything(t *testing.T) {
	w := harness.New(t)
	badNodeAmong(w, 9, "2")
	w.Submit(app("many").Workers(100, spec("1", "sleep 1")))
	done := w.AwaitState("many", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "succeeded", done.Status.Containers.Succeeded, 100)
}

func TestAttemptsOfAGangAvoidWhereTheyFailedAcrossARestart(t *testing.T) {
	w := harness.New(t)
	for i := range 3 {
		w.Node(fmt.Sprint("n", i), "2")
	}
	w.Submit(app("gang").Gang(2, spec("1", forever)).With(func(s *appSpec) {
		s.MaxAttempts, s.Requests[0].OnFailure = 3, v1alpha1.RestartApplication
	}))
	used := sets.New[string]()
	for attempt := range int32(3) {
		w.AwaitApp("gang", "running", func(s *appStatus) bool { return s.Attempt == attempt+1 && s.Containers.Running == 2 })
		member := w.AwaitRunning("gang", worker, 2)[0]
		used.Insert(member.Spec.NodeName)
		w.Exit(member, 1)
		w.Restart()
	}
	harness.Equal(w, "nodes tried", used.Len(), 3)
}

func TestJobsNextPodAvoidsWhereTheLastFailed(t *testing.T) {
	w := harness.New(t)
	badNodeAmong(w, 1, "2")
	once := job("once", 1, spec("1", "true"))
	once.Spec.BackoffLimit = new(int32(1))
	w.Create(once)
	done := awaitJobEnd(w, "once")
	harness.Equal(w, "failed", done.Status.Failed, 1)
	harness.Equal(w, "succeeded", done.Status.Succeeded, 1)
}

func TestNodeWhereManyApplicationsFailIsSetAside(t *testing.T) {
	w := harness.New(t)
	badNodeAmong(w, 2, "2")
	for _, name := range []string{"a", "b", "c"} {
		w.Submit(app(name).Workers(1, spec("1", "true")))
		w.AwaitState(name, v1alpha1.ApplicationSucceeded)
	}
	harness.Await(w, client.ObjectKey{Name: "bad"}, "set aside", func(n *corev1.Node) bool {
		return slices.ContainsFunc(n.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == v1alpha1.NodeConditionSetAside })
	})

	w.Restart()
	w.Submit(app("later").Workers(5, spec("1", forever)).With(noRetries))
	w.AwaitRunning("later", worker, 4)
	w.AwaitReason("later", v1alpha1.ReasonBackOff, "Node bad", "set aside")
}

func TestGangMayInitializeForLongerThanTheGangTimeout(t *testing.T) {
	w := harness.New(t, "--gang-timeout=3s")
	w.Node("only", "4")
	slow := spec("1", "true")
	slow.InitContainers = spec("1", forever).Containers
	slow.InitContainers[0].Name = "download"
	w.Submit(app("gang").Gang(2, slow))
	w.Eventually(func() error {
		if pods := w.Pods("gang", worker); len(pods) < 2 || pods[0].Status.StartTime == nil || pods[1].Status.StartTime == nil {
			return fmt.Errorf("the members do not initialize: %d pods", len(pods))
		}
		return nil
	})
	outlastGangTimeout(w)
	for _, member := range w.Pods("gang", worker) {
		w.Must(w.Nodes.Exit(w.Ctx, &member, 0))
	}
	w.AwaitState("gang", v1alpha1.ApplicationSucceeded)
	harness.Equal(w, "exits", len(w.AwaitAllocation("gang.workers", "stored", func(*allocStatus) bool { return true }).Status.RecentExits), 0)
}

func TestGangWhoseImageCannotBePulledFails(t *testing.T) {
	w := harness.New(t, "--gang-timeout=2s")
	w.Node("only", "4")
	missing := spec("1", "true")
	missing.Containers[0].Image = kubelet.UnpullableImage
	w.Submit(app("gang").Gang(2, missing).With(noRetries).With(func(s *appSpec) { s.StartTimeoutSeconds = 8 }))
	w.AwaitReason("gang", v1alpha1.ReasonPodPending, kubelet.UnpullableImage)
	w.AwaitReason("gang", v1alpha1.ReasonContainerFailed, "did not start within 8s", kubelet.UnpullableImage)
}

func TestTerminationMessageIsStoredAsPlainText(t *testing.T) {
	w := harness.New(t)
	w.Node("only", "4").IgnorePods(true)
	w.Submit(app("loud").Workers(1, spec("1", "false")).With(noRetries))
	pod := awaitPod(w, "loud")
	pod.Status.Phase = corev1.PodFailed
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "main", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: 1, StartedAt: metav1.Now(), FinishedAt: metav1.Now(), Message: "out of \x1b[31mdisk\x1b[0m\r\n\x1b]0;title\a\u202e",
	}}}}
	w.Must(w.Client.Status().Update(w.Ctx, &pod))

	failed := w.AwaitState("loud", v1alpha1.ApplicationFailed)
	exits := w.AwaitAllocation("loud.workers", "failed", func(s *allocStatus) bool { return s.Failed == 1 }).Status.RecentExits
	for _, message := range []string{failed.Status.Message, failed.Status.Attempts[0].Message, exits[0].Message} {
		if !strings.Contains(message, "out of disk") || strings.ContainsFunc(message, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("the stored message is %q", message)
		}
	}
}

func awaitPod(w *harness.World, application string) (pod corev1.Pod) {
	w.T.Helper()
	w.Eventually(func() error {
		pods := w.Pods(application, worker)
		if len(pods) == 0 {
			return fmt.Errorf("%s has no pod", application)
		}
		pod = pods[0]
		return nil
	})
	return pod
}

// outlastGangTimeout returns once a gang that is submitted now has been rolled back, and so the timeout of any older gang has passed.
func outlastGangTimeout(w *harness.World) {
	w.T.Helper()
	node, err := w.Nodes.Add(w.Ctx, kubelet.NodeSpec{Name: "clock", Taints: []corev1.Taint{{Key: "clock", Effect: corev1.TaintEffectNoSchedule}}})
	w.Must(err)
	node.IgnorePods(true)
	member := spec("1", forever)
	member.NodeSelector, member.Tolerations = map[string]string{corev1.LabelHostname: "clock"}, []corev1.Toleration{{Key: "clock", Operator: corev1.TolerationOpExists}}
	w.Submit(app("clock").Gang(2, member))
	w.AwaitAllocation("clock.workers", "rolled back", func(s *allocStatus) bool { return len(s.RecentExits) > 0 })
}
