package serving_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestJobWithAVolumeSurvivesPreemption(t *testing.T) {
	w := newWorld(t)
	w.nodes("2", "a", "b")
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 1}}")
	w.declare("root.a", "{capacity: 50%}")
	w.declare("root.b", "{capacity: 50%}")
	w.Claim("data")
	job := harness.Job(adopted("victim", harness.Mounting("data", spec("1", forever)), v1alpha1.LabelQueue, "root.a"), 4)
	job.Spec.BackoffLimit = new(int32(0))
	w.Create(job)
	w.awaitPods(census{"Running": 4})

	w.Submit(app("owner").Queue("root.b").Workers(2, spec("1", "true")))
	w.AwaitState("owner", v1alpha1.ApplicationSucceeded)
	for _, pod := range w.awaitPods(census{"Running": 4, "Succeeded": 2})["Running"] {
		w.Exit(pod, 0)
	}
	done := harness.Await(w.World, w.Key("victim"), "complete", func(j *batchv1.Job) bool { return j.Status.CompletionTime != nil })
	harness.Equal(w.World, "failed", done.Status.Failed, 0)
}

func TestRetriesWithAVolumeAvoidWhereTheyFailed(t *testing.T) {
	w := newWorld(t)
	w.Node("a-bad", "2").FailContainers(true)
	w.nodes("2", "b", "c")
	w.Claim("data")
	w.Submit(app("etl").Workers(12, harness.Mounting("data", spec("1", "true"))).With(func(s *v1alpha1.ApplicationSpec) { s.Requests[0].MaxAttempts = 2 }))
	w.AwaitState("etl", v1alpha1.ApplicationSucceeded)
}

func TestAPodPreemptsOneVictimWhereItsVolumeIsOnceItCanRun(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("2", "a", "b", "c")
		w.halves()
		w.run(work{name: "borrower", queue: "root.borrower", count: 6, spec: spec("1", forever)})
		w.submit(work{name: "reader", queue: "root.owner", count: 1, spec: harness.Mounting("data", spec("1", forever))})
		w.awaitWait("reader", v1alpha1.ReasonClaimNotReady, "Claim data does not exist")
		w.LocalClass("local")
		w.ClaimOf("data", "local", corev1.ReadWriteOnce)
		w.awaitWait("reader", v1alpha1.ReasonNoRoom, "")
		harness.Equal(w.World, "victims before there is a volume", w.journalled(kubelet.Stopped, "borrower"), "")

		w.LocalVolume("disk", "local", "b")
		harness.Equal(w.World, "node", nodesOf(w.AwaitRunning("reader", worker, 1)), "b")
		harness.Equal(w.World, "victims", w.journalled(kubelet.Stopped, "borrower"), "b")
	})
}

func TestPodsWhoseClaimIsNotBoundBlockNobody(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.Node("a", "2")
		w.declare("root.two", "{resources: {cpu: {maxCapacity: 2}}}")
		w.Provisioner.Hold(true)
		w.ImmediateClass("slow")
		w.ClaimOf("data", "slow", corev1.ReadWriteMany)
		w.submit(work{name: "stuck", queue: "root.two", count: 2, spec: harness.Mounting("data", spec("1", forever))})
		w.awaitWait("stuck", v1alpha1.ReasonClaimNotReady, "Claim data is not bound")
		w.AwaitUsed("root.two", "0")
		w.exitAll(w.run(work{name: "other", queue: "root.two", count: 2, spec: spec("1", forever)}))

		w.Provisioner.Hold(false)
		w.AwaitRunning("stuck", worker, 2)
	})
}

func TestGangsWithVolumesStartTogetherBesideOneWithAMistypedClaim(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("2", "a", "b")
		w.submit(work{name: "mistyped", count: 2, gang: true, spec: harness.Mounting("dtaa", spec("1", forever))})
		w.awaitWait("mistyped", v1alpha1.ReasonClaimNotReady, "Claim dtaa does not exist")
		w.Provisioner.Hold(true)
		w.FirstUseClass("on-node", corev1.LabelHostname)
		gangs := []string{"first", "second"}
		for _, name := range gangs {
			w.ClaimOf(name, "on-node", corev1.ReadWriteOnce)
			w.submit(work{name: name, count: 2, gang: true, spec: harness.Mounting(name, spec("1", forever))})
			w.awaitSelectedNode(name)
		}

		w.Provisioner.Hold(false)
		for _, name := range gangs {
			harness.Equal(w.World, "the nodes of "+name, nodesOf(w.AwaitRunning(name, worker, 2)), w.awaitSelectedNode(name))
		}
	})
}

