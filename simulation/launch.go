package simulation

import (
	"errors"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

var (
	errUnwanted = errors.New("the container is no longer wanted")
	errInDoubt  = errors.New("an earlier write may still land")
)

// launch is a grant on its way to becoming a pod.
type launch struct {
	model.Launch
	// doubtful is when the latest write was sent that may or may not have landed.
	doubtful time.Time
	// aside says that it no longer counts against how far the ledger may plan ahead.
	aside bool
}

func refOf(p scheduler.PodRef) Ref {
	return Ref{NamespacedName: types.NamespacedName{Namespace: p.Namespace, Name: p.Name}, UID: p.UID}
}

// run makes a grant's write, and repeats it until it has landed or no longer can.
func (l *launch) run(t *task) error {
	err, wanted := errUnwanted, t.read().StillWants(l.Grant)
	if !l.doubtful.IsZero() && !t.read().Ledger.InFlight(l.Container) {
		err = nil
	} else if wanted {
		err = t.request(func() error { return l.write(t.Cluster) })
		if errors.Is(err, errTimeout) {
			l.doubtful = t.now
			t.read().Ledger.Doubt(l.Container, t.now.Add(lateWriteWindow))
			return err
		}
	}
	landed := err == nil
	if !landed && (apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || !l.doubtful.IsZero()) {
		var readErr error
		if landed, readErr = l.landed(t); readErr != nil {
			return readErr
		}
		if !landed && t.now.Sub(l.doubtful) < lateWriteWindow {
			l.setAside(t)
			return errInDoubt
		}
	}
	l.setAside(t)
	switch m := t.update(); {
	case landed:
		m.Launched(&l.Launch)
	case !wanted || apierrors.IsAlreadyExists(err):
		m.LaunchFailed(&l.Launch, scheduler.LaunchFailure{Kind: scheduler.Retry, Message: err.Error()})
	default:
		m.LaunchFailed(&l.Launch, scheduler.LaunchFailure{Kind: scheduler.Refusal, Message: err.Error()})
	}
	return nil
}

func (l *launch) setAside(t *task) {
	if !l.aside {
		l.aside, t.news = true, true
		t.launching--
	}
}

func (l *launch) write(c *Cluster) error {
	if l.Pod == nil {
		manifest, err := l.Manifest(v1alpha1.DelegateSchedulerName)
		if err == nil {
			_, err = c.Pods.Create(manifest.Pod)
		}
		return err
	}
	if l.Route == scheduler.Direct {
		return c.bind(refOf(*l.Pod), l.Node, l.Record)
	}
	_, err := c.Pods.EditSpec(refOf(*l.Pod), func(p *corev1.Pod) {
		p.Annotations, p.Spec.NodeSelector = merged(p.Annotations, l.Record), merged(p.Spec.NodeSelector, l.NodeSelector)
		p.Spec.SchedulingGates = without(p.Spec.SchedulingGates, corev1.PodSchedulingGate{Name: v1alpha1.GateQuota})
	})
	return err
}

// bind puts a pod on a node, as the binding subresource does.
func (c *Cluster) bind(ref Ref, node string, annotations map[string]string) error {
	p, err := c.Pods.find(ref)
	if err != nil {
		return err
	}
	if p.Spec.NodeName != "" || p.DeletionTimestamp != nil {
		return apierrors.NewConflict(c.Pods.resource, ref.Name, errors.New("it is bound already, or being deleted"))
	}
	_, err = c.Pods.Edit(ref, func(p *corev1.Pod) { p.Spec.NodeName, p.Annotations = node, merged(p.Annotations, annotations) })
	return err
}

func (l *launch) landed(t *task) (bool, error) {
	ref, named := l.Target()
	if !named {
		return false, nil
	}
	stored, err := get(t, t.Pods, refOf(ref))
	return err == nil && stored != nil && l.LandedIn(stored), err
}

func (l *launch) checkOverdue(t *task) error {
	if landed, err := l.landed(t); landed || err != nil {
		return err
	}
	t.update().LaunchFailed(&l.Launch, scheduler.LaunchFailure{Kind: scheduler.Retry, Message: "the pod was gone before it was seen"})
	return nil
}

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
