package serving_test

import (
	"encoding/json"
	"errors"
	"testing"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

const kill = `{"spec":{"desiredState":"Killed"}}`

func oneWorker(name string) *harness.Builder { return app(name).Workers(1, spec("1", forever)) }

func TestTheSubmitterIsTheCaller(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root", "{cluster: {trustedSubmitters: {users: [airflow]}}}")
	w.declare("root.bi", "{access: {submit: {groups: [analysts]}}}")
	alice, airflow := w.tenant("alice"), w.tenant("airflow")

	forged := annotated(annotated(oneWorker("forged").Build(), v1alpha1.AnnotationUser, "bob"), v1alpha1.AnnotationGroups, `["analysts"]`)
	w.Must(alice.Create(w.Ctx, forged))
	harness.Equal(w.World, "groups", forged.Annotations[v1alpha1.AnnotationGroups], `["system:authenticated"]`)
	harness.Equal(w.World, "finalizers on creation", len(forged.Finalizers), 1)
	harness.Equal(w.World, "user", w.AwaitState("forged", v1alpha1.ApplicationRunning).Status.User, "alice")

	forBob := func() *v1alpha1.Application {
		return oneWorker("for-bob").Queue("root.bi").With(func(s *v1alpha1.ApplicationSpec) { s.User = "bob" }).Build()
	}
	podForBob := func() *corev1.Pod {
		return annotated(adopted("for-bob", spec("2", forever)), v1alpha1.AnnotationUser, "bob")
	}
	w.refused(alice.Create(w.Ctx, forBob()), "trustedSubmitters")
	w.refused(alice.Create(w.Ctx, podForBob()), "trustedSubmitters")
	w.refused(airflow.Create(w.Ctx, forBob()), `does not admit user "bob"`)
	w.refused(airflow.Create(w.Ctx, annotated(forBob(), v1alpha1.AnnotationGroups, "analysts")), "must be a JSON list")
	for range 2 {
		manifest := annotated(forBob(), v1alpha1.AnnotationGroups, `["analysts", "staff"]`)
		manifest.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Application"))
		text, err := json.Marshal(manifest)
		w.Must(err)
		w.Must(airflow.Patch(w.Ctx, manifest, client.RawPatch(types.ApplyPatchType, text), client.FieldOwner("gitops")))
	}
	w.Must(airflow.Create(w.Ctx, podForBob()))
	w.awaitUsers("root.bi", "bob=1")
	w.awaitUsers(v1alpha1.DefaultQueue, "alice=1 bob=2")

	w.refused(w.userWith("bobbin-editor", "podless").Create(w.Ctx, oneWorker("podless").Build()), "you may not create pods")
}

func TestQueueRulesHoldOnSubmitAndMove(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	w.declare("root.eng", "{maxPriority: 5, access: {submit: {groups: [eng]}}}")
	w.declare("root.eng.ml", "{}")
	alice, bob := w.tenant("alice", "eng"), w.tenant("bob")
	inML := func(name string, priority int32) *v1alpha1.Application {
		return oneWorker(name).Queue("root.eng.ml").With(func(s *v1alpha1.ApplicationSpec) { s.Priority = &priority }).Build()
	}
	podInML := func(priority string) *corev1.Pod {
		return annotated(adopted("pod", spec("1", forever), v1alpha1.LabelQueue, "root.eng.ml"), v1alpha1.AnnotationPriority, priority)
	}

	w.refused(bob.Create(w.Ctx, inML("closed", 0)), `queue root.eng does not admit user "bob"`)
	w.refused(bob.Create(w.Ctx, podInML("0")), `queue root.eng does not admit user "bob"`)
	w.refused(alice.Create(w.Ctx, inML("urgent", 6)), "priority 6 is above 5")
	w.refused(alice.Create(w.Ctx, podInML("6")), "priority 6 is above 5")
	w.refused(alice.Create(w.Ctx, podInML("high")), "must be a whole number")
	w.refused(alice.Create(w.Ctx, oneWorker("lost").Queue("eng").Build()), "not a path from root")

	hers, his := inML("hers", 5), oneWorker("his").Build()
	w.Must(alice.Create(w.Ctx, hers))
	w.Must(bob.Create(w.Ctx, his))
	w.refused(w.patch(alice, hers, `{"spec":{"priority":6}}`), "priority 6 is above 5")
	w.refused(w.patch(bob, his, `{"spec":{"queue":"root.eng.ml"}}`), `does not admit user "bob"`)
	w.Must(w.patch(alice, hers, `{"spec":{"queue":"root.default"}}`))
	w.awaitUsers(v1alpha1.DefaultQueue, "alice=1 bob=1")

	// Getting in before the queue exists gains nothing.
	w.Must(bob.Create(w.Ctx, oneWorker("early").Queue("root.eng.new").Build()))
	w.Must(bob.Create(w.Ctx, adopted("early", spec("1", forever), v1alpha1.LabelQueue, "root.eng.new")))
	w.declare("root.eng.new", "{}")
	w.AwaitReason("early", v1alpha1.ReasonAccessDenied)
	w.awaitPod("early", string(v1alpha1.ReasonAccessDenied))
}

func TestOnlyItsUserOrAnAdministratorEndsAnApplication(t *testing.T) {
	w := newWorld(t)
	w.declare("root.ruled", "{access: {administer: {users: [olga]}}}")
	alice, bob, olga := w.tenant("alice"), w.tenant("bob"), w.tenant("olga")
	submit := func(name, queue string) *v1alpha1.Application {
		submitted := oneWorker(name).Queue(queue).Build()
		w.Must(alice.Create(w.Ctx, submitted))
		return submitted
	}

	ruled := submit("ruled", "root.ruled")
	for _, change := range []string{
		kill, `{"spec":{"queue":"root.default"}}`, `{"spec":{"activeDeadlineSeconds":1}}`,
		`{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"none","uid":"none"}]}}`,
	} {
		w.refused(w.patch(bob, ruled, change), `belongs to "alice"`)
	}
	w.refused(bob.Delete(w.Ctx, ruled), `belongs to "alice"`)
	w.refused(bob.DeleteAllOf(w.Ctx, &v1alpha1.Application{}), `belongs to "alice"`)
	w.Must(w.patch(bob, ruled, `{"metadata":{"labels":{"team":"x"}}}`))
	w.Must(w.patch(olga, ruled, kill))
	w.AwaitState("ruled", v1alpha1.ApplicationKilled)
	w.Must(alice.Delete(w.Ctx, ruled))

	w.Must(w.patch(bob, submit("unruled", v1alpha1.DefaultQueue), kill))
	w.Must(w.account(metav1.NamespaceSystem, "generic-garbage-collector").Delete(w.Ctx, submit("collected", "root.ruled")))
}

func TestOnlyAnApplicationsOwnMayAskForIt(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "16")
	w.declare("root.ruled", "{maxMasterShare: 100%, access: {administer: {users: [olga]}}}")
	alice, bob, olga := w.tenant("alice"), w.tenant("bob"), w.tenant("olga")
	w.account(w.Namespace, "default")
	hers := oneWorker("hers").Master(spec("1", forever)).Queue("root.ruled").Build()
	w.Must(alice.Create(w.Ctx, hers))
	w.Must(bob.Create(w.Ctx, app("his").Master(spec("1", forever)).Queue("root.ruled").Build()))
	ask := func(name string, attempt int32) *v1alpha1.ContainerAllocation {
		return &v1alpha1.ContainerAllocation{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.ContainerAllocationSpec{
			Application: v1alpha1.ApplicationReference{Name: hers.Name, UID: hers.UID, Attempt: attempt}, Request: "workers", Count: 1,
		}}
	}
	scale := func(c client.Client, allocation *v1alpha1.ContainerAllocation) error {
		return c.SubResource("scale").Update(w.Ctx, allocation,
			client.WithSubResourceBody(&autoscalingv1.Scale{ObjectMeta: metav1.ObjectMeta{Name: allocation.Name}, Spec: autoscalingv1.ScaleSpec{Replicas: 2}}))
	}

	firstMaster := w.AwaitRunning("hers", master, 1)[0]
	first := w.inside(&firstMaster)
	strangers := []client.Client{bob, w.inside(&w.AwaitRunning("his", master, 1)[0]), w.inside(&w.AwaitRunning("hers", worker, 1)[0])}
	maps := ask("maps", 1)
	w.Must(first.Create(w.Ctx, maps))
	for _, stranger := range strangers {
		w.refused(stranger.Create(w.Ctx, ask("stolen", 1)), `belongs to "alice"`)
		w.refused(w.patch(stranger, maps, `{"spec":{"args":["mine"]}}`), `belongs to "alice"`)
		w.refused(scale(stranger, maps), `belongs to "alice"`)
		w.refused(stranger.Delete(w.Ctx, maps), `belongs to "alice"`)
	}
	w.Must(scale(olga, maps))
	w.Must(alice.Create(w.Ctx, ask("reduces", 1)))
	w.AwaitRunning("hers", worker, 4)

	namesake := ask("namesake", 1)
	namesake.Spec.Application.UID = "another"
	w.refused(alice.Create(w.Ctx, namesake), "there is no application")

	w.Exit(firstMaster, 1)
	w.AwaitApp("hers", "in its second attempt", func(s *v1alpha1.ApplicationStatus) bool { return s.Attempt == 2 })
	w.refused(first.Create(w.Ctx, ask("stale", 2)), "master of attempt 1")
	w.Must(w.inside(&w.AwaitRunning("hers", master, 1)[0]).Create(w.Ctx, ask("fresh", 2)))
}

