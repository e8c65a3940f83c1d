package v1alpha1

import "fmt"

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
