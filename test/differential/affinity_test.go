package differential_test

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/scheduler/node/nodetest"
)

const (
	// Some residents avoid the pods with these labels: in their own namespace, or in those that they select.
	avoidedNearby    = "avoided-nearby"
	avoidedElsewhere = "avoided-elsewhere"
	// newApp is the application of no resident.
	newApp = "new"
)

var (
	apps         = []string{"web", "db", "etl"}
	topologyKeys = []string{corev1.LabelHostname, "zone", "disk", "generation"}
)

var podRules = []rule{
	{name: "spread", add: addSpread},
	{"spread with minDomains", addSpread, func(w *world, p *corev1.Pod) { lastSpread(p).MinDomains = new(oneOf[int32](w, 3, 4, 30)) }},
	{"spread with matchLabelKeys", addSpread, func(_ *world, p *corev1.Pod) { lastSpread(p).MatchLabelKeys = []string{"version"} }},
	{"spread with nodeAffinityPolicy", func(w *world, p *corev1.Pod) {
		addSpread(w, p)
		p.Spec.NodeSelector = oneOf(w, map[string]string{"disk": "ssd"}, map[string]string{"zone": "a"}, map[string]string{"generation": "2"})
	}, func(_ *world, p *corev1.Pod) {
		lastSpread(p).NodeAffinityPolicy = new(corev1.NodeInclusionPolicyIgnore)
	}},
	{"spread with nodeTaintsPolicy", func(w *world, p *corev1.Pod) {
		addSpread(w, p)
		lastSpread(p).NodeTaintsPolicy = new(corev1.NodeInclusionPolicyHonor)
	}, func(_ *world, p *corev1.Pod) { lastSpread(p).NodeTaintsPolicy = new(corev1.NodeInclusionPolicyIgnore) }},

	{name: "affinity", add: func(w *world, p *corev1.Pod) { addAffinity(p, w.term()) }},
	{name: "affinity across namespaces", add: func(w *world, p *corev1.Pod) { addAffinity(p, w.acrossNamespaces(w.term())) }},
	{name: "affinity with label keys", add: func(w *world, p *corev1.Pod) { addAffinity(p, w.withLabelKeys(w.term())) }},
	{"two affinity terms", func(w *world, p *corev1.Pod) { addAffinity(p, w.term()) }, func(w *world, p *corev1.Pod) { addAffinity(p, w.term()) }},
	{"affinity of the first pod to its own kind", func(_ *world, p *corev1.Pod) { p.Labels["app"] = newApp }, func(w *world, p *corev1.Pod) {
		addAffinity(p, corev1.PodAffinityTerm{TopologyKey: oneOf(w, topologyKeys...), LabelSelector: labelled("app", newApp)})
	}},

	{name: "anti-affinity", add: func(w *world, p *corev1.Pod) { addAntiAffinity(p, w.term()) }},
	{name: "anti-affinity across namespaces", add: func(w *world, p *corev1.Pod) { addAntiAffinity(p, w.acrossNamespaces(w.term())) }},
	{name: "anti-affinity with label keys", add: func(w *world, p *corev1.Pod) { addAntiAffinity(p, w.withLabelKeys(w.term())) }},
	{name: "a resident's anti-affinity", add: func(_ *world, p *corev1.Pod) { p.Labels[avoidedNearby] = "true" }},
	{name: "a resident's anti-affinity across namespaces", add: func(_ *world, p *corev1.Pod) { p.Labels[avoidedElsewhere] = "true" }},
}

// addResidents adds the pods that spreads count and terms select. Some are being deleted, and some have finished.
func (w *world) addResidents() {
	for range 2 * nodeCount {
		pod := w.resident()
		switch key := oneOf(w, topologyKeys[:2]...); w.random.IntN(10) {
		case 0:
			addAntiAffinity(pod, corev1.PodAffinityTerm{TopologyKey: key, LabelSelector: labelled(avoidedNearby, "true")})
		case 1:
			addAntiAffinity(pod, w.acrossNamespaces(corev1.PodAffinityTerm{TopologyKey: key, LabelSelector: labelled(avoidedElsewhere, "true")}))
		}
		switch w.create(pod); w.random.IntN(12) {
		case 0:
			must(w.T, w.api.Client.Delete(w.Context(), pod, client.GracePeriodSeconds(3600)))
			must(w.T, w.api.Client.Get(w.Context(), client.ObjectKeyFromObject(pod), pod))
		case 1:
			pod.Status.Phase = corev1.PodSucceeded
			w.updateStatus(pod)
		}
	}
}

func labelled(key, value string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{key: value}}
}

func (w *world) selector() *metav1.LabelSelector {
	byExpression := func(operator metav1.LabelSelectorOperator, values ...string) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: operator, Values: values}}}
	}
	app := oneOf(w, apps...)
	return oneOf(w, labelled("app", app), labelled("app", app), byExpression(metav1.LabelSelectorOpIn, app, newApp),
		byExpression(metav1.LabelSelectorOpNotIn, app), byExpression(metav1.LabelSelectorOpExists), &metav1.LabelSelector{})
}

// addSpread adds a constraint for a key that the pod has none for.
func addSpread(w *world, pod *corev1.Pod) {
	keys := slices.DeleteFunc(slices.Clone(topologyKeys), func(key string) bool {
		return slices.ContainsFunc(pod.Spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool { return c.TopologyKey == key })
	})
	pod.Spec.TopologySpreadConstraints = append(pod.Spec.TopologySpreadConstraints, corev1.TopologySpreadConstraint{
		MaxSkew: oneOf[int32](w, 1, 1, 2), TopologyKey: oneOf(w, keys...), WhenUnsatisfiable: corev1.DoNotSchedule,
		LabelSelector: oneOf(w, labelled("app", pod.Labels["app"]), w.selector()),
	})
}

func lastSpread(pod *corev1.Pod) *corev1.TopologySpreadConstraint {
	return &pod.Spec.TopologySpreadConstraints[len(pod.Spec.TopologySpreadConstraints)-1]
}

func (w *world) term() corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{TopologyKey: oneOf(w, corev1.LabelHostname, oneOf(w, topologyKeys...)), LabelSelector: w.selector()}
}

func (w *world) acrossNamespaces(term corev1.PodAffinityTerm) corev1.PodAffinityTerm {
	team := labelled("team", oneOf(w, namespaceTeams...))
	if term.NamespaceSelector = oneOf(w, nil, team, team, &metav1.LabelSelector{}); term.NamespaceSelector == nil || w.oneIn(3) {
		term.Namespaces = []string{oneOf(w, nodetest.Namespaces...)}
	}
	return term
}

func (w *world) withLabelKeys(term corev1.PodAffinityTerm) corev1.PodAffinityTerm {
	*oneOf(w, &term.MatchLabelKeys, &term.MismatchLabelKeys) = []string{"version"}
	return term
}

// ensure returns what a field points to, which it first makes if the field is nil.
func ensure[T any](field **T) *T {
	*field = cmp.Or(*field, new(T))
	return *field
}

func addAffinity(pod *corev1.Pod, term corev1.PodAffinityTerm) {
	terms := &ensure(&ensure(&pod.Spec.Affinity).PodAffinity).RequiredDuringSchedulingIgnoredDuringExecution
	*terms = append(*terms, term)
}

func addAntiAffinity(pod *corev1.Pod, term corev1.PodAffinityTerm) {
	terms := &ensure(&ensure(&pod.Spec.Affinity).PodAntiAffinity).RequiredDuringSchedulingIgnoredDuringExecution
	*terms = append(*terms, term)
}
