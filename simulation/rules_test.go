package simulation_test

import (
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
	"github.com/bobbin-dev/bobbin/simulation"
)

// rule is something that narrows where a template's pods may run. Under each, a gang of three pods of one CPU fits an empty cluster.
type rule struct {
	name string
	add  func(w *world, namespace string, template *corev1.PodTemplateSpec)
}

var rules = []rule{
	{"a zonal claim", mounting(func(w *world, _ string) corev1.Volume { return storage.Claimed(pick(w, "east", "west")) })},
	{"a local claim", mounting(func(w *world, _ string) corev1.Volume { return storage.Claimed(pick(w, hosts...)) })},
	{"a claim that binds on first use", mounting(func(w *world, namespace string) corev1.Volume {
		name := fmt.Sprint("first-use", w.random.IntN(6))
		try(w.VolumeClaims.Create(newClaim(namespace, name, zonalClass)))
		return storage.Claimed(name)
	})},
	{"an ephemeral zonal volume", mounting(func(*world, string) corev1.Volume { return storage.Ephemeral(zonalClass) })},
	{"an ephemeral local volume", mounting(func(*world, string) corev1.Volume { return storage.Ephemeral(localClass) })},
	{"an ephemeral volume that binds at once", mounting(func(*world, string) corev1.Volume { return storage.Ephemeral(immediateClass) })},
	{"a claim that is not there yet", mounting(func(w *world, _ string) corev1.Volume { return storage.Claimed(pick(w, lateClaim, missingClaim)) })},
	{"a spread", func(w *world, _ string, template *corev1.PodTemplateSpec) {
		term := w.team(template, "spread", pick(w, corev1.LabelTopologyZone, corev1.LabelHostname))
		template.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: term.TopologyKey, LabelSelector: term.LabelSelector, WhenUnsatisfiable: pick(w, corev1.DoNotSchedule, corev1.DoNotSchedule, corev1.ScheduleAnyway),
		}}
	}},
	{"affinity", func(w *world, _ string, template *corev1.PodTemplateSpec) {
		template.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			w.team(template, "together", pick(w, corev1.LabelTopologyZone, corev1.LabelHostname)),
		}}}
	}},
	{"anti-affinity", func(w *world, _ string, template *corev1.PodTemplateSpec) {
		template.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			w.team(template, "apart", corev1.LabelHostname),
		}}}
	}},
	{"a device of its own", func(_ *world, _ string, template *corev1.PodTemplateSpec) {
		template.Spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimTemplateName: new("gpu")}}
	}},
	{"a shared device", func(_ *world, _ string, template *corev1.PodTemplateSpec) {
		template.Spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimName: new("gpu")}}
	}},
}

func mounting(volume func(w *world, namespace string) corev1.Volume) func(*world, string, *corev1.PodTemplateSpec) {
	return func(w *world, namespace string, template *corev1.PodTemplateSpec) {
		template.Spec.Volumes = []corev1.Volume{volume(w, namespace)}
	}
}

// submitGang creates a gang whose members each have a claim of their own, and a rule about one another too.
func (w *world) submitGang() {
	w.installDrivers()
	template, namespace := w.podTemplate(1, false), w.namespace()
	claim, between := pick(w, "an ephemeral zonal volume", "an ephemeral local volume", "a device of its own", extendedResource), pick(w, "a spread", "affinity", "anti-affinity")
	for _, r := range rules {
		if r.name == claim || r.name == between {
			r.add(w, namespace, &template)
		}
	}
	if claim == extendedResource {
		template.Spec.Containers[0].Resources.Limits = corev1.ResourceList{extendedResource: cpus(1)}
	}
	request := v1alpha1.Request{
		Name: "r0", Count: pick[int32](w, 3, 4), MinCount: pick[int32](w, 2, 3), MaxAttempts: 2, OnFailure: v1alpha1.RetryContainer, Template: encoded(template),
	}
	app := w.newApplication(namespace)
	app.Spec.Requests = []v1alpha1.Request{request}
	w.tell("submit %s to %s: %d workers (minCount=%d) with %s and %s", simulation.KeyOf(app), app.Spec.Queue, request.Count, request.MinCount, claim, between)
	try(w.Applications.Create(app))
}

// submitWithTopology creates a gang that must share a zone, as an Application or as pods to adopt.
func (w *world) submitWithTopology() {
	template, namespace := w.podTemplate(1, false), w.namespace()
	app, count := w.newApplication(namespace), pick[int32](w, 2, 3)
	if w.chance(3) {
		w.tell("adopt %s in %s: %d pods in one zone", app.Name, app.Spec.Queue, count)
		for i := range count {
			p := &corev1.Pod{ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: *template.Spec.DeepCopy()}
			p.Namespace, p.Name, p.Spec.SchedulerName = namespace, fmt.Sprint("zonal-", app.Name, "-", i), v1alpha1.SchedulerName
			p.Labels = map[string]string{v1alpha1.LabelApplication: "zonal-" + app.Name, v1alpha1.LabelQueue: app.Spec.Queue}
			p.Annotations[v1alpha1.AnnotationMinCount], p.Annotations[v1alpha1.AnnotationRequiredTopology] = fmt.Sprint(count), corev1.LabelTopologyZone
			try(w.Pods.Create(p))
		}
		return
	}
	topology := &v1alpha1.Topology{Required: corev1.LabelTopologyZone, Preferred: pick[v1alpha1.LabelKey](w, "", corev1.LabelHostname)}
	if w.chance(2) {
		topology.Slices = []v1alpha1.Slice{{Required: corev1.LabelHostname, Size: 2}}
	}
	app.Spec.Requests = []v1alpha1.Request{{
		Name: "r0", Count: count, MinCount: pick(w, 2, count), MaxAttempts: 2, OnFailure: v1alpha1.RetryContainer, Topology: topology, Template: encoded(template),
	}}
	w.tell("submit %s to %s: %d workers (minCount=%d) with the topology %v", simulation.KeyOf(app), app.Spec.Queue, count, app.Spec.Requests[0].MinCount, *topology)
	try(w.Applications.Create(app))
}

// team labels a template, and returns a term that selects the label. Values are few, so that applications share them.
func (w *world) team(template *corev1.PodTemplateSpec, label, key string) corev1.PodAffinityTerm {
	template.Labels = map[string]string{label: fmt.Sprint(w.random.IntN(2), "-", path.Base(key))}
	return corev1.PodAffinityTerm{TopologyKey: key, LabelSelector: &metav1.LabelSelector{MatchLabels: template.Labels}}
}

// withRule returns a template of one CPU under one of the rules, and says which.
func (w *world) withRule(namespace string) (corev1.PodTemplateSpec, string) {
	w.installDrivers()
	template, r := w.podTemplate(1, false), pick(w, rules...)
	r.add(w, namespace, &template)
	return template, "with " + r.name
}
