package workload

import (
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/capacity"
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

// Hold returns the charge that holds a node for one of the ask's containers.
func (a *Ask) Hold(n *capacity.Node) capacity.Charge {
	return capacity.Charge{Node: n, Kind: capacity.HoldForWaiting, Size: a.sizing.Request.Size, Footprint: a.footprint()}
}

// footprint returns the ports and anti-affinity of a container whose node Bobbin chooses, and otherwise nil.
func (a *Ask) footprint() *node.Footprint {
	if a.Route() == plans.Delegated {
		return nil
	}
	return a.fact.Shape.Constraints.Footprint()
}

func (a *Ask) resize() {
	app, z, shape, before := a.app, &a.sizing, a.fact.Shape, a.sizing.Size
	if *z, a.sized = a.store.sizer.Of(&a.fact, app.sizingRules(), a.surplus), true; shape == nil {
		return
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
	return app.account.AddWorker(quota.WorkerShape{Name: app.store.sizer.Signature(request), Request: request}, size.Add(shape.Devices).Times(int64(together)))
}

func (app *Application) sizingRules() sizing.Rules {
	rules := sizing.Rules{Partition: app.partition, Rounding: app.store.quotas.Tree().Rounding}
	if app.InQueue() {
		rules.Maximum = app.Leaf().Policy().MaxContainer
	}
	return rules
}
