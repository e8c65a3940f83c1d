package engine

import (
	"net/http"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

const (
	// writeTimeout bounds one request, so that a dead connection does not hold a worker for ever.
	writeTimeout = 40 * time.Second
	// idleConnections is above what all workers use together. Any beyond it would each cost a handshake for every use.
	idleConnections = 256
)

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
