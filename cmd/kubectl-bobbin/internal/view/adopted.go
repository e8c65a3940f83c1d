package view

import (
	"cmp"
	"slices"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Applications returns the declared applications and those that adopted pods
// form: the unfinished first, and within each part the newest first.
func Applications(declared []*Application, pods []*Pod) []*Application {
	groups := map[string][]*Pod{}
	for _, p := range pods {
		if p.Adopted {
			groups[p.Application] = append(groups[p.Application], p)
		}
	}
	all := append(make([]*Application, 0, len(declared)+len(groups)), declared...)
	for _, group := range groups {
		all = append(all, Adopt(group))
	}
	slices.SortFunc(all, func(a, b *Application) int {
		if order := cmp.Or(falseFirst(a.State.Final(), b.State.Final()), b.Created.Compare(a.Created)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return all
}

// Adopt describes the application that some adopted pods form. It sorts them.
func Adopt(pods []*Pod) *Application {
	SortPods(pods)
	first := pods[0]
	a := &Application{
		ID: first.Application, Namespace: first.Namespace, Name: first.ApplicationName, Adopted: true,
		State: v1alpha1.ApplicationAccepted, Created: first.Created, Unanswered: true,
	}
	var asked string
	live := false
	for _, p := range pods {
		a.Queue, asked, a.User = cmp.Or(a.Queue, p.Queue), cmp.Or(asked, p.AskedQueue), cmp.Or(a.User, p.User)
		a.Partition, a.Priority = cmp.Or(a.Partition, p.Partition), cmp.Or(a.Priority, p.Priority)
		a.Waiting = cmp.Or(a.Waiting, p.Waiting)
		a.Unanswered = a.Unanswered && p.Unanswered()
		if p.Created.Before(a.Created) {
			a.Created = p.Created
		}
		if p.Occupies() {
			a.Used = add(a.Used, p.Size)
		}
		if p.State != PodWaiting && p.State != PodStarting {
			a.State = v1alpha1.ApplicationRunning
		}
		if p.Role != v1alpha1.RoleMaster {
			count(&a.Containers, p.State)
		}
		live = live || !p.Ended()
	}
	a.Queue = cmp.Or(a.Queue, asked)
	if !live {
		a.end(pods)
	}
	return a
}

func count(counts *v1alpha1.ContainerCounts, state PodState) {
	switch state {
	case PodWaiting:
		counts.Pending++
	case PodStarting:
		counts.Starting++
	case PodRunning, PodStopping:
		counts.Running++
	case PodSucceeded:
		counts.Succeeded++
	case PodFailed:
		counts.Failed++
	}
}

// end gives the verdict of pods that have all ended. The latest master decides. Without one a
// controller's latest pod does, since it replaces those that fail, and otherwise any failure.
func (a *Application) end(pods []*Pod) {
	latest := func(a, b *Pod) int { return cmp.Or(a.Created.Compare(b.Created), a.Finished.Compare(b.Finished)) }
	deciders := Where(pods, func(p *Pod) bool { return p.Role == v1alpha1.RoleMaster })
	if len(deciders) == 0 {
		deciders = Where(pods, func(p *Pod) bool { return p.State != PodSucceeded && p.Owner == nil })
	}
	if len(deciders) == 0 {
		deciders = pods
	}
	decider := slices.MaxFunc(deciders, latest)
	a.State, a.Finished = v1alpha1.ApplicationSucceeded, decider.Finished
	switch decider.State {
	case PodFailed:
		a.State, a.Ending = v1alpha1.ApplicationFailed, decider.Ending
	case PodDeleted:
		a.State, a.Ending = v1alpha1.ApplicationKilled, &Cause{Reason: string(v1alpha1.ReasonDeleted), Message: "pod " + decider.Name + " was deleted"}
	}
	a.Outcome = a.State
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
