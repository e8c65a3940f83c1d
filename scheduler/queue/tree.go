// Package queue owns what Queue objects mean: the tree, inherited settings, guarantees and
// limits, access and placement. It holds no usage, and nothing in it changes once it is built.
//
// Any set of objects makes a tree. A setting that cannot be applied is a Fault on its queue.
package queue

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// MaxOnDemand is how many leaves one childTemplate makes.
const MaxOnDemand = 2000

// Source is what a tree is built from. Names that are not valid paths are left out.
// The tree shares the specs, which must not be changed afterwards.
type Source struct {
	// Declared holds the specs of the Queue objects.
	Declared map[string]*v1alpha1.QueueSpec
	// OnDemand names the leaves that were made from a template. One whose template has gone is retained.
	OnDemand []string
	// Retained holds deleted queues that are still busy, with their last spec or else nil.
	Retained map[string]*v1alpha1.QueueSpec
}

// Origin says why a queue is in the tree.
type Origin uint8

const (
	// Declared queues have an object.
	Declared Origin = iota
	// Implicit is root or root.default without an object.
	Implicit
	// OnDemand leaves were made from their parent's childTemplate.
	OnDemand
	// Retained queues were deleted, and drain.
	Retained
	// Missing queues only connect their descendants to the tree. They have no guarantee.
	Missing
)

// Fault is a setting that cannot be applied as written.
type Fault struct {
	Reason  v1alpha1.Reason
	Message string
}

// Queue is one queue of a tree.
type Queue struct {
	Name string
	// Index is the queue's place in Tree.Queues, or -1 for a leaf that is yet to be made.
	Index  int
	Origin Origin
	Parent *Queue
	// Children are sorted by name.
	Children []*Queue
	// Stopped says that the queue or an ancestor is stopped.
	Stopped bool
	Policy
	// Faults leaves out those that depend on a partition, which are in each Allotment.
	Faults []Fault

	shares   shares
	template *v1alpha1.QueuePolicy
	isParent bool
	onDemand int
	// gone is the nearest of the queue and its ancestors that does not exist.
	gone *Queue
}

// IsLeaf reports whether the queue is one that applications run in. It may still have children that drain.
func (q *Queue) IsLeaf() bool { return !q.isParent }

// Accepting reports whether new applications may enter the queue or those below it.
func (q *Queue) Accepting() bool { return !q.Stopped && q.gone == nil }

// Tree is every queue, and the settings of the cluster.
type Tree struct {
	Root *Queue
	// Queues is sorted by name, which puts every parent before its children.
	Queues []*Queue
	Cluster

	byName map[string]*Queue
}

// Get returns the named queue, or nil.
func (t *Tree) Get(name string) *Queue { return t.byName[name] }

// Nearest returns the named queue, or else the leaf that a template would
// make of the name, or else the closest ancestor. It is never nil.
func (t *Tree) Nearest(name string) *Queue {
	if leaf := t.prospect(name); leaf != nil {
		return leaf
	}
	for ; name != ""; name = parentOf(name) {
		if q := t.byName[name]; q != nil {
			return q
		}
	}
	return t.Root
}

// prospect returns the leaf that a template would make of a name that no live queue has.
func (t *Tree) prospect(name string) *Queue {
	if q := t.byName[name]; q != nil && (q.gone != q || len(q.Children) > 0) {
		return nil
	}
	parent := t.byName[parentOf(name)]
	if parent == nil || parent.template == nil || ValidatePath(name) != nil {
		return nil
	}
	leaf := t.resolve(name, parent, OnDemand, &v1alpha1.QueueSpec{QueuePolicy: *parent.template})
	leaf.Index = -1
	return leaf
}

// Build returns the tree that a source describes.
func Build(source Source) *Tree {
	origins := source.origins()
	t := &Tree{byName: make(map[string]*Queue, len(origins))}
	var clusterFaults faults
	t.Cluster = clusterOf(source.Declared[v1alpha1.RootQueue], &clusterFaults)
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		parent := t.byName[parentOf(name)]
		origin, spec := source.specOf(name, origins[name], parent)
		t.attach(t.resolve(name, parent, origin, spec))
	}
	t.Root = t.Queues[0]
	t.Root.Faults = append(t.Root.Faults, clusterFaults...)

	// Whoever declares queues means them to have the whole cluster, unless their capacities say otherwise.
	if q := t.byName[v1alpha1.DefaultQueue]; q.Origin == Implicit && slices.ContainsFunc(t.Root.Children, isDeclared) {
		q.shares = remainder
	}
	return t
}

func isDeclared(q *Queue) bool { return q.Origin == Declared }

// origins gives every name that the tree needs the strongest of its reasons to be there.
func (s *Source) origins() map[string]Origin {
	origins := make(map[string]Origin, len(s.Declared)+len(s.OnDemand)+len(s.Retained))
	origins[v1alpha1.RootQueue], origins[v1alpha1.DefaultQueue] = Implicit, Implicit
	add := func(name string, origin Origin) {
		if ValidatePath(name) != nil {
			return
		}
		for ; name != ""; name, origin = parentOf(name), Missing {
			if known, has := origins[name]; has && known <= origin {
				return
			}
			origins[name] = origin
		}
	}
	for name := range s.Declared {
		add(name, Declared)
	}
	for _, name := range s.OnDemand {
		add(name, OnDemand)
	}
	for name := range s.Retained {
		add(name, Retained)
	}
	return origins
}

