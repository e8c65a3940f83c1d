// Package claims joins a pod's volume claims and device claims into one: what they ask of a node, and how they are prepared there.
// It owns the record of who must hear when one of their objects changes, and of the writes that are under way.
package claims

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/config"
	"github.com/bobbin-dev/bobbin/scheduler/internal/device"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
	"github.com/bobbin-dev/bobbin/scheduler/internal/volume"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// Owner is what the tracker needs of the workloads.
type Owner interface {
	// Plan returns the plan that writes go into.
	Plan() *plans.Plan
	// AwaitsGrant reports whether a pod is one of Bobbin's, and has no grant.
	AwaitsGrant(pod types.UID) bool
}

// Tracker is all claims.
type Tracker struct {
	Owner
	cluster *capacity.Cluster
	volumes *volume.Store
	devices *device.Store

	watches  ordered.Index[facts.ObjectKey, *watch]
	answers  map[uint64]func(facts.WriteResult)
	lastSent uint64
}

// watch is someone who must hear once when any of some objects changes.
type watch struct {
	keys    []facts.ObjectKey
	changed func()
}

// New returns a tracker without claims.
func New(c *clock.Clock, options *config.Options, cluster *capacity.Cluster, owner Owner) *Tracker {
	t := &Tracker{Owner: owner, cluster: cluster, answers: map[uint64]func(facts.WriteResult){}}
	t.volumes, t.devices = volume.New(cluster, t), device.New(c, options, cluster, t)
	return t
}

// Set adds or updates an object of storage or of DRA, or with exists false forgets it.
func (t *Tracker) Set(object runtime.Object, exists bool) {
	t.volumes.Set(object, exists)
	t.devices.Set(object, exists)
}

// Devices returns the store of DRA's objects.
func (t *Tracker) Devices() *device.Store { return t.devices }

// ObjectChanged implements volume.Listener and device.Listener.
func (t *Tracker) ObjectChanged(key facts.ObjectKey) {
	t.cluster.ClaimsChanged()
	for w := range t.watches.Get(key).All() {
		t.stop(w)
		w.changed()
	}
}

// SupplyChanged implements volume.Listener and device.Listener.
func (t *Tracker) SupplyChanged() { t.cluster.WakeAll() }

// Write implements volume.Listener and device.Listener.
func (t *Tracker) Write(write plans.Write, answered func(facts.WriteResult)) {
	t.lastSent++
	write.ID, t.answers[t.lastSent] = t.lastSent, answered
	t.Plan().Writes = append(t.Plan().Writes, write)
}

// Written takes the answer to a write.
func (t *Tracker) Written(id uint64, result facts.WriteResult) {
	if answered := t.answers[id]; answered != nil {
		delete(t.answers, id)
		answered(result)
	}
}

func (t *Tracker) watch(w *watch, keys []facts.ObjectKey) {
	w.keys = append(w.keys, keys...)
	for _, key := range keys {
		t.watches.Add(key, w)
	}
}

func (t *Tracker) stop(w *watch) {
	for _, key := range w.keys {
		t.watches.Remove(key, w)
	}
	w.keys = nil
}
