package proxy

import (
	"context"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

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
