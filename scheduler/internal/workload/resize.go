package workload

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/scheduler/internal/clock"
	"github.com/bobbin-dev/bobbin/scheduler/internal/container"
	"github.com/bobbin-dev/bobbin/scheduler/internal/quota"
	"github.com/bobbin-dev/bobbin/scheduler/resource"
)

// ErrPodUnseen says that the scheduler has not yet been told of a pod, or of its application.
var ErrPodUnseen = errors.New("the pod has not been charged to a queue yet")

// pendingResize is an admitted resize that the pod watch has not shown yet. The container is charged
// the new size meanwhile, so that neither another resize nor a grant can use the same quota.
type pendingResize struct {
	size  resource.Vector
	timer clock.Timer
}

// CheckResize returns why a container, which may be nil, may not grow in place to a size: as a sentence, or as a limit.
func CheckResize(c *Container, size resource.Vector) (refusal string, limit quota.Violation, err error) {
	switch {
	case c == nil:
		return "", limit, ErrPodUnseen
	case size.FitsIn(c.Size()):
		return "", limit, nil
	case !c.Granted():
		// It could be granted at its old size before the watch shows the new one.
		return "the pod still waits for its queue, and can grow only once it has been granted", limit, nil
	case !c.ask.app.InQueue():
		return "", limit, ErrPodUnseen
	}
	app, growth := c.ask.app, size.Sub(c.Size()).Positive()
	for name := range growth.All() {
		if _, err := resource.Normalize(resource.Of(name, size.Get(name)), resource.Rounding{}, app.sizingRules().Maximum); err != nil {
			return fmt.Sprintf("the pod would be too large for queue %s, by its maxContainer or an ancestor's: %v", app.queue, err), limit, nil
		}
	}
	r := quota.Request{Account: &app.account, Amount: quota.Amount{All: growth}, Constraints: c.ask.sizing.Request.Constraints, Adopted: c.adopted()}
	// A master that is alone in its queue is exempt from the masters' share, as it is when it starts.
	if c.ask.fact.Role == v1alpha1.RoleMaster && !app.Leaf().Usage().Masters.Equal(app.account.Usage().Masters) {
		r.Amount.Masters = growth
	}
	return "", cmp.Or(r.CheckResources(), r.CheckMasters()), nil
}

// ReserveResize charges a pod a size that CheckResize has just allowed, until the pod is seen to have it or a deadline passes.
func (s *Store) ReserveResize(uid types.UID, size resource.Vector, deadline time.Time) {
	c := s.pods[uid]
	c.resize = cmp.Or(c.resize, &pendingResize{})
	c.resize.size = c.resize.size.Max(size)
	container.Resize(&c.status, c.Size().Max(size))
	recharge := func() {
		if !c.Gone() {
			c.update()
			c.ask.report(false)
		}
	}
	s.clock.Start(&c.resize.timer, deadline, func() {
		c.resize = nil
		container.Resize(&c.status, c.Pod().Size)
		recharge()
	})
	recharge()
}

// observeResize ends a pending resize that the pod shows, and otherwise keeps the container at that size.
func observeResize(c *Container) {
	switch r := c.resize; {
	case r == nil:
	case r.size.FitsIn(c.Size()):
		c.ask.store.clock.Stop(&r.timer)
		c.resize = nil
	default:
		container.Resize(&c.status, c.Size().Max(r.size))
	}
}
