package model

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// history holds the Applications of the workloads that have finished.
type history struct {
	byWorkload map[facts.AppID][]*application
	// kept has those of each namespace that are not yet surplus, the first to finish first.
	kept  map[string][]*application
	count int
	// quotas has how many Applications each ResourceQuota of a namespace allows, if it bounds them.
	quotas map[string]map[string]int64
}

// Finished workloads take at most one in quotaShare of the Applications that a ResourceQuota allows. The rest are for users.
const quotaShare = 10

const applicationCount corev1.ResourceName = "count/applications.bobbin.dev"

func newHistory() history {
	return history{byWorkload: map[facts.AppID][]*application{}, kept: map[string][]*application{}, quotas: map[string]map[string]int64{}}
}

func compareFinish(a, b *application) int {
	finish := func(a *application) int64 {
		return cmp.Or(a.object.Status.FinishTime, &a.object.CreationTimestamp).Unix()
	}
	return cmp.Or(cmp.Compare(finish(a), finish(b)), cmp.Compare(a.key.Name, b.key.Name))
}

// add does nothing for an application that it has already.
func (h *history) add(a *application) {
	id, namespace := pod.GroupIDOf(a.object), a.key.Namespace
	if slices.Contains(h.byWorkload[id], a) {
		return
	}
	at, _ := slices.BinarySearchFunc(h.kept[namespace], a, compareFinish)
	h.byWorkload[id], h.kept[namespace] = append(h.byWorkload[id], a), slices.Insert(h.kept[namespace], at, a)
	h.count++
}

func (h *history) remove(a *application) {
	removeFrom(h.byWorkload, pod.GroupIDOf(a.object), a)
	if removeFrom(h.kept, a.key.Namespace, a) {
		h.count--
	}
}

func removeFrom[K comparable](lists map[K][]*application, key K, a *application) bool {
	at := slices.Index(lists[key], a)
	if at < 0 {
		return false
	}
	if lists[key] = slices.Delete(lists[key], at, at+1); len(lists[key]) == 0 {
		delete(lists, key)
	}
	return true
}

// killed returns the runs of a workload that Bobbin has killed.
func (h *history) killed(id facts.AppID) (killed []*application) {
	for _, a := range h.byWorkload[id] {
		if lifecycle.KilledByBobbin(&a.object.Status) {
			killed = append(killed, a)
		}
	}
	return killed
}

func (m *Model) setResourceQuota(quota *corev1.ResourceQuota, exists bool) {
	quotas := m.history.quotas
	if allowed, bounds := quota.Spec.Hard[applicationCount]; bounds && exists {
		if quotas[quota.Namespace] == nil {
			quotas[quota.Namespace] = map[string]int64{}
		}
		quotas[quota.Namespace][quota.Name] = allowed.Value()
		m.trimHistory(quota.Namespace)
	} else if delete(quotas[quota.Namespace], quota.Name); len(quotas[quota.Namespace]) == 0 {
		delete(quotas, quota.Namespace)
	}
}

// trimHistory follows a change in one namespace. The bound on all falls on whichever has most, so a busy tenant does not cost others their history.
func (m *Model) trimHistory(changed string) {
	h := &m.history
	for _, allowed := range h.quotas[changed] {
		for int64(len(h.kept[changed])) > max(allowed/quotaShare, 1) {
			m.expireOldest(changed)
		}
	}
	for h.count > m.options.KeepAdopted {
		var most string
		for namespace, kept := range h.kept {
			if len(kept) > len(h.kept[most]) || len(kept) == len(h.kept[most]) && namespace < most {
				most = namespace
			}
		}
		m.expireOldest(most)
	}
}

func (m *Model) expireOldest(namespace string) {
	oldest := m.history.kept[namespace][0]
	removeFrom(m.history.kept, namespace, oldest)
	m.history.count--
	oldest.surplus = true
	m.work.Adopted = append(m.work.Adopted, Key{Application, oldest.key})
}
