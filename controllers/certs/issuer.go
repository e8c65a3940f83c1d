package certs

import (
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/cluster"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// SecretName names the Secret that holds the credentials. It is installed empty.
const SecretName = "bobbin-certs"

const (
	// lifetime is that of the certificate as well as of its authority. Administrators copy the certificate to the
	// cluster's own kube-scheduler, where nothing renews it. A shorter life would protect little, since the
	// authority's key is in the same Secret.
	lifetime = 10 * 365 * 24 * time.Hour
	// renewBefore is over a year, so that a certificate that was issued for one year is replaced at once.
	renewBefore = 400 * 24 * time.Hour
)

// +kubebuilder:rbac:groups="",namespace=bobbin-system,resources=secrets,verbs=list;watch
// +kubebuilder:rbac:groups="",namespace=bobbin-system,resources=secrets,resourceNames=bobbin-certs,verbs=update
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations;validatingwebhookconfigurations,verbs=list;watch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations;validatingwebhookconfigurations,resourceNames=bobbin,verbs=update
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations,resourceNames=zzzz-bobbin-pods,verbs=update

// Issuer keeps one certificate valid, in the Secret and in the Store of every replica. It serves
// the Services, and is also the client certificate of the kube-schedulers that call the extender.
type Issuer struct {
	Store     *Store
	Namespace string
	// Services are the Services that the certificate is for. There must be at least one.
	Services []string
	// Webhooks are the webhook configurations that get the authority.
	Webhooks []rotator.WebhookInfo
}

// SetupWithManager runs the issuer on every replica, since the webhook must serve before any leads.
func (i *Issuer) SetupWithManager(mgr ctrl.Manager) error {
	var hosts []string
	for _, service := range i.Services {
		hosts = append(hosts, service+"."+i.Namespace+".svc")
	}
	rotation := &rotator.CertRotator{
		SecretKey:      types.NamespacedName{Namespace: i.Namespace, Name: SecretName},
		CertDir:        i.Store.Dir,
		CAName:         "bobbin-ca",
		CAOrganization: "bobbin",
		DNSName:        hosts[0],
		ExtraDNSNames:  hosts[1:],
		ExtKeyUsages:   &[]x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		Webhooks:       i.Webhooks,
		FieldOwner:     "bobbin",
		IsReady:        make(chan struct{}),

		CaCertDuration:     lifetime,
		ServerCertDuration: lifetime,
		LookaheadInterval:  renewBefore,
	}
	if err := errors.Join(rotator.AddRotator(mgr, rotation), i.mirror(mgr)); err != nil {
		return fmt.Errorf("set up certificates: %w", err)
	}
	return nil
}

// mirror copies the Secret to the Store. Mounting it would do the same, but a kubelet takes
// up to a minute to pass a change on, and the webhook refuses everything meanwhile.
func (i *Issuer) mirror(mgr ctrl.Manager) error {
	secrets, err := cluster.New(mgr.GetConfig(), func(options *cluster.Options) {
		options.HTTPClient = mgr.GetHTTPClient()
		options.Cache.DefaultNamespaces = map[string]cache.Config{i.Namespace: {}}
		options.Cache.DefaultFieldSelector = fields.OneTermEqualSelector("metadata.name", SecretName)
	})
	if err != nil {
		return err
	}
	return errors.Join(mgr.Add(secrets), ctrl.NewControllerManagedBy(mgr).
		Named("certificates").
		WithOptions(controller.Options{NeedLeaderElection: new(false)}).
		WatchesRawSource(source.Kind(secrets.GetCache(), &corev1.Secret{}, &handler.TypedEnqueueRequestForObject[*corev1.Secret]{})).
		Complete(reconcile.AsReconciler(secrets.GetClient(), i.Store)))
}
