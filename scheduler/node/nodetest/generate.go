// Package nodetest generates random nodes and pods for tests. The API server accepts them all,
// and they draw on so few labels, taints and ports that their constraints often meet.
package nodetest

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

// The extended resources that nodes and pods may have.
const (
	GPU corev1.ResourceName = "example.com/gpu"
	NIC corev1.ResourceName = "example.com/nic"
)

// Namespaces are those that pods are in. Terms select them by the label "team", a or b.
var Namespaces = []string{"north", "south"}

func oneOf[T any](t *rapid.T, what string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, what)
}

// oneIn is true about once in n draws.
func oneIn(t *rapid.T, n int, what string) bool {
	return rapid.Permutation(append(make([]bool, n-1), true)).Draw(t, what)[0]
}

func quantities(amounts map[corev1.ResourceName]string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for name, amount := range amounts {
		if amount != "" {
			list[name] = resource.MustParse(amount)
		}
	}
	return list
}

// Node draws a ready node.
func Node(t *rapid.T, name string) *corev1.Node {
	n := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
		corev1.LabelHostname: name,
		"zone":               oneOf(t, "zone", "a", "b", "c", ""),
		"disk":               oneOf(t, "disk", "ssd", "hdd", ""),
		"generation":         oneOf(t, "generation", "1", "2", "3"),
	}}}
	maps.DeleteFunc(n.Labels, func(_, value string) bool { return value == "" })
	for _, key := range []string{"dedicated", "spot"} {
		if oneIn(t, 4, "tainted") {
			n.Spec.Taints = append(n.Spec.Taints, corev1.Taint{Key: key, Value: oneOf(t, "value", "a", "b"), Effect: effect(t)})
		}
	}
	n.Spec.Unschedulable = oneIn(t, 12, "cordoned")
	n.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	n.Status.Allocatable = quantities(map[corev1.ResourceName]string{
		corev1.ResourceCPU:              oneOf(t, "cpu", "8", "4", "2"),
		corev1.ResourceMemory:           oneOf(t, "memory", "16Gi", "8Gi", "4Gi"),
		corev1.ResourceEphemeralStorage: oneOf(t, "storage", "10Gi", "2Gi"),
		corev1.ResourcePods:             oneOf(t, "pods", "110", "8", "3"),
		GPU:                             oneOf(t, "gpus", "", "", "4", "1"),
		NIC:                             oneOf(t, "nics", "", "", "2"),
	})
	n.Status.Capacity = n.Status.Allocatable
	return n
}

func effect(t *rapid.T) corev1.TaintEffect {
	return oneOf(t, "effect", corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
}

// Pod draws a pod that needs no kube-scheduler. Its affinity may name some of the given nodes.
func Pod(t *rapid.T, nodes []string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: oneOf(t, "namespace", Namespaces...),
		Labels:    map[string]string{"app": app(t)},
	}}
	spec := &pod.Spec
	spec.Containers = []corev1.Container{container(t, "main")}
	if oneIn(t, 5, "has init container") {
		spec.InitContainers = []corev1.Container{container(t, "init")}
		if oneIn(t, 2, "is sidecar") {
			spec.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
	}
	if oneIn(t, 5, "has selector") {
		spec.NodeSelector = oneOf(t, "selector", map[string]string{"zone": "a"}, map[string]string{"disk": "ssd"}, map[string]string{"zone": "b", "disk": "hdd"})
	}
	if oneIn(t, 3, "has affinity") {
		spec.Affinity = &corev1.Affinity{NodeAffinity: nodeAffinity(t, nodes)}
	}
	if oneIn(t, 3, "tolerates") {
		spec.Tolerations = []corev1.Toleration{oneOf(t, "toleration",
			corev1.Toleration{Operator: corev1.TolerationOpExists},
			corev1.Toleration{Key: "spot", Operator: corev1.TolerationOpExists},
			corev1.Toleration{Key: "dedicated", Value: "a"},
			corev1.Toleration{Key: "dedicated", Value: "b", Effect: effect(t)})}
	}
	return pod
}

func app(t *rapid.T) string { return oneOf(t, "app", "web", "db", "etl", "ml") }

