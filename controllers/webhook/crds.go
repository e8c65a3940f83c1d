package webhook

import (
	"context"
	"fmt"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	apply "k8s.io/client-go/applyconfigurations/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

const crdPolicyRetryInterval = 10 * time.Second

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,resourceNames=bobbin-crds,verbs=create;patch

// protectCRDs installs the policy that refuses to delete Bobbin's CRDs, which would delete every Application
// and its pods. The policy is not in the manifests: `kubectl delete -k config/default` would remove it along
// with the rest, and running that command a second time would then succeed. It returns once the policy is stored.
func (w *webhook) protectCRDs(ctx context.Context) error {
	// It can only end in success or with the context.
	_ = wait.PollUntilContextCancel(ctx, crdPolicyRetryInterval, true, func(ctx context.Context) (bool, error) {
		err := w.applyCRDPolicy(ctx)
		if err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "CRDs are not protected from deletion")
		}
		return err == nil, nil
	})
	return nil
}

func (w *webhook) applyCRDPolicy(ctx context.Context) error {
	deletions := apply.NamedRuleWithOperations().WithOperations(admissionregistrationv1.Delete).
		WithAPIGroups("apiextensions.k8s.io").WithAPIVersions("*").WithResources("customresourcedefinitions")
	policy := apply.ValidatingAdmissionPolicy(v1alpha1.CRDPolicy).WithSpec(apply.ValidatingAdmissionPolicySpec().
		WithMatchConstraints(apply.MatchResources().WithResourceRules(deletions)).
		WithValidations(apply.Validation().
			WithExpression(fmt.Sprintf("oldObject.spec.group != %q", v1alpha1.GroupVersion.Group)).
			WithReason(metav1.StatusReasonForbidden).
			WithMessage("deleting Bobbin's CRDs deletes every Application and stops its pods. If you mean that, run `kubectl bobbin uninstall` first")))
	binding := apply.ValidatingAdmissionPolicyBinding(v1alpha1.CRDPolicy).WithSpec(apply.ValidatingAdmissionPolicyBindingSpec().
		WithPolicyName(v1alpha1.CRDPolicy).WithValidationActions(admissionregistrationv1.Deny))

	owner := client.FieldOwner("bobbin")
	if err := w.writer.Apply(ctx, policy, owner, client.ForceOwnership); err != nil {
		return fmt.Errorf("apply policy %s: %w", v1alpha1.CRDPolicy, err)
	}
	if err := w.writer.Apply(ctx, binding, owner, client.ForceOwnership); err != nil {
		return fmt.Errorf("apply policy binding %s: %w", v1alpha1.CRDPolicy, err)
	}
	return nil
}
