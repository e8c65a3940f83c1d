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
		var spec corev1.PodSpec
		if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
		if got := LeaningOf(&spec); got != want {
			t.Errorf("%s: got leaning %d, want %d", text, got, want)
		}
	}
}
