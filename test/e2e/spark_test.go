//go:build e2e && spark

package e2e

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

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

func TestSparkPi(t *testing.T) {
	loadSpark(t)
	installChart(t)
	kubectl(t, "apply", "--filename="+testdata("spark/queue.yaml"))
	dirs := localVolumes(t, 2, corev1.ReadWriteOncePod) // The mode that Spark 4 asks for.
	u := newTenant(t, "analytics")
	kubectl(t, "apply", "--namespace="+u.namespace, "--filename="+testdata("spark/driver-rbac.yaml"))

	home := filepath.Join(sparkEnvironment, sparkHome)
	submit := exec.CommandContext(t.Context(), filepath.Join(home, "bin", "spark-submit"),
		"--master", "k8s://"+u.Config.Host, "--deploy-mode", "cluster", "--name", "spark-pi",
		"--conf", "spark.kubernetes.scheduler.name=bobbin",
		"--conf", "spark.kubernetes.driver.label.bobbin.dev/queue=root.analytics",
		"--conf", "spark.kubernetes.namespace="+u.namespace,
		"--conf", "spark.kubernetes.authenticate.driver.serviceAccountName=spark",
		"--conf", "spark.kubernetes.container.image="+sparkImage,
		"--conf", "spark.kubernetes.driver.request.cores=500m",
		"--conf", "spark.kubernetes.executor.request.cores=400m",
		"--conf", "spark.executor.instances=2",
		"--conf", executorVolume+"options.claimName=OnDemand",
		"--conf", executorVolume+"options.storageClass="+localClass,
		"--conf", executorVolume+"options.sizeLimit=1Gi",
		"--conf", executorVolume+"mount.path=/data",
		"--conf", "spark.executor.extraJavaOptions=-Xlog:gc:file=/data/gc.log", // Unlike shuffle files, it outlasts the executor.
		"--conf", "spark.kubernetes.submission.waitAppCompletion=false",
		"local:///opt/spark/examples/src/main/python/pi.py", "10")
	submit.Env = append(os.Environ(), "KUBECONFIG="+u.Kubeconfig, "SPARK_HOME="+home,
		"JAVA_HOME="+filepath.Join(sparkEnvironment, "lib", "jvm"), "SPARK_LOCAL_IP=127.0.0.1")
	run(t, submit)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(kubectl(t, "logs", "--namespace="+u.namespace, "--selector=spark-role", "--tail=40", "--prefix"))
		}
	})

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

	u.kubectl("wait", "pod", "--selector=spark-role=driver", "--for=jsonpath={.status.phase}=Succeeded", "--timeout="+patience.String())
	result := regexp.MustCompile(`Pi is roughly (\S+)`).FindStringSubmatch(u.kubectl("logs", "--selector=spark-role=driver", "--tail=-1"))
	if result == nil {
		t.Fatal("the driver printed no result")
	}
	t.Log(result[0])
	if pi, err := strconv.ParseFloat(result[1], 64); err != nil || math.Abs(pi-math.Pi) > 0.1 {
		t.Errorf("%s is not pi", result[1])
	}
	expectWritten(t, dirs, "gc.log")
	awaitCharge(t, "0")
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
