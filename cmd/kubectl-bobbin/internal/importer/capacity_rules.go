package importer

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// mapper turns the CapacityScheduler's mappings into placement rules.
type mapper struct {
	*capacity
	byName map[string][]*queue
	// withLeaves are the parents of declared leaves that make none on demand.
	withLeaves []*queue

	override     bool
	defaultQueue string
}

func (c *capacity) readMappings() {
	m := &mapper{capacity: c, byName: map[string][]*queue{}, defaultQueue: v1alpha1.DefaultQueue}
	for _, q := range c.queues {
		m.byName[q.yarnName] = append(m.byName[q.yarnName], q)
		if q.spec.ChildTemplate == nil && slices.ContainsFunc(q.children, (*queue).isLeaf) {
			m.withLeaves = append(m.withLeaves, q)
		}
	}
	m.override = c.global("queue-mappings-override.enable").boolean(false)
	list, rules := c.global("queue-mappings"), c.global("mapping-rule-json")
	switch format := c.global("mapping-rule-format"); strings.ToLower(format.text()) {
	case "", "legacy":
		rules.note(Dropped, "mapping-rule-format is not json, so YARN ignores it too")
		m.readList(list)
	case "json":
		list.note(Dropped, "mapping-rule-format is json, so YARN ignores it too")
		c.global("mapping-rule-json-file").note(Dropped, "that file is not read: pass its content with -D %smapping-rule-json=...", capacityPrefix)
		m.readJSON(rules)
	default:
		format.expected("legacy or json")
	}
}

// readList reads "u:user:queue,g:group:queue".
func (m *mapper) readList(list setting) {
	for _, mapping := range list.list() {
		s := setting{report: list.report, name: list.name, raw: mapping}
		parts := strings.Split(mapping, ":")
		for i := range parts {
			parts[i] = strings.TrimSpace(parts[i])
		}
		if len(parts) != 3 || parts[0] != "u" && parts[0] != "g" {
			s.expected("u:USER:QUEUE or g:GROUP:QUEUE")
			continue
		}
		m.send(s, subjects(s, parts[0] == "g", parts[1]), parts[2])
		if m.errors != nil {
			return
		}
	}
}

func subjects(s setting, isGroup bool, name string) v1alpha1.Subjects {
	switch {
	case isGroup:
		return v1alpha1.Subjects{Groups: s.names([]string{name})}
	case name == "%user" || name == "*":
		return v1alpha1.Subjects{}
	}
	return v1alpha1.Subjects{Users: s.names([]string{name})}
}

// jsonRule is one entry of mapping-rule-json.
type jsonRule struct {
	Type            string `json:"type"`
	Matches         string `json:"matches"`
	Policy          string `json:"policy"`
	ParentQueue     string `json:"parentQueue,omitempty"`
	CustomPlacement string `json:"customPlacement,omitempty"`
	Value           string `json:"value,omitempty"`
	FallbackResult  string `json:"fallbackResult,omitempty"`
	Create          *bool  `json:"create,omitempty"`
}

// policyTargets gives the queue of each policy that places below parentQueue.
var policyTargets = map[string]string{
	"user":               "%user",
	"applicationName":    "%application",
	"primaryGroup":       "%primary_group",
	"secondaryGroup":     "%secondary_group",
	"primaryGroupUser":   "%primary_group.%user",
	"secondaryGroupUser": "%secondary_group.%user",
}

func (m *mapper) readJSON(whole setting) {
	if !whole.isSet() {
		return
	}
	var file struct {
		Rules []jsonRule `json:"rules"`
	}
	if err := json.Unmarshal([]byte(whole.raw), &file); err != nil {
		m.fail(whole.name, "%v", err)
	}
	for _, rule := range file.Rules {
		if m.errors != nil {
			return
		}
		m.readRule(setting{report: whole.report, name: whole.name, raw: rule.Type + " " + rule.Matches + ": " + rule.Policy}, rule)
	}
}

func (m *mapper) readRule(s setting, rule jsonRule) {
	if rule.Type == "application" && rule.Matches != "*" {
		s.note(Dropped, "%s", reasonFor("application-mappings"))
		return
	}
	who := subjects(s, rule.Type == "group", rule.Matches)
	everyone := who.Users == nil && who.Groups == nil
	reject := v1alpha1.PlacementRule{Subjects: who, Reject: true, Override: m.override}
	switch target, below := policyTargets[rule.Policy]; {
	case below && rule.ParentQueue != "":
		m.send(s, who, rule.ParentQueue+"."+target)
	case below:
		m.send(s, who, target)
	case rule.Policy == "custom":
		m.send(s, who, strings.ReplaceAll(rule.CustomPlacement, "%default", m.defaultQueue))
	case rule.Policy == "defaultQueue":
		m.send(s, who, cmp.Or(rule.Value, m.defaultQueue))
	case rule.Policy == "reject":
		m.addRule(reject)
		return
	case rule.Policy != "specified" && rule.Policy != "setDefaultQueue":
		s.expected("one of YARN's placement policies")
	case !everyone:
		s.note(Dropped, "this policy carries over only where it matches everyone")
		return
	case rule.Policy == "specified":
		m.override = false // An application that names a queue gets no further.
		return
	default:
		m.defaultQueue = rule.Value
		return
	}
	if rule.Create != nil && !*rule.Create {
		s.note(Changed, "a rule makes a leaf wherever the parent has a childTemplate, whatever create says")
	}
	switch rule.FallbackResult {
	case "reject":
		m.addRule(reject)
	case "placeDefault":
		m.send(s, who, m.defaultQueue)
	}
}

// send adds the rules that send some submitters to a target, as YARN writes it.
func (m *mapper) send(s setting, who v1alpha1.Subjects, target string) {
	if len(who.Users) == 1 {
		target = strings.ReplaceAll(target, "%user", strings.ReplaceAll(string(who.Users[0]), ".", "_dot_"))
	}
	names := strings.Split(target, ".")
	// YARN finds a queue by its short name, if only one has it. For a variable that may be any leaf.
	starts := m.byName[names[0]]
	switch {
	case names[0] == "root":
		starts, names = m.queues[:1], names[1:]
	case variables[names[0]] != "" && len(names) == 1:
		starts = m.withLeaves
	case variables[names[0]] != "":
		starts = m.queues[:1]
	case len(starts) == 1:
		names = names[1:]
	default:
		s.note(Dropped, "%d queues are named %s, and a mapping needs exactly one", len(starts), names[0])
		return
	}
	if len(starts) == 0 {
		s.note(Dropped, "no leaf can be found by its short name: name the parent too")
	}
	for _, start := range starts {
		m.sendBelow(s, v1alpha1.PlacementRule{Subjects: who, Override: m.override}, start, names)
	}
}
