package placement

import (
	"cmp"
	"hash/crc32"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/locality"
	"github.com/bobbin-dev/bobbin/scheduler/node"
)

const (
	// sampleSize is the fewest nodes that a kube-scheduler scores by default.
	sampleSize = 100
	// retrySample is small, so that a few tries lead out of a whole zone that fails.
	retrySample = 4
)

// FilterNodes returns those of some nodes that the kube-scheduler should choose from, which is none if all are refused.
//
// That scheduler scores each one, so one of Bobbin's containers is given no more than its scoring needs.
// Of the nodes nearest to its locality, that is the one which Bobbin would pick, a sample, or all.
func (e *ExtenderPod) FilterNodes(nodes []string, scoring node.Scoring) []string {
	nodes = e.withoutFailed(nodes)
	if e.container == nil || scoring == node.ScoreAffinity {
		return e.sample(nodes, 0, len(nodes), false)
	}
	if e.prefersNodes() {
		nodes = e.sample(nodes, 0, len(nodes), false)
	}
	seed := crc32.ChecksumIEEE([]byte(e.pod.UID))
	if scoring == node.ScoreRetry {
		seed = crc32.Update(seed, crc32.IEEETable, []byte(e.placer.clock.Now().String()))
		nodes = e.sample(nodes, seed, min(retrySample, (len(nodes)+1)/2), false)
	}
	if scoring != node.ScoreSpread {
		if n := e.best(nodes); n != nil {
			return []string{n.Name()}
		}
	}
	return e.sample(nodes, seed, sampleSize, true)
}

// withoutFailed leaves out the nodes where the pod's application has failed, if any other would take it.
// They cannot be refused outright, since a volume may leave the pod no other.
func (e *ExtenderPod) withoutFailed(nodes []string) []string {
	failures := e.placer.health
	if e.container == nil || !failures.HasFailures(e.container.Ask()) {
		return nodes
	}
	others := slices.DeleteFunc(slices.Clone(nodes), func(name string) bool {
		return e.Refusal(name) != nil || failures.FailedOn(e.container.Ask(), e.placer.cluster.Node(name))
	})
	if len(others) == 0 {
		return nodes
	}
	return others
}

// sample returns up to size nodes that the pod may use, from a place in the list that follows from a seed.
// It keeps only the nearest that it meets, and with spareDevices those of them that would waste the fewest devices.
func (e *ExtenderPod) sample(nodes []string, seed uint32, size int, spareDevices bool) []string {
	kept := make([]string, 0, min(size, len(nodes)))
	nearest, fewest := locality.Anywhere, math.MaxInt
	for i := 0; i < len(nodes) && (len(kept) < size || spareDevices && fewest > 0); i++ {
		name := nodes[(uint64(seed)+uint64(i))%uint64(len(nodes))]
		if e.Refusal(name) != nil {
			continue
		}
		away, idle := locality.Anywhere, 0
		if e.prefersNodes() {
			away = e.filter.locality().Distance(e.placer.cluster, e.placer.cluster.Node(name))
		}
		if spareDevices {
			idle = e.placer.cluster.Node(name).Info().IdleDevices(e.pod.Size)
		}
		switch comparison := cmp.Or(cmp.Compare(away, nearest), cmp.Compare(idle, fewest)); {
		case comparison < 0:
			kept, nearest, fewest = append(kept[:0], name), away, idle
		case comparison == 0 && len(kept) < size:
			kept = append(kept, name)
		}
	}
	return kept
}

// best returns the one of some nodes that Bobbin would pick for its container, or nil if none has room to spare.
func (e *ExtenderPod) best(nodes []string) *capacity.Node {
	if e.refusal != nil || e.container.Ask().Shape() == nil {
		return nil
	}
	if held := e.container.ProvisionalNode(); held != nil && slices.Contains(nodes, held.Name()) && e.Refusal(held.Name()) == nil {
		return held
	}
	among := sets.New(nodes...)
	return e.placer.cluster.Best(e.filter.request, func(n *capacity.Node) bool { return among.Has(n.Name()) && e.Refusal(n.Name()) == nil })
}
