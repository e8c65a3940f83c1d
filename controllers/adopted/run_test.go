package adopted_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/adopted"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// story plays one run. Every object's UID is its name.
type story struct {
	*testing.T
	run adopted.Run
	now time.Time
}

func (s *story) parse(text string, into interface{ GetName() string }) {
	s.Helper()
	if err := yaml.Unmarshal([]byte(text), into); err != nil {
		s.Fatal(err)
	}
}

func controlledBy(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %[3]s, controller: true}]", apiVersion, kind, name)
}

func (s *story) start(name, metadata string) *corev1.Pod {
	p := &corev1.Pod{}
	s.parse(fmt.Sprintf("{metadata: {name: %s, uid: %[1]s, %s}, spec: {schedulerName: bobbin, nodeName: a}, status: {phase: Running}}", name, metadata), p)
	s.run.Add(pod.Observe(p))
	return p
}

func (s *story) exit(p *corev1.Pod, code int32) {
	if p.Status.Phase = corev1.PodFailed; code == 0 {
		p.Status.Phase = corev1.PodSucceeded
	}
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code}}}}
	s.delete(p)
}

func (s *story) delete(p *corev1.Pod) { s.run.Remove(pod.Observe(p), s.now) }

// owner shows the run a version of an object, which is its last if it is gone.
func (s *story) owner(apiVersion, kind, name, metadata, fields string, gone bool) {
	object := &unstructured.Unstructured{}
	s.parse(fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, uid: %[3]s, %s}, %s}", apiVersion, kind, name, metadata, fields), object)
	ref := framework.RefTo("", v1alpha1.WorkloadController{APIVersion: apiVersion, Kind: kind, Name: name})
	s.run.SetOwner(ref.Kind.Read(object), gone)
}

func (s *story) expect(want string) {
	s.Helper()
	got := "goes on"
	if end := s.run.Summary(s.now).Ending; end != nil {
		got = fmt.Sprintf("%s %s", end.Outcome, end.Reason)
	}
	if got != want {
		s.Errorf("the run: %s, want %s", got, want)
	}
}

func TestHowARunEnds(t *testing.T) {
	const spark = "labels: {spark-app-selector: s, spark-role: %s}"
	for name, play := range map[string]func(*story){
		"a RayJob's outcome outlasts the cluster that it deletes": func(s *story) {
			head, ofJob := s.start("head", controlledBy("ray.io/v1", "RayCluster", "c")+", labels: {ray.io/node-type: head}"), controlledBy("ray.io/v1", "RayJob", "j")
			s.owner("ray.io/v1", "RayCluster", "c", ofJob, "", false)
			s.owner("ray.io/v1", "RayJob", "j", "", "status: {jobDeploymentStatus: Running}", false)
			s.owner("ray.io/v1", "RayCluster", "c", ofJob, "", true)
			s.delete(head)
			s.expect("goes on")
			s.owner("ray.io/v1", "RayJob", "j", "", "status: {jobDeploymentStatus: Complete, jobStatus: FAILED}", false)
			s.expect("Failed WorkloadFailed")
		},
		"a Workflow may succeed after a step has failed": func(s *story) {
			step := s.start("step", controlledBy("argoproj.io/v1alpha1", "Workflow", "w"))
			s.owner("argoproj.io/v1alpha1", "Workflow", "w", "", "status: {phase: Running}", false)
			s.exit(step, 1)
			s.now = s.now.Add(time.Hour)
			s.expect("goes on")
			s.owner("argoproj.io/v1alpha1", "Workflow", "w", "", "status: {phase: Succeeded}", false)
			s.expect("Succeeded Completed")
		},
		"a PyTorchJob ends though it leaves a worker running": func(s *story) {
			s.start("worker", controlledBy("kubeflow.org/v1", "PyTorchJob", "p")+", labels: {training.kubeflow.org/replica-type: worker}")
			s.owner("kubeflow.org/v1", "PyTorchJob", "p", "", "status: {conditions: [{type: Succeeded, status: 'True'}]}", false)
			s.expect("Succeeded Completed")
		},
		"an unknown controller gets a minute to replace its pod": func(s *story) {
			s.exit(s.start("task", controlledBy("example.com/v1", "Task", "t")), 1)
			s.expect("goes on")
			s.now = s.now.Add(adopted.Linger)
			s.expect("Failed ContainerFailed")
		},
		"a driver's exit decides, whatever its executors did": func(s *story) {
			driver := s.start("driver", fmt.Sprintf(spark, "driver"))
			s.exit(s.start("executor", fmt.Sprintf(spark, "executor")), 137)
			s.start("replacement", fmt.Sprintf(spark, "executor"))
			s.expect("goes on")
			s.exit(driver, 0)
			s.expect("Succeeded Completed")
		},
		"a driver outside the cluster may ask again after a pause": func(s *story) {
			s.delete(s.start("executor", fmt.Sprintf(spark, "executor")))
			s.expect("goes on")
			s.now = s.now.Add(adopted.Linger)
			s.expect("Succeeded Completed")
		},
		"a DAG run fails by a task's last try, also across a restart": func(s *story) {
			const task = "labels: {dag_id: d, run_id: r, task_id: %s}"
			s.exit(s.start("a1", fmt.Sprintf(task, "a")), 1)
			s.exit(s.start("a2", fmt.Sprintf(task, "a")), 0)
			s.now = s.now.Add(adopted.Linger)
			s.expect("Succeeded Completed")
			s.exit(s.start("b1", fmt.Sprintf(task, "b")), 1)
			s.exit(s.start("c1", fmt.Sprintf(task, "c")), 0)
			before := s.run.Summary(s.now)
			s.run = *adopted.Restore(&v1alpha1.Application{
				Spec:   v1alpha1.ApplicationSpec{Workload: &v1alpha1.Workload{Kind: "Pod"}},
				Status: v1alpha1.ApplicationStatus{Workload: &v1alpha1.WorkloadStatus{CreatedByProgram: before.FromOutside, DecidingExit: before.DecidingExit}},
			}, s.now)
			s.expect("goes on")
			s.now = s.now.Add(adopted.Linger)
			s.expect("Failed ContainerFailed")
		},
		"the worst of some bare pods decides": func(s *story) {
			first, second := s.start("first", ""), s.start("second", "")
			s.exit(first, 2)
			s.expect("goes on")
			s.exit(second, 0)
			s.expect("Failed ContainerFailed")
		},
		"a bare pod that is deleted has not failed": func(s *story) {
			s.delete(s.start("only", ""))
			s.expect("Killed Deleted")
		},
	} {
		t.Run(name, func(t *testing.T) { play(&story{T: t, now: time.Unix(1e9, 0)}) })
	}
}
