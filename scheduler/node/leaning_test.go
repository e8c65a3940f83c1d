package node

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestLeaning(t *testing.T) {
	const preferred = "{preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}"
	for text, want := range map[string]Leaning{
		"{}": Indifferent,
		"topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule}]":                     Indifferent,
		"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}": Indifferent,
		"affinity: {nodeAffinity: " + preferred + "}":                                         Indifferent,
		"topologySpreadConstraints: [{whenUnsatisfiable: ScheduleAnyway}]":                    Apart,
		"affinity: {podAntiAffinity: " + preferred + "}":                                      Apart,
		"affinity: {podAntiAffinity: " + preferred + ", nodeAffinity: " + preferred + "}":     Toward,
		"affinity: {podAffinity: " + preferred + "}":                                          Toward,
		"resourceClaims: [{name: gpu}]":                                                       Toward,
	} {
		var pod corev1.Pod
		if err := yaml.UnmarshalStrict([]byte(text), &pod.Spec); err != nil {
			t.Fatal(err)
		}
		if got := LeaningOf(&pod); got != want {
			t.Errorf("%s: got leaning %d, want %d", text, got, want)
		}
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonSchedulerError}}
		if got := LeaningOf(&pod); got != max(want, Restless) {
			t.Errorf("%s: got leaning %d after an error", text, got)
		}
	}
}
