package lifecycle

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bobbin-dev/bobbin/api/printable"
	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/reports"
)

// conditions edits the conditions of one object.
type conditions struct {
	list       *[]metav1.Condition
	generation int64
	now        time.Time
}

func (c conditions) set(kind string, holds bool, reason v1alpha1.Reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(c.list, metav1.Condition{
		Type: kind, Status: status, Reason: string(reason), Message: bounded(message),
		ObservedGeneration: c.generation, LastTransitionTime: *stamp(c.now),
	})
}

func (c conditions) remove(kind string) { meta.RemoveStatusCondition(c.list, kind) }

func (c conditions) waiting(wait *reports.Wait) {
	if wait == nil {
		c.set(v1alpha1.ConditionWaiting, false, v1alpha1.ReasonNothingPending, "")
		return
	}
	c.set(v1alpha1.ConditionWaiting, true, wait.Reason, wait.Message)
}

func (c conditions) done(succeeded bool, reason v1alpha1.Reason, message string) {
	c.set(v1alpha1.ConditionDone, true, reason, message)
	c.set(v1alpha1.ConditionSucceeded, succeeded, reason, message)
	// An end that the user asked for is the desired state, and so no failure to a tool such as Flux.
	if succeeded || reason == v1alpha1.ReasonKilled || reason == v1alpha1.ReasonDeleted {
		c.remove(v1alpha1.ConditionStalled)
	} else {
		c.set(v1alpha1.ConditionStalled, true, reason, message)
	}
}

// inProgress leaves those conditions out, which keeps the most frequent status writes small.
func (c conditions) inProgress() {
	c.remove(v1alpha1.ConditionDone)
	c.remove(v1alpha1.ConditionSucceeded)
	c.remove(v1alpha1.ConditionStalled)
}

// bounded makes a message fit to store. It may quote the API server, a node or a container,
// which can say a great deal, and with characters that would drive the reader's terminal.
func bounded(message string) string {
	const mostRunes = 2000
	if message = printable.Line(message); len(message) <= mostRunes {
		return message
	}
	return fmt.Sprintf("%.*s", mostRunes, message)
}

// SameStatus reports whether two statuses say the same. Most are identical, and telling that takes a third of the time.
func SameStatus[T v1alpha1.ApplicationStatus | v1alpha1.ContainerAllocationStatus](a, b *T) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

// QueueStatus returns the status that a queue should have.
func QueueStatus(queue *v1alpha1.Queue, report reports.Queue, now time.Time) v1alpha1.QueueStatus {
	status := report.Status
	status.Conditions = queue.Status.DeepCopy().Conditions
	c := conditions{list: &status.Conditions, generation: queue.Generation, now: now}
	c.set(v1alpha1.ConditionValid, report.Fault == "", cmp.Or(report.Fault, v1alpha1.ReasonApplied), report.FaultMessage)
	return status
}
