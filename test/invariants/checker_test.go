package invariants_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox/storage"
	"github.com/bobbin-dev/bobbin/test/invariants"
)

// trace feeds a checker by hand. The simulation and the chaos run plant a fault for each invariant,
// so these tests are about where the excuses end.
type trace struct {
	*invariants.Checker
	now    time.Time
	broken []int
}

func (t *trace) then(d time.Duration, events ...invariants.Event) {
	t.now = t.now.Add(d)
	for _, event := range events {
		t.Observe(t.now, event)
	}
}

func (t *trace) run(pods ...*corev1.Pod) {
	for _, p := range pods {
		t.then(0, invariants.PodCreated{Pod: p}, invariants.PodStored{Pod: p}, invariants.Started{Pod: p})
	}
}

func (t *trace) snapshot(pods ...*corev1.Pod) invariants.Snapshot {
	t.then(time.Hour)
	s := invariants.Snapshot{Time: t.now, Pods: pods, Blocked: true}
	if running := slices.DeleteFunc(slices.Clone(pods), func(p *corev1.Pod) bool { return p.Status.Phase != corev1.PodRunning }); len(running) > 0 {
		s.Applications = append(s.Applications, record(v1alpha1.ApplicationRunning, v1alpha1.ContainerCounts{Running: int32(len(running))}))
	}
	return s
}

// record returns the Application of the adopted gang.
func record(state v1alpha1.ApplicationState, counts v1alpha1.ContainerCounts) *v1alpha1.Application {
	app := &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Name: "gang-record", UID: "record"},
		Spec:       v1alpha1.ApplicationSpec{Workload: &v1alpha1.Workload{Name: "gang"}},
		Status:     v1alpha1.ApplicationStatus{State: state, Containers: counts},
	}
	if state.Final() {
		app.Status.Outcome = state
	}
	return app
}

func (t *trace) cutOff(node string, d time.Duration) {
	t.then(0, invariants.NodeDown{Node: node, LostAt: t.now.Add(time.Minute), Until: t.now.Add(d)})
}

func pod(name, node string, phase corev1.PodPhase, labels, annotations map[string]string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Labels: labels, Annotations: annotations},
		Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}},
		}}},
		Status: corev1.PodStatus{Phase: phase},
	}
}

// worker returns a running pod of the one index that there is.
func worker(name, node string) *corev1.Pod {
	return pod(name, node, corev1.PodRunning,
		map[string]string{v1alpha1.LabelApplicationUID: "app", v1alpha1.LabelRole: string(v1alpha1.RoleWorker)},
		map[string]string{v1alpha1.AnnotationContainer: "ask/0/0/0"})
}

// member returns a pod of an adopted gang of two.
func member(name, node string, phase corev1.PodPhase) *corev1.Pod {
	return pod(name, node, phase, map[string]string{v1alpha1.LabelApplication: "gang"}, map[string]string{v1alpha1.AnnotationMinCount: "2"})
}

// addNodes adds nodes a and b.
func (t *trace) addNodes() {
	for _, name := range []string{"a", "b"} {
		t.then(0, invariants.NodeStored{Node: &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}}})
	}
}

// preemptFor has a pod on node a preempted, while the only one that waits mounts a volume of some node's.
func (t *trace) preemptFor(volumeOn string) {
	t.addNodes()
	victim := pod("victim", "a", corev1.PodRunning, map[string]string{v1alpha1.LabelApplication: "victim"}, nil)
	victim.Status.Conditions = []corev1.PodCondition{{Type: corev1.DisruptionTarget}}
	t.run(victim)
	waiter := pod("waiter", "", corev1.PodPending, map[string]string{v1alpha1.LabelApplication: "waiter"}, nil)
	waiter.Spec.Volumes = []corev1.Volume{storage.Claimed("data")}
	t.then(0, invariants.PodStored{Pod: waiter})
	if data := (metav1.ObjectMeta{Name: "data"}); volumeOn != "" {
		t.then(0,
			invariants.VolumeStored{Volume: &corev1.PersistentVolume{ObjectMeta: data, Spec: corev1.PersistentVolumeSpec{NodeAffinity: storage.ReachableFrom(corev1.LabelHostname, volumeOn)}}},
			invariants.VolumeClaimStored{Claim: &corev1.PersistentVolumeClaim{ObjectMeta: data, Spec: corev1.PersistentVolumeClaimSpec{VolumeName: data.Name}}})
	}
	t.then(time.Hour, invariants.PodDeleted{Name: types.NamespacedName{Name: victim.Name}, Reason: invariants.Preempted})
}

