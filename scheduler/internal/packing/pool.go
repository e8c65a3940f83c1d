package packing

import (
	"cmp"
	"math"
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// pool is the nodes of one partition that have one kind of device, and the work that wants it. Nodes that are alike are judged once.
type pool struct {
	poolKey
	packer *Packer
	mix    mix

	nodes  map[*capacity.Node]*member
	groups map[state]*group
	list   []*group
	// options is scratch space.
	options []option
}

type member struct {
	suits uint64
	group *group
}

// group is the nodes that are in one state.
type group struct {
	state
	nodes    ordered.Set[*capacity.Node]
	position int // In the pool's list.
	// costs remembers what each common shape would strand. known has the bit of each that it has.
	costs [maxShapes]float32
	known uint64
}

type option struct {
	*group
	cost float32
}

func (p *pool) remove(n *capacity.Node) {
	if m := p.nodes[n]; m != nil {
		p.leave(m.group, n)
		delete(p.nodes, n)
	}
}

func (p *pool) leave(g *group, n *capacity.Node) {
	if g.nodes.Remove(n); g.nodes.Len() > 0 {
		return
	}
	last := p.list[len(p.list)-1]
	p.list[g.position], last.position = last, g.position
	p.list = slices.Delete(p.list, len(p.list)-1, len(p.list))
	delete(p.groups, g.state)
}

// update puts a node into the group of its state, if it belongs in the pool.
func (p *pool) update(n *capacity.Node) {
	m := p.nodes[n]
	if m == nil {
		if !n.Present() || !n.Info().Usable() || n.Info().Partition() != p.partition || n.Info().Allocatable().Get(p.device) == 0 {
			return
		}
		m = &member{}
		p.nodes[n] = m
		for i, needs := range p.mix.needs {
			if n.FitsEmpty(node.Request{Partition: p.partition, Constraints: needs}) {
				m.suits |= 1 << i
			}
		}
	}
	now := p.stateOf(n, m.suits)
	if m.group != nil && m.group.state == now {
		return
	}
	if m.group != nil {
		p.leave(m.group, n)
	}
	if m.group = p.groups[now]; m.group == nil {
		m.group = &group{state: now, position: len(p.list)}
		p.groups[now], p.list = m.group, append(p.list, m.group)
	}
	m.group.nodes.Add(n)
}

func (p *pool) stateOf(n *capacity.Node, suits uint64) state {
	s := state{size: sizeOf(n.Free(), p.device), suits: suits}
	if n.Free().Get(resource.Pods) <= 0 {
		return state{}
	}
	rests, _ := p.packer.devices.Rests(n.Name(), p.device)
	for _, rest := range rests {
		if rest < resource.Device && rest <= s.devices {
			s.devices, s.rests[0] = s.devices-rest, max(s.rests[0], int16(rest))
			slices.Sort(s.rests[:])
		}
	}
	s.devices -= s.devices % resource.Device
	return s
}

// refresh follows the mix.
func (p *pool) refresh() {
	ranked, needsChanged := p.mix.rank()
	if needsChanged {
		p.nodes, p.groups, p.list = map[*capacity.Node]*member{}, map[state]*group{}, nil
		for n := range p.packer.cluster.Nodes {
			p.update(n)
		}
	}
	for i := 0; ranked && i < len(p.list); i++ {
		p.list[i].known = 0
	}
}

// cost returns how much more a group's node would strand with a container, which is the common shape of that index unless that is negative.
func (p *pool) cost(g *group, z size, index int) float32 {
	if index >= 0 && g.known&(1<<index) != 0 {
		return g.costs[index]
	}
	cost := float32(new(g.with(z)).stranded(p.mix.common) - g.stranded(p.mix.common))
	if index >= 0 {
		g.costs[index], g.known = cost, g.known|1<<index
	}
	return cost
}

// leastStranding returns the node where a request strands least. That is the fullest one unless another is better.
func (p *pool) leastStranding(request node.Request, fullest *capacity.Node, accept judge) *capacity.Node {
	const noBetter = 1e-3
	p.refresh()
	z, own := sizeOf(request.Size, p.device), p.nodes[fullest]
	index, bit := slices.IndexFunc(p.mix.common, func(s shape) bool { return s.size == z }), p.mix.bitOf(request.Constraints.NodeKey())
	bound := float32(math.Inf(1))
	if own != nil && own.group.holds(z) {
		bound = p.cost(own.group, z, index) - noBetter
	}
	p.options = p.options[:0]
	for _, g := range p.list {
		if g.suits&bit == bit && g.holds(z) {
			if cost := p.cost(g, z, index); cost < bound {
				p.options = append(p.options, option{g, cost})
			}
		}
	}
	for len(p.options) > 0 {
		best := slices.MinFunc(p.options, func(a, b option) int {
			if a.cost != b.cost {
				return cmp.Compare(a.cost, b.cost)
			}
			return cmp.Or(cmp.Compare(a.idle(), b.idle()), cmp.Compare(a.cpu, b.cpu), cmp.Compare(a.memory, b.memory))
		})
		for n := range best.nodes.All() {
			if accepted, goOn := accept(n); accepted {
				return n
			} else if !goOn {
				return fullest
			}
		}
		p.options = slices.DeleteFunc(p.options, func(o option) bool { return o.group == best.group })
	}
	return fullest
}
