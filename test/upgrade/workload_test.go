package upgrade

import (
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/test/harness"
)

const (
	master  = v1alpha1.RoleMaster
	worker  = v1alpha1.RoleWorker
	cleanup = v1alpha1.RoleCleanup
)

// Most work runs on general. The other two are full: one is being preempted, and a clean-up waits for the other.
var workloadNodes = []recordedNode{{"general", "64", 2}, {"contested", "4", 0}, {"full", "1", 0}}

const workloadQueues = `
{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: root}, spec: {cluster: {preemptionNoticeSeconds: 90, deviceClasses: {gpu.sandbox.bobbin.dev: example.com/gpu}}}}
---
{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: root.etl}, spec: {capacity: 40%}}
---
{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: root.ml}, spec: {capacity: 40%}}
---
{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: root.owner}, spec: {capacity: 10%}}
---
{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: root.borrower}, spec: {capacity: 0%}}
---
{apiVersion: bobbin.dev/v1alpha1, kind: Queue, metadata: {name: root.capped}, spec: {capacity: 1%, resources: {cpu: {maxCapacity: 1}}}}
`

// on returns a pod of one CPU that runs on a node until the test ends it.
func on(node string) corev1.PodSpec {
	spec := harness.Spec("1", harness.Forever)
	spec.NodeSelector = map[string]string{corev1.LabelHostname: node}
	spec.TerminationGracePeriodSeconds = new(int64(3600))
	return spec
}

// runWorkload brings work of every kind to the middle of its life, and returns once the statuses show that.
func (w *world) runWorkload() {
	w.Must(w.CreateNamespace(w.Ctx, namespace))
	w.Must(w.Apply(workloadQueues))
	for _, queue := range []string{"root.etl", "root.ml", "root.owner", "root.borrower", "root.capped"} {
		w.AwaitUsed(queue, "0")
	}
	w.Claim("data")
	_, err := w.Kubectl(w.Ctx, "create", "rolebinding", "alice", "--namespace", namespace, "--clusterrole=edit", "--user=alice")
	w.Must(err)
	identity, err := w.User("alice", "analysts")
	w.Must(err)
	user := w.ClientFor(identity)

	w.runApplications(user)
	w.runAdoptedPods(user)
	w.runConstrainedWork(user)
	w.runCleanups(user)
	w.beginPreemption(user)
	for queue, cpus := range map[string]string{"root.etl": "10", "root.ml": "22", "root.capped": "1", "root.borrower": "4", "root.owner": "0"} {
		w.AwaitUsed(queue, cpus)
	}
}

func (w *world) submit(user client.Client, builder *harness.Builder) *v1alpha1.Application {
	app := builder.Build()
	w.Must(user.Create(w.Ctx, app))
	return app
}

func (w *world) runApplications(user client.Client) {
	w.submit(user, harness.App("finished").Queue("root.etl").Workers(1, on("general")))
	w.Exit(w.AwaitRunning("finished", worker, 1)[0], 0)
	w.AwaitState("finished", v1alpha1.ApplicationSucceeded)

	// A master in its second attempt, with an ask of its own, a success and a failure.
	directed := w.submit(user, harness.App("directed").Queue("root.etl").Master(on("general")).Workers(2, on("general")).Cleanup(on("general")))
	w.Exit(w.AwaitRunning("directed", master, 1)[0], 1)
	w.AwaitApp("directed", "in its second attempt", func(s *v1alpha1.ApplicationStatus) bool { return s.Attempt == 2 && s.Containers.Running == 2 })
	w.Must(user.Create(w.Ctx, &v1alpha1.ContainerAllocation{
		ObjectMeta: metav1.ObjectMeta{Name: "directed.maps"},
		Spec: v1alpha1.ContainerAllocationSpec{
			Application: v1alpha1.ApplicationReference{Name: directed.Name, UID: directed.UID, Attempt: 2}, Request: "workers", Count: 3,
		},
	}))
	pods := w.AwaitRunning("directed", worker, 5)
	w.Exit(pods[0], 0)
	w.Exit(pods[1], 1)
	w.AwaitAllocation("directed.maps", "retried", func(s *v1alpha1.ContainerAllocationStatus) bool {
		return s.Succeeded == 1 && len(s.Retries) == 1 && s.Running == 2
	})

	w.submit(user, harness.App("gang").Queue("root.ml").Gang(3, on("general")).With(func(spec *v1alpha1.ApplicationSpec) {
		spec.Requests[0].OnFailure = v1alpha1.RestartApplication
	}))
	w.submit(user, harness.App("delegated").Queue("root.ml").Master(harness.Mounting("data", on("general"))).Gang(2, harness.Mounting("data", on("general"))).Cleanup(harness.Mounting("data", on("general"))))
	for _, name := range []string{"gang.workers", "delegated.workers"} {
		w.AwaitAllocation(name, "started", func(s *v1alpha1.ContainerAllocationStatus) bool { return s.GangStarted && s.Starting == 0 })
	}
}

