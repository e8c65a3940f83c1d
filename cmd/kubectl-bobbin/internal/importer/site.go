package importer

import (
	"math"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// hasSite reports whether yarn-site.xml was among the files. Only then does the absence
// of one of its properties mean that YARN's default is in force.
func (c *conversion) hasSite() bool {
	for _, prefix := range []string{"yarn.resourcemanager.", "yarn.nodemanager.", "yarn.scheduler.minimum-", "yarn.scheduler.maximum-"} {
		for rest := range c.properties.under(prefix) {
			if c.properties.byName[prefix+rest].inFile {
				return true
			}
		}
	}
	return false
}

// site reads a property of yarn-site.xml, with YARN's default if that file was given.
func (c *conversion) site(name, fallback string) setting {
	s := c.properties.get(name)
	if !s.isSet() && c.siteGiven {
		return newSetting(&c.report, name, fallback)
	}
	return s
}

func (c *conversion) enforcesAccess() bool { return c.site("yarn.acl.enable", "false").boolean(true) }

// readSite sets what yarn-site.xml says of the whole cluster. Sizes round to the increment, which
// is the minimum where that is nil, and CPUs round only if the scheduler counts them.
func (c *conversion) readSite(increment portions, countsCPU bool) {
	if !c.siteGiven {
		c.note(Assumed, "yarn-site.xml", "not given, so access lists are enforced, and container sizes and priorities are neither rounded nor capped")
	}
	root := &c.root().spec
	root.MaxPriority = c.site("yarn.cluster.max-application-priority", "0").priority()
	root.MaxContainer = size(setting{},
		c.site("yarn.scheduler.maximum-allocation-mb", "8192"),
		c.site("yarn.scheduler.maximum-allocation-vcores", "4")).amounts()

	minimum := size(setting{},
		c.site("yarn.scheduler.minimum-allocation-mb", "1024"),
		c.site("yarn.scheduler.minimum-allocation-vcores", "1"))
	if increment == nil {
		increment = minimum
	}
	if !countsCPU {
		delete(minimum, resource.CPU)
		delete(increment, resource.CPU)
	}
	if len(minimum)+len(increment) > 0 {
		c.cluster.Rounding = &v1alpha1.Rounding{Minimum: minimum.amounts(), Increment: increment.amounts()}
	}
}

// readPreemption reads the property that switches preemption on, and the one that holds its notice.
func (c *conversion) readPreemption(enable, noticeMillis string) bool {
	enabled := c.properties.get(enable).boolean(false)
	if !enabled {
		c.root().spec.Preemptible = new(false)
		if !c.properties.has(enable) {
			c.note(Assumed, enable, "false, as by default in YARN, so nothing is preempted: remove preemptible from root to switch preemption on")
		}
	}
	if millis, ok := c.properties.get(noticeMillis).number(0, 86_400_000); ok {
		c.cluster.PreemptionNoticeSeconds = new(int32(math.Ceil(millis / 1000)))
	}
	return enabled
}

// whyDropped gives the reason for the first entry whose words are part of a setting's name.
var whyDropped = []struct{ words, reason string }{
	{"locality", "locality waits for a time, set on each ContainerAllocation"},
	{"schedule-asynchronously heartbeat assign multi-node continuous-scheduling update-interval", "Bobbin does not schedule by node heartbeats, so there is nothing to tune"},
	{"reservations-continue", "a reservation always moves to a node that has room sooner"},
	{"reserv", "Bobbin has no reservations of future time"},
	{"acl_submit_jobs acl_administer_jobs acl_administer_queues", "YARN does not read this key either"},
	{"acl_application_max_priority", "maxPriority is the same for every user of a queue"},
	{"max-parallel-apps", "maxRunningApplicationsPerUser is the same for every user"},
	{"size-based-weight sizebasedweight", "Fair ordering goes by what an application holds, not by what it wants"},
	{"parent-template", "only leaves are made on demand"},
	{"max-queues auto-removal expiration-time", "leaves made on demand are removed as soon as they are idle"},
	{"reemption", "preemption starts when a queue is short of its guarantee, takes only what is needed, and has one notice period"},
	{"application-mappings app-name workflow-priority", "placement rules match labels, not application names: add a rule with a selector"},
	{"user-limit maximum-am-resource maxAMShare maximum-applications default-application-priority", "YARN applies it to leaves only"},
	{"ordering-policy .priority schedulingPolicy", "sibling queues are served by how far each is below its guarantee"},
	{"accessible-node-labels", "the queue has no access to this label, so YARN ignores it too"},
	{"template", "the queue makes no children on demand, or leaves made on demand have no such setting"},
}

func reasonFor(name string) string {
	for _, entry := range whyDropped {
		for word := range strings.FieldsSeq(entry.words) {
			if strings.Contains(name, word) {
				return entry.reason
			}
		}
	}
	return "Bobbin has no such setting"
}

// reportUnread names every scheduler property that no converter read.
func (c *conversion) reportUnread() {
	others := 0
	for _, name := range c.properties.sorted {
		property := c.properties.byName[name]
		value := strings.TrimSpace(property.value)
		switch {
		case property.read || value == "":
		case c.siteGiven && property.inFile && !strings.Contains(name, "scheduler") && !strings.Contains(name, "preemption"):
			others++
		default:
			c.note(Dropped, name+"="+value, "%s", c.whyUnread(name))
		}
	}
	if others > 0 {
		c.note(Dropped, "yarn-site.xml", "%d other properties, which are not about scheduling", others)
	}
}

func (c *conversion) whyUnread(name string) string {
	key, isCapacity := strings.CutPrefix(name, capacityPrefix)
	if !isCapacity {
		return reasonFor(name)
	}
	if !c.properties.byName[capacityPrefix+"root.queues"].wasRead() {
		return "the fair scheduler is the one imported"
	}
	first, _, _ := strings.Cut(key, ".")
	if first != "root" {
		if c.byPath["root."+first] != nil {
			return "a queue's keys start with root., so YARN ignores it too"
		}
		return reasonFor(key)
	}
	path := "root"
	for part := range strings.SplitSeq(strings.TrimPrefix(key, "root."), ".") {
		if c.byPath[path+"."+part] == nil {
			// Every key of YARN's that has more parts starts with a hyphenated word.
			if !strings.ContainsAny(part, "-*") && len(path)+1+len(part) < len(key) {
				return "no list of queues names " + path + "." + part + ", so YARN ignores it too"
			}
			break
		}
		path += "." + part
	}
	return reasonFor(key[len(path):])
}

func (p *property) wasRead() bool { return p != nil && p.read }
