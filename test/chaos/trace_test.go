package chaos

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// trace merges the recorder's events, the operator's writes and the nodes' journal, in order of time.
func (r *rig) trace() []seen[invariants.Event] {
	// The journal is read last, so that it holds the cause of every status that was seen.
	e := r.evidence()
	trace := slices.Clone(e.events)
	add := func(at time.Time, event invariants.Event) { trace = append(trace, seen[invariants.Event]{at, event}) }
	for name, sort := range nodes {
		if sort != steady {
			add(time.Time{}, invariants.NodeDisturbed{Node: name})
		}
	}
	for _, event := range nodesStored() {
		add(time.Time{}, event)
	}
	for _, w := range e.writes {
		switch {
		case w.it.Is("create", "pods"):
			add(w.at, invariants.PodCreated{Pod: w.it.Pod})
			add(w.at, invariants.Granted{Pod: w.it.Pod, Node: w.it.Pod.Spec.NodeName})
		case w.it.Is("delete", "pods"):
			add(w.at, invariants.PodDeleted{Name: types.NamespacedName{Namespace: w.it.Namespace, Name: w.it.Name}, Forced: forced(w.it.Body)})
		}
	}
	late := placedLate(e.writes)
	for _, entry := range r.Nodes.Journal() {
		if late.Has(entry.Pod.Name) {
			add(time.Time{}, invariants.LateWrite{Object: entry.Pod.UID})
		}
		switch {
		case entry.Event == kubelet.Started:
			add(entry.Time, invariants.Started{Pod: entry.Pod})
		case entry.Event == kubelet.Stopped:
			add(entry.Time, invariants.Exited{Pod: entry.Pod, Code: int32(entry.ExitCode), Disrupted: entry.Interrupted})
		case strings.HasPrefix(entry.Reason, "OutOf"):
			add(entry.Time, invariants.OutOfRoom{Pod: entry.Pod})
		}
	}
	slices.SortStableFunc(trace, func(a, b seen[invariants.Event]) int { return a.at.Compare(b.at) })
	return trace
}

func forced(deleteOptions []byte) bool {
	var options metav1.DeleteOptions
	_, _, err := scheme.Codecs.UniversalDeserializer().Decode(deleteOptions, nil, &options)
	return err != nil || options.GracePeriodSeconds != nil || options.Preconditions == nil || options.Preconditions.UID == nil
}

// placedLate names the pods that no scheduler could have counted in advance: those that a deposed
// leader placed, and those whose create was given up on, and landed after its repetition had come and gone.
func placedLate(writes []seen[write]) sets.Set[string] {
	late, created := sets.New[string](), sets.New[string]()
	for _, w := range writes {
		w, creates := w.it, w.it.Is("create", "pods")
		if !w.Stored() {
			continue
		}
		if w.deposed && (creates || w.Is("create", "pods/binding") || w.Is("patch", "pods")) || w.Late && creates && created.Has(w.Name) {
			late.Insert(w.Name)
		}
		if creates {
			created.Insert(w.Name)
		}
	}
	return late
}

func (r *rig) snapshot() invariants.Snapshot {
	var (
		stored       v1alpha1.QueueList
		applications v1alpha1.ApplicationList
		allocations  v1alpha1.ContainerAllocationList
		pods         corev1.PodList
		namespaces   corev1.NamespaceList
	)
	now := time.Now()
	for _, list := range []client.ObjectList{&stored, &applications, &allocations, &pods, &namespaces} {
		r.Must(r.Client.List(r.Ctx, list))
	}
	// A declared queue that has vanished reports nothing, which the checker must get to see.
	for name := range queues {
		if !slices.ContainsFunc(stored.Items, func(q v1alpha1.Queue) bool { return q.Name == name }) {
			stored.Items = append(stored.Items, v1alpha1.Queue{ObjectMeta: metav1.ObjectMeta{Name: name}})
		}
	}
	return invariants.Snapshot{
		Time: now, Queues: pointers(stored.Items), Applications: pointers(applications.Items),
		Allocations: pointers(allocations.Items), Pods: pointers(pods.Items), Namespaces: pointers(namespaces.Items),
	}
}

func pointers[T any](items []T) []*T {
	all := make([]*T, len(items))
	for i := range items {
		all[i] = &items[i]
	}
	return all
}

// findings are what the checker makes of the run so far.
type findings struct {
	*invariants.Checker
	snapshot invariants.Snapshot
	// history holds the violations in the trace, which stay. rest holds those in the snapshot, which may yet pass.
	history, rest []invariants.Violation
}

func (f *findings) all() []invariants.Violation { return slices.Concat(f.history, f.rest) }

// check holds the whole run to the invariants, as if the cluster were at rest.
func (r *rig) check() *findings {
	f := &findings{snapshot: r.snapshot()}
	found := &f.history
	f.Checker = invariants.New(invariants.Config{
		NodeCPUs: nodeCPUs, QueueCPUs: cpuLimits, Staleness: 5 * time.Second, Lag: time.Minute,
		Report: func(v invariants.Violation) {
			if !slices.Contains(*found, v) {
				*found = append(*found, v)
			}
		},
	})
	for _, event := range r.trace() {
		f.Observe(event.at, event.it)
	}
	f.Flush()
	found = &f.rest
	f.CheckAtRest(f.snapshot)
	return f
}

// coverage counts the things that the workload is there to cause.
func (r *rig) coverage() map[string]int {
	counts := map[string]int{"masters": 0, "clean-ups": 0, "gang members": 0, "adopted pods": 0, "delegated pods": 0, "foreign pods": 0, "preemptions": 0,
		"pods with volumes": 0, "pods with devices": 0, "pods with affinity": 0}
	for _, entry := range r.Nodes.Journal() {
		p, role := entry.Pod, v1alpha1.Role(entry.Pod.Labels[v1alpha1.LabelRole])
		for what, is := range map[string]bool{
			"masters": role == v1alpha1.RoleMaster, "clean-ups": role == v1alpha1.RoleCleanup, "gang members": p.Spec.Subdomain != "",
			"adopted pods": strings.HasPrefix(p.Name, adoptedStem), "delegated pods": p.Spec.SchedulerName == v1alpha1.DelegateSchedulerName,
			"foreign pods": p.Labels[v1alpha1.LabelApplication] == "", "pods with devices": len(p.Spec.ResourceClaims) > 0,
			"pods with volumes":  slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil }),
			"pods with affinity": p.Spec.Affinity != nil && (p.Spec.Affinity.PodAffinity != nil || p.Spec.Affinity.PodAntiAffinity != nil),
		} {
			if is && entry.Event == kubelet.Started {
				counts[what]++
			}
		}
	}
	for _, w := range r.evidence().writes {
		if w.it.Is("patch", "pods/status") && w.it.Stored() && strings.Contains(string(w.it.Body), string(corev1.DisruptionTarget)) {
			counts["preemptions"]++
		}
	}
	return counts
}
