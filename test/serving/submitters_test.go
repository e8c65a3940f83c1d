package serving_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func deploymentOf(pod *corev1.Pod) *appsv1.Deployment {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}}
	metav1.SetMetaDataLabel(&pod.ObjectMeta, "run", pod.Name)
	deployment.Spec.Selector, deployment.Spec.Template = templateOf(pod)
	deployment.Spec.Selector.MatchLabels = map[string]string{"run": pod.Name}
	return deployment
}

func TestWhoeverCreatesAWorkloadIsItsPodsUser(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "16")
	w.declare("root", "{cluster: {trustedSubmitters: {users: [airflow]}}}")
	w.declare("root.bi", "{access: {submit: {groups: [analysts]}}}")
	alice, bob, airflow := w.tenant("alice", "analysts"), w.tenant("bob"), w.tenant("airflow")
	inBI := func(name string) *corev1.Pod {
		return adopted(name, spec("1", forever), v1alpha1.LabelQueue, "root.bi", "run", name)
	}
	all := func() []client.Object {
		set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "set"}}
		set.Spec.Selector, set.Spec.Template = templateOf(inBI("set"))
		cron := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Name: "cron"}, Spec: batchv1.CronJobSpec{
			Schedule: "@every 1s", ConcurrencyPolicy: batchv1.ForbidConcurrent, JobTemplate: batchv1.JobTemplateSpec{Spec: harness.Job(inBI("cron"), 1).Spec},
		}}
		cron.Spec.JobTemplate.Annotations = map[string]string{v1alpha1.AnnotationSubmitter: `{"user":"root"}`}
		return []client.Object{harness.Job(inBI("job"), 1), deploymentOf(inBI("web")), set, cron}
	}
	for _, object := range all() {
		w.refused(bob.Create(w.Ctx, w.in(object)), `queue root.bi does not admit user "bob"`)
	}
	for _, object := range all() {
		w.Must(alice.Create(w.Ctx, w.in(object)))
	}
	w.awaitUsers("root.bi", "alice=4")

	forCarol := func() client.Object {
		job := annotated(harness.Job(inBI("report"), 1), v1alpha1.AnnotationUser, "carol")
		return w.in(annotated(job, v1alpha1.AnnotationGroups, `["analysts"]`))
	}
	w.refused(alice.Create(w.Ctx, forCarol()), "trustedSubmitters")
	w.Must(airflow.Create(w.Ctx, forCarol()))
	w.awaitUsers("root.bi", "alice=4 carol=1")
}

func TestAWorkloadsUserCannotBeForgedOrChanged(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "16")
	w.declare("root.closed", "{access: {submit: {users: [bob]}}}")
	alice, bob, robot := w.tenant("alice"), w.tenant("bob"), w.account(w.Namespace, "robot")
	web := deploymentOf(adopted("web", spec("1", forever)))
	w.Must(alice.Create(w.Ctx, w.in(web.DeepCopy())))
	w.awaitUsers(v1alpha1.DefaultQueue, "alice=1")
	stored := harness.Await(w.World, w.Key("web"), "rolled out", func(d *appsv1.Deployment) bool { return d.Status.ReadyReplicas == 1 })
	recorded := stored.Annotations[v1alpha1.AnnotationSubmitter]

	t.Log("Replacing it, or writing another submitter, changes nothing and rolls nothing out.")
	w.Must(bob.Update(w.Ctx, w.in(web.DeepCopy())))
	w.Must(w.patch(bob, stored, `{"metadata":{"annotations":{"bobbin.dev/submitter":"{\"user\":\"root\"}"}}}`))
	w.refused(w.patch(bob, stored, `{"metadata":{"annotations":{"bobbin.dev/user":"bob"}}}`), `counts against "alice"`)
	w.refused(w.patch(bob, stored, `{"spec":{"template":{"metadata":{"labels":{"bobbin.dev/queue":"root.closed"}}}}}`), `does not admit user "alice"`)
	w.Must(w.Client.Get(w.Ctx, w.Key("web"), stored))
	harness.Equal(w.World, "submitter", stored.Annotations[v1alpha1.AnnotationSubmitter], recorded)
	harness.Equal(w.World, "template's annotations", len(stored.Spec.Template.Annotations), 0)

	t.Log("A copy is its copier's, and naming someone's object as an owner gains nothing.")
	w.Must(bob.Create(w.Ctx, w.in(annotated(deploymentOf(adopted("copy", spec("2", forever))), v1alpha1.AnnotationSubmitter, recorded))))
	for i, c := range []client.Client{bob, robot} {
		pod := adopted(fmt.Sprint("stray", i), spec("4", forever))
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: "web", UID: stored.UID, Controller: new(true)}}
		w.Must(c.Create(w.Ctx, w.in(pod)))
	}
	w.awaitUsers(v1alpha1.DefaultQueue, "alice=1 bob=6 "+v1alpha1.NamespaceUser(w.Namespace)+"=4")
}

