package serving_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/test/harness"
)

// work is some alike workers, which have its name as their application label.
type work struct {
	name, queue string
	count       int32
	// rack makes it a gang that must share one.
	gang, rack bool
	partitions []string
	spec       corev1.PodSpec
}

// workWorld is a world without a delegate, in which work takes one form: Applications, or Jobs whose pods Bobbin adopts.
type workWorld struct {
	*world
	asJobs bool
}

// asApplicationsAndJobs runs a test once for each form of work.
func asApplicationsAndJobs(t *testing.T, test func(*workWorld)) {
	t.Helper()
	t.Run("Applications", func(t *testing.T) { test(&workWorld{newWorld(t), false}) })
	t.Run("Jobs", func(t *testing.T) { test(&workWorld{newWorld(t), true}) })
}

func (w *workWorld) submit(k work) {
	w.T.Helper()
	queue := cmp.Or(k.queue, v1alpha1.DefaultQueue)
	if !w.asJobs {
		w.Submit(app(k.name).Queue(queue).Workers(k.count, k.spec).With(func(s *v1alpha1.ApplicationSpec) {
			if s.Partitions = k.partitions; k.gang {
				s.Requests[0].MinCount = k.count
			}
			if k.rack {
				s.Requests[0].Topology = &v1alpha1.Topology{Required: "rack"}
			}
		}))
		return
	}
	pod := adopted(k.name, k.spec, v1alpha1.LabelQueue, queue, v1alpha1.LabelApplication, k.name, v1alpha1.LabelRole, string(worker))
	if k.gang {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.AnnotationMinCount, fmt.Sprint(k.count))
	}
	if k.rack {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.AnnotationRequiredTopology, "rack")
	}
	if k.partitions != nil {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.AnnotationPartitions, strings.Join(k.partitions, ", "))
	}
	w.Create(harness.Job(pod, k.count))
}

// run submits work, and returns its pods once they all run.
func (w *workWorld) run(k work) []corev1.Pod {
	w.T.Helper()
	w.submit(k)
	return w.AwaitRunning(k.name, worker, int(k.count))
}

// awaitWait waits until work gives a reason for waiting, in a message that has some words.
func (w *workWorld) awaitWait(name string, reason v1alpha1.Reason, words string) {
	w.T.Helper()
	if !w.asJobs {
		w.AwaitReason(name, reason, words)
		return
	}
	w.Eventually(func() error {
		var said []string
		for _, pod := range w.Pods(name, worker) {
			for _, c := range pod.Status.Conditions {
				// A pod that more nodes would help says so in the word that autoscalers know.
				lacksNodes := c.Reason == unschedulable && (reason == v1alpha1.ReasonNoRoom || reason == v1alpha1.ReasonNeverFits)
				if (c.Reason == string(reason) || lacksNodes) && strings.Contains(c.Message, words) {
					return nil
				}
				said = append(said, c.Reason+": "+c.Message)
			}
		}
		return fmt.Errorf("no pod of %s says %s with %q, but: %q", name, reason, words, said)
	})
}

// halves declares the queues root.owner and root.borrower, with half of the cluster each and no notice of preemption.
func (w *world) halves() {
	w.T.Helper()
	w.declare("root", "{cluster: {preemptionNoticeSeconds: 0, deviceClasses: {"+kubelet.GPUDriver+": "+gpu+"}}}")
	w.declare("root.owner", "{capacity: 50%}")
	w.declare("root.borrower", "{capacity: 50%}")
}

// journalled returns the node of each start or stop of an application's workers, sorted.
func (w *world) journalled(event kubelet.Event, name string) string {
	var nodes []string
	for _, entry := range w.Journal(event, name, worker) {
		nodes = append(nodes, entry.Node)
	}
	slices.Sort(nodes)
	return strings.Join(nodes, " ")
}

func (w *world) exitAll(pods []corev1.Pod) {
	w.T.Helper()
	for _, pod := range pods {
		w.Exit(pod, 0)
	}
}
