package operator

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/transport"

	"github.com/bobbin-dev/bobbin/controllers/apierr"
	"github.com/bobbin-dev/bobbin/controllers/dryrun"
	"github.com/bobbin-dev/bobbin/controllers/engine"
	"github.com/bobbin-dev/bobbin/controllers/pod"
	"github.com/bobbin-dev/bobbin/scheduler/facts"
)

const (
	// writeTimeout bounds one request, so that a dead connection does not hold a worker for ever.
	writeTimeout = 40 * time.Second
	// idleConnections is above what all workers use together. Any beyond it would each cost a handshake for every use.
	idleConnections = 256
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods/binding,verbs=create
// +kubebuilder:rbac:groups="",resources=pods/status,verbs=patch

// podClient implements engine.PodClient. It builds its own requests because the
// typed client would send JSON, which costs the API server more to read than protobuf.
type podClient struct {
	client   kubernetes.Interface
	informer toolscache.SharedIndexInformer
}

func (c *podClient) Create(ctx context.Context, manifest pod.Manifest) (*corev1.Pod, error) {
	created := &corev1.Pod{}
	return created, once(dryrun.Create(c.client, manifest)).Do(ctx).Into(created)
}

func (c *podClient) Bind(ctx context.Context, ref facts.PodRef, node string, annotations map[string]string) error {
	binding := &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID, Annotations: annotations},
		Target:     corev1.ObjectReference{Kind: "Node", Name: node},
	}
	return once(c.request(http.MethodPost, ref)).SubResource("binding").Body(binding).Do(ctx).Error()
}

func (c *podClient) Patch(ctx context.Context, ref facts.PodRef, patch engine.PodPatch) (*corev1.Pod, error) {
	patch.Metadata.UID = ref.UID
	data, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	request := once(c.request(http.MethodPatch, ref)).SetHeader("Content-Type", string(types.StrategicMergePatchType))
	if len(patch.Status.Conditions) > 0 {
		request.SubResource("status")
	}
	patched := &corev1.Pod{}
	return patched, request.Body(data).Do(ctx).Into(patched)
}

// Delete never forces a deletion: only the node can say that the pod has stopped.
func (c *podClient) Delete(ctx context.Context, ref facts.PodRef, version string) error {
	only := metav1.NewUIDPreconditions(string(ref.UID))
	if version != "" {
		only.ResourceVersion = &version
	}
	return c.request(http.MethodDelete, ref).Body(&metav1.DeleteOptions{Preconditions: only}).Do(ctx).Error()
}

func (c *podClient) Get(ctx context.Context, ref facts.PodRef) (*corev1.Pod, error) {
	return c.client.CoreV1().Pods(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
}

func (c *podClient) Cached(ref facts.PodRef) *pod.Observation {
	stored, _, _ := c.informer.GetStore().GetByKey(ref.Namespace + "/" + ref.Name) // This store never fails.
	if observation, found := stored.(*pod.Observation); found && observation.UID == ref.UID {
		return observation
	}
	return nil
}

func (c *podClient) request(verb string, ref facts.PodRef) *rest.Request {
	return c.client.CoreV1().RESTClient().Verb(verb).UseProtobufAsDefault().Namespace(ref.Namespace).Resource("pods").Name(ref.Name)
}

// once has a write sent a single time, and dropped by the API server before LateWriteWindow is over. Left to itself
// client-go repeats a request up to ten times when told to retry, and reports only the last answer: the write
// could then land long after it seemed to be sent, or be reported as refused though an earlier try was stored.
func once(request *rest.Request) *rest.Request {
	return request.MaxRetries(0).Timeout(apierr.LateWriteWindow - time.Second)
}

// WriteClient returns the HTTP client for short requests. It speaks HTTP/1.1, which costs the API server
// about a tenth less for each pod. Watches stay on HTTP/2, whose pings notice a dead connection.
func WriteClient(config *rest.Config) (*http.Client, error) {
	config = rest.CopyConfig(config)
	config.NextProtos, config.Timeout = []string{"http/1.1"}, writeTimeout
	config.WrapTransport = transport.Wrappers(keepConnections, config.WrapTransport)
	return rest.HTTPClientFor(config)
}

// keepConnections widens the pool of client-go's transport, for which rest.Config has no field.
func keepConnections(base http.RoundTripper) http.RoundTripper {
	switch t := base.(type) {
	case *http.Transport:
		t.MaxIdleConnsPerHost = idleConnections
	case utilnet.RoundTripperWrapper:
		keepConnections(t.WrappedRoundTripper())
	}
	return base
}
