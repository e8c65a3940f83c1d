package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
)

const notEnforced = "yarn.acl.enable is not true, so the CapacityScheduler does not enforce it"

// acl is one of YARN's access lists. Its zero value admits nobody.
type acl struct {
	everyone      bool
	users, groups []v1alpha1.Name
}

// readACL reads "users groups": two comma-separated lists, split by the first space.
func readACL(s hadoop.Setting) acl {
	if s.Text() == "*" {
		return acl{everyone: true}
	}
	users, groups, _ := strings.Cut(s.Raw, " ")
	result := acl{users: readNames(s, hadoop.SplitList(users)), groups: readNames(s, hadoop.SplitList(groups))}
	result.everyone = strings.TrimSpace(users) == "*" || strings.TrimSpace(groups) == "*"
	if strings.HasSuffix(users, ",") && len(result.groups) > 0 || strings.HasPrefix(s.Raw, "\n") && len(result.groups) > 0 {
		s.Notef(hadoop.Assumed, "as in YARN, every name after the first space is a group")
	}
	// Among other names YARN takes * for a name, where a Queue would take it for everyone.
	result.users = slices.DeleteFunc(result.users, func(name v1alpha1.Name) bool { return name == "*" })
	result.groups = slices.DeleteFunc(result.groups, func(name v1alpha1.Name) bool { return name == "*" })
	return result
}

// readNames checks users or groups that were read from s.
func readNames(s hadoop.Setting, texts []string) []v1alpha1.Name {
	if len(texts) > maxListItems {
		s.Expected(fmt.Sprintf("at most %d names (put the users in a group)", maxListItems))
		return nil
	}
	var names []v1alpha1.Name
	for _, text := range texts {
		if text == "" || len(text) > maxNameLength {
			s.Expected(fmt.Sprintf("names of 1 to %d characters", maxNameLength))
		}
		names = append(names, v1alpha1.Name(text))
	}
	return names
}

func (a acl) union(b acl) acl {
	merge := func(x, y []v1alpha1.Name) []v1alpha1.Name {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(x, y))))
	}
	if a.everyone || b.everyone {
		return acl{everyone: true}
	}
	return acl{users: merge(a.users, b.users), groups: merge(a.groups, b.groups)}
}

// checkAuthorizer refuses a configuration in which a plug-in, such as Ranger's, decided on access.
// Its rules are not in the files, so a queue that it kept closed would be imported open.
func (c *conversion) checkAuthorizer() {
	const property = "yarn.authorization-provider"
	if s := c.properties.Get(property); c.enforcesAccess && s.IsSet() && s.ClassName() != "ConfiguredYarnAuthorizer" {
		c.Failf(property, "%s decides who may use a queue, by rules that are not in these files: write them as access lists, and unset this with -D %s=", s.ClassName(), property)
	}
}

// readAccess gives q the lists of its parent and its own together, since in YARN any ancestor's
// list grants access. A root that states none admits everyone.
func (c *conversion) readAccess(q *queue, submit, administer hadoop.Setting) {
	if q.parent == nil {
		q.submit, q.administer = acl{everyone: submit.Name == ""}, acl{everyone: administer.Name == ""}
	}
	if !c.enforcesAccess {
		q.submit, q.administer = acl{everyone: true}, acl{everyone: true}
		for _, s := range []hadoop.Setting{submit, administer} {
			if !readACL(s).everyone {
				s.Notef(hadoop.Dropped, "%s", notEnforced)
			}
		}
		return
	}
	const open = "it restricts nobody in YARN, where %s"
	if q.administer.everyone && !readACL(administer).everyone {
		administer.Notef(hadoop.Dropped, open, "an ancestor's list lets everyone administer")
	}
	q.administer = q.administer.union(readACL(administer))
	switch {
	case readACL(submit).everyone:
	case q.submit.everyone:
		submit.Notef(hadoop.Dropped, open, "an ancestor's list lets everyone submit")
	case q.administer.everyone:
		submit.Notef(hadoop.Dropped, open, "everyone may administer the queue, and so submit to it")
	}
	q.submit = q.submit.union(readACL(submit))
}

// access is the rule for a leaf with q's lists. Only leaves get one: a rule on a parent would
// shut out those whom a queue below it admits.
func (c *conversion) access(q *queue) *v1alpha1.Access {
	if q.administer.everyone {
		return nil
	}
	subjects := func(a acl) *v1alpha1.Subjects {
		if len(a.users) > maxListItems || len(a.groups) > maxListItems {
			c.Failf(q.yarnPath, "its access list and its ancestors' name more than %d users or groups: put the users in a group", maxListItems)
		}
		return &v1alpha1.Subjects{Users: a.users, Groups: a.groups}
	}
	access := &v1alpha1.Access{Administer: subjects(q.administer)}
	if !q.submit.everyone {
		access.Submit = subjects(q.submit)
	}
	return access
}
