package upgrade

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
)

// A recording is one file for each kind, as kubectl prints it, without resource versions and field managers.
var recordedKinds = []string{
	"namespaces", "storageclasses", "persistentvolumes", "persistentvolumeclaims", "deviceclasses", "resourceclaimtemplates", "resourceclaims",
	"queues", "applications", "containerallocations", "services", "jobs", "pods",
}

// nodesFile lists the nodes. They are not restored but made again, each with a sandbox kubelet.
const nodesFile = "nodes.yaml"

type recordedNode struct {
	Name string `json:"name"`
	CPUs string `json:"cpus"`
	// GPUs are offered through DRA.
	GPUs int `json:"gpus,omitempty"`
}

// noticeLeft is how much of the recorded notices of preemption is left when a replay begins.
const noticeLeft = 15 * time.Second

var (
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)
	notice    = regexp.MustCompile(regexp.QuoteMeta(v1alpha1.AnnotationPreemptAt) + `: "([^"]+)"`)
)

// record runs the workload under the release that the flags name, stops that, and saves what it stored.
func (w *world) record(dir string) {
	checkout := w.Checkout
	w.Checkout = *releaseSource
	installation := w.install()
	options := installation.ShippedOptions()
	program, err := w.Run(*releaseOperator, append([]string{"--kubeconfig", options.Kubeconfig}, options.Args...)...)
	w.Must(err)
	w.Operator = program
	w.Must(sandbox.WaitRecovered(w.Ctx, w.Operator))
	w.Must(installation.AwaitWebhook(w.Ctx))
	delegate, err := installation.StartDelegate(w.Ctx)
	w.Must(err)

	w.addNodes(workloadNodes)
	w.runWorkload()
	w.Crash()
	delegate.Kill()
	w.Checkout = checkout

	w.Must(os.MkdirAll(dir, 0o755))
	nodes, err := yaml.Marshal(workloadNodes)
	w.Must(err)
	w.Must(os.WriteFile(filepath.Join(dir, nodesFile), nodes, 0o644))
	for _, kind := range recordedKinds {
		w.Must(os.WriteFile(filepath.Join(dir, kind+".yaml"), w.dump(kind), 0o644))
	}
}

func (w *world) dump(kind string) []byte {
	text, err := w.Kubectl(w.Ctx, "get", kind, "--namespace", namespace, "--output=json")
	w.Must(err)
	var list unstructured.UnstructuredList
	w.Must(list.UnmarshalJSON([]byte(text)))
	var documents [][]byte
	for _, object := range list.Items {
		if kind == "namespaces" && object.GetName() != namespace {
			continue
		}
		object.SetResourceVersion("")
		document, err := yaml.Marshal(object.Object)
		w.Must(err)
		documents = append(documents, document)
	}
	return bytes.Join(documents, []byte("---\n"))
}

// replay puts a recording into the sandbox. All its times move by one amount, so that it seems just to have been made.
func (w *world) replay(dir string) {
	read := func(file string) string {
		text, err := os.ReadFile(filepath.Join(dir, file))
		w.Must(err)
		return string(text)
	}
	var nodes []recordedNode
	w.Must(yaml.UnmarshalStrict([]byte(read(nodesFile)), &nodes))
	w.addNodes(nodes)
	w.holdStops(true)
	w.Provisioner.Hold(true)

	found := notice.FindStringSubmatch(read("pods.yaml"))
	if found == nil {
		w.T.Fatal("the recording has no notice of preemption")
	}
	shift := time.Until(w.parseTime(found[1])).Truncate(time.Second) - noticeLeft
	var objects []unstructured.Unstructured
	for _, kind := range recordedKinds {
		if _, err := os.Stat(filepath.Join(dir, kind+".yaml")); errors.Is(err, fs.ErrNotExist) {
			continue // The recording is older than the workload's use of the kind.
		}
		text := timestamp.ReplaceAllStringFunc(read(kind+".yaml"), func(at string) string { return w.parseTime(at).Add(-shift).Format(time.RFC3339) })
		for document := range strings.SplitSeq(text, "\n---\n") {
			var object unstructured.Unstructured
			w.Must(yaml.Unmarshal([]byte(document), &object))
			objects = append(objects, object)
		}
	}
	w.Must(w.Restore(w.Ctx, objects))
	w.Must(w.CreateNamespace(w.Ctx, namespace))

	// The sandbox's kubelets take up the running pods, as real ones do after a restart.
	w.Eventually(func() error {
		started := w.started()
		for _, pod := range w.snapshot().pods {
			if pod.Spec.NodeName != "" && !finished(&pod) && pod.DeletionTimestamp == nil && (started[pod.UID] == nil || pod.Status.Phase != corev1.PodRunning) {
				return fmt.Errorf("%s does not run", pod.Name)
			}
		}
		return nil
	})
}

func (w *world) parseTime(text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	w.Must(err)
	return at
}

func (w *world) addNodes(nodes []recordedNode) {
	for _, node := range nodes {
		w.GPUNode(node.Name, node.CPUs, node.GPUs)
	}
}

// holdStops keeps every node from confirming that a container has ended, or lets them again.
func (w *world) holdStops(hold bool) {
	var nodes corev1.NodeList
	w.Must(w.Client.List(w.Ctx, &nodes))
	for _, node := range nodes.Items {
		w.Nodes.Node(node.Name).HoldStops(hold)
	}
}

// started returns the pods that the nodes have started.
func (w *world) started() map[types.UID]*corev1.Pod {
	pods := map[types.UID]*corev1.Pod{}
	for _, entry := range w.Nodes.Journal() {
		if entry.Event == kubelet.Started {
			pods[entry.Pod.UID] = entry.Pod
		}
	}
	return pods
}
