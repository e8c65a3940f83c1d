package workload

import (
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/internal/sizing"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// Request returns what a node must offer for one container.
func (a *Ask) Request() node.Request { return a.sizing.Request }

// Signature is equal for asks that the same nodes and limits take.
func (a *Ask) Signature() string { return a.sizing.Signature }

// View returns the partition as the ask sees it. Its application must be in a queue.
func (a *Ask) View() *quota.View {
	return a.app.Leaf().Partition().ViewFor(a.sizing.Request.Constraints)
}

// Route returns the way that the ask's containers come to a node.
func (a *Ask) Route() plans.Route {
	if a.fact.Shape.Delegated() || rerouted(a) {
		return plans.Delegated
	}
	return plans.Direct
}

// Sizing returns what one container takes, by the ask's template.
func (a *Ask) Sizing() *sizing.Sizing { return &a.sizing }

// Footprint returns that of one of the ask's containers, unless a kube-scheduler chooses its node.
func (a *Ask) Footprint(z *sizing.Sizing) *node.Footprint {
	if a.Route() == plans.Delegated {
		return nil
	}
	return z.Request.Constraints.Footprint()
}

func (a *Ask) claimsChanged() {
	a.sized, a.change.Nodes, a.setbacks.stalled = false, true, ""
	a.markDirty()
}

func (a *Ask) resize() {
	app, z, shape, before, problem := a.app, &a.sizing, a.fact.Shape, a.sizing.Size, a.sizing.Claims.Problem()
	padding := z.Padding
	z.Release()
	for c := range a.ungranted.All() {
		c.forgetSizing()
	}
	// The claims of an adopted pod that has its node no longer matter for placing it.
	var outdated func()
	if c := a.containers[0]; !a.fact.Adopted || c == nil || c.Pod() == nil || c.Pod().Node == "" {
		outdated = a.claimsChanged
	}
	if *z, a.sized = a.store.sizer.Of(&a.fact, app.sizingRules(), a.surplus, outdated), true; shape == nil {
		return
	}
	a.indexes.SetClaimsNeedPod(z.Claims.NeedsPod())
	app.delegates = app.delegates || !a.isControl() && a.Route() == plans.Delegated
	for c := range a.ungranted.All() {
		if c.update(); !padding.Equal(z.Padding) && !c.Size().FitsIn(z.Size) {
			c.Release() // It was rounded up further than it would be now, and would not fit where its ask does.
		}
	}
	if z.Claims.Problem() != problem {
		a.report(false)
	}
	isWorker := !a.isControl() && a.existence == known && z.TooLarge == nil
	if isWorker && app.InQueue() && app.controlAsks.Len() > 0 && app.addWorker(z.Size, shape, max(a.fact.Gang.Min, 1)) {
		for master := range app.controlAsks.All() {
			master.markDirty()
		}
	}
	if !before.Equal(z.Size) || z.TooLarge != nil {
		a.report(z.TooLarge != nil)
	}
}

// addWorker tells the account what its masters must leave room for, and reports whether that was news.
func (app *Application) addWorker(size resource.Vector, shape *facts.Shape, together int32) bool {
	request := node.Request{Partition: app.partition, Size: size, Constraints: shape.Constraints}
	return app.account.AddWorker(quota.WorkerShape{Name: app.store.sizer.Signature(request), Request: request}, size.Times(int64(together)))
}

func (app *Application) sizingRules() sizing.Rules {
	rules := sizing.Rules{Partition: app.partition, Rounding: app.store.quotas.Tree().Rounding}
	if app.InQueue() {
		rules.Maximum = app.Leaf().Policy().MaxContainer
	}
	return rules
}
