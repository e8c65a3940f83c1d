package chaos

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// pairs calls visit for each run and every one that started later.
func pairs(runs []*run, visit func(earlier, later *run)) {
	for i, earlier := range runs {
		for _, later := range runs[i+1:] {
			visit(earlier, later)
		}
	}
}

// checkOverlaps finds what ran twice, or ran while something else of its application had to have stopped.
func (c *checker) checkOverlaps() {
	for _, runs := range c.bySlot {
		pairs(runs, func(earlier, later *run) {
			switch excuse := c.excuse(earlier, later); {
			case later.role() == v1alpha1.RoleMaster:
				c.brokeUnless(excuse, 4, "%s and %s are masters of one attempt", earlier.Name, later.Name)
			case later.role() == v1alpha1.RoleCleanup:
				c.brokeUnless(excuse, 5, "%s and %s are the same try of a clean-up", earlier.Name, later.Name)
			case earlier.runsAt(later.start):
				c.brokeUnless(excuse, 3, "%s started while %s ran", later.Name, earlier.Name)
			}
		})
	}
	for uid, runs := range c.byApp {
		keeps := c.applications[uid] != nil && last(c.applications[uid]).Spec.KeepsContainers()
		pairs(runs, func(earlier, later *run) {
			overlap, masters := earlier.runsAt(later.start), earlier.role() == v1alpha1.RoleMaster && later.role() == v1alpha1.RoleMaster
			switch {
			case overlap && later.role() == v1alpha1.RoleCleanup, earlier.role() == v1alpha1.RoleCleanup && later.role() != v1alpha1.RoleCleanup:
				c.brokeUnless(c.excuse(earlier, later), 5, "%s started out of turn with %s", later.Name, earlier.Name)
			case overlap && earlier.attempt() != later.attempt() && (masters || !keeps):
				c.brokeUnless(c.excuse(earlier, later), 4, "%s started while %s of another attempt ran", later.Name, earlier.Name)
			}
		})
	}
}

// checkRoom finds grants beyond a node's room, a queue's limit, or the room that is kept for a clean-up.
func (c *checker) checkRoom() {
	for _, refusal := range c.refusals {
		if !strings.HasPrefix(refusal.Reason, "OutOf") || refusal.Pod.Labels[labelQueue] == "" {
			continue
		}
		excuse := ""
		for _, r := range c.runs {
			// A pod that the node has admitted takes a moment to start.
			if r.Spec.NodeName != refusal.Node || !r.runsAt(refusal.Time) && !r.runsAt(refusal.Time.Add(100*time.Millisecond)) {
				continue
			}
			if r.stray || c.strays.Has(refusal.Pod.Name) {
				excuse = strayWrite
			} else if r.Labels[labelQueue] == "" {
				excuse = foreignRace
			}
		}
		c.brokeUnless(excuse, 7, "%s had no room for %s", refusal.Node, refusal.Pod.Name)
	}
	for queue, limit := range cpuLimits {
		c.checkSum(queue, limit, c.runs, func(r *run) bool { return r.Labels[labelQueue] == queue })
	}
	withHolds := slices.Concat(c.runs, c.holds())
	slices.SortStableFunc(withHolds, func(a, b *run) int { return a.start.Compare(b.start) })
	for node, sort := range nodes {
		if sort == steady {
			c.checkSum(node, nodeCPUs, withHolds, func(r *run) bool { return r.Spec.NodeName == node })
		}
	}
}

func (c *checker) checkSum(what string, limit int64, runs []*run, belongs func(*run) bool) {
	var live []*run
	for _, next := range runs {
		if !belongs(next) {
			continue
		}
		live = append(slices.DeleteFunc(live, func(r *run) bool { return !r.runsAt(next.start) }), next)
		all, counted, excuse := int64(0), int64(0), ""
		for _, r := range live {
			all += cpus(r.Pod)
			if why := c.excuse(r, &run{Pod: r.Pod, start: next.start, stop: r.stop}); why != "" {
				excuse = why
			} else {
				counted += cpus(r.Pod)
			}
		}
		if counted > limit {
			excuse = ""
		}
		if all > limit {
			c.brokeUnless(excuse, 7, "%s took %s to %d of %d CPUs", next.Name, what, all, limit)
		}
	}
}

// holds returns, as runs, the times between a last master's own exit and the start of its clean-up.
// On a steady node nothing excuses a clean-up that starts elsewhere.
func (c *checker) holds() (holds []*run) {
	for _, runs := range c.byApp {
		first := slices.IndexFunc(runs, func(r *run) bool { return r.role() == v1alpha1.RoleCleanup })
		if first < 0 || slices.ContainsFunc(runs, func(r *run) bool { return r.stray }) {
			continue
		}
		cleanup := runs[first]
		for _, master := range runs[:first] {
			if master.role() != v1alpha1.RoleMaster || master.attempt() != cleanup.attempt() || !master.own || nodes[master.Spec.NodeName] != steady {
				continue
			}
			if cleanup.Spec.NodeName != master.Spec.NodeName {
				c.broke(7, "%s ran on %s, and its room was kept on %s", cleanup.Name, cleanup.Spec.NodeName, master.Spec.NodeName)
			}
			holds = append(holds, &run{Pod: master.Pod, start: master.stop, stop: cleanup.start})
		}
	}
	return holds
}

// checkDeletions wants every pod that Bobbin deleted to be one that it made or adopted, and no deletion forced.
func (c *checker) checkDeletions() {
	made := sets.New[string]()
	for _, w := range c.writes {
		if w.it.Is("create", "pods") {
			made.Insert(w.it.Name)
		}
	}
	for _, w := range c.writes {
		if !w.it.Is("delete", "pods") {
			continue
		}
		var options metav1.DeleteOptions
		_, _, err := scheme.Codecs.UniversalDeserializer().Decode(w.it.Body, nil, &options)
		if !made.Has(w.it.Name) && !strings.HasPrefix(w.it.Name, adoptedStem) {
			c.broke(9, "Bobbin deleted %s, which is not its own", w.it.Name)
		} else if err != nil || options.GracePeriodSeconds != nil || options.Preconditions == nil || options.Preconditions.UID == nil {
			c.broke(9, "Bobbin deleted %s by force or by name alone (%v)", w.it.Name, err)
		}
	}
}
