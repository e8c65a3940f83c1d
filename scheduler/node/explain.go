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
	Fit:            {"fits", "fit"},
	Absent:         {"is not known", "are not known"},
	OtherPartition: {"is in another partition", "are in another partition"},
	NotSelected:    {"does not match the node selector or affinity", "do not match the node selector or affinity"},
	WrongOS:        {"runs another operating system", "run another operating system"},
	MissingFeature: {"lacks a feature that the pod uses", "lack a feature that the pod uses"},
	Unlisted:       {"has no %s", "have no %s"},
	Tainted:        {"has the taint %s", "have the taint %s"},
	Draining:       {"is draining", "are draining"},
	NotReady:       {"is not ready", "are not ready"},
	UnderPressure:  {"has the taint %s", "have the taint %s"},
	TooSmall:       {"is too small in %s", "are too small in %s"},
	PortInUse:      {"has the host port in use", "have the host port in use"},
	Repelled:       {"is closed by another pod's anti-affinity", "are closed by another pod's anti-affinity"},
	Full:           {"lacks %s", "lack %s"},
}

// String says the misfit of one node, with no figure that would change: "node lacks cpu".
func (m Misfit) String() string { return "node " + m.said(1) }

func (m Misfit) said(nodes int) string {
	wording := wordings[m.Cause].many
	if nodes == 1 {
		wording = wordings[m.Cause].one
	}
	return strings.Replace(wording, "%s", m.Subject, 1)
}

// maxCausesShown keeps a message short where every node has a taint of its own.
const maxCausesShown = 5

// explanation is a class's last explanation.
type explanation struct {
	// unsuited holds until a node changes in itself.
	unsuited tallies
	seen     int
	// text holds for one size until anything changes.
	text    string
	size    resource.Vector
	version uint64
}

// tally counts the nodes with one misfit, and the most that any has of the resource at fault.
type tally struct {
	nodes int
	most  int64
}

type tallies map[Misfit]*tally

func (ts tallies) of(misfit Misfit) *tally {
	if ts[misfit] == nil {
		ts[misfit] = &tally{}
	}
	return ts[misfit]
}

// Explain says how many of the partition's nodes take the request, and why the others do not:
// "0 of 12 nodes fit: 9 lack cpu (most free: 2 of the 4 needed), 3 have the taint gpu".
func (c *Cluster) Explain(r Request) string {
	k := c.classOf(r)
	last := &k.explanation
	if last.unsuited == nil || last.seen != k.seen {
		*last = explanation{unsuited: c.tallyUnsuited(k), seen: k.seen}
	}
	if last.text == "" || last.version != c.version || !last.size.Equal(r.Size) {
		last.text, last.size, last.version = c.explain(k, &r), r.Size, c.version
	}
	return last.text
}

func (c *Cluster) tallyUnsuited(k *class) tallies {
	counts := tallies{}
	for _, n := range c.present {
		if misfit := k.request.suits(n); !misfit.OK() && misfit.Cause != OtherPartition {
			counts.of(misfit).nodes++
		}
	}
	return counts
}

func (c *Cluster) explain(k *class, r *Request) string {
	counts := tallies{}
	for misfit, t := range k.explanation.unsuited {
		counts[misfit] = t
	}
	// Neighbours mostly fail alike, which saves looking the tally up.
	previous, current := Misfit{}, counts.of(Misfit{})
	for _, t := range k.tiers {
		for slot := range t.members.all() {
			n := c.slots[slot]
			if misfit := r.fitsNow(n, k.obstacles, n.free); misfit != previous {
				previous, current = misfit, counts.of(misfit)
			}
			current.nodes++
			switch name := resource.Name(previous.Subject); previous.Cause {
			case TooSmall:
				current.most = max(current.most, n.allocatable.Get(name))
			case Full:
				current.most = max(current.most, n.free.Get(name))
			}
		}
	}
	return counts.describe(r)
}

func (ts tallies) describe(r *Request) string {
	var (
		total   int
		misfits []Misfit
		where   string
	)
	for misfit, t := range ts {
		if total += t.nodes; !misfit.OK() {
			misfits = append(misfits, misfit)
		}
	}
	if r.Partition != v1alpha1.DefaultPartition {
		where = " in partition " + r.Partition
	}
	if total == 0 {
		return "there are no nodes" + where
	}
	// The nodes that came closest to fitting go first.
	slices.SortFunc(misfits, func(a, b Misfit) int {
		return cmp.Or(cmp.Compare(b.Cause, a.Cause), cmp.Compare(ts[b].nodes, ts[a].nodes), cmp.Compare(a.Subject, b.Subject))
	})
	text := fmt.Sprintf("%d of %d nodes%s fit", ts[Misfit{}].nodes, total, where)
	unsaid, separator := total-ts[Misfit{}].nodes, ": "
	for _, misfit := range misfits[:min(len(misfits), maxCausesShown)] {
		text += separator + ts[misfit].describe(misfit, r.Size)
		unsaid, separator = unsaid-ts[misfit].nodes, ", "
	}
	if unsaid > 0 {
		text += fmt.Sprintf(", and %d more for other reasons", unsaid)
	}
	return text
}

func (t *tally) describe(misfit Misfit, size resource.Vector) string {
	text := fmt.Sprintf("%d %s", t.nodes, misfit.said(t.nodes))
	name, measure := resource.Name(misfit.Subject), "most free"
	switch misfit.Cause {
	case TooSmall:
		measure = "largest"
	case Full:
	default:
		return text
	}
	return fmt.Sprintf("%s (%s: %s of the %s needed)", text, measure, resource.Format(name, t.most), resource.Format(name, size.Get(name)))
}
