package pod

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
	"github.com/bobbin-dev/bobbin/scheduler/plans"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

const plain = `{"spec":{"containers":[{"name":"c","image":"i","env":[{"name":"OWN","value":"$(BOBBIN_INDEX)"}],"resources":{"requests":{"cpu":0.5}}}]}}`

func parse(text string) (*Template, error) {
	return Parse(&v1alpha1.PodTemplate{RawExtension: runtime.RawExtension{Raw: []byte(text)}})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// order returns the builder of a worker, as if admission changed nothing.
func order(text string) *Builder {
	template := must(parse(text))
	app := &v1alpha1.Application{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "app", UID: "app-uid"},
		Spec:       v1alpha1.ApplicationSpec{Requests: []v1alpha1.Request{{Name: "w"}}},
	}
	return &Builder{
		Grant: plans.Grant{
			Container: facts.ContainerID{Ask: AskID("ns", "ask-uid"), Index: 7, Try: 2},
			App:       AppID("ns", "app-uid"), Role: v1alpha1.RoleWorker, Node: "node", Failures: 1,
		},
		Application: app,
		Allocation:  &v1alpha1.ContainerAllocation{ObjectMeta: metav1.ObjectMeta{Name: "app.w"}, Spec: v1alpha1.ContainerAllocationSpec{Request: "w"}},
		Template:    AdmittedTemplate{template, must(template.Admitted(template.pod("ns")))},
	}
}

func TestAPodReadsBackAsItsGrant(t *testing.T) {
	o := order(plain)
	made := must(o.Manifest("")).Pod
	seen := Observe(made)
	if want := (facts.Ownership{Container: o.Container, App: o.App, Role: o.Role, Failures: 1}); !cmp.Equal(*seen.Ownership, want, cmp.Comparer(resource.Vector.Equal)) {
		t.Errorf("got %+v, want %+v", *seen.Ownership, want)
	}
	if env := made.Spec.Containers[0].Env; env[len(env)-1].Name != "OWN" {
		t.Errorf("the template's variables must come last to expand ours: %v", env)
	}
	made.Namespace = "other"
	if claim := Observe(made).Ownership; claim.App == o.App || claim.Container.Ask == o.Container.Ask {
		t.Error("a copy of the pod in another namespace claims the same container")
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	o := order(plain)
	o.Allocation.Name = strings.Repeat("a.", 120) + "b"
	names := map[string]bool{}
	for _, id := range []facts.ContainerID{{Ask: "ns/x", Index: 9_999_999}, {Ask: "ns/x", Index: 9_999_999, Try: 1}, {Ask: "ns/y", Index: 9_999_999}} {
		o.Container, names[o.Name()] = id, true
		if faults := validation.IsDNS1123Label(o.Name()); len(faults) > 0 || names[o.Name()] {
			t.Errorf("%s is taken or invalid: %v", o.Name(), faults)
		}
	}
}

func TestFieldsNewerThanOurLibrariesSurvive(t *testing.T) {
	o := order(`{"spec":{"futureRule":{"near":"gpu"},"containers":[{"name":"c","image":"i","futureKnob":3}]}}`)
	text := string(must(o.Manifest("")).JSON)
	for _, want := range []string{`"futureRule":{"near":"gpu"}`, `"futureKnob":3`, `"BOBBIN_INDEX"`, `"kind":"Pod"`} {
		if !strings.Contains(text, want) {
			t.Errorf("the pod lacks %s: %s", want, text)
		}
	}
	if why := o.Template.Shape.Constraints.Delegated(); !strings.Contains(why, "futureRule") {
		t.Errorf("an unknown field of the spec must delegate the pod, got %q", why)
	}
}

func TestAnUnboundPodKeepsToBothItsSelectorAndItsPartition(t *testing.T) {
	o := order(`{"spec":{"nodeSelector":{"pool":"gpu"},"containers":[{"name":"c"}]}}`)
	o.Route = plans.Delegated
	for _, c := range []struct {
		partition, node, pool string
		fits                  bool
	}{
		{"gpu", "node", "gpu", true},
		{"gpu", "other", "gpu", false},
		{"cpu", "node", "cpu", false},
		{"cpu", "node", "gpu", false},
	} {
		o.Affinity = []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{
			{Key: "pool", Operator: corev1.NodeSelectorOpIn, Values: []string{c.partition}},
		}}}
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: c.node, Labels: map[string]string{"pool": c.pool}}}
		if fits := must(nodeaffinity.GetRequiredNodeAffinity(must(o.Manifest("delegate")).Pod).Match(node)); fits != c.fits {
			t.Errorf("%+v: got %t", c, fits)
		}
	}
}

func TestPaddingEndsUpInThePodsRequest(t *testing.T) {
	padding := must(resource.FromAmounts(v1alpha1.Amounts{"cpu": "300m", "example.com/gpu": "1"}))
	for name, text := range map[string]string{
		"plain":                 plain,
		"tight limit":           `{"spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":1},"limits":{"cpu":1}}}]}}`,
		"larger init container": `{"spec":{"initContainers":[{"name":"i","resources":{"requests":{"cpu":3}}}],"containers":[{"name":"c"}]}}`,
		"pod-level":             `{"spec":{"resources":{"requests":{"cpu":2}},"containers":[{"name":"c"}]}}`,
	} {
		o := order(text)
		o.Padding = padding
		made := must(o.Manifest("")).Pod
		if got, want := Observe(made).Size, o.Template.Shape.Size.Add(padding); !got.Equal(want) {
			t.Errorf("%s: the pod requests %s, and is charged %s", name, got, want)
		}
		if first := made.Spec.Containers[0].Resources; first.Limits.Cpu().Sign() > 0 && first.Limits.Cpu().Cmp(*first.Requests.Cpu()) < 0 {
			t.Errorf("%s: the limit is below the request: %v", name, first)
		}
	}
}

