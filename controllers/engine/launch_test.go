package engine

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/controllers/statusrate"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// fakePods gives every create one answer, and stores no pod.
type fakePods struct {
	PodClient
	answer error
	reads  int
}

func (f *fakePods) Create(context.Context, pod.Manifest) (*corev1.Pod, error) { return nil, f.answer }

func (f *fakePods) Get(_ context.Context, ref facts.PodRef) (*corev1.Pod, error) {
	f.reads++
	return nil, apierrors.NewNotFound(corev1.Resource("pods"), ref.Name)
}

// tally is what a try of a launch did.
type tally struct {
	Reads              int
	LeftBacklog, Again bool
	Failure            *facts.LaunchFailure
}

func TestWhatTheAnswerToALaunchMeans(t *testing.T) {
	const denied = `admission webhook "policy.example.com" denied the request`
	template, err := pod.Parse(&v1alpha1.PodTemplate{RawExtension: runtime.RawExtension{Raw: []byte(`{"spec":{"containers":[{"name":"c"}]}}`)}})
	if err != nil {
		t.Fatal(err)
	}
	pods := corev1.Resource("pods")
	for name, c := range map[string]struct {
		answer error
		want   tally
	}{
		"stored":                    {nil, tally{LeftBacklog: true}},
		"throttled":                 {apierrors.NewTooManyRequests("slow down", 1), tally{Again: true}},
		"never connected":           {fmt.Errorf("dial: %w", syscall.ECONNREFUSED), tally{Again: true}},
		"timed out":                 {apierrors.NewTimeoutError("no answer", 0), tally{Again: true}},
		"over a quota":              {apierrors.NewForbidden(pods, "p", errors.New("exceeded quota: q")), failed(facts.OverQuota, 0)},
		"invalid since its dry run": {apierrors.NewBadRequest("no image"), failed(facts.Refusal, 0)},
		"lost a race for a quota":   {apierrors.NewConflict(corev1.Resource("resourcequotas"), "q", errors.New("modified")), tally{Again: true}},
		"a policy gives a 429":      {apierrors.NewTooManyRequests(denied, 1), failed(facts.Refusal, 0)},
		"a policy calls it bad":     {apierrors.NewBadRequest(denied), failed(facts.Refusal, 0)},
		"a policy gives a 500":      {apierrors.NewInternalError(errors.New(denied)), failed(facts.Refusal, 0)},
		"another pod has the name":  {apierrors.NewAlreadyExists(pods, "p"), failed(facts.Retry, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			client := &fakePods{answer: c.answer}
			e := &Engine{
				Options: Options{Options: model.DefaultOptions()}, Executor: Executor{Plan: func() {}}, Clock: clock.RealClock{}, Pods: client,
				StatusRate: statusrate.New(clock.RealClock{}, statusrate.Quiet, statusrate.Busy, func() {}),
			}
			e.Start()
			app := &v1alpha1.Application{
				ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "a", UID: "uid", ResourceVersion: "1", Finalizers: []string{v1alpha1.Finalizer}},
				Spec:       v1alpha1.ApplicationSpec{Master: &v1alpha1.Master{Template: &v1alpha1.PodTemplate{}}},
			}
			e.Observe(app, false)
			id := pod.AppID(app.Namespace, app.UID)
			launch := &Launch{Launch: e.model.LaunchOf(plans.Grant{
				App: id, Role: v1alpha1.RoleMaster, Container: facts.ContainerID{Ask: pod.ControlAskID(id, v1alpha1.RoleMaster, 1)},
			})}
			launch.Template.Template = template

			again := e.Launch(t.Context(), launch) != nil
			got := tally{Reads: client.reads, LeftBacklog: launch.leftBacklog, Again: again, Failure: launch.Failure}
			if c.want.Failure != nil {
				c.want.Failure.Message = c.answer.Error()
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func failed(kind facts.FailureKind, reads int) tally {
	return tally{Reads: reads, LeftBacklog: true, Failure: &facts.LaunchFailure{Kind: kind}}
}
