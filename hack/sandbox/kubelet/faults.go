package kubelet

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
)

// UnpullableImage leaves a container waiting with ErrImagePull for good.
const UnpullableImage = "registry.invalid/unpullable"

// RefuseNext fails the next count pods at admission with a reason such as "OutOfcpu".
func (n *Node) RefuseNext(count int, reason string) {
	n.change(func() { n.refusals = slices.Repeat([]string{reason}, count) })
}

// FailContainers makes every container that the node starts exit with code 1 at
// once, until this is switched off. The node stays ready, and what already runs goes on.
func (n *Node) FailContainers(fail bool) {
	n.change(func() { n.failing = fail })
}

// IgnorePods makes the node, which stays ready, leave new pods untouched until
// they are deleted or this is switched off.
func (n *Node) IgnorePods(ignore bool) {
	n.change(func() { n.ignoring = ignore })
}

// HoldStops makes the node confirm no container's end, whatever its cause,
// until this is switched off. Meanwhile the pod looks as it did and keeps its room.
func (n *Node) HoldStops(hold bool) {
	n.change(func() { n.holding = hold })
}

// Silence cuts the node off. Its containers run on, but it hears and reports
// nothing. It is marked and tainted unreachable at once, as the control plane
// would do after 50 seconds.
func (n *Node) Silence(ctx context.Context) error {
	n.posting.Lock()
	defer n.posting.Unlock()
	n.change(func() { n.silent = true })
	now := metav1.Now()
	if err := n.editStatus(ctx, func(status *corev1.NodeStatus) {
		for i := range status.Conditions {
			condition := &status.Conditions[i]
			condition.Status, condition.LastTransitionTime = corev1.ConditionUnknown, now
			condition.Reason, condition.Message = "NodeStatusUnknown", "The node has gone silent."
		}
	}); err != nil {
		return fmt.Errorf("mark node %s unreachable: %w", n.Name, err)
	}
	return n.fleet.setHealthTaints(ctx, n.Name,
		corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule},
		corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute, TimeAdded: &now})
}

// Resume ends a Silence: the node is ready again and catches up.
func (n *Node) Resume(ctx context.Context) error {
	n.posting.Lock()
	defer n.posting.Unlock()
	if err := n.editStatus(ctx, func(status *corev1.NodeStatus) { status.Conditions = healthy() }); err != nil {
		return fmt.Errorf("mark node %s ready: %w", n.Name, err)
	}
	if err := n.fleet.setHealthTaints(ctx, n.Name); err != nil {
		return err
	}
	n.change(func() { n.silent = false })
	return n.renewLease(ctx)
}

// Vanish takes the machine away: its containers die unreported and its Node
// object and ResourceSlice are deleted. Its pods' objects stay as they were.
func (n *Node) Vanish(ctx context.Context) error {
	n.posting.Lock()
	defer n.posting.Unlock()
	n.change(n.powerOff)
	return n.unregister(ctx)
}

// Reregister replaces the Node object with a fresh one, which has a new UID.
// Containers run on; if the node had vanished, it now reports them killed.
func (n *Node) Reregister(ctx context.Context) error {
	n.posting.Lock()
	defer n.posting.Unlock()
	if err := n.unregister(ctx); err != nil {
		return err
	}
	if err := n.register(ctx); err != nil {
		return err
	}
	n.change(func() { n.silent = false })
	return n.renewLease(ctx)
}

func (n *Node) unregister(ctx context.Context) error {
	if err := n.fleet.client.CoreV1().Nodes().Delete(ctx, n.Name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("delete node %s: %w", n.Name, err)
	}
	if err := n.fleet.client.ResourceV1().ResourceSlices().Delete(ctx, n.Name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("withdraw the devices of node %s: %w", n.Name, err)
	}
	return nil
}

// powerOff needs the lock.
func (n *Node) powerOff() {
	n.silent, n.holding = true, false
	for w := range n.workers {
		w.held, w.interrupted = false, w.interrupted || !w.finished
		w.poweredOff = true
		w.kill()
	}
	n.fleet.released.Broadcast()
}

// Exit ends the pod's running containers, sidecars aside, as if they had exited
// with the code by themselves. It first waits until one is running.
func (f *Fleet) Exit(ctx context.Context, pod metav1.Object, code int) error {
	return f.withWorker(ctx, pod, func(w *worker) (done bool) {
		for _, c := range w.containers {
			if c.kind != sidecar && c.exit != nil {
				c.exit <- code
				c.exit, done = nil, true
			}
		}
		return done
	})
}

// Evict stops the pod as a kubelet does under node pressure.
func (f *Fleet) Evict(ctx context.Context, pod metav1.Object) error {
	return f.withWorker(ctx, pod, func(w *worker) bool {
		w.fail(failure{reason: reasonEvicted, message: "The node was told to evict this pod."})
		return true
	})
}

// HoldStop is Node.HoldStops for one pod. Calling confirm ends the hold.
func (f *Fleet) HoldStop(ctx context.Context, pod metav1.Object) (confirm func(), err error) {
	err = f.withWorker(ctx, pod, func(w *worker) bool {
		w.held = true
		confirm = func() { w.node.change(func() { w.held = false }) }
		return true
	})
	return confirm, err
}

// withWorker calls act, under the lock, until a node has the pod and act is done.
func (f *Fleet) withWorker(ctx context.Context, pod metav1.Object, act func(*worker) (done bool)) error {
	name := cache.MetaObjectToName(pod)
	err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(context.Context) (bool, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		w := f.workers[name]
		switch {
		case w == nil || pod.GetUID() != "" && pod.GetUID() != w.pod.UID:
			return false, nil
		case w.finished:
			return false, fmt.Errorf("it has already ended on node %s", w.node.Name)
		default:
			return act(w), nil
		}
	})
	if err != nil {
		return fmt.Errorf("find pod %s running: %w", name, err)
	}
	return nil
}
