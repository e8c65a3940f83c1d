package v1alpha1

// Topology keeps the members of a gang close together. A domain is the nodes that share the value of a label, such as one rack.
// +kubebuilder:validation:XValidation:rule="has(self.required) || has(self.preferred) || has(self.slices)",message="set required, preferred or slices"
// +kubebuilder:validation:XValidation:rule="!self.?balanced.orValue(false) || has(self.preferred)",message="balanced needs preferred"
type Topology struct {
	// required is a node label. All members run on nodes that have one value of it, or none starts.
	// +optional
	Required LabelKey `json:"required,omitempty"`

	// preferred is a node label. The members span as few of its values as there is room for.
	// +optional
	Preferred LabelKey `json:"preferred,omitempty"`

	// balanced divides the members evenly among the preferred domains that they span. When false the roomiest is filled first.
	// +optional
	Balanced bool `json:"balanced,omitempty"`

	// slices divide the members by index into groups that each stay within a domain. The largest
	// comes first, and each size must be a multiple of the next.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:XValidation:rule="(size(self) < 2 || self[0].size % self[1].size == 0) && (size(self) < 3 || self[1].size % self[2].size == 0)",message="each size must be a multiple of the next"
	// +optional
	Slices []Slice `json:"slices,omitempty"`
}

// MaxSlices is how many sizes of slice may be nested.
const MaxSlices = 3

// Slice is a number of consecutive members that are never split between domains.
type Slice struct {
	// required is a node label. The members of one slice run on nodes that have one value of it.
	Required LabelKey `json:"required"`

	// size is how many members a slice has. The last may have fewer.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	Size int32 `json:"size"`
}

// LabelKey is the key of a label.
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`
type LabelKey string
