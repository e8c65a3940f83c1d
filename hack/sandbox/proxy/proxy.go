// Package proxy stands on loopback between one client and the sandbox's API server, and makes
// their exchanges go wrong on demand. It holds no credentials: the client's token passes through.
package proxy

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

// Proxy is a running proxy.
type Proxy struct {
	// Kubeconfig is the path of a file that reaches the API server through the proxy.
	Kubeconfig string

	server   *httptest.Server
	upstream *httputil.ReverseProxy
	observe  func(Delivery)

	mu         sync.Mutex
	injections []*Injection
	// drops has, for each resource, the functions that end its watches.
	drops map[string][]context.CancelFunc
	// held has a channel for each resource whose events are kept back, which closes when they no longer are.
	held map[string]chan struct{}
	// expired holds the resources whose watches may not resume.
	expired sets.Set[string]
}

// Delivery is a write that reached the API server.
type Delivery struct {
	*Request
	// Code is the status that the API server answered with, whether or not the client heard it.
	Code int
	// Late says that the client had already been given another answer.
	Late bool
	// Sent is when the request went on to the API server.
	Sent time.Time
}

// Stored reports whether the API server accepted the write.
func (d Delivery) Stored() bool {
	return d.Code >= http.StatusOK && d.Code < http.StatusMultipleChoices
}

// Start starts a proxy for a service account. It calls observe, perhaps concurrently, after each delivery.
func Start(account sandbox.Identity, observe func(Delivery)) (*Proxy, error) {
	if account.Config.BearerToken == "" {
		return nil, errors.New("start proxy: only a token can pass through, and the identity has none")
	}
	target, urlErr := url.Parse(account.Config.Host)
	transport, transportErr := rest.TransportFor(rest.AnonymousClientConfig(account.Config))
	kubeconfig, loadErr := clientcmd.LoadFromFile(account.Kubeconfig)
	if err := errors.Join(urlErr, transportErr, loadErr); err != nil {
		return nil, fmt.Errorf("start proxy: %w", err)
	}
	quiet := log.New(io.Discard, "", 0) // Broken connections are the point.
	p := &Proxy{observe: observe, drops: map[string][]context.CancelFunc{}, held: map[string]chan struct{}{}, expired: sets.New[string]()}
	p.upstream = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport, FlushInterval: -1, ErrorLog: quiet,
	}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.EnableHTTP2, p.server.Config.ErrorLog = true, quiet
	p.server.StartTLS()

	for _, cluster := range kubeconfig.Clusters {
		cluster.Server = p.server.URL
		cluster.CertificateAuthorityData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	}
	p.Kubeconfig = account.Kubeconfig + p.server.URL[strings.LastIndexByte(p.server.URL, ':')+1:]
	if err := clientcmd.WriteToFile(*kubeconfig, p.Kubeconfig); err != nil {
		p.Close()
		return nil, fmt.Errorf("start proxy: %w", err)
	}
	return p, nil
}

// Close stops the proxy. It does not wait for writes that a fault still holds.
func (p *Proxy) Close() {
	_ = p.server.Config.Close() // Nothing is left to serve.
}

// Injection is a fault that is in force.
type Injection struct {
	proxy *Proxy
	match Match
	fault Fault
	hits  int
}

// Inject subjects matching requests, other than watches, to a fault. Where several match, the oldest
// applies. Calls of match never overlap, so it may keep state.
func (p *Proxy) Inject(match Match, fault Fault) *Injection {
	p.mu.Lock()
	defer p.mu.Unlock()
	injection := &Injection{proxy: p, match: match, fault: fault}
	p.injections = append(p.injections, injection)
	return injection
}

// Hits counts the requests that the fault has met.
func (i *Injection) Hits() int {
	i.proxy.mu.Lock()
	defer i.proxy.mu.Unlock()
	return i.hits
}

// Stop spares further requests.
func (i *Injection) Stop() {
	i.proxy.mu.Lock()
	defer i.proxy.mu.Unlock()
	i.proxy.injections = slices.DeleteFunc(i.proxy.injections, func(other *Injection) bool { return other == i })
}

func (p *Proxy) faultFor(request *Request) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, injection := range p.injections {
		if injection.match(request) {
			injection.hits++
			return injection.fault
		}
	}
	return func(deliver func() Reply) Reply { return deliver() }
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	request, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if request.Verb == "watch" {
		p.serveWatch(w, r, request.Resource)
		return
	}
	// What has been sent goes on its way, whatever becomes of the sender.
	detached := r.Clone(context.Background())
	detached.Body = io.NopCloser(bytes.NewReader(request.Body))
	var answered atomic.Bool
	defer answered.Store(true)
	p.faultFor(request)(func() Reply {
		answer, sent := httptest.NewRecorder(), time.Now()
		p.upstream.ServeHTTP(answer, detached)
		if request.Write() {
			p.observe(Delivery{Request: request, Code: answer.Code, Late: answered.Load(), Sent: sent})
		}
		return Reply{answer}
	}).send(w)
}

// watch is an open watch, as the writer of its events.
type watch struct {
	http.ResponseWriter
	proxy    *Proxy
	resource string
	ctx      context.Context
}

func (p *Proxy) serveWatch(w http.ResponseWriter, r *http.Request, resource string) {
	ctx, drop := context.WithCancel(r.Context())
	defer drop()

	p.mu.Lock()
	expired := p.expired.Has(resource) && !r.URL.Query().Has("sendInitialEvents")
	p.expired.Delete(resource)
	p.drops[resource] = append(p.drops[resource], drop)
	p.mu.Unlock()

	if expired {
		refusal(apierrors.NewResourceExpired("too old resource version")).send(w)
		return
	}
	p.upstream.ServeHTTP(&watch{ResponseWriter: w, proxy: p, resource: resource, ctx: ctx}, r.WithContext(ctx))
}

// Unwrap lets the reverse proxy flush.
func (w *watch) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *watch) Write(events []byte) (int, error) {
	w.proxy.mu.Lock()
	released := w.proxy.held[w.resource]
	w.proxy.mu.Unlock()
	if released != nil {
		select {
		case <-released:
		case <-w.ctx.Done():
		}
	}
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(events)
}

// HoldWatches keeps a resource's events back, so that the client's cache goes stale, until release is called.
func (p *Proxy) HoldWatches(resource string) (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	released := make(chan struct{})
	p.held[resource] = released
	return sync.OnceFunc(func() { close(released) })
}

// DropWatches ends the watches on a resource, with any events that are held, and refuses to resume
// them. The client must list again, and never hears what happened in between.
func (p *Proxy) DropWatches(resource string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expired.Insert(resource)
	for _, drop := range p.drops[resource] {
		drop()
	}
}
