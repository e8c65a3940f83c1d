package main

import (
	"context"
	"encoding/json"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/hack/sandbox/install"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
)

// contestant is one way of getting pods onto nodes. It may leave out the
// functions that none of its workloads call.
type contestant struct {
	name string
	// needs is the part of Kubernetes that works for it, and counts as its own.
	needs components
	// start adds to the trial's processes, whose CPU and memory count as the contestant's.
	start []step
	// submit hands over a whole application, and submitPod one of its pods.
	submit    func(context.Context, *trial, application) error
	submitPod func(context.Context, *trial, *corev1.Pod) error
	// release sets about removing a submitted application's pods.
	release func(context.Context, *trial, application) error
}

func (c *contestant) String() string { return c.name }

var contestants = append([]*contestant{bobbin, hookless, adopting, stock, floor, twin}, peers...)

// bobbin is the operator with the chart's flags, webhook and policies.
var bobbin = &contestant{
	name:  "bobbin",
	start: []step{installBobbin, startOperator, startDelegate},
	submit: func(ctx context.Context, t *trial, app application) error {
		_, err := createApplication(ctx, t, app)
		return err
	},
	submitPod: submitPodTo(v1alpha1.SchedulerName),
	release: func(ctx context.Context, t *trial, app application) error {
		kill := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"desiredState":%q}}`, v1alpha1.ApplicationKilled))
		return t.Client.Patch(ctx, &v1alpha1.Application{ObjectMeta: named(app.name)}, kill)
	},
}

// hookless is the operator without its webhook and policies, which shows what they cost.
var hookless = &contestant{name: "hookless", start: []step{installBobbin, startHookless}, submit: bobbin.submit, submitPod: bobbin.submitPod}

// adopting is the Job controller with Bobbin as its pods' scheduler.
var adopting = &contestant{
	name:  "adopting",
	needs: components{controllers: []string{jobController}},
	start: bobbin.start,
	submit: func(ctx context.Context, t *trial, app application) error {
		job := app.job()
		job.Spec.Template.Spec.SchedulerName = v1alpha1.SchedulerName
		return t.Client.Create(ctx, job)
	},
}

// stock is the Job controller with kube-scheduler, their rate limits lifted.
var stock = &contestant{
	name:      "stock",
	needs:     components{scheduler: true, controllers: []string{jobController}},
	submit:    func(ctx context.Context, t *trial, app application) error { return t.Client.Create(ctx, app.job()) },
	submitPod: submitPodTo(corev1.DefaultSchedulerName),
}

// floor makes Bobbin's unavoidable writes from this process, taking nodes in turn.
var floor = &contestant{
	name: "floor",
	submit: func(ctx context.Context, t *trial, app application) error {
		return createPods(ctx, t, app, barePod)
	},
	submitPod: func(ctx context.Context, t *trial, pod *corev1.Pod) error {
		if err := t.Client.Create(ctx, pod); err != nil {
			return err
		}
		binding := &corev1.Binding{ObjectMeta: named(pod.Name), Target: corev1.ObjectReference{Kind: "Node", Name: t.nextNode()}}
		return t.writer.SubResource("binding").Create(ctx, pod, binding)
	},
	release: func(ctx context.Context, t *trial, app application) error {
		return t.writers.each(ctx, app.pods, func(ctx context.Context, i int) error { return t.writer.Delete(ctx, app.pod(i)) })
	},
}

// twin is the floor with the pods that Bobbin makes, whose labels, owner and variables the API server must store.
var twin = &contestant{
	name: "twin",
	submit: func(ctx context.Context, t *trial, app application) error {
		return createPods(ctx, t, app, podOfBobbin)
	},
	release: floor.release,
}

func installBobbin(ctx context.Context, t *trial) (err error) {
	t.installation, err = install.Apply(ctx, t.Cluster)
	return err
}

func startOperator(ctx context.Context, t *trial) error {
	return t.adopt(t.installation.StartOperator(ctx, t.operatorArgs...))
}

func startHookless(ctx context.Context, t *trial) error {
	for _, base := range []string{"config/webhook", "config/policy"} {
		if _, err := t.Kubectl(ctx, "delete", "--kustomize="+base); err != nil {
			return err
		}
	}
	options := t.installation.ShippedOptions(append([]string{"--webhook-bind-address="}, t.operatorArgs...)...)
	return t.adopt(t.StartOperator(ctx, options))
}

// startDelegate leaves the delegate out of the contestant's own figures, but it takes its share of the machine.
func startDelegate(ctx context.Context, t *trial) (err error) {
	if t.installed {
		_, err = t.installation.StartDelegate(ctx)
	}
	return err
}

const (
	jobController = "job-controller"
	requestName   = "workers"
	// neverSeconds keeps Bobbin from giving up on pods that no kubelet will start.
	neverSeconds = 1_000_000
)

func submitPodTo(schedulerName string) func(context.Context, *trial, *corev1.Pod) error {
	return func(ctx context.Context, t *trial, pod *corev1.Pod) error {
		pod.Spec.SchedulerName = schedulerName
		return t.Client.Create(ctx, pod)
	}
}

func createApplication(ctx context.Context, t *trial, app application) (*v1alpha1.Application, error) {
	request := v1alpha1.Request{Name: requestName, Count: int32(app.pods)}
	if app.within != "" {
		request.Topology = &v1alpha1.Topology{Required: v1alpha1.LabelKey(app.within)}
	}
	var err error
	if request.Template.Raw, err = json.Marshal(app.template()); err != nil {
		return nil, err
	}
	object := &v1alpha1.Application{
		ObjectMeta: named(app.name),
		Spec: v1alpha1.ApplicationSpec{
			Queue: app.queue, StartTimeoutSeconds: neverSeconds, TTLSecondsAfterFinished: app.ttl(), Requests: []v1alpha1.Request{request},
		},
	}
	return object, t.Client.Create(ctx, object)
}

func (a application) job() *batchv1.Job {
	job := &batchv1.Job{
		ObjectMeta: named(a.name),
		Spec: batchv1.JobSpec{
			Parallelism: new(int32(a.pods)), Completions: new(int32(a.pods)), TTLSecondsAfterFinished: a.ttl(), Template: a.template(),
		},
	}
	if a.within != "" {
		job.Spec.CompletionMode = new(batchv1.IndexedCompletion)
		job.Spec.Template.Annotations = map[string]string{"kueue.x-k8s.io/podset-required-topology": a.within}
	}
	return job
}

// podKind says which pods a client makes for an application.
type podKind int

const (
	barePod podKind = iota
	podOfBobbin
)

// createPods makes the writes that Bobbin cannot avoid for an application.
func createPods(ctx context.Context, t *trial, app application, kind podKind) error {
	object, err := createApplication(ctx, t, app)
	if err != nil {
		return err
	}
	allocation := &v1alpha1.ContainerAllocation{
		ObjectMeta: named(v1alpha1.AllocationName(app.name, requestName)),
		Spec: v1alpha1.ContainerAllocationSpec{
			Application: v1alpha1.ApplicationReference{Name: app.name, UID: object.UID, Attempt: 1},
			Request:     requestName,
			Count:       int32(app.pods),
		},
	}
	if err := t.writer.Create(ctx, allocation); err != nil {
		return err
	}
	podAt := func(index int) (*corev1.Pod, error) { return app.pod(index), nil } //nolint:unparam // The other kind can fail.
	if kind == podOfBobbin {
		if podAt, err = app.bobbinPods(object, allocation); err != nil {
			return err
		}
	}
	return t.writers.each(ctx, app.pods, func(ctx context.Context, i int) error {
		pod, err := podAt(i)
		if err != nil {
			return err
		}
		pod.Spec.NodeName = t.nextNode()
		return t.writer.Create(ctx, pod)
	})
}

// bobbinPods returns a function that makes the pods that Bobbin would, under the names of the bare ones.
func (a application) bobbinPods(object *v1alpha1.Application, allocation *v1alpha1.ContainerAllocation) (func(int) (*corev1.Pod, error), error) {
	template, err := pod.Parse(&object.Spec.Requests[0].Template)
	if err != nil {
		return nil, err
	}
	admitted := pod.AdmittedTemplate{Template: template, Admitted: &pod.Admitted{Shape: template.Estimate()}}
	return func(index int) (*corev1.Pod, error) {
		container := facts.ContainerID{Ask: pod.AskID(namespace, allocation.UID), Index: int32(index)}
		builder := pod.Builder{
			Grant:       plans.Grant{Role: v1alpha1.RoleWorker, Container: container},
			Application: object, Allocation: allocation, Template: admitted,
		}
		manifest, err := builder.Manifest("")
		if err != nil {
			return nil, err
		}
		manifest.Pod.Name = a.podName(index)
		return manifest.Pod, nil
	}, nil
}
