// Package pod translates both ways between containers and pods: a template and a grant
// become a pod, and any pod becomes a fact for the scheduler. What one direction writes on a
// pod the other reads back, so the pod itself is the record of a grant. It does no I/O.
package pod

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	strictjson "sigs.k8s.io/json"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// MaxTemplateBytes bounds a template, which is copied into every pod made from it.
const MaxTemplateBytes = 256 << 10

// MaxSpecBytes bounds an Application's spec. One that filled what the API server stores of an
// object would leave no room for a status, and so could neither end nor lose its finalizer.
const MaxSpecBytes = 1 << 20

// CheckSize refuses a spec that is larger than that.
func CheckSize(spec *v1alpha1.ApplicationSpec) error {
	encoded, err := json.Marshal(spec)
	if len(encoded) > MaxSpecBytes {
		return fmt.Errorf("the application's spec has %d bytes, and the limit is %d", len(encoded), MaxSpecBytes)
	}
	return err
}

// hugeExponent finds quantities such as "1e-999999999", which take minutes to parse.
var hugeExponent = regexp.MustCompile(
	`"(?:(?:requests|limits|overhead)"\s*:\s*\{[^}]*|sizeLimit"|divisor")\s*:\s*"?\s*[+-]?[0-9.]*[eE][+-]?[0-9]{3}`)

// Template is a parsed pod template. It never changes.
type Template struct {
	typed corev1.PodTemplateSpec
	// raw is kept only if it has fields that our libraries do not know. They are either
	// newer or misspelt, and only the API server can tell which.
	raw []byte
	// written is what raw parses to, which differs from typed in a resized template.
	written *corev1.PodTemplateSpec
	// unknownPlacement names such a field directly under spec, where placement is decided.
	unknownPlacement string
}

// Parse reads a template and refuses what would take its pods out of Bobbin's hands.
// Everything else is for the API server to judge.
func Parse(template *v1alpha1.PodTemplate) (*Template, error) {
	if len(template.Raw) > MaxTemplateBytes {
		return nil, fmt.Errorf("the template has %d bytes, and the limit is %d", len(template.Raw), MaxTemplateBytes)
	}
	if hugeExponent.Match(template.Raw) {
		return nil, errors.New("a quantity has an exponent of more than two digits")
	}
	t := &Template{}
	t.written = &t.typed
	unknown, err := strictjson.UnmarshalStrict(template.Raw, &t.typed, strictjson.DisallowUnknownFields)
	if err != nil {
		return nil, fmt.Errorf("not a pod template: %w", err)
	}
	for _, fault := range unknown {
		t.raw = template.Raw
		var field strictjson.FieldError
		if !errors.As(fault, &field) {
			continue
		}
		switch path := field.FieldPath(); {
		case !strings.Contains(path, "."):
			return nil, fmt.Errorf("%w: a template holds only metadata and spec", fault)
		case BearsOnPlacement(path):
			t.unknownPlacement = path
		}
	}
	return t, t.check()
}

// BearsOnPlacement reports whether a field that we do not know, by its path, could decide where a pod may run.
func BearsOnPlacement(path string) bool {
	return strings.HasPrefix(path, "spec.") && !strings.HasPrefix(path, "spec.containers[") && !strings.HasPrefix(path, "spec.initContainers[")
}

