package harness

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// Await reads an object again and again until holds is true of it.
func Await[T any, P interface {
	*T
	client.Object
}](w *World, key client.ObjectKey, what string, holds func(P) bool) P {
	w.T.Helper()
	var object P
	w.Eventually(func() error {
		object = new(T)
		if err := w.Client.Get(w.Ctx, key, object); err != nil || holds(object) {
			return err
		}
		object.SetManagedFields(nil)
		text, _ := yaml.Marshal(object)
		return fmt.Errorf("%s never came to be %s:\n%s", key.Name, what, text)
	})
	return object
}

// Key names an object in the world's namespace.
func (w *World) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: w.Namespace, Name: name}
}

// AwaitApp waits until holds is true of an application's status, and returns the application.
func (w *World) AwaitApp(name, what string, holds func(*v1alpha1.ApplicationStatus) bool) *v1alpha1.Application {
	w.T.Helper()
	return Await(w, w.Key(name), what, func(app *v1alpha1.Application) bool { return holds(&app.Status) })
}

// AwaitState waits until an application is in a state, and fails at once if it ends in another.
func (w *World) AwaitState(name string, state v1alpha1.ApplicationState) *v1alpha1.Application {
	w.T.Helper()
	app := w.AwaitApp(name, string(state), func(s *v1alpha1.ApplicationStatus) bool { return s.State == state || s.State.Final() })
	if app.Status.State != state {
		w.T.Fatalf("%s ended as %s and not %s: %s: %s", name, app.Status.State, state, app.Status.Reason, app.Status.Message)
	}
	return app
}

// AwaitReason waits until an application gives a reason, for a wait or for its end, in a message that has all the given words.
func (w *World) AwaitReason(name string, reason v1alpha1.Reason, words ...string) *v1alpha1.Application {
	w.T.Helper()
	return w.AwaitApp(name, fmt.Sprintf("%s with %q", reason, words), func(s *v1alpha1.ApplicationStatus) bool {
		return s.Reason == reason && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(s.Message, word) })
	})
}

// AwaitWaiting waits until an application says that it lacks containers, and has that many running.
func (w *World) AwaitWaiting(name string, running int32) *v1alpha1.Application {
	w.T.Helper()
	return w.AwaitApp(name, "waiting", func(s *v1alpha1.ApplicationStatus) bool {
		return meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionWaiting) && s.Containers.Running == running
	})
}

// AwaitAllocation waits until holds is true of an allocation's status, and returns the allocation.
func (w *World) AwaitAllocation(name, what string, holds func(*v1alpha1.ContainerAllocationStatus) bool) *v1alpha1.ContainerAllocation {
	w.T.Helper()
	return Await(w, w.Key(name), what, func(a *v1alpha1.ContainerAllocation) bool {
		return a.Status.ObservedGeneration == a.Generation && holds(&a.Status)
	})
}

// AwaitUsed waits until a queue reports that it uses that many CPUs.
func (w *World) AwaitUsed(queue, cpus string) *v1alpha1.Queue {
	w.T.Helper()
	if queue == v1alpha1.DefaultQueue && cpus == "0" {
		// Undeclared, it gets an object only if it is in use when its status is due, which short work is not.
		w.Must(client.IgnoreAlreadyExists(w.Client.Create(w.Ctx, &v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{
			Name: queue, Labels: map[string]string{v1alpha1.LabelImplicit: "true"},
		}})))
	}
	return Await(w, client.ObjectKey{Name: queue}, "using "+cpus+" CPUs", func(q *v1alpha1.Queue) bool {
		return q.Status.State != "" && q.Status.Used.Cpu().Equal(resource.MustParse(cpus))
	})
}

