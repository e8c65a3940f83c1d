package model

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func TestNoDryRunOutlivesItsApplication(t *testing.T) {
	m := New(DefaultOptions())
	app := &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "a", UID: "uid", ResourceVersion: "1"},
		Spec:       v1alpha1.ApplicationSpec{Requests: []v1alpha1.Request{{Name: "w"}}},
	}
	m.Set(app)
	m.Set(&v1alpha1.ContainerAllocation{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "a.big", UID: "ask", ResourceVersion: "2"},
		Spec: v1alpha1.ContainerAllocationSpec{
			Application: v1alpha1.ApplicationReference{Name: "a", UID: "uid", Attempt: 1},
			Request:     "w", Count: 1, Resources: v1alpha1.Amounts{"cpu": "64"},
		},
	})
	asked := m.TakeWork().DryRuns
	if len(asked) != 2 {
		t.Fatalf("got %d dry runs, want the request's and the allocation's", len(asked))
	}

	ended := app.DeepCopy()
	ended.ResourceVersion, ended.Status.State, ended.Status.Outcome = "3", v1alpha1.ApplicationKilled, v1alpha1.ApplicationKilled
	m.Set(ended)
	for _, dryRun := range asked {
		if !dryRun.dropped {
			t.Errorf("%s is still asked about", dryRun.subject)
		}
	}
}
