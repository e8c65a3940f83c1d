// Package faults stages one precise failure in each test, between the operator and a real API
// server: a crash at a chosen write, a write that lands late, a second leader, a stale watch.
// It also goes one past each of the limits in docs/limits.md.
package faults

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
	"github.com/bobbin-dev/bobbin/hack/sandbox"
	"github.com/bobbin-dev/bobbin/hack/sandbox/kubelet"
	"github.com/bobbin-dev/bobbin/hack/sandbox/proxy"
	"github.com/bobbin-dev/bobbin/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	master  = v1alpha1.RoleMaster
	worker  = v1alpha1.RoleWorker
	cleanup = v1alpha1.RoleCleanup
	forever = harness.Forever
)

var (
	app  = harness.App
	spec = harness.Spec
)

// stage is a world whose operator reaches the API server through a proxy.
type stage struct {
	*harness.World
	*proxy.Proxy
	flags []string

	mu        sync.Mutex
	delivered []proxy.Delivery
}

func newStage(t *testing.T, flags ...string) *stage {
	t.Helper()
	s := &stage{World: harness.NewStopped(t), flags: append(flags, "--max-surfaced=0")}
	var err error
	s.Proxy, err = proxy.Start(s.OperatorIdentity, func(d proxy.Delivery) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.delivered = append(s.delivered, d)
	})
	s.Must(err)
	t.Cleanup(s.Close)
	s.Restart()
	return s
}

// Restart kills the operator, if it still runs, and starts another.
func (s *stage) Restart() {
	s.T.Helper()
	s.Crash()
	operator, err := s.LaunchOperator(s.Ctx, sandbox.OperatorOptions{Kubeconfig: s.Kubeconfig, Args: s.flags})
	s.Must(err)
	s.Operator = operator
	s.Must(sandbox.WaitRecovered(s.Ctx, operator))
}

// crashAt kills the running operator as the first matching write lands.
func (s *stage) crashAt(match proxy.Match) *proxy.Injection {
	return s.Inject(match.Once(), proxy.Then(s.Operator.Kill))
}

func (s *stage) until(what string, holds func() bool) {
	s.T.Helper()
	s.Eventually(func() error {
		if !holds() {
			return fmt.Errorf("waited in vain until %s", what)
		}
		return nil
	})
}

func (s *stage) crashed() bool {
	select {
	case <-s.Operator.Done():
		return true
	default:
		return false
	}
}

// deliveries returns the matching writes that have reached the API server, in order.
func (s *stage) deliveries(match proxy.Match) []proxy.Delivery {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.delivered), func(d proxy.Delivery) bool { return !match(d.Request) })
}

// answers counts the matching writes that got a status code.
func (s *stage) answers(match proxy.Match, code int) int {
	return len(slices.DeleteFunc(s.deliveries(match), func(d proxy.Delivery) bool { return d.Code != code }))
}

func (s *stage) starts(application string, role v1alpha1.Role) int {
	return len(s.Journal(kubelet.Started, application, role))
}

// ranOnce waits for an application to succeed, and checks that it took one start for each index.
func (s *stage) ranOnce(application string, count int32) {
	s.T.Helper()
	done := s.AwaitState(application, v1alpha1.ApplicationSucceeded)
	harness.Equal(s.World, application+"'s containers", done.Status.Containers, v1alpha1.ContainerCounts{Succeeded: count})
	harness.Equal(s.World, application+"'s starts", s.starts(application, worker), int(count))
}

// creating matches the creation of an application's pods.
func creating(application string) proxy.Match {
	return func(r *proxy.Request) bool {
		return r.Is("create", "pods") && r.Pod.Labels[v1alpha1.LabelApplication] == application
	}
}
