package differential_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/scheduler/node/nodetest"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// trialsPerRule is how many pairs of pods try each rule in each cluster.
const trialsPerRule = 4

// rule is something in a pod that may keep it off some nodes.
type rule struct {
	name string
	// base, unless it is nil, gives a pod what add refines.
	base, add func(*world, *corev1.Pod)
}

var rules = slices.Concat(podRules, volumeRules, deviceRules)

// trial is two unbound pods that differ in one rule.
type trial struct {
	rule          string
	without, with *corev1.Pod
}

// Both schedulers name every node that each pod fits on, and none is bound. Pods come in pairs
// that differ in one rule, which shows that each rule has decided something.
func TestKubeSchedulerAgreesOnEveryNodeThatAPodFitsOn(t *testing.T) {
	cluster := startSandbox(t)
	admitted, rejected := map[string]int{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*clusters; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, cluster, seed)
			w.addResidents()
			w.addStorage()
			w.addDevices()
			trials, pods := w.drawTrials()

			bobbin, theirs := w.newBobbin(), w.kubeSchedulersNodes(pods)
			for _, pod := range pods {
				w.compare(pod, w.bobbinsNodes(bobbin, pod), theirs[pod.Name])
			}
			bobbin.Schedule(0)
			must(t, bobbin.Audit())
			for _, tried := range trials {
				admitted[tried.rule] += theirs[tried.with.Name].Len()
				rejected[tried.rule] += theirs[tried.without.Name].Difference(theirs[tried.with.Name]).Len()
			}
			t.Logf("%d pods were compared on each of %d nodes", len(pods), len(w.nodes))
		})
	}
	for _, r := range rules {
		report := t.Logf
		if admitted[r.name] == 0 || rejected[r.name] == 0 {
			report = t.Errorf
		}
		report("%s: admitted %d nodes and rejected %d", r.name, admitted[r.name], rejected[r.name])
	}
}

// smallPod returns a pod with random labels and no rule, which fits on any node that is not tainted or full.
func (w *world) smallPod() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: w.name("pod"), Namespace: oneOf(w, nodetest.Namespaces...),
			Labels: map[string]string{"app": oneOf(w, apps...), "version": oneOf(w, "1", "2")},
		},
		Spec: harness.Spec("10m", harness.Forever),
	}
}

// resident returns a small pod on a random node.
func (w *world) resident() *corev1.Pod {
	pod := w.smallPod()
	pod.Spec.NodeName = oneOf(w, w.nodes...)
	return pod
}

// drawTrials stores the pods of every trial. Some have a second rule as well.
func (w *world) drawTrials() (trials []trial, pods []*corev1.Pod) {
	for _, r := range slices.Repeat(rules, trialsPerRule) {
		without := w.smallPod()
		if w.oneIn(2) {
			without.Spec.Tolerations = []corev1.Toleration{{Key: oneOf(w, "spot", "dedicated"), Operator: corev1.TolerationOpExists}}
		}
		if other := oneOf(w, rules...); w.oneIn(3) {
			other.prepare(w, without)
			other.add(w, without)
		}
		r.prepare(w, without)
		with := without.DeepCopy()
		with.Name = w.name("pod")
		r.add(w, with)
		trials, pods = append(trials, trial{r.name, without, with}), append(pods, without, with)
	}
	for _, pod := range pods {
		must(w.T, w.api.Client.Create(w.Context(), pod))
	}
	return trials, pods
}

func (r *rule) prepare(w *world, pod *corev1.Pod) {
	if r.base != nil {
		r.base(w, pod)
	}
}

func (w *world) compare(pod *corev1.Pod, ours, theirs sets.Set[string]) {
	if !ours.Equal(theirs) {
		pod.ManagedFields = nil
		text, _ := yaml.Marshal(pod) // A pod always encodes.
		w.Errorf("%s fits on %v only for Bobbin, and on %v only for kube-scheduler:\n%s",
			pod.Name, sets.List(ours.Difference(theirs)), sets.List(theirs.Difference(ours)), text)
	}
}
