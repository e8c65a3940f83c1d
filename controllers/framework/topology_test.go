package framework

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

func annotatedPod(annotations map[string]string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}}
}

func TestTopologyAnnotationsAreRead(t *testing.T) {
	type slices = [v1alpha1.MaxSlices]v1alpha1.Slice
	for _, c := range []struct {
		annotations map[string]string
		want        facts.Topology
	}{
		{map[string]string{v1alpha1.AnnotationRequiredTopology: " rack\n", kueueRequired: "block"}, facts.Topology{Required: "rack"}},
		{map[string]string{kueuePreferred: "rack", kueueGroup: "all"}, facts.Topology{Group: "all", Preferred: "rack"}},
		{
			map[string]string{kueueGroup: "all", kueueSlices: `[{"topology": "block", "size": 8}, {"topology": "rack", "size": 2}]`},
			facts.Topology{Group: "all", Slices: slices{{Required: "block", Size: 8}, {Required: "rack", Size: 2}}},
		},
	} {
		if got, err := PositionOf(annotatedPod(c.annotations), nil); err != nil || *got.Topology != c.want {
			t.Errorf("%v gives %+v, %v", c.annotations, got.Topology, err)
		}
	}
}

func TestABadTopologyAnnotationIsNamed(t *testing.T) {
	for want, annotations := range map[string]map[string]string{
		kueueRequired:                       {kueueRequired: "a rack"},
		kueueSliceSize:                      {kueueSlice: "rack", kueueSliceSize: "0"},
		kueueSlices:                         {kueueSlices: `[{"topology": "block", "size": 8}, {"topology": "rack", "size": 3}]`},
		v1alpha1.AnnotationBalancedTopology: {v1alpha1.AnnotationRequiredTopology: "rack", v1alpha1.AnnotationBalancedTopology: "true"},
		ErrNoSliceSize.Error():              {v1alpha1.AnnotationSliceTopology: "rack"},
	} {
		if _, err := PositionOf(annotatedPod(annotations), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", annotations, err)
		}
	}
}

func TestALeaderWithoutSlicesIsInNone(t *testing.T) {
	leader := annotatedPod(map[string]string{lwsPrefix + "size": "3", kueueRequired: "zone"})
	leader.Labels = map[string]string{lwsPrefix + "name": "serve", lwsPrefix + "worker-index": "0"}
	if got, err := PositionOf(leader, leaderWorkerMember(leader)); err != nil || got.Rank.Index >= 0 {
		t.Errorf("its rank is %+v, %v", got.Rank, err)
	}
}

func TestEachJobIsAGangOfItsOwn(t *testing.T) {
	of := func(job string) *Member {
		owner := metav1.OwnerReference{APIVersion: "batch/v1", Kind: "Job", Name: job, Controller: new(true)}
		return JobGang(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{owner}}})
	}
	if of("a").Run == of("b").Run {
		t.Errorf("both are of the run %q", of("a").Run)
	}
}
