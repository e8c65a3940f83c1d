// Package command is the plugin's command line, a file for each command. Results go to
// standard output; progress, questions and warnings go to standard error.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/simulate"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// plugin is what every command has.
type plugin struct {
	genericiooptions.IOStreams
	flags             *genericclioptions.ConfigFlags
	operatorNamespace string
	// format and yes are --output and --yes, for the commands that have them.
	format string
	yes    bool
}

// Execute runs a command line and returns its exit code.
func Execute(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	root := newRoot(streams)
	root.SetArgs(args)
	// Cobra has judged the command's name, flags and number of arguments by the time that it runs this.
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	if !understood {
		err = exitError{exitUsage, err}
	}
	fmt.Fprintln(streams.ErrOut, "error:", printable.Lines(err.Error()))
	coded, ok := errors.AsType[exitError](err)
	if !ok {
		return exitFault
	}
	if coded.code == exitUsage {
		terminal.Linef(streams.ErrOut, "See '%s --help'.", cmd.CommandPath())
	}
	return coded.code
}

func newRoot(streams genericiooptions.IOStreams) *cobra.Command {
	p := &plugin{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true)}
	p.flags.WithWrapConfigFn(func(config *rest.Config) *rest.Config {
		config.WarningHandler = rest.NewWarningWriter(streams.ErrOut, rest.WarningWriterOptions{Deduplicate: true})
		return config
	})
	root := &cobra.Command{
		Use:           "kubectl-bobbin",
		Short:         "See Bobbin's queues and applications, ask why one waits, and run your own",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl bobbin"},
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	p.flags.AddFlags(root.PersistentFlags())
	root.PersistentFlags().StringVar(&p.operatorNamespace, "operator-namespace", "bobbin-system", "The namespace of the operator's Lease")
	complete(root, "namespace", p.completer(coreNames("Namespace")))

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("See the cluster", p.queues(), p.apps(), p.top(), p.why(), p.ui())
	group("Run applications", p.run(), p.logs(), p.wait(), p.kill(), p.move())
	group("Administer", p.drain(), p.uninstall())
	group("Plan queues", p.importQueues(), simulate.Command(p.flags, streams))
	return root
}

// connected makes a cobra command of one that needs the cluster.
func (p *plugin) connected(run func(context.Context, *cluster.Client, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := cluster.Connect(p.flags, p.operatorNamespace)
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, args)
	}
}

// Exit codes, which scripts depend on.
const (
	exitFault       = 1
	exitUsage       = 2
	exitFailed      = 3
	exitKilled      = 4
	exitTimeout     = 5
	exitInterrupted = 130
)

// exitError is an error with an exit code of its own.
type exitError struct {
	code int
	error
}

func usagef(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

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
