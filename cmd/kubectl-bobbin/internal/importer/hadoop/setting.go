package hadoop

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Setting is one value of either file, with the name that errors and notes call it by.
// A value that cannot be read is reported, and reads as unset.
type Setting struct {
	Report *Report
	// Name is empty if the setting is absent.
	Name string
	Raw  string
}

// placeholder matches what template engines leave behind: ${x}, {{ x }}, {% x %} and elements.
var placeholder = regexp.MustCompile(`\$\{|\{\{|\{%|^\s*<`)

// NewSetting returns a setting, or reports it and returns an absent one if it is part of an unrendered template.
func NewSetting(report *Report, name, raw string) Setting {
	if placeholder.MatchString(raw) {
		report.Failf(name, "the value %q is part of an unrendered template: import the rendered file, as the ResourceManager reads it", strings.TrimSpace(raw))
		return Setting{Report: report}
	}
	return Setting{Report: report, Name: name, Raw: raw}
}

// Text returns the value without blanks around it.
func (s Setting) Text() string { return strings.TrimSpace(s.Raw) }

// IsSet reports whether there is a value.
func (s Setting) IsSet() bool { return s.Text() != "" }

// ClassName returns the name of a Java class without its package.
func (s Setting) ClassName() string { return s.Text()[strings.LastIndex(s.Text(), ".")+1:] }

// Or returns the fallback if s is unset.
func (s Setting) Or(fallback Setting) Setting {
	if s.IsSet() {
		return s
	}
	return fallback
}

// Notef says what became of the setting, unless it is absent.
func (s Setting) Notef(fate Fate, format string, args ...any) {
	if s.Name != "" {
		s.Report.Notef(fate, s.Name+"="+s.Text(), format, args...)
	}
}

// Expected reports the value as unreadable.
func (s Setting) Expected(what string) {
	s.Report.Failf(s.Name, "expected %s, found %q", what, s.Text())
}

// List splits at commas, without blanks or empty items.
func (s Setting) List() []string { return SplitList(s.Raw) }

// SplitList splits as List does.
func SplitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Bool reads true or false.
func (s Setting) Bool(fallback bool) bool {
	switch strings.ToLower(s.Text()) {
	case "true":
		return true
	case "false":
		return false
	case "":
	default:
		s.Expected("true or false")
	}
	return fallback
}

// Number reads a number from low to high.
func (s Setting) Number(low, high float64) (float64, bool) {
	if !s.IsSet() {
		return 0, false
	}
	value, ok := ParseNumber(s.Text(), low, high)
	if !ok {
		s.Expected("a number from " + Decimal(low) + " to " + Decimal(high))
	}
	return value, ok
}

// NumberOr is Number for a setting that has a default.
func (s Setting) NumberOr(fallback, low, high float64) float64 {
	if value, ok := s.Number(low, high); ok {
		return value
	}
	return fallback
}

// ParseNumber takes what Java's parseFloat does, such as 1.0f.
func ParseNumber(text string, low, high float64) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimRight(strings.TrimSpace(text), "fFdD"), 64)
	if err != nil || !(value >= low && value <= high) {
		return 0, false
	}
	return value + 0, true // Adding zero turns -0 into 0.
}

// Integer reads a whole number.
func (s Setting) Integer() (int64, bool) {
	if !s.IsSet() {
		return 0, false
	}
	value, err := strconv.ParseInt(s.Text(), 10, 64)
	if err != nil {
		s.Expected("a whole number")
	}
	return value, err == nil
}

// Limit reads a limit that YARN writes as negative, or huge, where there is none.
func (s Setting) Limit(most int64) *int32 {
	value, ok := s.Integer()
	if !ok || value < 0 || value > most {
		return nil
	}
	return new(int32(value))
}

// Decimal writes a number with at most six decimal places.
func Decimal(value float64) string {
	return strconv.FormatFloat(math.Round(value*1e6)/1e6, 'f', -1, 64)
}

// Fate says what became of a setting.
type Fate string

// The fates, in the order in which they are printed.
const (
	// Dropped settings reach no Queue.
	Dropped Fate = "Dropped"
	// Changed settings reach a Queue, with a difference.
	Changed Fate = "Changed"
	// Assumed settings were not in the files.
	Assumed Fate = "Assumed"
)

// Note tells of a setting that did not carry over as it was.
type Note struct {
	Fate    Fate
	Setting string
	Reason  string
}

// maxErrors bounds the errors that one run lists.
const maxErrors = 20

// Report gathers notes and errors, so that one run names every mistake in a file.
type Report struct {
	Notes  []Note
	errors []error
	seen   map[Note]bool
}

// Notef says what became of a setting.
func (r *Report) Notef(fate Fate, setting, format string, args ...any) {
	if note := (Note{fate, printable(setting), printable(fmt.Sprintf(format, args...))}); r.isNew(note) {
		r.Notes = append(r.Notes, note)
	}
}

// Failf records why a setting cannot be converted.
func (r *Report) Failf(setting, format string, args ...any) {
	note := Note{Setting: printable(setting), Reason: printable(fmt.Sprintf(format, args...))}
	if len(r.errors) < maxErrors && r.isNew(note) {
		r.errors = append(r.errors, errors.New(note.Setting+": "+note.Reason))
	}
}

// isNew keeps a default that many queues read from being reported for each.
func (r *Report) isNew(note Note) bool {
	if r.seen[note] {
		return false
	}
	if r.seen == nil {
		r.seen = map[Note]bool{}
	}
	r.seen[note] = true
	return true
}

// Failed reports whether there are errors.
func (r *Report) Failed() bool { return len(r.errors) > 0 }

// Err returns the errors so far, joined.
func (r *Report) Err() error { return errors.Join(r.errors...) }

// printable keeps text from a file to one line of reasonable length that cannot steer a terminal.
func printable(text string) string {
	const longest = 400
	var out strings.Builder
	for at, r := range text {
		switch {
		case at > longest:
			return out.String() + "..."
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
