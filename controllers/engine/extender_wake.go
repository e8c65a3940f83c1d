package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// A kube-scheduler sets aside a pod that has no node, and tries it again when a pod or a node
// changes. A hold that ends changes neither, so Bobbin changes the pod. Past these bounds a pod
// waits for such a change, or for the scheduler's own retry after five minutes.
const (
	maxParkedPods  = 4096
	maxParkedNodes = 64

	firstRecheck   = 500 * time.Millisecond
	slowestRecheck = 5 * time.Second
)

// parking is a pod that the extender refused every node that a kube-scheduler had found for it.
type parking struct {
	pod   scheduler.Pod
	nodes []string
	since time.Time
}

func (e *Engine) park(fact scheduler.Pod, nodes []string) {
	e.parked.Add(fact.UID, &parking{pod: fact, nodes: slices.Clone(nodes[:min(len(nodes), maxParkedNodes)]), since: time.Now()})
	e.lanes.wakes.AddAfter(fact.UID, firstRecheck)
}

// wakePod has a parked pod tried again once one of its nodes would take it. That is one write for each refusal at most.
func (e *Engine) wakePod(ctx context.Context, uid types.UID) error {
	item, parked := e.parked.Get(uid)
	if !parked {
		return nil
	}
	p := item.(*parking)
	if now, exists := e.cachedPod(p.pod.PodRef); !exists || now.Node != "" || now.Phase == scheduler.Stopped {
		e.parked.Remove(uid)
		return nil
	}
	var refusals int
	if e.read(func(m *model.Model) { refusals = len(m.Ledger.Fits(p.pod, p.nodes)) }); refusals == len(p.nodes) {
		e.lanes.wakes.AddAfter(uid, min(max(time.Since(p.since)/4, firstRecheck), slowestRecheck))
		return nil
	}

	var patch podPatch
	patch.Metadata.Annotations = map[string]*string{v1alpha1.AnnotationWokenAt: new(time.Now().UTC().Format(time.RFC3339Nano))}
	if err := ignoreGone(e.patchPod(ctx, p.pod.PodRef, patch)); err != nil {
		return fmt.Errorf("wake pod %s/%s: %w", p.pod.Namespace, p.pod.Name, err)
	}
	return nil
}
