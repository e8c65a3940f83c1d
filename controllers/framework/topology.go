package framework

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Kueue's annotations. Each applies to the pods of one template, unless several name the same group.
const (
	kueuePrefix    = "kueue.x-k8s.io/podset-"
	kueueRequired  = kueuePrefix + "required-topology"
	kueuePreferred = kueuePrefix + "preferred-topology"
	kueueGroup     = kueuePrefix + "group-name"
	kueueSlice     = kueuePrefix + "slice-required-topology"
	kueueSliceSize = kueuePrefix + "slice-size"
	kueueSlices    = kueuePrefix + "slice-required-topology-constraints"
)

var (
	ownTopology = []string{
		v1alpha1.AnnotationRequiredTopology, v1alpha1.AnnotationPreferredTopology, v1alpha1.AnnotationBalancedTopology,
		v1alpha1.AnnotationSliceTopology, v1alpha1.AnnotationSliceSize,
	}
	kueueTopology = []string{kueueRequired, kueuePreferred, kueueSlice, kueueSliceSize, kueueSlices}
)

// firstOf returns the first of some keys that a pod's labels or annotations have, or "".
func firstOf(values map[string]string, keys []string) string {
	for _, key := range keys {
		if _, given := values[key]; given {
			return key
		}
	}
	return ""
}

// TopologyAnnotation returns the first of some annotations that asks for a topology, or "".
func TopologyAnnotation(annotations map[string]string) string {
	return cmp.Or(firstOf(annotations, ownTopology), firstOf(annotations, kueueTopology))
}

// Flag reads an annotation that is true or false.
func Flag(annotations map[string]string, key string) (bool, error) {
	text, given := annotations[key]
	value, err := strconv.ParseBool(strings.TrimSpace(text))
	if given && err != nil {
		return false, fmt.Errorf("%s must be true or false, and is %.40q", key, text)
	}
	return value, nil
}

// ErrNoSliceSize is the fault of a pod outside a JobSet that says where slices go, and not how large they are.
var ErrNoSliceSize = errors.New("that gives the topology of slices needs another that gives their size")

// Position is what a pod says of its topology and its rank.
type Position struct {
	// Topology is nil if it asks for none. A slice without a size is one of its JobSet's Jobs.
	Topology *facts.Topology
	// OfGang says that the topology ties the pod only to the other members of a gang.
	OfGang bool
	// Rank counts within the pod's Job or other replica, and Replica says which of its part's replicas that is.
	Rank    facts.Rank
	Replica int32
}

// PositionOf reads a pod, whose member may be nil. The error names an annotation that cannot be read.
func PositionOf(pod *corev1.Pod, member *Member) (p Position, err error) {
	var part string
	if member != nil {
		part = strings.TrimPrefix(member.Part, firstPods(""))
	}
	notes := pod.Annotations
	switch exclusiveKey := cmp.Or(notes[jobSetExclusive], notes[lwsExclusive]); {
	case firstOf(notes, ownTopology) != "":
		p.Topology, err = readTopology(notes, v1alpha1.AnnotationRequiredTopology, v1alpha1.AnnotationPreferredTopology, v1alpha1.AnnotationSliceTopology, v1alpha1.AnnotationSliceSize)
	case firstOf(notes, kueueTopology) != "":
		if p.Topology, err = readTopology(notes, kueueRequired, kueuePreferred, kueueSlice, kueueSliceSize); err == nil {
			p.Topology.Group, p.OfGang = cmp.Or(notes[kueueGroup], "part "+part), true
		}
	// The controller keeps the others in its first pod's domain, so that one must leave room for them.
	case exclusiveKey != "" && member != nil && (exclusive(notes) || notes[lwsExclusive] != ""):
		p.Topology, p.OfGang = &facts.Topology{Group: controllerOf(pod, jobKind), Required: v1alpha1.LabelKey(exclusiveKey)}, true
	}
	if err == nil && p.Topology != nil && p.Topology.Slices[0].Required != "" && p.Topology.Slices[0].Size == 0 && (member == nil || member.Owner.Kind != jobSetKind) {
		err = ErrNoSliceSize
	}
	if err != nil {
		return Position{}, err
	}
	if p.Topology != nil || member != nil && member.Owner.Kind == schedulingGroupKind {
		p.readRank(pod, part)
	}
	return p, nil
}

