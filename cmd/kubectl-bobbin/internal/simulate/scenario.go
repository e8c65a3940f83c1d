package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/openb"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/swf"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
	"github.com/bobbin-dev/bobbin/simulation"
)

const (
	maxNodes = 100_000
	// defaultPods is a kubelet's default limit.
	defaultPods = 110
)

// scenario is what one run replays. Its objects are shared between runs, and never changed.
type scenario struct {
	name  string
	start time.Time

	queues       objects[*v1alpha1.Queue]
	nodes        objects[*corev1.Node]
	applications objects[*v1alpha1.Application]
	allocations  objects[*v1alpha1.ContainerAllocation]
	pods         objects[*corev1.Pod]
	podTemplates objects[*corev1.PodTemplate]
	claims
	jobs   []swf.Job
	listed []openb.Pod
}

// objects holds one kind. As with kubectl apply, a later object replaces its namesake.
type objects[P metav1.Object] map[types.NamespacedName]entry[P]

type entry[P metav1.Object] struct {
	object P
	// live objects come from a snapshot, and carry on from their status.
	live bool
	// order is the object's place in the input.
	order int
}

func (o objects[P]) put(object P, live bool) {
	earlier, replaces := o[simulation.KeyOf(object)]
	if !replaces {
		earlier.order = len(o)
	}
	o[simulation.KeyOf(object)] = entry[P]{object, live, earlier.order}
}

func (o objects[P]) inOrder() []entry[P] {
	return slices.SortedFunc(maps.Values(o), func(a, b entry[P]) int { return cmp.Compare(a.order, b.order) })
}

func newScenario() *scenario {
	return &scenario{
		name: "base", start: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
		queues: objects[*v1alpha1.Queue]{}, nodes: objects[*corev1.Node]{}, pods: objects[*corev1.Pod]{}, podTemplates: objects[*corev1.PodTemplate]{},
		applications: objects[*v1alpha1.Application]{}, allocations: objects[*v1alpha1.ContainerAllocation]{}, claims: claims{}.clone(),
	}
}

func (s *scenario) clone(name string) *scenario {
	return &scenario{
		name: name, start: s.start, queues: maps.Clone(s.queues), nodes: maps.Clone(s.nodes), pods: maps.Clone(s.pods), podTemplates: maps.Clone(s.podTemplates),
		applications: maps.Clone(s.applications), allocations: maps.Clone(s.allocations), claims: s.claims.clone(), jobs: s.jobs, listed: s.listed,
	}
}

// addNodes reads "COUNT:cpu=32,memory=128Gi:zone=a,rack=r/8".
func (s *scenario) addNodes(like string) error {
	number, list, _ := strings.Cut(like, ":")
	list, labelList, _ := strings.Cut(list, ":")
	count, err := strconv.Atoi(number)
	if err != nil || count < 1 || count > maxNodes-len(s.nodes) || list == "" {
		return fmt.Errorf("expected COUNT:RESOURCES, such as 50:cpu=32,memory=128Gi, and at most %d nodes", maxNodes)
	}
	amounts := v1alpha1.Amounts{}
	for pair := range strings.SplitSeq(list, ",") {
		name, amount, _ := strings.Cut(pair, "=")
		amounts[corev1.ResourceName(strings.TrimSpace(name))] = v1alpha1.Amount(strings.TrimSpace(amount))
	}
	size, err := resource.FromAmounts(amounts)
	for i := 0; err == nil && i < count; i++ {
		node := s.newNode(size.List())
		err = cmp.Or(label(node, labelList, i), s.addNode(node))
	}
	return err
}

func (s *scenario) newNode(size corev1.ResourceList) *corev1.Node {
	name := fmt.Sprintf("simulated-%d", len(s.nodes))
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"}},
		Status:     corev1.NodeStatus{Allocatable: size},
	}
}

// label gives the ith of some nodes its labels. A value such as r/8 is r0 for the first eight, r1 for the next, and so on.
func label(node *corev1.Node, list string, i int) error {
	for pair := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		key, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if prefix, size, numbered := strings.Cut(value, "/"); numbered {
			if each, err := strconv.Atoi(size); err == nil && each > 0 {
				value = prefix + strconv.Itoa(i/each)
			}
		}
		if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0 || value == "" {
			return fmt.Errorf("expected a label such as zone=a, or rack=r/8 for a new value every eight nodes, and found %q", pair)
		}
		node.Labels[key] = value
	}
	return nil
}

func (s *scenario) addNode(node *corev1.Node) error {
	status := &node.Status
	if len(status.Allocatable) == 0 {
		status.Allocatable = status.Capacity
	}
	if len(status.Allocatable) == 0 {
		return errors.New("status.allocatable must say how large the node is")
	}
	if _, stated := status.Allocatable[corev1.ResourcePods]; !stated {
		status.Allocatable[corev1.ResourcePods] = resource.Quantity(corev1.ResourcePods, defaultPods)
	}
	s.nodes.put(node, false)
	return nil
}

// snapshot takes in what a cluster holds now. Allocations are read after pods, and applications
// after both, so that whatever refers to an owner finds it.
func (s *scenario) snapshot(ctx context.Context, getter genericclioptions.RESTClientGetter) error {
	c, err := cluster.Connect(getter, "")
	if err != nil {
		return err
	}
	s.start = time.Now().UTC().Truncate(time.Second)
	err = c.EachPod(ctx, metav1.NamespaceAll, metav1.ListOptions{}, func(p *corev1.Pod) {
		p = p.DeepCopy() // Let go of the page.
		p.ManagedFields = nil
		s.pods.put(p, true)
	})
	var (
		allocations  v1alpha1.ContainerAllocationList
		applications v1alpha1.ApplicationList
		queues       v1alpha1.QueueList
		nodes        corev1.NodeList
	)
	if err == nil {
		err = cmp.Or(c.List(ctx, &allocations), c.List(ctx, &applications), c.List(ctx, &queues), c.List(ctx, &nodes), s.claims.snapshot(ctx, c))
	}
	if err != nil {
		return fmt.Errorf("take a snapshot of the cluster: %w", err)
	}
	putAll(s.allocations, allocations.Items)
	putAll(s.applications, applications.Items)
	putAll(s.queues, queues.Items)
	putAll(s.nodes, nodes.Items)
	return nil
}

func putAll[T any, P simulation.Object[T]](into objects[P], items []T) {
	for i := range items {
		into.put(&items[i], true)
	}
}
