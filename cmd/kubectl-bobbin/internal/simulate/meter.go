package simulate

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// meter measures what each queue gets, from the operator's plans and the pods that it sees.
type meter struct {
	player *player
	lives  *lives
	// lost is what preempted containers had used, multiplied by seconds.
	lost    map[corev1.ResourceName]float64
	queues  map[string]*tally
	started sets.Set[facts.AppID]
	queueOf map[facts.AppID]*tally
	placed  map[types.UID]placement
	// found holds a snapshot's pods until the first plan has put their applications in queues.
	found     []*pod.Observation
	recovered bool
}

type placement struct {
	queue *tally
	size  resource.Vector
	since time.Time
}

// tally is one queue's figures, with those of the queues below it.
type tally struct {
	parent *tally
	// The waits are in seconds.
	applicationWaits, containerWaits []float64
	preemptions                      int

	used, peak resource.Vector
	// consumed is use multiplied by seconds, up to since.
	consumed map[corev1.ResourceName]float64
	since    time.Time
}

func newMeter(p *player) *meter {
	return &meter{
		player: p, lives: newLives(p), lost: map[corev1.ResourceName]float64{}, queues: map[string]*tally{}, started: sets.New[facts.AppID](),
		queueOf: map[facts.AppID]*tally{}, placed: map[types.UID]placement{},
	}
}

func (m *meter) queue(name string) *tally {
	t := m.queues[name]
	if t == nil {
		t = &tally{consumed: map[corev1.ResourceName]float64{}, since: m.player.start}
		if dot := strings.LastIndexByte(name, '.'); dot > 0 {
			t.parent = m.queue(name[:dot])
		}
		m.queues[name] = t
	}
	return t
}

func (m *meter) planned(plan *plans.Plan) {
	m.recovered = true
	for _, o := range m.found {
		m.seen(o, false)
		m.started.Insert(o.Ownership.App)
	}
	m.found = nil
	for _, grant := range plan.Grants {
		first, queue := !m.started.Has(grant.App), m.queue(grant.Queue)
		m.started.Insert(grant.App)
		m.queueOf[grant.App] = queue
		for t := queue; t != nil; t = t.parent {
			t.containerWaits = append(t.containerWaits, grant.Waited.Seconds())
			if first {
				t.applicationWaits = append(t.applicationWaits, grant.Waited.Seconds())
			}
		}
	}
	for _, release := range plan.Releases {
		if release.Reason == plans.ReleasePreempted {
			victim := m.placed[release.Pod.UID]
			for t := victim.queue; t != nil; t = t.parent {
				t.preemptions++
			}
			for name, amount := range victim.size.All() {
				m.lost[name] += float64(amount) * m.player.Now().Sub(victim.since).Seconds()
			}
		}
	}
}

func (m *meter) seen(o *pod.Observation, gone bool) {
	if o.Ownership == nil {
		return
	}
	if m.lives.seen(o, gone); o.Node == "" {
		return
	}
	now := m.player.Now()
	switch p, counted := m.placed[o.UID]; {
	case gone || o.Phase == facts.PodStopped:
		delete(m.placed, o.UID)
		for t := p.queue; t != nil; t = t.parent {
			t.setUsed(t.used.Sub(p.size), now)
		}
	case !m.recovered:
		m.found = append(m.found, o)
	case !counted:
		p = placement{m.queueOf[o.Ownership.App], o.Size.Max(m.player.Model().Scheduler.QuotaOf(o.UID)), now}
		if p.queue == nil {
			report, _ := m.player.Model().Scheduler.ReportApplication(o.Ownership.App)
			p.queue = m.queue(cmp.Or(report.Queue, v1alpha1.RootQueue))
		}
		m.placed[o.UID] = p
		for t := p.queue; t != nil; t = t.parent {
			t.setUsed(t.used.Add(p.size), now)
		}
	}
}

func (t *tally) setUsed(used resource.Vector, now time.Time) {
	if now.After(t.since) {
		for name, amount := range t.used.All() {
			t.consumed[name] += float64(amount) * now.Sub(t.since).Seconds()
		}
		t.peak = t.peak.Max(t.used)
	}
	t.used, t.since = used, now
}

// results returns the figures of every queue, parents first, for a run that ended at a time.
func (m *meter) results(end time.Time) []QueueResult {
	s := m.player.Model().Scheduler
	for _, name := range s.QueueNames() {
		m.queue(name)
	}
	var results []QueueResult
	for _, name := range slices.SortedFunc(maps.Keys(m.queues), byPath) {
		t := m.queues[name]
		if !t.used.IsZero() {
			t.setUsed(t.used, end)
		}
		report, _ := s.ReportQueue(name)
		result := QueueResult{
			Name: name, Applications: len(t.applicationWaits), Containers: len(t.containerWaits), Preemptions: t.preemptions,
			ApplicationWait: waitsOf(t.applicationWaits), ContainerWait: waitsOf(t.containerWaits),
			BusyUntilSeconds: t.since.Sub(m.player.start).Seconds(), Fault: report.FaultMessage,
			Guaranteed: report.Status.Guaranteed, PeakUsed: t.peak.List(), MeanUsed: corev1.ResourceList{},
		}
		for name, consumed := range t.consumed {
			result.MeanUsed[name] = resource.Quantity(name, int64(math.Round(consumed/end.Sub(m.player.start).Seconds())))
		}
		results = append(results, result)
	}
	return results
}

// shares returns, for each resource, the part of the cluster that was used until a time, and the part of that use which was lost to preemption.
func (m *meter) shares(end time.Time) (use, lost Shares) {
	use, lost = Shares{}, Shares{}
	report, _ := m.player.Model().Scheduler.ReportQueue(v1alpha1.RootQueue)
	all, _ := resource.FromList(report.Status.Guaranteed)
	for name, consumed := range m.queue(v1alpha1.RootQueue).consumed {
		if has := all.Get(name); has > 0 && consumed > 0 {
			use[name], lost[name] = consumed/float64(has)/end.Sub(m.lives.first).Seconds(), m.lost[name]/consumed
		}
	}
	return use, lost
}

// allocated returns the part of each resource that is in use now.
func (m *meter) allocated() Shares {
	shares := Shares{}
	report, _ := m.player.Model().Scheduler.ReportQueue(v1alpha1.RootQueue)
	for name, used := range report.Status.Used {
		if all := report.Status.Guaranteed[name]; !all.IsZero() {
			shares[name] = used.AsApproximateFloat64() / all.AsApproximateFloat64()
		}
	}
	return shares
}

// byPath orders queues as a tree is read: root.a, root.a.x, root.a-b.
func byPath(a, b string) int { return slices.Compare(strings.Split(a, "."), strings.Split(b, ".")) }

func waitsOf(seconds []float64) Waits {
	if len(seconds) == 0 {
		return Waits{}
	}
	slices.Sort(seconds)
	var sum float64
	for _, wait := range seconds {
		sum += wait
	}
	percentile := func(p int) float64 { return seconds[(len(seconds)*p+99)/100-1] }
	return Waits{MeanSeconds: sum / float64(len(seconds)), MedianSeconds: percentile(50), P95Seconds: percentile(95), MaxSeconds: percentile(100)}
}
