package framework

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// Kind is a kind of object that bears on a gang's minimum, or has a run's outcome. As an object itself, it stands for the fact that the kind is watched.
type Kind struct {
	schema.GroupVersionKind
	read func(*unstructured.Unstructured, *Owner) error
	// stop is what to merge into an object's spec so that it creates no more pods, or empty.
	stop string
}

// kindOf returns a kind whose objects are decoded into a type that has only the fields of interest.
func kindOf[T any](group, version, kind string, read func(*T, *Owner)) *Kind {
	return &Kind{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: version, Kind: kind}, read: func(object *unstructured.Unstructured, owner *Owner) error {
		fields := new(T)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, fields); err != nil {
			return err
		}
		read(fields, owner)
		return nil
	}}
}

// GetObjectKind implements runtime.Object.
func (*Kind) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject returns the kind itself, since it never changes.
func (k *Kind) DeepCopyObject() runtime.Object { return k }

// Read returns what an object of the kind says of its gang and its run.
func (k *Kind) Read(object *unstructured.Unstructured) *Owner {
	owner := &Owner{
		Ref: Ref{k, object.GetNamespace(), object.GetName()}, UID: object.GetUID(), resourceVersion: object.GetResourceVersion(),
		Submitter: object.GetAnnotations()[v1alpha1.AnnotationSubmitter], Parent: parentOf(object),
	}
	owner.minimum.Attempt = string(owner.UID)
	if err := k.read(object, owner); err != nil {
		owner.Fault = fmt.Sprintf("%s cannot be read: %v.", owner.Ref, err)
	}
	if object.GetDeletionTimestamp() != nil {
		owner.minimum.Controller = facts.ControllerStopped
	}
	sortByStage(owner.minimum.Parts)
	return owner
}

// Ref names an object. The zero value names none.
type Ref struct {
	Kind            *Kind
	Namespace, Name string
}

func (r Ref) String() string { return r.Kind.Kind + " " + r.Name }

// Owner is what an object says of the pods that it creates or describes. It never changes.
type Owner struct {
	Ref
	UID types.UID
	// Fault says why the object cannot be read, or its gang cannot be scheduled.
	Fault string
	// Submitter is its annotation of that name.
	Submitter string
	// Status is nil if its kind does not say whether a run goes on.
	Status *Status
	// Parent, unless nil, is the object that stands for the run in this one's place.
	Parent *v1alpha1.WorkloadController

	resourceVersion string
	minimum         facts.Minimum
	// applications has the application label of each part's template.
	applications map[string]string
	// count, unless it is zero, is how many of the members are enough.
	count int32
	// groups, unless it is zero, is how many gangs it wants.
	groups int
	// finished is how many of a Job's pods will not run again, and firstFinished says that index 0 is one.
	finished      int32
	firstFinished bool
	// oneAtATime says that each pod is created only once the one before it is ready.
	oneAtATime bool
	// podsPerReplica has the size of each part's Jobs or replicas, and topology is that of the pods that give none.
	podsPerReplica map[string]int32
	topology       *facts.Topology
}

// GetObjectMeta lets an informer keep owners in place of the objects.
func (o *Owner) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name, ResourceVersion: o.resourceVersion}
}

// GetObjectKind implements runtime.Object.
func (*Owner) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject returns the owner itself.
func (o *Owner) DeepCopyObject() runtime.Object { return o }

// Running reports whether the object, which may be nil, is known to have work left to do.
func (o *Owner) Running() bool { return o != nil && o.minimum.Controller == facts.ControllerRunning }

// MaxMembers is the largest gang.
const MaxMembers = v1alpha1.MaxGangSize

// pods multiplies two counts that a user wrote. Any product beyond MaxMembers is as bad as another, so it stops just above.
func pods(groups, each int32) int32 {
	return int32(min(max(int64(groups)*int64(each), 0), MaxMembers+1))
}

func stateOf(stopped bool) facts.ControllerState {
	if stopped {
		return facts.ControllerStopped
	}
	return facts.ControllerRunning
}

type condition struct {
	Type    string                 `json:"type"`
	Status  corev1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
}

func anyTrue(conditions []condition, kinds ...string) bool {
	return slices.ContainsFunc(conditions, func(c condition) bool { return c.Status == corev1.ConditionTrue && slices.Contains(kinds, c.Type) })
}

type template struct {
	Metadata struct {
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		SchedulerName string `json:"schedulerName"`
	} `json:"spec"`
}

// templatePart is the members that are created from one template.
type templatePart struct {
	facts.Part
	template template
}

