package node_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/node/nodetest"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// twin answers the cluster's questions from the API objects alone, by trying every node.
type twin struct {
	nodes       map[string]*corev1.Node
	pods        []*corev1.Pod
	teams       map[string]string
	spread      bool
	partitionOf func(map[string]string) string
}

type question struct {
	pod *corev1.Pod
	node.Request
}

func (w *twin) free(n *corev1.Node) resource.Vector {
	free, _ := resource.FromList(n.Status.Allocatable)
	for _, pod := range w.pods {
		if pod.Spec.NodeName == n.Name {
			free = free.Sub(sizeOf(pod))
		}
	}
	return free
}

func untolerated(q question, n *corev1.Node, preferences bool) (count int) {
	for _, taint := range n.Spec.Taints {
		if (taint.Effect == corev1.TaintEffectPreferNoSchedule) == preferences &&
			!helpers.TolerationsTolerateTaint(logr.Discard(), q.pod.Spec.Tolerations, &taint, false) {
			count++
		}
	}
	return count
}

func (w *twin) couldHold(q question, n *corev1.Node) bool {
	selected, _ := nodeaffinity.GetRequiredNodeAffinity(q.pod).Match(n)
	size, _ := resource.FromList(n.Status.Allocatable)
	return selected && w.partitionOf(n.Labels) == q.Partition && untolerated(q, n, false) == 0 &&
		n.Labels[q.Within.Key] == q.Within.Value && q.Size.FitsIn(size)
}

func (w *twin) suits(q question, n *corev1.Node) bool {
	return w.couldHold(q, n) && !n.Spec.Unschedulable && n.Status.Conditions[0].Status == corev1.ConditionTrue
}

func (w *twin) fits(q question, n *corev1.Node) bool {
	return w.suits(q, n) && q.Size.FitsIn(w.free(n)) && !slices.ContainsFunc(w.pods, func(placed *corev1.Pod) bool {
		return placed.Spec.NodeName == n.Name && sharePort(placed, q.pod) || w.repels(placed, q.pod, n)
	})
}

func sharePort(a, b *corev1.Pod) bool {
	portsOf := func(pod *corev1.Pod) []corev1.ContainerPort {
		if init := pod.Spec.InitContainers; len(init) > 0 && init[0].RestartPolicy != nil {
			return slices.Concat(init[0].Ports, pod.Spec.Containers[0].Ports)
		}
		return pod.Spec.Containers[0].Ports
	}
	for _, p := range portsOf(a) {
		for _, q := range portsOf(b) {
			apart := strings.HasPrefix(p.HostIP, "127") && strings.HasPrefix(q.HostIP, "127") && p.HostIP != q.HostIP
			if p.HostPort == q.HostPort && (p.Protocol == corev1.ProtocolUDP) == (q.Protocol == corev1.ProtocolUDP) && !apart {
				return true
			}
		}
	}
	return false
}

func (w *twin) repels(placed, pod *corev1.Pod, n *corev1.Node) bool {
	home := w.nodes[placed.Spec.NodeName]
	if home == nil || placed.Spec.Affinity == nil || placed.Spec.Affinity.PodAntiAffinity == nil {
		return false
	}
	term := placed.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0]
	pods, _ := metav1.LabelSelectorAsSelector(term.LabelSelector)
	namespaces, _ := metav1.LabelSelectorAsSelector(term.NamespaceSelector)
	inScope := slices.Contains(term.Namespaces, pod.Namespace) || namespaces.Matches(labels.Set{"team": w.teams[pod.Namespace]}) ||
		len(term.Namespaces) == 0 && term.NamespaceSelector == nil && pod.Namespace == placed.Namespace
	domain := home.Labels[term.TopologyKey]
	return inScope && pods.Matches(labels.Set(pod.Labels)) && domain != "" && domain == n.Labels[term.TopologyKey]
}

// order returns a list that sorts lower for a better node.
func (w *twin) order(q question, n *corev1.Node) []int64 {
	var preference, idle, lead int64
	if q.pod.Spec.Affinity != nil {
		terms, _ := nodeaffinity.NewPreferredSchedulingTerms(q.pod.Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
		preference = terms.Score(n)
	}
	free := w.free(n).Positive()
	for _, device := range []resource.Name{nodetest.NIC, nodetest.GPU} {
		if _, listed := n.Status.Allocatable[device]; q.Size.Get(device) > 0 {
			lead = free.Get(device)
		} else if listed {
			idle++
		}
	}
	sign := int64(1)
	if w.spread {
		sign = -1
	}
	order := []int64{int64(untolerated(q, n, true)), -preference, idle}
	for _, amount := range []int64{lead, free.Get(resource.CPU), free.Get(resource.Memory), free.Get(resource.Pods),
		free.Get(resource.Storage), int64(slices.Index(nodeNames, n.Name))} {
		order = append(order, sign*amount)
	}
	return order
}

func (w *twin) where(q question, holds func(question, *corev1.Node) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.nodes)), func(name string) bool { return !holds(q, w.nodes[name]) })
}

var nodeNames = strings.Fields("a b c d e f g h i j k l m n o p q r s t u v w x")

// pair drives a cluster and its twin alike.
type pair struct {
	twin
	cluster    *node.Cluster
	footprints []*node.Footprint
	// questions come up again and again, so that they meet classes that have fallen behind.
	questions []question
}

func (p *pair) setNode(t *rapid.T, name string) {
	n := nodetest.Node(t, name)
	if rapid.IntRange(0, 15).Draw(t, "health") == 7 {
		n.Status.Conditions[0].Status = corev1.ConditionUnknown
	}
	p.nodes[name] = n
	p.cluster.Set(n)
}