// AwaitRunning waits until exactly that many of an application's pods of one role run, and returns them.
func (w *World) AwaitRunning(application string, role v1alpha1.Role, count int) (running []corev1.Pod) {
	w.T.Helper()
	w.Eventually(func() error {
		running = slices.DeleteFunc(w.Pods(application, role), func(p corev1.Pod) bool {
			return p.Status.Phase != corev1.PodRunning || p.DeletionTimestamp != nil
		})
		if len(running) != count {
			return fmt.Errorf("%s runs %d %s pods, and not %d", application, len(running), role, count)
		}
		return nil
	})
	return running
}

// AwaitGone waits until an object no longer exists, whether or not a namesake has taken its place.
func (w *World) AwaitGone(object client.Object) {
	w.T.Helper()
	w.Eventually(func() error {
		stored := object.DeepCopyObject().(client.Object)
		err := w.Client.Get(w.Ctx, client.ObjectKeyFromObject(object), stored)
		if apierrors.IsNotFound(err) || err == nil && object.GetUID() != "" && stored.GetUID() != object.GetUID() {
			return nil
		}
		return fmt.Errorf("%s is still there (%v)", object.GetName(), err) //nolint:errorlint // err is usually nil.
	})
}

// Exit ends a running pod's containers with an exit code, and waits until its node has reported that.
func (w *World) Exit(pod corev1.Pod, code int) {
	w.T.Helper()
	w.Must(w.Nodes.Exit(w.Ctx, &pod, code))
	w.Eventually(func() error {
		var stored corev1.Pod
		err := w.Client.Get(w.Ctx, client.ObjectKeyFromObject(&pod), &stored)
		if err == nil && stored.UID == pod.UID && stored.Status.Phase == corev1.PodRunning {
			return fmt.Errorf("%s is still running", pod.Name)
		}
		return client.IgnoreNotFound(err)
	})
}

// Journal returns the nodes' own record of one kind of event, for an application's pods of one role.
func (w *World) Journal(event kubelet.Event, application string, role v1alpha1.Role) []kubelet.Entry {
	return slices.DeleteFunc(w.Nodes.Journal(), func(e kubelet.Entry) bool {
		return e.Event != event || e.Pod.Labels[v1alpha1.LabelApplication] != application || e.Pod.Labels[v1alpha1.LabelRole] != string(role)
	})
}

// Equal fails the test, and goes on, unless two values are equal.
func Equal[T comparable](w *World, what string, got, want T) {
	w.T.Helper()
	if got != want {
		w.T.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Env returns a variable of a pod's first container.
func Env(pod *corev1.Pod, name string) string {
	for _, variable := range pod.Spec.Containers[0].Env {
		if variable.Name == name {
			return variable.Value
		}
	}
	return ""
}

// Records lists the Applications that Bobbin has written for the workloads of a name.
func (w *World) Records(name string) []v1alpha1.Application {
	w.T.Helper()
	var list v1alpha1.ApplicationList
	w.Must(w.Client.List(w.Ctx, &list, client.InNamespace(w.Namespace), client.MatchingFields{"spec.workload.name": name}))
	return list.Items
}

// AwaitRecord waits until holds is true of the status of one of those, and returns that.
func (w *World) AwaitRecord(name, what string, holds func(*v1alpha1.ApplicationStatus) bool) (record *v1alpha1.Application) {
	w.T.Helper()
	w.Eventually(func() error {
		var statuses []v1alpha1.ApplicationStatus
		for _, app := range w.Records(name) {
			if statuses = append(statuses, app.Status); app.Status.Workload != nil && holds(&app.Status) {
				record = &app
				return nil
			}
		}
		text, _ := yaml.Marshal(statuses)
		return fmt.Errorf("workload %s never came to be %s:\n%s", name, what, text)
	})
	return record
}

// AwaitRecordIn is AwaitRecord for a state and a reason.
func (w *World) AwaitRecordIn(name string, state v1alpha1.ApplicationState, reason v1alpha1.Reason) *v1alpha1.Application {
	w.T.Helper()
	return w.AwaitRecord(name, fmt.Sprintf("%s (%s)", state, reason), func(s *v1alpha1.ApplicationStatus) bool { return s.State == state && s.Reason == reason })
}
