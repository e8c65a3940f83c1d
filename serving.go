package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"github.com/open-policy-agent/cert-controller/pkg/rotator"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/controllers/certs"
	"github.com/bobbin-dev/bobbin/controllers/operator"
	"github.com/bobbin-dev/bobbin/controllers/webhook"
	"github.com/bobbin-dev/bobbin/scheduler/extender"
)

// serving holds the flags of the webhook, the extender and their certificates. With none set, nothing listens.
type serving struct {
	webhook, extender listenAddress
	certs             certs.Store
	namespace         string
	advertised        netip.Addr
	delegateName      string
}

func (s *serving) bindFlags(flags *flag.FlagSet) {
	flags.Var(&s.webhook, "webhook-bind-address", "`host:port` of the admission webhook; off when unset, and all work then counts against the user system:namespace:<its namespace>")
	flags.Var(&s.extender, "extender-bind-address", "`host:port` of the scheduler extender; off when unset")
	flags.StringVar(&s.certs.Dir, "cert-dir", "", "`directory` of the tls.crt, tls.key and ca.crt that the webhook, the extender and metrics are served with")
	flags.StringVar(&s.namespace, "service-namespace", "",
		"`namespace` of Bobbin's Services and Secret; when set, Bobbin issues and rotates its own certificates and writes them to --cert-dir")
	flags.TextVar(&s.advertised, "advertise-address", netip.Addr{}, "`IP` of this replica, at which it points the extender's Service while it leads")
	flags.StringVar(&s.delegateName, "delegate-scheduler-name", "",
		"`schedulerName` of pods that need a kube-scheduler; by default bobbin-delegate with the extender, else default-scheduler")
}

// authenticated reports whether the webhook is on, so that the submitters which it stamps can be believed.
func (s *serving) authenticated() bool { return s.webhook.on() }

// delegate returns the schedulerName of pods that Bobbin cannot place itself.
func (s *serving) delegate() string {
	if s.extender.on() {
		return cmp.Or(s.delegateName, v1alpha1.DelegateSchedulerName)
	}
	return cmp.Or(s.delegateName, corev1.DefaultSchedulerName)
}

// configure gives the servers of a manager that is about to be made their address and certificate.
func (s *serving) configure(options *ctrl.Options) {
	if s.certs.Dir == "" {
		return
	}
	options.Client.Cache = &client.CacheOptions{DisableFor: []client.Object{&corev1.Service{}, &discoveryv1.EndpointSlice{}}} // For extender.Endpoint.
	certified := []func(*tls.Config){func(config *tls.Config) { config.GetCertificate = s.certs.Certificate }}
	options.Metrics.TLSOpts = certified
	if s.webhook.on() {
		options.WebhookServer = ctrlwebhook.NewServer(ctrlwebhook.Options{Host: s.webhook.host, Port: int(s.webhook.port), TLSOpts: certified})
	}
}

// setup adds whatever the flags switch on to the manager.
func (s *serving) setup(mgr ctrl.Manager, op *operator.Operator) error {
	switch {
	case s.delegateName == v1alpha1.SchedulerName:
		return errors.New("--delegate-scheduler-name must name a kube-scheduler, not Bobbin itself")
	case s.certs.Dir == "" && (s.webhook.on() || s.extender.on() || s.namespace != ""):
		return errors.New("the webhook, the extender and --service-namespace need --cert-dir")
	case s.advertised.IsValid() && s.namespace == "":
		return errors.New("--advertise-address needs --service-namespace")
	case s.certs.Dir == "":
		return nil
	}
	var errs []error
	if s.webhook.on() {
		errs = append(errs, webhook.Setup(mgr, op.DryRunner, op, s.delegate()))
	}
	if s.extender.on() {
		errs = append(errs, mgr.Add(&extender.Server{Address: s.extender.String(), Credentials: &s.certs, Scheduler: op}))
	}
	if s.advertised.IsValid() {
		errs = append(errs, mgr.Add(&extender.Endpoint{
			Client: mgr.GetClient(), Namespace: s.namespace, Address: s.advertised, ExtenderPort: s.extender.port, WebhookPort: s.webhook.port,
		}))
	}
	return errors.Join(append(errs, s.setupCertificates(mgr))...)
}

func (s *serving) setupCertificates(mgr ctrl.Manager) error {
	if s.namespace == "" {
		_, err := s.certs.Certificate(nil)
		return err
	}
	issuer := &certs.Issuer{Store: &s.certs, Namespace: s.namespace, Services: []string{webhook.ServiceName, extender.ServiceName}}
	if s.webhook.on() {
		issuer.Webhooks = []rotator.WebhookInfo{
			{Name: webhook.ConfigurationName, Type: rotator.Validating},
			{Name: webhook.ConfigurationName, Type: rotator.Mutating},
			{Name: webhook.PodConfigurationName, Type: rotator.Mutating},
		}
	}
	return issuer.SetupWithManager(mgr)
}

// listenAddress is a host:port flag. The zero value is off.
type listenAddress struct {
	host string
	port uint16
}

func (a *listenAddress) on() bool { return a.port != 0 }

func (a *listenAddress) String() string {
	if !a.on() {
		return ""
	}
	return net.JoinHostPort(a.host, strconv.Itoa(int(a.port)))
}

func (a *listenAddress) Set(text string) error {
	if text == "" {
		*a = listenAddress{}
		return nil
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		return err
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return fmt.Errorf("port %q is not a number from 1 to 65535", port)
	}
	*a = listenAddress{host: host, port: uint16(number)}
	return nil
}