func readTopology(notes map[string]string, required, preferred, slice, sliceSize string) (*facts.Topology, error) {
	var faults []error
	label := func(key, text string) v1alpha1.LabelKey {
		text = strings.TrimSpace(text)
		if _, given := notes[key]; given && len(validation.IsQualifiedName(text)) > 0 {
			faults = append(faults, fmt.Errorf("%s must name a node label, and has %.40q", key, text))
		}
		return v1alpha1.LabelKey(text)
	}
	t := &facts.Topology{Required: label(required, notes[required]), Preferred: label(preferred, notes[preferred])}
	t.Slices[0].Required = label(slice, notes[slice])
	if text, given := notes[sliceSize]; given {
		size, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
		if t.Slices[0].Size = int32(size); err != nil || size < 1 || size > MaxMembers || t.Slices[0].Required == "" {
			faults = append(faults, fmt.Errorf("%s must be a whole number from 1 to %d, and needs %s", sliceSize, MaxMembers, slice))
		}
	}
	if text, given := notes[kueueSlices]; given {
		var nested []struct {
			Topology string `json:"topology"`
			Size     int32  `json:"size"`
		}
		valid := json.Unmarshal([]byte(text), &nested) == nil && len(nested) > 0 && len(nested) <= len(t.Slices) && t.Slices[0].Required == ""
		for i := 0; valid && i < len(nested); i++ {
			t.Slices[i] = v1alpha1.Slice{Required: label(kueueSlices, nested[i].Topology), Size: nested[i].Size}
			valid = nested[i].Size > 0 && (i == 0 || nested[i-1].Size%nested[i].Size == 0)
		}
		if !valid {
			faults = append(faults, fmt.Errorf("%s must be a JSON list of up to three slices, each with a topology and a size that divides the one before, in place of %s", kueueSlices, slice))
		}
	}
	var err error
	if t.Balanced, err = Flag(notes, v1alpha1.AnnotationBalancedTopology); t.Balanced && t.Preferred == "" {
		err = fmt.Errorf("%s needs %s", v1alpha1.AnnotationBalancedTopology, preferred)
	}
	return t, cmp.Or(append(faults, err)...)
}

// The labels with which frameworks number a pod, and the Job or replica that it is in. The first that a pod has counts.
var (
	indexLabels = []string{
		lwsPrefix + "worker-index", batchv1.JobCompletionIndexAnnotation, "training.kubeflow.org/replica-index", "ray.io/replica-host-index",
		"ray.io/worker-group-replica-index", appsv1.PodIndexLabel, "kueue.x-k8s.io/pod-group-pod-index",
	}
	replicaLabels = []string{"jobset.sigs.k8s.io/job-index", "ray.io/worker-group-replica-index"}
)

func (p *Position) readRank(pod *corev1.Pod, part string) {
	number := func(key string) (int32, bool) {
		n, err := strconv.ParseInt(pod.Labels[key], 10, 32)
		return int32(n), err == nil && n >= 0
	}
	indexKey := firstOf(pod.Labels, indexLabels)
	if replicaKey := firstOf(pod.Labels, replicaLabels); replicaKey != indexKey {
		p.Replica, _ = number(replicaKey)
	}
	p.Rank.Set = part
	if index, known := number(indexKey); known {
		p.Rank.Index, p.Rank.Known = index, true
	}
	// A leader and its workers are numbered together. If the workers alone fill whole slices, or it asks for none, the leader is in none.
	if size, _ := strconv.Atoi(pod.Annotations[lwsPrefix+"size"]); size > 0 && p.Topology != nil {
		slice := int(p.Topology.Slices[0].Size)
		if p.Rank.Set = ""; slice > 1 && (size-1)%slice == 0 || slice == 0 && part == lwsLeader {
			p.Rank.Index--
		}
	}
}

// In returns the pod's topology and rank in the gang of an owner, which may be nil.
func (p *Position) In(owner *Owner) (*facts.Topology, facts.Rank) {
	if owner == nil {
		return p.Topology, p.Rank
	}
	topology, rank, perReplica := cmp.Or(p.Topology, owner.topology), p.Rank, max(owner.podsPerReplica[p.Rank.Set], 1)
	if rank.Known {
		rank.Index = int32(min(int64(rank.Index)+int64(p.Replica)*int64(perReplica), math.MaxInt32))
	}
	if topology != nil && topology.Slices[0].Required != "" && topology.Slices[0].Size == 0 {
		sized := *topology
		sized.Slices[0].Size, topology = perReplica, &sized
	}
	return topology, rank
}

// JobGang returns the member of a gang that has all the pods which a pod's Job runs at once, or nil if it has no Job.
func JobGang(pod *corev1.Pod) *Member {
	if name := controllerOf(pod, jobKind); name != "" {
		return &Member{Run: "job/" + name, Gang: true, Owner: Ref{jobKind, pod.Namespace, name}}
	}
	return nil
}
