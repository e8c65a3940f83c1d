// Package mix generates the work of a busy shared cluster, as manifests for kubectl bobbin simulate.
package mix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

// Nodes is the value of --nodes that the work is sized for.
const Nodes = "50:cpu=16"

const (
	cpus = 50 * 16
	load = 0.9
	// Each of the teams has a quarter of the cluster, and divides it evenly among its leaves.
	teams, leaves = 4, 3
)

// demand lists each leaf as often as it gets work, so that some borrow and others lend.
var demand = []int{0, 0, 0, 1, 2, 3, 3, 4, 5, 6, 6, 6, 6, 7, 8, 9, 10, 10, 11}

// Manifests returns the queues, and applications that arrive over some time and ask for 90% of the cluster. None declares how long it runs.
func Manifests(seed uint64, length time.Duration) string {
	var text strings.Builder
	document := func(kind, metadata, spec string) {
		fmt.Fprintf(&text, "---\napiVersion: bobbin.dev/v1alpha1\nkind: %s\nmetadata: {%s}\nspec: {%s}\n", kind, metadata, spec)
	}
	for team := range teams {
		document("Queue", fmt.Sprintf("name: root.t%d", team), "capacity: 25%")
	}
	for leaf := range teams * leaves {
		document("Queue", "name: "+queue(leaf), "")
	}
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	for i, left := 0, int(load*cpus*length.Seconds()); left > 0; i++ {
		kind, generate := "spark", g.spark
		if g.Float64() < 0.3 {
			kind, generate = "gang", g.gang
		}
		spec, cpuSeconds := generate()
		leaf := g.oneOf(demand...)
		document("Application",
			fmt.Sprintf("name: %s-%d, namespace: user%d, annotations: {simulate.bobbin.dev/arrival: %ds}", kind, i, leaf, g.IntN(int(length.Seconds()))),
			fmt.Sprintf("queue: %s, %s", queue(leaf), spec))
		left -= cpuSeconds
	}
	return text.String()
}

func queue(leaf int) string { return fmt.Sprintf("root.t%d.q%d", leaf/leaves, leaf%leaves) }

type generator struct{ *rand.Rand }

func (g generator) oneOf(values ...int) int { return values[g.IntN(len(values))] }

func (g generator) logNormal(median, sigma float64, most int) int {
	return min(int(median*math.Exp(sigma*g.NormFloat64()))+1, most)
}

// spark returns a master with workers that start one by one.
func (g generator) spark() (spec string, cpuSeconds int) {
	count, cpu, seconds := g.logNormal(27, 1, 400), g.oneOf(1, 2, 4), 20+g.logNormal(240, 0.9, 3600)
	worker := template(cpu, fmt.Sprintf("simulate.bobbin.dev/duration: %ds-%ds", seconds/2, seconds*3/2))
	return fmt.Sprintf("master: {template: %s}, requests: [{name: w, count: %d, template: %s}]", template(1, ""), count, worker), (count*cpu + 2) * seconds
}

func (g generator) gang() (spec string, cpuSeconds int) {
	count, cpu, seconds := g.oneOf(2, 2, 4, 4, 8, 16), g.oneOf(4, 8, 16), 60+g.logNormal(1100, 1, 6*3600)
	member := template(cpu, fmt.Sprintf("simulate.bobbin.dev/duration: %ds", seconds))
	return fmt.Sprintf("requests: [{name: w, count: %d, minCount: %d, template: %s}]", count, count, member), count * cpu * seconds
}

func template(cpu int, annotation string) string {
	return fmt.Sprintf("{metadata: {annotations: {%s}}, spec: {containers: [{name: main, image: busybox, resources: {requests: {cpu: %d}}}]}}", annotation, cpu)
}
