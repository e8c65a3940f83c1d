package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/cluster"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/terminal"
	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

type logsCommand struct {
	*plugin
	follow  bool
	options logOptions
}

func (p *plugin) logs() *cobra.Command {
	o := &logsCommand{plugin: p}
	cmd := &cobra.Command{
		Use:   "logs APPLICATION",
		Short: "Print the logs of an application's master, workers and clean-up",
		Long: "Print the logs of an application's pods, for as long as those exist: attempt by attempt the master and the\n" +
			"workers, and then the clean-up. With --follow it takes up new pods as they start, and ends with the application.",
		Example:           "  kubectl bobbin logs etl --role master -f\n  kubectl bobbin logs etl --request workers --index 7",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: positional(p.completer(applicationNames)),
		RunE:              p.connected(o.execute),
	}
	bindChoice(cmd, &o.options.role, "role", "", "Only pods with this role", string(v1alpha1.RoleMaster), string(v1alpha1.RoleWorker), string(v1alpha1.RoleCleanup))
	flags := cmd.Flags()
	flags.StringVar(&o.options.request, "request", "", "Only the workers of this request")
	flags.IntVar(&o.options.index, "index", -1, "Only the workers with this index")
	flags.IntVar(&o.options.attempt, "attempt", 0, "Only the pods of this attempt")
	flags.BoolVarP(&o.follow, "follow", "f", false, "Stream the logs until the application ends")
	flags.StringVarP(&o.options.container, "container", "c", "", "Only this container of each pod")
	flags.Int64Var(&o.options.tail, "tail", -1, "How many of each log's last lines to print; -1 is all")
	flags.BoolVar(&o.options.timestamps, "timestamps", false, "Start each line with its time")
	flags.BoolVar(&o.options.prefix, "prefix", true, "Start each line with the container that wrote it")
	flags.IntVar(&o.options.streams, "max-log-requests", defaultStreams, "How many logs to follow at once; the others take their turn")
	return cmd
}

func (o *logsCommand) execute(ctx context.Context, c *cluster.Client, args []string) error {
	if o.options.streams < 1 {
		return usagef("--max-log-requests must be at least 1")
	}
	a, err := c.Find(ctx, args[0])
	if err != nil {
		return err
	}
	printer := o.newLogPrinter(c, o.options)
	if o.follow && !a.State.Final() {
		stop := printer.follow(ctx, a)
		_, err := c.AwaitEnd(ctx, a, func(*view.Application) {})
		if errors.Is(err, cluster.ErrDeleted) {
			err = nil
		}
		return errors.Join(err, stop(err == nil))
	}
	pods, err := c.Containers(ctx, a)
	if err != nil {
		return err
	}
	logs := printer.unseen(pods...)
	switch {
	case len(logs) > 0:
		return printer.printAll(ctx, logs)
	case slices.ContainsFunc(pods, func(p *view.Pod) bool { return len(p.Containers) > 0 }):
		return fmt.Errorf("none of the containers of application %s that have started matches the flags", a.Name)
	case a.State.Final():
		return fmt.Errorf("application %s is %s, and has no pods left that ran", a.Name, a.State)
	}
	return fmt.Errorf("no container of application %s has started%s; --follow waits for one", a.Name, aside(a.Cause()))
}

const (
	defaultStreams = 50
	// longestLine bounds the memory of one stream. A longer line is written in pieces.
	longestLine = 64 << 10
	// lastWords is how long streams may all be silent once their application has ended.
	// One from a lost node would never close.
	lastWords = 10 * time.Second
)

type logOptions struct {
	role, request, container string
	index, attempt           int
	tail                     int64
	timestamps, prefix       bool
	streams                  int
}

func (o logOptions) wants(p *view.Pod) bool {
	return (o.role == "" || string(p.Role) == o.role) &&
		(o.request == "" || p.Request == o.request) &&
		(o.index < 0 || p.Index != nil && *p.Index == o.index) &&
		(o.attempt == 0 || p.Attempt == o.attempt)
}

// containerLog is what one run of one container wrote.
type containerLog struct {
	pod       *view.Pod
	container view.Container
}

type logKey struct {
	pod       types.UID
	container view.Container
}

// logPrinter prints each log of an application once, with whole lines.
type logPrinter struct {
	*plugin
	logOptions
	client *cluster.Client
	seen   map[logKey]bool
	// clean is set for a terminal. A pipe or a file gets the bytes as they were written.
	clean   bool
	writing sync.Mutex
	writes  int
}

func (p *plugin) newLogPrinter(c *cluster.Client, options logOptions) *logPrinter {
	_, _, clean := terminal.Size(p.Out)
	return &logPrinter{plugin: p, logOptions: options, client: c, seen: map[logKey]bool{}, clean: clean}
}

