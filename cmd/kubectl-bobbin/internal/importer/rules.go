package importer

import (
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	tree "github.com/bobbin-dev/bobbin/scheduler/queue"
)

// addRule appends a placement rule. YARN takes any number of mappings and a Queue a bounded one,
// so a rule for one user joins an earlier one with the same effect, if none between them differs for that user.
func (c *conversion) addRule(rule v1alpha1.PlacementRule) {
	rules := c.cluster.PlacementRules
	for i := len(rules) - 1; i >= 0 && len(rule.Users) == 1; i-- {
		earlier := &rules[i]
		if len(earlier.Users) == 0 || slices.Contains(earlier.Users, rule.Users[0]) {
			break
		}
		if earlier.Queue == rule.Queue && earlier.Override == rule.Override && len(earlier.Users) < maxListItems {
			earlier.Users = append(slices.Clip(earlier.Users), rule.Users[0])
			return
		}
	}
	switch {
	case len(rule.Queue) > maxNameLength:
		c.Failf("placement rules", "the queue %q is longer than %d characters", rule.Queue, maxNameLength)
	case len(rules) == maxListItems:
		c.Failf("placement rules", "they come to more than %d: map groups in place of users", maxListItems)
	default:
		c.cluster.PlacementRules = append(rules, rule)
	}
}

// reject adds a rule that fails the applications that the given one matches.
func (c *conversion) reject(rule v1alpha1.PlacementRule) {
	rule.Reject = true
	c.addRule(rule)
}

const neverReached = "an earlier rule places or rejects every application, so YARN never reaches it"

// variables gives the placeholder that stands for each of YARN's variables.
var variables = map[string]string{
	"%user":            "{user}",
	"%primary_group":   "{group}",
	"%secondary_group": "{group}",
	"%application":     "{application}",
}

// creation says which missing queues one of YARN's rules makes.
type creation int

const (
	createNothing creation = iota
	createLeaf
	createLeafAndParent
)

// target is where one of YARN's rules points, from some queue down.
type target struct {
	// names are queues' names and variables. The last is the leaf's.
	names  []string
	create creation
}

func (t target) rest() target { return target{t.names[1:], t.create} }

// descend follows a target from q as far as it names declared queues, and returns the last with the rest of the target.
func (c *conversion) descend(q *queue, t target) (*queue, target) {
	for len(t.names) > 0 && c.child(q, t.names[0]) != nil {
		q, t = c.child(q, t.names[0]), t.rest()
	}
	return q, t
}

// sendBelow adds the rules that lead from q to a target. It reports whether they
// place every application that they match, so that YARN would try nothing else for it.
func (c *conversion) sendBelow(s hadoop.Setting, rule v1alpha1.PlacementRule, q *queue, t target) (placesAll bool) {
	q, t = c.descend(q, t)
	hasTemplate := q.spec.ChildTemplate != nil
	makesParent := len(t.names) == 2 && t.create == createLeafAndParent && hasTemplate && q.makesParents
	switch {
	case len(t.names) == 0 && !q.isLeaf():
		s.Notef(hadoop.Dropped, "%s is not a leaf", q.yarnPath)
		return false
	case len(t.names) == 0, len(t.names) == 1 && variables[t.names[0]] == "" && t.create != createNothing && hasTemplate:
		return c.sendTo(s, rule, q, t.names)
	case variables[t.names[0]] != "":
		c.sendByVariable(s, rule, q, t)
	case !makesParent:
		s.Notef(hadoop.Dropped, "there is no queue %s.%s, and none is made on demand", q.yarnPath, t.names[0])
	}
	if !makesParent {
		return false
	}
	s.Notef(hadoop.Changed, "only leaves are made on demand, so where the parent is not declared, one leaf takes its place for all its users")
	return c.sendTo(s, rule, q, t.names[:1]) && variables[t.names[0]] == ""
}

// sendByVariable adds the rules for a target that starts with a variable.
func (c *conversion) sendByVariable(s hadoop.Setting, rule v1alpha1.PlacementRule, parent *queue, t target) {
	children := parent.childrenFor(t)
	if len(t.names) == 1 && t.create == createNothing && parent.spec.ChildTemplate != nil {
		// A placeholder would make the leaf, which this rule does not.
		c.sendToEach(s, rule, children, t)
		return
	}
	if t.create == createNothing && slices.ContainsFunc(children, func(q *queue) bool { return q.spec.ChildTemplate != nil }) {
		s.Notef(hadoop.Changed, "now makes a missing leaf where its parent has a childTemplate")
	}
	// A placeholder no longer finds the queue of a user or group if that was renamed.
	c.sendToEach(s, rule, slices.DeleteFunc(children, func(q *queue) bool {
		return !q.isRenamed() && !slices.ContainsFunc(q.children, (*queue).isRenamed)
	}), t)
	c.sendTo(s, rule, parent, t.names)
}

// childrenFor returns the children that the first name of a target can stand for.
func (q *queue) childrenFor(t target) []*queue {
	return slices.DeleteFunc(slices.Clone(q.children), func(child *queue) bool {
		return child.standIn || child.isLeaf() != (len(t.names) == 1)
	})
}

func (q *queue) isRenamed() bool { return q.path != q.parent.path+"."+q.yarnName }

// sendToEach spells out the variable that a target starts with: each queue gets a rule for the user or group of its name.
func (c *conversion) sendToEach(s hadoop.Setting, rule v1alpha1.PlacementRule, queues []*queue, t target) {
	for _, q := range queues {
		exact, owner := rule, []v1alpha1.Name{v1alpha1.Name(withDots(q.yarnName))}
		switch placeholder := variables[t.names[0]]; {
		case c.Failed():
			return
		case !isEveryone(rule.Subjects) || placeholder == "{application}":
			s.Notef(hadoop.Changed, "%s does not find %s: give that queue a rule of its own", placeholder, q.path)
			continue
		case placeholder == "{user}":
			exact.Users = owner
		default:
			exact.Groups = owner
		}
		c.sendBelow(s, exact, q, t.rest())
	}
}

// sendTo adds one rule, for the path from q by the given names, and reports whether it could.
func (c *conversion) sendTo(s hadoop.Setting, rule v1alpha1.PlacementRule, q *queue, names []string) bool {
	path, shortest := q.path, len(q.path)
	for _, name := range names {
		part, length := variables[name], 1
		switch {
		case part == "{group}":
			c.Notef(hadoop.Changed, name, "became {group}, which tries each of the user's groups: Kubernetes has no primary group")
		case part != "":
		case name == "" || strings.Contains(name, "%"):
			s.Notef(hadoop.Dropped, "a placement rule has nothing like %q", name)
			return false
		default:
			// A leaf made on demand is named as a placeholder would name it, so two users never share one.
			part = tree.Segment(withDots(name), maxPathLength-shortest-1)
			length = len(part)
		}
		path, shortest = path+"."+part, shortest+1+length
	}
	if shortest > maxPathLength {
		c.Failf(s.Name, "the queue %s is longer than %d characters: shorten the names above it", path, maxPathLength)
		return false
	}
	rule.Queue = path
	c.addRule(rule)
	return true
}

func isEveryone(who v1alpha1.Subjects) bool { return who.Users == nil && who.Groups == nil }

// withDots undoes YARN's spelling of a dot in the name of a user or group.
func withDots(yarnName string) string { return strings.ReplaceAll(yarnName, "_dot_", ".") }
