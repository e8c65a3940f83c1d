package operator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// A pod that these bounds leave out costs a read when it is bound, or waits for its kube-scheduler's own retry.
const (
	maxFilterRecords = 4096
	maxRefusedNodes  = 64
)

// bindInterval is how often bindings go out under load. A kube-scheduler asks for them one by one, and
// the API server and etcd spend about a tenth less on those that come together.
const bindInterval = 100 * time.Millisecond

// A pod that Filter refused is checked again after a quarter of the time that it has waited, within these bounds.
const (
	firstRecheck   = 500 * time.Millisecond
	slowestRecheck = 5 * time.Second
)

var errRecovering = errors.New("the ledger is being rebuilt")

// filterRecord is a pod as a kube-scheduler last showed it to Filter.
type filterRecord struct {
	pod facts.Pod
	at  time.Time
	// refused holds some of the nodes on offer, if the pod was refused them all.
	refused []string
}

func (o *Operator) filterRecordOf(uid types.UID) *filterRecord {
	item, _ := o.filtered.Get(uid)
	record, _ := item.(*filterRecord)
	return record
}

// Filter implements extender.Scheduler.
func (o *Operator) Filter(_ context.Context, candidate *corev1.Pod, nodes []string) (offered []string, refused map[string]string, err error) {
	if !o.recovered.Load() {
		return nil, nil, errRecovering
	}
	fact := pod.Observe(candidate).Pod
	o.Engine.Read(func(m *model.Model) {
		if offered = m.Scheduler.FilterNodes(fact, nodes); len(offered) == 0 {
			refused = m.Scheduler.Refusals(fact, nodes)
		}
	})
	record := &filterRecord{pod: fact, at: time.Now()}
	if len(offered) == 0 {
		record.refused = slices.Clone(nodes[:min(len(nodes), maxRefusedNodes)])
	}
	o.filtered.Add(fact.UID, record)
	if len(record.refused) > 0 {
		o.wakes.AddAfter(fact.PodRef, firstRecheck)
	}
	return offered, refused, nil
}

// Prioritize implements extender.Scheduler.
func (o *Operator) Prioritize(_ context.Context, candidate *corev1.Pod, nodes []string) (scores []int64, err error) {
	if !o.recovered.Load() {
		return nil, errRecovering
	}
	fact := pod.Observe(candidate).Pod
	o.Engine.Read(func(m *model.Model) { scores = m.Scheduler.Scores(fact, nodes) })
	return scores, nil
}

// Bind implements extender.Scheduler.
func (o *Operator) Bind(ctx context.Context, name types.NamespacedName, uid types.UID, node string) error {
	if !o.recovered.Load() {
		return errRecovering
	}
	// A caller that gives up must not leave it open whether the pod was bound.
	ctx = context.WithoutCancel(ctx)

	ref := facts.PodRef{Namespace: name.Namespace, Name: name.Name, UID: uid}
	fact, err := o.podToBind(ctx, ref)
	if err != nil {
		return err
	}
	if fact.Node != "" && fact.Node == node {
		return nil
	}
	if fact.Node != "" {
		return fmt.Errorf("pod %s is already on node %s", name, fact.Node)
	}
	var wait *reports.Wait
	if o.Engine.Update(func(m *model.Model) { wait = m.Scheduler.Assume(fact, node) }); wait != nil {
		return fmt.Errorf("node %s: %s", node, wait.Message)
	}

	o.Engine.StatusRate.CountLoad()
	if o.Engine.StatusRate.UnderLoad() {
		time.Sleep(time.Until(time.Now().Truncate(bindInterval).Add(bindInterval)))
	}
	err = o.pods.Bind(ctx, ref, node, nil)
	if apierrors.IsConflict(err) {
		// The watch may not yet have shown what an earlier call did.
		if fact, readErr := o.readPod(ctx, ref); readErr == nil && fact.Node == node {
			return nil
		}
	}
	if err == nil {
		return nil
	}
	// If the write may yet land the charge stays, until the watch or the kube-scheduler's next try settles it.
	if apierr.NotStored(err) {
		o.Engine.Update(func(m *model.Model) { m.Scheduler.Forget(uid) })
	}
	return fmt.Errorf("bind pod %s: %w", name, err)
}

// podToBind finds a pod without a read if it can. In a burst the kube-scheduler's watch is often ahead of ours.
func (o *Operator) podToBind(ctx context.Context, ref facts.PodRef) (facts.Pod, error) {
	defer o.filtered.Remove(ref.UID)
	if cached := o.pods.Cached(ref); cached != nil && (cached.Ownership == nil || !cached.Ownership.Ungranted) {
		return cached.Pod, nil
	}
	if record := o.filterRecordOf(ref.UID); record != nil && record.pod.PodRef == ref {
		return record.pod, nil
	}
	return o.readPod(ctx, ref)
}

func (o *Operator) readPod(ctx context.Context, ref facts.PodRef) (facts.Pod, error) {
	stored, err := o.pods.Get(ctx, ref)
	if err != nil {
		return facts.Pod{}, fmt.Errorf("read pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	if stored.UID != ref.UID {
		return facts.Pod{}, fmt.Errorf("pod %s/%s has been replaced by another of that name", ref.Namespace, ref.Name)
	}
	return pod.Observe(stored).Pod, nil
}

// wakePod has a pod that Filter refused tried again, once one of its nodes would take it. A
// kube-scheduler retries when a pod or a node changes, and a hold that ends changes neither, so
// this changes the pod. That is one write for each refusal at most.
func (o *Operator) wakePod(ctx context.Context, ref facts.PodRef) error {
	record := o.filterRecordOf(ref.UID)
	if record == nil || len(record.refused) == 0 {
		return nil
	}
	// A pod that the cache lacks is gone, unless the watch has yet to bring it.
	now := o.pods.Cached(record.pod.PodRef)
	cached := now != nil
	if cached && (now.Node != "" || now.Phase == facts.PodStopped) || (!cached && time.Since(record.at) > apierr.LateWriteWindow) {
		return nil
	}
	var refusals int
	if o.Engine.Read(func(m *model.Model) { refusals = len(m.Scheduler.Refusals(record.pod, record.refused)) }); !cached || refusals == len(record.refused) {
		o.wakes.AddAfter(ref, min(max(time.Since(record.at)/4, firstRecheck), slowestRecheck))
		return nil
	}

	var patch engine.PodPatch
	patch.Metadata.Annotations = map[string]*string{v1alpha1.AnnotationWokenAt: new(time.Now().UTC().Format(time.RFC3339Nano))}
	if _, err := o.pods.Patch(ctx, record.pod.PodRef, patch); apierr.IgnorePodGone(err) != nil {
		return fmt.Errorf("wake pod %s/%s: %w", record.pod.Namespace, record.pod.Name, err)
	}
	return nil
}
