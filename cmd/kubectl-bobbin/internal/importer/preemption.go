package importer

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

// maxNoticeSeconds is the longest notice of preemption that a Queue takes. A configuration
// that waits longer than this day before it kills is taken to mean never.
const maxNoticeSeconds = 86_400

// defaultNoticeSeconds is the notice of both schedulers, and of Bobbin.
const defaultNoticeSeconds = 15

// preemptionEnabled reads the property that switches preemption on.
func (c *conversion) preemptionEnabled(name string) bool {
	if !c.properties.Has(name) {
		c.Notef(hadoop.Assumed, name, "false, as by default in YARN, so nothing is preempted: remove preemptible from root to switch preemption on")
	}
	return c.properties.Get(name).Bool(false)
}

// neverKills notes that a setting keeps YARN from killing any container, if it does.
func neverKills(s hadoop.Setting, holds bool) bool {
	if holds {
		s.Notef(hadoop.Changed, "YARN killed no container with this setting, so root has preemptible: false")
	}
	return holds
}

// readNotice reads the milliseconds from a container's notice to its end, and returns seconds.
func readNotice(s hadoop.Setting) float64 {
	return math.Ceil(max(s.NumberOr(defaultNoticeSeconds*1000, math.MinInt64, math.MaxInt64), 0) / 1000)
}

// setPreemption writes whether queues are preempted, and after what notice.
func (c *conversion) setPreemption(preempts bool, noticeSeconds float64) {
	if preempts {
		c.root().spec.PreemptFor = v1alpha1.PreemptForFairShare // Both schedulers also even out what queues borrow.
	} else {
		c.root().spec.Preemptible = new(false)
	}
	if noticeSeconds != defaultNoticeSeconds {
		c.cluster.PreemptionNoticeSeconds = new(int32(min(noticeSeconds, maxNoticeSeconds)))
	}
}

const capacityPreemptionPrefix = "yarn.resourcemanager.monitor.capacity.preemption."

// readPreemption switches preemption on only where the CapacityScheduler killed containers.
// Its monitors also run for other ends, such as to manage the queues made on demand.
func (c *capacity) readPreemption() {
	get := func(key string) hadoop.Setting { return c.properties.Get(capacityPreemptionPrefix + key) }
	isZero := func(s hadoop.Setting) bool { return s.NumberOr(1, 0, math.MaxFloat32) == 0 }
	wait := get("max_wait_before_kill")
	notice := readNotice(wait)
	if c.preemptionEnabled("yarn.resourcemanager.scheduler.monitor.enable") {
		policies, observeOnly := c.properties.Get("yarn.resourcemanager.scheduler.monitor.policies"), get("observe_only")
		perRound, damping := get("total_preemption_per_round"), get("natural_termination_factor")
		c.preempts = !neverKills(policies, policies.Name != "" && !strings.Contains(policies.Raw, "PreemptionPolicy")) &&
			!neverKills(observeOnly, observeOnly.Bool(false)) &&
			!neverKills(perRound, isZero(perRound)) &&
			!neverKills(damping, isZero(damping)) &&
			!neverKills(wait, notice > maxNoticeSeconds)
		if c.preempts {
			perRound.Notef(hadoop.Dropped, "%s", reasonFor(perRound.Name))
			damping.Notef(hadoop.Dropped, "%s", reasonFor(damping.Name))
		}
	}
	c.setPreemption(c.preempts, notice)

	if c.preempts && get("intra-queue-preemption.enabled").Bool(false) {
		limit := get("intra-queue-preemption.max-allowable-limit")
		if c.preemptsWithin = !isZero(limit); c.preemptsWithin {
			limit.Notef(hadoop.Dropped, "%s", reasonFor(limit.Name))
		}
	}
}

// readOptOuts reads whether a queue disables preemption. Unless it says, it does as its parent.
func (c *capacity) readOptOuts(q *queue, keys hadoop.Scope) {
	disable := keys.Get("disable_preemption")
	q.unpreempted = disable.Bool(q.unpreempted)
	q.unpreemptedWithin = keys.Get("intra-queue-preemption.disable_preemption").Bool(q.unpreemptedWithin)
	switch {
	case !disable.IsSet():
	case q.unpreempted || c.preempts:
		q.spec.Preemptible = new(!q.unpreempted)
	default:
		disable.Notef(hadoop.Dropped, "preemption is off")
	}
}

// preemptWithin returns the grounds for preemption within a leaf. In YARN disable_preemption
// stops this too, and priority counts for nothing in a leaf that is ordered fairly.
func (c *capacity) preemptWithin(leaf *queue) v1alpha1.PreemptWithin {
	switch {
	case !c.preemptsWithin || leaf.unpreempted || leaf.unpreemptedWithin:
		return ""
	case leaf.spec.Ordering == v1alpha1.OrderingFair:
		return v1alpha1.PreemptUserShare
	}
	return v1alpha1.PreemptPriorityAndUserShare
}

