package lifecycle

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

var plainReason = regexp.MustCompile(`^[A-Za-z]{1,63}$`)

// finished is the value of AnnotationFinished.
type finished struct {
	// Of is the application's fingerprint.
	Of         string                    `json:"of"`
	State      v1alpha1.ApplicationState `json:"state"`
	Reason     v1alpha1.Reason           `json:"reason"`
	FinishTime *metav1.Time              `json:"finishTime"`
}

// fingerprint tells an application from a copy that was renamed or edited in order to be run.
// It leaves out the namespace, which a restore may change, and every field that can change later.
func fingerprint(app *v1alpha1.Application) string {
	hash := sha256.New()
	fmt.Fprintln(hash, app.Name)
	for _, t := range app.Spec.Templates() {
		fmt.Fprintf(hash, "%s %s %s\n", t.Role, t.Request, t.Template.Raw)
	}
	for _, request := range app.Spec.Requests {
		fmt.Fprintln(hash, request.Count)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// recordedFinish returns how an application ended by its annotation, or nil if that is absent or another's.
func recordedFinish(app *v1alpha1.Application) *finished {
	text, annotated := app.Annotations[v1alpha1.AnnotationFinished]
	var record finished
	if !annotated || json.Unmarshal([]byte(text), &record) != nil || !record.State.Final() || record.FinishTime == nil || record.Of != fingerprint(app) {
		return nil
	}
	return &record
}

// Restored reports whether an application had finished before it was restored from a backup, and has no status yet.
func Restored(app *v1alpha1.Application) bool {
	return app.Status.State == "" && recordedFinish(app) != nil
}

// withFinishRecorded returns a finished application's annotations with its outcome among them.
// It returns nil if they have it already, or have no room for it.
func withFinishRecorded(app *v1alpha1.Application) map[string]string {
	status := &app.Status
	if status.FinishTime == nil || recordedFinish(app) != nil {
		return nil
	}
	text, _ := json.Marshal(finished{Of: fingerprint(app), State: status.State, Reason: status.Reason, FinishTime: status.FinishTime}) // It always encodes.
	annotations := labels.Merge(app.Annotations, labels.Set{v1alpha1.AnnotationFinished: string(text)})
	if validation.ValidateAnnotationsSize(annotations) != nil {
		return nil
	}
	return annotations
}

// restore gives a restored application the final status that its annotation records.
func (p *pass) restore() {
	record := recordedFinish(p.Application)
	reason := record.Reason
	// Anyone may have written the annotation, and the API server refuses a condition with a malformed reason.
	if !plainReason.MatchString(string(reason)) {
		reason = v1alpha1.Reason(record.State)
	}
	p.Status = v1alpha1.ApplicationStatus{
		State: record.State, Outcome: record.State, Reason: reason, FinishTime: record.FinishTime, User: p.User,
		Message: fmt.Sprintf("The application had finished before it was restored. To run it again, create it without the annotation %s.", v1alpha1.AnnotationFinished),
	}
	p.Urgent = true
}
