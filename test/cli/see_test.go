package cli_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

type cause struct{ Reason, Message string }

type listing struct {
	Items []struct {
		Name, State, Outcome string
		Adopted              bool
		Used                 corev1.ResourceList
	}
}

type explanation struct {
	Application struct{ Waiting cause }
	Pod         struct{ Waiting cause }
	Operator    struct{ State string }
}

func TestSeeingABusyCluster(t *testing.T) {
	operating(t, "n1", "n2")
	apply(t, queue("root.eng", "capacity: 50%"), queue("root.eng.ml", "capacity: 50%, maxCapacity: 50%"), queue("root.eng.etl", "capacity: 50%"),
		queue("root.ops", "capacity: 50%, maxCapacity: 50%"), queue("root.lost.child", ""))
	apply(t, application("train", "queue: root.eng.ml", workers(6, forever)), application("other/backup", "queue: root.ops", workers(1, forever)),
		application("done", "queue: root.eng.etl", workers(2, "true")),
		adoptedPod("pi-driver", "labels: {spark-app-selector: s1, spark-app-name: pi, spark-role: driver, bobbin.dev/queue: root.eng.etl}", forever))
	awaitRunning(t, "train", 4)
	awaitPod(t, "pi-driver", corev1.PodRunning)
	bobbin(t, "wait", "done").succeeds()
	apply(t, adoptedPod("late", "labels: {bobbin.dev/application: late, bobbin.dev/queue: root.eng.ml}", forever))

	t.Run("queues draws the tree", func(t *testing.T) {
		settles(t, []string{"queues"},
			"^root Running .* cpu 6 8 8 3 3 1$",
			"^├─eng Running .* cpu 5 4 8 3 2 1$",
			"^│ ├─etl Running ███░░···* cpu 1 2 8 0 1 0$",
			"^│ └─ml Running █{10}▓{10} cpu 4 2 4 3 1 1$",
			"^├─lost Missing ",
			"^└─ops Running █{5}░{15} cpu 1 4 4 0 1 0$",
		).says("root.lost.child: ParentNotFound")
		bobbin(t, "queues", "root.eng", "-r", "memory", "-o", "wide").succeeds().
			prints("^root.eng Running .* memory 5Gi 16Gi 32Gi", "^└─ml .* 4 cpu, 4Gi memory - system:namespace:default$").omits("ops")
		bobbin(t, "queues", "-r", "gpu").exits(fault).says(`no queue has the resource "gpu"`)
		bobbin(t, "queues", "--partition", "spot").exits(fault).says(`no partition "spot"`)
		if root := decoded[listing](bobbin(t, "queues", "-o", "yaml").succeeds()).Items[0]; root.Name != "root" || root.Used.Cpu().Value() != 6 {
			t.Errorf("the first queue is %+v, want root with 6 CPUs used", root)
		}
	})

	t.Run("apps lists declared and adopted ones", func(t *testing.T) {
		settles(t, []string{"apps"},
			`^train root.eng.ml system:namespace:default Running 4 2 0/6 4 4Gi \S+ QueueLimit -$`,
			`^pi root.eng.etl system:namespace:default Running 0 0 - 1 1Gi `,
			`^late root.eng.ml system:namespace:default Accepted 0 1 0/1 0 0 \S+ \w+ in \S+$`,
			`^done root.eng.etl system:namespace:default Succeeded 0 0 2/2 .*\n\z`,
		).omits("backup")
		bobbin(t, "apps", "-A", "-q", "root.ops").succeeds().prints("^other backup ").omits("train")
		bobbin(t, "apps", "--state", "waiting").succeeds().prints("^train ", "^late ").omits("^pi ", "^done ")
		bobbin(t, "apps", "ETL", "--state", "active", "-o", "wide").succeeds().prints("^pi .* Pod ").omits("^train ", "^done ")
		bobbin(t, "apps", "-A", "--submitter", "system:namespace:other").succeeds().prints("backup").omits("train")
		if got := decoded[listing](bobbin(t, "apps", "-l", "spark-role", "-o", "json").succeeds()).Items; len(got) != 1 || !got[0].Adopted {
			t.Errorf("the selector chose %+v, want the one adopted application", got)
		}
	})

	t.Run("why repeats the scheduler's reason", func(t *testing.T) {
		eventually(t, "why to agree with the Waiting condition", func() bool {
			got := decoded[explanation](bobbin(t, "why", "train", "-o", "json").succeeds()).Application.Waiting
			want := meta.FindStatusCondition(getApplication(t, "train").Status.Conditions, v1alpha1.ConditionWaiting)
			return want.Message != "" && got == cause{want.Reason, want.Message}
		})
		bobbin(t, "why", "train").succeeds().prints("^Application default/train is Running in root.eng.ml$", "^Waiting QueueLimit$",
			"^Allocation train.workers: 2 pending, 4 running; each 1 cpu, 1Gi memory$",
			"^Queue root.eng.ml uses 4 cpu, with 2 guaranteed and a limit of 4;", "^Operator unknown: there is no lease")
		scheduled := getPod(t, "late").Status.Conditions[0]
		bobbin(t, "why", "pod/late").succeeds().prints("^Pod default/late is Waiting$", regexp.QuoteMeta(scheduled.Message))
		bobbin(t, "why", "pi-driver").succeeds().prints("^Pod default/pi-driver is Running on n", "default/pi is Running", "not waiting for anything")
		bobbin(t, "why", "bapp/done").succeeds().prints("is Succeeded", "^Ended Completed")
	})

	t.Run("a tenant gets what a tenant may see", func(t *testing.T) {
		as := tenant(t)
		prepare(t, as, "why", "train").start().succeeds().
			prints("^Waiting QueueLimit$", "^Operator unknown: you may not read the lease", "You may not read its queue")
		prepare(t, as, "apps", "-A").start().succeeds().prints("^default train ", "^default pi ").omits("backup").says("only those in default")
		prepare(t, as, "top").start().succeeds().prints(`^NAMESPACE .*\ndefault train `, "You may not list queues").omits("backup", "nodes", "^root ")
		prepare(t, as, "apps", "-n", "other").start().exits(fault).says("forbidden")
		prepare(t, as, "kill", "train").start().exits(fault).says("forbidden")
	})

	t.Run("top puts the largest first, and keeps up", func(t *testing.T) {
		bobbin(t, "top").succeeds().prints("^Applications: 3 running, 1 waiting, 1 succeeded", `^root .*\nroot.eng.ml `, `^NAMESPACE .*\ndefault train `).
			omits("default done", "\x1b")
		bobbin(t, "top", "-n", "other", "-o", "yaml").succeeds().prints("name: backup").omits("name: train")
		live := onTerminal(t, "top", "--interval", "100ms").reaches("train")
		apply(t, application("newcomer", "queue: root.ops", workers(1, forever)))
		live.reaches("newcomer").interrupt().succeeds().prints(`\x1b\[\?1049l\z`)
	})
}

