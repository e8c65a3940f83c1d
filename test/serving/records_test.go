package serving_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

const (
	accepted  = v1alpha1.ApplicationAccepted
	running   = v1alpha1.ApplicationRunning
	succeeded = v1alpha1.ApplicationSucceeded
	failed    = v1alpha1.ApplicationFailed
	killed    = v1alpha1.ApplicationKilled
)

func timelineOf(record *v1alpha1.Application) string {
	var events []string
	for _, event := range record.Status.Workload.Timeline {
		events = append(events, strings.TrimSuffix(string(event.Type)+":"+string(event.Reason), ":"))
	}
	return strings.Join(events, " ")
}

func TestAJobsApplicationFollowsItsLifeAndOutlivesIt(t *testing.T) {
	w := newWorld(t)
	w.FirstUseClass("scratch", corev1.LabelHostname)
	job := harness.Job(adopted("etl", harness.WithEphemeral("scratch", spec("1", forever)), "team", "a", "app.kubernetes.io/instance", "etl"), 1)
	w.Must(w.tenant("alice").Create(w.Ctx, w.in(job)))
	w.Node("tiny", "500m")
	record := w.AwaitRecordIn("etl", accepted, v1alpha1.ReasonNeverFits)
	harness.Equal(w.World, "record", fmt.Sprint(record.Spec.Workload.Kind, record.Status.User, record.Status.Queue, len(record.OwnerReferences)), "Jobaliceroot.default0")
	harness.Equal(w.World, "labels", record.Labels["team"]+record.Labels["app.kubernetes.io/instance"], "a")
	w.Node("a", "1")

	t.Log("Between a failure and its retry the Job has no pod, and runs on, also across a restart.")
	w.AwaitRecordIn("etl", running, "")
	w.Exit(w.awaitPods(census{"Running": 1})["Running"][0], 1)
	w.restart()
	record = w.AwaitRecord("etl", "retrying", func(s *v1alpha1.ApplicationStatus) bool { return s.Containers.Failed == 1 })
	harness.Equal(w.World, "state", record.Status.State, running)
	w.awaitPods(census{"Running": 1, "Failed": 1})

	w.Edit(job, func() { job.Spec.Suspend = new(true) })
	w.AwaitRecordIn("etl", accepted, v1alpha1.ReasonSuspended)
	w.Edit(job, func() { job.Spec.Suspend, job.Spec.TTLSecondsAfterFinished = new(false), new(int32(0)) })
	w.AwaitRecordIn("etl", running, "")

	w.Exit(w.awaitPods(census{"Running": 1, "Failed": 1})["Running"][0], 0)
	w.AwaitGone(job)
	record = w.AwaitRecordIn("etl", succeeded, v1alpha1.ReasonCompleted)
	if status := record.Status; status.Containers.Succeeded != 1 || status.Usage.ResourceSeconds.Cpu().IsZero() {
		t.Errorf("counts %+v, usage %+v", status.Containers, status.Usage)
	}
	harness.Equal(w.World, "time to live", *record.Spec.TTLSecondsAfterFinished, 7*24*3600)
	if got := timelineOf(record); !strings.HasPrefix(got, "Waiting:NeverFits") || !strings.Contains(got, "Waiting:Suspended") || !strings.HasSuffix(got, "Started Ended:Completed") {
		t.Errorf("timeline: %s", got)
	}
	w.restart()
	w.AwaitUsed(v1alpha1.DefaultQueue, "0")
	harness.Equal(w.World, "Applications", len(w.Records("etl")), 1)
}

func TestAJobThatFailsByItsDeadlineOrIsDeletedSaysSo(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "2")
	late, dropped := harness.Job(adopted("late", spec("1", forever)), 1), harness.Job(adopted("dropped", spec("1", forever)), 1)
	late.Spec.ActiveDeadlineSeconds = new(int64(2))
	w.Create(late, dropped)
	if message := w.AwaitRecordIn("late", failed, v1alpha1.ReasonWorkloadFailed).Status.Message; !strings.Contains(message, "DeadlineExceeded") {
		t.Errorf("message: %s", message)
	}

	t.Log("Deleting its Application ends nothing.")
	first := w.AwaitRecordIn("dropped", running, "")
	w.Must(w.Client.Delete(w.Ctx, first))
	w.AwaitGone(first)
	w.AwaitRecordIn("dropped", running, "")
	w.Must(w.Client.Delete(w.Ctx, dropped, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	w.AwaitRecordIn("dropped", killed, v1alpha1.ReasonDeleted)
}

func TestOnlySoManyApplicationsOfFinishedWorkloadsStay(t *testing.T) {
	w := newWorld(t, "--keep-adopted=2")
	w.Node("a", "8")
	w.Create(adopted("alone", spec("1", "true")))
	w.Submit(app("written").Workers(1, spec("1", "true")))
	w.AwaitState("written", succeeded)
	var oldest *v1alpha1.Application
	for _, name := range []string{"a", "b", "c"} {
		w.Create(harness.Job(adopted(name, spec("1", "true")), 1))
		if record := w.AwaitRecordIn(name, succeeded, v1alpha1.ReasonCompleted); oldest == nil {
			oldest = record
		}
	}
	w.AwaitGone(oldest)
	harness.Equal(w.World, "what stays", fmt.Sprint(len(w.Records("b")), len(w.Records("c")), len(w.Records("alone"))), "1 1 0")
	w.AwaitState("written", succeeded)

	t.Log("They leave most of a ResourceQuota on Applications to the namespace's users.")
	older := &w.Records("b")[0]
	w.Must(w.Apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: bobbin}, spec: {hard: {count/applications.bobbin.dev: 10}}}"))
	w.AwaitGone(older)
	harness.Equal(w.World, "the newest", len(w.Records("c")), 1)
}

