package packing

import (
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// size is what a container takes of a node. Less than one device is a share of one.
type size struct{ cpu, memory, devices int64 }

func sizeOf(amount resource.Vector, device resource.Name) size {
	return size{max(amount.Get(resource.CPU), 0), max(amount.Get(resource.Memory), 0), max(amount.Get(device), 0)}
}

func (z size) shares() bool { return z.devices > 0 && z.devices < resource.Device }

// state is all that packing knows of a node.
type state struct {
	// size is what is free, with only the devices that are wholly so.
	size
	// rests is what is left of those that are partly taken, in ascending order.
	rests [8]int16
	// suits has the bit of each of the mix's needs that the node meets.
	suits uint64
}

func (s *state) idle() int64 {
	idle := s.devices
	for _, rest := range s.rests {
		idle += int64(rest)
	}
	return idle
}

func (s *state) holds(z size) bool {
	return z.cpu <= s.cpu && z.memory <= s.memory && (z.devices <= s.devices || z.shares() && z.devices <= int64(s.rests[len(s.rests)-1]))
}

// with returns the state once it has a container that it holds. A share goes to the fullest device that has room for it.
func (s state) with(z size) state {
	s.cpu, s.memory = s.cpu-z.cpu, s.memory-z.memory
	switch i := slices.IndexFunc(s.rests[:], func(rest int16) bool { return int64(rest) >= z.devices }); {
	case !z.shares():
		s.devices -= z.devices
	case i >= 0:
		s.rests[i] -= int16(z.devices)
	default:
		s.devices, s.rests[0] = s.devices-resource.Device, int16(resource.Device-z.devices)
	}
	slices.Sort(s.rests[:])
	return s
}

// stranded returns how much of the node's idle devices some shapes could not use, on average. Half
// of that is what not even one container of a shape could use, and half what is left once as many as fit have come.
func (s *state) stranded(shapes []shape) (sum float64) {
	idle := s.idle()
	for i := range shapes {
		z, reachable, count := shapes[i].size, int64(0), int64(0)
		if shapes[i].bit&s.suits != 0 && s.holds(z) {
			if reachable, count = s.devices, s.devices/z.devices; z.shares() {
				count = s.devices / resource.Device * (resource.Device / z.devices)
				for _, rest := range s.rests {
					if int64(rest) >= z.devices {
						reachable, count = reachable+int64(rest), count+int64(rest)/z.devices
					}
				}
			}
			count = min(count, s.cpu/max(z.cpu, 1), s.memory/max(z.memory, 1))
		}
		sum += shapes[i].weight * (float64(idle) - float64(reachable+count*z.devices)/2)
	}
	return sum
}
