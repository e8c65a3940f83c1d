package model

import (
	"encoding/json"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// MaxAllocations bounds the allocations of one application, since each of its reconciles reads them all.
const MaxAllocations = 1000

type allocation struct {
	model  *Model
	object *v1alpha1.ContainerAllocation
	owner  *application
	state  lifecycle.AllocationState
	// registered says that the scheduler has been told of it.
	registered bool
	// resized validates its template if it overrides the request's resources.
	resized *DryRun
	// specSize is measured once for each generation, since a spec may be large and a status changes often.
	specSize int
	// oversize says why it leaves no room for its status.
	oversize error
}

func (a *allocation) id() facts.AskID { return lifecycle.WorkerAskID(a.object) }

func (a *allocation) stale() { a.model.stale(Allocation, keyOf(a.object)) }

func (a *allocation) dryRun() *DryRun {
	if len(a.object.Spec.Resources) > 0 {
		return a.resized
	}
	return a.owner.template(v1alpha1.RoleWorker, a.object.Spec.Request)
}

// AllocationWritten is ApplicationWritten for a ContainerAllocation. One that the model lacks is
// new if the watch has yet to reach its version, and has otherwise been deleted since.
func (m *Model) AllocationWritten(object *v1alpha1.ContainerAllocation) {
	if a := m.allocations[keyOf(object)]; a != nil && a.object.UID == object.UID || newer(object.ResourceVersion, m.watchedAllocations) {
		object.ManagedFields = nil
		m.setAllocation(object)
	}
}

func (m *Model) watched(object *v1alpha1.ContainerAllocation) {
	if newer(object.ResourceVersion, m.watchedAllocations) {
		m.watchedAllocations = object.ResourceVersion
	}
}

// setAllocation records a ContainerAllocation, unless a later version is known.
func (m *Model) setAllocation(object *v1alpha1.ContainerAllocation) {
	key := keyOf(object)
	a := m.allocations[key]
	if a != nil && object.ResourceVersion == a.object.ResourceVersion {
		a.object = object // Share the informer's copy, and let the answer to our own write be freed.
	}
	if a != nil && !newer(object.ResourceVersion, a.object.ResourceVersion) {
		return
	}
	if a != nil && a.object.UID != object.UID {
		m.AllocationDeleted(a.object)
		a = nil
	}
	respecified := a == nil || a.object.Generation != object.Generation
	if a == nil {
		a = &allocation{model: m, object: object, owner: m.applicationNamed(types.NamespacedName{Namespace: key.Namespace, Name: object.Spec.Application.Name})}
		m.allocations[key], m.byAsk[a.id()], a.owner.allocations[key.Name] = a, a, a
	}
	if !maps.Equal(a.object.Spec.Resources, object.Spec.Resources) {
		a.dropResized()
	}
	reset := a.object.Status.Resets != object.Status.Resets
	if reset {
		a.unregister()
		delete(m.byAsk, a.id())
		m.byAsk[lifecycle.WorkerAskID(object)] = a
	}
	if respecified {
		a.specSize = specBytes(&object.Spec)
	}
	wasOversize := a.oversize != nil
	a.object, a.oversize = object, checkRoomForStatus(object, a.specSize)
	a.sync()
	if respecified || reset || wasOversize != (a.oversize != nil) {
		a.stale()
		a.owner.changed()
	}
}

// AllocationDeleted records that a ContainerAllocation is gone, which releases its containers.
func (m *Model) AllocationDeleted(object *v1alpha1.ContainerAllocation) {
	a := m.allocations[keyOf(object)]
	if a == nil || a.object.UID != object.UID {
		return
	}
	a.unregister()
	delete(m.allocations, keyOf(object))
	delete(m.byAsk, a.id())
	delete(a.owner.allocations, object.Name)
	if a.owner.registered == MaxAllocations-1 && len(a.owner.allocations) >= MaxAllocations {
		a.owner.syncAllocations() // One that was refused may take its place.
	}
	a.owner.changed()
	a.owner.dropIfUnused()
}

func (a *application) syncAllocations() {
	for _, allocation := range a.sortedAllocations() {
		allocation.sync()
	}
}

// sync tells the scheduler what an allocation asks for, if it may ask at all.
func (a *allocation) sync() {
	app, before := a.owner.object, a.state
	a.state = lifecycle.StateOf(app, a.object)
	// One that has a size in its status was registered before a restart, and may have containers.
	if a.state.Request != nil && !a.registered && a.owner.registered >= MaxAllocations && a.object.Status.Size == nil {
		a.state = lifecycle.AllocationState{Mode: facts.Frozen, Refusal: &reports.Wait{
			Reason:  v1alpha1.ReasonInvalidAsk,
			Message: fmt.Sprintf("An application may have %d allocations. Delete those that are done.", MaxAllocations),
		}}
	}
	if a.oversize != nil && a.state.Refusal == nil {
		a.state.Mode = facts.Frozen
		a.state.Refusal = &reports.Wait{Reason: v1alpha1.ReasonInvalidAsk, Message: fmt.Sprintf("Nothing more is granted: %v.", a.oversize)}
	}
	if before.Mode != a.state.Mode || before.Suspended != a.state.Suspended || before.Current != a.state.Current {
		a.stale()
	}
	if a.state.Request == nil {
		a.unregister()
		return
	}
	if !a.registered {
		a.registered = true
		a.owner.registered++
	}
	if a.state.Mode == facts.Closed {
		a.dropResized() // A dry run that is refused would be repeated for as long as the object stays.
	} else if resources := a.object.Spec.Resources; len(resources) > 0 && a.resized == nil && a.owner.templates != nil {
		a.resized = a.model.requestDryRun(&DryRun{
			Namespace: app.Namespace, parse: a.owner.template(v1alpha1.RoleWorker, a.object.Spec.Request).parse, resources: resources,
			subject: "spec.resources", onResult: func() {
				a.sync()
				a.stale()
			},
		})
	}
	a.model.Scheduler.SetAsk(lifecycle.WorkerAsk(app, a.object, a.state, a.owner.usable(a.dryRun())))
}

func (a *allocation) unregister() {
	if a.registered {
		a.model.Scheduler.RemoveAsk(a.id())
		a.registered = false
		a.owner.registered--
	}
	a.dropResized()
}

func (a *allocation) dropResized() {
	a.resized.drop()
	a.resized = nil
}

// ViewAllocation returns what is known of an allocation. Its Allocation is nil if none has the name.
func (m *Model) ViewAllocation(key types.NamespacedName) lifecycle.ObservedAllocation {
	if a := m.allocations[key]; a != nil {
		return a.observe()
	}
	return lifecycle.ObservedAllocation{}
}

func (a *allocation) observe() lifecycle.ObservedAllocation {
	o := lifecycle.ObservedAllocation{Allocation: a.object, AllocationState: a.state}
	if !a.registered {
		return o
	}
	o.HasMaster = a.owner.object.Spec.Master != nil
	o.Report, _ = a.model.Scheduler.ReportAsk(a.id())
	if dryRun := a.dryRun(); o.Refusal == nil && dryRun != nil && o.Report.Counts.Pending > 0 {
		o.Refusal = dryRun.refusal
	}
	return o
}

const (
	// maxObjectBytes is the most that etcd stores of one object, unless it is configured otherwise.
	maxObjectBytes = 1536 << 10
	// statusBytes holds all of an allocation's status but its indexes, and the rest of its metadata.
	statusBytes = 64 << 10
	// A status may list each index by itself, up to the number of ranges at which the scheduler starts
	// no new one, with room for those that are under way.
	bytesPerRange   = 16
	maxStatusRanges = 28_672
)

// CheckAllocationSize refuses an allocation so large that its status might not be stored beside it.
// Its containers would run, and their outcomes could never be recorded.
func CheckAllocationSize(allocation *v1alpha1.ContainerAllocation) error {
	return checkRoomForStatus(allocation, specBytes(&allocation.Spec))
}

func specBytes(spec *v1alpha1.ContainerAllocationSpec) int {
	encoded, _ := json.Marshal(spec) // It holds only strings and numbers.
	return len(encoded)
}

func checkRoomForStatus(allocation *v1alpha1.ContainerAllocation, specSize int) error {
	size, status := specSize, &allocation.Status
	for _, entries := range []map[string]string{allocation.Labels, allocation.Annotations} {
		if len(entries) > 0 {
			encoded, _ := json.Marshal(entries) // Likewise.
			size += len(encoded)
		}
	}
	count := max(allocation.Spec.Count, status.Succeeded+status.Failed)
	if limit := maxObjectBytes - statusBytes - bytesPerRange*int(min(count, maxStatusRanges)); size > limit {
		return fmt.Errorf("the allocation's spec, labels and annotations have %d bytes, and the limit is %d, which leaves room for the status of %d containers. "+
			"Spread its items over several allocations", size, limit, count)
	}
	return nil
}
