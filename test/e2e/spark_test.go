//go:build e2e && spark

package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/realnode"
)

const (
	sparkImage = "localhost/spark:e2e"
	// sparkHome is where Spark is within the conda environment.
	sparkHome = "lib/python3.12/site-packages/pyspark"
	// executorVolume is the prefix of a volume's settings. Its name makes Spark keep its shuffle files there.
	executorVolume = "spark.kubernetes.executor.volumes.persistentVolumeClaim.spark-local-dir-1."
)

// sparkEnvironment is a conda environment with pyspark, openjdk and bash.
var sparkEnvironment = os.Getenv("BOBBIN_E2E_SPARK")

func TestSpark(t *testing.T) {
	loadSpark(t)
	installChart(t)
	kubectl(t, "apply", "--filename="+testdata("spark/queues.yaml"))
	t.Run("pi", testSparkPi)
	t.Run("dynamic allocation", testDynamicAllocation)
	t.Run("client mode", testClientMode)
	t.Run("repeated preemption", testRepeatedPreemption)
	t.Run("attempts", testSparkAttempts)
}

func newSparkTenant(t *testing.T, namespace string) tenant {
	u := newTenant(t, namespace)
	kubectl(t, "apply", "--namespace="+u.namespace, "--filename="+testdata("spark/driver-rbac.yaml"))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(kubectl(t, "logs", "--namespace="+u.namespace, "--selector=spark-role", "--tail=40", "--prefix"))
		}
	})
	return u
}

// sparkSubmit returns the command that submits a job under the name of the tenant's namespace. The node has room for its driver and two executors.
func (u tenant) sparkSubmit(mode string, settings []string, program ...string) *exec.Cmd {
	args := []string{"--master", "k8s://" + u.Config.Host, "--deploy-mode", mode, "--name", u.namespace}
	for _, setting := range append(settings,
		"spark.kubernetes.scheduler.name=bobbin",
		"spark.kubernetes.driver.label.bobbin.dev/queue=root.analytics",
		"spark.kubernetes.namespace="+u.namespace,
		"spark.kubernetes.authenticate.driver.serviceAccountName=spark",
		"spark.kubernetes.container.image="+sparkImage,
		"spark.kubernetes.driver.request.cores=500m",
		"spark.kubernetes.executor.request.cores=400m",
		"spark.kubernetes.submission.waitAppCompletion=false",
	) {
		args = append(args, "--conf", setting)
	}
	home := filepath.Join(sparkEnvironment, sparkHome)
	submit := exec.CommandContext(u.Context(), filepath.Join(home, "bin", "spark-submit"), append(args, program...)...)
	submit.Env = append(os.Environ(), "KUBECONFIG="+u.Kubeconfig, "SPARK_HOME="+home,
		"JAVA_HOME="+filepath.Join(sparkEnvironment, "lib", "jvm"), "SPARK_LOCAL_IP=127.0.0.1")
	return submit
}

// awaitRecord waits for the one Application that Bobbin writes for the tenant's job.
func (u tenant) awaitRecord(what string, holds func(v1alpha1.ApplicationStatus) bool) v1alpha1.ApplicationStatus {
	u.Helper()
	var records []v1alpha1.Application
	eventually(u.T, "the job "+what, func() bool {
		var list v1alpha1.ApplicationList
		must(u.T, cluster.Client.List(u.Context(), &list, client.InNamespace(u.namespace), client.HasLabels{"spark-app-selector"}))
		records = list.Items
		return len(records) == 1 && records[0].Status.Workload != nil && holds(records[0].Status)
	})
	return records[0].Status
}

func (u tenant) awaitExecutors(running, pending int32) {
	u.Helper()
	u.awaitRecord(fmt.Sprintf("has %d executors, and %d waiting", running, pending), func(s v1alpha1.ApplicationStatus) bool {
		return s.State == v1alpha1.ApplicationRunning && s.Containers.Running == running && s.Containers.Pending == pending
	})
}

