package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// site reads a property of yarn-site.xml, with YARN's default if that file was given.
func (c *conversion) site(name, fallback string) hadoop.Setting {
	s := c.properties.Get(name)
	if !s.IsSet() && c.properties.SiteGiven {
		return hadoop.NewSetting(&c.Report, name, fallback)
	}
	return s
}

// siteSize reads the cluster's "minimum", "maximum" or "increment" for the size of a container,
// given YARN's defaults for memory and cores. What yarn.resource-types says of those two wins.
func (c *conversion) siteSize(bound, memory, cores string) portions {
	size := portions{}
	typed := func(yarnName string) hadoop.Setting {
		return c.properties.Get(resourceTypesKey + "." + yarnName + "." + bound + "-allocation")
	}
	for _, mandatory := range []struct{ yarnName, suffix, fallback string }{{"memory-mb", "mb", memory}, {"vcores", "vcores", cores}} {
		older := "yarn.scheduler." + bound + "-allocation-" + mandatory.suffix
		s := typed(mandatory.yarnName)
		if s.IsSet() && !isMinusOne(s.Text()) {
			c.properties.Get(older).Notef(hadoop.Dropped, "%s overrides it, as in YARN", s.Name)
		} else {
			s = c.site(older, mandatory.fallback)
		}
		c.types.addSize(size, mandatory.yarnName, s)
	}
	for _, t := range c.types {
		c.types.addSize(size, t.yarnName, typed(t.yarnName))
	}
	return size
}

// readSite sets what yarn-site.xml says of the whole cluster. Sizes round to the increment, which
// is the minimum where that is nil. Only memory rounds unless the scheduler counts every resource.
func (c *conversion) readSite(increment portions, countsAll bool) {
	if !c.properties.SiteGiven {
		c.Notef(hadoop.Assumed, "yarn-site.xml", "not given, so access lists are enforced, and YARN's default sizes of containers and highest priority do not apply")
	}
	c.checkAuthorizer()
	root := &c.root().spec
	root.MaxPriority = priorityOf(c.site("yarn.cluster.max-application-priority", "0"))
	root.MaxContainer = c.siteSize("maximum", "8192", "4").amounts()

	minimum := c.siteSize("minimum", "1024", "1")
	if !countsAll {
		maps.DeleteFunc(minimum, func(name resource.Name, _ portion) bool { return name != resource.Memory })
	}
	if increment == nil {
		increment = minimum
	}
	if len(minimum)+len(increment) > 0 {
		c.cluster.Rounding = &v1alpha1.Rounding{Minimum: minimum.amounts(), Increment: increment.amounts()}
	}
}

// sitePrefixes start the properties by which yarn-site.xml is known under another name.
var sitePrefixes = []string{
	"yarn.resourcemanager.", "yarn.nodemanager.", "yarn.acl.",
	"yarn.scheduler.minimum-", "yarn.scheduler.maximum-", fairPrefix,
}

// isSite is false for another file that declares queues: capacity-scheduler.xml may hold
// some of the ResourceManager's properties, such as those of preemption, and says nothing of the rest.
func isSite(file string, properties []string) bool {
	has := func(prefix string) bool {
		return slices.ContainsFunc(properties, func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	return file == "yarn-site.xml" || slices.ContainsFunc(sitePrefixes, has) && !has(capacityPrefix+"root.")
}
