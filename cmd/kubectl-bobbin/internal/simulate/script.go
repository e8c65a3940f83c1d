package simulate

import (
	"fmt"
	"hash/crc64"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/lifecycle"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/simulation"
)

// script says how long a pod runs. Every container succeeds, and stops at once when told to.
func (p *player) script(object *corev1.Pod) simulation.Script {
	_, own := annotated(object.Annotations, annotationDuration)
	_, adopted := pod.GroupOf(object)
	switch app := p.ownerOf(object); {
	case own:
	case app == nil && !adopted:
		return simulation.Script{Duration: simulation.Forever}
	case app != nil && object.Labels[v1alpha1.LabelRole] == string(v1alpha1.RoleMaster) && p.hasWorkers(app):
		p.masters[app.UID] = object.UID
		p.After(0, func() { p.endMasterIfDone(simulation.KeyOf(app)) })
		return simulation.Script{Duration: simulation.Forever}
	}
	var index int32
	if claim := pod.Observe(object).Ownership; claim != nil {
		index = claim.Container.Index
	}
	left := p.durations(object)(index)
	// A default is a guess at what is left, and only a stated time is the whole.
	if _, stated := p.durationOf(object); stated && object.Status.StartTime != nil {
		left -= p.Now().Sub(object.Status.StartTime.Time)
	}
	return simulation.Script{Duration: left}
}

// durations says how long each index of a pod's ask runs, which is the same in every try and every run.
func (p *player) durations(object *corev1.Pod) func(index int32) time.Duration {
	identity := simulation.KeyOf(object).String()
	if app := p.ownerOf(object); app != nil {
		identity = simulation.KeyOf(app).String() + "/" + object.Labels[v1alpha1.LabelRole]
		for _, variable := range object.Spec.Containers[0].Env {
			if variable.Name == v1alpha1.EnvRequest {
				identity += "/" + variable.Value
			}
		}
	}
	duration, _ := p.durationOf(object)
	if seconds := object.Spec.ActiveDeadlineSeconds; seconds != nil && *seconds > 0 && *seconds < int64(duration.most/time.Second) {
		duration.most = time.Duration(*seconds) * time.Second
		duration.least = min(duration.least, duration.most)
	}
	return duration.series(identity)
}

// durationOf returns a pod's time, and whether an annotation states it.
func (p *player) durationOf(object *corev1.Pod) (span, bool) {
	duration, stated := annotated(object.Annotations, annotationDuration)
	if app := p.ownerOf(object); !stated && app != nil {
		duration, stated = annotated(app.Annotations, annotationDuration)
		if ran, isJob := p.ran[simulation.KeyOf(app)]; isJob {
			return span{ran, ran}, true
		}
	}
	if !stated {
		return p.duration, false
	}
	return duration, true
}

func (p *player) ownerOf(object *corev1.Pod) *v1alpha1.Application {
	if object.Labels[v1alpha1.LabelApplicationUID] == "" {
		return nil
	}
	return p.Applications.Get(types.NamespacedName{Namespace: object.Namespace, Name: object.Labels[v1alpha1.LabelApplication]})
}

func (p *player) hasWorkers(app *v1alpha1.Application) bool {
	return p.asking.Has(simulation.KeyOf(app)) || slices.ContainsFunc(app.Spec.Requests, func(r v1alpha1.Request) bool { return r.Count > 0 })
}

// playMasters has a master last until its application's workers are done.
func (p *player) playMasters() {
	for _, e := range p.allocations {
		p.asking.Insert(applicationOf(e.object))
	}
	p.Allocations.Watch(func(change simulation.Change[*v1alpha1.ContainerAllocation]) {
		if meta.IsStatusConditionTrue(change.After.Status.Conditions, v1alpha1.ConditionDone) {
			p.After(0, func() { p.endMasterIfDone(applicationOf(change.After)) })
		}
	})
	p.Applications.Watch(func(change simulation.Change[*v1alpha1.Application]) {
		if app := change.After; change.Before == nil && app.Spec.ExternalMaster() != nil {
			duration, stated := annotated(app.Annotations, annotationDuration)
			if !stated {
				duration = p.duration
			}
			p.After(duration.draw(simulation.KeyOf(app).String()), func() { p.endMasterIfDone(simulation.KeyOf(app)) })
		}
	})
}

func applicationOf(a *v1alpha1.ContainerAllocation) types.NamespacedName {
	return types.NamespacedName{Namespace: a.Namespace, Name: a.Spec.Application.Name}
}

func (p *player) endMasterIfDone(key types.NamespacedName) {
	app := p.Applications.Get(key)
	if app == nil || app.Spec.Master == nil || app.Status.Outcome != "" {
		return
	}
	if p.Model() == nil { // A snapshot's masters are taken up before the operator starts.
		p.After(1, func() { p.endMasterIfDone(key) })
		return
	}
	view := p.Model().View(key)
	busy := func(a lifecycle.ObservedAllocation) bool {
		return a.Current && a.Report.Counts.Pending+a.Report.Counts.Starting+a.Report.Counts.Running > 0
	}
	if view.Application == nil || len(view.MissingRequests()) > 0 || slices.ContainsFunc(view.Allocations, busy) {
		return
	}
	if app.Spec.ExternalMaster() == nil {
		p.Kubelets.Exit(p.masters[app.UID], 0)
		return
	}
	_, err := p.Applications.EditSpec(simulation.Same(app), func(app *v1alpha1.Application) {
		app.Spec.Master = app.Spec.Master.DeepCopy()
		app.Spec.Master.External.Outcome = v1alpha1.ApplicationSucceeded
	})
	p.errs = append(p.errs, err)
}

// The annotations that say when work arrives and how long it runs.
const (
	annotationDuration = "simulate.bobbin.dev/duration"
	annotationArrival  = "simulate.bobbin.dev/arrival"
)

const longestTime = facts.LongestTime

// span is a time, or a range that each container draws its own from.
type span struct{ least, most time.Duration }

// parseSpan reads "10m" or "1m-1h".
func parseSpan(text string) (span, error) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	least, errLeast := time.ParseDuration(strings.TrimSpace(from))
	most, errMost := time.ParseDuration(strings.TrimSpace(to))
	if errLeast != nil || errMost != nil || most < least || most > longestTime {
		return span{}, fmt.Errorf("expected a time such as 90s or a range such as 1m-1h, of at most ten years, and found %q", text)
	}
	return span{least, most}, nil
}

var checksum = crc64.MakeTable(crc64.ISO)

// series picks, for each index, a whole number of seconds into the range. The picks depend
// on the identity alone, so a container runs equally long under every configuration.
func (s span) series(identity string) func(index int32) time.Duration {
	seed, choices := crc64.Checksum([]byte(identity), checksum), uint64((s.most-s.least)/time.Second+1)
	return func(index int32) time.Duration {
		return s.least + time.Duration(rand.NewPCG(seed, uint64(index)).Uint64()%choices)*time.Second
	}
}

func (s span) draw(identity string) time.Duration { return s.series(identity)(0) }

// annotated reads a time from annotations, if they state one that can be read.
func annotated(annotations map[string]string, key string) (span, bool) {
	text, stated := annotations[key]
	if !stated {
		return span{}, false
	}
	s, err := parseSpan(text)
	return s, err == nil
}

func checkTimes(annotations map[string]string) error {
	for _, key := range []string{annotationDuration, annotationArrival} {
		if text, stated := annotations[key]; stated {
			if _, err := parseSpan(text); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}
