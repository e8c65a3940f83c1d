package facts

import "github.com/bobbin-dev/bobbin/api/v1alpha1"

// Topology is a v1alpha1.Topology that can be compared. It never changes.
type Topology struct {
	// Group tells apart the members of one gang that have a domain each.
	Group               string
	Required, Preferred v1alpha1.LabelKey
	Balanced            bool
	// Slices has the largest first, and ends with zero values.
	Slices [v1alpha1.MaxSlices]v1alpha1.Slice
}

// TopologyOf converts a request's topology. It returns nil for nil.
func TopologyOf(written *v1alpha1.Topology) *Topology {
	if written == nil {
		return nil
	}
	t := &Topology{Required: written.Required, Preferred: written.Preferred, Balanced: written.Balanced}
	copy(t.Slices[:], written.Slices)
	return t
}

// SameGroup reports whether two members are to be kept together. Either topology may be nil.
func (t *Topology) SameGroup(u *Topology) bool {
	return t != nil && u != nil && t.Group == u.Group && t.Required == u.Required && t.Preferred == u.Preferred
}

// Binding reports whether a topology, which may be nil, can keep members from starting.
func (t *Topology) Binding() bool { return t != nil && (t.Required != "" || t.Slices[0].Size > 0) }

// Rank is a member's place in the order that its framework gives it.
type Rank struct {
	// Set names the members that are numbered together.
	Set   string
	Index int32
	Known bool
}
