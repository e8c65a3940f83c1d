package main

import (
	"context"
	"encoding/json"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/process"
)

// contestant is one way of getting pods onto nodes. It may leave out the
// functions that none of its workloads call.
type contestant struct {
	name string
	// cluster is the part of the control plane that it needs.
	cluster sandbox.Options
	// start returns the processes whose CPU and memory count as the contestant's.
	start func(context.Context, *trial) ([]*process.Process, error)
	// submit hands over a whole application, and submitPod one of its pods.
	submit    func(context.Context, *trial, application) error
	submitPod func(context.Context, *trial, *corev1.Pod) error
	// release sets about removing a submitted application's pods.
	release func(context.Context, *trial, application) error
}

func (c *contestant) String() string { return c.name }

var contestants = []*contestant{bobbin, served, stock, floor, extended, unextended}

var bobbin = &contestant{
	name: "bobbin",
	start: func(ctx context.Context, t *trial) ([]*process.Process, error) {
		operator, err := t.StartOperator(ctx, sandbox.OperatorOptions{Args: t.operatorArgs})
		if err != nil {
			return nil, err
		}
		return []*process.Process{operator.Process}, nil
	},
	submit: func(ctx context.Context, t *trial, app application) error {
		_, err := createApplication(ctx, t, app)
		return err
	},
	submitPod: func(ctx context.Context, t *trial, pod *corev1.Pod) error {
		pod.Spec.SchedulerName = v1alpha1.SchedulerName
		return t.Client.Create(ctx, pod)
	},
	release: func(ctx context.Context, t *trial, app application) error {
		kill := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"desiredState":%q}}`, v1alpha1.ApplicationKilled))
		return t.Client.Patch(ctx, &v1alpha1.Application{ObjectMeta: named(app.name)}, kill)
	},
}

// stock is the Job controller with kube-scheduler, their rate limits lifted.
var stock = &contestant{
	name:    "stock",
	cluster: sandbox.Options{Scheduler: true, ControllerManager: true, ControllerManagerArgs: []string{"--controllers=job-controller"}},
	start: func(_ context.Context, t *trial) ([]*process.Process, error) {
		return []*process.Process{t.ControllerManager, t.Scheduler}, nil
	},
	submit: func(ctx context.Context, t *trial, app application) error {
		return t.Client.Create(ctx, &batchv1.Job{
			ObjectMeta: named(app.name),
			Spec:       batchv1.JobSpec{Parallelism: new(int32(app.pods)), Completions: new(int32(app.pods)), Template: app.template()},
		})
	},
	submitPod: func(ctx context.Context, t *trial, pod *corev1.Pod) error { return t.Client.Create(ctx, pod) },
}

// floor makes Bobbin's unavoidable writes from this process, taking nodes in turn.
var floor = &contestant{
	name:  "floor",
	start: func(context.Context, *trial) ([]*process.Process, error) { return nil, nil },
	submit: func(ctx context.Context, t *trial, app application) error {
		object, err := createApplication(ctx, t, app)
		if err != nil {
			return err
		}
		if err := t.Client.Create(ctx, &v1alpha1.ContainerAllocation{
			ObjectMeta: named(v1alpha1.AllocationName(app.name, requestName)),
			Spec: v1alpha1.ContainerAllocationSpec{
				Application: v1alpha1.ApplicationReference{Name: app.name, UID: object.UID, Attempt: 1},
				Request:     requestName,
				Count:       int32(app.pods),
			},
		}); err != nil {
			return err
		}
		return t.writers.each(ctx, app.pods, func(ctx context.Context, i int) error {
			pod := app.pod(i)
			pod.Spec.NodeName = t.nextNode()
			return t.Client.Create(ctx, pod)
		})
	},
	submitPod: func(ctx context.Context, t *trial, pod *corev1.Pod) error {
		if err := t.Client.Create(ctx, pod); err != nil {
			return err
		}
		binding := &corev1.Binding{ObjectMeta: named(pod.Name), Target: corev1.ObjectReference{Kind: "Node", Name: t.nextNode()}}
		return t.Client.SubResource("binding").Create(ctx, pod, binding)
	},
	release: func(ctx context.Context, t *trial, app application) error {
		return t.writers.each(ctx, app.pods, func(ctx context.Context, i int) error { return t.Client.Delete(ctx, app.pod(i)) })
	},
}

const (
	namespace   = metav1.NamespaceDefault
	requestName = "workers"
	cohortLabel = "cohort"
	// neverSeconds keeps Bobbin from giving up on pods that no kubelet will start.
	neverSeconds = 1_000_000
)

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func createApplication(ctx context.Context, t *trial, app application) (*v1alpha1.Application, error) {
	request := v1alpha1.Request{Name: requestName, Count: int32(app.pods)}
	var err error
	if request.Template.Raw, err = json.Marshal(app.template()); err != nil {
		return nil, err
	}
	object := &v1alpha1.Application{
		ObjectMeta: named(app.name),
		Spec:       v1alpha1.ApplicationSpec{Queue: app.queue, StartTimeoutSeconds: neverSeconds, Requests: []v1alpha1.Request{request}},
	}
	return object, t.Client.Create(ctx, object)
}

func (a application) template() corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{cohortLabel: a.cohort}},
		Spec: corev1.PodSpec{
			RestartPolicy:                 corev1.RestartPolicyNever,
			TerminationGracePeriodSeconds: new(int64(0)), // No kubelet is there to finish a deletion.
			TopologySpreadConstraints:     a.spread,
			Containers: []corev1.Container{{
				Name:      "main",
				Image:     "example.com/work",
				Resources: corev1.ResourceRequirements{Requests: kubelet.Resources("1", "1Gi")},
			}},
		},
	}
}

// pod returns one of the application's pods, labelled as a Spark executor.
func (a application) pod(index int) *corev1.Pod {
	template := a.template()
	pod := &corev1.Pod{ObjectMeta: named(fmt.Sprintf("%s-%d", a.name, index)), Spec: template.Spec}
	pod.Labels = template.Labels
	pod.Labels["spark-app-selector"], pod.Labels["spark-role"] = a.name, "executor"
	return pod
}
