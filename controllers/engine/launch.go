package engine

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/controllers/admit"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/scheduler"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=create;patch
// +kubebuilder:rbac:groups="",resources=pods/binding,verbs=create

// launch is a grant on its way to becoming a pod.
type launch struct{ model.Launch }

func (e *Engine) launch(ctx context.Context, l *launch) error {
	e.pacer.busy()
	failure, err := l.Run(e.Host(), launcher{ctx, e})
	if err == nil {
		countLaunch(l.Grant, failure)
	}
	return err
}

func (e *Engine) checkOverdue(ctx context.Context, l *launch) error {
	return l.CheckOverdue(e.Host(), launcher{ctx, e})
}

// launcher implements model.Launcher for one try, whose context it holds.
type launcher struct {
	ctx    context.Context
	engine *Engine
}

func (w launcher) Write(l *model.Launch) (time.Time, error) {
	sent := time.Now()
	return sent, w.engine.write(w.ctx, l)
}

func (w launcher) ReadPod(ref scheduler.PodRef) (*corev1.Pod, error) {
	return w.engine.client.CoreV1().Pods(ref.Namespace).Get(w.ctx, ref.Name, metav1.GetOptions{})
}

func (w launcher) MakeWay() { w.engine.launching.Add(-1) }

func (e *Engine) write(ctx context.Context, l *model.Launch) error {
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
	binding := &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID, Annotations: annotations},
		Target:     corev1.ObjectReference{Kind: "Node", Name: node},
	}
	// The typed client would send JSON, which costs the API server more to read.
	return e.client.CoreV1().RESTClient().Post().UseProtobufAsDefault().Namespace(ref.Namespace).Resource("pods").Name(ref.Name).
		SubResource("binding").Body(binding).Do(ctx).Error()
}
