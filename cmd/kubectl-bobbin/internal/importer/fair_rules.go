package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

// fairRule is one rule of a queuePlacementPolicy.
type fairRule struct {
	// name is the kind of rule, such as primaryGroup.
	name hadoop.Setting
	// target leads down from root. It has no names for the rules specified and reject.
	target
}

func (r fairRule) isSpecified() bool { return r.name.Text() == "specified" }

// placementPolicy returns the file's rules, or else those that yarn-site.xml implies.
func (f *fair) placementPolicy() []fairRule {
	policy := f.defaults.element("queuePlacementPolicy")
	if policy == nil {
		return f.impliedPolicy()
	}
	if len(policy.Children) > maxListItems {
		f.Failf("<queuePlacementPolicy>", "has more than %d rules", maxListItems)
		return nil
	}
	var rules []fairRule
	for _, e := range policy.Children {
		rules = append(rules, f.readRule(e))
	}
	return rules
}

func (f *fair) impliedPolicy() []fairRule {
	create := f.properties.Get(fairPrefix + "allow-undeclared-pools").Bool(true)
	byUser := f.properties.Get(fairPrefix + "user-as-default-queue").Bool(true)
	rules, names := []fairRule{f.newRule("specified", "", create)}, "specified"
	if byUser {
		rules, names = append(rules, f.newRule("user", "", create)), names+", user"
	}
	if !byUser || !create {
		rules, names = append(rules, f.newRule("default", "", true)), names+", default"
	}
	f.Notef(hadoop.Assumed, "<queuePlacementPolicy>", "the rules %s, with create=%t", names, create)
	return rules
}

// ruleVariables gives the CapacityScheduler's variable for the queue of each rule that has one.
var ruleVariables = map[string]string{
	"user":                        "%user",
	"nestedUserQueue":             "%user",
	"primaryGroup":                "%primary_group",
	"secondaryGroupExistingQueue": "%secondary_group",
}

// newRule returns a rule that has no other nested in it. Only the rule named default takes a queue.
func (f *fair) newRule(name, queue string, create bool) fairRule {
	rule := fairRule{name: hadoop.NewSetting(&f.Report, "placement rule", name)}
	if create && name != "secondaryGroupExistingQueue" {
		rule.create = createLeaf
	}
	switch {
	case name == "default":
		rule.names = strings.Split(strings.TrimPrefix(cmp.Or(strings.TrimSpace(queue), "default"), "root."), ".")
	case ruleVariables[name] != "":
		rule.names = []string{ruleVariables[name]}
	case name != "specified" && name != "reject":
		f.Failf("placement rule", "expected one of the fair scheduler's placement rules, found %q", name)
	}
	return rule
}

// readRule reads a <rule>. One that is nested in it gives the parent.
func (f *fair) readRule(e *hadoop.Element) fairRule {
	name := e.Attribute("name")
	create := hadoop.NewSetting(&f.Report, "create of the placement rule "+name, e.Attribute("create")).Bool(true)
	rule := f.newRule(name, e.Attribute("queue"), create)
	if nested := e.Last("rule"); nested != nil && ruleVariables[name] != "" {
		parent := f.readRule(nested)
		if parent.names == nil {
			parent.names, parent.create = []string{"%" + parent.name.Text()}, createNothing
		}
		if rule.names = append(parent.names, rule.names...); rule.create != createNothing && parent.create != createNothing {
			rule.create = createLeafAndParent
		}
	}
	return rule
}

// declareTargets adds the queues that the rules name outright and that YARN would make on demand.
// A childTemplate on their parent would do too, but would let applications name any other new queue there.
func (f *fair) declareTargets(rules []fairRule) {
	for _, rule := range rules {
		names := rule.names
		switch variable := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "%") }); {
		case rule.isSpecified() && rule.create != createNothing, slices.Equal(names, []string{"default"}):
			f.declare([]string{"default"}, false)
		case variable < 0 && rule.create != createNothing:
			f.declare(names, false)
		case variable > 0 && rule.create == createLeafAndParent:
			f.declare(names[:variable], true)
		}
	}
	f.closeDefault()
}

// declare adds the missing queues of a path from root, unless it runs through a leaf.
func (f *fair) declare(names []string, endsInParent bool) {
	q := f.root()
	for i, name := range names {
		if q == nil || q.isLeaf() {
			return
		}
		var isNew bool
		if q, isNew = f.addChild(q, name); isNew {
			q.onDemand, q.declaredParent = true, endsInParent || i < len(names)-1
			f.Notef(hadoop.Assumed, "queue "+q.yarnPath, "exists with a weight of 1, as the fair scheduler makes it")
		}
	}
}

// addTemplates gives a childTemplate to each parent below which a rule makes leaves.
func (f *fair) addTemplates(rule fairRule) {
	if rule.create == createNothing {
		return
	}
	q, t := f.descend(f.root(), rule.target)
	var parents []*queue
	switch {
	case rule.isSpecified():
		parents = f.queues
	case len(t.names) == 0 || variables[t.names[0]] == "":
	case len(t.names) == 1:
		parents = []*queue{q}
	case t.create == createLeafAndParent:
		parents = append(q.childrenFor(t), q)
	default:
		parents = q.childrenFor(t)
	}
	for _, parent := range parents {
		if !parent.isLeaf() {
			f.makeLeaves(parent)
		}
	}
}

func (f *fair) readPlacement(rules []fairRule) {
	// The templates come first, since a rule that makes no leaf is written differently beside one.
	for _, rule := range rules {
		f.addTemplates(rule)
	}
	// Until the rule named specified, rules apply to applications that name a queue too.
	placement, ended := v1alpha1.PlacementRule{Override: true}, false
	for _, rule := range rules {
		switch {
		case f.Failed():
			return
		case ended:
			rule.name.Notef(hadoop.Dropped, "%s", neverReached)
		case rule.isSpecified():
			placement.Override = false
			if rule.create == createNothing {
				rule.name.Notef(hadoop.Changed, "an application that names a missing queue waits for it, or gets it from the parent's childTemplate, where YARN tried the next rule")
			}
		case rule.names == nil:
			f.reject(placement)
			ended = true
		default:
			ended = f.sendBelow(rule.name, placement, f.root(), rule.target)
		}
	}
	// Without this, what no rule places would go to root.default.
	if !ended {
		f.reject(placement)
	}
}