// awaitSuccess also checks that the job was its submitter's, in its queue, and that nothing stays charged.
func (u tenant) awaitSuccess() v1alpha1.ApplicationStatus {
	u.Helper()
	status := u.awaitRecord("ends", func(s v1alpha1.ApplicationStatus) bool { return s.State.Final() })
	got := fmt.Sprintln(status.State, status.User, status.Queue, status.Containers.Failed)
	if want := fmt.Sprintln(v1alpha1.ApplicationSucceeded, "system:serviceaccount:"+u.namespace+":submitter", "root.analytics", 0); got != want {
		u.Errorf("state, user, queue and failures are %s, want %s%s", got, want, status.Message)
	}
	awaitCharge(u.T, "0")
	u.Log("\n", cli(u.T, u.Identity, "why", "--namespace="+u.namespace, u.namespace))
	return status
}

func (u tenant) driver() string {
	return strings.TrimSpace(u.kubectl("get", "pods", "--selector=spark-role=driver", "--output=name"))
}

// awaitRound waits until rounds.py has checked one more result.
func (u tenant) awaitRound() {
	u.Helper()
	rounds := func() int { return strings.Count(u.kubectl("logs", u.driver()), "round is right") }
	before := rounds()
	eventually(u.T, "the job finishes a round", func() bool {
		time.Sleep(time.Second)
		return rounds() > before
	})
}

func testDynamicAllocation(t *testing.T) {
	u := newSparkTenant(t, "dynamic")
	run(t, u.sparkSubmit("cluster", []string{
		"spark.dynamicAllocation.enabled=true", "spark.dynamicAllocation.maxExecutors=3",
		"spark.dynamicAllocation.executorIdleTimeout=5s", "spark.dynamicAllocation.shuffleTracking.timeout=5s",
	}, "local:///opt/rounds.py"))
	u.awaitExecutors(2, 1)
	u.awaitRound()

	u.kubectl("exec", u.driver(), "--", "touch", "/tmp/rest")
	u.awaitExecutors(0, 0)
	awaitCharge(t, "500m")

	u.kubectl("exec", u.driver(), "--", "rm", "/tmp/rest")
	u.awaitExecutors(2, 1)
	u.awaitRound()
	u.kubectl("exec", u.driver(), "--", "touch", "/tmp/done")
	u.awaitSuccess()
}

func testClientMode(t *testing.T) {
	u := newSparkTenant(t, "pythonpi") // In client mode the program names the job.
	submit := u.sparkSubmit("client", []string{
		"spark.executor.instances=2", "spark.kubernetes.executor.label.bobbin.dev/queue=root.analytics",
		"spark.driver.host=" + realnode.NodeIP, "spark.driver.bindAddress=" + realnode.NodeIP,
		"spark.pyspark.driver.python=" + filepath.Join(sparkEnvironment, "bin", "python3"),
	}, filepath.Join(sparkEnvironment, sparkHome, "examples/src/main/python/pi.py"), "10")
	expectPi(t, run(t, submit))
	if status := u.awaitSuccess(); status.Containers.Released+status.Containers.Succeeded != 2 {
		t.Errorf("the executors are counted as %+v, want two", status.Containers)
	}
}

// Spark gives up after four executors have failed, so it must not take a preempted one for that.
func testRepeatedPreemption(t *testing.T) {
	const preemptions = 6
	u := newSparkTenant(t, "preempted")
	run(t, u.sparkSubmit("cluster", []string{"spark.executor.instances=2"}, "local:///opt/rounds.py"))
	for range preemptions {
		u.awaitExecutors(2, 0)
		u.awaitRound()
		u.apply("owner.yaml")
		u.awaitEnd("owner", v1alpha1.ApplicationSucceeded)
		u.kubectl("delete", "bapp", "owner")
	}
	u.awaitExecutors(2, 0)
	u.awaitRound()
	u.kubectl("exec", u.driver(), "--", "touch", "/tmp/done")
	if got := u.awaitSuccess().Workload.Preempted; got != preemptions {
		t.Errorf("%d executors were preempted, want %d", got, preemptions)
	}
}

