package webhook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/framework"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/queue"
)

// submitWorkload records on a Job or a like object whom its pods count against, and refuses it if their queue
// would refuse them. It changes one annotation of the object itself, which no roll-out and no diff looks at.
func (w *webhook) submitWorkload(ctx context.Context, r *review) error {
	object, err := decode[framework.Submitted](r.Object)
	if err != nil {
		return err
	}
	old := &framework.Submitted{}
	if r.Operation == admissionv1.Update {
		if old, err = decode[framework.Submitted](r.OldObject); err != nil {
			return err
		}
	}
	pods, recordedText := r.podsOf(object), old.Metadata.Annotations[v1alpha1.AnnotationSubmitter]
	submitter, recorded := pod.ParseSubmitter(r.Namespace, recordedText)
	switch named := object.Metadata.Annotations[v1alpha1.AnnotationUser]; {
	case recorded && named != old.Metadata.Annotations[v1alpha1.AnnotationUser] && named != "" && named != submitter.User:
		err = refuse("%s %s counts against %q for as long as it exists; create another to name %q", r.Kind.Kind, r.Name, submitter.User, named)
	case recorded:
		if submitter.Master == nil && !slices.EqualFunc(pods, r.podsOf(old), askAlike) {
			err = r.checkWorkload(&object.Metadata, submitter, pods)
		}
	case len(old.Templates()) > 0:
		recordedText = "" // It is older than the webhook, and its pods are its namespace's.
	default:
		submitter, err = w.admitWorkload(ctx, r, &object.Metadata, pods)
		recordedText = submitter.String()
	}
	if metav1.SetMetaDataAnnotation(&object.Metadata, v1alpha1.AnnotationSubmitter, recordedText); recordedText == "" {
		delete(object.Metadata.Annotations, v1alpha1.AnnotationSubmitter)
	}
	r.set("/metadata/annotations", object.Metadata.Annotations)
	return err
}

// podsOf returns a pod for each of an object's templates that names Bobbin, with only its metadata.
func (r *review) podsOf(object *framework.Submitted) (pods []*corev1.Pod) {
	for _, template := range object.Templates() {
		template.Namespace = r.Namespace
		pods = append(pods, &corev1.Pod{ObjectMeta: template, Spec: corev1.PodSpec{SchedulerName: v1alpha1.SchedulerName}})
	}
	return pods
}

func askAlike(a, b *corev1.Pod) bool {
	return maps.Equal(a.Labels, b.Labels) && !slices.ContainsFunc(v1alpha1.PodAnnotations, func(key string) bool { return a.Annotations[key] != b.Annotations[key] })
}

// admitWorkload returns the submitter of an object that has none yet.
func (w *webhook) admitWorkload(ctx context.Context, r *review, object *metav1.ObjectMeta, pods []*corev1.Pod) (pod.Submitter, error) {
	first := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace}}
	if len(pods) > 0 {
		first = pods[0]
	}
	from, err := w.originOf(ctx, r, object, first)
	if err != nil || from.inherited {
		return from.Submitter, err
	}
	naming := metav1.Object(object)
	if named := first.Annotations[v1alpha1.AnnotationUser]; named != "" && !metav1.HasAnnotation(*object, v1alpha1.AnnotationUser) {
		if r.tree.Trusts(r.as(r.caller())) {
			naming = first
		} else if named != from.User {
			r.warnings = append(r.warnings, fmt.Sprintf("the pods will count against %q: only a trusted submitter may name another user", from.User))
		}
	}
	if from, err = r.asNamed(from, naming); err == nil && from.member == nil {
		err = r.checkWorkload(object, from.Submitter, pods)
	}
	return from.Submitter, err
}

// checkWorkload judges the templates that name a queue. If none does, the placement rules choose by the first.
func (r *review) checkWorkload(object *metav1.ObjectMeta, submitter pod.Submitter, pods []*corev1.Pod) error {
	namesQueue := func(p *corev1.Pod) bool { return p.Labels[v1alpha1.LabelQueue] != "" }
	hasTopology := func(p *corev1.Pod) bool { return framework.TopologyAnnotation(p.Annotations) != "" }
	if key := framework.TopologyAnnotation(object.Annotations); key != "" && len(pods) > 0 && !slices.ContainsFunc(pods, hasTopology) {
		return refuse("%s belongs on the pod template, and not on the %s itself", key, r.Kind.Kind)
	}
	for i, made := range pods {
		// A framework adds labels and annotations of its own later, so without the labels only Bobbin's annotations are judged.
		adoption := pod.Observe(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Annotations: made.Annotations}, Spec: made.Spec}).Adoption
		// Only a JobSet's own pods show that their slices need no size.
		if adoption.Fault != "" && (r.Kind.Kind != "JobSet" || !strings.Contains(adoption.Fault, framework.ErrNoSliceSize.Error())) {
			return refuse("%s", adoption.Fault)
		}
		// A pod with the label of an application may be about to inherit its queue, and Spark's operators take labels from several places.
		mayGetQueue := made.Labels[v1alpha1.LabelApplication] != "" || strings.HasSuffix(r.Kind.Kind, "SparkApplication")
		if namesQueue(made) || i == 0 && !slices.ContainsFunc(pods, namesQueue) && !mayGetQueue {
			name := cmp.Or(made.Labels[v1alpha1.LabelApplication], object.Name, object.GenerateName)
			submission := queue.Submission{Caller: r.as(submitter), Name: name, Labels: made.Labels, Queue: made.Labels[v1alpha1.LabelQueue]}
			if err := r.checkSubmission(submission, adoption.Priority); err != nil {
				return err
			}
		}
	}
	return nil
}
