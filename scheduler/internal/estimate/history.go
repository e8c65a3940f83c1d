package estimate

import (
	"cmp"
	"math"
	"math/bits"
	"strings"
	"time"
	"unicode"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/internal/ordered"
)

const (
	// recentRuns is about how many runs a mean remembers.
	recentRuns = 8
	// maxMeans bounds the history, whose keys tenants choose. The one that was least recently added to is forgotten.
	maxMeans = 100_000
)

// mean is a moving mean of logarithms. Run times differ by orders of magnitude, and one long run would swamp a plain mean.
type mean struct {
	value, before float64
	count         int
	// source is who added the latest value. A gang's members end together, and must count as one run.
	source uint64
}

func (m *mean) add(value float64) {
	m.count = min(m.count+1, recentRuns)
	m.before = m.value
	m.replaceLatest(value)
}

func (m *mean) replaceLatest(value float64) { m.value = m.before + (value-m.before)/float64(m.count) }

func logOf(d time.Duration) float64 { return math.Log(max(d.Seconds(), 1)) }

func durationOf(log float64) time.Duration {
	return time.Duration(math.Round(math.Exp(log))) * time.Second
}

// key names the masters or the workers of one user: all of them, those of one workload, or those of its gangs of about one size.
type key struct {
	namespace, user string
	master          bool
	workload        string
	size            int
	// overruns makes the mean one of how many times its annotation a container ran.
	overruns bool
}

// History is how long each user's recent containers have run. The zero value is empty.
type History struct {
	means   map[key]*mean
	recent  ordered.Set[key]
	sources uint64
}

func (h *History) add(k key, source uint64, value float64) {
	m := h.means[k]
	if m != nil && m.source == source {
		m.replaceLatest(value)
		return
	}
	if m == nil {
		if h.means == nil {
			h.means = map[key]*mean{}
		}
		m = &mean{}
		h.means[k] = m
	}
	m.source = source
	m.add(value)
	h.recent.Remove(k)
	if h.recent.Add(k); h.recent.Len() > maxMeans {
		delete(h.means, h.recent.Oldest())
		h.recent.Remove(h.recent.Oldest())
	}
}

// Recall takes in a run that was stored before a restart. Give it the oldest first.
func (h *History) Recall(run facts.PastRun) {
	var runs Runs
	runs.Identify(h, run.Namespace, run.User, run.Name)
	kind := Kind{GangSize: run.GangSize, Pod: facts.DeclaredTimes{Expected: time.Duration(run.ExpectedSeconds) * time.Second}}
	if run.WorkerSeconds > 0 {
		runs.Record(kind, time.Duration(run.WorkerSeconds)*time.Second)
		kind.Pod.Expected = 0
	}
	if kind.Master = true; run.MasterSeconds > 0 {
		runs.Record(kind, time.Duration(run.MasterSeconds)*time.Second)
	}
}

// Kind is all that an estimate needs to know of a container, apart from its application.
type Kind struct {
	Master   bool
	GangSize int32
	// Pod is what its pod declares, and Application what its application does.
	Pod, Application facts.DeclaredTimes
}

func (k *Kind) expected() time.Duration { return cmp.Or(k.Pod.Expected, k.Application.Expected) }

// Runs is how long one application's containers have run.
type Runs struct {
	history          *History
	source           uint64
	namespace, user  string
	name, workload   string
	masters, workers mean
	gangSize         int32
	expected         time.Duration
}

// Identify says whose the runs are. It must come before the other methods.
func (r *Runs) Identify(h *History, namespace, user, name string) {
	if r.history == nil {
		h.sources++
		r.history, r.source = h, h.sources
	}
	if r.namespace, r.user = namespace, user; r.workload == "" || r.name != name {
		r.name, r.workload = name, workloadOf(name)
	}
}

