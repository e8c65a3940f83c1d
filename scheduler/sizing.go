package scheduler

import (
	"fmt"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// sizing is what one container of an ask takes, in its application's queue.
type sizing struct {
	sized    bool
	tooLarge error

	size    resource.Vector // After rounding, and with the surplus.
	padding resource.Vector
	// surplus is what admission has been seen to add to the pods, beyond the shape.
	surplus  resource.Vector
	keepSize resource.Vector

	// request is what a node must offer and quota what queues are charged, kept room included.
	request node.Request
	quota   resource.Vector
	// kind is equal for asks that the same nodes and limits take.
	kind string
}

func (k *Keep) shape() *Shape {
	if k == nil {
		return nil
	}
	return k.Shape
}

func (a *ask) forgetShape() {
	a.sizing, a.invalid = sizing{}, false
}

// learn corrects later grants by the size that a granted pod turned out to have.
func (a *ask) learn(c *container, pod *Pod) {
	if a.sized && !a.Adopted && c.size.Equal(a.size) && !pod.Size.Equal(a.size) {
		a.surplus, a.sized = a.surplus.Add(pod.Size.Sub(a.size)), false
	}
}

func (a *ask) delegated() bool { return a.Shape != nil && a.Shape.Needs.Delegated() != "" }

// rounded returns the size that a shape comes to in an application's queue.
func (l *Ledger) rounded(app *application, shape *Shape) (resource.Vector, error) {
	return resource.Normalize(shape.Size, l.tree.Rounding, app.maxContainer())
}

func (app *application) maxContainer() resource.Limit {
	if app.account == nil {
		return resource.Limit{}
	}
	return app.leaf().policy().MaxContainer
}

func (l *Ledger) resize(a *ask) {
	app, before := a.app, a.size
	a.sizing = sizing{sized: true, surplus: a.surplus, request: node.Request{Partition: app.partition}}
	if shape := a.Keep.shape(); shape != nil {
		// A clean-up that is too large is refused when it is asked for.
		a.keepSize, _ = l.rounded(app, shape)
	}
	if a.Shape == nil {
		return
	}
	if a.Adopted {
		a.size, a.tooLarge = resource.Normalize(a.Shape.Size, resource.Rounding{}, app.maxContainer())
	} else {
		a.size, a.tooLarge = l.rounded(app, a.Shape)
	}
	a.padding = a.size.Sub(a.Shape.Size)
	a.size = a.size.Add(a.surplus).Positive()
	a.request.Size, a.request.Needs = a.size.Max(a.keepSize), a.Shape.Needs
	if shape := a.Keep.shape(); shape != nil {
		a.request.Needs = a.Shape.Needs.And(shape.Needs)
	}
	a.quota = a.request.Size.Add(a.Shape.Devices)
	a.kind = kindOf(a.request.Size, a.request.Needs)
	if a.delegated() || !a.Shape.Devices.IsZero() || a.Shape.UncountedClass != "" {
		a.kind += fmt.Sprintf(" %t %s %q", a.delegated(), a.Shape.Devices, a.Shape.UncountedClass)
	}
	if a.Role == v1alpha1.RoleWorker && a.known && a.tooLarge == nil && app.account != nil && app.directors.len() > 0 {
		l.noteWorker(a)
	}
	if !before.Equal(a.size) || a.tooLarge != nil {
		l.changed(app, a, a.tooLarge != nil)
	}
}

func kindOf(size resource.Vector, needs *node.Needs) string { return size.String() + " " + needs.Key() }
