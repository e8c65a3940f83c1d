package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/bobbin-dev/bobbin/controllers/admit"
	"github.com/bobbin-dev/bobbin/controllers/model"
	"github.com/bobbin-dev/bobbin/controllers/pod"
)

// admit answers one of the model's questions. It fails only if asking again may help.
func (e *Engine) admit(ctx context.Context, a *model.Admission) error {
	var wanted bool
	var classes map[string]corev1.ResourceName
	e.read(func(m *model.Model) { wanted, classes = m.Wanted(a), m.DeviceClasses() })
	if !wanted {
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	template, err := a.Parse()
	invalid, blueprint := err != nil, pod.Blueprint{Template: template}
	if err == nil {
		blueprint.Admitted, err = e.judge(ctx, a, template, classes)
		invalid = admit.Invalid(err)
	}
	e.update(func(m *model.Model) {
		if err == nil {
			m.Admitted(a, blueprint)
		} else {
			m.Refused(a, template, err, invalid)
		}
	})
	if invalid {
		return nil
	}
	return err
}

func (e *Engine) judge(ctx context.Context, a *model.Admission, template *pod.Template, classes map[string]corev1.ResourceName) (*pod.Admitted, error) {
	var admitted pod.Admitted
	var claims []corev1.PodResourceClaim
	if a.Adoption != nil {
		admitted.Shape, claims = a.Adoption.Shape, a.Adoption.Claims
	} else {
		shared, err := e.admitter.Admit(ctx, a.Namespace, template)
		if err != nil || len(template.Claims()) == 0 {
			return shared, err
		}
		admitted, claims = *shared, template.Claims()
	}
	var err error
	admitted.Shape, err = e.admitter.CountDevices(ctx, a.Namespace, *admitted.Shape, claims, classes)
	return &admitted, err
}