func TestQueuesByPartition(t *testing.T) {
	operating(t, "n1")
	_, err := cluster.Nodes.Add(t.Context(), kubelet.NodeSpec{Name: "s1", Labels: map[string]string{"pool": "spot"}, Allocatable: kubelet.Resources("16", "64Gi")})
	must(t, err)
	apply(t, queue("root", "cluster: {partitions: [{name: spot, nodeSelector: {pool: spot}}]}"), queue("root.eng", "capacity: 50%"))
	run(t, "--detach -q root.eng --partition spot --cpu 2", "sleep", "3600").succeeds()
	settles(t, []string{"queues", "--partition", "spot"}, "^root .* cpu 2 16 16 ", "^└─eng .* cpu 2 8 16 ")
	bobbin(t, "queues", "--partition", "default").succeeds().prints("^└─eng .* cpu 0 2 4 ")
	bobbin(t, "queues").succeeds().prints("^└─eng .* cpu 2 10 20 ")
	_, address := serve(t, cluster.Identity)
	if body := get(t, address+"/queues/root?partition=spot"); !strings.Contains(body, "2 of 16 cpu, 8 guaranteed") {
		t.Errorf("the page does not show the partition:\n%s", body)
	}
}

// lease stands in for a leader that last renewed some time ago.
func lease(t *testing.T, age time.Duration) {
	t.Helper()
	kubectl(t, "delete", "leases", "--all", "-n", "bobbin-system")
	must(t, cluster.Client.Create(t.Context(), &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: "bobbin-system", Name: "bobbin"},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity: new("leader"), LeaseDurationSeconds: new(int32(600)), RenewTime: &metav1.MicroTime{Time: time.Now().Add(-age)},
		},
	}))
}

func TestWhySaysWhetherTheOperatorIsAlive(t *testing.T) {
	empty(t)
	apply(t, application("etl", workers(1, "true")), "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {"+containers("true")+"}}")
	bobbin(t, "why", "etl").succeeds().prints("has not answered it yet", "^Operator unknown: there is no lease bobbin-system/bobbin")
	bobbin(t, "why", "web").succeeds().prints("Bobbin does not manage it: its scheduler is default-scheduler")

	lease(t, 0)
	bobbin(t, "why", "etl").succeeds().prints("^Operator running: leader renewed")
	bobbin(t, "why", "etl", "--operator-namespace", "other").succeeds().prints("^Operator unknown: .*try --operator-namespace=bobbin-system")

	lease(t, time.Hour)
	bobbin(t, "why", "etl").succeeds().prints("^Operator down: the lease bobbin-system/bobbin was last renewed 60m ago")
	bobbin(t, "wait", "etl", "--timeout", "100ms").exits(timedOut).says("nothing happens until the operator is back", "is Submitted")
}

// marked is text that would be more than text to a terminal or a browser.
const marked = "<b id=marked>bold</b>\x1b[31m red\x1b]0;title\a \u009b2J \u202eend\nsecond line"

// markedApplication has a status with marked text wherever users' words can get.
func markedApplication(t *testing.T, name string) {
	t.Helper()
	apply(t, application(name, workers(1, "true")))
	app := getApplication(t, name)
	app.Status = v1alpha1.ApplicationStatus{
		State: v1alpha1.ApplicationFailed, Outcome: v1alpha1.ApplicationFailed, Reason: v1alpha1.ReasonMasterFailed, Message: marked, User: marked,
		Attempts: []v1alpha1.Attempt{{Number: 1, State: v1alpha1.AttemptFailed, Message: marked}},
		Cleanup:  &v1alpha1.CleanupStatus{State: v1alpha1.CleanupFailed, Message: marked},
	}
	must(t, cluster.Client.Status().Update(t.Context(), app))
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	empty(t)
	markedApplication(t, "etl")
	const controls, cleaned = "[\x1b\a\u009b]", `bold</b> red\]0;title 2J end second line`
	bobbin(t, "apps", "-o", "wide").succeeds().prints(cleaned).omits(controls)
	bobbin(t, "why", "etl").succeeds().prints(cleaned).omits(controls)
	waited := bobbin(t, "wait", "etl").exits(failed).says(cleaned)
	waited.check(&waited.stderr, false, []string{controls})
	for _, format := range []string{"json", "yaml"} {
		listed := bobbin(t, "apps", "-o", format).succeeds().omits(controls)
		if got := decoded[struct{ Items []struct{ User string } }](listed).Items[0].User; got != marked {
			t.Errorf("as %s the user is %q, want it unchanged", format, got)
		}
	}
}
