package simulation

import (
	"slices"

	"github.com/bobbin-dev/bobbin/controllers/model"
)

// urgency is how soon a status must follow the ledger.
type urgency uint8

const (
	outcome urgency = iota
	progress
)

type pacedKey struct {
	model.Key
	urgency
}

// passState is where an object is in its reconciler's workqueue, which never runs two passes over it at once.
type passState uint8

const (
	idle passState = iota
	queued
	running
	runningAndQueued
)

func isReconciled(key model.Key) bool {
	return key.Kind == model.Application || key.Kind == model.Allocation
}

// pace gives an object its turn after a delay, which coalesces the writes to its status.
func (o *operator) pace(u urgency, key model.Key) {
	paced, delay := pacedKey{key, u}, o.config.ProgressDelay
	if !isReconciled(key) || o.paced.Has(paced) {
		return
	}
	if u == outcome {
		delay = o.config.OutcomeDelay
	}
	o.paced.Insert(paced)
	o.After(delay, func() {
		if o.paced.Delete(paced); u == progress {
			o.due.Insert(key)
		}
		o.dispatch(key)
	})
}

// revisit gives an object another turn once anything in the cluster has changed.
func (o *operator) revisit(key model.Key) {
	if o.config.RevisitDelay > 0 && !slices.Contains(o.revisits, key) {
		o.revisits = append(o.revisits, key)
	}
}

// heard notes that something in the cluster has changed.
func (o *operator) heard() {
	if o.revisiting || len(o.revisits)+len(o.unplaced) == 0 {
		return
	}
	o.revisiting = true
	o.After(o.config.RevisitDelay, func() {
		for _, key := range o.revisits {
			o.due.Insert(key)
			o.dispatch(key)
		}
		for _, ref := range o.unplaced {
			o.spawn(func(t *task) error { return t.place(ref) })
		}
		o.revisits, o.unplaced, o.revisiting = nil, nil, false
	})
}

// dispatch has an object's reconciler look at it.
func (o *operator) dispatch(key model.Key) {
	switch state := o.passes[key]; {
	case !isReconciled(key):
	case state == running:
		o.passes[key] = runningAndQueued
	case state == idle:
		o.passes[key] = queued
		o.spawn(func(t *task) error { t.pass(key); return nil })
	}
}