func TestTenantsCannotForgeAPod(t *testing.T) {
	w := newWorld(t)
	alice := w.tenant("alice")
	for saying, forge := range map[string]func(*corev1.Pod){
		v1alpha1.LabelApplicationUID:    func(p *corev1.Pod) { p.Labels = map[string]string{v1alpha1.LabelApplicationUID: "x"} },
		v1alpha1.AnnotationContainer:    func(p *corev1.Pod) { annotated(p, v1alpha1.AnnotationContainer, "x/0/0/0") },
		v1alpha1.AnnotationGrantedQueue: func(p *corev1.Pod) { annotated(p, v1alpha1.AnnotationGrantedQueue, "root.closed") },
		v1alpha1.AnnotationRerouted:     func(p *corev1.Pod) { annotated(p, v1alpha1.AnnotationRerouted, "true") },
		v1alpha1.Finalizer:              func(p *corev1.Pod) { p.Finalizers = []string{v1alpha1.Finalizer} },
		v1alpha1.GatePlaceholder: func(p *corev1.Pod) {
			p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: v1alpha1.GatePlaceholder}}
		},
	} {
		for _, scheduler := range []string{v1alpha1.SchedulerName, v1alpha1.DelegateSchedulerName, corev1.DefaultSchedulerName} {
			pod := harness.Pod("forged", scheduler, spec("1", forever))
			forge(pod)
			w.refused(alice.Create(w.Ctx, pod), saying)
		}
	}
	w.refused(alice.Create(w.Ctx, harness.Pod("direct", v1alpha1.DelegateSchedulerName, spec("1", forever))), "must be bobbin")
	placed := adopted("placed", spec("1", forever))
	placed.Spec.NodeName = "a"
	w.refused(alice.Create(w.Ctx, placed), "nodeName would skip the queue")
}

