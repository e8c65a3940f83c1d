package importer

import (
	"cmp"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

const fairPrefix = "yarn.scheduler.fair."

// fair converts the FairScheduler's allocation file.
type fair struct {
	*conversion
	// defaults holds the children of <allocations> other than queues.
	defaults *options
	options  map[*queue]*options
	shares   map[*queue]*fairShares
}

// options are the child elements of a queue, which remember whether they were read.
type options struct {
	report   *report
	owner    string
	elements []*element
	last     map[string]*element
	read     map[string]bool
}

func (f *fair) newOptions(owner string) *options {
	return &options{report: &f.report, owner: owner, last: map[string]*element{}, read: map[string]bool{}}
}

func (o *options) add(e *element) {
	o.elements = append(o.elements, e)
	o.last[e.name] = e
}

func (o *options) nameOf(e *element) string { return o.owner + "<" + e.name + ">" }

func (o *options) element(name string) *element {
	o.read[name] = true
	return o.last[name]
}

func (o *options) get(name string) setting {
	if e := o.element(name); e != nil {
		return newSetting(o.report, o.nameOf(e), e.content())
	}
	return setting{report: o.report}
}

func (o *options) reportUnread() {
	for _, e := range o.elements {
		switch user := e.attribute("name"); {
		case e.name == "user":
			o.report.note(Dropped, "<user> "+user, "%s", reasonFor("max-parallel-apps"))
		case !o.read[e.name]:
			o.report.note(Dropped, o.nameOf(e)+"="+strings.TrimSpace(e.content()), "%s", reasonFor(e.name))
		case o.last[e.name] != e:
			o.report.note(Dropped, o.nameOf(e)+"="+strings.TrimSpace(e.content()), "it is set again later")
		}
	}
}

func convertFair(base *conversion, allocations *element) {
	f := &fair{conversion: base, options: map[*queue]*options{}, shares: map[*queue]*fairShares{}}
	f.defaults = f.newOptions("")
	root := f.addRoot()
	f.options[root] = f.newOptions("root ")
	for _, e := range allocations.children {
		switch name := e.attribute("name"); {
		case !isQueue(e):
			f.defaults.add(e)
		case strings.EqualFold(strings.TrimSpace(name), "root"):
			f.readElement(root, e)
		default:
			f.readChild(root, e)
		}
	}
	if q, isNew := f.addChild(root, "default"); isNew {
		f.options[q] = f.newOptions("")
		f.note(Assumed, "queue root.default", "exists with a weight of 1, as the fair scheduler makes it")
	}
	if f.err() != nil {
		return
	}
	f.nameQueues()
	f.readCluster()
	for _, q := range f.queues {
		f.readShares(q, f.options[q].get("maxResources"))
	}
	for _, q := range f.queues {
		f.divide(q)
		f.readQueue(q)
	}
	f.readPlacement()
	f.defaults.reportUnread()
	for _, q := range f.queues {
		f.options[q].reportUnread()
	}
}

// isQueue accepts <pool> too, which is the older name.
func isQueue(e *element) bool { return e.name == "queue" || e.name == "pool" }

func (f *fair) readChild(parent *queue, e *element) {
	name := e.attribute("name")
	child, isNew := f.addChild(parent, newSetting(&f.report, "a queue of "+parent.yarnPath, name).text())
	if isNew {
		f.options[child] = f.newOptions(child.yarnPath + " ")
	}
	if child != nil {
		f.readElement(child, e)
	}
}

func (f *fair) readElement(q *queue, e *element) {
	if kind := e.attribute("type"); kind == "parent" {
		q.declaredParent = true
	}
	for _, child := range e.children {
		if isQueue(child) {
			f.readChild(q, child)
		} else {
			f.options[q].add(child)
		}
	}
}

func (f *fair) readCluster() {
	const types = "yarn.resource-types."
	f.readSite(size(setting{},
		f.properties.get(types+"memory-mb.increment-allocation").or(f.site("yarn.scheduler.increment-allocation-mb", "1024")),
		f.properties.get(types+"vcores.increment-allocation").or(f.site("yarn.scheduler.increment-allocation-vcores", "1"))), true)
	f.readPreemption(fairPrefix+"preemption", fairPrefix+"waitTimeBeforeKill")

	root := &f.root().spec
	root.Ordering = cmp.Or(ordering(f.defaults.get("defaultQueueSchedulingPolicy").or(f.defaults.get("defaultQueueSchedulingMode"))), v1alpha1.OrderingFair)
	root.MaxMasterShare = cmp.Or(masterShare(f.defaults.get("queueMaxAMShareDefault")), "50%")
	root.MaxRunningApplicationsPerUser = f.defaults.get("userMaxAppsDefault").limit(maxCount)
}

func ordering(policy setting) v1alpha1.Ordering {
	switch strings.ToLower(policy.text()) {
	case "":
		return ""
	case "fifo":
		return v1alpha1.OrderingFIFO
	case "drf":
	case "fair":
		policy.report.note(Changed, "scheduling policy fair", "became Fair, which goes by the dominant resource, as drf does, and not by memory alone")
	default:
		policy.note(Changed, "became Fair: a queue is ordered FIFO or Fair")
	}
	return v1alpha1.OrderingFair
}

func (f *fair) readQueue(q *queue) {
	o, spec := f.options[q], &q.spec
	spec.MaxRunningApplications = o.get("maxRunningApps").or(f.defaults.get("queueMaxAppsDefault")).limit(maxCount)
	if !o.get("allowPreemptionFrom").boolean(true) {
		spec.Preemptible = new(false)
	}
	f.readAccess(q, o.get("aclSubmitApps"), o.get("aclAdministerApps"))
	q.maxContainer = o.get("maxContainerAllocation").vector()
	if q.parent != nil {
		q.maxContainer = inherit(q.parent.maxContainer, q.maxContainer)
	}
	// A parent's policy orders its children, which Bobbin always does fairly.
	order := ordering(o.get("schedulingPolicy").or(o.get("schedulingMode")))
	if q.isLeaf() {
		spec.Ordering = order
		spec.MaxMasterShare = masterShare(o.get("maxAMShare"))
		spec.MaxContainer = q.maxContainer.amounts()
		spec.Access = f.access(q)
	}
}

// makeLeaves lets a parent create leaves on demand.
func (f *fair) makeLeaves(parent *queue) {
	if parent.spec.ChildTemplate != nil {
		return
	}
	leaf := &queue{yarnPath: parent.yarnPath + ".*", parent: parent}
	f.options[leaf] = f.newOptions("")
	f.readShares(leaf, f.options[parent].get("maxChildResources"))
	f.readQueue(leaf)
	parent.spec.ChildTemplate = &leaf.spec.QueuePolicy
}
