package simulate

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/hack/mix"
)

var traceSeeds = flag.Uint64("seeds", 3, "how many random traces to replay")

const (
	processors = 16
	longestJob = 4 * 3600
	// mostRuns is for how many of their runs jobs that outlive their estimates can put a waiter off.
	mostRuns = 9
)

// job is one of a generated trace, and when it started. Times are in seconds.
type job struct {
	size, user                     int
	submitted, ran, limit, started float64
}

// steadyLoad returns jobs that use about nine tenths of the processors. Their limits are up to eight times too long.
func steadyLoad(seed uint64, count int) (jobs []job) {
	random, now := rand.New(rand.NewPCG(seed, 0)), 0.0
	for range count {
		j := job{size: min(1<<random.IntN(5)+random.IntN(2), processors), user: random.IntN(5), submitted: math.Round(now)}
		j.ran = math.Round(30 * math.Pow(longestJob/30, random.Float64()))
		j.limit = min(j.ran*float64(1+random.IntN(8)), longestJob)
		jobs, now = append(jobs, j), now+1+random.ExpFloat64()*1070
	}
	return jobs
}

func traceOf(jobs []job) string {
	var trace strings.Builder
	fmt.Fprintln(&trace, "; MaxProcs:", processors)
	for i, j := range jobs {
		fmt.Fprintln(&trace, i, j.submitted, -1, j.ran, j.size, -1, -1, j.size, j.limit, -1, 1, j.user, "-1 -1 -1 -1 -1 -1")
	}
	return trace.String()
}

func replayJobs(t *testing.T, jobs []job, args string) []job {
	t.Helper()
	run := simulate(t, traceOf(jobs), "--trace - "+args)[0]
	if run.Summary.Ended != len(jobs) || run.root().Preemptions > 0 {
		t.Fatalf("%d of %d jobs ended, with %d preemptions", run.Summary.Ended, len(jobs), run.root().Preemptions)
	}
	jobs = slices.Clone(jobs)
	for i, app := range run.Applications {
		jobs[i].started = math.Round(*app.StartedSeconds)
	}
	return jobs
}

// moment is the state of a schedule once all that happens at one time has.
type moment struct {
	now              float64
	idle             int
	running, waiting []job
}

func momentsOf(jobs []job) (moments []moment) {
	for _, j := range jobs {
		for _, now := range [...]float64{j.submitted, j.started + j.ran} {
			m := moment{now: now, idle: processors}
			for _, other := range jobs {
				if other.started <= now && now < other.started+other.ran {
					m.running, m.idle = append(m.running, other), m.idle-other.size
				} else if other.submitted <= now && now < other.started {
					m.waiting = append(m.waiting, other)
				}
			}
			moments = append(moments, m)
		}
	}
	return moments
}

// promise returns when the limits of the running jobs let the oldest waiter start, and how many processors it will leave over.
func (m moment) promise() (at float64, spare int) {
	slices.SortFunc(m.running, func(a, b job) int { return cmp.Compare(a.started+a.limit, b.started+b.limit) })
	at, spare = m.now, m.idle-m.waiting[0].size
	for _, j := range m.running {
		if spare >= 0 && j.started+j.limit > at {
			break
		}
		at, spare = j.started+j.limit, spare+j.size
	}
	return at, spare
}

// breaches judges a schedule with declared limits by invariant 13, from its times alone.
func breaches(jobs []job) (found []string) {
	for _, m := range momentsOf(jobs) {
		if len(m.waiting) == 0 {
			continue
		}
		at, spare := m.promise()
		if first := m.waiting[0]; first.started > at {
			found = append(found, fmt.Sprintf("late: at %g %+v was first, and sure to fit by %g", m.now, first, at))
		}
		for _, j := range m.waiting {
			if j.size <= m.idle && (m.now+j.limit <= at || j.size <= spare) {
				found = append(found, fmt.Sprintf("idle: at %g %+v would have fitted in %d processors, and delayed nobody", m.now, j, m.idle))
			}
		}
	}
	return found
}

func TestProcessorsIdleOnlyForAWaiterThatStartsInTime(t *testing.T) {
	for seed := range *traceSeeds {
		if found := breaches(replayJobs(t, steadyLoad(seed, 150), "")); found != nil {
			t.Errorf("seed %d: %s, and %d more", seed, found[0], len(found)-1)
		}
	}
}

func TestBreachesAreFound(t *testing.T) {
	first, wide := job{size: 8, ran: 100, limit: 100}, job{size: processors, submitted: 1, ran: 10, limit: 10}
	at := func(j job, started float64) job {
		j.started = started
		return j
	}
	for want, jobs := range map[string][]job{
		"idle": {first, at(wide, 100), at(job{size: 1, submitted: 2, ran: 5, limit: 5}, 110)},
		"late": {first, at(wide, 202), at(job{size: 1, submitted: 2, ran: 200, limit: 200}, 2)},
	} {
		if found := breaches(jobs); len(found) == 0 || !strings.HasPrefix(found[0], want) {
			t.Errorf("found %q, want one that is %s", found, want)
		}
	}
}

// With nothing declared the estimates are often far too short, and each such job puts the waiter off.
func TestTheOldestWaiterStartsSoonWithoutLimits(t *testing.T) {
	for seed := range *traceSeeds {
		for _, m := range momentsOf(replayJobs(t, steadyLoad(seed, 150), "--ignore-limits")) {
			if len(m.waiting) > 0 && m.waiting[0].started-m.now > mostRuns*longestJob {
				t.Fatalf("seed %d: %+v was first at %g", seed, m.waiting[0], m.now)
			}
		}
	}
}