// workloadOf returns what the runs of one workload have in common, which is their name up to the first part that has a digit:
// etl-daily for etl-daily-29184720 and etl-daily-x7k2p. It is never empty.
func workloadOf(name string) string {
	if digit := strings.IndexFunc(name, unicode.IsDigit); digit >= 0 {
		name = cmp.Or(name[:max(strings.LastIndexByte(name[:digit], '-'), 0)], name[:digit])
	}
	return cmp.Or(name, "-")
}

func (r *Runs) own(master bool) *mean {
	if master {
		return &r.masters
	}
	return &r.workers
}

func (r *Runs) keys(kind *Kind) (ofUser, ofWorkload, ofSize, overruns key) {
	ofUser = key{namespace: r.namespace, user: r.user, master: kind.Master}
	ofWorkload, ofSize, overruns = ofUser, ofUser, ofUser
	ofWorkload.workload, overruns.overruns = r.workload, true
	ofSize.workload, ofSize.size = r.workload, 1+bits.Len32(uint32(max(kind.GangSize, 1)-1))
	return ofUser, ofWorkload, ofSize, overruns
}

// Record adds the time that a container has run.
func (r *Runs) Record(kind Kind, ran time.Duration) {
	own := r.own(kind.Master)
	own.add(logOf(ran))
	if !kind.Master || r.workers.count == 0 {
		r.expected = kind.expected()
	}
	if kind.GangSize > 1 {
		r.gangSize = kind.GangSize
	}
	ofUser, ofWorkload, ofSize, overruns := r.keys(&kind)
	for _, k := range [...]key{ofUser, ofWorkload, ofSize} {
		r.history.add(k, r.source, own.value)
	}
	if expected := kind.expected(); expected > 0 {
		r.history.add(overruns, r.source, logOf(ran)-logOf(expected))
	}
}

// Any reports whether a master, or else a worker, of the application has ended.
func (r *Runs) Any(master bool) bool { return r.own(master).count > 0 }

// Report returns what is stored for Recall.
func (r *Runs) Report() v1alpha1.RunTimes {
	seconds := func(m *mean) int32 { return int32(min(m.count, 1)) * int32(durationOf(m.value)/time.Second) }
	return v1alpha1.RunTimes{MasterSeconds: seconds(&r.masters), WorkerSeconds: seconds(&r.workers), ExpectedSeconds: int32(r.expected / time.Second), GangSize: r.gangSize}
}

// Expect returns how long a container will run. An annotation is scaled up by as much as its user's have lately been outlived.
func (r *Runs) Expect(kind Kind) Duration {
	d := Duration{Likely: assumed, Limit: kind.Pod.Deadline, Basis: Assumed}
	bound := cmp.Or(min(d.Limit, kind.Application.Deadline), d.Limit, kind.Application.Deadline)
	if expected := kind.expected(); expected > 0 {
		d.Likely, d.Basis = expected, Annotation
		if _, _, _, overruns := r.keys(&kind); r.history.means[overruns] != nil {
			d.Likely = max(expected, durationOf(min(logOf(expected)+r.history.means[overruns].value, logOf(facts.LongestTime))))
		}
	} else if past, known := r.past(&kind); known {
		d.Likely, d.Basis = durationOf(past), PastRuns
	} else if bound > 0 {
		d.Likely, d.Basis = bound, Deadline
	}
	if bound > 0 {
		d.Likely = min(d.Likely, bound)
	}
	return d
}

// past goes by the application's own containers, else by the workload's with more weight on gangs of a like size, else by the user's.
func (r *Runs) past(kind *Kind) (log float64, known bool) {
	if own := r.own(kind.Master); own.count > 0 {
		return own.value, true
	}
	ofUser, ofWorkload, ofSize, _ := r.keys(kind)
	user := r.history.means[ofUser]
	if user == nil {
		return 0, false
	}
	workload := cmp.Or(r.history.means[ofWorkload], user)
	return (workload.value + cmp.Or(r.history.means[ofSize], workload).value) / 2, true
}
