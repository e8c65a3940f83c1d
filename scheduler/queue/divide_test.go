package queue_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// division is a case. Each line of want is "queue: guarantee / limit", then the reasons of any faults.
type division struct {
	name, nodes, foreign, partition, queues, want string
}

func (c division) check(t *testing.T, shown func(l resource.Limit, present resource.Vector) fmt.Stringer) {
	tree, present := build(t, c.queues), size(t, c.nodes)
	allotments := tree.Divide(cmp.Or(c.partition, v1alpha1.DefaultPartition), present, present.Sub(size(t, c.foreign)))
	for want := range strings.SplitSeq(strings.TrimSpace(c.want), "\n") {
		want = strings.TrimSpace(want)
		name, _, _ := strings.Cut(want, ":")
		q := tree.Get(name)
		a := allotments[q.Index]
		got := fmt.Sprintf("%s: %v / %v", name, a.Guaranteed, shown(a.Limit, present))
		for _, fault := range append(a.Faults, q.Faults...) {
			got += " " + string(fault.Reason)
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, want)
		}
	}
}

func TestDivide(t *testing.T) {
	for _, c := range []division{
		{name: "root.default has everything until a sibling is declared", nodes: "cpu: 8", queues: `root: {}`, want: `
			root.default: cpu=8 / unlimited`},
		{name: "and then nothing", nodes: "cpu: 8", queues: `root.a: {}`, want: `
			root.a: cpu=8 / unlimited
			root.default: nothing / unlimited`},
		{name: "unless it is declared itself", nodes: "cpu: 8", queues: `{root.a: {weight: 3}, root.default: {}}`, want: `
			root.default: cpu=2 / unlimited`},
		{name: "too many percent are scaled down", nodes: "cpu: 12", queues: `{root.a: {capacity: 100%}, root.b: {capacity: 50%}, root.c: {}}`, want: `
			root.a: cpu=8 / unlimited OverCommitted
			root.b: cpu=4 / unlimited OverCommitted
			root.c: nothing / unlimited`},
		{name: "what a limit cuts goes to other weights", nodes: "cpu: 100", queues: `{root.a: {}, root.b: {maxCapacity: 40%}, root.c: {maxCapacity: 10%}}`, want: `
			root.a: cpu=50 / unlimited
			root.b: cpu=40 / cpu=40 memory=0
			root.c: cpu=10 / cpu=10 memory=0`},
		{name: "foreign pods shrink guarantees and not limits", nodes: "cpu: 10", foreign: "cpu: 2", queues: `root.a: {capacity: 50%, maxCapacity: 50%}`, want: `
			root.a: cpu=4 / cpu=5 memory=0`},
		{name: "a percentage is of the ceiling, which limits nobody else", nodes: "cpu: 4, memory: 8Gi", queues: `
			root: {cluster: {partitions: [{name: default, ceiling: {cpu: 100, x.io/gpu: 8}}]}}
			root.a: {maxCapacity: 50%}
			root.a.x: {maxCapacity: 50%}
			root.b: {maxCapacity: 100%}`, want: `
			root.a: cpu=2 memory=4Gi / cpu=50 memory=4Gi x.io/gpu=4
			root.a.x: cpu=2 memory=2Gi / cpu=25 memory=2Gi x.io/gpu=2
			root.b: cpu=2 memory=4Gi / unlimited`},
		{name: "an amount binds though no node has the resource", nodes: "cpu: 4", queues: `
			root.a: {resources: {x.io/gpu: {maxCapacity: 2}, cpu: {maxCapacity: 1E}}}
			root.a.x: {resources: {x.io/gpu: {maxCapacity: 8}}}`, want: `
			root.a: cpu=4 / x.io/gpu=2
			root.a.x: cpu=4 / x.io/gpu=2`},
		{name: "pods are limited only by name", nodes: "cpu: 4, memory: 4Gi, pods: 100", queues: `
			root.a: {maxCapacity: 50%}
			root.b: {resources: {pods: {maxCapacity: 10%}}}`, want: `
			root.a: cpu=2 memory=2Gi pods=90 / cpu=2 memory=2Gi
			root.b: cpu=2 memory=2Gi pods=10 / pods=10`},
		{name: "a partition can be closed to a queue", nodes: "cpu: 10, x.io/gpu: 16", partition: "spot", queues: `
			root: {cluster: {partitions: [{name: spot, nodeSelector: {spot: "true"}}]}}
			root.a: {capacity: 30%, maxCapacity: 60%, resources: {x.io/gpu: {capacity: 8, maxCapacity: 16}}, partitions: {spot: {maxCapacity: 0%}}}
			root.b: {capacity: 70%}`, want: `
			root.a: nothing / cpu=0 memory=0 x.io/gpu=0
			root.b: cpu=7 x.io/gpu=11 / unlimited`},
		{name: "a guarantee above the limit beside it is a mistake", nodes: "cpu: 10", queues: `
			root.a: {capacity: 50%}
			root.a.x: {capacity: 100%, maxCapacity: 20%}
			root.b: {capacity: 10%}
			root.b.x: {capacity: 100%, maxCapacity: 20%}`, want: `
			root.a.x: cpu=2 / cpu=2 memory=0 GuaranteeAboveMax
			root.b.x: cpu=1 / cpu=2 memory=0`},
		{name: "a queue without a parent takes nothing from others", nodes: "cpu: 8", queues: `{root.a: {}, root.b.x: {capacity: 100%}}`, want: `
			root.a: cpu=8 / unlimited
			root.b.x: nothing / unlimited ParentNotFound`},
	} {
		c.check(t, func(l resource.Limit, _ resource.Vector) fmt.Stringer { return l })
	}
}