func (p *pair) configure(t *rapid.T) {
	choice := rapid.SampledFrom([]v1alpha1.NodeChoice{v1alpha1.NodeChoicePack, v1alpha1.NodeChoiceSpread}).Draw(t, "choice")
	apart := rapid.SampledFrom([]string{"none", "3", "1"}).Draw(t, "generation apart")
	p.spread = choice == v1alpha1.NodeChoiceSpread
	p.partitionOf = func(labels map[string]string) string {
		if labels["generation"] == apart {
			return "apart"
		}
		return v1alpha1.DefaultPartition
	}
	p.cluster.Configure(choice, p.partitionOf)
}

func (p *pair) setTeam(t *rapid.T, namespace string) {
	p.teams[namespace] = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "team")
	p.cluster.SetNamespace(namespace, map[string]string{"team": p.teams[namespace]})
}

func (p *pair) charge(pod *corev1.Pod) {
	footprint := node.FootprintOf(pod)
	p.pods, p.footprints = append(p.pods, pod), append(p.footprints, footprint)
	p.cluster.Charge(pod.Spec.NodeName, sizeOf(pod), footprint)
}

func (p *pair) uncharge(t *rapid.T) {
	if len(p.pods) == 0 {
		return
	}
	i := rapid.IntRange(0, len(p.pods)-1).Draw(t, "pod")
	p.cluster.Uncharge(p.pods[i].Spec.NodeName, sizeOf(p.pods[i]), p.footprints[i])
	p.pods, p.footprints = slices.Delete(p.pods, i, i+1), slices.Delete(p.footprints, i, i+1)
}

func (p *pair) place(t *rapid.T) {
	q := p.questions[rapid.IntRange(0, len(p.questions)-1).Draw(t, "question")]
	avoided := rapid.SampledFrom(nodeNames).Draw(t, "avoided")
	fitting := p.where(q, p.fits)
	allowed := slices.DeleteFunc(slices.Clone(fitting), func(name string) bool { return name == avoided })
	var want string
	if len(allowed) > 0 {
		want = slices.MinFunc(allowed, func(a, b string) int { return slices.Compare(p.order(q, p.nodes[a]), p.order(q, p.nodes[b])) })
	}
	if got := nameOf(p.cluster.Pick(q.Request, func(n *node.Node) bool { return n.Name() != avoided })); got != want {
		t.Fatalf("Pick = %q, want %q of %v", got, want, allowed)
	}
	p.compare(t, q, fitting)
	if want != "" {
		pod := q.pod.DeepCopy()
		pod.Spec.NodeName = want
		p.charge(pod)
	}
}

func (p *pair) compare(t *rapid.T, q question, fitting []string) {
	for _, name := range nodeNames {
		if got := p.cluster.Check(p.cluster.Node(name), q.Request); got.OK() != slices.Contains(fitting, name) {
			t.Fatalf("Check(%s) = %v, but these fit: %v", name, got, fitting)
		}
	}
	if got, want := slices.Sorted(slices.Values(namesOf(p.cluster.Suitable(q.Request)))), p.where(q, p.suits); !slices.Equal(got, want) {
		t.Fatalf("Suitable = %v, want %v", got, want)
	}
	if got, could := p.cluster.CouldHold(q.Request), p.where(q, p.couldHold); got != (len(could) > 0) {
		t.Fatalf("CouldHold = %v, but these could: %v", got, could)
	}
	want := "there are no nodes"
	if all := p.where(q, func(q question, n *corev1.Node) bool { return p.partitionOf(n.Labels) == q.Partition }); len(all) > 0 {
		want = fmt.Sprintf("%d of %d nodes", len(fitting), len(all))
	}
	if got := p.cluster.Explain(q.Request); !strings.HasPrefix(got, want) {
		t.Fatalf("Explain = %q, want it to start with %q", got, want)
	}
}

func TestClusterAgreesWithNaiveTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &pair{twin: twin{nodes: map[string]*corev1.Node{}, teams: map[string]string{}}, cluster: node.NewCluster()}
		p.configure(t)
		for _, namespace := range nodetest.Namespaces {
			p.setTeam(t, namespace)
		}
		for _, name := range nodeNames[3:] {
			p.setNode(t, name)
		}
		for range 5 {
			q := question{pod: nodetest.Pod(t, nodeNames)}
			q.Request = requestOf(q.pod)
			q.Partition = cmp.Or(rapid.SampledFrom([]string{"", "", "", "apart"}).Draw(t, "partition"), q.Partition)
			q.Within = rapid.SampledFrom([]node.Label{{}, {}, {}, {Key: "zone", Value: "a"}}).Draw(t, "within")
			p.questions = append(p.questions, q)
		}
		steps := []func(*rapid.T){
			p.place, p.place, p.place, p.place, p.place, p.uncharge, p.uncharge, p.configure,
			func(t *rapid.T) { p.charge(nodetest.Resident(t, nodeNames)) },
			func(t *rapid.T) { p.setNode(t, rapid.SampledFrom(nodeNames).Draw(t, "node")) },
			func(t *rapid.T) { p.setTeam(t, rapid.SampledFrom(nodetest.Namespaces).Draw(t, "namespace")) },
			func(t *rapid.T) {
				name := rapid.SampledFrom(nodeNames).Draw(t, "node")
				delete(p.nodes, name)
				p.cluster.Remove(name)
			},
		}
		for range 15 {
			for _, step := range rapid.Permutation(steps).Draw(t, "steps") {
				step(t)
			}
			if err := p.cluster.Audit(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
