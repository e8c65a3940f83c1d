package importer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

const capacityPrefix = "yarn.scheduler.capacity."

// capacity converts the CapacityScheduler's properties.
type capacity struct {
	*conversion
	// labels are the node labels, after "" for the default partition.
	labels    []string
	partition map[string]string
	grants    map[*queue]*grants

	// preempts and preemptsWithin say that YARN preempted between queues, and within those that do not opt out.
	preempts, preemptsWithin bool
}

func convertCapacity(base *conversion) {
	c := &capacity{conversion: base, grants: map[*queue]*grants{}}
	c.readChildren(c.addRoot())
	if c.Err() != nil {
		return
	}
	declared := c.queues
	if q := c.closeDefault(); q != nil {
		q.spec.Capacity = "0%"
	}
	c.nameQueues()
	c.readCluster()
	c.readLabels(declared)
	for _, q := range declared {
		c.readShares(q)
	}
	for _, q := range declared {
		c.divide(q)
		c.readQueue(q)
	}
	c.readMappings()
}

func (c *capacity) global(key string) hadoop.Setting { return c.properties.Get(capacityPrefix + key) }

func (c *capacity) keys(q *queue) hadoop.Scope {
	return hadoop.Scope{Properties: c.properties, Prefixes: []string{capacityPrefix + q.yarnPath + "."}}
}

func (c *capacity) readChildren(q *queue) {
	keys := c.keys(q)
	q.declaredParent = q.declaredParent || keys.Get(legacyTemplates).Bool(false) || keys.Get(flexibleTemplates).Bool(false)
	for _, name := range keys.Get("queues").List() {
		if child, isNew := c.addChild(q, name); isNew {
			c.readChildren(child)
		}
	}
}

func (c *capacity) readCluster() {
	root := &c.root().spec
	c.global("legacy-queue-mode.enabled") // Both modes divide capacity as Bobbin does.
	calculator := c.global("resource-calculator")
	dominant := calculator.ClassName() == "DominantResourceCalculator"
	if !dominant {
		c.Notef(hadoop.Changed, capacityPrefix+"resource-calculator", "YARN counted only memory here; shares and limits now hold for CPUs and every other resource too")
	}
	c.enforcesAccess = c.site("yarn.acl.enable", "false").Bool(true)
	c.readSite(nil, dominant)
	c.readPreemption()

	root.MaxMasterShare = cmp.Or(masterShare(c.global("maximum-am-resource-percent")), "10%")
	root.MaxRunningApplicationsPerUser = runningLimit(c.global("user.max-parallel-apps"))
}

// masterShare reads a fraction, which the fair scheduler writes as -1 for no limit.
func masterShare(s hadoop.Setting) v1alpha1.Percent {
	fraction, ok := s.Number(-1, 100)
	switch {
	case !ok:
		return ""
	case fraction < 0:
		return "100%"
	case fraction > 1:
		s.Notef(hadoop.Changed, "became 100%%, since YARN reads it as a fraction of 1")
	}
	return percent(min(fraction, 1) * 100)
}

func (c *capacity) readQueue(q *queue) {
	keys := c.keys(q)
	switch state := keys.Get("state"); strings.ToUpper(state.Text()) {
	case "", "RUNNING":
	case "STOPPED", "DRAINING":
		q.spec.State = v1alpha1.QueueStopped
	default:
		state.Expected("RUNNING or STOPPED")
	}
	c.readInherited(q, keys)
	if q.isLeaf() {
		c.readLeaf(q, keys, c.global("user-limit-factor"))
	} else if !c.readTemplate(q) && len(q.children) == 0 {
		c.Failf(q.yarnPath, "has no queues")
	}
}

// readInherited reads the settings that bind the queues below too, in YARN as in Bobbin.
func (c *capacity) readInherited(q *queue, keys hadoop.Scope) {
	q.inherit()
	spec := &q.spec
	spec.MaxRunningApplications = runningLimit(keys.Get("max-parallel-apps").Or(c.global("max-parallel-apps")))
	if q.parent == nil {
		c.readClusterApplications()
	}
	c.readLifetimes(q, keys)
	c.readOptOuts(q, keys)

	users := keys.Between("user-settings.", ".weight")
	for _, user := range users {
		s := keys.Get("user-settings." + user + ".weight")
		if weight, ok := s.Number(0, math.MaxFloat32); ok {
			spec.UserWeights = append(spec.UserWeights, v1alpha1.UserWeight{User: readNames(s, []string{user})[0], Weight: within(s, weight, 0.001, 1000)})
		}
	}
	if len(users) > maxListItems {
		c.Failf(q.yarnPath, "gives weights to more than %d users", maxListItems)
	}

	c.readAccess(q, keys.Get("acl_submit_applications"), keys.Get("acl_administer_queue"))
	c.readMaxContainer(q, keys)
}

