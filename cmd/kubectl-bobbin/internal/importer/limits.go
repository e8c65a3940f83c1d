package importer

import (
	"regexp"
	"strconv"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

// runningLimit reads a limit on running applications. YARN compares a count with it as it is,
// so a negative one lets nothing run.
func runningLimit(s hadoop.Setting) *int32 {
	if value, ok := s.Integer(); ok && value < 0 {
		s.Notef(hadoop.Changed, "became 0, since YARN runs no application under a negative limit")
		return new(int32(0))
	}
	return s.Limit(maxCount)
}

// lower returns the lower of two limits, where nil is no limit.
func lower(a, b *int32) *int32 {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// priorityOf reads a priority, cut to the range that the API takes.
func priorityOf(s hadoop.Setting) *int32 {
	value, ok := s.Integer()
	if !ok {
		return nil
	}
	return new(int32(within(s, float64(value), -maxCount, maxCount)))
}

// within cuts a value that YARN allows to the range that the API takes.
func within(s hadoop.Setting, value, low, high float64) float64 {
	cut := min(max(value, low), high)
	if cut != value {
		s.Notef(hadoop.Changed, "became %s, the nearest value that a Queue takes", hadoop.Decimal(cut))
	}
	return cut
}

// readClusterApplications reads the limit on applications in the whole cluster.
func (c *capacity) readClusterApplications() {
	total := c.global("maximum-applications").Or(hadoop.NewSetting(&c.Report, capacityPrefix+"maximum-applications", "10000"))
	if limit := total.Limit(maxCount); limit != nil {
		c.limitApplications(c.root(), *limit, *limit)
		total.Notef(hadoop.Changed, "this and each queue's part of it limit running and waiting applications separately, where YARN limits their sum")
	}
}

// readLeafApplications reads the limit on a leaf's applications, of which one user may have the given part.
func (c *capacity) readLeafApplications(q *queue, keys hadoop.Scope, perUser float64) {
	limit := keys.Get("maximum-applications").Limit(maxCount)
	if each := c.global("global-queue-max-application").Limit(maxCount); limit == nil && each != nil && *each > 0 {
		limit = each
	}
	part, known := c.largestPart(q)
	if total := c.root().spec.MaxWaitingApplications; limit == nil && total != nil && known {
		limit = new(floor(float64(*total) * part))
	}
	if limit != nil {
		c.limitApplications(q, *limit, floor(float64(*limit)*min(perUser, 1)))
	}
}

// limitApplications writes a limit on applications, waiting or running. YARN refuses every
// application where that comes to 0, as it does in a queue with a capacity of 0.
func (c *capacity) limitApplications(q *queue, all, perUser int32) {
	spec := &q.spec
	if perUser == 0 && !q.isTemplate() {
		spec.State = v1alpha1.QueueStopped
		c.Notef(hadoop.Changed, "queue "+q.yarnPath, "stopped, since its maximum-applications comes to 0 for a user, so that YARN refuses every application")
		return
	}
	spec.MaxWaitingApplications = new(max(all, 1))
	spec.MaxRunningApplications = lower(spec.MaxRunningApplications, &all)
	if perUser < all {
		spec.MaxWaitingApplicationsPerUser = new(max(perUser, 1))
		spec.MaxRunningApplicationsPerUser = lower(spec.MaxRunningApplicationsPerUser, &perUser)
	}
}

// floor rounds down, but not a product that falls short of a whole number by a rounding error.
func floor(value float64) int32 { return int32(value + 1e-6) }

// lifetimes are a queue's maximum and default lifetime in seconds, where 0 is none.
type lifetimes struct{ maximum, byDefault int32 }

// readLifetime reads seconds. It is nil for a negative number, which leaves the matter to the parent.
func readLifetime(s hadoop.Setting) *int32 {
	if value, ok := s.Integer(); ok && value > maxSeconds {
		return new(int32(0))
	}
	return s.Limit(maxSeconds)
}

// readLifetimes works out the lifetimes as YARN does, and writes the default on leaves only.
// A queue inherits the lesser of its parent's default and its own maximum, and so none without a maximum.
func (c *capacity) readLifetimes(q *queue, keys hadoop.Scope) {
	own := &q.lifetimes
	if q.spec.MaxLifetimeSeconds = readLifetime(keys.Get("maximum-application-lifetime")); q.spec.MaxLifetimeSeconds != nil {
		own.maximum = *q.spec.MaxLifetimeSeconds
	}
	if stated := readLifetime(keys.Get("default-application-lifetime")); stated != nil {
		own.byDefault = *stated
	} else if own.maximum == 0 && own.byDefault > 0 {
		own.byDefault = 0
		c.Notef(hadoop.Dropped, "default-application-lifetime of "+q.parent.yarnPath, "YARN does not pass it on to %s, which has no maximum lifetime", q.yarnPath)
	}
	if own.maximum > 0 {
		own.byDefault = min(own.byDefault, own.maximum)
	}
	if q.isLeaf() && own.byDefault > 0 {
		q.spec.DefaultLifetimeSeconds = new(own.byDefault)
	}
}

var maxPriorityEntry = regexp.MustCompile(`max_priority\s*=\s*(\d{1,6})\b`)

// readPriorities reads a leaf's default priority, and the highest that any of its users may ask for.
func (c *capacity) readPriorities(q *queue, keys hadoop.Scope) {
	list := keys.Get("acl_application_max_priority")
	var highest *int32
	for _, match := range maxPriorityEntry.FindAllStringSubmatch(list.Raw, -1) {
		if value, _ := strconv.ParseInt(match[1], 10, 32); highest == nil || int32(value) > *highest {
			highest = new(int32(value))
		}
	}
	limit := c.root().spec.MaxPriority
	switch {
	case list.Text() == "*":
	case !c.enforcesAccess:
		list.Notef(hadoop.Dropped, "%s", notEnforced)
	case highest == nil:
		list.Notef(hadoop.Dropped, "it gives no max_priority")
	default:
		limit = lower(limit, highest)
		q.spec.MaxPriority = limit
		list.Notef(hadoop.Changed, "became a maxPriority of %d, which is the same for every user of a queue", *limit)
	}

	stated := keys.Get("default-application-priority")
	if priority := priorityOf(stated); priority != nil {
		if q.spec.DefaultPriority = lower(priority, limit); *q.spec.DefaultPriority != *priority {
			stated.Notef(hadoop.Changed, "became %d, the highest priority that counts in the queue", *limit)
		}
	}
}