func (t *Template) check() error {
	spec := &t.typed.Spec
	switch {
	case len(spec.Containers) == 0:
		return errors.New("spec.containers: a pod needs at least one container")
	case spec.NodeName != "":
		return errors.New("spec.nodeName would skip the queue; use a nodeSelector or locality")
	case spec.SchedulingGroup != nil:
		return errors.New("spec.schedulingGroup: an Application's gangs are its own; use the request's minCount")
	case spec.RestartPolicy == corev1.RestartPolicyAlways:
		return errors.New("spec.restartPolicy: with Always the container could never finish; leave it out")
	case strings.HasPrefix(spec.PriorityClassName, "system-"):
		return fmt.Errorf("spec.priorityClassName: %s is for the cluster's own components", spec.PriorityClassName)
	}
	if key := ReservedKey(&t.typed.ObjectMeta, spec, v1alpha1.AnnotationExpectedDuration, v1alpha1.AnnotationRestartable); key != "" {
		return fmt.Errorf("%s: names under %s are Bobbin's to set; use the Application's own fields", key, v1alpha1.Prefix)
	}
	if key := framework.TopologyAnnotation(t.typed.Annotations); key != "" {
		return fmt.Errorf("%s: use the request's topology", key)
	}
	_, badDuration := ExpectedDuration(t.typed.Annotations)
	_, badFlag := framework.Flag(t.typed.Annotations, v1alpha1.AnnotationRestartable)
	return cmp.Or(badDuration, badFlag)
}

// ReservedKey returns the first label, annotation, finalizer or scheduling gate whose name
// is under Bobbin's prefix and is not one of those that are open, or "".
func ReservedKey(meta *metav1.ObjectMeta, spec *corev1.PodSpec, open ...string) string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(meta.Labels)), maps.Keys(meta.Annotations))
	keys = append(keys, meta.Finalizers...)
	for _, gate := range spec.SchedulingGates {
		keys = append(keys, gate.Name)
	}
	slices.Sort(keys)
	for _, key := range keys {
		if strings.HasPrefix(key, v1alpha1.Prefix) && !slices.Contains(open, key) {
			return key
		}
	}
	return ""
}

// Resized returns a template whose first container requests the given amounts. It shares the
// rest, so that many small allocations cannot each cost a copy of one large template.
func (t *Template) Resized(amounts v1alpha1.Amounts) (*Template, error) {
	if len(amounts) == 0 {
		return t, nil
	}
	size, err := resource.FromAmounts(amounts)
	if err != nil {
		return nil, err
	}
	resized := *t
	resized.typed.Spec.Containers = slices.Clone(t.typed.Spec.Containers)
	first := &resized.typed.Spec.Containers[0].Resources
	*first = *first.DeepCopy()
	requests := size.List()
	for name := range amounts {
		setRequest(first, name, requests[name])
	}
	return &resized, nil
}

// Manifest is a pod to create.
type Manifest struct {
	Pod *corev1.Pod
	// JSON is set if the template has fields that Pod cannot hold, and is then what must be sent.
	JSON []byte
}

// pod returns a copy of the template as a pod, for the caller to fill in.
func (t *Template) pod(namespace string) *corev1.Pod {
	own := t.typed.DeepCopy()
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Labels: own.Labels, Annotations: own.Annotations, Finalizers: own.Finalizers},
		Spec:       own.Spec,
	}
	pod.Spec.SchedulerName = v1alpha1.SchedulerName
	// Under OnFailure the node would restart a container for ever, unseen by maxAttempts. Bobbin retries instead.
	if pod.Spec.RestartPolicy == "" || pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure {
		pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
	return pod
}

func (t *Template) manifest(pod *corev1.Pod) (Manifest, error) {
	if t.raw == nil {
		return Manifest{Pod: pod}, nil
	}
	pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
	merged, err := t.overlay(pod)
	return Manifest{Pod: pod, JSON: merged}, err
}

// overlay applies to the raw template whatever makes pod differ from the typed one,
// so that the fields which only the raw one has survive.
func (t *Template) overlay(pod *corev1.Pod) ([]byte, error) {
	before, err := json.Marshal(&corev1.Pod{ObjectMeta: t.written.ObjectMeta, Spec: t.written.Spec})
	if err != nil {
		return nil, err
	}
	after, err := json.Marshal(pod)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateTwoWayMergePatch(before, after, pod)
	if err != nil {
		return nil, fmt.Errorf("compare the pod with its template: %w", err)
	}
	return strategicpatch.StrategicMergePatch(t.raw, patch, pod)
}
