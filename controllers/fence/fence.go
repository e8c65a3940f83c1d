// Package fence keeps a leader from writing once its lease may have run out. Leader election
// alone lets a process that was frozen carry on for a whole renewal deadline after it wakes,
// beside its successor and from a scheduler that knows nothing of the successor's grants.
package fence

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/client-go/transport"
	"k8s.io/utils/clock"
)

// ErrDeposed is the error of a write that was not sent.
var ErrDeposed = errors.New("the leader's lease has run out")

type fence struct {
	next     http.RoundTripper
	lease    string
	duration time.Duration
	clock    clock.PassiveClock
	// renewed is when the latest renewal that succeeded was sent. All transports share it, and on a standby it holds nil.
	renewed *atomic.Pointer[time.Time]
}

// New returns a wrapper for all of a process's transports, which must include that of its leader election.
func New(lease string, duration time.Duration, clock clock.PassiveClock) transport.WrapperFunc {
	renewed := &atomic.Pointer[time.Time]{}
	return func(next http.RoundTripper) http.RoundTripper {
		return &fence{next, "/leases/" + lease, duration, clock, renewed}
	}
}

func (f *fence) RoundTrip(request *http.Request) (*http.Response, error) {
	sent := f.clock.Now()
	if request.Method == http.MethodPut && strings.HasSuffix(request.URL.Path, f.lease) {
		response, err := f.next.RoundTrip(request)
		if err == nil && response.StatusCode == http.StatusOK {
			f.renewed.Store(&sent)
		}
		return response, err
	}
	if renewed := f.renewed.Load(); request.Method != http.MethodGet && renewed != nil && sent.Sub(*renewed) >= f.duration {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, ErrDeposed
	}
	return f.next.RoundTrip(request)
}
