// Package model translates between API objects and the scheduler. It keeps the latest version of Bobbin's own
// objects, tells the scheduler what follows from each, and joins the scheduler's reports and grants back to the
// objects that they concern. It is pure: it makes no request, and has no clock or lock.
package model

import (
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
	// NoLongerWaiting are the pods that have been bound, ungated or deleted.
	NoLongerWaiting []Key
}

// Model is the scheduler and the objects behind it. The objects that it is given, and those that
// it hands out, are shared and must not be changed.
type Model struct {
	Scheduler *scheduler.Scheduler
	// authenticated says that the webhook guards the identity annotations.
	authenticated bool

	applications map[types.NamespacedName]*application
	byID         map[facts.AppID]*application
	allocations  map[types.NamespacedName]*allocation
	byAsk        map[facts.AskID]*allocation
	groups       map[facts.AppID]*group
	members      map[types.UID]*pod.Observation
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

// New returns an empty model. Unless it is authenticated, the user of everything is its namespace.
func New(options scheduler.Options, authenticated bool) *Model {
	return &Model{
		Scheduler:     scheduler.New(options),
		authenticated: authenticated,
		applications:  map[types.NamespacedName]*application{},
		byID:          map[facts.AppID]*application{},
		allocations:   map[types.NamespacedName]*allocation{},
		byAsk:         map[facts.AskID]*allocation{},
		groups:        map[facts.AppID]*group{},
		members:       map[types.UID]*pod.Observation{},
		owners:        newOwners(),
		waiting:       map[types.NamespacedName]*pod.Observation{},
		queues:        map[string]*v1alpha1.Queue{},
		namespaces:    map[string]*namespace{},
		unconfirmed:   map[facts.ContainerID]*Launch{},
	}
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
	case *framework.Owner:
		m.setOwner(object.Ref, object)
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
	case *framework.Owner:
		m.setOwner(object.Ref, nil)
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
// closed says that the allocation's containers are no longer wanted.
func (m *Model) Concerns(change plans.Change) (app, allocation Key, closed bool) {
	if a := m.byID[change.App]; a != nil {
		app = Key{Application, a.key}
	}
	if a := m.byAsk[change.Ask]; a != nil {
		allocation, closed = Key{Allocation, keyOf(a.object)}, a.state.Mode == facts.Closed
	}
	return app, allocation, closed
}

// identity returns whom an object counts against. Without the webhook anyone can write the stamp, so it is not believed.
func (m *Model) identity(namespace string, stamp pod.Submitter) pod.Submitter {
	if m.authenticated {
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
