package chaos

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// polite exits 0 when it is told to stop, which must never pass for success.
const polite = "trap 'exit 0' TERM; "

func pod(script string) corev1.PodSpec { return harness.Spec("1", script) }

// delegated gives a pod an inline disk, which only a kube-scheduler can judge.
func delegated(spec corev1.PodSpec) corev1.PodSpec {
	spec.Volumes = []corev1.Volume{{Name: "disk", VolumeSource: corev1.VolumeSource{
		GCEPersistentDisk: &corev1.GCEPersistentDiskVolumeSource{PDName: "disk", ReadOnly: true},
	}}}
	return spec
}

func on(sort string, spec corev1.PodSpec) corev1.PodSpec {
	spec.NodeSelector = map[string]string{labelNodes: sort}
	return spec
}

// job is work that ends by itself.
type job struct {
	*harness.Builder
	expect v1alpha1.ApplicationState
}

func (r *rig) burst(random *rand.Rand, size int) job {
	workers := int32(size/2 + random.IntN(size))
	script := []string{"true", polite + "sleep 0.1"}[random.IntN(2)]
	return job{harness.App(r.newName("burst")).Workers(workers, pod(script)), v1alpha1.ApplicationSucceeded}
}

func (r *rig) oddJob(random *rand.Rand) job {
	app := func(stem string) *harness.Builder { return harness.App(r.newName(stem)) }
	count, idle, tidy := 2+random.Int32N(6), pod(polite+harness.Forever), pod(polite+"sleep 0.5")
	switch random.IntN(8) {
	case 0, 1:
		return job{app("mastered").Master(pod(polite+"sleep 2")).Workers(count, idle).Cleanup(tidy), v1alpha1.ApplicationSucceeded}
	case 2:
		keep := func(s *v1alpha1.ApplicationSpec) { s.Master.KeepContainers = random.IntN(2) == 0 }
		return job{app("crashing").Master(pod("sleep 1; exit 1")).Workers(count, idle).Cleanup(tidy).With(keep), v1alpha1.ApplicationFailed}
	case 3:
		twice := func(s *v1alpha1.ApplicationSpec) { s.Requests[0].MaxAttempts = 2 }
		return job{app("failing").Workers(count, pod("sleep 0.3; exit $BOBBIN_INDEX")).Cleanup(tidy).With(twice), v1alpha1.ApplicationFailed}
	case 4:
		return job{app("gang").Gang(count, pod("sleep 1")), v1alpha1.ApplicationSucceeded}
	case 5:
		restart := func(s *v1alpha1.ApplicationSpec) { s.Requests[0].OnFailure = v1alpha1.RestartApplication }
		return job{app("brittle").Gang(count, pod("sleep 1")).Cleanup(tidy).With(restart), v1alpha1.ApplicationSucceeded}
	case 6:
		return job{app("delegated-gang").Gang(count, delegated(pod("sleep 1"))), v1alpha1.ApplicationSucceeded}
	}
	return job{app("delegated").Workers(count, delegated(pod(polite+"sleep 0.5"))), v1alpha1.ApplicationSucceeded}
}

// owner is whose a piece of work is.
type owner struct{ namespace, queue, user string }

func (r *rig) anyOwner(random *rand.Rand, among ...string) owner {
	o := owner{claimsNamespace, among[random.IntN(len(among))], users[random.IntN(len(users))]}
	if random.IntN(4) == 0 {
		o.namespace = r.tenantName()
	}
	return o
}

// labels mark a pod as its owner's, so that the checker need not ask Bobbin whose it is, and as one of a team.
func (o owner) labels(team string) map[string]string {
	return map[string]string{invariants.LabelUser: o.user, labelTeam: team}
}

// create makes an object, unless its namespace has been doomed.
func (r *rig) create(o owner, object client.Object) {
	object.SetNamespace(o.namespace)
	if pod, isPod := object.(*corev1.Pod); isPod {
		r.happened(time.Now(), invariants.PodCreated{Pod: pod.DeepCopy()})
	}
	r.persist("create "+object.GetName(), func() error {
		if r.evidence().doomed.Has(o.namespace) {
			return nil
		}
		return client.IgnoreAlreadyExists(r.clients[o.user].Create(r.Ctx, object))
	})
}

