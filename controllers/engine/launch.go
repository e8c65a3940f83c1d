package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/bobbin-dev/bobbin/controllers/admit"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=create;patch
// +kubebuilder:rbac:groups="",resources=pods/binding,verbs=create

// writeTimeout bounds one request, so that a dead connection does not hold a worker for ever.
const writeTimeout = 40 * time.Second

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

// launch makes a grant's one write. It keeps the charge until the write has either landed or
// can no longer land, and until then repeats it under the same name, on the same node.
func (e *Engine) launch(ctx context.Context, l *launch) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	e.pacer.busy()

	err, sent := errUnwanted, time.Now()
	var wanted, seen bool
	e.read(func(m *model.Model) {
		wanted, seen = m.StillWants(l.Grant), !l.doubtful.IsZero() && !m.Ledger.InFlight(l.Container)
	})
	if seen {
		err = nil // If the pod has gone since, writing again would make one that nobody granted.
	} else if wanted {
		err = e.write(ctx, l)
	}
	switch {
	case err == nil:
		e.answer(l, nil)
		return nil
	case apierrors.IsTooManyRequests(err) || utilnet.IsConnectionRefused(err):
		return err
	case wanted && !refused(err):
		l.doubtful = sent
		e.read(func(m *model.Model) { m.Ledger.Doubt(l.Container, sent.Add(lateWriteWindow)) })
		return err
	}

	// A refusal says nothing of an earlier write: a full quota refuses even a pod that exists.
	if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || !l.doubtful.IsZero() {
		switch landed, readErr := e.landed(ctx, l); {
		case readErr != nil:
			return readErr
		case landed:
			e.answer(l, nil)
			return nil
		case time.Since(l.doubtful) < lateWriteWindow:
			e.setAside(l) // It only waits, and enough of its kind would stop every other launch.
			e.update(func(*model.Model) {})
			return errInDoubt
		}
	}
	failure := &scheduler.LaunchFailure{Kind: scheduler.Refusal, Message: err.Error()}
	if !wanted || apierrors.IsAlreadyExists(err) {
		failure.Kind = scheduler.Retry
	} else if l.Pod == nil && admit.Invalid(err) && !admit.ByPolicy(err) {
		failure.Kind = scheduler.Invalid // A policy that passed the dry run may well pass the pod again.
	}
	e.answer(l, failure)
	return nil
}

// refused reports whether an error says that the write was certainly not stored.
func refused(err error) bool {
	var status apierrors.APIStatus
	if !errors.As(err, &status) {
		return admit.Invalid(err)
	}
	return status.Status().Code < http.StatusInternalServerError || admit.ByPolicy(err)
}

func (e *Engine) setAside(l *launch) {
	if !l.aside {
		l.aside = true
		e.launching.Add(-1)
	}
}

func (e *Engine) answer(l *launch, failure *scheduler.LaunchFailure) {
	e.setAside(l)
	countLaunch(l.Grant, failure)
	e.update(func(m *model.Model) {
		if failure == nil {
			m.Launched(&l.Launch)
		} else {
			m.LaunchFailed(&l.Launch, *failure)
		}
	})
}

func (e *Engine) write(ctx context.Context, l *launch) error {
	switch {
	case l.Pod == nil:
		manifest, err := l.Manifest(e.options.Delegate)
		if err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		// The watch reports the stored pod, so the answer is not decoded.
		return admit.Create(e.client, manifest).Do(ctx).Error()
	case l.Route == scheduler.Direct:
		return e.bind(ctx, *l.Pod, l.Node, l.Record)
	}
	return e.ungate(ctx, *l.Pod, l.NodeSelector, l.Record)
}

// bind puts a pod on a node. The API server copies the annotations onto the pod in the same write.
func (e *Engine) bind(ctx context.Context, ref scheduler.PodRef, node string, annotations map[string]string) error {
	return e.client.CoreV1().Pods(ref.Namespace).Bind(ctx, &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID, Annotations: annotations},
		Target:     corev1.ObjectReference{Kind: "Node", Name: node},
	}, metav1.CreateOptions{})
}

// landed reads the pod to see whether a grant's write is stored.
func (e *Engine) landed(ctx context.Context, l *launch) (bool, error) {
	ref, named := l.Target()
	if !named {
		return false, nil // Its owner is gone, and the ledger releases the pod if it ever turns up.
	}
	stored, err := e.client.CoreV1().Pods(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("read pod %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return l.LandedIn(stored), nil
}

// checkOverdue settles a launch that the watch has not confirmed. A pod that exists is left to
// the watch, which will list again, so that facts about pods only ever come in one order.
func (e *Engine) checkOverdue(ctx context.Context, l *launch) error {
	if landed, err := e.landed(ctx, l); landed || err != nil {
		return err
	}
	e.update(func(m *model.Model) {
		m.LaunchFailed(&l.Launch, scheduler.LaunchFailure{Kind: scheduler.Retry, Message: "the pod was gone before it was seen"})
	})
	return nil
}
