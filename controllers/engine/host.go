package engine

import (
	"time"

	"github.com/bobbin-dev/bobbin/controllers/model"
)

// Host returns the way to the engine's model, under its lock.
func (e *Engine) Host() model.Host { return host{e} }

type host struct{ engine *Engine }

func (host) Now() time.Time                { return time.Now() }
func (h host) Read(f func(*model.Model))   { h.engine.read(f) }
func (h host) Update(f func(*model.Model)) { h.engine.update(f) }