func TestTenantsCannotChangeWhatBobbinReads(t *testing.T) {
	w := newWorld(t)
	alice := w.tenant("alice")
	submitted := oneWorker("etl").Build()
	gated := adopted("gated", apart(spec("1", forever)), v1alpha1.LabelQueue, "root.missing", "spark-role", "driver")
	foreign := harness.Pod("foreign", corev1.DefaultSchedulerName, spec("1", forever))
	for _, object := range []client.Object{submitted, gated, foreign} {
		w.Must(alice.Create(w.Ctx, object))
	}

	for _, change := range []struct {
		object        client.Object
		patch, saying string
	}{
		{submitted, `{"metadata":{"annotations":{"bobbin.dev/user":"bob"}}}`, "annotations cannot"},
		{submitted, `{"metadata":{"annotations":{"bobbin.dev/groups":null}}}`, "annotations cannot"},
		{submitted, `{"metadata":{"finalizers":null}}`, "finalizer"},
		{gated, `{"metadata":{"labels":{"bobbin.dev/queue":"root.closed"}}}`, "labels that give"},
		{gated, `{"metadata":{"labels":{"spark-role":null}}}`, "labels that give"},
		{gated, `{"metadata":{"annotations":{"bobbin.dev/rerouted":null}}}`, "annotations cannot"},
		{gated, `{"metadata":{"annotations":{"bobbin.dev/granted-queue":"root.closed"}}}`, "annotations cannot"},
		{gated, `{"spec":{"schedulingGates":null}}`, "scheduling gate"},
		{gated, `{"metadata":{"ownerReferences":[{"apiVersion":"batch/v1","kind":"Job","name":"j","uid":"u","controller":true}]}}`, "another controller"},
		{foreign, `{"metadata":{"labels":{"bobbin.dev/application-uid":"x"}}}`, "labels that give"},
		{foreign, `{"metadata":{"annotations":{"bobbin.dev/rerouted":"true"}}}`, "annotations cannot"},
	} {
		w.refused(w.patch(alice, change.object, change.patch), change.saying)
	}
	for _, object := range []client.Object{submitted, gated, foreign} {
		w.Must(w.patch(alice, object, `{"metadata":{"labels":{"team":"x"},"annotations":{"note":"y","bobbin.dev/priority":"1"}}}`))
	}
	w.Must(w.patch(alice, foreign, `{"metadata":{"labels":{"spark-role":"driver"}}}`))
}

