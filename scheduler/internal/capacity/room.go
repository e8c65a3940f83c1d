package capacity

import "github.com/bobbin-dev/bobbin/scheduler/resource"

// Room is what is free on some usable nodes. A node that is overfilled counts as having none.
type Room struct {
	// Free is what nothing is charged for. Unused also has what is free and held for waiting containers.
	Free, Unused resource.Vector
}

// Room returns the partition's room. Nothing larger can be placed, so it spares a search of the nodes.
func (p *Partition) Room() Room {
	for i, n := range p.recharged {
		var now Room
		if n.partition == p && n.info.Usable() {
			now = Room{n.Free().Positive(), n.Free().Add(n.charged[HoldForWaiting]).Positive()}
		}
		if !now.Free.Equal(n.room.Free) || !now.Unused.Equal(n.room.Unused) {
			p.room = Room{p.room.Free.Add(now.Free).Sub(n.room.Free), p.room.Unused.Add(now.Unused).Sub(n.room.Unused)}
		}
		n.room, n.recharged, p.recharged[i] = now, false, nil
	}
	p.recharged = p.recharged[:0]
	return p.room
}

// outdateRoom has the node's part of its partition's room worked out when that is next asked for. Most charges are made in a burst, or undone at once.
func (n *Node) outdateRoom() {
	if !n.touched {
		n.touched, n.cluster.touched = true, append(n.cluster.touched, n)
	}
	if n.partition != nil && !n.recharged {
		n.recharged, n.partition.recharged = true, append(n.partition.recharged, n)
	}
}
