package queue

import (
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Caller is who submits or administers an application, and the namespace that it is in.
type Caller struct {
	User      string
	Groups    []string
	Namespace string
}

// In reports whether the caller is in any list of the subjects, which may be nil.
func (c Caller) In(subjects *v1alpha1.Subjects) bool {
	return subjects != nil &&
		(lists(subjects.Users, c.User) || lists(subjects.Groups, c.Groups...) || lists(subjects.Namespaces, c.Namespace))
}

func lists(list []v1alpha1.Name, names ...string) bool {
	return slices.ContainsFunc(list, func(n v1alpha1.Name) bool { return n == "*" || slices.Contains(names, string(n)) })
}

// Trusts reports whether the caller may submit on behalf of another user.
func (c *Cluster) Trusts(caller Caller) bool { return caller.In(c.trusted) }

// DeniedBy returns the queue whose rule keeps the caller from submitting to q, or nil. Every rule
// from root down must admit the caller, as far as the first queue that the caller administers.
func (q *Queue) DeniedBy(caller Caller) *Queue {
	var denier *Queue
	for ; q != nil; q = q.Parent {
		if caller.In(q.access.Administer) {
			denier = nil
		} else if q.access.Submit != nil && !caller.In(q.access.Submit) {
			denier = q
		}
	}
	return denier
}

// AdministeredBy reports whether the queue or an ancestor names the caller as an administrator.
func (q *Queue) AdministeredBy(caller Caller) bool {
	return q != nil && (caller.In(q.access.Administer) || q.Parent.AdministeredBy(caller))
}

// HasAdministrators reports whether the queue or an ancestor states who administers it.
func (q *Queue) HasAdministrators() bool {
	return q != nil && (q.access.Administer != nil || q.Parent.HasAdministrators())
}
