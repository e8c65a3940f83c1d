package main

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
)

// census counts the pods that have a node, by cohort. It is the stopwatch for
// every contestant, and watches only metadata to take little CPU from them.
type census struct {
	mu      sync.Mutex
	live    map[string]int
	removed map[string]int
	waiting map[headcount]chan struct{}
}

type headcount struct {
	cohort string
	pods   int
}

func startCensus(ctx context.Context, t *trial) error {
	client, err := metadata.NewForConfig(t.Config)
	if err != nil {
		return err
	}
	informer := metadatainformer.NewFilteredMetadataInformer(client, corev1.SchemeGroupVersion.WithResource("pods"), namespace, 0, nil,
		func(options *metav1.ListOptions) { options.FieldSelector = "spec.nodeName!=" }).Informer()
	t.placed = &census{live: map[string]int{}, removed: map[string]int{}, waiting: map[headcount]chan struct{}{}}
	if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(pod any) { t.placed.count(pod, 1) },
		DeleteFunc: func(pod any) { t.placed.count(pod, -1) },
	}); err != nil {
		return err
	}
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return fmt.Errorf("watch pods: %w", context.Cause(ctx))
	}
	return nil
}

func (c *census) count(pod any, change int) {
	if missed, ok := pod.(cache.DeletedFinalStateUnknown); ok {
		pod = missed.Obj
	}
	cohort := pod.(metav1.Object).GetLabels()[cohortLabel]
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live[cohort] += change
	if change < 0 {
		c.removed[cohort]++
	}
	now := headcount{cohort, c.live[cohort]}
	if reached, awaited := c.waiting[now]; awaited {
		close(reached)
		delete(c.waiting, now)
	}
}

// tally returns how many of the cohort's pods have a node, and how many more had one.
func (c *census) tally(cohort string) (live, removed int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.live[cohort], c.removed[cohort]
}

func (c *census) await(ctx context.Context, cohort string, pods int) error {
	reached := make(chan struct{})
	c.mu.Lock()
	if c.live[cohort] == pods {
		close(reached)
	} else {
		c.waiting[headcount{cohort, pods}] = reached
	}
	c.mu.Unlock()
	select {
	case <-reached:
		return nil
	case <-ctx.Done():
		live, _ := c.tally(cohort)
		return fmt.Errorf("%d pods of cohort %s have a node, not %d: %w", live, cohort, pods, context.Cause(ctx))
	}
}
