package importer

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func (f *fair) readPlacement() {
	policy := f.defaults.element("queuePlacementPolicy")
	if policy == nil {
		policy = f.impliedPolicy()
	}
	if len(policy.children) > maxListItems {
		f.fail("<queuePlacementPolicy>", "has more than %d rules", maxListItems)
		return
	}
	// Until the rule named specified, rules apply to applications that name a queue too.
	override := true
	var existingOnly []setting
	for _, rule := range policy.children {
		name := rule.attribute("name")
		s := newSetting(&f.report, "placement rule", name)
		switch name {
		case "specified":
			override = false
			for _, q := range f.queues {
				if f.creates(rule) && !q.isLeaf() {
					f.makeLeaves(q)
				}
			}
		case "reject":
			f.addRule(v1alpha1.PlacementRule{Reject: true, Override: override})
		default:
			f.readRule(s, rule, override)
			if name != "default" && name != "nestedUserQueue" && !f.creates(rule) {
				existingOnly = append(existingOnly, s)
			}
		}
		if f.errors != nil {
			return
		}
	}
	if f.root().spec.ChildTemplate != nil {
		for _, s := range existingOnly {
			s.note(Changed, "now makes a missing leaf, since another rule gave root a childTemplate")
		}
	}
}

// impliedPolicy is the policy that yarn-site.xml describes where the allocation file has none.
func (f *fair) impliedPolicy() *element {
	create := strconv.FormatBool(f.properties.get(fairPrefix + "allow-undeclared-pools").boolean(true))
	names := []string{"specified", "user", "default"}
	if !f.properties.get(fairPrefix + "user-as-default-queue").boolean(true) {
		names = []string{"specified", "default"}
	}
	f.note(Assumed, "<queuePlacementPolicy>", "the rules %s, with create=%s", strings.Join(names, ", "), create)
	policy := &element{}
	for _, name := range names {
		policy.children = append(policy.children, &element{attributes: []xml.Attr{
			{Name: xml.Name{Local: "name"}, Value: name},
			{Name: xml.Name{Local: "create"}, Value: create},
		}})
	}
	return policy
}

func (f *fair) creates(rule *element) bool {
	name := rule.attribute("name")
	create := rule.attribute("create")
	return newSetting(&f.report, "create of the placement rule "+name, create).boolean(true) && name != "secondaryGroupExistingQueue"
}

// ruleTarget returns the names below root that a rule leads to, with the CapacityScheduler's variables.
func ruleTarget(s setting, rule *element) []string {
	var parent []string
	if nested := rule.last("rule"); nested != nil {
		parent = ruleTarget(s, nested)
	}
	switch name := rule.attribute("name"); name {
	case "default":
		queue := rule.attribute("queue")
		return strings.Split(strings.TrimPrefix(cmp.Or(strings.TrimSpace(queue), "default"), "root."), ".")
	case "user", "nestedUserQueue":
		return append(parent, "%user")
	case "primaryGroup":
		return append(parent, "%primary_group")
	case "secondaryGroupExistingQueue":
		return append(parent, "%secondary_group")
	case "specified":
		return []string{"%specified"}
	}
	s.expected("one of the fair scheduler's placement rules")
	return nil
}

func (f *fair) readRule(s setting, rule *element, override bool) {
	names := ruleTarget(s, rule)
	if len(names) == 0 {
		return
	}
	if parents := names[:len(names)-1]; f.creates(rule) && f.byPath["root."+strings.Join(names, ".")] == nil {
		parent := f.byPath[strings.Join(slices.Concat([]string{"root"}, parents), ".")]
		switch {
		case parent != nil && !parent.isLeaf():
			f.makeLeaves(parent)
		case len(parents) == 1 && variables[parents[0]] != "":
			s.note(Changed, "makes leaves only below the groups' queues that are declared as parents")
			for _, q := range f.root().children {
				if !q.isLeaf() {
					f.makeLeaves(q)
				}
			}
		default:
			s.note(Changed, "makes no leaves until root.%s is declared as a parent, with a childTemplate", strings.Join(parents, "."))
		}
	}
	f.sendBelow(s, v1alpha1.PlacementRule{Override: override}, f.root(), names)
}