func TestBobbinsAbsenceStopsOnlyNewWorkloadsThatNameIt(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "16")
	alice, ours := w.tenant("alice"), deploymentOf(adopted("ours", spec("1", forever)))
	w.Must(alice.Create(w.Ctx, w.in(ours)))
	w.awaitUsers(v1alpha1.DefaultQueue, "alice=1")
	w.Crash()

	w.refused(alice.Create(w.Ctx, w.in(harness.Job(adopted("new", spec("1", forever)), 1))), "failed calling webhook")
	theirs := deploymentOf(harness.Pod("theirs", corev1.DefaultSchedulerName, spec("1", forever)))
	w.Must(alice.Create(w.Ctx, w.in(theirs)))
	w.Must(alice.Create(w.Ctx, w.in(harness.Job(harness.Pod("plain", "", spec("1", forever)), 1))))
	w.Must(w.patch(alice, theirs, `{"spec":{"replicas":2}}`))
	// It can even leave Bobbin, which takes a new ReplicaSet.
	w.Must(w.patch(alice, ours, `{"spec":{"template":{"spec":{"schedulerName":"default-scheduler"}}}}`))
	harness.Await(w.World, w.Key("ours"), "rolled out", func(d *appsv1.Deployment) bool {
		return d.Status.ObservedGeneration == d.Generation && d.Status.UpdatedReplicas == 1 && d.Status.Replicas == 1
	})
}

// The operators of these kinds do not run here. Each CRD takes any fields, and each object is written as that operator's manual has it.
func TestTheUserIsRecordedOnEveryKindOfOperator(t *testing.T) {
	w := newWorld(t)
	w.declare("root.closed", "{access: {submit: {users: [nobody]}}}")
	const template = "{metadata: {labels: {bobbin.dev/queue: QUEUE}}, spec: {schedulerName: SCHEDULER}}"
	const ray = "{headGroupSpec: {template: {spec: {}}}, workerGroupSpecs: [{template: " + template + "}]}"
	const spark = "{driver: {schedulerName: SCHEDULER, labels: {bobbin.dev/queue: QUEUE}}}"
	for _, k := range []operatorKind{
		{"kubeflow.org", "TFJob", "{tfReplicaSpecs: {Worker: {template: " + template + "}}}"},
		{"kubeflow.org", "JAXJob", "{jaxReplicaSpecs: {Worker: {template: " + template + "}}}"},
		{"ray.io", "RayJob", "{rayClusterSpec: " + ray + "}"},
		{"ray.io", "RayService", "{rayClusterConfig: " + ray + "}"},
		{"sparkoperator.k8s.io", "SparkApplication", spark},
		{"sparkoperator.k8s.io", "ScheduledSparkApplication", "{template: " + spark + "}"},
		{"spark.apache.org", "SparkApplication", "{sparkConf: {spark.kubernetes.scheduler.name: SCHEDULER, spark.kubernetes.driver.label.bobbin.dev/queue: QUEUE}}"},
	} {
		k.install(w)
		w.refused(w.Apply(k.manifest("refused", v1alpha1.SchedulerName, "root.closed")), "does not admit")
		w.Must(w.Apply(k.manifest("ours", v1alpha1.SchedulerName, v1alpha1.DefaultQueue)))
		w.Must(w.Apply(k.manifest("theirs", "other", "root.closed")))
		got, err := w.Kubectl(w.Ctx, "get", k.resource(), "--namespace", w.Namespace, "--output", `jsonpath={.items[*].metadata.annotations.bobbin\.dev/submitter}`)
		if w.Must(err); !strings.HasPrefix(got, `{"user":"admin"`) || strings.Count(got, "user") != 1 {
			t.Errorf("the submitters of %s are %s", k.resource(), got)
		}
	}
}

type operatorKind struct{ group, kind, spec string }

func (k operatorKind) resource() string { return strings.ToLower(k.kind) + "s." + k.group }

func (k operatorKind) manifest(name, scheduler, queue string) string {
	spec := strings.NewReplacer("SCHEDULER", scheduler, "QUEUE", queue).Replace(k.spec)
	return fmt.Sprintf("{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, spec: %s}", k.group, k.kind, name, spec)
}

func (k operatorKind) install(w *world) {
	w.Must(w.Apply(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
metadata: {name: %s, annotations: {api-approved.kubernetes.io: unapproved}},
spec: {group: %s, scope: Namespaced, names: {kind: %s, plural: %ss}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, k.resource(), k.group, k.kind, strings.ToLower(k.kind))))
	w.Eventually(func() error { return w.Apply(k.manifest("theirs", "other", "root.closed")) })
}
