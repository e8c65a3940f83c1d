package fence

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"
)

// server answers everything with one status code.
type server struct{ code int }

func (s *server) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: s.code, Body: http.NoBody}, nil
}

func TestOnlyWritesPastTheLeaseAreKeptBack(t *testing.T) {
	const lease, pods = "/apis/coordination.k8s.io/v1/namespaces/ns/leases/bobbin", "/api/v1/namespaces/ns/pods"
	clock, api := clocktesting.NewFakePassiveClock(time.Now()), &server{}
	transport := New("bobbin", 15*time.Second, clock)(api)
	for _, step := range []struct {
		name         string
		after        time.Duration
		method, path string
		code         int
		want         error
	}{
		{"a standby may write", time.Hour, http.MethodPost, pods, http.StatusOK, nil},
		{"it takes the lease", 0, http.MethodPut, lease, http.StatusOK, nil},
		{"it writes within the lease", 14 * time.Second, http.MethodPost, pods, http.StatusOK, nil},
		{"a renewal is refused", time.Second, http.MethodPut, lease, http.StatusConflict, nil},
		{"it may not write", 0, http.MethodDelete, pods, http.StatusOK, ErrDeposed},
		{"it may read", 0, http.MethodGet, pods, http.StatusOK, nil},
		{"nobody else wanted the lease", 0, http.MethodPut, lease, http.StatusOK, nil},
		{"it writes again", time.Second, http.MethodPost, pods, http.StatusOK, nil},
	} {
		clock.SetTime(clock.Now().Add(step.after))
		api.code = step.code
		response, err := transport.RoundTrip(httptest.NewRequest(step.method, step.path, nil))
		if err == nil {
			response.Body.Close()
		}
		if !errors.Is(err, step.want) {
			t.Errorf("%s: got %v, want %v", step.name, err, step.want)
		}
	}
}
