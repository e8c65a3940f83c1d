package importer

import (
	"cmp"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

const fairPrefix = "yarn.scheduler.fair."

// fair converts the FairScheduler's allocation file.
type fair struct {
	*conversion
	// defaults holds the children of <allocations> other than queues.
	defaults *options
	options  map[*queue]*options
	shares   map[*queue]*fairShares
	// unsized holds the minimums that became guarantees because the cluster's size is not known.
	unsized []hadoop.Setting
}

// options are the child elements of a queue, which remember whether they were read.
type options struct {
	report   *hadoop.Report
	owner    string
	elements []*hadoop.Element
	last     map[string]*hadoop.Element
	read     map[string]bool
}

// optionsOf returns a queue's options, which are empty unless the file declares it.
func (f *fair) optionsOf(q *queue) *options {
	if f.options[q] == nil {
		f.options[q] = newOptions(&f.Report, q.yarnPath+" ")
	}
	return f.options[q]
}

func newOptions(report *hadoop.Report, owner string) *options {
	return &options{report: report, owner: owner, last: map[string]*hadoop.Element{}, read: map[string]bool{}}
}

func (o *options) add(e *hadoop.Element) {
	o.elements = append(o.elements, e)
	o.last[e.Name] = e
}

func (o *options) nameOf(e *hadoop.Element) string { return o.owner + "<" + e.Name + ">" }

func (o *options) element(name string) *hadoop.Element {
	o.read[name] = true
	return o.last[name]
}

func (o *options) get(name string) hadoop.Setting {
	if e := o.element(name); e != nil {
		return hadoop.NewSetting(o.report, o.nameOf(e), e.Content())
	}
	return hadoop.Setting{Report: o.report}
}

func (o *options) reportUnread() {
	for _, e := range o.elements {
		switch user := e.Attribute("name"); {
		case e.Name == "user":
			o.report.Notef(hadoop.Dropped, "<user> "+user, "%s", reasonFor("max-parallel-apps"))
		case !o.read[e.Name]:
			o.report.Notef(hadoop.Dropped, o.nameOf(e)+"="+strings.TrimSpace(e.Content()), "%s", reasonFor(e.Name))
		case o.last[e.Name] != e:
			o.report.Notef(hadoop.Dropped, o.nameOf(e)+"="+strings.TrimSpace(e.Content()), "it is set again later")
		}
	}
}

func convertFair(base *conversion, allocations *hadoop.Element) {
	f := &fair{conversion: base, defaults: newOptions(&base.Report, ""), options: map[*queue]*options{}, shares: map[*queue]*fairShares{}}
	// Unlike the CapacityScheduler, the fair scheduler checks a submitter whatever yarn.acl.enable says.
	f.enforcesAccess = true
	if s := f.properties.Get("yarn.acl.enable"); !s.Bool(true) {
		s.Notef(hadoop.Changed, "the fair scheduler checks submitters all the same, and aclAdministerApps now also says who may kill another user's application")
	}
	root := f.addRoot()
	for _, e := range allocations.Children {
		switch name := e.Attribute("name"); {
		case !isQueue(e):
			f.defaults.add(e)
		case strings.EqualFold(strings.TrimSpace(name), "root"):
			f.readElement(root, e)
		default:
			f.readChild(root, e)
		}
	}
	policy := f.placementPolicy()
	f.declareTargets(policy)
	if f.Err() != nil {
		return
	}
	f.nameQueues()
	f.readCluster()
	for _, q := range f.queues {
		f.readShares(q)
	}
	for _, q := range f.queues {
		f.divide(q)
		f.readQueue(q)
	}
	f.readPlacement(policy)
	f.readPreemption()
	f.defaults.reportUnread()
	for _, q := range f.queues {
		f.optionsOf(q).reportUnread()
	}
}

// isQueue accepts <pool> too, which is the older name.
func isQueue(e *hadoop.Element) bool { return e.Name == "queue" || e.Name == "pool" }

func (f *fair) readChild(parent *queue, e *hadoop.Element) {
	name := hadoop.NewSetting(&f.Report, "a queue of "+parent.yarnPath, e.Attribute("name"))
	if child, _ := f.addChild(parent, name.Text()); child != nil {
		f.readElement(child, e)
	}
}

func (f *fair) readElement(q *queue, e *hadoop.Element) {
	if kind := e.Attribute("type"); kind == "parent" {
		q.declaredParent = true
	}
	for _, child := range e.Children {
		if isQueue(child) {
			f.readChild(q, child)
		} else {
			f.optionsOf(q).add(child)
		}
	}
}

func (f *fair) readCluster() {
	f.readSite(f.siteSize("increment", "1024", "1"), true)

	root := &f.root().spec
	root.Ordering = cmp.Or(ordering(f.defaults.get("defaultQueueSchedulingPolicy").Or(f.defaults.get("defaultQueueSchedulingMode"))), v1alpha1.OrderingFair)
	root.MaxMasterShare = cmp.Or(masterShare(f.defaults.get("queueMaxAMShareDefault")), "50%")
	root.MaxRunningApplicationsPerUser = runningLimit(f.defaults.get("userMaxAppsDefault"))
}

func ordering(policy hadoop.Setting) v1alpha1.Ordering {
	switch strings.ToLower(policy.ClassName()) {
	case "":
		return ""
	case "fifo", "fifopolicy":
		return v1alpha1.OrderingFIFO
	case "drf", "dominantresourcefairnesspolicy":
	case "fair", "fairsharepolicy":
		policy.Report.Notef(hadoop.Changed, "scheduling policy fair", "became Fair, which goes by the dominant resource, as drf does, and not by memory alone")
	default:
		policy.Notef(hadoop.Changed, "became Fair: a queue is ordered FIFO or Fair")
	}
	return v1alpha1.OrderingFair
}

func (f *fair) readQueue(q *queue) {
	q.inherit()
	o, spec := f.optionsOf(q), &q.spec
	spec.MaxRunningApplications = runningLimit(o.get("maxRunningApps").Or(f.defaults.get("queueMaxAppsDefault")))
	if !o.get("allowPreemptionFrom").Bool(true) {
		spec.Preemptible = new(false)
	}
	f.readAccess(q, o.get("aclSubmitApps"), o.get("aclAdministerApps"))
	if own := o.get("maxContainerAllocation"); own.IsSet() {
		q.maxContainer = f.limits(own)
	}
	// A parent's policy orders its children, which Bobbin always does fairly.
	order := ordering(o.get("schedulingPolicy").Or(o.get("schedulingMode")))
	if q.isLeaf() {
		spec.Ordering = order
		spec.MaxMasterShare = masterShare(o.get("maxAMShare"))
		if cmp.Or(spec.MaxMasterShare, f.root().spec.MaxMasterShare) == "0%" {
			// In Bobbin one master may always run, so the share alone would open the queue.
			spec.MaxRunningApplications = new(int32(0))
			f.Notef(hadoop.Changed, "queue "+q.yarnPath, "has maxRunningApplications: 0, since YARN starts no master where maxAMShare is 0")
		}
		spec.MaxContainer = q.maxContainer.amounts()
		spec.Access = f.access(q)
	}
}

// makeLeaves lets a parent create leaves on demand.
func (f *fair) makeLeaves(parent *queue) {
	if parent.spec.ChildTemplate != nil {
		return
	}
	leaf := parent.newTemplate()
	parent.makesParents = true
	f.readShares(leaf)
	f.readQueue(leaf)
	parent.spec.ChildTemplate = &leaf.spec.QueuePolicy
}
