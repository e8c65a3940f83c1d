package queue_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func TestExamplesInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/queues.md")
	if err != nil {
		t.Fatal(err)
	}
	var trees []*queue.Tree
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1) {
		declared := map[string]*v1alpha1.QueueSpec{}
		for manifest := range strings.SplitSeq(string(example[1]), "---\n") {
			var object v1alpha1.Queue
			if err := yaml.UnmarshalStrict([]byte(manifest), &object); err != nil {
				t.Fatal(err)
			}
			declared[object.Name] = &object.Spec
		}
		trees = append(trees, queue.Build(queue.Source{Declared: declared}))
	}

	const gpu = "nvidia.com/gpu"
	nodes := size(t, "cpu: 100, nvidia.com/gpu: 10")
	for i, tree := range trees {
		for j, a := range tree.Divide(v1alpha1.DefaultPartition, nodes, nodes) {
			q := tree.Queues[j]
			if len(q.Faults)+len(a.Faults) > 0 {
				t.Errorf("%s has faults: %v %v", q.Name, q.Faults, a.Faults)
			}
			row := fmt.Sprintf("| `%s` |", q.Name)
			for _, name := range []resource.Name{resource.CPU, gpu} {
				row += fmt.Sprintf(" %s | %s |", resource.Format(name, a.Guaranteed.Get(name)), resource.Format(name, a.Limit.Get(name)))
			}
			if i == 0 && q.Origin == queue.Declared && !strings.Contains(string(page), row) {
				t.Errorf("the first example's table lacks the row %s", row)
			}
		}
	}
	if len(trees) == 0 {
		t.Error("the page has no example")
	}
}