func TestATraceIsSummedUp(t *testing.T) {
	jobs := []job{{size: 12, ran: 3600, limit: 3600}, {size: 16, submitted: 60, ran: 1800, limit: 7200}, {size: 4, submitted: 120, ran: 600, limit: 600}}
	out, _, err := execute(t, traceOf(jobs), "--trace -")
	if row := strings.Fields(strings.Split(out, "\n")[1]); err != nil || strings.Join(row, " ") != "base 3 1.7 19m40s 59m 59m 86.1% 0.0% 0s" {
		t.Errorf("got error %v and\n%s", err, out)
	}
}

// timed returns an Application whose workers each ask for some CPUs, and arrive and run as given. With gang they start together.
func timed(name, queue, arrival, duration string, count, cpus int, gang bool, annotations string) string {
	minimum := ""
	if gang {
		minimum = fmt.Sprintf("minCount: %d, ", count)
	}
	return application(
		fmt.Sprintf("name: %s, annotations: {%s: %s, %s: %s, %s}", name, annotationArrival, arrival, annotationDuration, duration, annotations),
		fmt.Sprintf("queue: %s, requests: [{name: w, count: %d, %stemplate: {spec: {containers: [{name: main, image: x, resources: {requests: {cpu: %d}}}]}}}]",
			queue, count, minimum, cpus))
}

func queues(names ...string) (manifests string) {
	for _, name := range names {
		manifests += "---\n{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: " + name + "}}\n"
	}
	return manifests
}

func (r Run) application(name string) ApplicationResult {
	return r.Applications[slices.IndexFunc(r.Applications, func(a ApplicationResult) bool { return a.Name == name })]
}

func (a ApplicationResult) waited() float64 {
	return *cmp.Or(a.StartedSeconds, new(math.Inf(1))) - a.SubmittedSeconds
}

func TestAGangJustAboveItsGuaranteeStartsBesideABacklog(t *testing.T) {
	run := simulate(t, queues("root.gang", "root.small")+timed("small", "root.small", "0s", "1m-8m", 100_000, 1, false, "")+
		timed("gang", "root.gang", "30m", "10m", 11, 8, true, ""), "-f - --nodes 20:cpu=8 --for 2h")[0]
	if gang := run.application("gang"); gang.waited() > 2*8*60 || gang.EndedSeconds == nil || run.Summary.Use["cpu"] < 0.95 {
		t.Errorf("the gang waited %g s and ended at %v, and the use was %v", gang.waited(), gang.EndedSeconds, run.Summary.Use)
	}
}

func TestNothingIdlesForAStartThatIsDaysAway(t *testing.T) {
	run := simulate(t, timed("notebooks", "root.default", "0s", "168h", 5, 5, false, "")+timed("gang", "root.default", "2h", "1h", 8, 8, true, "")+
		timed("small", "root.default", "3h", "10m-20m", 100_000, 1, false, ""), "-f - --nodes 8:cpu=8 --for 24h")[0]
	// The first three hours have only the notebooks.
	if most := (3*25 + 21*64) / (24 * 64.0); run.Summary.Use["cpu"] < 0.95*most {
		t.Errorf("the use was %v, of at most %g", run.Summary.Use, most)
	}
}

func TestATenantWhoUnderstatesTimesStarvesNobody(t *testing.T) {
	manifests := timed("gang", "root.default", "10m", "1h", 16, 1, true, "") + timed("first", "root.default", "0s", "20m-2h", 16, 1, false, "")
	for i := range 200 {
		liar := timed(fmt.Sprint("liar", i), "root.default", "11m", "1h-2h", 1, 1, false, "bobbin.dev/expected-duration: 1s")
		manifests += strings.Replace(liar, "metadata: {", fmt.Sprintf("metadata: {namespace: new-%d, ", i), 1)
	}
	if waited := simulate(t, manifests, "-f - --nodes 16:cpu=1")[0].application("gang").waited(); waited > mostRuns*2*3600 {
		t.Errorf("the gang waited for %g s, beside jobs of up to two hours", waited)
	}
}

func TestAGangIsNotPreemptedEveryHourForEver(t *testing.T) {
	manifests := queues("root.gang", "root.hourly") + timed("gang", "root.gang", "0s", "2h", 16, 1, true, "")
	for hour := range 48 {
		manifests += timed(fmt.Sprint("hourly-", hour), "root.hourly", fmt.Sprint(hour, "h30m"), "1m", 1, 1, false, "")
	}
	if run := simulate(t, manifests, "-f - --nodes 16:cpu=1")[0]; run.root().Preemptions > 8*16 || run.Problems != nil {
		t.Errorf("%d containers were preempted, with problems %v", run.root().Preemptions, run.Problems)
	}
}

func TestABusySharedClusterLosesLittleWorkToPreemption(t *testing.T) {
	t.Parallel()
	run := simulate(t, mix.Manifests(1, 3*time.Hour), "-f - --nodes "+mix.Nodes)[0]
	if lost := run.Summary.WorkLost[corev1.ResourceCPU]; len(run.Problems) > 0 || run.root().Preemptions == 0 || lost > 0.02 {
		t.Errorf("%d preemptions lost %.1f%% of the work, with the problems %v", run.root().Preemptions, 100*lost, run.Problems)
	}
}