func TestOnlyAnUndisruptedExitIsTheContainersOwn(t *testing.T) {
	at := func(second int) metav1.Time { return metav1.NewTime(time.Unix(1_800_000_000+int64(second), 0)) }
	exited := func(phase corev1.PodPhase, code int32, edits ...func(*corev1.Pod)) *corev1.Pod {
		p := must(order(plain).Manifest("")).Pod
		p.Status = corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, StartedAt: at(0), FinishedAt: at(10)}},
		}}}
		for _, edit := range edits {
			edit(p)
		}
		return p
	}
	deletedAt := func(second int) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(at(second+30)), new(int64(30))
		}
	}
	removedAt := func(second int, reported int64) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(at(second)), new(int64(0))
			p.Generation, p.Status.ObservedGeneration = 2, reported
		}
	}
	disrupted := func(reason string) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: at(5)}}
		}
	}
	because := func(reason string) func(*corev1.Pod) { return func(p *corev1.Pod) { p.Status.Reason = reason } }
	untracked := func(p *corev1.Pod) { p.Status.ContainerStatuses[0].State.Terminated.Reason = "Unknown" }
	besideOneNeverStarted := func(p *corev1.Pod) {
		p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "ContainerStatusUnknown"}},
		})
	}
	neverRan := func(p *corev1.Pod) { p.Status.ContainerStatuses = nil }

	for name, c := range map[string]struct {
		pod  *corev1.Pod
		want v1alpha1.ExitCause
	}{
		"its node rebooted":                {exited(corev1.PodFailed, 255, untracked), v1alpha1.ExitLost},
		"it failed before another started": {exited(corev1.PodFailed, 1, besideOneNeverStarted), v1alpha1.ExitFailed},
		"exit 0":                           {exited(corev1.PodSucceeded, 0), v1alpha1.ExitSucceeded},
		"exit 1":                           {exited(corev1.PodFailed, 1), v1alpha1.ExitFailed},
		"exit 0 on SIGTERM":                {exited(corev1.PodSucceeded, 0, deletedAt(5)), v1alpha1.ExitLost},
		"exit 0, then deleted":             {exited(corev1.PodSucceeded, 0, deletedAt(20)), v1alpha1.ExitSucceeded},
		"exit 0 on SIGTERM, removed":       {exited(corev1.PodSucceeded, 0, removedAt(12, 2)), v1alpha1.ExitLost},
		"exit 0, then removed":             {exited(corev1.PodSucceeded, 0, removedAt(12, 1)), v1alpha1.ExitSucceeded},
		"preempted":                        {exited(corev1.PodFailed, 137, disrupted(ReasonPreempted)), v1alpha1.ExitPreempted},
		"evicted for node pressure":        {exited(corev1.PodFailed, 137, because("Evicted"), disrupted("TerminationByKubelet")), v1alpha1.ExitLost},
		"evicted for its own limit":        {exited(corev1.PodFailed, 137, because("Evicted")), v1alpha1.ExitFailed},
		"refused":                          {exited(corev1.PodFailed, 0, because("OutOfcpu"), neverRan), v1alpha1.ExitRefused},
		"refused on readmission":           {exited(corev1.PodFailed, 137, because("NodeAffinity")), v1alpha1.ExitLost},
	} {
		if got := Observe(c.pod).Exit.Cause; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// Anyone may write any labels and annotations on a pod of their own.
func FuzzObserve(f *testing.F) {
	f.Add("ask/1/2/0", "worker", `{"example.com/gpu":"2"}`, "4", int32(0))
	f.Add("///", "master", `{"cpu":"1e999999999"}`, "-1", int32(137))
	f.Fuzz(func(t *testing.T, container, role, devices, minCount string, code int32) {
		p := must(order(plain).Manifest("")).Pod
		p.Labels[v1alpha1.LabelRole] = role
		p.Annotations = map[string]string{
			v1alpha1.AnnotationContainer: container, v1alpha1.AnnotationMinCount: minCount,
			v1alpha1.AnnotationGroups: devices, v1alpha1.AnnotationPreemptAt: minCount,
		}
		p.Status = corev1.PodStatus{Phase: corev1.PodFailed, ContainerStatuses: []corev1.ContainerStatus{{
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: metav1.Unix(1, 0)}},
		}}}
		o := Observe(p)
		if id := o.Ownership.Container; !strings.HasPrefix(string(id.Ask), "ns/") || id.Index < 0 || id.Try < 0 || o.Ownership.Failures < 0 {
			t.Errorf("claimed %+v", o.Ownership)
		}
		if o.Exit.Cause != v1alpha1.ExitFailed {
			t.Errorf("annotations changed the verdict to %s", o.Exit.Cause)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add(plain)
	f.Add(`{"spec":{"x":1,"containers":[{"name":"c","y":[]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		template, err := parse(text)
		if err != nil {
			return
		}
		template.Estimate()
		asMaster := DryRunPod{Template: template, Application: order(plain).Application, Role: v1alpha1.RoleMaster}
		if dryRun, err := asMaster.Manifest(); err == nil && (dryRun.Pod.Spec.NodeName != "" || (dryRun.JSON != nil && !json.Valid(dryRun.JSON))) {
			t.Errorf("made %+v", dryRun)
		}
	})
}
