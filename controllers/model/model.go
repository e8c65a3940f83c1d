// Package model translates between API objects and the scheduler. It keeps the latest version of Bobbin's own
// objects, tells the scheduler what follows from each, and joins the scheduler's reports and grants back to the
// objects that they concern. It is pure: it makes no request, and has no clock or lock.
package model

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Kind is a kind of object that Bobbin reports on.
type Kind uint8

// The kinds.
const (
	Application Kind = iota
	Allocation
	Queue
	// WaitingPod is a pod that waits for Bobbin to bind or ungate it.
	WaitingPod
	// Workload is some adopted pods that have no Application yet. Its key's name is their workload's ID.
	Workload
)

// Key names an object that Bobbin reports on.
type Key struct {
	Kind Kind
	types.NamespacedName
}

// Work is what the caller must do because of the changes since the last call to TakeWork.
type Work struct {
	// DryRuns must each be sent to the API server, and answered with FinishDryRun.
	DryRuns []*DryRun
	// Arrived are the applications among Changed that are new. Their first pods wait for a reconcile.
	Arrived []Key
	// Changed objects must be reconciled now. Stale ones have a status that may be written later.
	Changed []Key
	Stale   []Key
	// Adopted is Stale for workloads and their Applications. Lone are the workloads of one pod, which need an Application only if they last.
	Adopted, Lone []Key
	// Settled need no write any more: pods that have been bound, ungated or deleted, and lone ones that have ended.
	Settled []Key
}

// Options configures a model.
type Options struct {
	Scheduling scheduler.Options
	// Authenticated says that the webhook guards the identity annotations. Otherwise the user of everything is its namespace.
	Authenticated bool
	// KeepAdopted is how many Applications of finished workloads stay, and KeepAdoptedFor how long.
	KeepAdopted    int
	KeepAdoptedFor time.Duration
}

// DefaultOptions returns those that the operator's flags begin with.
func DefaultOptions() Options {
	return Options{Scheduling: scheduler.DefaultOptions(), KeepAdopted: 5000, KeepAdoptedFor: 7 * 24 * time.Hour}
}

// Model is the scheduler and the objects behind it. The objects that it is given, and those that
// it hands out, are shared and must not be changed.
type Model struct {
	Scheduler *scheduler.Scheduler
	options   Options
	now       time.Time
	// early holds the adopted pods until Recover, and is nil from then on.
	early map[types.UID]*pod.Observation

	applications map[types.NamespacedName]*application
	byID         map[facts.AppID]*application
	allocations  map[types.NamespacedName]*allocation
	byAsk        map[facts.AskID]*allocation
	groups       map[facts.AppID]*group
	members      map[types.UID]*member
	history      history
	owners       owners
	waiting      map[types.NamespacedName]*pod.Observation
	queues       map[string]*v1alpha1.Queue
	namespaces   map[string]*namespace
	// unconfirmed holds the creates that are stored, and whose pods the watch has yet to show.
	unconfirmed map[facts.ContainerID]*Launch
	// watchedAllocations is the latest resource version that the watch on allocations has delivered.
	watchedAllocations string

	work Work
}

// New returns an empty model. Give it every object that exists, and then call Recover.
func New(options Options) *Model {
	return &Model{
		Scheduler:    scheduler.New(options.Scheduling),
		options:      options,
		early:        map[types.UID]*pod.Observation{},
		history:      newHistory(),
		applications: map[types.NamespacedName]*application{},
		byID:         map[facts.AppID]*application{},
		allocations:  map[types.NamespacedName]*allocation{},
		byAsk:        map[facts.AskID]*allocation{},
		groups:       map[facts.AppID]*group{},
		members:      map[types.UID]*member{},
		owners:       newOwners(),
		waiting:      map[types.NamespacedName]*pod.Observation{},
		queues:       map[string]*v1alpha1.Queue{},
		namespaces:   map[string]*namespace{},
		unconfirmed:  map[facts.ContainerID]*Launch{},
	}
}

// SetTime tells the model and the scheduler the time.
func (m *Model) SetTime(now time.Time) {
	m.now = now
	m.Scheduler.SetTime(now)
}

// Set records an object of any watched kind. A pod comes as a *pod.Observation.
func (m *Model) Set(object runtime.Object) {
	switch object := object.(type) {
	case *pod.Observation:
		m.setPod(object)
	case *v1alpha1.Application:
		m.setApplication(object)
	case *v1alpha1.ContainerAllocation:
		m.watched(object)
		m.setAllocation(object)
	case *v1alpha1.Queue:
		m.setQueue(object)
	case *corev1.Namespace:
		m.setNamespace(object)
	case *corev1.ResourceQuota:
		m.Scheduler.SetObject(object)
		m.setResourceQuota(object, true)
	case *framework.Owner:
		m.setOwner(object.Ref, object)
		m.followController(object, false)
	case *framework.Kind:
		m.setWatched(object, true)
	default:
		m.Scheduler.SetObject(object)
	}
}

// Remove records that an object of any watched kind is gone.
func (m *Model) Remove(object runtime.Object) {
	switch object := object.(type) {
	case *pod.Observation:
		m.removePod(object)
	case *v1alpha1.Application:
		m.removeApplication(object)
	case *v1alpha1.ContainerAllocation:
		m.watched(object)
		m.AllocationDeleted(object)
	case *v1alpha1.Queue:
		m.removeQueue(object)
	case *corev1.Namespace:
		m.Scheduler.RemoveObject(object)
		delete(m.namespaces, object.Name)
	case *corev1.ResourceQuota:
		m.Scheduler.RemoveObject(object)
		m.setResourceQuota(object, false)
	case *framework.Owner:
		m.setOwner(object.Ref, nil)
		m.followController(object, true)
	case *framework.Kind:
		m.setWatched(object, false)
	default:
		m.Scheduler.RemoveObject(object)
	}
}

// TakeWork returns the work that has gathered, and forgets it.
func (m *Model) TakeWork() Work {
	work := m.work
	m.work = Work{}
	return work
}

// Concerns returns the objects that a change in the scheduler concerns. A key has no name if there is no such object.
// closed says that the allocation's containers are no longer wanted. A workload with no clean-up to hurry for is added to the work instead.
func (m *Model) Concerns(change plans.Change) (app, allocation Key, closed bool) {
	if a := m.applicationOf(change.App); a != nil && (a.object.Spec.Workload == nil || a.object.Spec.Cleanup != nil) {
		app = Key{Application, a.key}
	} else if g := m.groups[change.App]; g != nil {
		g.stale()
	}
	if a := m.byAsk[change.Ask]; a != nil {
		allocation, closed = Key{Allocation, keyOf(a.object)}, a.state.Mode == facts.Closed
	}
	return app, allocation, closed
}

// applicationOf returns the Application behind one of the scheduler's applications, or nil.
func (m *Model) applicationOf(id facts.AppID) *application {
	if g := m.groups[id]; g != nil {
		return g.application()
	}
	return m.byID[id]
}

// identity returns whom an object counts against. Without the webhook anyone can write the stamp, so it is not believed.
func (m *Model) identity(namespace string, stamp pod.Submitter) pod.Submitter {
	if m.options.Authenticated {
		return stamp
	}
	return pod.NamespaceSubmitter(namespace)
}

func (m *Model) stale(kind Kind, name types.NamespacedName) {
	m.work.Stale = append(m.work.Stale, Key{kind, name})
}

func keyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// newer reports whether one resource version of a kind follows another. An object arrives
// both by watch and as the answer to our own write, in either order.
func newer(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err != nil || order > 0
}