func TestPodsCountAgainstWhoeverIsBehindThem(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "32")
	w.declare("root.hers", "{access: {submit: {users: [alice]}}}")
	alice, bob, operator := w.tenant("alice"), w.tenant("bob"), w.account(w.Namespace, "ray-operator")
	w.account(w.Namespace, "default")
	executor := func(name, cpus string) *corev1.Pod {
		return adopted(name, spec(cpus, forever), "spark-app-selector", "pi", "spark-role", "executor")
	}

	driver := adopted("driver", spec("1", forever), "spark-app-selector", "pi", "spark-role", "driver", v1alpha1.LabelQueue, "root.hers")
	w.Must(alice.Create(w.Ctx, driver))
	w.Must(w.inside(driver).Create(w.Ctx, executor("own", "1")))

	w.Must(bob.Create(w.Ctx, executor("copied", "4")))
	w.Must(bob.Create(w.Ctx, harness.Job(annotated(executor("templated", "2"), v1alpha1.AnnotationUser, "alice"), 1)))
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	w.Create(owner)
	owned := adopted("owned", spec("8", forever))
	owned.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	w.Must(operator.Create(w.Ctx, owned))

	w.Must(bob.Create(w.Ctx, oneWorker("notebook").Build()))
	w.Must(w.inside(&w.AwaitRunning("notebook", worker, 1)[0]).Create(w.Ctx, adopted("kernel", spec("1", forever))))

	w.awaitUsers(v1alpha1.DefaultQueue, "bob=8 "+v1alpha1.NamespaceUser(w.Namespace)+"=8")
	w.awaitUsers("root.hers", "alice=2")
}

func TestANamespaceCanRequireQueues(t *testing.T) {
	w := newWorld(t)
	w.Node("a", "8")
	alice := w.tenant("alice")
	skipping := func() *corev1.Pod { return harness.Pod("skipping", corev1.DefaultSchedulerName, spec("1", forever)) }
	w.Must(alice.Create(w.Ctx, skipping(), client.DryRunAll))

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
	w.Must(w.patch(w.Client, namespace, `{"metadata":{"labels":{"bobbin.dev/require-queue":"true"}}}`))
	w.Eventually(func() error {
		if alice.Create(w.Ctx, skipping(), client.DryRunAll) == nil {
			return errors.New("a pod may still skip the queues")
		}
		return nil
	})
	w.refused(alice.Create(w.Ctx, skipping()), "must go through a queue")
	w.Must(alice.Create(w.Ctx, adopted("plain", spec("1", forever))))
	w.Must(alice.Create(w.Ctx, adopted("rerouted", apart(spec("1", forever)))))
	w.Must(alice.Create(w.Ctx, oneWorker("etl").Build()))
	w.AwaitRunning("etl", worker, 1)
}