// adopted returns a pod for Bobbin to schedule in a queue.
func adopted(name, queue string, spec corev1.PodSpec) *corev1.Pod {
	pod := harness.Pod(name, v1alpha1.SchedulerName, spec)
	pod.Labels = map[string]string{v1alpha1.LabelQueue: queue}
	return pod
}

func (w *world) runAdoptedPods(user client.Client) {
	run := func(pod *corev1.Pod) {
		w.Must(user.Create(w.Ctx, pod))
		harness.Await(w.World, w.Key(pod.Name), "running", func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodRunning })
	}
	for _, role := range []string{"driver", "executor"} {
		spark := adopted("spark-"+role, "root.etl", on("general"))
		spark.Labels["spark-app-selector"], spark.Labels["spark-role"] = "spark-1", role
		run(spark)
	}
	run(adopted("within-limit", "root.capped", harness.Mounting("data", on("general"))))
	w.Must(user.Create(w.Ctx, adopted("gated", "root.capped", harness.Mounting("data", on("general")))))

	for name, spec := range map[string]corev1.PodSpec{"job": on("general"), "gang-job": on("general"), "delegated-gang-job": harness.Mounting("data", on("general"))} {
		template := adopted("", "root.ml", spec)
		if name != "job" {
			template.Annotations = map[string]string{v1alpha1.AnnotationMinCount: "2"}
		}
		w.Must(user.Create(w.Ctx, &batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec: batchv1.JobSpec{Parallelism: new(int32(2)), Completions: new(int32(2)),
				Template: corev1.PodTemplateSpec{ObjectMeta: template.ObjectMeta, Spec: template.Spec}},
		}))
		harness.Await(w.World, w.Key(name), "ready", func(job *batchv1.Job) bool { return job.Status.Ready != nil && *job.Status.Ready == 2 })
	}
}

func (w *world) runCleanups(user client.Client) {
	w.submit(user, harness.App("cleaning").Queue("root.ml").Master(on("general")).Cleanup(on("general")))
	w.Exit(w.AwaitRunning("cleaning", master, 1)[0], 0)
	w.AwaitRunning("cleaning", cleanup, 1)

	w.submit(user, harness.App("filler").Queue("root.etl").Workers(1, on("full")))
	w.AwaitRunning("filler", worker, 1)
	w.submit(user, harness.App("cleanup-waits").Queue("root.etl").Workers(1, on("general")).Cleanup(on("full")))
	w.Exit(w.AwaitRunning("cleanup-waits", worker, 1)[0], 0)
	w.AwaitState("cleanup-waits", v1alpha1.ApplicationCleaningUp)

	// Its master has gone, and its worker is slow to stop, so only the placeholder shows the room that is kept.
	owed := w.submit(user, harness.App("cleanup-owed").Queue("root.etl").Master(on("general")).Workers(1, on("general")).Cleanup(on("general")))
	masterPod := w.AwaitRunning("cleanup-owed", master, 1)[0]
	confirmStop, err := w.Nodes.HoldStop(w.Ctx, &w.AwaitRunning("cleanup-owed", worker, 1)[0])
	w.Must(err)
	w.Edit(owed, func() { owed.Spec.DesiredState = v1alpha1.ApplicationKilled })
	w.AwaitGone(&masterPod)
	w.AwaitApp("cleanup-owed", "owed a clean-up", func(s *v1alpha1.ApplicationStatus) bool { return s.Cleanup != nil && len(s.HeldNodes) == 1 })
	w.holdStops(true) // From here on no container ends until the upgrade is over.
	confirmStop()
}

func (w *world) beginPreemption(user client.Client) {
	w.submit(user, harness.App("borrower").Queue("root.borrower").Workers(4, on("contested")))
	w.AwaitRunning("borrower", worker, 4)
	w.submit(user, harness.App("owner").Queue("root.owner").Workers(2, on("contested")))
	w.AwaitAllocation("borrower.workers", "given notice", func(s *v1alpha1.ContainerAllocationStatus) bool { return s.Preemption != nil })
	w.AwaitReason("owner", v1alpha1.ReasonPreempting)
	w.Eventually(func() error {
		if noticed := len(w.snapshot().victims()); noticed != 2 {
			return fmt.Errorf("%d pods have notice", noticed)
		}
		return nil
	})
}
