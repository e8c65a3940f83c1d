package v1alpha1

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Application is a piece of work that runs in a queue: an optional master, the containers that
// it needs, and an optional clean-up that follows however it ends. Bobbin also writes one for
// each workload whose pods something else creates, such as a Job or a Spark driver.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=bapp,categories=bobbin
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Queue,type=string,JSONPath=`.status.queue`
// +kubebuilder:printcolumn:name=State,type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name=Attempt,type=integer,JSONPath=`.status.attempt`
// +kubebuilder:printcolumn:name=Running,type=integer,JSONPath=`.status.containers.running`
// +kubebuilder:printcolumn:name=Pending,type=integer,JSONPath=`.status.containers.pending`
// +kubebuilder:printcolumn:name=Succeeded,type=integer,JSONPath=`.status.containers.succeeded`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Workload,type=string,JSONPath=`.spec.workload.kind`,priority=1
// +kubebuilder:printcolumn:name=User,type=string,JSONPath=`.status.user`,priority=1
// +kubebuilder:printcolumn:name=Expected Start,type=string,JSONPath=`.status.expectedStartTime`,priority=1
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:selectablefield:JSONPath=`.spec.workload.id`
// +kubebuilder:selectablefield:JSONPath=`.spec.workload.name`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="an application's name holds at most 63 characters"
type Application struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what to run. Only queue, priority, desiredState, activeDeadlineSeconds, startTimeoutSeconds,
	// ttlSecondsAfterFinished and an external master's outcome may change.
	Spec ApplicationSpec `json:"spec"`
	// status is how far the application has come.
	// +optional
	Status ApplicationStatus `json:"status,omitzero"`
}

// ApplicationList is a list of applications.
// +kubebuilder:object:root=true
type ApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Application `json:"items"`
}

