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
	drop     context.CancelFunc
}

func (p *Proxy) serveWatch(w http.ResponseWriter, r *http.Request, resource string) {
	open := &watch{ResponseWriter: w, proxy: p, resource: resource}
	open.ctx, open.drop = context.WithCancel(r.Context())
	defer open.drop()

	p.mu.Lock()
	expired := p.expired.Has(resource) && !r.URL.Query().Has("sendInitialEvents")
	p.expired.Delete(resource)
	p.watches.Insert(open)
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.watches.Delete(open)
	}()

	if expired {
		refusal(apierrors.NewResourceExpired("too old resource version")).send(w)
		return
	}
	p.upstream.ServeHTTP(open, r.WithContext(open.ctx))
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
	for open := range p.watches {
		if open.resource == resource {
			open.drop()
		}
	}
}
