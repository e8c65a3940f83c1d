package queue

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// rule is a placement rule that can be applied.
type rule struct {
	*v1alpha1.PlacementRule
	// number counts from 1, and takes in the rules that were invalid.
	number   int
	selector labels.Selector
	// literals surround the variables, so there is one more of them.
	literals  []string
	variables []string
}

var variableSyntax = regexp.MustCompile(`\{(user|group|namespace|application|label:[^{}]+)\}`)

// rulesOf leaves out the rules that are invalid.
func rulesOf(written []v1alpha1.PlacementRule, found *faults) []rule {
	var rules []rule
	for i := range written {
		r := rule{PlacementRule: &written[i], number: i + 1}
		if err := r.parse(); err != nil {
			found.invalid("cluster.placementRules", fmt.Errorf("rule %d is passed over: %w", r.number, err))
		} else {
			rules = append(rules, r)
		}
	}
	return rules
}

func (r *rule) parse() (err error) {
	r.selector = labels.Everything()
	if r.Selector != nil {
		if r.selector, err = metav1.LabelSelectorAsSelector(r.Selector); err != nil {
			return err
		}
	}
	if r.Reject == (r.Queue != "") {
		return errors.New("it must set either queue or reject")
	}
	if r.Reject {
		return nil
	}
	r.literals = variableSyntax.Split(r.Queue, -1)
	for _, match := range variableSyntax.FindAllStringSubmatch(r.Queue, -1) {
		r.variables = append(r.variables, match[1])
	}
	sample := strings.Join(r.literals, "x")
	if strings.ContainsAny(sample, "{}") {
		return fmt.Errorf("%q has a variable other than {user}, {group}, {namespace}, {application} and {label:KEY}", r.Queue)
	}
	return ValidatePath(sample)
}

func (r *rule) matches(s *Submission) bool {
	everyone := len(r.Users)+len(r.Groups)+len(r.Namespaces) == 0
	return (s.Queue == "" || r.Override) && (everyone || s.In(&r.Subjects)) && r.selector.Matches(labels.Set(s.Labels))
}

// paths returns where the rule points: once for each of the caller's groups if it has {group}.
func (r *rule) paths(s *Submission) []string {
	groups := []string{""}
	if slices.Contains(r.variables, "group") {
		groups = s.Groups
	}
	var paths []string
	for _, group := range groups {
		path := r.expand(s, group, MaxPathLength)
		if len(path) > MaxPathLength {
			path = r.expand(s, group, (MaxPathLength-len(strings.Join(r.literals, "")))/len(r.variables))
		}
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// expand gives each variable some room, and returns nothing if one has no value.
func (r *rule) expand(s *Submission, group string, room int) string {
	path := r.literals[0]
	for i, variable := range r.variables {
		value := s.valueOf(variable, group)
		if value == "" {
			return ""
		}
		path += Segment(value, room) + r.literals[i+1]
	}
	return path
}

func (s *Submission) valueOf(variable, group string) string {
	switch variable {
	case "user":
		return s.User
	case "group":
		return group
	case "namespace":
		return s.Namespace
	case "application":
		return s.Name
	}
	return s.Labels[strings.TrimPrefix(variable, "label:")]
}
