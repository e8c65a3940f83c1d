package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// DefaultPartition holds every node that no other partition selects.
const DefaultPartition = "default"

// ClusterPolicy holds the settings of the cluster as a whole.
type ClusterPolicy struct {
	// nodeSelector says which nodes Bobbin counts and uses. When unset it is all of them.
	// +optional
	NodeSelector *metav1.LabelSelector `json:"nodeSelector,omitempty"`

	// partitions divides the nodes into pools that are shared out separately. A node is in the first
	// one that selects it, or else in the one named default, which may be listed to set its ceiling.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Partitions []Partition `json:"partitions,omitempty"`

	// rounding rounds the containers of Applications up. When unset sizes stay as they are asked.
	// +optional
	Rounding *Rounding `json:"rounding,omitempty"`

	// topology lists the node labels that divide the cluster, from the widest to the narrowest, such as
	// zone, block and rack. Gangs span as few domains as they can at each level, and other work leaves whole ones free.
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Topology []LabelKey `json:"topology,omitempty"`

	// nodeChoice is Pack, which fills nodes so that whole ones stay free, or Spread, which
	// takes the emptiest. When unset nodes are packed.
	// +optional
	NodeChoice NodeChoice `json:"nodeChoice,omitempty"`

	// placementRules choose a queue for an application. The first that matches and leads to a
	// queue wins. Without one it is the queue that the application names, or else root.default.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +optional
	PlacementRules []PlacementRule `json:"placementRules,omitempty"`

	// trustedSubmitters may submit on behalf of another user, as Argo CD or Airflow do.
	// +optional
	TrustedSubmitters *Subjects `json:"trustedSubmitters,omitempty"`

	// preemptionNoticeSeconds is the time from telling a container that it will be preempted
	// to deleting its pod, in queues that set none of their own. When unset it is 15.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	// +optional
	PreemptionNoticeSeconds *int32 `json:"preemptionNoticeSeconds,omitempty"`

	// deviceClasses says which resource the devices of a DRA device class count as, such as
	// gpu.nvidia.com: nvidia.com/gpu. A class that is not listed counts as its extendedResourceName.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	DeviceClasses map[string]corev1.ResourceName `json:"deviceClasses,omitempty"`
}

// Partition is a pool of nodes with shares of its own.
type Partition struct {
	// name is how queues and applications refer to the partition.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// nodeSelector holds the labels that the partition's nodes have. Bobbin adds them to pods
	// that another scheduler or an autoscaler must find a node for.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// ceiling is the size that an autoscaler may grow the partition to. Percentage limits are
	// taken of it. When unset they are taken of the nodes that are present.
	// +optional
	Ceiling Amounts `json:"ceiling,omitempty"`
}

// Rounding rounds container sizes up, resource by resource.
type Rounding struct {
	// minimum is the least that a container is given.
	// +optional
	Minimum Amounts `json:"minimum,omitempty"`
	// increment is the step that sizes are rounded up to.
	// +optional
	Increment Amounts `json:"increment,omitempty"`
}

// NodeChoice says which of the nodes that fit is taken.
// +kubebuilder:validation:Enum=Pack;Spread
type NodeChoice string

// The ways to choose a node.
const (
	NodeChoicePack   NodeChoice = "Pack"
	NodeChoiceSpread NodeChoice = "Spread"
)

// PlacementRule sends matching applications to a queue, or refuses them.
// +kubebuilder:validation:XValidation:rule="has(self.queue) != (has(self.reject) && self.reject)",message="set either queue or reject"
type PlacementRule struct {
	// The rule matches submitters in any of these lists, or everyone if all are empty.
	Subjects `json:",inline"`

	// selector narrows the rule to applications with matching labels.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// queue is the path to send them to. It may hold {user}, {group}, {namespace}, {application} and
	// {label:KEY}, each made into a valid name; {group} tries each of the user's groups. The rule is
	// passed over unless that leaf exists or its parent has a childTemplate. Where no person is known,
	// as for a Job, the user is system:namespace:<name>, which never leads to a person's leaf.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Queue string `json:"queue,omitempty"`

	// reject fails matching applications.
	// +optional
	Reject bool `json:"reject,omitempty"`

	// override applies the rule also to applications that name a queue themselves.
	// +optional
	Override bool `json:"override,omitempty"`
}
