package command

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// complete gives a flag its completions. Only a misspelt flag can fail.
func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, with))
}

// positional completes each argument in its own way.
func positional(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return each[len(args)](cmd, args, prefix)
	}
}

// completer offers names from the cluster. A fault offers none, since a prompt is no place to report it.
func (p *plugin) completer(names func(context.Context, *cluster.Client) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		var offered []string
		if c, err := cluster.Connect(p.flags, p.operatorNamespace); err == nil {
			offered = view.Where(names(cmd.Context(), c), func(name string) bool {
				return strings.HasPrefix(name, prefix) && !slices.Contains(args, name)
			})
		}
		slices.Sort(offered)
		return slices.Compact(offered), cobra.ShellCompDirectiveNoFileComp
	}
}

func applicationNames(ctx context.Context, c *cluster.Client) (names []string) {
	applications, _, _ := c.Applications(ctx, c.Namespace, "")
	for _, a := range applications {
		// An owner's name may hold anything, and a shell is handed these as they are.
		if len(validation.IsValidLabelValue(a.Name)) == 0 {
			names = append(names, a.Name)
		}
	}
	return names
}

func queueNames(ctx context.Context, c *cluster.Client) (names []string) {
	tree, _ := c.Queues(ctx)
	for _, q := range tree {
		names = append(names, q.Name)
	}
	return names
}

func coreNames(kind string) func(context.Context, *cluster.Client) []string {
	return func(ctx context.Context, c *cluster.Client) (names []string) {
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind + "List"))
		if c.List(ctx, &list) == nil {
			for _, object := range list.Items {
				names = append(names, object.Name)
			}
		}
		return names
	}
}