// readMaxContainer lays a queue's largest container over its parent's.
func (c *capacity) readMaxContainer(q *queue, keys hadoop.Scope) {
	own := portions{}
	if vector := keys.Get("maximum-allocation"); vector.IsSet() {
		own = c.types.withOthers(c.types.vector(vector), portion{ofAmount, 0})
	} else {
		c.types.addSize(own, "memory", keys.Get("maximum-allocation-mb"))
		c.types.addSize(own, "vcores", keys.Get("maximum-allocation-vcores"))
	}
	merged := portions{}
	maps.Copy(merged, q.maxContainer)
	maps.Copy(merged, own)
	q.maxContainer = merged
}

// readLeaf reads what YARN applies to leaves only. A leaf that states no user limit factor has the given one.
func (c *capacity) readLeaf(q *queue, keys hadoop.Scope, defaultFactor hadoop.Setting) {
	spec := &q.spec
	spec.Access = c.access(q)
	spec.MaxContainer = q.maxContainer.amounts()
	spec.MaxMasterShare = cmp.Or(masterShare(keys.Get("maximum-am-resource-percent")), spec.MaxMasterShare)
	c.readPriorities(q, keys)
	switch ordering := keys.Get("ordering-policy"); strings.ToLower(ordering.ClassName()) {
	case "", "fifo", "fifoorderingpolicy":
	case "fair", "fairorderingpolicy":
		spec.Ordering = v1alpha1.OrderingFair
	default:
		ordering.Notef(hadoop.Changed, "became FIFO: a queue is ordered FIFO or Fair")
	}
	spec.PreemptWithin = c.preemptWithin(q)

	userShare, ok := keys.Get("minimum-user-limit-percent").Or(c.global("minimum-user-limit-percent")).Number(0, 100)
	if ok {
		spec.MinUserShare = percent(userShare)
	} else {
		userShare = 100
	}
	stated := keys.Get("user-limit-factor").Or(defaultFactor)
	factor := stated.NumberOr(1, -1, math.MaxFloat32)
	perUser := 1.0
	if factor >= 0 {
		perUser = userShare / 100 * factor
		// YARN caps nobody in a queue without a guarantee.
		if part, known := c.largestPart(q); part > 0 || !known {
			spec.UserLimitFactor = new(within(stated, factor, 0.001, maxCount))
		}
	}
	c.readLeafApplications(q, keys, perUser)
}

// The keys that make a parent create leaves on demand.
const (
	legacyTemplates   = "auto-create-child-queue.enabled"
	flexibleTemplates = "auto-queue-creation-v2.enabled"
)

// readTemplate gives a childTemplate to a parent that creates leaves, and reports whether it does.
func (c *capacity) readTemplate(parent *queue) bool {
	keys := c.keys(parent)
	leaf := parent.newTemplate()
	template, factor, guarantee := hadoop.Scope{Properties: c.properties}, c.global("user-limit-factor"), portion{ofPercent, 0}
	switch {
	case keys.Get(flexibleTemplates).Bool(false):
		parent.makesParents = true
		// These leaves have no user limit, whatever the cluster's is, unless their template gives them one.
		factor, guarantee, leaf.spec.MaxMasterShare = hadoop.NewSetting(&c.Report, "user-limit-factor", "-1"), portion{ofWeight, 1}, "100%"
		// Any leaf-template wins over any template. Each may be stated for root.a.b, root.a.* or root.*.*; the most exact wins.
		names := strings.Split(parent.yarnPath, ".")
		for _, kind := range []string{"leaf-template", "template"} {
			for exact := len(names); exact > 0; exact-- {
				path := strings.Join(names[:exact], ".") + strings.Repeat(".*", len(names)-exact)
				template.Prefixes = append(template.Prefixes, fmt.Sprintf("%s%s.auto-queue-creation-v2.%s.", capacityPrefix, path, kind))
			}
		}
	case keys.Get(legacyTemplates).Bool(false):
		template.Prefixes = []string{keys.Prefixes[0] + "leaf-queue-template."}
		template.Get("capacity").Notef(hadoop.Changed, "once the leaves add up to more than the parent has, all are scaled down, where YARN gives later ones nothing")
	default:
		return false
	}
	c.readGrants(leaf, template, guarantee)
	c.readInherited(leaf, template)
	c.readLeaf(leaf, template, factor)
	parent.spec.ChildTemplate = &leaf.spec.QueuePolicy
	return true
}
