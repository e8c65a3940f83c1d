package scheduler

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/node"
)

func TestSamplesCoverEveryNodeThatMayBeUsedAndNoOther(t *testing.T) {
	w := newWorld(t)
	var names []string
	usable := sets.New[string]()
	for i := range 3 * sampleSize {
		name, state := fmt.Sprint("n", i), "cordoned"
		if names = append(names, name); i%2 == 0 {
			state = ""
			usable.Insert(name)
		}
		w.run(fmt.Sprintf("node %s cpu=4 %s", name, state))
	}
	w.run("ask a.w count=40 delegated")
	w.settle()

	seen := sets.New[string]()
	for _, pod := range sorted(w.pods) {
		sample, _ := w.ledger.Filter(snapshot(pod), names, node.Apart)
		again, _ := w.ledger.Filter(snapshot(pod), names, node.Apart)
		if sets.New(sample...).Len() != sampleSize || !slices.Equal(sample, again) {
			t.Fatalf("%s was offered %v, and then %v", pod.Name, sample, again)
		}
		seen.Insert(sample...)
		if all, _ := w.ledger.Filter(snapshot(pod), names, node.Toward); !usable.Equal(sets.New(all...)) {
			t.Fatalf("%s, drawn to certain nodes, was offered only %v", pod.Name, all)
		}
	}
	if !seen.Equal(usable) {
		t.Errorf("wrongly offered or left out: %v", sets.List(seen.SymmetricDifference(usable)))
	}
}
