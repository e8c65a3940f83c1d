package serving_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// sparkPod returns a driver or an executor as Spark labels it.
func sparkPod(name, role, cpus string, labels ...string) *corev1.Pod {
	return adopted(name+"-"+role, spec(cpus, forever), append(labels, "spark-app-selector", "id-"+name, "spark-app-name", name, "spark-role", role)...)
}

func ownedBy[T client.Object](owner *corev1.Pod, object T) T {
	object.SetNamespace(owner.Namespace)
	object.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: owner.Name, UID: owner.UID, Controller: new(true)}})
	return object
}

// letPodsCreatePods gives the namespace's default service account the rights that a driver needs.
func (w *world) letPodsCreatePods() {
	w.grant("edit", rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: w.Namespace, Name: "default"})
}

func TestACleanupFollowsASparkJobInItsDriversRoom(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "3")
	w.declare("root.default", "{maxMasterShare: 100%}")
	w.Create(annotated(sparkPod("pi", "driver", "1"), v1alpha1.AnnotationCleanup, "tidy"))
	if why := w.awaitPod("pi-driver", string(v1alpha1.ReasonPodRefused)).Status.Conditions[0].Message; !strings.Contains(why, "PodTemplate tidy") {
		t.Errorf("the driver says: %s", why)
	}
	template := spec("2", forever)
	template.RestartPolicy = ""
	w.Must(w.tenant("alice").Create(w.Ctx, w.in(&corev1.PodTemplate{ObjectMeta: metav1.ObjectMeta{Name: "tidy"}, Template: corev1.PodTemplateSpec{Spec: template}})))
	driver := w.awaitPod("pi-driver", "Running")
	w.Create(ownedBy(driver, sparkPod("pi", "executor", "1")))
	executor, record := w.awaitPod("pi-executor", "Running"), w.AwaitRecordIn("pi", running, "")
	w.Create(adopted("rival", spec("2", forever)))
	w.AwaitUsed(v1alpha1.DefaultQueue, "3")

	t.Log("The driver fails while Bobbin is down. Its executor is stopped, and the clean-up takes its room before the rival.")
	w.Crash()
	w.Exit(*driver, 1)
	w.start()
	cleanup := w.AwaitRunning(record.Name, v1alpha1.RoleCleanup, 1)[0]
	w.AwaitGone(executor)
	harness.Equal(w.World, "outcome", harness.Env(&cleanup, v1alpha1.EnvOutcome), "Failed")
	harness.Equal(w.World, "rival", w.awaitPod("rival", corev1.PodReasonUnschedulable).Spec.NodeName, "")

	w.restart()
	w.Exit(cleanup, 0)
	record = w.AwaitRecordIn("pi", failed, v1alpha1.ReasonMasterFailed)
	harness.Equal(w.World, "clean-up", record.Status.Cleanup.State, v1alpha1.CleanupSucceeded)
	w.awaitPod("rival", "Running")
	harness.Await(w.World, w.Key(record.Name), "let go", func(app *v1alpha1.Application) bool { return len(app.Finalizers) == 0 })
	harness.Equal(w.World, "clean-ups", len(w.Journal(kubelet.Started, record.Name, v1alpha1.RoleCleanup)), 1)
	harness.Equal(w.World, "clean-up pods kept for their logs", len(w.Pods(record.Name, v1alpha1.RoleCleanup)), 1)
}

func TestAPreemptedDriverLeavesATraceAndIsNoFailure(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "1")
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 0}}")
	w.declare("root.default", "{capacity: 0%}")
	w.declare("root.owner", "{capacity: 100%}")
	w.Create(sparkPod("pi", "driver", "1"))
	w.AwaitRecordIn("pi", running, "")
	w.Submit(oneWorker("owner").Queue("root.owner"))
	record := w.AwaitRecordIn("pi", killed, v1alpha1.ReasonPreempted)
	harness.Equal(w.World, "timeline", timelineOf(record), "Started Preempted Ended:Preempted")
	w.Eventually(func() error {
		var events corev1.EventList
		w.Must(w.Client.List(w.Ctx, &events, client.InNamespace(w.Namespace), client.MatchingFields{"involvedObject.name": record.Name, "reason": "Preempted"}))
		if len(events.Items) == 0 || !strings.Contains(events.Items[0].Message, "root.owner") {
			return fmt.Errorf("the events are %v", events.Items)
		}
		return nil
	})
}

func TestExecutorsRunInThePartitionThatTheyName(t *testing.T) {
	w := newWorld(t)
	w.Node("cpu", "4")
	w.ZonedNode("gpu", "4", "gpu")
	w.declare("root", "{cluster: {partitions: [{name: gpu, nodeSelector: {topology.kubernetes.io/zone: gpu}}]}}")
	w.declare("root.one", "{maxRunningApplications: 1}")
	w.declare("root.two", "{}")
	w.letPodsCreatePods()
	w.Create(sparkPod("pi", "driver", "1", v1alpha1.LabelQueue, "root.one"))
	driver := w.awaitPod("pi-driver", "Running")
	w.Must(w.inside(driver).Create(w.Ctx, ownedBy(driver, sparkPod("pi", "executor", "2", v1alpha1.LabelPartition, "gpu"))))
	harness.Equal(w.World, "nodes", driver.Spec.NodeName+" "+w.awaitPod("pi-executor", "Running").Spec.NodeName, "cpu gpu")

	w.restart()
	record := w.AwaitRecord("pi", "using both", func(s *v1alpha1.ApplicationStatus) bool {
		return s.Used.Cpu().Value() == 3 && s.Containers.Running == 1
	})
	harness.Equal(w.World, "applications", w.AwaitUsed("root.one", "3").Status.RunningApplications, 1)
	w.Edit(record, func() { record.Spec.Queue = "root.two" })
	w.AwaitUsed("root.two", "3")
	w.Exit(*driver, 0)
	w.AwaitRecordIn("pi", succeeded, v1alpha1.ReasonCompleted)
	w.AwaitUsed("root.two", "0")
}

