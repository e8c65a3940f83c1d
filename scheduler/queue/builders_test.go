package queue_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// specs reads YAML, indented by tabs, that maps queues' names to their specs.
func specs(t *testing.T, text string) map[string]*v1alpha1.QueueSpec {
	t.Helper()
	var parsed map[string]*v1alpha1.QueueSpec
	if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "\t", "  ")), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func build(t *testing.T, declared string) *queue.Tree {
	t.Helper()
	return queue.Build(queue.Source{Declared: specs(t, declared)})
}

// size reads the inside of a YAML map, such as "cpu: 4, memory: 1Gi".
func size(t *testing.T, text string) resource.Vector {
	t.Helper()
	var amounts v1alpha1.Amounts
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &amounts); err != nil {
		t.Fatal(err)
	}
	v, err := resource.FromAmounts(amounts)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// faultsOf lists every fault of the tree with no nodes, as "queue Reason: message".
func faultsOf(tree *queue.Tree) []string {
	var lines []string
	add := func(q *queue.Queue, faults []queue.Fault) {
		for _, fault := range faults {
			lines = append(lines, q.Name+" "+string(fault.Reason)+": "+fault.Message)
		}
	}
	for _, q := range tree.Queues {
		add(q, q.Faults)
	}
	for _, partition := range tree.Partitions {
		for i, allotment := range tree.Divide(partition.Name, resource.Vector{}, resource.Vector{}) {
			add(tree.Queues[i], allotment.Faults)
		}
	}
	return lines
}