func TestAGangWithAZonalVolumeStartsWholeInThatZone(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.zone("west", "west-1")
		w.FirstUseClass("zonal", corev1.LabelTopologyZone)
		w.ClaimOf("data", "zonal", corev1.ReadWriteMany)
		w.exitAll(w.run(work{name: "loader", count: 1, spec: harness.Mounting("data", spec("1", forever))}))
		w.zone("east", "east-1", "east-2")
		w.submit(work{name: "train", count: 3, gang: true, spec: harness.Mounting("data", spec("1", forever))})
		w.awaitWait("train", v1alpha1.ReasonNeverFits, "")

		w.zone("west", "west-2")
		harness.Equal(w.World, "nodes", nodesOf(w.AwaitRunning("train", worker, 3)), "west-1 west-2")
		harness.Equal(w.World, "members that were rolled back", w.journalled(kubelet.Stopped, "train"), "")
	})
}

func TestAGangGetsItsZonalVolumeInAZoneThatHoldsIt(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.zone("east", "east-1")
		w.zone("north", "north-1")
		w.zone("west", "west-1", "west-2")
		w.FirstUseClass("zonal", corev1.LabelTopologyZone)
		w.ClaimOf("data", "zonal", corev1.ReadWriteMany)
		w.run(work{name: "train", count: 2, gang: true, spec: harness.Mounting("data", spec("2", forever))})
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "west-1 west-2")
	})
}

func TestEachPodGetsItsEphemeralVolumeWithinTheAttachLimits(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.AttachLimit("a", 1)
		w.AttachLimit("b", 2)
		w.FirstUseClass("on-node", corev1.LabelHostname)
		w.nodes("8", "a", "b")
		w.submit(work{name: "etl", count: 4, spec: harness.WithEphemeral("on-node", spec("1", forever))})
		running := w.AwaitRunning("etl", worker, 3)
		w.awaitWait("etl", v1alpha1.ReasonNoRoom, "can attach no more volumes")
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "etl"), "a b b")

		w.exitAll(running)
		w.AwaitRunning("etl", worker, 1)
	})
}

func TestASinglePodClaimPassesFromOnePodToTheNext(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("4", "a", "b")
		w.ImmediateClass("disk")
		w.ClaimOf("data", "disk", corev1.ReadWriteOncePod)
		w.submit(work{name: "etl", count: 2, spec: harness.Mounting("data", spec("1", forever))})
		w.awaitWait("etl", v1alpha1.ReasonNoRoom, "cannot mount claim data while another pod uses it")
		w.exitAll(w.AwaitRunning("etl", worker, 1))
		w.AwaitRunning("etl", worker, 1)
	})
}

func TestPreemptionRemovesThePodThatHasASinglePodClaim(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("4", "a", "b")
		w.halves()
		w.ImmediateClass("disk")
		w.ClaimOf("data", "disk", corev1.ReadWriteOncePod)
		mounting := harness.Mounting("data", spec("1", forever))
		holder := w.run(work{name: "holder", queue: "root.borrower", count: 1, spec: mounting})
		w.run(work{name: "bystander", queue: "root.borrower", count: 5, spec: spec("1", forever)})

		w.run(work{name: "next", queue: "root.owner", count: 1, spec: mounting})
		harness.Equal(w.World, "victims that had the claim", w.journalled(kubelet.Stopped, "holder"), nodesOf(holder))
		harness.Equal(w.World, "other victims", w.journalled(kubelet.Stopped, "bystander"), "")
	})
}

func TestAGangTakesOneLocalVolumeForEachMember(t *testing.T) {
	asApplicationsAndJobs(t, func(w *workWorld) {
		w.nodes("8", "a", "b", "c")
		w.LocalClass("local")
		w.LocalVolume("first", "local", "b")
		w.LocalVolume("second", "local", "c")
		w.submit(work{name: "train", count: 3, gang: true, spec: harness.WithEphemeral("local", spec("1", forever))})
		w.awaitWait("train", v1alpha1.ReasonNoRoom, "")

		w.LocalVolume("third", "local", "c")
		w.AwaitRunning("train", worker, 3)
		harness.Equal(w.World, "starts", w.journalled(kubelet.Started, "train"), "b c c")
	})
}

func TestEveryRoleGetsItsOwnVolumeAndDevice(t *testing.T) {
	for class, declare := range map[string]func(*world){
		"immediate": func(w *world) { w.ImmediateClass("scratch") },
		"first use": func(w *world) { w.FirstUseClass("scratch", corev1.LabelHostname) },
	} {
		t.Run(class, func(t *testing.T) {
			w := newWorld(t)
			declare(w)
			w.gpuNodes("a", "b")
			claiming := harness.WithEphemeral("scratch", withOwnGPU())
			w.Submit(app("etl").Master(claiming).Workers(2, claiming).Cleanup(claiming))
			w.exitAll(w.AwaitRunning("etl", worker, 2))
			w.exitAll(w.AwaitRunning("etl", master, 1))
			w.exitAll(w.AwaitRunning("etl", v1alpha1.RoleCleanup, 1))
			w.AwaitState("etl", v1alpha1.ApplicationSucceeded)
		})
	}
}
