package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type drainCommand struct {
	*plugin
	cordon  bool
	timeout time.Duration
}

func (p *plugin) drain() *cobra.Command {
	o := &drainCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "drain NODE...",
		Short: "Cordon nodes, and wait until they are safe to remove",
		Long: "Cordon nodes, and wait until Bobbin has no container on them, none on its way, and no room kept for clean-up.\n" +
			"Nothing is evicted: running work finishes. After a timeout the nodes stay cordoned, and kubectl drain can evict the rest.",
		Example:           "  kubectl bobbin drain node-7 --timeout 1h && kubectl drain node-7 --ignore-daemonsets",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: p.completer(coreNames("Node")),
		RunE:              p.connected(o.execute),
	}
	cmd.Flags().BoolVar(&o.cordon, "cordon", true, "Cordon the nodes; with false, only wait for a drain that something else began")
	cmd.Flags().DurationVar(&o.timeout, "timeout", 0, "How long to wait; 0 is for ever")
	return cmd
}

func (o *drainCommand) execute(ctx context.Context, c *cluster.Client, names []string) error {
	nodes := make([]*corev1.Node, len(names))
	for i, name := range names {
		nodes[i] = &corev1.Node{}
		if err := c.Get(ctx, client.ObjectKey{Name: name}, nodes[i]); err != nil {
			return err
		}
	}
	for _, node := range nodes {
		if !o.cordon || node.Spec.Unschedulable {
			continue
		}
		patch := client.MergeFrom(node.DeepCopy())
		node.Spec.Unschedulable = true
		if err := c.Patch(ctx, node, patch); err != nil {
			return fmt.Errorf("cordon node %s: %w", node.Name, err)
		}
		o.notef("node %s cordoned", node.Name)
	}
	o.warnIfDown(ctx, c)
	ctx, cancel := within(ctx, o.timeout)
	defer cancel()
	for _, node := range nodes {
		if err := o.await(ctx, c, node); err != nil {
			return err
		}
	}
	return nil
}

func (o *drainCommand) await(ctx context.Context, c *cluster.Client, node *corev1.Node) error {
	said := "the operator has not answered"
	err := c.FollowNode(ctx, node, func(now *corev1.Node) (bool, error) {
		n := view.NodeOf(now)
		switch {
		case o.cordon && !now.Spec.Unschedulable:
			return false, errors.New("someone uncordoned it")
		case n.State == view.NodeDrained:
			return isEmpty(ctx, c, n.Name)
		case n.Message != "" && n.Message != said:
			said = n.Message
			o.notef("node %s: %s", n.Name, said)
		}
		return false, nil
	})
	switch {
	case errors.Is(err, cluster.ErrDeleted):
		o.sayf("node %s has been removed", node.Name)
	case err != nil:
		return fmt.Errorf("node %s is not safe to remove%s: %w", node.Name, aside(view.Cause{Message: said}), err)
	default:
		o.sayf("node %s is safe to remove", node.Name)
	}
	return nil
}

// isEmpty guards against a condition that is left over from an earlier drain.
func isEmpty(ctx context.Context, c *cluster.Client, node string) (bool, error) {
	var pods []*view.Pod
	onNode := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("spec.nodeName", node).String()}
	err := c.EachPod(ctx, metav1.NamespaceAll, onNode, func(object *corev1.Pod) { pods = append(pods, view.PodOf(object)) })
	if apierrors.IsForbidden(err) {
		return true, nil
	}
	return !slices.ContainsFunc(pods, func(p *view.Pod) bool { return p.IsContainer() && !p.Ended() && !p.Deleting }), err
}