func (r *rig) submit(o owner, b *harness.Builder, label, value string) *v1alpha1.Application {
	app := b.Queue(o.queue).Build()
	app.Labels = map[string]string{label: value}
	templates := []*v1alpha1.PodTemplate{app.Spec.MasterTemplate()}
	if app.Spec.Cleanup != nil {
		templates = append(templates, &app.Spec.Cleanup.Template)
	}
	for i := range app.Spec.Requests {
		templates = append(templates, &app.Spec.Requests[i].Template)
	}
	for _, template := range slices.DeleteFunc(templates, func(t *v1alpha1.PodTemplate) bool { return t == nil }) {
		var typed corev1.PodTemplateSpec
		_ = json.Unmarshal(template.Raw, &typed) // The builder has just encoded it.
		typed.Labels = o.labels(app.Name)
		template.Raw, _ = json.Marshal(typed)
	}
	r.create(o, app)
	return app
}

// runJob submits an application, waits for its end, and deletes it.
func (r *rig) runJob(o owner, j job) {
	key := client.ObjectKeyFromObject(r.submit(o, j.Builder, invariants.LabelOutcome, string(j.expect)))
	r.persist("invariant 10: "+key.Name+" never ended", func() error {
		app := &v1alpha1.Application{}
		if err := r.Client.Get(r.Ctx, key, app); err != nil {
			return client.IgnoreNotFound(err)
		}
		if r.saw(app, false); !app.Status.State.Final() {
			return fmt.Errorf("it is %s: %s %s", app.Status.State, app.Status.Reason, app.Status.Message)
		}
		return client.IgnoreNotFound(r.Client.Delete(r.Ctx, app))
	})
}

// runPods makes pods as another controller would, waits for their end, and deletes them.
func (r *rig) runPods(o owner, pods []*corev1.Pod) {
	for _, pod := range pods {
		r.create(o, pod)
	}
	for _, pod := range pods {
		r.persist("invariant 10: "+pod.Name+" never ended", func() error {
			switch err := r.Client.Get(r.Ctx, client.ObjectKeyFromObject(pod), pod); {
			case apierrors.IsNotFound(err):
				return nil
			case err != nil:
				return err
			case !stopped(pod):
				return fmt.Errorf("it is %s: %+v", pod.Status.Phase, pod.Status.Conditions)
			}
			return client.IgnoreNotFound(r.Client.Delete(r.Ctx, pod))
		})
	}
}

const adoptedStem = "adopted"

func (r *rig) runAdopted(random *rand.Rand, o owner) {
	group, spec := r.newName(adoptedStem), pod("sleep 1")
	if random.IntN(2) == 0 {
		spec = delegated(spec)
	}
	r.runGroup(o, group, 2+random.IntN(4), spec)
}

func (r *rig) runGroup(o owner, group string, count int, spec corev1.PodSpec) {
	pods := make([]*corev1.Pod, count)
	for i := range pods {
		pods[i] = harness.Pod(fmt.Sprint(group, "-", i), v1alpha1.SchedulerName, *spec.DeepCopy())
		pods[i].Labels = o.labels(group)
		pods[i].Labels[v1alpha1.LabelApplication], pods[i].Labels[v1alpha1.LabelQueue] = group, o.queue
	}
	r.runPods(o, pods)
}

// settleResidents submits work that never ends, so that there is something to preempt, and something to count at rest.
func (r *rig) settleResidents() {
	idle := pod(polite + harness.Forever)
	settle := func(queue, user string, runs int, b *harness.Builder) {
		r.submit(owner{r.Namespace, queue, user}, b, invariants.LabelRunning, fmt.Sprint(runs))
	}
	settle(v1alpha1.DefaultQueue, "alice", 3, harness.App("service").Master(on(steady, idle)).Workers(2, idle).Cleanup(pod("true")))
	settle(v1alpha1.DefaultQueue, "bob", 4, harness.App("band").Gang(4, idle))
	settle("root.low", "alice", 80, harness.App("borrower").Workers(80, idle))
	settle("root.small", "bob", 4, harness.App("crowd").Workers(6, idle))
	settle("root.batch.a", "alice", 0, harness.App("mistyped").Workers(200, harness.Mounting("no-such-claim", idle)))
	settle("root.small", "bob", 0, harness.App("too-wide").Gang(5, idle))
}

func stopped(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
