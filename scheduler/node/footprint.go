package node

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Footprint is what a placed pod means to other pods, apart from its size. It never changes.
type Footprint struct {
	Namespace string
	// Labels is the pod's own map.
	Labels map[string]string

	// Claims is nil for a pod that has none.
	Claims *Claims

	ports       []hostPort
	terms       []*term
	terminating bool
	// held says that room is only held for the pod, which may never come.
	held bool
}

// FootprintOf returns the footprint of an admitted pod.
func FootprintOf(pod *corev1.Pod) *Footprint {
	return &Footprint{
		Namespace: pod.Namespace, Labels: pod.Labels, Claims: claimsOf(pod),
		ports: hostPortsOf(&pod.Spec), terms: termsOf(pod), terminating: pod.DeletionTimestamp != nil,
	}
}

// Held returns the footprint of a hold for the pod, which may be nil. A hold keeps others away as the pod would, but satisfies nobody's affinity.
func (f *Footprint) Held() *Footprint {
	if f == nil {
		return nil
	}
	held := *f
	held.held = true
	return &held
}

// Volumes returns the volume claims of a pod, which may be nil.
func (f *Footprint) Volumes() []VolumeClaim {
	if f == nil || f.Claims == nil {
		return nil
	}
	return f.Claims.Volumes
}

// HasEphemeralVolume reports whether a pod, which may be nil, has a volume claim that is deleted with it.
func (f *Footprint) HasEphemeralVolume() bool {
	return slices.ContainsFunc(f.Volumes(), VolumeClaim.isEphemeral)
}

// Conflicts reports whether the pod may keep others away by a host port, by anti-affinity or by a volume.
func (f *Footprint) Conflicts() bool {
	return f != nil && (len(f.ports)+len(f.Volumes()) > 0 || slices.ContainsFunc(f.terms, (*term).forbids))
}

// ConflictsAs reports whether another footprint of the same pod, which may be nil, keeps away all that this one does.
func (f *Footprint) ConflictsAs(g *Footprint) bool {
	return g != nil && len(f.ports) <= len(g.ports) && len(f.terms) <= len(g.terms) && len(f.Volumes()) <= len(g.Volumes())
}

// Equal reports whether two footprints, either of which may be nil, mean the same.
func (f *Footprint) Equal(g *Footprint) bool {
	if f == nil || g == nil || f == g {
		return f == g
	}
	return f.Namespace == g.Namespace && maps.Equal(f.Labels, g.Labels) && slices.Equal(f.ports, g.ports) && f.terminating == g.terminating &&
		f.held == g.held && f.Claims.equal(g.Claims) && slices.EqualFunc(f.terms, g.terms, func(a, b *term) bool { return a.key == b.key })
}

// IsSidecar reports whether an init container goes on running beside the others.
func IsSidecar(container *corev1.Container) bool {
	return ptr.Deref(container.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

const everyAddress = "0.0.0.0"

type hostPort struct {
	address  string
	protocol corev1.Protocol
	number   int32
}

func (p hostPort) collides(q hostPort) bool {
	return p.number == q.number && p.protocol == q.protocol &&
		(p.address == q.address || p.address == everyAddress || q.address == everyAddress)
}

func collide(wanted, taken []hostPort) bool {
	return slices.ContainsFunc(wanted, func(port hostPort) bool { return slices.ContainsFunc(taken, port.collides) })
}

// hostPortsOf leaves out init containers that end before the pod runs, as kube-scheduler does.
func hostPortsOf(spec *corev1.PodSpec) []hostPort {
	var ports []hostPort
	add := func(container *corev1.Container) {
		for _, p := range container.Ports {
			if p.HostPort > 0 {
				ports = append(ports, hostPort{cmp.Or(p.HostIP, everyAddress), cmp.Or(p.Protocol, corev1.ProtocolTCP), p.HostPort})
			}
		}
	}
	for i := range spec.InitContainers {
		if IsSidecar(&spec.InitContainers[i]) {
			add(&spec.InitContainers[i])
		}
	}
	for i := range spec.Containers {
		add(&spec.Containers[i])
	}
	return ports
}