func TestTenantsCannotForgeAWorkloadsApplication(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "1")
	w.Create(harness.Job(adopted("etl", spec("1", forever)), 1))
	record, mallory := w.AwaitRecordIn("etl", running, ""), w.tenant("mallory")
	forged := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "forged"}, Spec: record.Spec}
	w.refused(mallory.Create(w.Ctx, forged), "only Bobbin creates")
	w.refused(w.patch(mallory, record, `{"spec":{"workload":{"name":"other"}}}`), "workload cannot change")
	w.refused(w.patch(mallory, record, `{"metadata":{"annotations":{"bobbin.dev/user":"mallory"}}}`), "annotations cannot")
	w.refused(w.patch(mallory, record, `{"spec":{"maxAttempts":3}}`), "do not apply")
	w.refused(mallory.Status().Update(w.Ctx, record), "forbidden")
}

func TestAQueuesLifetimeEndsAnyWorkload(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.short", "{maxLifetimeSeconds: 3}")
	short := func(name string) *corev1.Pod {
		return adopted(name, spec("1", forever), v1alpha1.LabelQueue, "root.short", "run", name)
	}
	job, service := harness.Job(short("job"), 2), &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "service"}}
	service.Spec.Selector, service.Spec.Template = templateOf(short("service"))
	w.Create(job, service, short("alone"), sparkPod("spark", "driver", "1", v1alpha1.LabelQueue, "root.short"), sparkPod("spark", "executor", "1"))
	for _, name := range []string{"job", "service", "alone", "spark"} {
		w.AwaitRecordIn(name, killed, v1alpha1.ReasonDeadlineExceeded)
	}
	harness.Await(w.World, w.Key("job"), "failed", func(job *batchv1.Job) bool { return len(job.Status.Conditions) == 2 })

	t.Log("Nothing can stop a StatefulSet, so its new pod waits for as long as the Application stays.")
	w.awaitPods(census{string(v1alpha1.ReasonApplicationEnded): 1})
	w.restart()
	w.declare("root.short", "{}")
	queue := w.AwaitUsed("root.short", "0")
	harness.Equal(w.World, "applications", queue.Status.RunningApplications+queue.Status.WaitingApplications, 0)
	w.Must(w.Client.Delete(w.Ctx, &w.Records("service")[0]))
	w.awaitPod("service-0", "Running")
	w.AwaitRecordIn("service", running, "")
}

func TestAWorkloadIsKilledAndMovedUnderItsQueuesRules(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.a", "{access: {administer: {users: [olga]}}}")
	w.declare("root.b", "{access: {administer: {users: [olga]}}}")
	w.declare("root.closed", "{access: {submit: {users: [bob]}}}")
	alice, bob, olga := w.tenant("alice"), w.tenant("bob"), w.tenant("olga")
	job := harness.Job(adopted("etl", spec("1", forever), v1alpha1.LabelQueue, "root.a"), 2)
	job.Spec.Completions = new(int32(4))
	w.Must(alice.Create(w.Ctx, w.in(job)))
	record, pods := w.AwaitRecordIn("etl", running, ""), w.awaitPods(census{"Running": 2})["Running"]

	w.refused(w.patch(bob, record, kill), `belongs to "alice"`)
	w.refused(w.patch(alice, record, `{"spec":{"queue":"root.closed"}}`), "does not admit")
	w.Must(w.patch(alice, record, `{"spec":{"queue":"root.b"}}`))
	w.AwaitRecord("etl", "moved", func(s *v1alpha1.ApplicationStatus) bool { return s.Queue == "root.b" })

	t.Log("Its later pods follow, though they name the old queue, also after a restart.")
	w.restart()
	w.Exit(pods[0], 0)
	w.awaitPods(census{"Running": 2, "Succeeded": 1})
	w.awaitUsers("root.b", "alice=2")
	w.AwaitUsed("root.a", "0")

	w.Must(w.patch(olga, record, kill))
	harness.Equal(w.World, "timeline", timelineOf(w.AwaitRecordIn("etl", killed, v1alpha1.ReasonKilled)), "Started Moved Ended:Killed")
	w.awaitPods(census{"Succeeded": 1})
}

