package scheduler

import (
	"slices"

	"github.com/bobbin-dev/bobbin/scheduler/node"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// maxWorkerKinds is how many kinds of worker of one application masters leave a node for.
const maxWorkerKinds = 8

// workers is what an application's workers need in order to make progress. It never changes, and may be nil.
type workers struct {
	// quota covers its largest container or gang.
	quota resource.Vector
	kinds []workerKind
	key   string
}

type workerKind struct {
	name  string
	size  resource.Vector
	needs *node.Needs
}

func (w *workers) need() resource.Vector {
	if w == nil {
		return resource.Vector{}
	}
	return w.quota
}

func (w *workers) signature() string {
	if w == nil {
		return ""
	}
	return w.key
}

// addWorker widens what an application's workers need, and reports whether it had to.
func (app *application) addWorker(size resource.Vector, shape *Shape, together int32) bool {
	var grown workers
	if app.workers != nil {
		grown = *app.workers
	}
	quota, name := size.Add(shape.Devices).Times(int64(together)), kindOf(size, shape.Needs)
	listed := len(grown.kinds) == maxWorkerKinds || slices.ContainsFunc(grown.kinds, func(k workerKind) bool { return k.name == name })
	if listed && quota.FitsIn(grown.quota) {
		return false
	}
	if !listed {
		grown.kinds = append(slices.Clip(grown.kinds), workerKind{name, size, shape.Needs})
	}
	grown.quota = grown.quota.Max(quota)
	grown.key = grown.quota.String()
	for _, kind := range grown.kinds {
		grown.key += "\n" + kind.name
	}
	app.workers = &grown
	return true
}

// noteWorker learns from an ask what its application's masters must leave room for.
func (l *Ledger) noteWorker(a *ask) {
	if a.app.addWorker(a.size, a.Shape, max(a.Gang.Min, 1)) {
		a.app.registerWorkers()
		for master := range a.app.directors.all() {
			l.unreviewed.add(master)
		}
	}
}

// workerNeeds is the distinct needs of the applications that have a master in a queue.
type workerNeeds struct {
	byKey map[string]*workerNeed
	all   roster[*workerNeed]
	// most is at least as large as each, so that a queue with plenty of room looks at none.
	most resource.Vector
}

type workerNeed struct {
	quota resource.Vector
	apps  int
}

func (n *workerNeeds) count(w *workers, apps int) {
	need := n.byKey[w.key]
	if need == nil {
		if n.byKey == nil {
			n.byKey = map[string]*workerNeed{}
		}
		need = &workerNeed{quota: w.quota}
		n.byKey[w.key], n.most = need, n.most.Max(w.quota)
		n.all.add(need)
	}
	if need.apps += apps; need.apps == 0 {
		delete(n.byKey, w.key)
		if n.all.remove(need); n.all.len() == 0 {
			n.most = resource.Vector{}
		}
	}
}

// workerShape is a kind of worker that some master in a pool may ask for.
type workerShape struct {
	request node.Request
	apps    int
	// homes are up to two nodes that masters leave room on for one, as last found.
	homes []*host
}

// registration is where an application's workers are counted, which is while it has a master.
type registration struct {
	leaf    *share
	workers *workers
}

func (app *application) registerWorkers() {
	var now registration
	if app.workers != nil && !app.masters.IsZero() {
		now = registration{app.leaf(), app.workers}
	}
	if now != app.registered {
		now.count(1)
		app.unregisterWorkers()
		app.registered = now
	}
}

func (app *application) unregisterWorkers() {
	app.registered.count(-1)
	app.registered = registration{}
}

func (r registration) count(apps int) {
	if r.workers == nil {
		return
	}
	for s := r.leaf; s != nil; s = s.parent {
		s.needs.count(r.workers, apps)
	}
	p := r.leaf.pool
	for _, kind := range r.workers.kinds {
		shape := p.shapesByKind[kind.name]
		if shape == nil {
			shape = &workerShape{request: node.Request{Partition: p.name, Size: kind.size, Needs: kind.needs}}
			p.shapesByKind[kind.name] = shape
			p.workerShapes.add(shape)
		}
		if shape.apps += apps; shape.apps == 0 {
			delete(p.shapesByKind, kind.name)
			p.workerShapes.remove(shape)
		}
	}
}

// lastHomes is the nodes that are the only one where some kind of worker could run, with its size.
type lastHomes map[*host]resource.Vector

// permit reports whether a master of some size leaves the node able to run those workers.
func (homes lastHomes) permit(h *host, master resource.Vector) bool {
	worker, last := homes[h]
	return !last || worker.FitsIn(h.lasting().Sub(master))
}

// lastHomesFor returns the nodes that a master must leave room on, or false if it must
// wait because other masters have taken every node that its own workers could use.
func (l *Ledger) lastHomesFor(a *ask) (homes lastHomes, ok bool) {
	p := a.app.leaf().pool
	protect := func(shape *workerShape) {
		if homes == nil {
			homes = lastHomes{}
		}
		homes[shape.homes[0]] = homes[shape.homes[0]].Max(shape.request.Size)
	}
	for shape := range p.workerShapes.all() {
		if l.findHomes(shape) == 1 {
			protect(shape)
		}
	}
	if a.app.workers == nil {
		return homes, true
	}
	for _, kind := range a.app.workers.kinds {
		shape := p.shapesByKind[kind.name]
		if shape == nil {
			shape = &workerShape{request: node.Request{Partition: p.name, Size: kind.size, Needs: kind.needs}}
		}
		switch l.findHomes(shape) {
		case 0:
			if l.anySuitable(shape.request, func(h *host) bool { return kind.size.FitsIn(h.lasting().Add(h.anchored)) }) {
				return nil, false
			}
		case 1:
			// A master that can go nowhere else starts anyway: the pool may grow, or it may never ask.
			only := shape.homes[0]
			if l.anySuitable(a.request, func(h *host) bool { return h != only }) || kind.size.FitsIn(only.lasting().Add(only.anchored).Sub(a.request.Size)) {
				protect(shape)
			}
		}
	}
	return homes, true
}

// findHomes returns how many nodes could run a worker once only masters were left, counting to two.
func (l *Ledger) findHomes(shape *workerShape) int {
	fits := func(h *host) bool { return shape.request.Size.FitsIn(h.lasting()) }
	shape.homes = slices.DeleteFunc(shape.homes, func(h *host) bool {
		return h.node == nil || !fits(h) || !l.cluster.CheckEmpty(h.node, shape.request).OK()
	})
	if len(shape.homes) < 2 {
		l.anySuitable(shape.request, func(h *host) bool {
			if fits(h) && !slices.Contains(shape.homes, h) {
				shape.homes = append(shape.homes, h)
			}
			return len(shape.homes) == 2
		})
	}
	return len(shape.homes)
}

// anySuitable reports whether a test holds for a node that would take a request if it were empty.
func (l *Ledger) anySuitable(request node.Request, test func(*host) bool) bool {
	if !l.cluster.CouldHold(request) {
		return false
	}
	for n := range l.cluster.Suitable(request) {
		if test(l.hosts[n.Name()]) {
			return true
		}
	}
	return false
}
