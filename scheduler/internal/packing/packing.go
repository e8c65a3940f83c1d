// Package packing chooses among the nodes that a pod likes equally, so that as much as possible is left for the work to come.
//
// It learns which shapes of container ask for devices. A node's idle devices are stranded for a shape as far as containers of that
// shape could not use them: for want of CPU or memory beside them, because they are too few or partly taken, or because the shape
// does not suit the node. A pod goes where it adds least to that, over all shapes by how common they are. If it takes
// a node that is idle, it takes one in a topology domain that is in use already.
package packing

import (
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/device"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// maxTried is how many nodes that look better are asked whether they take a pod.
const maxTried = 64

// Packer is what has been learnt of the work, and indexes of the nodes.
type Packer struct {
	cluster *capacity.Cluster
	quotas  *quota.Manager
	devices *device.Store
	pools   map[poolKey]*pool
	domains *domains // Nil until it is needed, and after a node has changed.
}

type poolKey struct {
	partition string
	device    resource.Name
}

// New returns a packer that has seen no work.
func New(cluster *capacity.Cluster, quotas *quota.Manager, devices *device.Store) *Packer {
	return &Packer{cluster: cluster, quotas: quotas, devices: devices, pools: map[poolKey]*pool{}}
}

// See learns that so many containers are wanted. constraints are theirs without their claims.
func (p *Packer) See(request node.Request, constraints *node.Constraints, count int32) {
	key := poolKey{request.Partition, p.deviceOf(request.Partition, request.Size)}
	if key.device == "" {
		return
	}
	if p.pools[key] == nil {
		p.pools[key] = &pool{poolKey: key, packer: p, nodes: map[*capacity.Node]*member{}, groups: map[state]*group{}}
	}
	p.pools[key].mix.see(sizeOf(request.Size, key.device), constraints, count)
}

// deviceOf returns the device of which an amount is the largest part of a partition, or "" if the partition has none of its devices.
func (p *Packer) deviceOf(partition string, amount resource.Vector) (device resource.Name) {
	var most float64
	for name, wanted := range amount.Extended().All() {
		if all := p.cluster.Capacity(partition).Get(name); all > 0 && resource.IsDevice(name) && float64(wanted)/float64(all) > most {
			device, most = name, float64(wanted)/float64(all)
		}
	}
	return device
}

// NodeChanged says that a node's labels, taints, size or partition may have changed.
func (p *Packer) NodeChanged(n *capacity.Node) {
	p.domains = nil
	for _, pool := range p.pools {
		pool.remove(n)
	}
}

// CatchUp brings the indexes up to date with the nodes.
func (p *Packer) CatchUp() {
	for n := range p.cluster.TakeTouched {
		for _, pool := range p.pools {
			pool.update(n)
		}
		p.domains.update(n)
	}
}

// Improve returns the node to take in place of the fullest that fits a request, which may be that one. fits has the last word on any other.
func (p *Packer) Improve(request node.Request, fullest *capacity.Node, fits func(*capacity.Node) bool) *capacity.Node {
	settings, pool := p.quotas.Tree(), p.poolFor(request, fullest)
	if pool == nil && (len(settings.Topology) == 0 || !fullest.Idle()) || settings.NodeChoice != v1alpha1.NodeChoicePack || p.cluster.PrefersPods(request) {
		return fullest
	}
	p.CatchUp()
	best, tries := fullest, maxTried
	accept := func(n *capacity.Node) (accepted, goOn bool) {
		tries--
		return p.cluster.LikesEqually(request, fullest.Info(), n.Info()) && fits(n), tries > 0
	}
	if pool != nil {
		best = pool.leastStranding(request, fullest, accept)
	}
	if len(settings.Topology) > 0 && best.Idle() {
		if !p.domains.has(settings.Topology) {
			p.domains = newDomains(p.cluster, settings.Topology)
		}
		best = p.domains.inUse(best, accept)
	}
	return best
}

// poolFor returns the pool of a request's device or, if it asks for none, of one that its node has. It may be nil.
func (p *Packer) poolFor(request node.Request, n *capacity.Node) *pool {
	if len(p.pools) == 0 {
		return nil
	}
	if device := p.deviceOf(request.Partition, request.Size); device != "" {
		return p.pools[poolKey{request.Partition, device}]
	}
	for name := range n.Info().Allocatable().Extended().All() {
		if pool := p.pools[poolKey{request.Partition, name}]; pool != nil {
			return pool
		}
	}
	return nil
}

// judge says whether a node will do, and whether to ask about any more.
type judge func(*capacity.Node) (accepted, goOn bool)
