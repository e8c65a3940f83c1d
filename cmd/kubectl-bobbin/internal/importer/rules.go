package importer

import (
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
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
		c.fail("placement rules", "the queue %q is longer than %d characters", rule.Queue, maxNameLength)
	case len(rules) == maxListItems:
		c.fail("placement rules", "they come to more than %d: map groups in place of users", maxListItems)
	default:
		c.cluster.PlacementRules = append(rules, rule)
	}
}

// variables gives the placeholder that stands for each of YARN's variables.
var variables = map[string]string{
	"%user":            "{user}",
	"%primary_group":   "{group}",
	"%secondary_group": "{group}",
	"%application":     "{application}",
}

// sendBelow adds the rule, with the queue that YARN's names and variables lead to from q.
func (c *conversion) sendBelow(s setting, rule v1alpha1.PlacementRule, q *queue, names []string) {
	path, parent := q.path, q.parent
	for i, name := range names {
		var child *queue
		if q != nil {
			child = c.byPath[q.yarnPath+"."+name]
		}
		switch placeholder := variables[name]; {
		case child != nil:
			path = child.path
		case placeholder != "":
			if placeholder == "{group}" {
				c.note(Changed, name, "became {group}, which tries each of the user's groups: Kubernetes has no primary group")
			}
			if q != nil {
				c.sendToRenamed(s, rule, q, names[i:])
			}
			path += "." + placeholder
		case name == "" || strings.Contains(name, "%"):
			s.note(Dropped, "a placement rule has nothing like %q", name)
			return
		default:
			path += "." + segment(name)
		}
		parent, q = q, child
	}
	switch {
	case q != nil && !q.isLeaf():
		s.note(Dropped, "%s is not a leaf", q.yarnPath)
	case q == nil && !strings.Contains(path, "{") && (parent == nil || parent.spec.ChildTemplate == nil):
		s.note(Dropped, "there is no such queue, and its parent makes none on demand")
	default:
		rule.Queue = path
		c.addRule(rule)
	}
}

// sendToRenamed spells out the variable that names starts with for each renamed child,
// since a placeholder would no longer find the queue of that user or group.
func (c *conversion) sendToRenamed(s setting, rule v1alpha1.PlacementRule, parent *queue, names []string) {
	for _, child := range parent.children {
		if c.errors != nil || child.path == parent.path+"."+child.yarnName || child.isLeaf() != (len(names) == 1) {
			continue
		}
		exact, owner := rule, []v1alpha1.Name{v1alpha1.Name(strings.ReplaceAll(child.yarnName, "_dot_", "."))}
		switch placeholder := variables[names[0]]; {
		case rule.Users != nil || rule.Groups != nil || placeholder == "{application}":
			s.note(Changed, "%s does not find the queues that were renamed: give those rules of their own", placeholder)
			return
		case placeholder == "{user}":
			exact.Users = owner
		default:
			exact.Groups = owner
		}
		c.sendBelow(s, exact, child, names[1:])
	}
}
