package serving_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/test/harness"
	"github.com/bobbin-dev/bobbin/test/serving"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	master  = v1alpha1.RoleMaster
	worker  = v1alpha1.RoleWorker
	forever = harness.Forever
)

var (
	app  = harness.App
	spec = harness.Spec

	installation *serving.Installation
)

// world is a cluster whose operator serves the webhook and the extender.
type world struct{ *harness.World }

func newWorld(t *testing.T, flags ...string) *world {
	t.Helper()
	if installation == nil {
		first := harness.NewStopped(t)
		installed, err := serving.Install(first.Ctx, first.Cluster)
		first.Must(err)
		installation = installed
	}
	w := &world{harness.NewStopped(t, installation.Options(flags...).Args...)}
	w.start()
	return w
}

func (w *world) start() {
	w.T.Helper()
	w.Start()
	w.Must(process.Guard(w.Ctx, installation.AwaitWebhook, w.Operator))
}

func (w *world) restart() {
	w.T.Helper()
	w.Crash()
	w.start()
}

// in puts an object into the world's namespace.
func (w *world) in(object client.Object) client.Object {
	object.SetNamespace(w.Namespace)
	return object
}

// startScheduler runs the delegate until the test ends, or with an edit some other kube-scheduler.
func (w *world) startScheduler(edit func(*schedulerconfig.KubeSchedulerConfiguration)) {
	w.T.Helper()
	scheduler, err := installation.StartScheduler(w.Ctx, edit)
	w.Must(err)
	w.T.Cleanup(scheduler.Kill)
}

// grant gives a subject a ClusterRole in the world's namespace.
func (w *world) grant(role string, subject rbacv1.Subject) {
	w.T.Helper()
	w.Create(&rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "grant-"},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{subject},
	})
}

func (w *world) userWith(role, name string, groups ...string) client.Client {
	w.T.Helper()
	identity, err := w.User(name, groups...)
	w.Must(err)
	w.grant(role, rbacv1.Subject{Kind: rbacv1.UserKind, Name: name})
	return w.ClientFor(identity)
}

// tenant returns an ordinary user, who may edit the world's namespace and nothing else.
func (w *world) tenant(name string, groups ...string) client.Client {
	w.T.Helper()
	return w.userWith("edit", name, groups...)
}

// account returns a service account with a tenant's rights.
func (w *world) account(namespace, name string) client.Client {
	w.T.Helper()
	identity, err := w.ServiceAccount(w.Ctx, namespace, name)
	w.Must(err)
	w.grant("edit", rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name})
	return w.ClientFor(identity)
}

// inside returns the client that a pod's own token gives.
func (w *world) inside(pod *corev1.Pod) client.Client {
	w.T.Helper()
	request, err := w.Clientset.CoreV1().ServiceAccounts(w.Namespace).CreateToken(w.Ctx, pod.Spec.ServiceAccountName,
		&authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
			BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
		}}, metav1.CreateOptions{})
	w.Must(err)
	config := rest.AnonymousClientConfig(w.Config)
	config.BearerToken = request.Status.Token
	return w.ClientFor(sandbox.Identity{Config: config})
}

// declare creates a queue, and waits until the operator has seen it.
func (w *world) declare(name, spec string) {
	w.T.Helper()
	w.Must(w.Apply(fmt.Sprintf("{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: %s}, spec: %s}", name, spec)))
	harness.Await(w.World, client.ObjectKey{Name: name}, "applied", func(q *v1alpha1.Queue) bool {
		return len(q.Status.Conditions) > 0 && q.Status.Conditions[0].ObservedGeneration == q.Generation
	})
}

// refused fails the test, and goes on, unless there is an error that says something.
func (w *world) refused(err error, saying string) {
	w.T.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		w.T.Errorf("want a refusal that says %q, got: %v", saying, err)
	}
}

func (w *world) patch(c client.Client, object client.Object, patch string) error {
	return c.Patch(w.Ctx, object.DeepCopyObject().(client.Object), client.RawPatch(types.MergePatchType, []byte(patch)))
}

// adopted returns a pod for Bobbin to schedule, with labels given as key, value, key, value.
func adopted(name string, spec corev1.PodSpec, labels ...string) *corev1.Pod {
	pod := harness.Pod(name, v1alpha1.SchedulerName, spec)
	for pair := range slices.Chunk(labels, 2) {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, pair[0], pair[1])
	}
	return pod
}

func annotated[T client.Object](object T, key, value string) T {
	annotations := object.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[key] = value
	object.SetAnnotations(annotations)
	return object
}

// standing is a pod's phase once it has a node, and until then the reason that it gives.
func standing(pod *corev1.Pod) string {
	if pod.Spec.NodeName != "" {
		return string(pod.Status.Phase)
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled {
			return condition.Reason
		}
	}
	return "Silent"
}

func (w *world) awaitPod(name, want string) *corev1.Pod {
	w.T.Helper()
	return harness.Await(w.World, w.Key(name), want, func(pod *corev1.Pod) bool { return standing(pod) == want })
}

// census counts pods by their standing.
type census = map[string]int

// awaitPods waits until the namespace's pods are exactly as counted, and returns them by standing.
func (w *world) awaitPods(want census) (pods map[string][]corev1.Pod) {
	w.T.Helper()
	w.Eventually(func() error {
		var list corev1.PodList
		w.Must(w.Client.List(w.Ctx, &list, client.InNamespace(w.Namespace)))
		got := census{}
		pods = map[string][]corev1.Pod{}
		for _, pod := range list.Items {
			got[standing(&pod)]++
			pods[standing(&pod)] = append(pods[standing(&pod)], pod)
		}
		if !maps.Equal(got, want) {
			return fmt.Errorf("the pods are %v, and not %v", got, want)
		}
		return nil
	})
	return pods
}

// awaitUsers waits until a queue's users hold what is given, such as "alice=2 bob=1" in CPUs.
func (w *world) awaitUsers(queue, want string) {
	w.T.Helper()
	harness.Await(w.World, client.ObjectKey{Name: queue}, "held as "+want, func(q *v1alpha1.Queue) bool {
		var held []string
		for _, user := range q.Status.Users {
			held = append(held, user.User+"="+user.Used.Cpu().String())
		}
		slices.Sort(held)
		return strings.Join(held, " ") == want
	})
}