// setParts lists the parts whose pods come to Bobbin. If no template names it, a webhook has, and is taken to do so for all.
func (o *Owner) setParts(parts []templatePart) {
	ours := func(p templatePart) bool { return p.template.Spec.SchedulerName == v1alpha1.SchedulerName }
	all := !slices.ContainsFunc(parts, ours)
	o.applications = map[string]string{}
	for _, p := range parts {
		if all || ours(p) {
			o.minimum.Parts, o.applications[p.Name] = append(o.minimum.Parts, p.Part), p.template.Metadata.Labels[v1alpha1.LabelApplication]
		}
	}
	o.minimum.AllCreated = true
}

// partsIn returns a copy of the parts whose pods have an application label, or none. The others are in
// other applications, and so in other gangs. If no template has the label, a webhook is taken to give it to all.
func (o *Owner) partsIn(application string) []facts.Part {
	parts := slices.DeleteFunc(slices.Clone(o.minimum.Parts), func(p facts.Part) bool { return o.applications[p.Name] != application })
	if len(parts) == 0 {
		return slices.Clone(o.minimum.Parts)
	}
	return parts
}

// Controller is the Job or StatefulSet that creates some members of a gang.
type Controller struct {
	*Owner
	Part string
}

// BearsOn reports whether a Job or a StatefulSet, which may be nil, says anything that the gang's owner does not.
// An owner that creates Jobs counts those that have ended, and may have thousands.
func (o *Owner) BearsOn(owner Ref) bool {
	return o != nil && (owner.Kind == nil || owner.Kind == podGroupKind || owner.Kind == schedulingGroupKind || o.Running() && o.finished > 0)
}

// Sources is all that is known of one gang's minimum.
type Sources struct {
	// Owner is nil if the gang has none, and so is Counts if its pods give none.
	Owner  *Owner
	Counts []facts.Part
	Index  int
	// Application is the pods' label, if they have it.
	Application string
	// MinCount is the pods' annotation, or zero. It goes before the owner's own count.
	MinCount int32
	// Serves says that the pods are replicas, as the function of that name does.
	Serves bool
	// Controllers are those that bear on the gang.
	Controllers []Controller
}

// Minimum puts the sources together. It is zero if the pods are to start one by one.
func (s *Sources) Minimum() facts.Minimum {
	if s.MinCount == 1 && s.Owner != nil || slices.ContainsFunc(s.Controllers, func(c Controller) bool { return c.oneAtATime }) {
		return facts.Minimum{}
	}
	minimum, count := facts.Minimum{Parts: s.Counts}, s.MinCount
	if s.Owner != nil {
		minimum = s.Owner.minimum
		if minimum.Parts = s.Owner.partsIn(s.Application); count == 0 {
			count = s.Owner.count
		}
		if s.Index >= max(s.Owner.groups, 1) {
			minimum.Controller = facts.ControllerStopped
		}
		for _, given := range s.Counts {
			if i := slices.IndexFunc(minimum.Parts, func(p facts.Part) bool { return p.Name == given.Name }); i >= 0 {
				minimum.Parts[i].Count = given.Count
			}
		}
	}
	if minimum.AllCreated {
		count = min(count, minimum.Size())
	}
	if count > 0 {
		minimum.Count, minimum.Parts = count, partsWithin(count, minimum.Parts)
	}
	minimum.Elastic = minimum.Elastic || s.Serves
	return s.withControllers(minimum)
}

// partsWithin returns what the parts still need if any so many members are enough: a master, and the stages before the last.
func partsWithin(count int32, parts []facts.Part) []facts.Part {
	parts = slices.Clone(parts)
	for i := range parts {
		if p := &parts[i]; p.Stage < parts[len(parts)-1].Stage || p.Name == masterPart {
			p.Count = min(p.Count, count)
		} else {
			p.Count = 0
		}
	}
	return parts
}

// masterPart names the part of a gang that it cannot do without. No framework's own names have a space.
const masterPart = "the master"

// withControllers adds the members that Jobs have finished and, if the owner does not say, whether anything will replace one.
func (s *Sources) withControllers(minimum facts.Minimum) facts.Minimum {
	succeeded, ownerKnows := map[string]int32{}, minimum.Controller != facts.ControllerUnknown
	maps.Copy(succeeded, minimum.Succeeded)
	for _, c := range s.Controllers {
		if !ownerKnows && minimum.Controller != facts.ControllerRunning {
			minimum.Controller = c.minimum.Controller
		}
		part := strings.TrimPrefix(c.Part, firstPods(""))
		succeeded[part] += c.finished
		if c.firstFinished && slices.ContainsFunc(minimum.Parts, func(p facts.Part) bool { return p.Name == firstPods(part) }) {
			succeeded[part]--
			succeeded[firstPods(part)]++
		}
	}
	minimum.Succeeded = succeeded
	return minimum
}
