package node

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// wordings says each cause of one node and of several. A %s stands for the subject.
var wordings = [...]struct{ one, many string }{
	Fit:                  {"fits", "fit"},
	Absent:               {"is not known", "are not known"},
	OtherPartition:       {"is in another partition", "are in another partition"},
	NotSelected:          {"does not match the node selector or affinity", "do not match the node selector or affinity"},
	ClaimElsewhere:       {"cannot reach the pod's volumes or devices", "cannot reach the pod's volumes or devices"},
	WrongOS:              {"runs another operating system", "run another operating system"},
	MissingFeature:       {"lacks a feature that the pod uses", "lack a feature that the pod uses"},
	Unlisted:             {"has no %s", "have no %s"},
	Tainted:              {"has the taint %s", "have the taint %s"},
	Draining:             {"is draining", "are draining"},
	NotReady:             {"is not ready", "are not ready"},
	UnderPressure:        {"has the taint %s", "have the taint %s"},
	TooSmall:             {"is too small in %s", "are too small in %s"},
	PortInUse:            {"has the host port in use", "have the host port in use"},
	AntiAffinityConflict: {"is closed by another pod's anti-affinity", "are closed by another pod's anti-affinity"},
	Full:                 {"lacks %s", "lack %s"},
	NoTopologyLabel:      {"lacks the label %s", "lack the label %s"},
	AffinityUnmet:        {"is near no pod that the pod's affinity asks for", "are near no pod that the pod's affinity asks for"},
	Skewed:               {"would pass the maxSkew for %s", "would pass the maxSkew for %s"},
	OwnAntiAffinity:      {"is near a pod that the pod's anti-affinity avoids", "are near a pod that the pod's anti-affinity avoids"},
	NoDriver:             {"lacks the CSI driver %s", "lack the CSI driver %s"},
	NoVolume:             {"can get no volume of storage class %s", "can get no volume of storage class %s"},
	VolumeInUse:          {"cannot mount claim %s while another pod uses it", "cannot mount claim %s while another pod uses it"},
	AttachLimit:          {"can attach no more volumes of %s", "can attach no more volumes of %s"},
	NoDevices:            {"has no free devices that satisfy the pod's claims%s", "have no free devices that satisfy the pod's claims%s"},
}

// String says the misfit of one node, with no figure that would change: "node lacks cpu".
func (m FitResult) String() string { return "node " + m.said(1) }

func (m FitResult) said(nodes int) string {
	wording := wordings[m.Cause].many
	if nodes == 1 {
		wording = wordings[m.Cause].one
	}
	return strings.Replace(wording, "%s", m.Subject, 1)
}

// maxCausesShown keeps a message short where every node has a taint of its own.
const maxCausesShown = 5

// maxExplanations bounds the texts that are remembered.
const maxExplanations = 4096

// question identifies what Explain was asked.
type question struct {
	class             *class
	size, constraints string
}

// tally counts the nodes with one misfit, and the most that any has of the resource at fault.
type tally struct {
	FitResult
	nodes int
	most  int64
}

// tallies is a list and not a map, since a walk over all nodes meets only a few misfits.
type tallies []tally

func (ts *tallies) add(misfit FitResult) *tally {
	for i := range *ts {
		if t := &(*ts)[i]; t.FitResult == misfit {
			t.nodes++
			return t
		}
	}
	*ts = append(*ts, tally{FitResult: misfit, nodes: 1})
	return &(*ts)[len(*ts)-1]
}

// Explain says how many of the partition's nodes take the request, and why the others do not:
// "0 of 12 nodes fit: 9 lack cpu (most free: 2 of the 4 needed), 3 have the taint gpu".
func (c *Cluster) Explain(r Request) string {
	r.Constraints = r.Constraints.orNone()
	k := c.classOf(r)
	if c.cache.explained == nil || c.cache.explainedAt != c.version || len(c.cache.explained) > maxExplanations {
		c.cache.explained, c.cache.explainedAt = map[question]string{}, c.version
	}
	asked := question{k, r.Size.String(), r.Constraints.key}
	if c.cache.explained[asked] == "" {
		c.cache.explained[asked] = c.explain(k, &r)
	}
	return c.cache.explained[asked]
}

// tallyUnsuited counts the nodes whose misfit no charge can change. The result is never nil.
func (c *Cluster) tallyUnsuited(k *class) tallies {
	counts := map[FitResult]int{}
	for _, n := range c.present {
		if misfit := k.request.suits(n); !misfit.OK() && misfit.Cause != OtherPartition {
			counts[misfit]++
		}
	}
	unsuited := tallies{}
	for misfit, nodes := range counts {
		unsuited = append(unsuited, tally{FitResult: misfit, nodes: nodes})
	}
	return unsuited
}

func (c *Cluster) explain(k *class, r *Request) string {
	if k.unsuited == nil {
		k.unsuited = c.tallyUnsuited(k)
	}
	var counts tallies
	rules := c.ruleCheckOf(r)
	for _, t := range k.tiers {
		for slot := range t.members.all() {
			n := c.slots[slot]
			misfit := r.fitsNow(n, k.obstacles, &rules, n.free)
			count := counts.add(misfit)
			switch name := resource.Name(misfit.Subject); misfit.Cause {
			case TooSmall:
				count.most = max(count.most, n.allocatable.Get(name))
			case Full:
				count.most = max(count.most, n.free.Get(name))
			}
		}
	}
	return append(counts, k.unsuited...).describe(r)
}

func (ts tallies) describe(r *Request) string {
	var total, fitting int
	for _, t := range ts {
		if total += t.nodes; t.OK() {
			fitting = t.nodes
		}
	}
	var where string
	if r.Partition != v1alpha1.DefaultPartition {
		where = " in partition " + r.Partition
	}
	if total == 0 {
		return "there are no nodes" + where
	}
	ts = slices.DeleteFunc(ts, func(t tally) bool { return t.OK() })
	// The nodes that came closest to fitting go first.
	slices.SortFunc(ts, func(a, b tally) int {
		return cmp.Or(cmp.Compare(b.Cause, a.Cause), cmp.Compare(b.nodes, a.nodes), cmp.Compare(a.Subject, b.Subject))
	})
	text := fmt.Sprintf("%d of %d nodes%s fit", fitting, total, where)
	unsaid, separator := total-fitting, ": "
	for _, t := range ts[:min(len(ts), maxCausesShown)] {
		text += separator + t.describe(r.Size)
		unsaid, separator = unsaid-t.nodes, ", "
	}
	if unsaid > 0 {
		text += fmt.Sprintf(", and %d more for other reasons", unsaid)
	}
	return text
}

func (t *tally) describe(size resource.Vector) string {
	text := fmt.Sprintf("%d %s", t.nodes, t.said(t.nodes))
	measure, hasFigures := map[Cause]string{TooSmall: "largest", Full: "most free"}[t.Cause]
	if !hasFigures {
		return text
	}
	name := resource.Name(t.Subject)
	return fmt.Sprintf("%s (%s: %s of the %s needed)", text, measure, resource.Format(name, t.most), resource.Format(name, size.Get(name)))
}
