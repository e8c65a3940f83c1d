package queue

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Submission is an application in search of a queue.
type Submission struct {
	Caller
	Name   string
	Labels map[string]string
	// Queue is the queue that it names, and may be empty.
	Queue string
}

// Refusal says why an application does not enter a queue.
type Refusal struct {
	Reason  v1alpha1.Reason
	Message string
}

func refuse(reason v1alpha1.Reason, format string, args ...any) *Refusal {
	return &Refusal{reason, fmt.Sprintf(format, args...)}
}

// Place returns the leaf that an application enters. It is Route followed by Admit.
func (t *Tree) Place(s Submission) (*Queue, *Refusal) {
	path, refusal := t.Route(s)
	if refusal != nil {
		return nil, refusal
	}
	return t.Admit(path, s.Caller)
}

// Route applies the placement rules. The path that it returns need not exist or admit the caller.
func (t *Tree) Route(s Submission) (path string, refusal *Refusal) {
	for i := range t.rules {
		r := &t.rules[i]
		if !r.matches(&s) {
			continue
		}
		if r.Reject {
			return "", refuse(v1alpha1.ReasonPlacementRejected, "placement rule %d of queue root rejects the application", r.number)
		}
		if path := t.firstLeaf(r.paths(&s)); path != "" {
			return path, nil
		}
	}
	return cmp.Or(s.Queue, v1alpha1.DefaultQueue), nil
}

// firstLeaf takes a declared leaf before one from a template, whether or not that has
// been made yet, so that the answer does not depend on who else is running.
func (t *Tree) firstLeaf(paths []string) string {
	var fromTemplate string
	for _, path := range paths {
		switch q := t.Nearest(path); {
		case q.Name != path || q.gone != nil || !q.IsLeaf():
		case q.Origin != OnDemand:
			return path
		case fromTemplate == "":
			fromTemplate = path
		}
	}
	return fromTemplate
}

// Admit returns the named leaf if it accepts an application from the caller. If its
// Index is -1 the leaf has yet to be made, by building a tree with it in Source.OnDemand.
func (t *Tree) Admit(path string, caller Caller) (*Queue, *Refusal) {
	if err := ValidatePath(path); err != nil {
		return nil, refuse(v1alpha1.ReasonQueueNotFound, "there is no such queue: %v", err)
	}
	q := t.Nearest(path)
	switch {
	case q.Name != path || q.Origin == Missing:
		return nil, refuse(v1alpha1.ReasonQueueNotFound, "queue %s does not exist", path)
	case q.Origin == Retained:
		return nil, refuse(v1alpha1.ReasonQueueNotFound, "queue %s was deleted, and is draining", path)
	case q.gone != nil:
		return nil, refuse(v1alpha1.ReasonQueueNotFound, "queue %s is below %s, which is not declared", path, q.gone.Name)
	case !q.IsLeaf():
		return nil, refuse(v1alpha1.ReasonQueueNotLeaf, "queue %s is a parent, and applications run only in leaves", path)
	}
	if denier := q.DeniedBy(caller); denier != nil {
		return nil, refuse(v1alpha1.ReasonAccessDenied, "queue %s does not admit user %.253q from namespace %s", denier.Name, caller.User, caller.Namespace)
	}
	if q.Stopped {
		for q.Parent != nil && q.Parent.Stopped {
			q = q.Parent
		}
		return nil, refuse(v1alpha1.ReasonQueueStopped, "queue %s is stopped", q.Name)
	}
	if q.Index < 0 && q.Parent.onDemand >= MaxOnDemand {
		return nil, refuse(v1alpha1.ReasonQueueNotFound, "queue %s cannot be made until one of the %d leaves that %s has made is idle", path, MaxOnDemand, q.Parent.Name)
	}
	return q, nil
}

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
