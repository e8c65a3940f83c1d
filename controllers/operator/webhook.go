package operator

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

// A resize can arrive before the watch has shown its pod, or during recovery. It waits for that within the webhook's timeout.
const (
	resizeTimeout      = 5 * time.Second
	resizePollInterval = 20 * time.Millisecond
)

// AdmitResize implements webhook.Scheduler.
func (o *Operator) AdmitResize(ctx context.Context, resized *corev1.Pod, dryRun bool) (refusal string, err error) {
	size := pod.Observe(resized).Size
	_ = wait.PollUntilContextTimeout(ctx, resizePollInterval, resizeTimeout, true, func(context.Context) (bool, error) { // err says why it ended.
		if !o.recovered.Load() {
			err = errRecovering
			return false, nil
		}
		o.Engine.Update(func(m *model.Model) {
			if refusal, err = m.Scheduler.CheckResize(resized.UID, size); refusal == "" && err == nil && !dryRun {
				m.Scheduler.ReserveResize(resized.UID, size, time.Now().Add(apierr.LateWriteWindow))
			}
		})
		return err == nil, nil
	})
	if err != nil {
		return "", fmt.Errorf("check the resize of pod %s: %w", resized.Name, err)
	}
	return refusal, nil
}

// groupPartitions remembers the partition that the live pods of each adopted group are labelled with.
// It handles the pod cache's events on every replica, since a standby serves the webhook too.
type groupPartitions struct {
	mu     sync.Mutex
	groups map[facts.AppID]groupPartition
}

type groupPartition struct {
	name string
	pods int
}

// PartitionOf implements webhook.Scheduler.
func (o *Operator) PartitionOf(group facts.AppID) string {
	o.partitions.mu.Lock()
	defer o.partitions.mu.Unlock()
	return o.partitions.groups[group].name
}

func (g *groupPartitions) OnAdd(object any, _ bool) { g.count(object, 1) }

func (g *groupPartitions) OnDelete(object any) { g.count(lastState(object), -1) }

func (g *groupPartitions) OnUpdate(before, after any) {
	g.count(after, 1)
	g.count(before, -1)
}

func (g *groupPartitions) count(object any, pods int) {
	seen := object.(*pod.Observation)
	if seen.Adoption == nil || seen.Phase == facts.PodStopped || seen.Adoption.Labels[v1alpha1.LabelPartition] == "" {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	group := g.groups[seen.Adoption.ID]
	if group.pods == 0 {
		group.name = seen.Adoption.Labels[v1alpha1.LabelPartition]
	}
	group.pods += pods
	if g.groups[seen.Adoption.ID] = group; group.pods == 0 {
		delete(g.groups, seen.Adoption.ID)
	}
}
