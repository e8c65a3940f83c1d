package node

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Request is a container in search of a node.
type Request struct {
	Partition string
	// Size counts the pod itself.
	Size        resource.Vector
	Constraints *Constraints
	// Within, unless it is zero, confines the search to one topology domain.
	Within Label
	// IgnoreRules leaves out the pod's own rules about other pods, and what its claims ask beyond labels.
	IgnoreRules bool
}

// Cause is why a node does not take a request.
type Cause uint8

// The causes, in the order in which they are looked for.
const (
	// Fit is no cause: the node takes the request.
	Fit Cause = iota
	Absent
	OtherPartition
	NotSelected
	// ClaimElsewhere nodes cannot reach one of the pod's volumes, or a device that it has been allocated.
	ClaimElsewhere
	WrongOS
	MissingFeature
	// Unlisted nodes have none of an extended resource.
	Unlisted
	Tainted
	Draining
	NotReady
	// UnderPressure nodes have a taint that mirrors a condition, such as a full disk.
	UnderPressure
	// TooSmall nodes would lack a resource even if they were empty.
	TooSmall
	PortInUse
	AntiAffinityConflict
	// Full nodes lack a resource that their charges have taken.
	Full
	NoTopologyLabel
	AffinityUnmet
	Skewed
	OwnAntiAffinity
	// NoDriver nodes lack the CSI driver of one of the pod's volumes.
	NoDriver
	// NoVolume nodes have no free volume for a claim that binds on first use, and none can be made for them.
	NoVolume
	// VolumeInUse means that another pod has a ReadWriteOncePod claim.
	VolumeInUse
	AttachLimit
	// NoDevices nodes have no free devices that satisfy the pod's claims.
	NoDevices
)

// FitResult is why a node does not take a request. Its zero value says that it does.
type FitResult struct {
	Cause Cause
	// Subject is the resource, key, claim or driver at fault, if the cause has one.
	Subject string
}

// OK reports whether the node takes the request.
func (m FitResult) OK() bool { return m.Cause == Fit }

// Curable reports whether the cause can go with the pods that are in the way.
func (m FitResult) Curable() bool {
	return slices.Contains([]Cause{PortInUse, AntiAffinityConflict, Full, Skewed, OwnAntiAffinity, VolumeInUse, AttachLimit, NoDevices}, m.Cause)
}

// passing reports whether the cause goes once the node is well and back in service.
func (m FitResult) passing() bool {
	return m.Cause == Draining || m.Cause == NotReady || m.Cause == UnderPressure
}

// Check says why a node, which may be nil, does not take the request now.
func (c *Cluster) Check(n *Node, r Request) FitResult {
	if n == nil {
		return FitResult{Cause: Absent}
	}
	return c.CheckWithRoom(n, r, n.free)
}

// CheckWithRoom is Check as if the node had the given room free, such as after a preemption.
func (c *Cluster) CheckWithRoom(n *Node, r Request, room resource.Vector) FitResult {
	r.Constraints = r.Constraints.orNone()
	if misfit := r.suits(n); !misfit.OK() {
		return misfit
	}
	rules := c.ruleCheckOf(&r)
	return r.fitsNow(n, c.obstaclesTo(r.Constraints), &rules, room)
}

// DependsOnPods reports whether other pods can keep a pod off a node that has room for it.
func (c *Cluster) DependsOnPods(needs *Constraints) bool {
	needs = needs.orNone()
	rules := &needs.rules
	return len(needs.footprint.ports)+len(rules.togetherKeys)+len(rules.apart)+len(rules.spreads)+len(needs.claims) > 0 || len(c.termsOn(needs.pods, true)) > 0
}

// CheckEmpty is Check for the lasting causes only.
func (c *Cluster) CheckEmpty(n *Node, r Request) FitResult {
	r.Constraints = r.Constraints.orNone()
	if misfit := r.suits(n); !misfit.OK() {
		return misfit
	}
	return r.fitsNow(n, obstacles{}, &ruleCheck{}, n.allocatable)
}

// suits judges all that does not depend on the node's charges or on how much is asked for.
func (r *Request) suits(n *Node) FitResult {
	switch {
	case n == nil || !n.present:
		return FitResult{Cause: Absent}
	case n.partition == "" || n.partition != r.Partition:
		return FitResult{Cause: OtherPartition}
	}
	if r.Within != (Label{}) {
		if domain, has := n.Domain(r.Within.Key); !has || domain != r.Within {
			return FitResult{Cause: NotSelected}
		}
	}
	for _, constraint := range r.Constraints.constraints {
		if cause := constraint.selects(n); cause != Fit {
			return FitResult{Cause: cause}
		}
	}
	for name := range r.Size.Extended().All() {
		if n.allocatable.Get(name) == 0 {
			return FitResult{Unlisted, string(name)}
		}
	}
	return r.Constraints.welcomeOn(n)
}

// welcomeOn judges taints and health, and names a lasting cause before a passing one.
func (n *Constraints) welcomeOn(node *Node) FitResult {
	var pressure FitResult
	for i := range node.taints {
		switch taint := &node.taints[i]; {
		case taint.Effect == corev1.TaintEffectPreferNoSchedule || n.tolerate(taint):
		case isPassing(taint):
			pressure = FitResult{UnderPressure, taint.Key}
		default:
			return FitResult{Tainted, taint.Key}
		}
	}
	switch {
	case node.draining:
		return FitResult{Cause: Draining}
	case !node.ready:
		return FitResult{Cause: NotReady}
	}
	return pressure
}

func (n *Constraints) tolerate(taint *corev1.Taint) bool {
	for _, constraint := range n.constraints {
		if !constraint.tolerates(taint) {
			return false
		}
	}
	return true
}

// fitsNow judges the rest, for a node that suits the request.
func (r *Request) fitsNow(n *Node, obstacles obstacles, rules *ruleCheck, room resource.Vector) FitResult {
	if name, ok := r.Size.Fits(n.allocatable); !ok {
		return FitResult{TooSmall, string(name)}
	}
	if cause := obstacles.on(n); cause != Fit {
		return FitResult{Cause: cause}
	}
	if name, ok := r.Size.Fits(room); !ok {
		return FitResult{Full, string(name)}
	}
	return rules.on(n)
}

// obstacles are the ports and the anti-affinity of placed pods. The index leaves out the nodes that they close.
type obstacles struct {
	ports []hostPort
	rules []*placedTerm
}

func (c *Cluster) obstaclesTo(needs *Constraints) obstacles {
	return obstacles{needs.footprint.ports, c.termsOn(needs.pods, true)}
}

func (o obstacles) on(n *Node) Cause {
	if collide(o.ports, n.ports) {
		return PortInUse
	}
	for _, rule := range o.rules {
		if rule.on(n) > 0 {
			return AntiAffinityConflict
		}
	}
	return Fit
}