// starvation says when the fair scheduler preempts for a queue. The timeouts are in
// seconds, and are infinite unless the file gives them: the switch alone kills nothing.
type starvation struct {
	minShareTimeout, fairShareTimeout float64
	// threshold is the part of its fair share below which the queue is starved.
	threshold float64
}

// with lays a queue's own settings over those that it inherits.
func (s starvation) with(minShareTimeout, fairShareTimeout, threshold hadoop.Setting) starvation {
	read := func(own hadoop.Setting, inherited float64) float64 {
		return max(own.NumberOr(inherited, math.MinInt64, math.MaxInt64), 0)
	}
	return starvation{read(minShareTimeout, s.minShareTimeout), read(fairShareTimeout, s.fairShareTimeout), read(threshold, s.threshold)}
}

// timeout returns how long a leaf with that minimum is starved before YARN preempts for it.
func (s starvation) timeout(minimum portions) float64 {
	timeout := math.Inf(1)
	if s.threshold > 0 {
		timeout = s.fairShareTimeout
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(minimum)), func(p portion) bool { return p.value > 0 }) {
		timeout = min(timeout, s.minShareTimeout)
	}
	return timeout
}

// preemptors sorts the leaves, and the parents that make leaves, by whether YARN preempts for them.
// It also returns the longest timeout among those that it does preempt for.
func (f *fair) preemptors() (preemptors, others []*queue, longest float64) {
	inherited := map[*queue]starvation{nil: starvation{math.Inf(1), math.Inf(1), 0.5}.with(
		f.defaults.get("defaultMinSharePreemptionTimeout"),
		f.defaults.get("defaultFairSharePreemptionTimeout").Or(f.defaults.get("fairSharePreemptionTimeout")),
		f.defaults.get("defaultFairSharePreemptionThreshold"))}
	for _, q := range f.queues {
		o := f.optionsOf(q)
		inherited[q] = inherited[q.parent].with(o.get("minSharePreemptionTimeout"), o.get("fairSharePreemptionTimeout"), o.get("fairSharePreemptionThreshold"))
		var minimum portions
		if q.isLeaf() {
			minimum = f.shares[q].minimum
		}
		switch timeout := inherited[q].timeout(minimum); {
		case q.standIn || !q.isLeaf() && q.spec.ChildTemplate == nil:
		case timeout > maxNoticeSeconds:
			others = append(others, q)
		default:
			preemptors, longest = append(preemptors, q), max(longest, timeout)
		}
	}
	return preemptors, others, longest
}

// readPreemption switches preemption on only where the fair scheduler killed containers.
func (f *fair) readPreemption() {
	const property = fairPrefix + "preemption"
	wait := f.properties.Get(fairPrefix + "waitTimeBeforeKill")
	notice := readNotice(wait)
	if !f.preemptionEnabled(property) {
		f.setPreemption(false, notice)
		return
	}
	busy := f.properties.Get(property + ".cluster-utilization-threshold")
	utilization, _ := busy.Number(0, math.MaxFloat32)
	preemptors, others, timeout := f.preemptors()
	if len(preemptors) == 0 {
		f.Notef(hadoop.Changed, property+"=true", "no queue has a preemption timeout that can run out, so YARN killed no container, and root has preemptible: false")
	}
	if len(preemptors) == 0 || neverKills(busy, utilization >= 1) || neverKills(wait, notice > maxNoticeSeconds) {
		f.setPreemption(false, notice)
		return
	}
	busy.Notef(hadoop.Dropped, "%s", reasonFor(busy.Name))

	// A notice is withdrawn once its request is served, so it can stand for the timeout too.
	f.setPreemption(true, timeout+notice)
	f.Notef(hadoop.Changed, "preemption timeouts and thresholds", "became one notice period of %s s, the longest timeout and waitTimeBeforeKill together; a queue preempts up to its whole fair share", hadoop.Decimal(min(timeout+notice, maxNoticeSeconds)))
	for _, q := range others {
		if q.isLeaf() {
			q.spec.PreemptFor = v1alpha1.PreemptForNever
		} else {
			q.spec.ChildTemplate.PreemptFor = v1alpha1.PreemptForNever
		}
	}
	for _, minimum := range f.unsized {
		f.Failf(minimum.Name, "with preemption on, pass --cluster-size with every resource that this names: a queue whose weight gives it more would be preempted down to its minimum")
	}
}
