package view

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func cpu(amount string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
}

func queue(name, used, guaranteed, limit string) *Queue {
	return &Queue{Name: name, QueueStatus: v1alpha1.QueueStatus{
		State: v1alpha1.QueueRunning, QueueUsage: v1alpha1.QueueUsage{Used: cpu(used), Guaranteed: cpu(guaranteed), Limit: cpu(limit)},
	}}
}

// rows gives each queue's state, and its CPUs as used/guaranteed/limit.
func rows(tree []*Queue) (rows []string) {
	for _, q := range tree {
		g := q.In("").Gauge("")
		rows = append(rows, fmt.Sprintf("%s %s %s/%s/%s", q.Name, q.State, g.Used, g.Guaranteed, g.Limit))
	}
	return rows
}

func TestDefaultQueueShowsWhenThereIsNoOther(t *testing.T) {
	for name, test := range map[string]struct {
		objects []*Queue
		want    []string
	}{
		"no objects":    {nil, []string{"root Running 0/-/-", "root.default Running 0/-/-"}},
		"only root":     {[]*Queue{queue("root", "0", "8", "8")}, []string{"root Running 0/8/8", "root.default Running 0/-/-"}},
		"in use":        {[]*Queue{queue("root.default", "1", "8", "8")}, []string{"root Running 1/8/8", "root.default Running 1/8/8"}},
		"another queue": {[]*Queue{queue("root.a", "0", "0", "8")}, []string{"root Running 0/8/8", "root.a Running 0/0/8"}},
	} {
		if diff := cmp.Diff(test.want, rows(Tree(WithDefault(test.objects)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTree(t *testing.T) {
	// A dash sorts before a dot, so the order of the names is not that of the tree.
	objects := []*Queue{
		queue("root.a-b", "1", "4", "6"), queue("root.a.x", "2", "4", "6"), queue("root.a", "2", "4", "6"), queue("root.gone.y", "0", "0", "0"),
	}
	want := []string{
		"root Running 3/8/8", "root.a Running 2/4/6", "root.a.x Running 2/4/6", "root.a-b Running 1/4/6",
		"root.gone Missing 0/0/-", "root.gone.y Running 0/0/0",
	}
	for range 2 { // The objects are shared, and must come through unchanged.
		if diff := cmp.Diff(want, rows(Tree(objects))); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	if got := Subtree(Tree(objects), "root.a"); len(got) != 2 {
		t.Errorf("root.a has %d queues in its subtree, want itself and root.a.x", len(got))
	}
}

func TestGaugeOfAQueueAboveALoweredLimit(t *testing.T) {
	if g := queue("root.a", "8", "2", "4").In("").Gauge(""); g.UsedPart != 1 || g.GuaranteedPart != 0.25 {
		t.Errorf("got %+v, want a full bar with a quarter guaranteed", g)
	}
}

func TestAmounts(t *testing.T) {
	list := corev1.ResourceList{}
	for name, amount := range map[corev1.ResourceName]string{"a.com/gpu": "2", "pods": "3", "memory": "1536Mi", "cpu": "2500m", "b.com/none": "0"} {
		list[name] = resource.MustParse(amount)
	}
	if got, want := Amounts(list), "2.5 cpu, 1.5Gi memory, 2 a.com/gpu"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyALongSilenceSettlesAnUnknownOperator(t *testing.T) {
	fresh := &Application{Unanswered: true, Created: time.Now()}
	answered := &Application{Created: time.Now().Add(-time.Hour)}
	ignored := &Application{Unanswered: true, Created: answered.Created}
	got := []OperatorState{
		Operator{State: OperatorUnknown}.Given(fresh, answered).State,
		Operator{State: OperatorUnknown}.Given(fresh, ignored).State,
		Operator{State: OperatorRunning}.Given(ignored).State,
	}
	if diff := cmp.Diff([]OperatorState{OperatorUnknown, OperatorSilent, OperatorRunning}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
