package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// progressInterval is the least time between two lines that differ only in their counts.
const progressInterval = 2 * time.Second

type runCommand struct {
	*plugin
	submission                   submission
	detach, dryRun, logs, remove bool
	timeout                      time.Duration
	// names is how many arguments come before the command.
	names int
}

func (p *plugin) run() *cobra.Command {
	o := &runCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "run [NAME] --image IMAGE [flags] [-- COMMAND [ARG...]]",
		Short: "Run a command as an application, follow it, and exit with its verdict",
		Long: "Submit a command as an Application, print its progress and logs, and exit with its verdict: 0 if it succeeded,\n" +
			"3 if it failed, 4 if it was killed. No shell is involved, and every argument arrives exactly as given.\n" +
			"Ctrl-C and --timeout stop only the following: the application runs on.",
		Example: "  kubectl bobbin run --image busybox -- echo hello\n" +
			"  kubectl bobbin run shards --image busybox --count 100 -q root.eng -- sh -c 'echo shard $BOBBIN_INDEX'\n" +
			"  kubectl bobbin run train --image trainer --count 8 --min-count 8 --resource nvidia.com/gpu=1 --dry-run",
		Args: func(cmd *cobra.Command, args []string) error {
			if o.names = cmd.ArgsLenAtDash(); o.names < 0 {
				o.names = len(args)
			}
			if o.names > 1 {
				return errors.New("put -- before the command")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              p.connected(o.execute),
	}
	flags := cmd.Flags()
	o.submission.bind(flags)
	p.bindOutput(cmd)
	flags.BoolVarP(&o.detach, "detach", "d", false, "Print the application's name and exit")
	flags.BoolVar(&o.dryRun, "dry-run", false, "Print the Application without submitting it")
	flags.BoolVar(&o.logs, "logs", true, "Print the containers' logs, unless --output is set")
	flags.BoolVar(&o.remove, "rm", false, "Delete the application once it has ended")
	flags.DurationVar(&o.timeout, "timeout", 0, "How long to follow; 0 is for ever")
	cmd.MarkFlagsMutuallyExclusive("detach", "rm")
	complete(cmd, "queue", p.completer(queueNames))
	return cmd
}

func (o *runCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	name := ""
	if o.names > 0 {
		name = args[0]
	}
	object, err := o.submission.application(c.Namespace, name, args[o.names:])
	if err != nil {
		return err
	}
	if o.dryRun {
		return terminal.Encode(o.Out, o.format, object)
	}
	if err := c.Submit(ctx, object); err != nil {
		return err
	}
	a := view.ApplicationOf(object)
	o.warnIfDown(ctx, c)
	switch {
	case o.detach && o.structured():
		return terminal.Encode(o.Out, o.format, a)
	case o.detach:
		o.sayf("%s", a.Name)
		return nil
	}
	a, err = o.follow(ctx, c, a)
	if err != nil && !errors.Is(err, cluster.ErrDeleted) {
		o.notef("Application %s runs on. To stop it: kubectl bobbin kill -n %s %s", a.Name, a.Namespace, a.Name)
		return verdict(a, err)
	}
	errs := []error{verdict(a, err)}
	if o.structured() {
		errs = append(errs, terminal.Encode(o.Out, o.format, a))
	}
	if o.remove {
		errs = append(errs, client.IgnoreNotFound(c.Delete(ctx, object, client.Preconditions{UID: &object.UID})))
	}
	return errors.Join(errs...)
}

func (o *runCommand) follow(ctx context.Context, c *cluster.Client, a *view.Application) (*view.Application, error) {
	stopLogs := func(bool) error { return nil }
	if o.logs && !o.structured() {
		options := logOptions{index: -1, tail: -1, streams: defaultStreams, prefix: o.submission.count > 1 || o.submission.cleanup != ""}
		stopLogs = o.newLogPrinter(c, options).follow(ctx, a)
	}
	waiting, cancel := within(ctx, o.timeout)
	defer cancel()
	progress := progress{plugin: o.plugin}
	a, err := c.AwaitEnd(waiting, a, func(now *view.Application) {
		if !now.State.Final() { // The last word follows the logs.
			progress.show(now)
		}
	})
	if logsErr := stopLogs(err == nil); logsErr != nil {
		o.warnf("%v", logsErr)
	}
	if err == nil {
		progress.show(a)
	}
	return a, err
}

// progress prints a line for each step of an application, and now and then its counts.
type progress struct {
	*plugin
	step, line string
	shownAt    time.Time
}

func (p *progress) show(a *view.Application) {
	var wait view.Cause
	if a.Waiting != nil {
		wait = *a.Waiting
	}
	step := fmt.Sprint(a.State, a.Attempt, wait.Reason)
	line := fmt.Sprintf("%s: %s%s", a.Name, a.State, prefixed(" in ", a.Queue))
	if a.Attempt > 1 {
		line += fmt.Sprint(", attempt ", a.Attempt)
	}
	line += prefixed(", ", counts(a.Containers)) + aside(wait)
	if a.Cleanup != nil && a.Cleanup.State == v1alpha1.CleanupFailed {
		line += "; clean-up failed" + aside(view.Cause{Message: a.Cleanup.Message})
	}
	if step != p.step || line != p.line && time.Since(p.shownAt) >= progressInterval {
		p.notef("%s", line)
		p.step, p.line, p.shownAt = step, line, time.Now()
	}
}

// maxRetries leaves maxAttempts within what the API takes.
const maxRetries = 31

// submission is an Application as run's flags describe it.
type submission struct {
	image, queue, partition, serviceAccount string
	cpu, memory, cleanup                    string
	resources, labels, nodeSelector         map[string]string
	env                                     []string
	count, minCount, retries, priority      int32
	deadline                                time.Duration
	flags                                   *pflag.FlagSet
}

func (s *submission) bind(flags *pflag.FlagSet) {
	s.flags = flags
	flags.StringVar(&s.image, "image", "", "The image to run")
	flags.StringVarP(&s.queue, "queue", "q", "", "The leaf queue; by default the placement rules choose")
	flags.StringVar(&s.partition, "partition", "", "The pool of nodes; by default the queue's")
	flags.Int32Var(&s.priority, "priority", 0, "The priority within the queue, higher first; by default the queue's")
	flags.Int32Var(&s.count, "count", 1, "How many containers to run; each finds its number in $"+v1alpha1.EnvIndex)
	flags.Int32Var(&s.minCount, "min-count", 0, "Make a gang: this many start together, and one's failure restarts all")
	flags.Int32Var(&s.retries, "retries", 0, "How many times a failed container, or gang, is run again")
	flags.StringVar(&s.cpu, "cpu", "1", "The CPU that each container requests")
	flags.StringVar(&s.memory, "memory", "1Gi", "The memory that each container requests")
	flags.StringToStringVar(&s.resources, "resource", nil, "Other resources of each container, such as nvidia.com/gpu=1")
	flags.StringArrayVarP(&s.env, "env", "e", nil, "An environment variable, as NAME=VALUE; may be repeated")
	flags.StringToStringVarP(&s.labels, "labels", "l", nil, "The application's labels")
	flags.StringToStringVar(&s.nodeSelector, "node-selector", nil, "Labels that the nodes must have")
	flags.StringVar(&s.serviceAccount, "service-account", "", "The pods' service account")
	flags.StringVar(&s.cleanup, "cleanup", "", "A shell command to run last, in the same image, however the application ends")
	flags.DurationVar(&s.deadline, "deadline", 0, "Kill the application this long after it is submitted")
}

func (s *submission) check() error {
	switch {
	case strings.TrimSpace(s.image) == "":
		return usagef("--image is required")
	case s.count < 1:
		return usagef("--count must be at least 1")
	case s.minCount < 0 || s.minCount > s.count:
		return usagef("--min-count must be from 1 to --count, which is %d", s.count)
	case s.retries < 0 || s.retries > maxRetries:
		return usagef("--retries must be from 0 to %d", maxRetries)
	case s.deadline != 0 && (s.deadline < time.Second || s.deadline.Seconds() > math.MaxInt32):
		return usagef("--deadline must be at least 1s and at most %dh", math.MaxInt32/3600)
	}
	return nil
}

// application builds the object. Without a name the API server chooses one.
func (s *submission) application(namespace, name string, argv []string) (*v1alpha1.Application, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	size, err := s.size()
	if err != nil {
		return nil, err
	}
	template, err := s.template(argv, size)
	if err != nil {
		return nil, err
	}
	app := &v1alpha1.Application{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Application"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: s.labels},
		Spec: v1alpha1.ApplicationSpec{
			Queue: s.queue, Partition: s.partition, MaxAttempts: 1, ActiveDeadlineSeconds: int32(s.deadline.Seconds()),
			Requests: []v1alpha1.Request{{Name: "workers", Count: s.count, MinCount: s.minCount, MaxAttempts: s.retries + 1, Template: template}},
		},
	}
	if name == "" {
		app.GenerateName = "run-"
	}
	if s.flags.Changed("priority") {
		app.Spec.Priority = &s.priority
	}
	if request := &app.Spec.Requests[0]; s.minCount > 0 {
		app.Spec.MaxAttempts, request.MaxAttempts, request.OnFailure = s.retries+1, 0, v1alpha1.RestartApplication
	}
	if s.cleanup != "" {
		// Clean-up has no use for the workers' devices, and should not wait for one.
		size.Limits = nil
		maps.DeleteFunc(size.Requests, func(name corev1.ResourceName, _ resource.Quantity) bool { return needsLimit(name) })
		app.Spec.Cleanup = &v1alpha1.Cleanup{}
		app.Spec.Cleanup.Template, err = s.template([]string{"sh", "-c", s.cleanup}, size)
	}
	return app, err
}

func (s *submission) size() (corev1.ResourceRequirements, error) {
	size := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	amounts := map[string]string{string(corev1.ResourceCPU): s.cpu, string(corev1.ResourceMemory): s.memory}
	maps.Copy(amounts, s.resources)
	for text, amount := range amounts {
		quantity, err := resource.ParseQuantity(amount)
		if err != nil || quantity.Sign() < 0 {
			return size, usagef("%q is not an amount of %s, such as 2, 500m or 4Gi", amount, text)
		}
		name := corev1.ResourceName(text)
		if size.Requests[name] = quantity; needsLimit(name) {
			size.Limits[name] = quantity
		}
	}
	return size, nil
}

// needsLimit reports whether Kubernetes refuses a request for the resource without an equal limit.
func needsLimit(name corev1.ResourceName) bool {
	return name != corev1.ResourceCPU && name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage
}

func (s *submission) template(argv []string, size corev1.ResourceRequirements) (v1alpha1.PodTemplate, error) {
	container := corev1.Container{Name: "main", Image: s.image, Resources: size}
	for _, argument := range argv {
		container.Command = append(container.Command, literal(argument))
	}
	for _, variable := range s.env {
		name, value, found := strings.Cut(variable, "=")
		if !found || name == "" {
			return v1alpha1.PodTemplate{}, usagef("--env takes NAME=VALUE, not %q", variable)
		}
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: literal(value)})
	}
	var template v1alpha1.PodTemplate
	var err error
	template.Raw, err = json.Marshal(struct {
		Spec corev1.PodSpec `json:"spec"`
	}{corev1.PodSpec{Containers: []corev1.Container{container}, ServiceAccountName: s.serviceAccount, NodeSelector: s.nodeSelector}})
	return template, err
}

// literal keeps the kubelet from expanding $(NAME) and from halving $$.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
