package importer

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

const capacityPrefix = "yarn.scheduler.capacity."

// capacity converts the CapacityScheduler's properties.
type capacity struct {
	*conversion
	// labels are the node labels, after "" for the default partition.
	labels    []string
	partition map[string]string
	grants    map[*queue]*grants

	preempts bool
	// preemptWithin is the grounds for preemption within a queue that does not opt out, if any.
	preemptWithin v1alpha1.PreemptWithin
}

func convertCapacity(base *conversion) {
	c := &capacity{conversion: base, grants: map[*queue]*grants{}}
	c.readChildren(c.addRoot())
	if c.err() != nil {
		return
	}
	declared := c.queues
	c.closeDefault()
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

func (c *capacity) global(key string) setting { return c.properties.get(capacityPrefix + key) }

func (c *capacity) keys(q *queue) scope {
	return scope{c.properties, []string{capacityPrefix + q.yarnPath + "."}}
}

func (c *capacity) readChildren(q *queue) {
	keys := c.keys(q)
	q.declaredParent = q.declaredParent || keys.get(legacyTemplates).boolean(false) || keys.get(flexibleTemplates).boolean(false)
	for _, name := range keys.get("queues").list() {
		if child, isNew := c.addChild(q, name); isNew {
			c.readChildren(child)
		}
	}
}

// closeDefault keeps root.default, which Bobbin always has, out of a tree that lacks it.
func (c *capacity) closeDefault() {
	if q, isNew := c.addChild(c.root(), "default"); isNew {
		q.spec.Capacity, q.spec.State = "0%", v1alpha1.QueueStopped
		c.note(Changed, "queue root.default", "added, stopped and with no guarantee, since it always exists in Bobbin")
	}
}

func (c *capacity) readCluster() {
	root := &c.root().spec
	c.global("legacy-queue-mode.enabled") // Both modes divide capacity as Bobbin does.
	calculator := c.global("resource-calculator")
	dominant := strings.HasSuffix(calculator.text(), "DominantResourceCalculator")
	if !dominant {
		c.note(Changed, capacityPrefix+"resource-calculator", "YARN counted only memory here; shares and limits now hold for CPUs and every other resource too")
	}
	c.readSite(nil, dominant)

	const preemption = "yarn.resourcemanager.monitor.capacity.preemption."
	c.preempts = c.readPreemption("yarn.resourcemanager.scheduler.monitor.enable", preemption+"max_wait_before_kill")
	if c.preempts && c.properties.get(preemption+"intra-queue-preemption.enabled").boolean(false) {
		c.preemptWithin = v1alpha1.PreemptPriorityAndUserShare
		root.PreemptWithin = c.preemptWithin
	}

	root.MaxMasterShare = cmp.Or(masterShare(c.global("maximum-am-resource-percent")), "10%")
	root.MaxRunningApplicationsPerUser = c.global("user.max-parallel-apps").limit(maxCount)
	total := c.global("maximum-applications").or(newSetting(&c.report, capacityPrefix+"maximum-applications", "10000"))
	if limit := total.limit(maxCount); limit != nil {
		root.MaxWaitingApplications = new(max(*limit, 1))
		total.note(Changed, "this and each queue's part of it count waiting applications only, where YARN counts running ones too")
	}
}

// masterShare reads a fraction, which the fair scheduler writes as -1 for no limit.
func masterShare(s setting) v1alpha1.Percent {
	fraction, ok := s.number(-1, 100)
	switch {
	case !ok:
		return ""
	case fraction < 0:
		return "100%"
	case fraction > 1:
		s.note(Changed, "became 100%%, since YARN reads it as a fraction of 1")
	}
	return percent(min(fraction, 1) * 100)
}

func (c *capacity) readQueue(q *queue) {
	keys := c.keys(q)
	switch state := keys.get("state"); strings.ToUpper(state.text()) {
	case "", "RUNNING":
	case "STOPPED", "DRAINING":
		q.spec.State = v1alpha1.QueueStopped
	default:
		state.expected("RUNNING or STOPPED")
	}
	c.readInherited(q, keys)
	if q.isLeaf() {
		c.readLeaf(q, keys, 1)
	} else if !c.readTemplate(q) && len(q.children) == 0 {
		c.fail(q.yarnPath, "has no queues")
	}
}

// readInherited reads the settings that bind the queues below too, in YARN as in Bobbin.
func (c *capacity) readInherited(q *queue, keys scope) {
	spec := &q.spec
	spec.MaxRunningApplications = keys.get("max-parallel-apps").or(c.global("max-parallel-apps")).limit(maxCount)
	spec.MaxLifetimeSeconds = keys.get("maximum-application-lifetime").limit(maxSeconds)
	spec.DefaultLifetimeSeconds = keys.get("default-application-lifetime").limit(maxSeconds)

	if disable := keys.get("disable_preemption"); disable.boolean(false) {
		spec.Preemptible = new(false)
	} else if disable.isSet() && c.preempts {
		spec.Preemptible = new(true)
	} else {
		disable.note(Dropped, "preemption is off")
	}
	if disable := keys.get("intra-queue-preemption.disable_preemption"); disable.boolean(false) {
		spec.PreemptWithin = v1alpha1.PreemptNever
	} else if disable.isSet() {
		spec.PreemptWithin = c.preemptWithin
	}

	users := keys.between("user-settings.", ".weight")
	for _, user := range users {
		s := keys.get("user-settings." + user + ".weight")
		if weight, ok := s.number(0, math.MaxFloat32); ok {
			spec.UserWeights = append(spec.UserWeights, v1alpha1.UserWeight{User: s.names([]string{user})[0], Weight: s.within(weight, 0.001, 1000)})
		}
	}
	if len(users) > maxListItems {
		c.fail(q.yarnPath, "gives weights to more than %d users", maxListItems)
	}

	c.readAccess(q, keys.get("acl_submit_applications"), keys.get("acl_administer_queue"))
	q.maxContainer = size(keys.get("maximum-allocation"), keys.get("maximum-allocation-mb"), keys.get("maximum-allocation-vcores"))
	if q.parent != nil {
		q.maxContainer = inherit(q.parent.maxContainer, q.maxContainer)
	}
}

// readLeaf reads what YARN applies to leaves only. A leaf that states no user limit factor has the given one.
func (c *capacity) readLeaf(q *queue, keys scope, factor float64) {
	spec := &q.spec
	spec.Access = c.access(q)
	spec.MaxContainer = q.maxContainer.amounts()
	spec.MaxMasterShare = cmp.Or(masterShare(keys.get("maximum-am-resource-percent")), spec.MaxMasterShare)
	spec.DefaultPriority = keys.get("default-application-priority").priority()
	if priorities := keys.get("acl_application_max_priority"); priorities.text() != "*" {
		priorities.note(Dropped, "%s", reasonFor("acl_application_max_priority"))
	}
	switch ordering := keys.get("ordering-policy"); strings.ToLower(ordering.text()) {
	case "", "fifo":
	case "fair":
		spec.Ordering = v1alpha1.OrderingFair
	default:
		ordering.note(Changed, "became FIFO: a queue is ordered FIFO or Fair")
	}

	userShare, ok := keys.get("minimum-user-limit-percent").or(c.global("minimum-user-limit-percent")).number(0, 100)
	if ok {
		spec.MinUserShare = percent(userShare)
	} else {
		userShare = 100
	}
	stated := keys.get("user-limit-factor").or(c.global("user-limit-factor"))
	if value, ok := stated.number(-1, math.MaxFloat32); ok {
		factor = value
	}
	part, known := c.largestPart(q)
	// YARN caps nobody in a queue without a guarantee.
	if factor >= 0 && (part > 0 || !known) {
		spec.UserLimitFactor = new(stated.within(factor, 0.001, maxCount))
	}

	limit := keys.get("maximum-applications").or(c.global("global-queue-max-application")).limit(maxCount)
	if total := c.root().spec.MaxWaitingApplications; limit == nil && total != nil && known && part > 0 {
		limit = new(floor(float64(*total) * part))
	}
	if limit != nil {
		spec.MaxWaitingApplications = new(max(*limit, 1))
		if each := userShare / 100 * factor; factor >= 0 && each < 1 {
			spec.MaxWaitingApplicationsPerUser = new(max(floor(float64(*limit)*each), 1))
		}
	}
}

// floor rounds down, but not a product that falls short of a whole number by a rounding error.
func floor(value float64) int32 { return int32(value + 1e-6) }

// The keys that make a parent create leaves on demand.
const (
	legacyTemplates   = "auto-create-child-queue.enabled"
	flexibleTemplates = "auto-queue-creation-v2.enabled"
)

// readTemplate gives a childTemplate to a parent that creates leaves, and reports whether it does.
func (c *capacity) readTemplate(parent *queue) bool {
	keys := c.keys(parent)
	leaf := &queue{yarnPath: parent.yarnPath + ".*", parent: parent}
	template, factor, guarantee := scope{properties: c.properties}, 1.0, portion{ofPercent, 0}
	switch {
	case keys.get(flexibleTemplates).boolean(false):
		factor, guarantee, leaf.spec.MaxMasterShare = -1, portion{ofWeight, 1}, "100%"
		// A template may be stated for root.a.b, root.a.* or root.*.*; the most exact wins.
		names := strings.Split(parent.yarnPath, ".")
		for exact := len(names); exact > 0; exact-- {
			path := strings.Join(names[:exact], ".") + strings.Repeat(".*", len(names)-exact)
			for _, kind := range []string{"leaf-template", "template"} {
				template.prefixes = append(template.prefixes, fmt.Sprintf("%s%s.auto-queue-creation-v2.%s.", capacityPrefix, path, kind))
			}
		}
	case keys.get(legacyTemplates).boolean(false):
		template.prefixes = []string{keys.prefixes[0] + "leaf-queue-template."}
		template.get("capacity").note(Changed, "once the leaves add up to more than the parent has, all are scaled down, where YARN gives later ones nothing")
	default:
		return false
	}
	c.readGrants(leaf, template, guarantee)
	c.readInherited(leaf, template)
	c.readLeaf(leaf, template, factor)
	parent.spec.ChildTemplate = &leaf.spec.QueuePolicy
	return true
}
