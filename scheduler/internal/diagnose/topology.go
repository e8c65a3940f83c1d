package diagnose

import (
	"fmt"
	"path"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/placement"
	"github.com/bobbin-dev/bobbin/scheduler/internal/workload"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// topologyWait says how far the best domain is from holding a gang.
func (p *Partition) topologyWait(unit *workload.Unit, short *placement.Shortfall) *reports.Wait {
	a, rule := unit.Lead, short.Rule
	level, needs := path.Base(string(rule.Required)), fmt.Sprintf("the gang needs %s of %s", reports.Plural(short.Count, "container"), withoutPods(short.Size))
	best := fmt.Sprintf("the best %s, %s,", level, short.Domain)
	switch {
	case rule.Required == "":
		best = "the cluster"
	case short.Anchored:
		needs, best = needs+" beside its other members", fmt.Sprintf("their %s, %s,", level, short.Domain)
	default:
		needs += " in one " + level
	}
	if slice := rule.Slices[0]; slice.Size > 0 {
		needs += fmt.Sprintf(", with each slice of %d in one %s", slice.Size, path.Base(string(slice.Required)))
	}
	switch {
	case short.Room < 0:
		return reports.Waitf(v1alpha1.ReasonNeverFits, "%s, and no node that suits them has the labels that its topology names. It starts when such nodes are added", needs)
	case short.Ever < short.Count && !short.Anchored:
		return reports.Waitf(v1alpha1.ReasonNeverFits, "%s, and at most %d would fit even if the nodes were empty. It starts when nodes are added", needs, short.Ever)
	case short.Room >= short.Count:
		return reports.Waitf(v1alpha1.ReasonNoRoom, "%s, and %s has room for %d, but not in a way that suits all the members%s%s"+untilRoom, needs, best, short.Room, p.held(a), p.position(a))
	}
	name := short.Size.Dominant(a.Application().Leaf().Partition().Available())
	if devices := short.Size.Extended(); !devices.IsZero() {
		name = devices.Dominant(a.Application().Leaf().Partition().Available())
	}
	amount := func(members int) string { return resource.Format(name, short.Size.Get(name)*int64(members)) }
	return reports.Waitf(v1alpha1.ReasonNoRoom, "%s, and %s has %s of the %s %s%s%s"+untilRoom, needs, best, amount(short.Room), amount(short.Count), plural(name), p.held(a), p.position(a))
}

func plural(name resource.Name) string {
	switch path.Base(string(name)) {
	case "gpu":
		return "GPUs"
	case "cpu":
		return "CPUs"
	}
	return string(name)
}
