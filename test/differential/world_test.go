// Package differential_test holds Bobbin's choice of nodes against a real kube-scheduler.
package differential_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/scheduler/node/nodetest"
)

var (
	firstSeed = flag.Int("seed", 1, "seed of the first random cluster")
	clusters  = flag.Int("clusters", 6, "number of random clusters")
)

const nodeCount = 24

// namespaceTeams gives the label "team" of each of nodetest.Namespaces.
var namespaceTeams = []string{"a", "b"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startSandbox starts an API server without controllers, so that nothing changes what a test has stored.
func startSandbox(t *testing.T) *sandbox.Cluster {
	t.Helper()
	cluster, err := sandbox.Start(t.Context(), sandbox.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Stop()) })
	return cluster
}

// world is one random cluster.
type world struct {
	*testing.T
	api *sandbox.Cluster
	// objects holds the cluster as the API server has stored it.
	objects []client.Object
	nodes   []string

	seed, draws int
	random      *rand.Rand
}

// newWorld empties a sandbox, and gives it namespaces and random nodes.
func newWorld(t *testing.T, api *sandbox.Cluster, seed int) *world {
	t.Helper()
	ctx := t.Context()
	must(t, api.Reset(ctx))
	w := &world{T: t, api: api, seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0))}
	for i, name := range nodetest.Namespaces {
		must(t, api.CreateNamespace(ctx, name))
		namespace := &corev1.Namespace{}
		must(t, api.Client.Get(ctx, client.ObjectKey{Name: name}, namespace))
		namespace.Labels["team"] = namespaceTeams[i]
		must(t, api.Client.Update(ctx, namespace))
		w.objects = append(w.objects, namespace)
	}
	for i := range nodeCount {
		w.addNode(fmt.Sprint("node-", i))
	}
	return w
}

func (w *world) addNode(name string) {
	object := draw(w, func(t *rapid.T) *corev1.Node { return nodetest.Node(t, name) })
	if zone := object.Labels["zone"]; zone != "" {
		object.Labels[oneOf(w, corev1.LabelTopologyZone, corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone)] = zone
	}
	taints := slices.Clone(object.Spec.Taints)
	w.create(object)
	// Admission taints a new node as not ready, and no controller runs here to lift that.
	object.Spec.Taints = taints
	must(w.T, w.api.Client.Update(w.Context(), object))
	w.nodes = append(w.nodes, name)
}

// create stores an object as part of the cluster.
func (w *world) create(object client.Object) {
	w.Helper()
	must(w.T, w.api.Client.Create(w.Context(), object))
	w.objects = append(w.objects, object)
}

func (w *world) updateStatus(object client.Object) {
	w.Helper()
	must(w.T, w.api.Client.Status().Update(w.Context(), object))
}

// stored returns the cluster's objects of one type.
func stored[T client.Object](w *world) (objects []T) {
	for _, object := range w.objects {
		if typed, matches := object.(T); matches {
			objects = append(objects, typed)
		}
	}
	return objects
}

// name returns a name that no other object has.
func (w *world) name(prefix string) string {
	w.draws++
	return fmt.Sprint(prefix, "-", w.draws)
}

// draw returns a value that depends only on the seed and on how many were drawn before.
func draw[T any](w *world, generate func(*rapid.T) T) T {
	w.draws++
	return rapid.Custom(generate).Example(w.seed<<16 + w.draws)
}

func oneOf[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }
