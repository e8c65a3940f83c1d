package chaos

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// snapshot is the cluster as it is stored.
type snapshot struct {
	queues       v1alpha1.QueueList
	applications v1alpha1.ApplicationList
	allocations  v1alpha1.ContainerAllocationList
	pods         corev1.PodList
	namespaces   corev1.NamespaceList
}

func (r *rig) snapshot() (s snapshot) {
	for _, list := range []client.ObjectList{&s.queues, &s.applications, &s.allocations, &s.pods, &s.namespaces} {
		r.Must(r.Client.List(r.Ctx, list))
	}
	return s
}

// figures returns what the ledger reports of each queue.
func (s snapshot) figures() map[string]v1alpha1.QueueStatus {
	figures := map[string]v1alpha1.QueueStatus{}
	for _, queue := range s.queues.Items {
		queue.Status.Conditions = nil
		figures[queue.Name] = queue.Status
	}
	return figures
}

// check returns what is not as it must be at rest.
func (s snapshot) check() []violation {
	var f findings
	s.checkCharges(&f)
	s.checkWork(&f)
	s.checkNothingIsStuck(&f)
	return f.violations
}

// placed returns the pods of Bobbin's queues that hold room on a node.
func (s snapshot) placed() []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(s.pods.Items), func(p corev1.Pod) bool {
		return p.Labels[labelQueue] == "" || p.Spec.NodeName == "" || stopped(&p)
	})
}

func (s snapshot) checkCharges(f *findings) {
	figures := s.figures()
	for _, name := range append(slices.Collect(maps.Keys(queues)), v1alpha1.DefaultQueue) {
		within := func(queue string) bool { return strings.HasPrefix(queue+".", name+".") }
		status, total, byUser := figures[name], int64(0), map[string]int64{}
		for _, pod := range s.placed() {
			if within(pod.Labels[labelQueue]) {
				total += cpus(&pod)
			}
			if pod.Labels[labelQueue] == name {
				byUser[pod.Labels[labelUser]] += cpus(&pod)
			}
		}
		_, declared := queues[name]
		if used := status.Used.Cpu().Value(); used != total || declared && status.State == "" {
			f.broke(1, "%s is %q and charged %d CPUs, and its pods hold %d", name, status.State, used, total)
		}
		reported := map[string]int64{}
		for _, user := range status.Users {
			reported[user.User] = user.Used.Cpu().Value()
		}
		for _, user := range users {
			if reported[user] != byUser[user] {
				f.broke(1, "%s is charged %d CPUs in %s, and holds %d", user, reported[user], name, byUser[user])
			}
		}
		idle := !slices.ContainsFunc(s.applications.Items, func(a v1alpha1.Application) bool { return within(a.Spec.Queue) && !a.Status.State.Final() })
		if idle && len(status.Used)+len(status.Pending)+len(status.MasterUsed)+int(status.RunningApplications+status.WaitingApplications) > 0 {
			f.broke(1, "%s has no work, and reports %+v", name, status)
		}
	}
}

func (s snapshot) checkWork(f *findings) {
	running, exists := map[types.UID]int32{}, map[types.UID]bool{"": true}
	for _, pod := range s.placed() {
		if running[applicationOf(&pod)]++; pod.Status.Phase != corev1.PodRunning {
			f.broke(10, "%s does not run", pod.Name)
		}
	}
	for _, app := range s.applications.Items {
		exists[app.UID] = true
		if runs, resident := app.Labels[labelRuns]; resident && runs != fmt.Sprint(running[app.UID]) || !resident && !app.Status.State.Final() {
			f.broke(10, "%s runs %d pods: %s %s", app.Name, running[app.UID], app.Status.Reason, app.Status.Message)
		}
		wanted := int32(0)
		for _, request := range app.Spec.Requests {
			if wanted += request.Count; running[app.UID] > 0 && running[app.UID] < request.MinCount {
				f.broke(8, "%s holds %d of a gang of %d", app.Name, running[app.UID], request.MinCount)
			}
		}
		waiting := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionWaiting)
		if !app.Status.State.Final() && running[app.UID] < wanted && (waiting == nil || waiting.Status != metav1.ConditionTrue || waiting.Message == "") {
			f.broke(10, "%s waits and does not say why", app.Name)
		}
	}
	for _, pod := range s.pods.Items {
		if !exists[applicationOf(&pod)] {
			f.broke(10, "%s has outlived its application", pod.Name)
		}
	}
	for _, allocation := range s.allocations.Items {
		if !exists[allocation.Spec.Application.UID] {
			f.broke(10, "%s has outlived its application", allocation.Name)
		}
	}
}

func (s snapshot) checkNothingIsStuck(f *findings) {
	for _, list := range []client.ObjectList{&s.queues, &s.applications, &s.allocations, &s.pods, &s.namespaces} {
		items, _ := meta.ExtractList(list) // They are all lists.
		for _, item := range items {
			if object := item.(client.Object); object.GetDeletionTimestamp() != nil {
				f.broke(10, "%s is stuck in deletion with finalizers %q", object.GetName(), object.GetFinalizers())
			}
		}
	}
	for _, pod := range s.pods.Items {
		if stopped(&pod) && len(pod.Finalizers) > 0 {
			f.broke(10, "%s has stopped and keeps its finalizer", pod.Name)
		}
	}
}