func TestDivisionStaysWithinParents(t *testing.T) {
	percents := rapid.SampledFrom([]v1alpha1.Percent{"", "", "0%", "0.001%", "33.3%", "80%", "100%", "junk"})
	shares := rapid.SampledFrom([]v1alpha1.Share{"", "", "0", "3", "7Ti", "900P", "1E", "0%", "66.6%", "-1"})
	weights := rapid.Ptr(rapid.SampledFrom([]float64{0, 0.001, 1, 3, 1e6, -1}), true)
	names := []resource.Name{resource.CPU, resource.Memory, resource.Pods, "x.io/gpu"}
	path := rapid.StringMatching(`root(\.[abc]){0,3}`)
	spec := rapid.Custom(func(t *rapid.T) *v1alpha1.QueueSpec {
		spec := &v1alpha1.QueueSpec{ChildTemplate: rapid.Ptr(rapid.Just(v1alpha1.QueuePolicy{}), true).Draw(t, "template")}
		spec.Shares = v1alpha1.Shares{Capacity: percents.Draw(t, "capacity"), Weight: weights.Draw(t, "weight"), MaxCapacity: percents.Draw(t, "limit")}
		spec.Resources = rapid.MapOfN(rapid.SampledFrom(names), rapid.Custom(func(t *rapid.T) v1alpha1.ResourceShare {
			return v1alpha1.ResourceShare{Capacity: shares.Draw(t, "capacity"), Weight: weights.Draw(t, "weight"), MaxCapacity: shares.Draw(t, "limit")}
		}), 0, 2).Draw(t, "resources")
		return spec
	})
	rapid.Check(t, func(t *rapid.T) {
		tree := queue.Build(queue.Source{
			Declared: rapid.MapOfN(path, spec, 0, 20).Draw(t, "declared"),
			OnDemand: rapid.SliceOfN(path, 0, 4).Draw(t, "on demand"),
			Retained: rapid.MapOfN(path, spec, 0, 3).Draw(t, "retained"),
		})
		var present resource.Vector
		for _, name := range names {
			present = present.With(name, rapid.Int64Range(0, 5000*resource.MaxSize).Draw(t, "present"))
		}
		allotments := tree.Divide(v1alpha1.DefaultPartition, present, present)
		for _, q := range tree.Queues {
			a, left := allotments[q.Index], allotments[q.Index].Guaranteed
			if !a.Limit.Cap(a.Guaranteed).Equal(a.Guaranteed.Positive()) || !a.Guaranteed.FitsIn(present) {
				t.Fatalf("%s is guaranteed %v under a limit of %v", q.Name, a.Guaranteed, a.Limit)
			}
			for _, child := range q.Children {
				c := allotments[child.Index]
				if !c.Guaranteed.FitsIn(left) || !c.Limit.Min(a.Limit).Equal(c.Limit) {
					t.Fatalf("%s has %+v of its parent's %+v, with %v left", child.Name, c, a, left)
				}
				left = left.Sub(c.Guaranteed)
			}
		}
	})
}

// wide has 40 parents of 50 leaves each.
func wide() queue.Source {
	source := queue.Source{Declared: map[string]*v1alpha1.QueueSpec{}}
	for i := range 2000 {
		leaf := &v1alpha1.QueueSpec{}
		leaf.Capacity, leaf.MaxCapacity = "2%", "50%"
		source.Declared[fmt.Sprintf("root.p%d", i/50)], source.Declared[fmt.Sprintf("root.p%d.q%d", i/50, i)] = nil, leaf
	}
	return source
}

func BenchmarkBuild(b *testing.B) {
	source := wide()
	for b.Loop() {
		queue.Build(source)
	}
}

func BenchmarkDivide(b *testing.B) {
	tree := queue.Build(wide())
	present := resource.Of(resource.CPU, 16e7).With(resource.Memory, 1<<49).With(resource.Pods, 55e4).With("x.io/gpu", 8000)
	for b.Loop() {
		tree.Divide(v1alpha1.DefaultPartition, present, present)
	}
}
