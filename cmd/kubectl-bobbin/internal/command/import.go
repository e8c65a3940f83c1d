package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/importer/hadoop"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

type importCommand struct {
	*plugin
	output      string
	defines     []string
	clusterSize map[string]string
	strict      bool
}

// importQueues works offline, and so has no use for the client.
func (p *plugin) importQueues() *cobra.Command {
	o := &importCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Turn YARN's scheduler configuration into Queues",
		Long: `Turn capacity-scheduler.xml or fair-scheduler.xml into Queue manifests with the same shares,
limits, access and placement. Give yarn-site.xml and resource-types.xml too, for preemption,
container sizes and whether access lists are enforced. A FILE of - is standard input.

The manifests go to standard output. Every setting that was dropped, changed or assumed is listed,
with the reason, on standard error. The cluster is not contacted.`,
		Example: `  kubectl bobbin import capacity-scheduler.xml yarn-site.xml > queues.yaml
  kubectl bobbin import fair-scheduler.xml --cluster-size cpu=400,memory=1600Gi | kubectl apply -f -`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"xml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              o.execute,
	}
	cmd.Flags().StringVarP(&o.output, "output", "o", formatYAML, "Output format: yaml or json")
	cmd.Flags().StringArrayVarP(&o.defines, "define", "D", nil, "Set a Hadoop property, as NAME=VALUE, over what the files say")
	cmd.Flags().StringToStringVar(&o.clusterSize, "cluster-size", nil, "The cluster's total, such as cpu=400,memory=1600Gi, which decides between a fair queue's minimum and its weight")
	cmd.Flags().BoolVar(&o.strict, "strict", false, "Fail, and print no manifests, if any setting is dropped")
	complete(cmd, "output", cobra.FixedCompletions([]string{formatYAML, formatJSON}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (o *importCommand) execute(_ *cobra.Command, paths []string) error {
	options, err := o.options()
	if err != nil {
		return err
	}
	var files []importer.File
	for _, path := range paths {
		if path == "-" {
			files = append(files, importer.File{Name: "standard input", Content: o.In})
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		files = append(files, importer.File{Name: path, Content: file})
	}
	result, err := importer.Import(files, options)
	if err != nil {
		return err
	}
	printNotes(o.ErrOut, result.Notes)
	if o.strict && slices.ContainsFunc(result.Notes, func(n hadoop.Note) bool { return n.Fate == hadoop.Dropped }) {
		return errors.New("settings were dropped, and --strict is set")
	}
	return o.printQueues(o.Out, result.Queues)
}

func (o *importCommand) options() (importer.Options, error) {
	if o.output != formatYAML && o.output != formatJSON {
		return importer.Options{}, fmt.Errorf("--output is yaml or json, not %q", o.output)
	}
	options := importer.Options{Overrides: map[string]string{}}
	for _, define := range o.defines {
		name, value, ok := strings.Cut(define, "=")
		if !ok {
			return importer.Options{}, fmt.Errorf("-D takes NAME=VALUE, not %q", define)
		}
		options.Overrides[strings.TrimSpace(name)] = value
	}
	amounts := v1alpha1.Amounts{}
	for name, amount := range o.clusterSize {
		amounts[corev1.ResourceName(name)] = v1alpha1.Amount(amount)
	}
	var err error
	if options.ClusterSize, err = resource.FromAmounts(amounts); err != nil {
		return importer.Options{}, fmt.Errorf("--cluster-size: %w", err)
	}
	return options, nil
}

func (o *importCommand) printQueues(out io.Writer, queues []v1alpha1.Queue) error {
	if o.output == formatJSON {
		list := &corev1.List{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}}
		for i := range queues {
			list.Items = append(list.Items, runtime.RawExtension{Object: &queues[i]})
		}
		return new(printers.JSONPrinter).PrintObj(list, out)
	}
	var printer printers.YAMLPrinter
	for i := range queues {
		if err := printer.PrintObj(&queues[i], out); err != nil {
			return err
		}
	}
	return nil
}

func printNotes(out io.Writer, notes []hadoop.Note) {
	for _, fate := range []hadoop.Fate{hadoop.Dropped, hadoop.Changed, hadoop.Assumed} {
		heading := string(fate) + ":\n"
		for _, note := range notes {
			if note.Fate == fate {
				fmt.Fprintf(out, "%s  %s\n      %s\n", heading, note.Setting, note.Reason)
				heading = ""
			}
		}
	}
}
