package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulerconfig "k8s.io/kube-scheduler/config/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
	"github.com/bobbin-dev/bobbin/test/serving"
)

// extended is Bobbin and its delegate, with applications that only the delegate can place.
var extended = &contestant{
	name: "extended",
	start: func(ctx context.Context, t *trial) ([]*process.Process, error) {
		operator, err := bobbin.start(ctx, t)
		if err != nil {
			return nil, err
		}
		delegate, err := t.installation.StartScheduler(ctx, nil)
		return append(operator, delegate), err
	},
	submit: func(ctx context.Context, t *trial, app application) error {
		app.spread = spreadOf(app)
		return bobbin.submit(ctx, t, app)
	},
}

// unextended is the same kube-scheduler without the extender, given the same pods by a bare client.
var unextended = &contestant{
	name: "unextended",
	start: func(ctx context.Context, t *trial) ([]*process.Process, error) {
		delegate, err := serving.StartScheduler(ctx, t.Cluster, func(config *schedulerconfig.KubeSchedulerConfiguration) { config.Extenders = nil })
		return []*process.Process{delegate}, err
	},
	submit: func(ctx context.Context, t *trial, app application) error {
		app.spread = spreadOf(app)
		return t.writers.each(ctx, app.pods, func(ctx context.Context, i int) error {
			pod := app.pod(i)
			pod.Spec.SchedulerName = v1alpha1.DelegateSchedulerName
			return t.writer.Create(ctx, pod)
		})
	},
}

// spreadOf asks for an application's pods to be spread over the nodes.
func spreadOf(app application) []corev1.TopologySpreadConstraint {
	return []corev1.TopologySpreadConstraint{{
		MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway,
		LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{cohortLabel: app.cohort}},
	}}
}