func testSparkAttempts(t *testing.T) {
	u := newSparkTenant(t, "attempts")
	u.apply("spark/nightly.yaml")
	u.awaitRunning("nightly", 2)
	const master = "--selector=bobbin.dev/role=master"
	u.kubectl("delete", "pods", master, "--grace-period=1") // Spark gets no time to delete its executors.
	status := u.await("nightly", "has a second attempt", func(s v1alpha1.ApplicationStatus) bool {
		return s.Attempt == 2 && s.State == v1alpha1.ApplicationRunning && s.Containers.Running == 2
	})
	awaitCharge(t, "1300m")
	u.kubectl("exec", status.Attempts[1].Pod, "--", "touch", "/tmp/done")
	u.await("nightly", "succeeds", func(s v1alpha1.ApplicationStatus) bool { return s.State == v1alpha1.ApplicationSucceeded })
	awaitCharge(t, "0")
	if all := u.kubectl("get", "bapp", "--output=jsonpath={.items[*].metadata.name}"); all != "nightly" {
		t.Errorf("the Applications are %s, want only nightly", all)
	}
}

func testSparkPi(t *testing.T) {
	dirs := localVolumes(t, 2, corev1.ReadWriteOncePod) // The mode that Spark 4 asks for.
	u := newSparkTenant(t, "spark-pi")
	run(t, u.sparkSubmit("cluster", []string{
		"spark.executor.instances=2",
		executorVolume + "options.claimName=OnDemand",
		executorVolume + "options.storageClass=" + localClass,
		executorVolume + "options.sizeLimit=1Gi",
		executorVolume + "mount.path=/data",
		"spark.executor.extraJavaOptions=-Xlog:gc:file=/data/gc.log", // Unlike shuffle files, it outlasts the executor.
	}, "local:///opt/spark/examples/src/main/python/pi.py", "10"))

	awaitCharge(t, "1300m")
	t.Log("\n", kubectl(t, "get", "bq", "--output=wide"), u.kubectl("get", "pods,persistentvolumeclaims"), cli(t, cluster.Identity, "apps", "--namespace="+u.namespace))
	sparkPods := pods(t, client.InNamespace(u.namespace))
	for _, pod := range sparkPods {
		if queue := pod.Annotations[v1alpha1.AnnotationGrantedQueue]; queue != "root.analytics" {
			t.Errorf("pod %s is charged to %q", pod.Name, queue)
		}
	}
	u.expectScheduler("spark-role", v1alpha1.SchedulerName)
	if len(sparkPods) != 3 {
		t.Errorf("found %d pods, want a driver and two executors", len(sparkPods))
	}

	u.awaitSuccess()
	expectPi(t, u.kubectl("logs", u.driver()))
	expectWritten(t, dirs, "gc.log")
}

func expectPi(t *testing.T, output string) {
	t.Helper()
	result := regexp.MustCompile(`Pi is roughly (\S+)`).FindStringSubmatch(output)
	if result == nil {
		t.Fatal("the driver printed no result")
	}
	if pi, err := strconv.ParseFloat(result[1], 64); err != nil || math.Abs(pi-math.Pi) > 0.1 {
		t.Errorf("%s is not pi", result[1])
	}
}

func awaitCharge(t *testing.T, cpu string) {
	t.Helper()
	eventually(t, "the queue is charged "+cpu+" of cpu", func() bool {
		var queue v1alpha1.Queue
		must(t, cluster.Client.Get(t.Context(), client.ObjectKey{Name: "root.analytics"}, &queue))
		return queue.Status.Used.Cpu().Equal(resource.MustParse(cpu))
	})
}

// loadSpark makes an image of the conda environment and this machine's C library.
func loadSpark(t *testing.T) {
	files := withCLibrary(map[string]string{
		"/opt/conda":     sparkEnvironment,
		"/entrypoint.sh": testdata("spark/entrypoint.sh"),
		"/opt/rounds.py": testdata("spark/rounds.py"),
		"/etc/passwd":    testdata("spark/passwd"),
	})
	contents, err := realnode.Busybox(t.Context(), files)
	must(t, err)
	contents.Links["/opt/spark"] = "/opt/conda/" + sparkHome
	contents.Links["/usr/bin/env"] = "/bin/busybox"
	contents.Links["/usr/bin/bash"] = "/opt/conda/bin/bash"
	contents.Links["/usr/bin/python3"] = "/opt/conda/bin/python3"
	must(t, cluster.Load(t.Context(), sparkImage, contents, v1.Config{
		User: "185", WorkingDir: "/tmp", Entrypoint: []string{"/entrypoint.sh"},
		Env: []string{"SPARK_HOME=/opt/spark", "JAVA_HOME=/opt/conda/lib/jvm"},
	}))
}
