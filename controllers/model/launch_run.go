package model

import (
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/bobbin-dev/bobbin/scheduler"
)

var (
	errUnwanted = errors.New("the container is no longer wanted")
	errInDoubt  = errors.New("an earlier write may still land")
)

// Launcher makes the requests of launches.
type Launcher interface {
	// Write creates, binds or ungates the launch's pod, and says when the request left.
	Write(*Launch) (sent time.Time, err error)
	// ReadPod reads a pod by its name from the API server, and not from a cache.
	ReadPod(scheduler.PodRef) (*corev1.Pod, error)
	// MakeWay says, once for each launch, that it no longer counts against how far the ledger may plan ahead.
	MakeWay()
}

// Run makes a grant's one write, and tells the model what became of it. After an error it must be run again:
// the charge stays until the write has either landed or can no longer land, and until then the write is
// repeated under the same name, on the same node. Otherwise the failure is nil if the write is stored.
func (l *Launch) Run(h Host, launcher Launcher) (*scheduler.LaunchFailure, error) {
	failure, err := l.try(h, launcher)
	// One that is in doubt only waits, and enough of its kind would stop every other launch.
	if err != nil && !errors.Is(err, errInDoubt) {
		return nil, err
	}
	if !l.madeWay {
		l.madeWay = true
		launcher.MakeWay()
	}
	h.Update(func(m *Model) {
		if failure != nil {
			m.launchFailed(l, *failure)
		} else if err == nil {
			m.launched(l)
		}
	})
	return failure, err
}

func (l *Launch) try(h Host, launcher Launcher) (*scheduler.LaunchFailure, error) {
	var wanted, seen bool
	h.Read(func(m *Model) {
		wanted, seen = m.stillWants(l.Grant), !l.doubtful.IsZero() && !m.Ledger.InFlight(l.Container)
	})
	if seen {
		return nil, nil // If the pod has gone since, writing again would make one that nobody granted.
	}
	if !wanted {
		return l.giveUp(h, launcher, errUnwanted)
	}
	switch sent, err := launcher.Write(l); {
	case err == nil || turnedAway(err):
		return nil, err
	case NotStored(err):
		return l.giveUp(h, launcher, err)
	default:
		l.doubtful = sent
		h.Read(func(m *Model) { m.Ledger.Doubt(l.Container, sent.Add(LateWriteWindow)) })
		return nil, err
	}
}

// giveUp returns the failure that a cause amounts to, unless an earlier write has landed or still may.
func (l *Launch) giveUp(h Host, launcher Launcher, cause error) (*scheduler.LaunchFailure, error) {
	// A refusal says nothing of an earlier write: a full quota refuses even a pod that exists.
	if apierrors.IsAlreadyExists(cause) || apierrors.IsConflict(cause) || !l.doubtful.IsZero() {
		if landed, err := l.landed(launcher); landed || err != nil {
			return nil, err
		}
		if h.Now().Sub(l.doubtful) < LateWriteWindow {
			return nil, errInDoubt
		}
	}
	failure := &scheduler.LaunchFailure{Kind: scheduler.Refusal, Message: cause.Error()}
	if errors.Is(cause, errUnwanted) || apierrors.IsAlreadyExists(cause) {
		failure.Kind = scheduler.Retry
	} else if l.Pod == nil && Invalid(cause) && !byPolicy(cause) {
		failure.Kind = scheduler.Invalid // A policy that passed the dry run may well pass the pod again.
	}
	return failure, nil
}

// landed reads the pod to see whether the launch's write is stored.
func (l *Launch) landed(launcher Launcher) (bool, error) {
	ref, named := l.target()
	if !named {
		return false, nil // Its owner is gone, and the ledger releases the pod if it ever turns up.
	}
	stored, err := launcher.ReadPod(ref)
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("read pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return l.landedIn(stored), nil
}

// CheckOverdue settles a launch that the watch has not confirmed. A pod that exists is left to
// the watch, which will list again, so that facts about pods only ever come in one order.
func (l *Launch) CheckOverdue(h Host, launcher Launcher) error {
	if landed, err := l.landed(launcher); landed || err != nil {
		return err
	}
	h.Update(func(m *Model) {
		m.launchFailed(l, scheduler.LaunchFailure{Kind: scheduler.Retry, Message: "the pod was gone before it was seen"})
	})
	return nil
}
