package simulate

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

// execute runs the command with manifests on standard input.
func execute(t testing.TB, stdin, args string) (stdout, stderr string, err error) {
	var out, warnings strings.Builder
	command := Command(nil, genericiooptions.IOStreams{In: strings.NewReader(stdin), Out: &out, ErrOut: &warnings})
	command.SetArgs(strings.Fields(args))
	command.SilenceErrors, command.SilenceUsage = true, true
	err = command.ExecuteContext(t.Context())
	return out.String(), warnings.String(), err
}

func simulate(t testing.TB, stdin, args string) []Run {
	t.Helper()
	out, _, err := execute(t, stdin, args+" -o json")
	var result Result
	if err == nil {
		err = json.Unmarshal([]byte(out), &result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result.Runs
}

func (r Run) root() QueueResult { return r.Queues[0] }

const oneCPU = `{spec: {containers: [{name: main, image: x, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}`

func application(metadata, spec string) string {
	return fmt.Sprintf("---\napiVersion: bobbin.dev/v1alpha1\nkind: Application\nmetadata: {%s}\nspec: {%s}\n", metadata, spec)
}

func workers(count int) string {
	return fmt.Sprintf("requests: [{name: w, count: %d, template: %s}]", count, oneCPU)
}

func podManifest(metadata, spec string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: Pod\nmetadata: {%s}\nspec: {%s, containers: [{name: main, resources: {requests: {cpu: 1}}}]}\n", metadata, spec)
}

func TestPreemptionShortensTheWaitAndCostsTheBorrower(t *testing.T) {
	out, _, err := execute(t, "", "-f testdata/queues.yaml -f testdata/work.yaml --nodes 2:cpu=4 --compare testdata/preemptible.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := `QUEUE          APPS   APP WAIT    CONTAINERS   WAIT           WAIT P95    PREEMPTED   CPU USED    GUARANTEED   BUSY UNTIL
root           2      25m → 8s    12 → 16      16m40s → 34s   50m → 2m    0 → 4       7.9 → 7.3   8            1h2m → 1h12m15s
root.adhoc     1      50m → 15s   4            50m → 15s      50m → 15s   0           0.1         4            1h2m → 12m15s
root.batch     1      0s          8 → 12       0s → 40s       0s → 2m     0 → 4       7.7 → 7.2   4            1h → 1h12m15s
root.default   0      0s          0            0s             0s          0           0           0            0s

base: all work succeeded in 1h2m.

compared: all work succeeded in 1h12m15s.
`
	if diff := cmp.Diff(want, out); diff != "" {
		t.Error(diff)
	}
}

func TestWorkTakesAsLongAsItShould(t *testing.T) {
	const master = "master: {template: " + oneCPU + "}, "
	for name, test := range map[string]struct {
		manifests           string
		containers, seconds int
	}{
		"workers run in waves":              {application("name: a", workers(10)), 10, 180},
		"a count is 1 by default":           {application("name: a", "requests: [{name: w, template: "+oneCPU+"}]"), 1, 60},
		"a master outlasts its workers":     {application("name: a", master+workers(6)), 7, 120},
		"clean-up follows":                  {application("name: a", master+workers(3)+", cleanup: {template: "+oneCPU+"}"), 5, 120},
		"an external master takes no room":  {application("name: a", "master: {external: {}}, "+workers(8)), 8, 120},
		"a gang waits until it fits whole":  {application("name: a", workers(2)) + application("name: b", strings.Replace(workers(3), "count", "minCount: 3, count", 1)), 5, 120},
		"adopted pods are scheduled":        {strings.Repeat(podManifest("generateName: p", "schedulerName: bobbin"), 5), 5, 120},
		"so are those that need a delegate": {podManifest("name: p", "schedulerName: bobbin, volumes: [{name: v, gcePersistentDisk: {pdName: d}}]"), 1, 60},
		"foreign pods take room for good":   {podManifest("name: p", "nodeName: simulated-0") + application("name: a", workers(4)), 4, 120},
		"times of creation are replayed": {application(`name: a, creationTimestamp: "2026-03-01T10:00:00Z"`, workers(1)) +
			application(`name: b, creationTimestamp: "2026-03-01T11:00:00Z"`, workers(1)), 2, 3660},
		"a master's own allocation is served": {application("name: a", master+workers(0)) +
			"---\n{apiVersion: bobbin.dev/v1alpha1, kind: ContainerAllocation, metadata: {name: maps}, spec: {application: {name: a}, request: w, count: 4}}", 5, 120},
	} {
		t.Run(name, func(t *testing.T) {
			run := simulate(t, test.manifests, "-f - --nodes 1:cpu=4,memory=8Gi --duration 1m")[0]
			if got := run.root().Containers; got != test.containers || run.Seconds != float64(test.seconds) || run.Problems != nil {
				t.Errorf("%d containers in %g s with problems %v, want %d in %d s", got, run.Seconds, run.Problems, test.containers, test.seconds)
			}
		})
	}
}

func TestWhatCannotRunSaysWhy(t *testing.T) {
	manifests := application("name: lost", "queue: root.nowhere, "+workers(1)) + application("name: broken", "requests: [{name: w, template: {spec: {}}}]")
	var got []string
	for _, p := range simulate(t, manifests, "-f - --nodes 1:cpu=4,memory=8Gi")[0].Problems {
		got = append(got, p.Name+" "+p.State+" "+p.Reason)
	}
	if diff := cmp.Diff([]string{"default/broken Failed InvalidTemplate", "default/lost Submitted QueueNotFound"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestARangeGivesEachContainerTheSameTimeInBothRuns(t *testing.T) {
	runs := simulate(t, application("name: a", workers(200)), "-f - --nodes 50:cpu=4,memory=8Gi --duration 1m-10m --compare testdata/queues.yaml")
	base, compared := runs[0].root(), runs[1].root()
	// The mean of a range is 55% of its top.
	if used := base.MeanUsed.Cpu().Value(); used < 100 || used > 120 || !base.MeanUsed.Cpu().Equal(*compared.MeanUsed.Cpu()) {
		t.Errorf("mean use is %s and then %s, want about 110 both times", base.MeanUsed.Cpu(), compared.MeanUsed.Cpu())
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	const nodes = "-f - --nodes 1:cpu=4"
	for _, test := range []struct{ manifests, args, want string }{
		{application("name: a", workers(1)), "-f -", "there are no nodes"},
		{"", "-f - --nodes cpu=4", "expected COUNT:RESOURCES"},
		{"", "-f - --nodes 1:cpu=lots", "lots"},
		{"", nodes + " --duration 10m-1m", "--duration: expected"},
		{application("name: a, annotations: {"+annotationDuration+": soon}", workers(1)), nodes, "Application a: " + annotationDuration},
		{application("name: a", workers(-1)), nodes, "a count is from 0"},
		{application("name: a", "qeue: x, "+workers(1)), nodes, `unknown field "spec.qeue"`},
		{"apiVersion: bobbin.dev/v1alpha1\nkind: Queue\nmetadata: {name: batch}", nodes, "Queue batch"},
		{"apiVersion: v1\nkind: Node\nmetadata: {name: one}", nodes, "status.allocatable"},
	} {
		if _, _, err := execute(t, test.manifests, test.args); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an error with %q", test.args, err, test.want)
		}
	}
}

// BenchmarkMillionContainers replays 1,000 applications of 1,000 containers, in 20 queues on 500 nodes.
func BenchmarkMillionContainers(b *testing.B) {
	var manifests strings.Builder
	for i := range 20 {
		fmt.Fprintf(&manifests, "---\napiVersion: bobbin.dev/v1alpha1\nkind: Queue\nmetadata: {name: root.q%d}\n", i)
	}
	for i := range 1000 {
		metadata := fmt.Sprintf("name: app%d, annotations: {%s: 0s-4h}", i, annotationArrival)
		manifests.WriteString(application(metadata, fmt.Sprintf("queue: root.q%d, %s", i%20, workers(1000))))
	}
	for b.Loop() {
		run := simulate(b, manifests.String(), "-f - --nodes 500:cpu=32,memory=128Gi --duration 1m-10m")[0]
		if root := run.root(); root.Containers-root.Preemptions < 1_000_000 || run.Problems != nil {
			b.Fatalf("ran %d containers, with problems %v", root.Containers, run.Problems)
		}
	}
}
