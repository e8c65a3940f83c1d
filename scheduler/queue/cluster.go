package queue

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const defaultPreemptionNotice = 15 * time.Second

// Cluster is root's settings for the cluster as a whole, with defaults applied.
type Cluster struct {
	// Partitions are in the order written, and always include the default one.
	Partitions []Partition
	Rounding   resource.Rounding
	NodeChoice v1alpha1.NodeChoice
	// Topology lists the labels of the domains, the widest first.
	Topology []v1alpha1.LabelKey
	// DeviceClasses holds the resources that DRA device classes count as, in place of their own.
	DeviceClasses map[string]corev1.ResourceName
	// Affinity is the node affinity of a pod that may run in any partition. It is empty if every node may be used.
	Affinity []corev1.NodeSelectorTerm

	notice       time.Duration
	nodeSelector labels.Selector
	rules        []rule
	trusted      *v1alpha1.Subjects
}

// Partition is a pool of nodes with shares of its own.
type Partition struct {
	Name         string
	NodeSelector map[string]string
	// Ceiling bounds the resources for which one is set.
	Ceiling resource.Limit
	// Affinity is the node affinity of a pod that may run in the partition. It is empty if that has every node.
	Affinity []corev1.NodeSelectorTerm

	selector labels.Selector
}

// Partition returns the named partition, or nil.
func (c *Cluster) Partition(name string) *Partition {
	if i := slices.IndexFunc(c.Partitions, func(p Partition) bool { return p.Name == name }); i >= 0 {
		return &c.Partitions[i]
	}
	return nil
}

// PartitionOf returns the partition of a node with these labels, which is empty if Bobbin may not use it.
func (c *Cluster) PartitionOf(nodeLabels map[string]string) string {
	if !c.nodeSelector.Matches(labels.Set(nodeLabels)) {
		return ""
	}
	for i := range c.Partitions {
		if c.Partitions[i].selector.Matches(labels.Set(nodeLabels)) {
			return c.Partitions[i].Name
		}
	}
	return v1alpha1.DefaultPartition
}

func (c *Cluster) checkPartition(name string) error {
	if c.Partition(name) == nil {
		return fmt.Errorf("root declares no partition %.80q", name)
	}
	return nil
}

func clusterOf(root *v1alpha1.QueueSpec, found *faults) Cluster {
	written := &v1alpha1.ClusterPolicy{}
	if root != nil && root.Cluster != nil {
		written = root.Cluster
	}
	c := Cluster{
		NodeChoice:   v1alpha1.NodeChoicePack,
		notice:       defaultPreemptionNotice,
		nodeSelector: labels.Everything(),
		rules:        rulesOf(written.PlacementRules, found),
		trusted:      written.TrustedSubmitters,
	}
	c.DeviceClasses, c.Topology = written.DeviceClasses, written.Topology
	setChoice(&c.NodeChoice, written.NodeChoice, "cluster.nodeChoice", found, v1alpha1.NodeChoicePack, v1alpha1.NodeChoiceSpread)
	setSeconds(&c.notice, written.PreemptionNoticeSeconds, "cluster.preemptionNoticeSeconds", found)

	if written.NodeSelector != nil {
		var err error
		if c.nodeSelector, err = metav1.LabelSelectorAsSelector(written.NodeSelector); err != nil {
			// Waiting can be undone. Running on nodes that were meant to be left alone cannot.
			found.invalid("cluster.nodeSelector", fmt.Errorf("no node is used until this is mended: %w", err))
			c.nodeSelector = labels.Nothing()
		}
	}
	if written.Rounding != nil {
		c.Rounding.Minimum = sizesOf(written.Rounding.Minimum, "cluster.rounding.minimum", found)
		c.Rounding.Increment = sizesOf(written.Rounding.Increment, "cluster.rounding.increment", found)
	}
	for _, partition := range written.Partitions {
		c.addPartition(partition, found)
	}
	if c.Partition(v1alpha1.DefaultPartition) == nil {
		c.addPartition(v1alpha1.Partition{Name: v1alpha1.DefaultPartition}, found)
	}
	c.setAffinities(written.NodeSelector)
	return c
}

func (c *Cluster) addPartition(written v1alpha1.Partition, found *faults) {
	field := fmt.Sprintf("cluster.partitions[%q]", written.Name)
	if written.Name == "" || c.Partition(written.Name) != nil {
		found.invalid(field, errors.New("each partition needs a name of its own"))
		return
	}
	ceiling, err := resource.LimitFrom(written.Ceiling)
	found.invalid(field+".ceiling", err)
	selector, err := labels.ValidatedSelectorFromSet(written.NodeSelector)
	// The default partition, listed only for its ceiling, must not take the nodes of those after it.
	if found.invalid(field+".nodeSelector", err) || written.Name == v1alpha1.DefaultPartition && len(written.NodeSelector) == 0 {
		selector = labels.Nothing()
	}
	c.Partitions = append(c.Partitions, Partition{Name: written.Name, NodeSelector: written.NodeSelector, Ceiling: ceiling, selector: selector})
}

// sizesOf returns nothing if any size is invalid, since the nearest valid one would fit no node.
func sizesOf(amounts v1alpha1.Amounts, field string, found *faults) resource.Vector {
	sizes, err := resource.FromAmounts(amounts)
	if found.invalid(field, err) {
		return resource.Vector{}
	}
	return sizes
}