// specOf returns a nil spec for a queue of which nothing is known.
func (s *Source) specOf(name string, origin Origin, parent *Queue) (Origin, *v1alpha1.QueueSpec) {
	switch {
	case origin == Declared && s.Declared[name] != nil:
		return origin, s.Declared[name]
	case origin == Declared || origin == Implicit:
		return origin, &v1alpha1.QueueSpec{}
	case origin == OnDemand && parent.template != nil:
		return origin, &v1alpha1.QueueSpec{QueuePolicy: *parent.template}
	case origin == Missing:
		return origin, nil
	}
	return Retained, s.Retained[name]
}

func (t *Tree) resolve(name string, parent *Queue, origin Origin, spec *v1alpha1.QueueSpec) *Queue {
	q := &Queue{Name: name, Origin: origin, Parent: parent, Policy: rootPolicy, shares: noGuarantee, isParent: parent == nil}
	if q.PreemptionNotice = t.notice; parent != nil {
		q.Policy, q.Stopped, q.gone = parent.inheritable(), parent.Stopped, parent.gone
	}
	if origin == Retained || origin == Missing {
		q.gone = q
	}
	if spec == nil {
		return q
	}
	var found faults
	if origin == Declared && parent != nil && parent.Origin != Declared && parent.Origin != Implicit {
		found = append(found, Fault{v1alpha1.ReasonParentNotFound, fmt.Sprintf("its parent %s is not declared", parent.Name)})
		q.gone = parent
	}
	q.Stopped = q.Stopped || spec.State == v1alpha1.QueueStopped
	q.apply(&spec.QueuePolicy, &t.Cluster, &found)
	q.shares = sharesOf(&spec.QueuePolicy, &t.Cluster, &found)
	if parent != nil && spec.Cluster != nil {
		found.invalid("cluster", fmt.Errorf("only %s may have it", v1alpha1.RootQueue))
	}
	if spec.ChildTemplate != nil && origin == Declared {
		q.template, q.isParent = spec.ChildTemplate, true
		for _, fault := range t.resolve(name, q, Implicit, &v1alpha1.QueueSpec{QueuePolicy: *q.template}).Faults {
			found = append(found, Fault{fault.Reason, "childTemplate." + fault.Message})
		}
	}
	// A template's faults are its owner's, and a deleted queue has nowhere to show any.
	if origin == Declared || origin == Implicit {
		q.Faults = found
	}
	return q
}

func (t *Tree) attach(q *Queue) {
	q.Index = len(t.Queues)
	t.Queues, t.byName[q.Name] = append(t.Queues, q), q
	if q.Parent == nil {
		return
	}
	q.Parent.Children = append(q.Parent.Children, q)
	q.Parent.isParent = q.Parent.isParent || q.Origin == Declared
	if q.Origin == OnDemand {
		q.Parent.onDemand++
	}
}

// faults collects what is wrong with one queue.
type faults []Fault

// invalid records an error, if there is one, against a field, and reports whether there was.
func (f *faults) invalid(field string, err error) bool {
	if err != nil {
		*f = append(*f, Fault{v1alpha1.ReasonInvalidSetting, fmt.Sprintf("%s: %v", field, err)})
	}
	return err != nil
}

// MaxPathLength is the longest name of a queue, which has to fit in a label's value.
const MaxPathLength = 63

// ValidatePath says why a name cannot be a queue's.
func ValidatePath(name string) error {
	if len(name) > MaxPathLength {
		return fmt.Errorf("%.80q is longer than %d characters", name, MaxPathLength)
	}
	if name != v1alpha1.RootQueue && !strings.HasPrefix(name, v1alpha1.RootQueue+".") {
		return fmt.Errorf("%q is not a path from root, such as root.eng.ml", name)
	}
	for segment := range strings.SplitSeq(name, ".") {
		if !isSegment(segment) {
			return fmt.Errorf("each part of %q must be lower-case letters and digits, with dashes only between them", name)
		}
	}
	return nil
}

func isSegment(text string) bool {
	return text != "" && text[0] != '-' && text[len(text)-1] != '-' &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '-' && isSeparator(r) })
}

func isSeparator(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

// parentOf returns the empty string for root.
func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

const (
	// hashMark is in every hashed segment and in no other, so that no text can pose as another's hash.
	hashMark   = "--"
	hashLength = 10
)

// Segment makes any text into one part of a path. A text that is such a part already, fits in
// room and has no double dash stays as it is. Any other gets a hash, as Ann@Example.com becomes
// ann-example-com--<hash>, so different texts do not share a queue. That takes 13 characters
// at the least, whatever the room.
func Segment(text string, room int) string {
	if isSegment(text) && len(text) <= room && !strings.Contains(text, hashMark) {
		return text
	}
	stem := cmp.Or(strings.Join(strings.FieldsFunc(strings.ToLower(text), isSeparator), "-"), "x")
	stem = stem[:min(len(stem), max(room-len(hashMark)-hashLength, 1))]
	sum := sha256.Sum256([]byte(text))
	return strings.TrimRight(stem, "-") + hashMark + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:hashLength])
}
