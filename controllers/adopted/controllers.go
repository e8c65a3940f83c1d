package adopted

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
)

// controller is an object that creates some of a run's pods.
type controller struct {
	v1alpha1.WorkloadController
	// ref is zero if Bobbin does not read its kind.
	ref framework.Ref
	// owner is the latest version that has been seen, or nil.
	owner *framework.Owner
	gone  bool
	pods  int
	// byName says that its pods do not know its UID, so those of a namesake are taken for its own.
	byName bool
}

// status returns what the object last said of the run, or nil.
func (c *controller) status() *framework.Status {
	if c.owner == nil {
		return nil
	}
	return c.owner.Status
}

func (c *controller) hasOutcome() bool { return c.status() != nil && c.status().Outcome != "" }

// yields reports whether another object stands for the run in its place.
func (c *controller) yields() bool { return c.owner != nil && c.owner.Parent != nil }

// runs reports whether the object says that it has work left.
func (c *controller) runs() bool {
	return c.status() != nil && !c.hasOutcome() && !c.gone && !c.yields()
}

// silent reports whether only its pods show that it has work left.
func (c *controller) silent() bool { return c.status() == nil && !c.gone }

// ending returns how the object has ended, or nil.
func (c *controller) ending() *Ending {
	switch {
	case c.hasOutcome():
		return endingOf(c.Kind+" "+c.Name, c.status())
	case c.gone && !c.yields():
		return &Ending{v1alpha1.ApplicationKilled, v1alpha1.ReasonDeleted, c.Kind + " " + c.Name + " was deleted."}
	}
	return nil
}

// controllers are those of one run. The label bobbin.dev/application can give it any number.
type controllers struct {
	all []*controller
	// forgotten is the gravest ending of those that were dropped to keep the list short.
	forgotten *Ending
}

// ensure returns the controller that a pod or a status names.
func (l *controllers) ensure(namespace string, named v1alpha1.WorkloadController) *controller {
	for _, c := range slices.Backward(l.all) {
		if c.Name == named.Name && c.Kind == named.Kind && (named.UID == "" || c.UID == named.UID) {
			c.byName = c.byName || named.UID == ""
			return c
		}
	}
	if len(l.all) >= v1alpha1.MaxControllers {
		l.all = slices.DeleteFunc(l.all, func(c *controller) bool {
			over := c.pods == 0 && !c.runs()
			if over {
				l.forgotten = gravest(l.forgotten, c.ending())
			}
			return over
		})
	}
	l.all = append(l.all, &controller{WorkloadController: named, ref: framework.RefTo(namespace, named), byName: named.UID == ""})
	return l.all[len(l.all)-1]
}

func (l *controllers) observe(owner *framework.Owner, gone bool) (watch framework.Ref) {
	for _, c := range l.all {
		switch {
		case c.ref != owner.Ref:
		case c.UID != "" && c.UID != owner.UID && (!c.byName || c.pods == 0):
			// The watch may have merged a deletion with the creation of a namesake, or may not have reached this one yet.
			c.gone = c.gone || c.owner != nil
		default:
			adopted := owner.Parent != nil && !c.yields()
			if c.UID, c.owner, c.gone = owner.UID, owner, gone; adopted {
				return l.ensure(owner.Namespace, *owner.Parent).ref
			}
		}
	}
	return framework.Ref{}
}

// list returns as many as a status holds.
func (l *controllers) list() (named []v1alpha1.WorkloadController) {
	for _, c := range l.all[max(0, len(l.all)-v1alpha1.MaxControllers):] {
		named = append(named, c.WorkloadController)
	}
	return named
}

// ending returns the gravest of their endings, or nil if none has one.
func (l *controllers) ending() *Ending {
	worst := l.forgotten
	for _, c := range l.all {
		worst = gravest(worst, c.ending())
	}
	return worst
}

func (l *controllers) some(test func(*controller) bool) bool { return slices.ContainsFunc(l.all, test) }

func endingOf(object string, status *framework.Status) *Ending {
	switch status.Outcome {
	case v1alpha1.ApplicationSucceeded:
		return completed
	case v1alpha1.ApplicationKilled:
		return &Ending{status.Outcome, v1alpha1.ReasonDeleted, object + " was stopped."}
	}
	return &Ending{status.Outcome, v1alpha1.ReasonWorkloadFailed, object + " failed: " + cmp.Or(status.Message, "it gives no reason")}
}