// unseen returns the wanted logs of some pods that it has not returned before.
func (l *logPrinter) unseen(pods ...*view.Pod) (logs []containerLog) {
	for _, p := range view.Where(pods, l.wants) {
		for _, container := range p.Containers {
			if key := (logKey{p.UID, container}); !l.seen[key] && (l.container == "" || l.container == container.Name) {
				l.seen[key] = true
				logs = append(logs, containerLog{p, container})
			}
		}
	}
	return logs
}

// printAll prints logs one after another. One that cannot be read stops no other.
func (l *logPrinter) printAll(ctx context.Context, logs []containerLog) error {
	var errs []error
	for _, log := range logs {
		err := l.print(ctx, log, false)
		if errs = append(errs, err); apierrors.IsForbidden(err) || ctx.Err() != nil {
			break
		}
	}
	return errors.Join(errs...)
}

// follow streams an application's logs in the background. The caller stops it,
// and says whether to print first what is left.
func (l *logPrinter) follow(ctx context.Context, a *view.Application) (stop func(finish bool) error) {
	streaming, abandon := context.WithCancel(ctx)
	watching, stopWatching := context.WithCancel(ctx)
	var (
		streams errgroup.Group // Its first error stands for all.
		turns   = semaphore.NewWeighted(int64(l.streams))
		crowded = sync.OnceFunc(func() { l.notef("Following %d logs at a time; the others take their turn.", l.streams) })
		watched = make(chan error, 1)
	)
	stream := func(log containerLog) error {
		if !turns.TryAcquire(1) {
			if crowded(); turns.Acquire(streaming, 1) != nil {
				return nil
			}
		}
		defer turns.Release(1)
		if err := l.print(streaming, log, true); streaming.Err() == nil {
			return err
		}
		return nil
	}
	go func() {
		watched <- l.client.FollowPods(watching, a, func(p *view.Pod) {
			for _, log := range l.unseen(p) {
				streams.Go(func() error { return stream(log) })
			}
		})
	}()
	return func(finish bool) error {
		defer abandon()
		stopWatching()
		err := <-watched
		if !finish {
			abandon()
		}
		go l.whenSilent(streaming, abandon)
		fault := streams.Wait()
		if !finish {
			return nil
		}
		if !errors.Is(err, context.Canceled) {
			return err
		}
		// The watch on pods may have been behind the one on the application.
		pods, err := l.client.Containers(ctx, a)
		return errors.Join(fault, err, l.printAll(ctx, l.unseen(pods...)))
	}
}

// whenSilent gives up once nothing has been written for a while. A slow reader is no silence.
func (l *logPrinter) whenSilent(ctx context.Context, giveUp func()) {
	before := -1
	wait.UntilWithContext(ctx, func(context.Context) {
		l.writing.Lock()
		now := l.writes
		l.writing.Unlock()
		if now == before {
			l.warnf("some logs did not end, and may be cut short")
			giveUp()
		}
		before = now
	}, lastWords)
}

func (l *logPrinter) print(ctx context.Context, log containerLog, follow bool) error {
	options := &corev1.PodLogOptions{Container: log.container.Name, Follow: follow, Timestamps: l.timestamps}
	if l.tail >= 0 {
		options.TailLines = &l.tail
	}
	body, err := l.client.Core.Pods(log.pod.Namespace).GetLogs(log.pod.Name, options).Stream(ctx)
	if apierrors.IsNotFound(err) {
		l.warnf("pod %s is gone, and its log with it", log.pod.Name)
		return nil
	}
	if err == nil {
		defer body.Close()
		err = l.copyLines(body, l.prefixOf(log))
	}
	if err != nil {
		return fmt.Errorf("read the log of pod %s: %w", log.pod.Name, err)
	}
	return nil
}

func (l *logPrinter) prefixOf(log containerLog) string {
	switch {
	case !l.prefix:
		return ""
	case log.pod.ContainerCount > 1 && l.container == "":
		return "[" + log.pod.Title() + " " + log.container.Name + "] "
	}
	return "[" + log.pod.Title() + "] "
}

func (l *logPrinter) copyLines(body io.Reader, prefix string) error {
	lines, start := bufio.NewReaderSize(body, longestLine), prefix
	for {
		piece, err := lines.ReadSlice('\n')
		text, partial := start+string(piece), errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !partial && prefix != "" {
			text += "\n" // The next log starts a line of its own.
		}
		if len(piece) > 0 {
			if err := l.write(text); err != nil {
				return err
			}
		}
		switch start = prefix; {
		case partial:
			start = ""
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

func (l *logPrinter) write(text string) error {
	if l.clean {
		text = printable.Lines(text)
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	l.writes++
	_, err := io.WriteString(l.Out, text)
	return err
}