func TestAKillStopsNoJobOfAnotherUser(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	job, mallory := harness.Job(adopted("etl", spec("1", forever)), 1), w.tenant("mallory")
	w.Must(w.tenant("alice").Create(w.Ctx, w.in(job)))
	decoy := adopted("decoy", spec("1", forever), v1alpha1.LabelApplication, "decoy", batchv1.ControllerUidLabel, string(job.UID))
	decoy.OwnerReferences = []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: job.Name, UID: job.UID, Controller: new(true)}}
	w.Must(mallory.Create(w.Ctx, w.in(decoy)))
	harness.Equal(w.World, "the decoy's user", decoy.Annotations[v1alpha1.AnnotationUser], "mallory")
	record := w.AwaitRecord("decoy", "written", func(*v1alpha1.ApplicationStatus) bool { return true })
	w.Must(w.patch(mallory, record, kill))
	w.AwaitRecordIn("decoy", killed, v1alpha1.ReasonKilled)
	w.Must(w.Client.Get(w.Ctx, w.Key("etl"), job))
	harness.Equal(w.World, "the Job's deadline", job.Spec.ActiveDeadlineSeconds, nil)
}

func TestAWorkloadFollowsTheQueueOfItsNewTemplate(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.a", "{}")
	w.declare("root.b", "{}")
	inA := func(name string) *corev1.Pod {
		return adopted(name, spec("1", forever), v1alpha1.LabelQueue, "root.a", "run", name)
	}
	job, set := harness.Job(inA("job"), 1), &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "set"}}
	set.Spec.Selector, set.Spec.Template = templateOf(inA("set"))
	set.Spec.Selector.MatchLabels = map[string]string{"run": "set"}
	w.Create(job, set)
	w.AwaitUsed("root.a", "2")
	w.AwaitRecordIn("job", running, "")

	w.Edit(job, func() { job.Spec.Suspend = new(true) })
	w.AwaitRecordIn("job", accepted, v1alpha1.ReasonSuspended)
	w.Eventually(func() error { // The Job controller must first have stored the suspension.
		return w.patch(w.Client, job, `{"spec":{"suspend":false,"template":{"metadata":{"labels":{"bobbin.dev/queue":"root.b"}}}}}`)
	})
	w.Edit(set, func() { set.Spec.Template.Labels[v1alpha1.LabelQueue] = "root.b" })
	w.AwaitUsed("root.b", "2")
	w.AwaitRecord("job", "moved", func(s *v1alpha1.ApplicationStatus) bool { return s.Queue == "root.b" })
	w.restart()
	w.AwaitUsed("root.a", "0")
}

func TestAKillEndsThePodsThatOutlastAnOutcome(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	job := operatorKind{"kubeflow.org", "TFJob", "{tfReplicaSpecs: {PS: {replicas: 1, template: {spec: {schedulerName: SCHEDULER}}}}}"}
	job.install(w)
	w.Must(w.Apply(job.manifest("train", v1alpha1.SchedulerName, "")))
	uid, err := w.Kubectl(w.Ctx, "get", job.resource(), "train", "--namespace", w.Namespace, "--output", "jsonpath={.metadata.uid}")
	w.Must(err)
	server := adopted("train-ps-0", spec("1", forever), "training.kubeflow.org/replica-type", "ps")
	server.OwnerReferences = []metav1.OwnerReference{{APIVersion: "kubeflow.org/v1", Kind: job.kind, Name: "train", UID: types.UID(uid), Controller: new(true)}}
	w.Create(server)
	w.AwaitRecordIn("train", running, "")

	_, err = w.Kubectl(w.Ctx, "patch", job.resource(), "train", "--namespace", w.Namespace, "--type=merge", `--patch={"status":{"conditions":[{"type":"Succeeded","status":"True"}]}}`)
	w.Must(err)
	record := w.AwaitRecord("train", "decided", func(s *v1alpha1.ApplicationStatus) bool { return s.Outcome == succeeded })
	w.Must(w.patch(w.Client, record, kill))
	w.AwaitGone(server)
	w.AwaitRecordIn("train", succeeded, v1alpha1.ReasonCompleted)
}
