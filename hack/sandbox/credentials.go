package sandbox

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const credentialLifetime = 365 * 24 * time.Hour

// Identity is a way to call the API server as somebody.
type Identity struct {
	// Config has no client-side rate limit.
	Config *rest.Config
	// Kubeconfig is the path of a file with the same credentials.
	Kubeconfig string
}

// Certificate names the PEM files of a certificate that is good both for a
// client and for a server on loopback.
type Certificate struct {
	CertFile, KeyFile, CAFile string
}

// authority signs every certificate in one sandbox.
type authority struct {
	cert *x509.Certificate
	key  *ecdsa.PrivateKey
	pem  []byte
}

func newAuthority() (authority, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return authority{}, err
	}
	ca, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "bobbin-sandbox"}, key)
	if err != nil {
		return authority{}, err
	}
	pem, err := cert.EncodeCertificates(ca)
	return authority{cert: ca, key: key, pem: pem}, err
}

// Certificate issues a certificate from the authority that the API server trusts.
func (c *Cluster) Certificate(name string, groups ...string) (Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Certificate{}, err
	}
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:     pkix.Name{CommonName: name, Organization: groups},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
		NotBefore:   c.authority.cert.NotBefore,
		NotAfter:    time.Now().Add(credentialLifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
	}, c.authority.cert, key.Public(), c.authority.key)
	if err != nil {
		return Certificate{}, fmt.Errorf("issue certificate for %s: %w", name, err)
	}
	certPEM, certErr := cert.EncodeCertificates(&x509.Certificate{Raw: der})
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	if err := errors.Join(certErr, keyErr); err != nil {
		return Certificate{}, err
	}
	files := Certificate{CertFile: c.newPath("tls", ".crt"), KeyFile: c.newPath("tls", ".key"), CAFile: c.newPath("ca", ".crt")}
	return files, errors.Join(
		cert.WriteCert(files.CertFile, certPEM),
		keyutil.WriteKey(files.KeyFile, keyPEM),
		cert.WriteCert(files.CAFile, c.authority.pem))
}

// User returns the identity of a person, who has only the rights that RBAC grants.
func (c *Cluster) User(name string, groups ...string) (Identity, error) {
	files, err := c.Certificate(name, groups...)
	if err != nil {
		return Identity{}, err
	}
	return c.identity(metav1.NamespaceDefault, &clientcmdapi.AuthInfo{ClientCertificate: files.CertFile, ClientKey: files.KeyFile})
}

// ServiceAccount returns the identity of a service account, creating it if need be.
func (c *Cluster) ServiceAccount(ctx context.Context, namespace, name string) (Identity, error) {
	if err := c.ensureServiceAccount(ctx, namespace, name); err != nil {
		return Identity{}, err
	}
	return c.tokenIdentity(ctx, namespace, name, nil)
}

func (c *Cluster) ensureServiceAccount(ctx context.Context, namespace, name string) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	if err := client.IgnoreAlreadyExists(c.Client.Create(ctx, account)); err != nil {
		return fmt.Errorf("create service account %s/%s: %w", namespace, name, err)
	}
	return nil
}

// podKubeconfig stands in for the token volume: its token dies with the pod.
func (c *Cluster) podKubeconfig(ctx context.Context, pod *corev1.Pod) (string, error) {
	identity, err := c.tokenIdentity(ctx, pod.Namespace, pod.Spec.ServiceAccountName,
		&authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID})
	return identity.Kubeconfig, err
}

func (c *Cluster) tokenIdentity(ctx context.Context, namespace, name string, boundTo *authenticationv1.BoundObjectReference) (Identity, error) {
	request, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(credentialLifetime.Seconds())), BoundObjectRef: boundTo},
	}, metav1.CreateOptions{})
	if err != nil {
		return Identity{}, fmt.Errorf("request token for %s/%s: %w", namespace, name, err)
	}
	return c.identity(namespace, &clientcmdapi.AuthInfo{Token: request.Status.Token})
}

func (c *Cluster) identity(namespace string, credentials *clientcmdapi.AuthInfo) (Identity, error) {
	const name = "sandbox"
	kubeconfig := clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: "https://" + c.apiAddress, CertificateAuthorityData: c.authority.pem}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: credentials},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}
	config, err := clientcmd.NewDefaultClientConfig(kubeconfig, nil).ClientConfig()
	if err != nil {
		return Identity{}, err
	}
	config.QPS = -1
	path := c.newPath("kubeconfig", ".yaml")
	return Identity{Config: config, Kubeconfig: path}, clientcmd.WriteToFile(kubeconfig, path)
}
