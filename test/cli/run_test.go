package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

func run(t *testing.T, flags string, command ...string) *call {
	t.Helper()
	return bobbin(t, slices.Concat(strings.Fields("run --image busybox --cpu 100m "+flags), []string{"--"}, command)...)
}

func TestRun(t *testing.T) {
	operating(t, "n1")

	t.Run("passes arguments as they are", func(t *testing.T) {
		arguments := []string{"two words", "$(BOBBIN_INDEX)", "$$", "$HOME", "", "--count", `'"\`, "*", "é\tx"}
		c := run(t, "", append([]string{"printf", "<%s>"}, arguments...)...).succeeds().says(`^run-\w+: Succeeded in root.default, 1 succeeded`)
		if got, want := c.stdout.String(), "<"+strings.Join(arguments, "><")+">"; got != want {
			t.Errorf("the command printed %q, want %q", got, want)
		}
	})
	t.Run("follows every worker and the clean-up", func(t *testing.T) {
		run(t, "shards --count 3 --env WORD=$(x)=y --cleanup env --rm", "sh", "-c", `printf %s "$WORD $BOBBIN_INDEX"`).succeeds().
			prints(`^\[workers/0\] \$\(x\)=y 0$`, `^\[workers/1\] .* 1$`, `^\[workers/2\] .* 2$`, `^\[cleanup\] BOBBIN_OUTCOME=Succeeded$`)
		settles(t, []string{"apps", "shards", "-o", "json"}, `"items": \[\]`)
	})
	t.Run("exits with a failure, after one try", func(t *testing.T) {
		c := run(t, "broken", "sh", "-c", "echo trying; exit 7").exits(failed).says("application broken failed .*7")
		if got := c.stdout.String(); got != "trying\n" {
			t.Errorf("the command printed %q, want one try", got)
		}
		bobbin(t, "why", "broken").succeeds().prints("^Ended ContainerFailed", "Exit index 0 Failed with code 7 on n1")
		run(t, "broken", "true").exits(fault).says("already exists")
	})
	t.Run("retries when asked", func(t *testing.T) {
		run(t, "--retries 1", "sh", "-c", `test -e "$0" || { touch "$0"; echo first; exit 1; }; echo second`, t.TempDir()+"/tried").
			succeeds().prints("^first\nsecond$")
	})
	t.Run("retries a gang as a whole", func(t *testing.T) {
		run(t, "twice --min-count 1 --retries 1", "sh", "-c", `echo attempt $BOBBIN_ATTEMPT; test $BOBBIN_ATTEMPT = 2`).succeeds().prints("attempt 2")
		bobbin(t, "logs", "twice", "--attempt", "2").succeeds().prints("attempt 2").omits("attempt 1")
		bobbin(t, "why", "twice").succeeds().prints("^Attempt 1 Failed")
	})
	t.Run("shows a wait, and leaves the application to run on", func(t *testing.T) {
		run(t, "stuck -q root.later", "echo", "at last").reaches("QueueNotFound").interrupt().exits(interrupted).says("runs on.* kill -n default stuck")
		bobbin(t, "wait", "stuck", "--timeout", "100ms").exits(timedOut).says("QueueNotFound")
		bobbin(t, "logs", "stuck").exits(fault).says("no container of application stuck has started .*QueueNotFound")
		following := bobbin(t, "logs", "stuck", "-f")
		apply(t, queue("root.later", ""))
		following.succeeds().prints(`^\[workers/0\] at last$`)
		bobbin(t, "wait", "stuck").succeeds().prints("stuck succeeded")
		bobbin(t, "wait", "stuck", "broken").exits(failed).prints("stuck succeeded").says("broken failed")
	})
	t.Run("exits when it is killed", func(t *testing.T) {
		running := run(t, "gang --count 2 --min-count 2", "sh", "-c", "echo up; "+forever).reaches(`workers/1\] up`)
		bobbin(t, "logs", "gang", "-f", "--max-log-requests", "1").reaches("the others take their turn").reaches("up").interrupt().exits(interrupted)
		bobbin(t, "kill", "gang").succeeds()
		running.exits(killed).says("gang was killed")
	})
	t.Run("detaches, and prints manifests", func(t *testing.T) {
		name := strings.TrimSpace(run(t, "--detach --priority 5", "true").succeeds().stdout.String())
		if got := decoded[listing](bobbin(t, "wait", name, "-o", "json").succeeds()).Items[0]; got.Name != name || got.Outcome != "Succeeded" {
			t.Errorf("wait gave %+v, want the success of %s", got, name)
		}
		run(t, "-o yaml", "echo", "noise").succeeds().prints("^outcome: Succeeded$").omits("^noise")
		manifest := run(t, "gpu --dry-run --resource example.com/gpu=2 --deadline 1h", "true").succeeds()
		bobbin(t, "why", "gpu").exits(fault)
		apply(t, manifest.stdout.String())
		settles(t, []string{"why", "gpu"}, "NeverFits", "example.com/gpu=2")
	})
}

func TestLogsAndWait(t *testing.T) {
	operating(t, "n1", "n2")
	directing, finish := until(t)
	apply(t, application("etl", master("echo directing; "+directing),
		workers(2, "echo one; echo working on $BOBBIN_INDEX"), cleanup(`printf '\033[2Jtidy\a\n'`)))
	following := bobbin(t, "logs", "etl", "-f").reaches("directing").reaches("working on 0").reaches("working on 1")
	waiting := bobbin(t, "wait", "etl")
	eventually(t, "the workers to succeed", func() bool { return getApplication(t, "etl").Status.Containers.Succeeded == 2 })
	finish()
	waiting.succeeds()
	if state := getApplication(t, "etl").Status.Cleanup.State; state != v1alpha1.CleanupSucceeded {
		t.Errorf("wait returned while the clean-up was %s", state)
	}
	following.succeeds().prints(`^\[cleanup\] .*tidy`).omits(`(?s)directing.*directing`)

	for flags, want := range map[string]string{
		"--tail 1":                         "[master] directing\n[workers/0] working on 0\n[workers/1] working on 1\n[cleanup] \x1b[2Jtidy\a\n",
		"--role master -f":                 "[master] directing\n",
		"--request workers --index 1":      "[workers/1] one\n[workers/1] working on 1\n",
		"--index 0 --prefix=false -c main": "one\nworking on 0\n",
	} {
		if got := bobbin(t, strings.Fields("logs etl "+flags)...).succeeds().stdout.String(); got != want {
			t.Errorf("logs %s printed %q, want %q", flags, got, want)
		}
	}
	onTerminal(t, "logs", "etl", "--role", "cleanup").succeeds().prints(`^\[cleanup\] tidy\r$`)
	bobbin(t, "logs", "etl", "--index", "9").exits(fault).says("matches the flags")

	t.Run("of adopted pods", func(t *testing.T) {
		apply(t, adoptedPod("solo", "", "echo alone; exit 3"))
		bobbin(t, "logs", "solo", "-f").succeeds().prints(`^\[solo\] alone$`)
		bobbin(t, "wait", "solo").exits(failed).says("exited with code 3")
	})
	lease(t, time.Hour) // The warning that this brings shows that wait has found its application.
	t.Run("of an adopted master that is deleted", func(t *testing.T) {
		apply(t, adoptedPod("boss", "labels: {bobbin.dev/application: pair, bobbin.dev/role: master}", "trap 'exit 0' TERM; sleep 3600 & wait"),
			adoptedPod("hand", "labels: {bobbin.dev/application: pair}", "true"))
		awaitPod(t, "boss", corev1.PodRunning)
		awaitPod(t, "hand", corev1.PodSucceeded)
		waiting := bobbin(t, "wait", "pair").reaches("Warning")
		kubectl(t, "delete", "pod", "boss")
		waiting.exits(killed).says("Pod boss was deleted")
	})
	t.Run("of an application that goes as it ends", func(t *testing.T) {
		apply(t, application("brief", "queue: root.soon", "ttlSecondsAfterFinished: 0", workers(1, "true")))
		waiting := bobbin(t, "wait", "brief").reaches("Warning")
		apply(t, queue("root.soon", ""))
		waiting.succeeds()
	})
}

func TestKillAndMove(t *testing.T) {
	operating(t, "n1", "n2")
	apply(t, queue("root.a", ""), queue("root.b", ""), queue("root.shut", "state: Stopped"))
	apply(t, application("etl", "queue: root.a", master(forever), workers(2, forever), cleanup("echo $BOBBIN_OUTCOME")),
		"{apiVersion: batch/v1, kind: Job, metadata: {name: nightly}, spec: {template: {spec: {restartPolicy: Never, "+containers(forever)+"}}}}",
		adoptedPod("notebook", "", forever))
	owner := func(apiVersion, kind, name string) string {
		return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]",
			apiVersion, kind, name, kubectl(t, "get", kind, name, "-o", "jsonpath={.metadata.uid}"))
	}
	apply(t, adoptedPod("nightly-1", owner("batch/v1", "Job", "nightly"), forever),
		adoptedPod("executor", "labels: {spark-app-selector: session}, "+owner("v1", "Pod", "notebook"), forever))
	awaitRunning(t, "etl", 2)
	awaitPod(t, "executor", corev1.PodRunning)

	t.Run("move", func(t *testing.T) {
		bobbin(t, "move", "etl", "root.b").succeeds().prints("etl moved to root.b")
		if status := getApplication(t, "etl").Status; status.Queue != "root.b" || status.Containers.Running != 2 {
			t.Errorf("after the move it is in %s with %d running, want root.b and 2", status.Queue, status.Containers.Running)
		}
		bobbin(t, "move", "etl", "root.shut").exits(fault).says("QueueStopped", "withdraw it: kubectl bobbin move -n default etl root.b")
		bobbin(t, "why", "etl").succeeds().prints("^Not moved QueueStopped")
		bobbin(t, "move", "etl", "root.a").succeeds()
		bobbin(t, "move", "nightly", "root.a").succeeds().prints("nightly moved to root.a")
		bobbin(t, "why", "nightly").succeeds().prints(`Moved \(From root.default to root.a`)
	})
	t.Run("kill", func(t *testing.T) {
		bobbin(t, "kill", "etl", "misspelt").exits(fault)
		if getApplication(t, "etl").Spec.DesiredState != "" {
			t.Fatal("one name was wrong, and the other application was killed all the same")
		}
		bobbin(t, "kill", "etl").succeeds().prints("etl killed")
		bobbin(t, "logs", "etl", "--role", "cleanup").succeeds().prints(`^\[cleanup\] Killed$`)
		bobbin(t, "wait", "etl").exits(killed)
		bobbin(t, "kill", "etl").succeeds().prints("had already ended: Killed")
		bobbin(t, "move", "etl", "root.b").exits(fault).says("already ended")
	})
	t.Run("kill deletes an adopted application's controller, after asking", func(t *testing.T) {
		answering(t, "n", "kill", "nightly").exits(fault).says("delete Job default/nightly", "nothing was changed")
		kubectl(t, "get", "job", "nightly")
		answering(t, "y", "kill", "nightly").succeeds()
		bobbin(t, "wait", "nightly").exits(killed)
		if jobs := kubectl(t, "get", "jobs", "-o", "name"); jobs != "" {
			t.Errorf("%s is still there", jobs)
		}
	})
	t.Run("kill without an answer stops a Job and leaves it", func(t *testing.T) {
		apply(t, "{apiVersion: batch/v1, kind: Job, metadata: {name: hourly}, spec: {template: {spec: {restartPolicy: Never, "+containers(forever)+"}}}}")
		apply(t, adoptedPod("hourly-1", owner("batch/v1", "Job", "hourly"), forever))
		bobbin(t, "kill", "hourly").succeeds().says("stopped and not deleted").prints("hourly killed")
		if deadline := kubectl(t, "get", "job", "hourly", "-o", "jsonpath={.spec.activeDeadlineSeconds}"); deadline != "1" {
			t.Errorf("the Job's deadline is %q, want 1", deadline)
		}
		kubectl(t, "delete", "job", "hourly")
	})
	t.Run("kill looks past a ReplicaSet", func(t *testing.T) {
		const spec = "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {%s}}}"
		apply(t, fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, "+spec+"}", containers(forever)))
		apply(t, fmt.Sprintf("{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, %s}, "+spec+"}", owner("apps/v1", "Deployment", "web"), containers(forever)))
		apply(t, adoptedPod("web-1-a", owner("apps/v1", "ReplicaSet", "web-1"), forever))
		bobbin(t, "kill", "web-1", "--yes", "--wait=false").succeeds().says("delete Deployment default/web$")
		if deployments := kubectl(t, "get", "deployments", "-o", "name"); deployments != "" {
			t.Errorf("%s is still there", deployments)
		}
		kubectl(t, "delete", "replicaset", "web-1")
	})
	t.Run("kill spares a pod that only owns the application's", func(t *testing.T) {
		bobbin(t, "kill", "pod/executor", "--yes").succeeds().prints("session killed")
		eventually(t, "the executor to go", func() bool { return getPod(t, "executor") == nil })
		if getPod(t, "notebook").DeletionTimestamp != nil {
			t.Error("the notebook was deleted")
		}
	})
}
