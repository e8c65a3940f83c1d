package placement

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// In returns a placer that looks for nodes in one partition, whichever an ask's application is in.
func (p *Placer) In(partition string) *Placer {
	other := *p
	other.partition = partition
	return &other
}

// CouldStart reports whether a unit fits now and, if it is a master, leaves room for each kind of its workers to start.
func (p *Placer) CouldStart(unit *workload.Unit, own []capacity.Charge) bool {
	if unit.Lead.IsExternalMaster() {
		return p.holdsWorkers(unit, (*capacity.Node).Free)
	}
	result := p.Place(unit, own)
	var tx capacity.Txn
	defer tx.Rollback()
	tx.Remove(own...)
	for i := range result.Assignments {
		result.Assignments[i].Try(&tx)
	}
	return result.Failure == None && p.holdsWorkers(unit, (*capacity.Node).Free)
}

// CouldEverHold reports whether the nodes and their domains would have room for each kind of container of a unit, and of a master's workers, if they were empty.
func (p *Placer) CouldEverHold(unit *workload.Unit) bool {
	for sets := unit.Sets(); len(sets) > 0 && !unit.Lead.IsExternalMaster(); {
		alike, count := leadingAlike(sets)
		if sets = sets[len(alike):]; !p.holds(alike[0].Ask.Request(), int64(count), (*capacity.Node).Available) {
			return false
		}
	}
	if short, bound := p.Shortfall(unit); bound && short.Ever < short.Count {
		return false
	}
	return p.holdsWorkers(unit, (*capacity.Node).Available)
}

func (p *Placer) holdsWorkers(unit *workload.Unit, room func(*capacity.Node) resource.Vector) bool {
	if a := unit.Lead; a.Role() == v1alpha1.RoleMaster || a.IsExternalMaster() {
		for _, worker := range a.Application().Fact().Workers {
			if !p.holds(node.Request{Size: worker.Size, Constraints: worker.Constraints}, int64(worker.Together), room) {
				return false
			}
		}
	}
	return true
}

func (p *Placer) holds(request node.Request, count int64, room func(*capacity.Node) resource.Vector) bool {
	request.Partition = cmp.Or(p.partition, request.Partition)
	return p.cluster.AnySuitable(request, func(n *capacity.Node) bool {
		count -= min(request.Size.CountIn(room(n)), count)
		return count == 0
	})
}