func TestPodsThatAMasterCreatesBelongToItsApplication(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "16")
	w.declare("root.etl", "{maxRunningApplications: 1}")
	w.letPodsCreatePods()
	w.Must(w.tenant("alice").Create(w.Ctx, w.in(app("wrapped").Queue("root.etl").Master(spec("1", forever)).Build())))
	submit := func(attempt int) (first *corev1.Pod, executor *corev1.Pod) {
		first = &w.AwaitRunning("wrapped", master, 1)[0]
		name := fmt.Sprint("try", attempt)
		w.Must(w.inside(first).Create(w.Ctx, w.in(sparkPod(name, "driver", "1"))))
		driver := w.awaitPod(name+"-driver", "Running")
		w.Must(w.inside(driver).Create(w.Ctx, ownedBy(driver, sparkPod(name, "executor", "2"))))
		executor = w.awaitPod(name+"-executor", "Running")
		w.awaitUsers("root.etl", "alice=4")
		return first, executor
	}
	first, executor := submit(1)
	w.AwaitApp("wrapped", "counting the executor", func(s *v1alpha1.ApplicationStatus) bool { return s.Containers.Running == 1 })

	t.Log("A pod that names another queue is an application of its own.")
	w.Must(w.inside(first).Create(w.Ctx, w.in(adopted("apart", spec("1", forever), v1alpha1.LabelQueue, v1alpha1.DefaultQueue))))
	w.awaitUsers(v1alpha1.DefaultQueue, "alice=1")

	t.Log("The master's failure ends them, and the next attempt makes its own.")
	w.restart()
	w.Exit(*first, 1)
	w.AwaitGone(executor)
	second, _ := submit(2)

	t.Log("So it goes for the pods of a StatefulSet that the master owns, as under Spark's other allocator.")
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "set"}}
	set.Spec.Selector, set.Spec.Template = templateOf(sparkPod("set", "executor", "2"))
	w.Must(w.inside(second).Create(w.Ctx, ownedBy(second, set)))
	w.awaitUsers("root.etl", "alice=6")
	w.Exit(*second, 0)
	w.AwaitState("wrapped", succeeded)
	w.awaitPod("set-0", string(v1alpha1.ReasonStaleAttempt))
	w.AwaitUsed("root.etl", "0")
	harness.Equal(w.World, "other Applications", len(w.Records("try1"))+len(w.Records("try2"))+len(w.Records("set")), 0)
	w.awaitPod("apart", "Running")
}

func TestExecutorsInADriversStatefulSetAreItsOwn(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.etl", "{}")
	w.letPodsCreatePods()
	w.Must(w.tenant("alice").Create(w.Ctx, w.in(sparkPod("pi", "driver", "1", v1alpha1.LabelQueue, "root.etl"))))
	driver, set := w.awaitPod("pi-driver", "Running"), &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "set"}}
	set.Spec.Selector, set.Spec.Template = templateOf(sparkPod("pi", "executor", "2"))
	w.Must(w.inside(driver).Create(w.Ctx, ownedBy(driver, set)))
	w.awaitUsers("root.etl", "alice=3")
	w.Exit(*driver, 0)
	w.AwaitRecordIn("pi", succeeded, v1alpha1.ReasonCompleted)
}

func TestADriverMayReuseTheIDOfAKilledJob(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.Create(sparkPod("pi", "driver", "1"))
	driver, record := w.awaitPod("pi-driver", "Running"), w.AwaitRecordIn("pi", running, "")
	w.Must(w.patch(w.Client, record, kill))
	record = w.AwaitRecordIn("pi", killed, v1alpha1.ReasonKilled)
	w.AwaitGone(driver)

	time.Sleep(time.Until(record.Status.FinishTime.Add(time.Second))) // Times are whole seconds.
	w.Create(sparkPod("pi", "driver", "1"))
	w.Create(ownedBy(w.awaitPod("pi-driver", "Running"), sparkPod("pi", "executor", "1")))
	w.awaitPod("pi-executor", "Running")
	w.restart()
	w.AwaitRecord("pi", "running again", func(s *v1alpha1.ApplicationStatus) bool { return s.State == running && s.Containers.Running == 1 })
}

func TestADriversEndLeavesOthersWithItsLabelAlone(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.default", "{maxMasterShare: 100%}")
	drivers := map[string]*corev1.Pod{}
	for _, name := range []string{"early", "late"} {
		w.Create(sparkPod(name, "driver", "1", v1alpha1.LabelApplication, "etl"))
		drivers[name] = w.awaitPod(name+"-driver", "Running")
	}
	w.Exit(*drivers["late"], 1)
	w.Create(ownedBy(drivers["early"], sparkPod("early", "executor", "1", v1alpha1.LabelApplication, "etl")))
	w.AwaitRecord("etl", "going on", func(s *v1alpha1.ApplicationStatus) bool { return s.State == running && s.Containers.Running == 1 })
	w.Exit(*drivers["early"], 0)
	w.AwaitRecordIn("etl", failed, v1alpha1.ReasonMasterFailed)
}
