package chaos

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// seen is something with the time that it was noticed, which is never before it happened.
type seen[T any] struct {
	at time.Time
	it T
}

// write is one of the operator's writes.
type write struct {
	proxy.Delivery
	// deposed says that it landed after its sender had been replaced.
	deposed bool
}

// evidence is all that the checker knows of a run, beside the nodes' journal.
type evidence struct {
	events []seen[invariants.Event]
	// applications and allocations hold the latest resource version of each that is among the events.
	applications, allocations map[types.UID]string
	writes                    []seen[write]
	// doomed holds the applications that were killed or deleted, and the namespaces that were deleted.
	doomed   sets.Set[string]
	notes    []seen[string]
	replicas []*replica
}

// recorder gathers evidence.
type recorder struct {
	mu           sync.Mutex
	gathered     evidence
	deposed      sets.Set[*replica]
	stopWatching context.CancelFunc
}

func newRecorder() *recorder {
	return &recorder{deposed: sets.New[*replica](), stopWatching: func() {}, gathered: evidence{
		applications: map[types.UID]string{},
		allocations:  map[types.UID]string{},
		doomed:       sets.New[string](),
	}}
}

func (r *recorder) record(add func(*evidence)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	add(&r.gathered)
}

// evidence returns what has been gathered so far. Its lists only grow, so they can be shared.
func (r *recorder) evidence() (e evidence) {
	r.record(func(gathered *evidence) {
		e = *gathered
		e.applications, e.allocations, e.doomed = maps.Clone(e.applications), maps.Clone(e.allocations), e.doomed.Clone()
	})
	return e
}

// watch starts the recorder's own watches afresh, and waits until they have caught up.
func (r *recorder) watch(ctx context.Context, as sandbox.Identity) error {
	r.stopWatching()
	ctx, r.stopWatching = context.WithCancel(ctx)
	api, err := as.NewClient()
	if err != nil {
		return err
	}
	informers, err := cache.New(as.Config, cache.Options{Scheme: api.Scheme(), DefaultTransform: cache.TransformStripManagedFields()})
	if err != nil {
		return err
	}
	for _, kind := range []client.Object{&v1alpha1.Application{}, &v1alpha1.ContainerAllocation{}, &corev1.PersistentVolumeClaim{}, &corev1.PersistentVolume{}} {
		informer, err := informers.GetInformer(ctx, kind)
		if err != nil {
			return err
		}
		if _, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { r.saw(object, false) },
			UpdateFunc: func(_, object any) { r.saw(object, false) },
			DeleteFunc: func(object any) { r.saw(object, true) },
		}); err != nil {
			return err
		}
	}
	go informers.Start(ctx) //nolint:errcheck // It fails only if started twice.
	if !informers.WaitForCacheSync(ctx) {
		return errors.New("the recorder's watches did not start")
	}
	return nil
}

func (r *recorder) saw(object any, gone bool) {
	r.record(func(e *evidence) {
		switch object := object.(type) {
		case *v1alpha1.Application:
			if isNewer(e.applications, object) {
				e.add(time.Now(), invariants.ApplicationStored{Application: object, Gone: gone})
			}
		case *v1alpha1.ContainerAllocation:
			if isNewer(e.allocations, object) {
				e.add(time.Now(), invariants.AllocationStored{Allocation: object, Gone: gone})
			}
		case *corev1.PersistentVolumeClaim:
			e.add(time.Now(), invariants.VolumeClaimStored{Claim: object})
		case *corev1.PersistentVolume:
			e.add(time.Now(), invariants.VolumeStored{Volume: object})
		}
	})
}

// isNewer reports whether an object is newer than the latest version, and makes it the latest if so.
func isNewer(latest map[types.UID]string, object client.Object) bool {
	if version, known := latest[object.GetUID()]; known {
		if order, _ := resourceversion.CompareResourceVersion(object.GetResourceVersion(), version); order <= 0 {
			return false
		}
	}
	latest[object.GetUID()] = object.GetResourceVersion()
	return true
}

func (e *evidence) add(at time.Time, event invariants.Event) {
	e.events = append(e.events, seen[invariants.Event]{at, event})
}

func (r *recorder) happened(at time.Time, event invariants.Event) {
	r.record(func(e *evidence) { e.add(at, event) })
}

func (r *recorder) delivered(sender *replica, d proxy.Delivery) {
	r.record(func(e *evidence) {
		e.writes = append(e.writes, seen[write]{time.Now(), write{d, r.deposed.Has(sender)}})
	})
}

func (r *recorder) started(next *replica) {
	r.record(func(e *evidence) { e.replicas = append(e.replicas, next) })
	r.note("a new operator has recovered")
}

func (r *recorder) depose(old *replica) { r.record(func(*evidence) { r.deposed.Insert(old) }) }

func (r *recorder) doom(name string) {
	r.record(func(e *evidence) { e.doomed.Insert(name) })
	r.happened(time.Now(), invariants.EndedByUser{Name: name})
}

func (r *recorder) note(format string, args ...any) {
	r.record(func(e *evidence) { e.notes = append(e.notes, seen[string]{time.Now(), fmt.Sprintf(format, args...)}) })
}

// timeline tells the whole run, one event a line.
func (r *recorder) timeline(journal []kubelet.Entry) string {
	var lines []string
	add := func(at time.Time, format string, args ...any) {
		lines = append(lines, at.Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
	}
	e := r.evidence()
	for _, note := range e.notes {
		add(note.at, "fault  %s", note.it)
	}
	for _, w := range e.writes {
		add(w.at, "write  %s: %d, deposed %t", w.it, w.it.Code, w.it.deposed)
	}
	for _, j := range journal {
		add(j.Time, "node   %s %s %s on %s: code %d, interrupted %t %s",
			j.Event, j.Pod.Name, j.Pod.Annotations[v1alpha1.AnnotationContainer], j.Node, j.ExitCode, j.Interrupted, j.Reason)
	}
	for _, event := range e.events {
		switch stored := event.it.(type) {
		case invariants.ApplicationStored:
			s := &stored.Application.Status
			add(event.at, "status %s: %s %s, attempt %d, clean-up %+v, %s %s", stored.Application.Name, s.State, s.Outcome, s.Attempt, s.Cleanup, s.Reason, s.Message)
		case invariants.AllocationStored:
			s := &stored.Allocation.Status
			add(event.at, "status %s: %+v %+v %v", stored.Allocation.Name, s.ContainerCounts, s.Indexes, s.Retries)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
