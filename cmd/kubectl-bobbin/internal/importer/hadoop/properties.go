package hadoop

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Properties are Hadoop's key-value settings. They remember which were read, so that the rest
// can be reported.
type Properties struct {
	// SiteGiven says that yarn-site.xml was among the files. Only then does the absence of
	// one of its properties mean that YARN's default is in force.
	SiteGiven bool

	report *Report
	byName map[string]*property
	sorted []string
	// expansion is what is left of the bytes that ${variables} may expand to.
	expansion int
}

type property struct {
	value       string
	final, read bool
	// inSite says that the value is from yarn-site.xml.
	inSite bool
}

// ReadProperties reads the files in order. As in Hadoop, a later value wins unless the earlier is final.
// The overrides win over all, and an empty one unsets its property. isSite tells yarn-site.xml by a file's name and those of its properties.
func ReadProperties(report *Report, files []*Configuration, overrides map[string]string, isSite func(file string, names []string) bool) *Properties {
	p := &Properties{report: report, byName: map[string]*property{}, expansion: 4 * MaxFileBytes}
	contents := make([][]*Element, len(files))
	for i, file := range files {
		if !file.included {
			contents[i] = p.propertiesIn(file.Top, slices.Delete(slices.Clone(files), i, i+1))
		}
	}
	for i, file := range files {
		if file.included {
			continue
		}
		var names []string
		for _, e := range contents[i] {
			names = append(names, strings.TrimSpace(field(e, "name")))
		}
		inSite := isSite(file.Name, names)
		p.SiteGiven = p.SiteGiven || inSite
		for j, e := range contents[i] {
			p.set(names[j], property{value: field(e, "value"), final: strings.TrimSpace(field(e, "final")) == "true", inSite: inSite})
		}
	}
	for name, value := range overrides {
		p.byName[name] = &property{value: value}
		if value == "" {
			delete(p.byName, name)
		}
	}
	p.sorted = slices.Sorted(maps.Keys(p.byName))
	return p
}

// field reads a part of a property, which Hadoop takes as a child element or as an attribute.
func field(property *Element, name string) string {
	if child := property.Last(name); child != nil {
		return child.Content()
	}
	return property.Attribute(name)
}

func (p *Properties) set(name string, later property) {
	value := later.value
	if name == "" || value == "" {
		return
	}
	earlier := p.byName[name]
	if earlier != nil && earlier.final {
		if earlier.value != value {
			p.report.Notef(Dropped, name+"="+value, "an earlier value, %q, is final", earlier.value)
		}
		return
	}
	if earlier != nil && earlier.value != value {
		p.report.Notef(Dropped, name+"="+earlier.value, "it is set again later, to %q", value)
	}
	p.byName[name] = &later
}

// Has reports whether a property is set.
func (p *Properties) Has(name string) bool { return p.byName[name] != nil }

// Unread yields, by name, the properties that have a value and were never read, and whether each is from yarn-site.xml.
func (p *Properties) Unread() iter.Seq2[Setting, bool] {
	return func(yield func(Setting, bool) bool) {
		for _, name := range p.sorted {
			property := p.byName[name]
			if s := (Setting{p.report, name, property.value}); !property.read && s.IsSet() && !yield(s, property.inSite) {
				return
			}
		}
	}
}

// WasRead reports whether a property is set and has been read.
func (p *Properties) WasRead(name string) bool { return p.Has(name) && p.byName[name].read }

// Peek returns a property's value as it is written, and does not count it as read.
func (p *Properties) Peek(name string) string { return cmp.Or(p.byName[name], &property{}).value }

// Get reads a property, which need not be set.
func (p *Properties) Get(name string) Setting {
	if !p.Has(name) {
		return Setting{Report: p.report}
	}
	return NewSetting(p.report, name, p.expand(name, name, 0))
}

var variable = regexp.MustCompile(`\$\{[^${}\s]+\}`)

// expand replaces each ${variable} that names another property, on behalf of the property owner.
func (p *Properties) expand(owner, name string, depth int) string {
	const deepest = 20 // As in Hadoop.
	property := p.byName[name]
	property.read = true
	if !strings.Contains(property.value, "${") {
		return property.value
	}
	return variable.ReplaceAllStringFunc(property.value, func(reference string) string {
		inner := reference[2 : len(reference)-1]
		if !p.Has(inner) {
			return reference
		}
		// Each step costs more than its bytes, so that a cycle of tiny values ends soon too.
		p.expansion -= len(p.byName[inner].value) + 256
		if depth == deepest || p.expansion < 0 {
			p.report.Failf(owner, "its ${variables} refer to themselves, or expand too far")
			return ""
		}
		return p.expand(owner, inner, depth+1)
	})
}

// Scope reads the keys of one queue or template. The first prefix that has a key wins.
type Scope struct {
	Properties *Properties
	Prefixes   []string
}

// Get reads a key, which need not be set.
func (s Scope) Get(key string) Setting {
	for _, prefix := range s.Prefixes {
		if s.Properties.Has(prefix + key) {
			return s.Properties.Get(prefix + key)
		}
	}
	return Setting{Report: s.Properties.report}
}

// Between returns, once each, the middles of the keys that start with before and end with after.
func (s Scope) Between(before, after string) []string {
	var middles []string
	for _, prefix := range s.Prefixes {
		first, _ := slices.BinarySearch(s.Properties.sorted, prefix+before)
		for _, name := range s.Properties.sorted[first:] {
			rest, under := strings.CutPrefix(name, prefix+before)
			if !under {
				break
			}
			if middle, ok := strings.CutSuffix(rest, after); ok && middle != "" {
				middles = append(middles, middle)
			}
		}
	}
	slices.Sort(middles)
	return slices.Compact(middles)
}

// Configuration is a file whose top element is <configuration>.
type Configuration struct {
	// Name is the file's base name.
	Name string
	Top  *Element
	// included says that another file includes this one, so that it is read at that place only.
	included bool
}

// propertiesIn lists the <property> elements of a configuration, with those of the other files that it includes.
func (p *Properties) propertiesIn(configuration *Element, others []*Configuration) []*Element {
	var found []*Element
	for _, e := range configuration.Children {
		switch e.Name {
		case "property":
			found = append(found, e)
		case "configuration":
			found = append(found, p.propertiesIn(e, others)...)
		case "include":
			found = append(found, p.include(e, others)...)
		}
		if len(found) > MaxElements {
			p.report.Failf("<xi:include>", "the files hold more than %d properties with those that they include", MaxElements)
			return nil
		}
	}
	return found
}

// include finds an included file among those given, by its base name. Leaving it out is an error,
// as in Hadoop, since it may be the one that closes a queue or switches preemption off.
func (p *Properties) include(e *Element, others []*Configuration) []*Element {
	href := e.Attribute("href")
	name := "<xi:include> of " + href
	i := slices.IndexFunc(others, func(file *Configuration) bool { return file.Name == path.Base(href) })
	switch fallback := e.Last("fallback"); {
	case i >= 0:
		others[i].included = true
		return p.propertiesIn(others[i].Top, slices.Delete(slices.Clone(others), i, i+1))
	case fallback != nil:
		p.report.Notef(Dropped, name, "its fallback is read instead: give that file as another argument")
		return p.propertiesIn(fallback, others)
	}
	p.report.Failf(name, "give a file named %s as another argument", path.Base(href))
	return nil
}