func TestExcusesAreNarrow(t *testing.T) {
	first, second := member("first", "a", corev1.PodRunning), member("second", "a", corev1.PodRunning)
	for name, test := range map[string]struct {
		play   func(*trace)
		broken []int
	}{
		"an index may run again once its node is lost": {play: func(t *trace) {
			t.run(worker("old", "a"))
			t.cutOff("a", time.Hour)
			t.then(2 * time.Minute)
			t.run(worker("new", "b"))
		}},
		"an index may not run again before its node is lost": {broken: []int{invariants.IndexRunsOnce}, play: func(t *trace) {
			t.run(worker("old", "a"))
			t.cutOff("a", time.Hour)
			t.run(worker("new", "b"))
		}},
		"a node that was lost long ago excuses nothing": {broken: []int{invariants.IndexRunsOnce}, play: func(t *trace) {
			t.cutOff("a", 2*time.Minute)
			t.then(time.Hour)
			t.run(worker("old", "a"), worker("new", "b"))
		}},
		"a late write excuses its own pod alone": {broken: []int{invariants.IndexRunsOnce}, play: func(t *trace) {
			t.then(0, invariants.LateWrite{Object: "late"})
			t.run(worker("old", "a"), worker("late", "a"), worker("new", "b"))
		}},
		"a pod may be preempted for one whose volume is on its node": {play: func(t *trace) { t.preemptFor("a") }},
		"not for one whose volume is elsewhere":                      {broken: []int{invariants.ChargedPodsCanRun}, play: func(t *trace) { t.preemptFor("b") }},
		"nor for one whose claim does not exist":                     {broken: []int{invariants.ChargedPodsCanRun}, play: func(t *trace) { t.preemptFor("") }},
		"the queues may use all that the nodes have, and no more": {broken: []int{invariants.ChargedPodsCanRun}, play: func(t *trace) {
			t.addNodes()
			t.then(0, invariants.RootCharged{CPUs: 8}, invariants.RootCharged{CPUs: 9})
		}},
		"a workload may not fail by its preemption": {broken: []int{invariants.FailuresAreOwn}, play: func(t *trace) {
			t.run(first)
			t.then(time.Hour, invariants.Exited{Pod: first, Code: 143, Disrupted: true})
			t.then(0, invariants.ApplicationStored{Application: record(v1alpha1.ApplicationFailed, v1alpha1.ContainerCounts{})})
		}},
		"a Job may not be left to count a rollback": {broken: []int{invariants.FailuresAreOwn}, play: func(t *trace) {
			tracked := first.DeepCopy()
			tracked.Finalizers = []string{batchv1.JobTrackingFinalizer}
			t.run(tracked)
			t.then(time.Hour, invariants.PodDeleted{Name: types.NamespacedName{Name: "first"}, Reason: invariants.RolledBack})
		}},
		"an adopted gang may not run on without a member that its node refused": {broken: []int{invariants.GangsAreWhole}, play: func(t *trace) {
			t.run(first)
			t.CheckAtRest(t.snapshot(first, member("refused", "a", corev1.PodFailed)))
		}},
		"an adopted gang may not run while a member waits": {broken: []int{invariants.GangsAreWhole}, play: func(t *trace) {
			waiting := member("waiting", "", corev1.PodPending)
			t.then(0, invariants.PodStored{Pod: waiting})
			t.run(first)
			t.CheckAtRest(t.snapshot(first, waiting))
		}},
		"a gang that has long run whole may not be rolled back": {broken: []int{invariants.DeletionsHaveCause}, play: func(t *trace) {
			t.run(first, second)
			t.then(time.Hour, invariants.PodDeleted{Name: types.NamespacedName{Name: "first"}, Reason: invariants.RolledBack})
		}},
		"a restart may not roll back what is left of a gang, however much later": {broken: []int{invariants.DeletionsHaveCause}, play: func(t *trace) {
			t.run(first, second)
			t.then(time.Second, invariants.Exited{Pod: second})
			before := t.snapshot(first)
			t.then(time.Hour, invariants.PodDeleted{Name: types.NamespacedName{Name: "first"}, Reason: invariants.RolledBack})
			t.CheckRestart(before)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			played := &trace{now: time.Unix(0, 0)}
			played.Checker = invariants.New(invariants.Config{NodeCPUs: 4, Staleness: 5 * time.Second, Report: func(v invariants.Violation) {
				t.Log(v)
				played.broken = append(played.broken, v.Invariant)
			}})
			test.play(played)
			if diff := cmp.Diff(test.broken, played.broken); diff != "" {
				t.Errorf("broken invariants (-want +got):\n%s", diff)
			}
		})
	}
}