func container(t *rapid.T, name string) corev1.Container {
	c := corev1.Container{Name: name, Image: "example.com/image"}
	devices := map[corev1.ResourceName]string{}
	for _, device := range []corev1.ResourceName{GPU, NIC} {
		if oneIn(t, 7, "has device") {
			devices[device] = oneOf(t, "devices", "1", "2")
		}
	}
	c.Resources.Limits = quantities(devices)
	c.Resources.Requests = quantities(map[corev1.ResourceName]string{
		corev1.ResourceCPU:              oneOf(t, "cpu", "500m", "1", "3", ""),
		corev1.ResourceMemory:           oneOf(t, "memory", "512Mi", "2Gi", "6Gi", ""),
		corev1.ResourceEphemeralStorage: oneOf(t, "storage", "", "", "1Gi", "3Gi"),
	})
	maps.Copy(c.Resources.Requests, c.Resources.Limits)
	if oneIn(t, 4, "has port") {
		c.Ports = []corev1.ContainerPort{{
			ContainerPort: 80,
			HostPort:      oneOf[int32](t, "port", 8080, 8081),
			HostIP:        oneOf(t, "address", "", "0.0.0.0", "127.0.0.1", "127.0.0.2"),
			Protocol:      oneOf(t, "protocol", corev1.ProtocolTCP, "", corev1.ProtocolUDP),
		}}
	}
	return c
}

func nodeAffinity(t *rapid.T, nodes []string) *corev1.NodeAffinity {
	term := rapid.Custom(func(t *rapid.T) corev1.NodeSelectorTerm {
		if oneIn(t, 4, "by name") {
			return corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{{
				Key:      metav1.ObjectNameField,
				Operator: oneOf(t, "operator", corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn),
				Values:   []string{oneOf(t, "node", nodes...)},
			}}}
		}
		return corev1.NodeSelectorTerm{MatchExpressions: rapid.SliceOfN(rapid.SampledFrom([]corev1.NodeSelectorRequirement{
			{Key: "zone", Operator: corev1.NodeSelectorOpIn, Values: []string{"a", "c"}},
			{Key: "zone", Operator: corev1.NodeSelectorOpNotIn, Values: []string{"a"}},
			{Key: "disk", Operator: corev1.NodeSelectorOpExists},
			{Key: "disk", Operator: corev1.NodeSelectorOpDoesNotExist},
			{Key: "generation", Operator: corev1.NodeSelectorOpGt, Values: []string{"1"}},
		}), 1, 2).Draw(t, "expressions")}
	})
	affinity := &corev1.NodeAffinity{}
	if terms := rapid.SliceOfN(term, 0, 2).Draw(t, "required"); len(terms) > 0 {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: terms}
	}
	for _, preference := range rapid.SliceOfN(term, 0, 2).Draw(t, "preferred") {
		affinity.PreferredDuringSchedulingIgnoredDuringExecution = append(affinity.PreferredDuringSchedulingIgnoredDuringExecution,
			corev1.PreferredSchedulingTerm{Weight: oneOf[int32](t, "weight", 1, 10), Preference: preference})
	}
	return affinity
}

// Resident draws a pod that is already on one of the nodes, and may have required anti-affinity.
func Resident(t *rapid.T, nodes []string) *corev1.Pod {
	pod := Pod(t, nodes)
	pod.Spec.NodeName = oneOf(t, "node", nodes...)
	if oneIn(t, 2, "is sociable") {
		return pod
	}
	term := corev1.PodAffinityTerm{
		TopologyKey: oneOf(t, "topology", corev1.LabelHostname, "zone", "disk"),
		LabelSelector: oneOf(t, "selector",
			&metav1.LabelSelector{MatchLabels: map[string]string{"app": app(t)}},
			appSelector(metav1.LabelSelectorOpIn, "db", "ml"),
			appSelector(metav1.LabelSelectorOpNotIn, "web", "etl", "ml"),
			&metav1.LabelSelector{},
			nil),
		Namespaces:        slices.Clone(Namespaces[:oneOf(t, "namespaces", 0, 0, 1, 2)]),
		NamespaceSelector: oneOf(t, "namespace selector", nil, nil, &metav1.LabelSelector{}, &metav1.LabelSelector{MatchLabels: map[string]string{"team": "a"}}),
	}
	pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term},
	}}
	return pod
}

func appSelector(operator metav1.LabelSelectorOperator, apps ...string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: operator, Values: apps}}}
}
