package gang

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Hold is what one lost member had of its node and its queue.
type Hold struct {
	Charge capacity.Charge
	Quota  resource.Vector
	Taints node.TaintKey
	Stage  int32
}

func (h *Hold) usage() quota.Usage {
	return quota.Usage{Reserved: quota.Amount{All: h.Quota}}
}

// Holds keeps the resources of a gang's lost members while their controller creates others, which takes it seconds or more.
// Without them, waiting work would take that room at once, and the rest of the gang would idle.
type Holds struct {
	cluster *capacity.Cluster
	charge  func(node.TaintKey, quota.Usage)
	holds   []Hold // The earliest stage first.
}

// NewHolds returns none. charge changes the usage of the gang's application.
func NewHolds(cluster *capacity.Cluster, charge func(node.TaintKey, quota.Usage)) Holds {
	return Holds{cluster: cluster, charge: charge}
}

// Len counts the holds.
func (h *Holds) Len() int { return len(h.holds) }

// LastNode returns the node of a hold of the last stage, or nil.
func (h *Holds) LastNode() *capacity.Node {
	if len(h.holds) == 0 {
		return nil
	}
	return h.holds[len(h.holds)-1].Charge.Node
}

// Add charges a hold.
func (h *Holds) Add(hold Hold) {
	hold.Charge.Kind, hold.Charge.Leaving, hold.Charge.Footprint = capacity.HoldForWaiting, false, hold.Charge.Footprint.Held()
	at, _ := slices.BinarySearchFunc(h.holds, hold.Stage+1, func(other Hold, stage int32) int { return cmp.Compare(other.Stage, stage) })
	h.holds = slices.Insert(h.holds, at, hold)
	h.cluster.Replace(&capacity.Charge{}, &hold.Charge)
	h.charge(hold.Taints, hold.usage())
}

// Trim gives up the holds of the earliest stages, until at most so many are left.
func (h *Holds) Trim(most int32) {
	for len(h.holds) > int(max(most, 0)) {
		hold := h.holds[0]
		h.holds = h.holds[1:]
		h.cluster.Replace(&hold.Charge, &capacity.Charge{})
		h.charge(hold.Taints, quota.Usage{}.Sub(hold.usage()))
	}
}

// Audit adds the held quota of an account to an audit, and returns the charges on nodes.
func (h *Holds) Audit(sums *quota.Audit, account *quota.Account) (charges []capacity.Charge) {
	for _, hold := range h.holds {
		sums.Charge(account, hold.Taints, hold.usage())
		charges = append(charges, hold.Charge)
	}
	return charges
}
