package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// charges describes what a queue's status says that it, its masters and each of its users hold.
func charges(status *v1alpha1.QueueStatus) []string {
	lines := []string{fmt.Sprintf("all: %s, masters: %s", status.Used.Cpu(), status.MasterUsed.Cpu())}
	for _, user := range status.Users {
		lines = append(lines, fmt.Sprintf("%s: %s", user.User, user.Used.Cpu()))
	}
	slices.Sort(lines)
	return lines
}

func (w *world) checkCharges(before *snapshot) {
	for _, queue := range before.queues {
		want := before.statusWithoutUnplaced(&queue)
		for i := range want.Users {
			if want.Users[i].User == namespace { // So 0.1.0 named the user of work with no known person.
				want.Users[i].User = "system:namespace:" + namespace
			}
		}
		w.Eventually(func() error {
			var now v1alpha1.Queue
			w.Must(w.Client.Get(w.Ctx, client.ObjectKeyFromObject(&queue), &now))
			if diff := gocmp.Diff(charges(want), charges(&now.Status)); diff != "" {
				return fmt.Errorf("the charges of %s (-before +after):\n%s", queue.Name, diff)
			}
			return nil
		})
	}
}

// statusWithoutUnplaced returns a queue's status less the pods that a kube-scheduler had yet to place. 0.1.0 charged them.
func (s *snapshot) statusWithoutUnplaced(queue *v1alpha1.Queue) *v1alpha1.QueueStatus {
	status := queue.Status.DeepCopy()
	for _, pod := range s.pods {
		paidBy, user := s.payerOf(&pod)
		if pod.Spec.NodeName != "" || len(pod.Spec.SchedulingGates) > 0 || !strings.HasPrefix(paidBy+".", queue.Name+".") {
			continue
		}
		subtractCPU(status.Used, &pod)
		for _, held := range status.Users {
			if held.User == user {
				subtractCPU(held.Used, &pod)
			}
		}
	}
	return status
}

// payerOf returns the queue and the user that a granted pod is charged to.
func (s *snapshot) payerOf(pod *corev1.Pod) (queue, user string) {
	for _, app := range s.applications {
		if metav1.IsControlledBy(pod, &app) {
			return app.Status.Queue, app.Annotations[v1alpha1.AnnotationUser]
		}
	}
	return pod.Annotations[v1alpha1.AnnotationGrantedQueue], cmp.Or(pod.Annotations[v1alpha1.AnnotationUser], namespace)
}

func subtractCPU(from corev1.ResourceList, pod *corev1.Pod) {
	left := from.Cpu()
	left.Sub(*pod.Spec.Containers[0].Resources.Requests.Cpu())
	from[corev1.ResourceCPU] = *left
}

// checkDevices wants a GPU charged for each running pod that has claimed one.
func (w *world) checkDevices(before *snapshot) {
	var want int64
	for _, pod := range before.pods {
		if pod.Status.Phase == corev1.PodRunning {
			want += int64(len(pod.Spec.ResourceClaims))
		}
	}
	harness.Await(w.World, client.ObjectKey{Name: v1alpha1.RootQueue}, fmt.Sprint("using ", want, " GPUs"), func(q *v1alpha1.Queue) bool {
		return q.Status.Used.Name("example.com/gpu", resource.DecimalSI).Value() == want
	})
}
