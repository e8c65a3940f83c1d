package differential_test

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

// recorder is an extender. It notes the nodes that have passed kube-scheduler's filters, and refuses them all.
type recorder struct {
	mu    sync.Mutex
	nodes map[string]sets.Set[string] // By pod.
}

func (r *recorder) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	var call extenderv1.ExtenderArgs
	if err := json.NewDecoder(request.Body).Decode(&call); err != nil {
		http.Error(response, err.Error(), http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.nodes[call.Pod.Name] = sets.New(*call.NodeNames...)
	_ = json.NewEncoder(response).Encode(extenderv1.ExtenderFilterResult{NodeNames: &[]string{}}) // kube-scheduler calls again.
}

// kubeSchedulersNodes returns the nodes that each stored pod fits on, by the pod's name.
func (w *world) kubeSchedulersNodes(pods []*corev1.Pod) map[string]sets.Set[string] {
	record := &recorder{nodes: map[string]sets.Set[string]{}}
	server := httptest.NewServer(record)
	defer server.Close()
	process, err := w.api.StartScheduler(w.Context(), &schedulerconfig.KubeSchedulerConfiguration{
		PercentageOfNodesToScore: new(int32(100)),
		Extenders:                []schedulerconfig.Extender{{URLPrefix: server.URL, FilterVerb: "filter", NodeCacheCapable: true}},
	})
	must(w.T, err)
	defer process.Kill()

	undecided := map[string][]corev1.PodCondition{}
	for _, p := range pods {
		undecided[p.Name] = nil
	}
	err = wait.PollUntilContextTimeout(w.Context(), 500*time.Millisecond, 2*time.Minute, false, func(ctx context.Context) (bool, error) {
		var list corev1.PodList
		err := w.api.Client.List(ctx, &list)
		for _, p := range list.Items {
			if slices.ContainsFunc(p.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable }) {
				delete(undecided, p.Name)
			} else if _, waits := undecided[p.Name]; waits {
				undecided[p.Name] = p.Status.Conditions
			}
		}
		return len(undecided) == 0, err
	})
	if err != nil {
		w.Fatalf("kube-scheduler has not judged these pods (%v): %v", err, undecided)
	}
	record.mu.Lock()
	defer record.mu.Unlock()
	return maps.Clone(record.nodes)
}

// newBobbin returns a scheduler that knows the cluster.
func (w *world) newBobbin() *scheduler.Scheduler {
	s := scheduler.New(scheduler.DefaultOptions())
	s.SetTime(time.Now())
	for _, object := range w.objects {
		if resident, isPod := object.(*corev1.Pod); isPod {
			s.SetPod(pod.Observe(resident).Pod)
		} else {
			s.SetObject(object)
		}
	}
	return s
}

// bobbinsNodes returns the nodes that a scheduler grants a pod on, and takes each grant back. The pod is
// confined to each node in turn by locality, since a node affinity would change which nodes a spread counts.
func (w *world) bobbinsNodes(s *scheduler.Scheduler, unbound *corev1.Pod) sets.Set[string] {
	nodes, app := sets.New[string](), facts.AppID(unbound.Name)
	shape := &facts.Shape{Size: pod.Observe(unbound).Size, Constraints: node.ConstraintsOf(unbound)}
	s.SetApplication(facts.Application{ID: app, Namespace: unbound.Namespace, Name: unbound.Name, User: "user"})
	defer s.RemoveApplication(app)
	for _, name := range w.nodes {
		ask := facts.AskID(unbound.Name + " on " + name)
		s.SetAsk(facts.Ask{
			ID: ask, App: app, Role: v1alpha1.RoleWorker, Count: 1, Shape: shape,
			Locality: &v1alpha1.Locality{Nodes: []v1alpha1.Name{v1alpha1.Name(name)}, Strict: true},
		})
		for _, grant := range s.Schedule(1).Grants {
			nodes.Insert(grant.Node)
			s.LaunchFailed(grant.Container, facts.LaunchFailure{})
		}
		s.RemoveAsk(ask)
	}
	return nodes
}
