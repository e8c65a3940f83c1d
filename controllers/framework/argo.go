package framework

import "github.com/bobbin-dev/bobbin/api/v1alpha1"

// +kubebuilder:rbac:groups=argoproj.io,resources=workflows,verbs=get;list;watch;patch

var workflowKind = kindOf("argoproj.io", "v1alpha1", "Workflow", readWorkflow).stoppedBy(`{"shutdown":"Terminate"}`)

type workflow struct {
	Spec struct {
		Suspend bool `json:"suspend"`
	} `json:"spec"`
	Status struct {
		Phase   string `json:"phase"`
		Message string `json:"message"`
	} `json:"status"`
}

func readWorkflow(w *workflow, owner *Owner) {
	owner.Status = &Status{Suspended: w.Spec.Suspend, Message: w.Status.Message}
	switch w.Status.Phase {
	case "Succeeded":
		owner.Status.Outcome = v1alpha1.ApplicationSucceeded
	case "Failed", "Error":
		owner.Status.Outcome = v1alpha1.ApplicationFailed
	}
}
