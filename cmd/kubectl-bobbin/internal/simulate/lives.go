package simulate

import (
	"cmp"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/simulation"
)

// shortestRun keeps the jobs that end at once from deciding the mean slowdown. It is the usual bound in the literature.
const shortestRun = 10 * time.Second

// lives records when each application was submitted, started and ended.
type lives struct {
	player *player
	byID   map[facts.AppID]*life
	all    []*life   // In order of arrival.
	first  time.Time // When the first arrived.
}

type life struct {
	key                       types.NamespacedName
	submitted, started, ended time.Time
	// expected is the first estimate of its start that its status gave.
	expected time.Time
	running  map[types.UID]bool
	// unfinished is set while an Application has no verdict.
	unfinished bool
}

func newLives(p *player) *lives {
	return &lives{player: p, byID: map[facts.AppID]*life{}, first: p.start}
}

func (l *lives) of(id facts.AppID, key types.NamespacedName, created time.Time) *life {
	if l.byID[id] == nil {
		if len(l.all) == 0 {
			l.first = l.player.Now()
		}
		l.byID[id] = &life{key: key, submitted: created}
		l.all = append(l.all, l.byID[id])
	}
	return l.byID[id]
}

func (l *lives) follow() {
	l.player.Applications.Watch(func(change simulation.Change[*v1alpha1.Application]) {
		app := change.After
		id := pod.AppID(app.Namespace, app.UID)
		if app.Spec.Workload != nil {
			id = pod.GroupIDOf(app)
		}
		if change.Before == nil && app.Status.State.Final() {
			return
		}
		one := l.of(id, types.NamespacedName{Namespace: app.Namespace, Name: app.DisplayName()}, app.SubmitTime().Time)
		if at := app.Status.ExpectedStartTime; at != nil && one.started.IsZero() {
			one.expected = cmp.Or(one.expected, at.Time)
		}
		one.unfinished = app.Spec.Workload == nil && app.Status.Outcome == ""
	})
}

// seen follows a pod of Bobbin's.
func (l *lives) seen(o *pod.Observation, gone bool) {
	one, now, stopped := l.byID[o.Ownership.App], l.player.Now(), gone || o.Phase == facts.PodStopped
	if one == nil && o.Adoption != nil && !stopped {
		one = l.of(o.Ownership.App, types.NamespacedName{Namespace: o.Namespace, Name: o.Adoption.Name}, o.CreatedAt)
	}
	switch {
	case one == nil || o.Node == "":
	case !stopped:
		if one.running == nil {
			one.running = map[types.UID]bool{}
		}
		one.started, one.running[o.UID] = cmp.Or(one.started, o.AdmittedAt, now), true
	case one.running[o.UID]:
		if delete(one.running, o.UID); len(one.running) == 0 {
			one.running, one.ended = nil, now
		}
	}
}

func (l *lives) results() (applications []ApplicationResult, summary Summary) {
	var waits, errors []float64
	var slowdowns, near float64
	seconds := func(t time.Time) *float64 { return new(t.Sub(l.player.scenario.start).Seconds()) }
	for _, one := range l.all {
		result := ApplicationResult{Name: one.key.Name, Namespace: one.key.Namespace, SubmittedSeconds: *seconds(one.submitted)}
		wait := one.started.Sub(one.submitted)
		if !one.started.IsZero() {
			result.StartedSeconds, waits = seconds(one.started), append(waits, wait.Seconds())
		}
		if !one.expected.IsZero() {
			result.ExpectedStartSeconds = seconds(one.expected)
		}
		if expected := one.expected.Sub(one.submitted); result.StartedSeconds != nil && result.ExpectedStartSeconds != nil {
			if errors = append(errors, (wait - expected).Abs().Seconds()); wait <= 2*expected && expected <= 2*wait {
				near++
			}
		}
		if !one.ended.IsZero() && one.running == nil && !one.unfinished {
			ran := cmp.Or(l.player.ran[one.key], one.ended.Sub(one.started))
			result.EndedSeconds, summary.Ended = seconds(one.ended), summary.Ended+1
			slowdowns += max(1, one.ended.Sub(one.submitted).Seconds()/max(ran, shortestRun).Seconds())
		}
		applications = append(applications, result)
	}
	summary.Slowdown, summary.Wait = slowdowns/math.Max(float64(summary.Ended), 1), waitsOf(waits)
	summary.Estimates = Estimates{Count: len(errors), Error: waitsOf(errors), WithinFactorOfTwo: near / math.Max(float64(len(errors)), 1)}
	return applications, summary
}