// ApplicationSpec is what to run.
// +kubebuilder:validation:XValidation:rule="has(self.workload) || has(self.master) || (has(self.requests) && self.requests.exists(r, r.count > 0))",message="an application needs a master, a request with a count, or both"
// +kubebuilder:validation:XValidation:rule="has(self.master) == has(oldSelf.master) && has(self.requests) == has(oldSelf.requests) && has(self.cleanup) == has(oldSelf.cleanup) && (has(self.user) ? has(oldSelf.user) && self.user == oldSelf.user : !has(oldSelf.user)) && (has(self.partition) ? has(oldSelf.partition) && self.partition == oldSelf.partition : !has(oldSelf.partition))",message="master, requests, cleanup, user and partition cannot change; submit a new application"
// +kubebuilder:validation:XValidation:rule="oldSelf.?desiredState.orValue('Running') != 'Killed' || self.?desiredState.orValue('Running') == 'Killed'",message="a killed application cannot run again; submit a new one"
// +kubebuilder:validation:XValidation:rule="!(has(self.partition) && has(self.partitions))",message="set either partition or partitions"
// +kubebuilder:validation:XValidation:rule="has(self.partitions) == has(oldSelf.partitions)",message="partitions cannot change; submit a new application"
// +kubebuilder:validation:XValidation:rule="has(self.workload) == has(oldSelf.workload)",message="workload cannot change"
// +kubebuilder:validation:XValidation:rule="!has(self.workload) || !(has(self.master) || has(self.requests) || has(self.maxAttempts) || has(self.failureWindowSeconds))",message="a workload's own controller creates and retries its pods, so master, requests, maxAttempts and failureWindowSeconds do not apply"
type ApplicationSpec struct {
	// workload is set on the applications that Bobbin writes for adopted pods. Nobody else may set it.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="workload cannot change"
	// +optional
	Workload *Workload `json:"workload,omitempty"`

	// queue is the leaf to run in, such as root.eng.ml. When unset the placement rules choose, and
	// failing that it is root.default. Changing it moves the application with its running containers.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Queue string `json:"queue,omitempty"`

	// partition is the pool of nodes to run in. When unset it is the queue's default partition.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Partition string `json:"partition,omitempty"`

	// partitions lists pools of nodes in order of preference, in place of partition. The application
	// takes the first where it can start, and then stays there.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="partitions cannot change; submit a new application"
	// +optional
	Partitions []string `json:"partitions,omitempty"`

	// user is whom the application counts against. Only a trusted submitter may name someone else.
	// When unset it is the submitter. Without the webhook it is always the namespace.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	User string `json:"user,omitempty"`

	// priority orders applications within their queue, higher first. When unset it is the queue's default.
	// +kubebuilder:validation:Minimum=-1000000
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	Priority *int32 `json:"priority,omitempty"`

	// desiredState is Running or Killed. Killed stops every container, runs the clean-up, and cannot be undone.
	// +kubebuilder:validation:Enum=Running;Killed
	// +optional
	DesiredState ApplicationState `json:"desiredState,omitempty"`

	// maxAttempts is how many times the whole application may fail by its own fault. Lost nodes,
	// evictions and preemption do not count. When unset it is 2.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	// +optional
	MaxAttempts int32 `json:"maxAttempts,omitempty"`

	// failureWindowSeconds is how long a failed attempt counts against maxAttempts. When unset it always does.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	FailureWindowSeconds int32 `json:"failureWindowSeconds,omitempty"`

	// startTimeoutSeconds is how long a container may take to start once its node has it, image pull
	// and init containers included, before that counts as its failure. When unset an init container may
	// run for any time, and each wait before or after one, such as an image pull, may take 1800.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	StartTimeoutSeconds int32 `json:"startTimeoutSeconds,omitempty"`

	// activeDeadlineSeconds kills the application this long after it was created, waiting included.
	// When unset it is the queue's default lifetime. The queue's maximum lifetime caps it.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	ActiveDeadlineSeconds int32 `json:"activeDeadlineSeconds,omitempty"`

	// ttlSecondsAfterFinished deletes the application this long after it is done. When unset it stays.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000
	// +optional
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`

	// master directs the application: it starts first, may ask for more containers, and its exit is
	// the verdict. When unset the application ends when its requests have.
	// +optional
	Master *Master `json:"master,omitempty"`

	// requests are the kinds of container that the application runs.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="requests cannot change; to change a count, scale the ContainerAllocation"
	// +optional
	Requests []Request `json:"requests,omitempty"`

	// cleanup runs once everything else has stopped, after success, failure, kill or deletion,
	// in the room that the master had. It is owed once anything has run.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cleanup cannot change"
	// +optional
	Cleanup *Cleanup `json:"cleanup,omitempty"`
}

// Master directs an application.
// +kubebuilder:validation:XValidation:rule="has(self.template) != has(self.external)",message="set either template or external"
// +kubebuilder:validation:XValidation:rule="has(self.template) == has(oldSelf.template)",message="master cannot change"
type Master struct {
	// template is the master's pod. Exit code 0 is success; any other uses up an attempt.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a template cannot change"
	// +optional
	Template *PodTemplate `json:"template,omitempty"`

	// external is a master that runs elsewhere. It renews the Lease named <application>.master,
	// and is never retried.
	// +optional
	External *ExternalMaster `json:"external,omitempty"`

	// keepContainers lets workers outlive an attempt, for the next master to take over. When false they
	// are stopped, and what has succeeded is remembered only if the cluster ended the attempt.
	// +optional
	KeepContainers bool `json:"keepContainers,omitempty"`
}

// ExternalMaster is a master that Bobbin does not run.
type ExternalMaster struct {
	// leaseDurationSeconds is how long the lease may go unrenewed before the application fails.
	// When unset it is 60.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=86400
	// +optional
	LeaseDurationSeconds int32 `json:"leaseDurationSeconds,omitempty"`

	// outcome is set by the master, once, to end the application.
	// +kubebuilder:validation:Enum=Succeeded;Failed
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="an outcome cannot change"
	// +optional
	Outcome ApplicationState `json:"outcome,omitempty"`

	// message goes with the outcome.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Message string `json:"message,omitempty"`
}

// Request is one kind of container, and how many to start with.
// +kubebuilder:validation:XValidation:rule="!has(self.minCount) || self.count == 0 || self.minCount <= self.count",message="minCount cannot exceed count"
type Request struct {
	// name tells the request from the application's others.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// count is how many containers to run, in a ContainerAllocation named <application>.<request>.
	// At 0 the request is only a template for the master to draw on. When unset it is 1.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000000
	// +optional
	Count int32 `json:"count"`

	// minCount makes the containers a gang: this many start together or not at all, and each gets
	// a stable DNS name. When unset they start one by one or, with a topology, all together.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	// +optional
	MinCount int32 `json:"minCount,omitempty"`

	// maxAttempts is how many times each container may fail by its own fault. When unset it is 3.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	// +optional
	MaxAttempts int32 `json:"maxAttempts,omitempty"`

	// onFailure is RetryContainer, or RestartApplication, which ends the attempt when any container
	// fails, is lost or is preempted. When unset it is RetryContainer.
	// +optional
	OnFailure FailurePolicy `json:"onFailure,omitempty"`

	// locality says where the containers had best run. A ContainerAllocation may override it.
	// +optional
	Locality *Locality `json:"locality,omitempty"`

	// topology keeps the containers within a rack or another domain, in the order of their indexes.
	// +optional
	Topology *Topology `json:"topology,omitempty"`

	// template is each container's pod. Bobbin does the retrying, so restartPolicy is always Never.
	Template PodTemplate `json:"template"`
}

// MaxGangSize is the largest minimum of a gang.
const MaxGangSize = 10_000

// GangSize returns how many containers start together if there are to be so many, or zero if they start one by one.
func (r *Request) GangSize(count int32) int32 {
	if !r.IsGang() {
		return 0
	}
	return max(min(cmp.Or(r.MinCount, MaxGangSize), count), 1)
}

// IsGang reports whether the request's containers are a gang.
func (r *Request) IsGang() bool { return r.MinCount > 0 || r.Topology != nil }

// FailurePolicy says what follows a container's failure.
// +kubebuilder:validation:Enum=RetryContainer;RestartApplication
type FailurePolicy string

// The failure policies.
const (
	RetryContainer     FailurePolicy = "RetryContainer"
	RestartApplication FailurePolicy = "RestartApplication"
)

// Cleanup is the pod that runs last. Its result never changes the application's verdict.
type Cleanup struct {
	// template is the clean-up pod. BOBBIN_OUTCOME tells it the verdict.
	Template PodTemplate `json:"template"`

	// timeoutSeconds bounds each try from when a node takes its pod, so it includes the image pull
	// but no wait for room, quota or admission. When unset it is 600.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=86400
	// +optional
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	// maxAttempts is how many times it may fail or time out. Lost nodes, evictions and preemption
	// do not count. When unset it is 3.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	// +optional
	MaxAttempts int32 `json:"maxAttempts,omitempty"`
}

// SubmitTime returns the time from which the application's lifetime counts.
func (a *Application) SubmitTime() metav1.Time {
	if a.Spec.Workload != nil {
		return a.Spec.Workload.SubmitTime
	}
	return a.CreationTimestamp
}

// DisplayName returns the name that people and placement rules know the application by.
func (a *Application) DisplayName() string {
	if a.Spec.Workload != nil {
		return a.Spec.Workload.Name
	}
	return a.Name
}

// Request returns the request of that name, or nil.
func (s *ApplicationSpec) Request(name string) *Request {
	for i := range s.Requests {
		if s.Requests[i].Name == name {
			return &s.Requests[i]
		}
	}
	return nil
}

// MasterTemplate returns the template of a master that Bobbin runs, or nil.
func (s *ApplicationSpec) MasterTemplate() *PodTemplate {
	if s.Master == nil {
		return nil
	}
	return s.Master.Template
}

// ExternalMaster returns a master that runs elsewhere, or nil.
func (s *ApplicationSpec) ExternalMaster() *ExternalMaster {
	if s.Master == nil {
		return nil
	}
	return s.Master.External
}

// KeepsContainers reports whether workers outlive a failed attempt.
func (s *ApplicationSpec) KeepsContainers() bool {
	return s.Master != nil && s.Master.KeepContainers
}

// RoleTemplate is one of an application's templates, and what it is for.
// +kubebuilder:object:generate=false
type RoleTemplate struct {
	Template *PodTemplate
	Role     Role
	// Request names the request of a worker's template.
	Request string
	// Path is the field that holds it, such as "spec.master.template".
	Path string
}

// Templates returns all of the spec's templates: the master's, the clean-up's, and then each request's.
func (s *ApplicationSpec) Templates() []RoleTemplate {
	var all []RoleTemplate
	if template := s.MasterTemplate(); template != nil {
		all = append(all, RoleTemplate{Template: template, Role: RoleMaster, Path: "spec.master.template"})
	}
	if s.Cleanup != nil {
		all = append(all, RoleTemplate{Template: &s.Cleanup.Template, Role: RoleCleanup, Path: "spec.cleanup.template"})
	}
	for i := range s.Requests {
		request := &s.Requests[i]
		all = append(all, RoleTemplate{Template: &request.Template, Role: RoleWorker, Request: request.Name, Path: fmt.Sprintf("spec.requests[%d].template", i)})
	}
	return all
}
