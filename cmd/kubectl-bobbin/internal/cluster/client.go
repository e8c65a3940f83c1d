// Package cluster is the plugin's way to the API server. It reads, follows and
// finds Bobbin's objects with the user's own credentials, and where those do not
// reach it gives what they do, with a note of what is missing.
package cluster

import (
	"errors"
	"net/http"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Client is a connection to one cluster.
type Client struct {
	client.WithWatch
	// Core serves pods' logs.
	Core corev1client.CoreV1Interface
	// Namespace is the one that the flags or the kubeconfig name.
	Namespace string
	// NamespaceGiven says that a flag named it.
	NamespaceGiven bool
	// OperatorNamespace is where the operator's Lease is looked for first.
	OperatorNamespace string
	// Server is the API server's address.
	Server string

	bobbin   rest.Interface
	metadata metadata.Interface
	getter   genericclioptions.RESTClientGetter
	clock    serverClock
}

// Connect prepares a client. It makes no request.
func Connect(getter genericclioptions.RESTClientGetter, operatorNamespace string) (*Client, error) {
	config, err := getter.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1 // The API server's own fairness bounds us.
	c := &Client{OperatorNamespace: operatorNamespace, Server: config.Host, getter: getter}
	if c.Namespace, c.NamespaceGiven, err = getter.ToRawKubeConfigLoader().Namespace(); err != nil {
		return nil, err
	}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		c.clock.next = next
		return &c.clock
	})
	connection, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(
		v1alpha1.AddToScheme, corev1.AddToScheme, appsv1.AddToScheme, coordinationv1.AddToScheme, admissionv1.AddToScheme,
		storagev1.AddToScheme, resourcev1.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return nil, err
	}
	var errs [4]error
	c.WithWatch, errs[0] = client.NewWithWatch(config, client.Options{HTTPClient: connection, Scheme: scheme, Mapper: knownKinds()})
	c.Core, errs[1] = corev1client.NewForConfigAndClient(config, connection)
	c.metadata, errs[2] = metadata.NewForConfigAndClient(config, connection)
	c.bobbin, errs[3] = apiutil.RESTClientForGVK(
		v1alpha1.GroupVersion.WithKind("Application"), false, false, config, serializer.NewCodecFactory(scheme), connection)
	return c, errors.Join(errs[:]...)
}

// knownKinds saves every command the round trips of discovery.
func knownKinds() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1alpha1.GroupVersion.WithKind("Application"), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind("ContainerAllocation"), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind("Queue"), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Pod"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Node"), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("PersistentVolume"), meta.RESTScopeRoot)
	mapper.Add(storagev1.SchemeGroupVersion.WithKind("StorageClass"), meta.RESTScopeRoot)
	mapper.Add(storagev1.SchemeGroupVersion.WithKind("CSINode"), meta.RESTScopeRoot)
	mapper.Add(resourcev1.SchemeGroupVersion.WithKind("ResourceClaim"), meta.RESTScopeNamespace)
	mapper.Add(resourcev1.SchemeGroupVersion.WithKind("ResourceClaimTemplate"), meta.RESTScopeNamespace)
	mapper.Add(resourcev1.SchemeGroupVersion.WithKind("ResourceSlice"), meta.RESTScopeRoot)
	mapper.Add(resourcev1.SchemeGroupVersion.WithKind("DeviceClass"), meta.RESTScopeRoot)
	mapper.Add(appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), meta.RESTScopeNamespace)
	mapper.Add(coordinationv1.SchemeGroupVersion.WithKind("Lease"), meta.RESTScopeNamespace)
	for _, kind := range []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"} {
		mapper.Add(admissionv1.SchemeGroupVersion.WithKind(kind), meta.RESTScopeRoot)
	}
	return mapper
}
