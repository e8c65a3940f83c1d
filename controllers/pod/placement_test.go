package pod

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestKueuesTopologyTiesWhatKueueWouldGroup(t *testing.T) {
	for kind, tied := range map[string]bool{"StatefulSet": true, "ReplicaSet": false} {
		var a Adoption
		a.readPosition(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Annotations:     map[string]string{"kueue.x-k8s.io/podset-required-topology": "rack"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: kind, Name: "serve", Controller: new(true)}},
		}}, nil)
		if (a.Position != nil) != tied || a.Fault != "" {
			t.Errorf("a pod of a %s has the position %+v, and the fault %q", kind, a.Position, a.Fault)
		}
	}
}
