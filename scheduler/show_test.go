package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/indexes"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

func describe(wait *reports.Wait) string {
	if wait == nil {
		return "does not wait"
	}
	text := string(wait.Reason)
	if wait.Final {
		text += ", for good"
	}
	if wait.WithinQuota {
		text += ", within quota"
	}
	return text + ": " + wait.Message
}

func (c command) why() {
	if report, exists := c.scheduler.ReportAsk(facts.AskID(c.subject)); exists {
		c.logf("%s", describe(report.Wait))
	} else {
		report, _ := c.scheduler.ReportApplication(facts.AppID(c.subject))
		c.logf("%s", describe(cmp.Or(report.Wait, report.Move)))
	}
}

func (c command) when() {
	if start := c.scheduler.ExpectedStart(facts.AppID(c.subject)); start.At.IsZero() {
		c.logf("not known")
	} else {
		c.logf("in %s, by %s", start.At.Sub(c.now), start.Basis)
	}
}

// show prints the fields that are set in the report of an ask, an application, a queue or a node.
func (c command) show() {
	var fields []string
	add := func(name string, value any) {
		set, isSet := value.(indexes.Set)
		if text := fmt.Sprint(value); isSet && !set.Empty() || !slices.Contains([]string{"", "0", "false", "[]", "nothing"}, text) {
			fields = append(fields, name+" "+text)
		}
	}
	amounts := func(list corev1.ResourceList) resource.Vector {
		size, _ := resource.FromList(list)
		return size.With(resource.Pods, 0)
	}
	if r, exists := c.scheduler.ReportAsk(facts.AskID(c.subject)); exists {
		add("pending", r.Counts.Pending)
		add("starting", r.Counts.Starting)
		add("running", r.Running)
		add("succeeded", r.Succeeded)
		add("failed", r.Failed)
		add("lost", r.Lost)
		add("released", r.Released)
		add("retries", r.Retries)
		add("draining", r.Draining)
		add("noticed", r.Noticed)
		add("gang-started", r.GangStarted)
		if c.has("room") {
			add("size", amounts(r.Size.List()))
			add("headroom", amounts(r.Headroom.List()))
		}
		for _, exit := range r.Exits {
			add("exit", strings.TrimSpace(fmt.Sprintf("%d %s %s", exit.Index, exit.Cause, exit.Message)))
		}
	} else if r, exists := c.scheduler.ReportApplication(facts.AppID(c.subject)); exists {
		add("in", r.Queue)
		add("started", r.Started)
		add("live", r.Live)
		add("finished", r.Finished)
		add("used", amounts(r.Used.List()))
		add("kept on", r.CleanupNode)
		add("held on", r.HeldNodes)
		add("lost on", r.LostOn)
		if c.has("usage") {
			add("cpu-seconds", r.Usage.ResourceSeconds[resource.CPU])
		}
	} else if r, exists := c.scheduler.ReportQueue(c.subject); exists {
		add("state", r.Status.State)
		add("guaranteed", amounts(r.Status.Guaranteed))
		add("used", amounts(r.Status.Used))
		add("pending", amounts(r.Status.Pending))
		add("running", r.Status.RunningApplications)
		add("waiting", r.Status.WaitingApplications)
		add("fault", r.Fault)
		for _, user := range r.Status.Users {
			add(user.User, amounts(user.Used))
		}
	} else {
		r := c.scheduler.ReportNode(c.subject)
		add("draining", r.Draining)
		add("set aside", r.SetAside)
		add("containers", r.Containers)
		add("holds", r.Holds)
	}
	c.logf("%s", cmp.Or(strings.Join(fields, ", "), "nothing"))
}
