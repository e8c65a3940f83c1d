package facts

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func TestWhatAPodUsesOfAResourceQuota(t *testing.T) {
	two := apiresource.MustParse("2")
	pod := &corev1.Pod{Spec: corev1.PodSpec{PriorityClassName: "high", Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{
		Requests: corev1.ResourceList{"cpu": apiresource.MustParse("1"), "example.com/gpu": two},
		Limits:   corev1.ResourceList{"cpu": two, "example.com/gpu": two},
	}}}}}
	requests, _ := resource.OfPod(pod)
	in := func(scope corev1.ResourceQuotaScope) corev1.ResourceQuotaSpec {
		return corev1.ResourceQuotaSpec{Scopes: []corev1.ResourceQuotaScope{scope}}
	}
	class := func(operator corev1.ScopeSelectorOperator, values ...string) corev1.ResourceQuotaSpec {
		return corev1.ResourceQuotaSpec{ScopeSelector: &corev1.ScopeSelector{MatchExpressions: []corev1.ScopedResourceSelectorRequirement{
			{ScopeName: corev1.ResourceQuotaScopePriorityClass, Operator: operator, Values: values},
		}}}
	}
	for _, c := range []struct {
		entry corev1.ResourceName
		spec  corev1.ResourceQuotaSpec
		want  int64
	}{
		{entry: "count/pods", want: 1},
		{entry: "cpu", want: 1000},
		{entry: "limits.cpu", want: 2000},
		{entry: "requests.example.com/gpu", want: 2000},
		{entry: "limits.example.com/gpu"},
		{entry: "example.com/gpu"},
		{entry: "services"},
		{"pods", in(corev1.ResourceQuotaScopeNotTerminating), 1},
		{"pods", in(corev1.ResourceQuotaScopeTerminating), 0},
		{"pods", in(corev1.ResourceQuotaScopeNotBestEffort), 1},
		{"pods", in(corev1.ResourceQuotaScopeBestEffort), 0},
		{"pods", in(corev1.ResourceQuotaScopeCrossNamespacePodAffinity), 0},
		{"pods", class(corev1.ScopeSelectorOpIn, "high"), 1},
		{"pods", class(corev1.ScopeSelectorOpNotIn, "high"), 0},
		{"pods", class(corev1.ScopeSelectorOpExists), 1},
		{"pods", class(corev1.ScopeSelectorOpDoesNotExist), 0},
	} {
		if _, got := QuotaSubjectOf(pod).Usage(requests, &corev1.ResourceQuota{Spec: c.spec}, c.entry); got != c.want {
			t.Errorf("%s in %v: got %d, want %d", c.entry, &c.spec, got, c.want)
		}
	}
}
