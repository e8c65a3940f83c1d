// Package retention owns the stopped pods that are kept for their logs, and chooses those that are beyond the bounds.
package retention

import (
	"cmp"

	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
)

// Keeper is all the pods that are kept. The zero value is empty.
type Keeper[App, Pod comparable] struct {
	// Failures, masters and clean-ups are what people look for, so they are kept longer than ordinary pods.
	all   [kinds]ordered.Set[Pod]
	byApp [kinds]ordered.Index[App, Pod]
	apps  map[Pod]App
	grown ordered.Set[App]
}

const (
	ordinary = iota
	keptLonger
	kinds
)

// Keep adds a pod, unless it is kept already.
func (k *Keeper[App, Pod]) Keep(pod Pod, app App, longer bool) {
	if _, kept := k.apps[pod]; kept {
		return
	}
	if k.apps == nil {
		k.apps = map[Pod]App{}
	}
	kind := ordinary
	if longer {
		kind = keptLonger
	}
	k.apps[pod] = app
	k.all[kind].Add(pod)
	k.byApp[kind].Add(app, pod)
	k.grown.Add(app)
}

// Remove stops keeping a pod, if it is kept.
func (k *Keeper[App, Pod]) Remove(pod Pod) {
	if app, kept := k.apps[pod]; kept {
		delete(k.apps, pod)
		for kind := range kinds {
			k.all[kind].Remove(pod)
			k.byApp[kind].Remove(app, pod)
		}
	}
}

// Len counts the pods.
func (k *Keeper[App, Pod]) Len() int { return len(k.apps) }

// Trim removes and returns the oldest pods beyond a bound for each application, and one for all.
func (k *Keeper[App, Pod]) Trim(perApp, total int) (excess []Pod) {
	trim := func(first, second *ordered.Set[Pod], bound int) {
		for first.Len()+second.Len() > max(bound, 0) {
			excess = append(excess, cmp.Or(first.Oldest(), second.Oldest()))
			k.Remove(excess[len(excess)-1])
		}
	}
	for app := range k.grown.Drain() {
		trim(k.byApp[ordinary].Get(app), k.byApp[keptLonger].Get(app), perApp)
	}
	trim(&k.all[ordinary], &k.all[keptLonger], total)
	return excess
}
