package pod

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// ExpectedDuration reads the annotation of a pod, a template or an Application. It is zero if there is none.
func ExpectedDuration(annotations map[string]string) (time.Duration, error) {
	text, given := annotations[v1alpha1.AnnotationExpectedDuration]
	if !given {
		return 0, nil
	}
	expected, err := time.ParseDuration(strings.TrimSpace(text))
	if err != nil || expected <= 0 || expected > facts.LongestTime {
		return 0, fmt.Errorf("%s must be a time with its unit, such as 30s, 90m or 48h, of at most ten years, and is %.40q", v1alpha1.AnnotationExpectedDuration, text)
	}
	return max(expected, time.Second), nil
}

// deadlineOf returns a pod's activeDeadlineSeconds, or zero.
func deadlineOf(spec *corev1.PodSpec) time.Duration {
	return time.Duration(min(max(ptr.Deref(spec.ActiveDeadlineSeconds, 0), 0), int64(facts.LongestTime/time.Second))) * time.Second
}
