package harness

import (
	"errors"
	"fmt"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

// The API server judges requests from caches of its own, so a rule that is stored is not yet in force.

// ClientFor returns a client in the world's namespace, once RBAC lets the identity create allocations there.
func (w *World) ClientFor(identity sandbox.Identity) client.Client {
	w.T.Helper()
	c, err := identity.NewClient()
	w.Must(err)
	w.Eventually(func() error {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: w.Namespace, Verb: "create", Group: v1alpha1.GroupVersion.Group, Resource: "containerallocations",
			},
		}}
		if err := c.Create(w.Ctx, review); err != nil || review.Status.Allowed {
			return err
		}
		return errors.New("the role binding never took effect")
	})
	return client.NewNamespacedClient(c, w.Namespace)
}

// Quota puts a ResourceQuota in force in the world's namespace, until lift returns.
func (w *World) Quota(name corev1.ResourceName, hard string) (lift func()) {
	w.T.Helper()
	// It also forbids Secrets, so that a dry run of one shows whether it is in force.
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: "quota"}, Spec: corev1.ResourceQuotaSpec{
		Hard: corev1.ResourceList{name: resource.MustParse(hard), corev1.ResourceSecrets: resource.MustParse("0")},
	}}
	probe := func() error {
		return w.Client.Create(w.Ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "probe"}}, client.DryRunAll)
	}
	w.Create(quota)
	w.Eventually(func() error {
		if answer := fmt.Sprint(probe()); !strings.Contains(answer, "exceeded quota") {
			return fmt.Errorf("the quota is not in force: %s", answer)
		}
		return nil
	})
	return func() {
		w.T.Helper()
		w.Must(w.Client.Delete(w.Ctx, quota))
		w.Eventually(probe)
	}
}
