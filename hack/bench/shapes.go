package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

const (
	namespace   = metav1.NamespaceDefault
	cohortLabel = "cohort"
	mainCohort  = "main"
	warmUpName  = "warm-up"
)

// application is a set of like pods, in whatever form a contestant takes it.
type application struct {
	name string
	// cohort labels the pods, which are counted by it.
	cohort string
	pods   int
	// queue is empty for the default one.
	queue       string
	resources   corev1.ResourceRequirements
	selector    map[string]string
	tolerations []corev1.Toleration
	// labels add to the cohort's.
	labels map[string]string
	edits  []podEdit
	// within, if set, is a node label that all its pods must share a value of.
	within string
	// lifetime, if set, is how long each pod runs. The application is deleted when all have.
	lifetime time.Duration
}

// single returns an application whose pods are counted apart from all others,
// and ask for one slot each.
func single(name string, pods int) application {
	return application{name: name, cohort: name, pods: pods, resources: corev1.ResourceRequirements{Requests: kubelet.Resources("1", "1Gi")}}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func (a application) template() corev1.PodTemplateSpec {
	container := corev1.Container{Name: "main", Image: "example.com/work", Resources: a.resources}
	if a.lifetime > 0 {
		container.Command = []string{"sleep", fmt.Sprint(a.lifetime.Seconds())}
	}
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels.Merge(a.labels, labels.Set{cohortLabel: a.cohort})},
		Spec: corev1.PodSpec{
			RestartPolicy:                 corev1.RestartPolicyNever,
			TerminationGracePeriodSeconds: new(int64(0)), // A bare node never finishes a deletion.
			NodeSelector:                  a.selector,
			Tolerations:                   a.tolerations,
			Containers:                    []corev1.Container{container},
		},
	}
	for _, edit := range a.edits {
		edit(a, &template.Spec)
	}
	return *template.DeepCopy() // A client decodes its answer into what it sent.
}

func (a application) podName(index int) string { return fmt.Sprintf("%s-%d", a.name, index) }

// pod returns one of the application's pods, labelled as a Spark executor.
func (a application) pod(index int) *corev1.Pod {
	template := a.template()
	pod := &corev1.Pod{ObjectMeta: named(a.podName(index)), Spec: template.Spec}
	pod.Labels = template.Labels
	pod.Labels["spark-app-selector"], pod.Labels["spark-role"] = a.name, "executor"
	return pod
}

// ttl is the application's ttlSecondsAfterFinished.
func (a application) ttl() *int32 {
	if a.lifetime == 0 {
		return nil
	}
	return new(int32(0))
}

// shape is the size and form of a workload. A slot is 1 CPU and 1 GiB.
type shape struct {
	// Each of the applications has this many pods.
	applications, pods int
	// Each of the nodes has this many slots.
	nodes, nodeSlots int
	// oneToANode says that an application's pods need a node each, at any scale.
	oneToANode bool
	// lifetime, if set, gives the nodes kubelets, on which each pod runs for so long.
	lifetime time.Duration
	// varyApplication and varyNode, if set, make the ith differ from the others.
	varyApplication func(i int, app *application)
	varyNode        func(i int, node *kubelet.NodeSpec)
}

func (s shape) String() string {
	return fmt.Sprintf("%d x %d pods, %d nodes", s.applications, s.pods, s.nodes)
}

func (s shape) total() int { return s.applications * s.pods }

// scaled keeps the cluster's fullness. It changes the number of applications,
// or the size of a lone one.
func (s shape) scaled(factor float64) shape {
	before, count := s.total(), &s.applications
	if s.applications == 1 {
		count = &s.pods
	}
	*count = max(1, int(math.Round(float64(*count)*factor)))
	s.nodes = (s.nodes*s.total() + before - 1) / before
	if s.oneToANode { // However many nodes the others fill, enough must be left.
		s.nodes = max(s.nodes, s.total()/s.nodeSlots+s.pods)
	}
	return s
}

// application returns the ith of the workload's own applications.
func (s shape) application(i int) application {
	app := single(fmt.Sprint("app-", i), s.pods)
	app.cohort, app.lifetime = mainCohort, s.lifetime
	if s.varyApplication != nil {
		s.varyApplication(i, &app)
	}
	return app
}

func (s shape) node(i int) kubelet.NodeSpec {
	node := nodeOf(fmt.Sprint("node-", i), s.nodeSlots)
	if s.varyNode != nil {
		s.varyNode(i, &node)
	}
	return node
}

// bareName is what AddBare calls the only node of a spec.
func bareName(spec kubelet.NodeSpec) string { return spec.Name + "-0" }

func nodeOf(name string, slots int) kubelet.NodeSpec {
	return kubelet.NodeSpec{Name: name, Allocatable: kubelet.Resources(strconv.Itoa(slots), "64Gi")}
}

// The mixed shape has an application for each node. Half select that node's
// rack and half its zone, and no zone is selected both ways, so all must fit.
const (
	rackLabel    = "example.com/rack"
	nodesPerRack = 5
	zones        = 20
)

func inRacks(i int, node *kubelet.NodeSpec) { node.Labels = locationOf(i) }

func locationOf(i int) map[string]string {
	rack := i / nodesPerRack
	return map[string]string{rackLabel: strconv.Itoa(rack), corev1.LabelTopologyZone: strconv.Itoa(rack % zones)}
}

// inBlocks gives each node eight GPUs, and puts it in a rack of 32 and a block of 256.
func inBlocks(i int, node *kubelet.NodeSpec) {
	node.Allocatable[gpu] = resource.MustParse("8")
	node.Labels = map[string]string{"block": strconv.Itoa(i / 256), rackLabel: strconv.Itoa(i / 32)}
}

func wantingABlock(_ int, app *application) {
	app.resources.Limits, app.within = corev1.ResourceList{gpu: resource.MustParse("8")}, "block"
}

func ofItsOwnSize(i int, app *application) {
	// The moduli are prime, so that sizes do not repeat.
	app.resources.Requests = kubelet.Resources(fmt.Sprint(100+i*37%887, "m"), fmt.Sprint(128+i*101%3907, "Mi"))
	app.selector = locationOf(i)
	if i/nodesPerRack%2 == 0 {
		delete(app.selector, rackLabel)
	}
}

// The GPU shape has ten nodes for each application of 40 pods. One application
// in 25 wants GPUs, and five tainted nodes in 250 have exactly enough.
const gpu = "example.com/gpu"

func fewWithGPUs(i int, node *kubelet.NodeSpec) {
	if i%250 < 5 {
		node.Allocatable[gpu] = resource.MustParse("8")
		node.Taints = []corev1.Taint{{Key: gpu, Effect: corev1.TaintEffectNoSchedule}}
	}
}

func fewWantingGPUs(i int, app *application) {
	if i%25 == 0 {
		app.resources.Limits = corev1.ResourceList{gpu: resource.MustParse("1")}
		app.tolerations = []corev1.Toleration{{Key: gpu, Operator: corev1.TolerationOpExists}}
	}
}

const treeDepth = 12

// pathTo lists the queues from below root down to the ith leaf of a binary tree.
func pathTo(i int) []string {
	path, name := make([]string, treeDepth), "root"
	for level := range path {
		name += "." + strconv.Itoa(i>>level&1)
		path[level] = name
	}
	return path
}

func inDeepLeaf(i int, app *application) { app.queue = pathTo(i)[treeDepth-1] }

func declareTree(ctx context.Context, t *trial) error {
	tree := sets.New[string]()
	for i := range t.shape.applications {
		tree.Insert(pathTo(i)...)
	}
	queues := sets.List(tree)
	return t.submitters.each(ctx, len(queues), func(ctx context.Context, i int) error { return t.declare(ctx, queues[i], v1alpha1.QueueSpec{}) })
}

// crowdNodes puts another scheduler's pod on every node. Nine nodes in ten are
// left with half a slot, and the tenth with eleven slots.
func crowdNodes(ctx context.Context, t *trial) error {
	return t.writers.each(ctx, t.shape.nodes, func(ctx context.Context, i int) error {
		taken := float64(t.shape.nodeSlots) - 0.5
		if i%10 == 0 {
			taken = float64(t.shape.nodeSlots - 11)
		}
		tenant := single("tenant", t.shape.nodes)
		tenant.resources.Requests = kubelet.Resources(fmt.Sprint(taken), "1Gi")
		pod := tenant.pod(i)
		pod.Spec.NodeName = t.nodeNames[i]
		return t.Client.Create(ctx, pod)
	})
}
