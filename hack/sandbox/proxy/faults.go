package proxy

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
)

// Fault decides what becomes of one request. It may call deliver, at most once and at any time,
// to pass the request to the API server.
type Fault func(deliver func() Reply) Reply

// Reply is what the client hears. The zero value is a broken connection.
type Reply struct{ answer *httptest.ResponseRecorder }

func (r Reply) send(w http.ResponseWriter) {
	if r.answer == nil {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), r.answer.Header())
	w.WriteHeader(r.answer.Code)
	_, _ = r.answer.Body.WriteTo(w) // The client may be dead.
}

func refusal(err *apierrors.StatusError) Reply {
	status, answer := err.Status(), httptest.NewRecorder()
	status.APIVersion, status.Kind = "v1", "Status"
	answer.Header().Set("Content-Type", runtime.ContentTypeJSON)
	if seconds, suggested := apierrors.SuggestsClientDelay(err); suggested {
		answer.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	answer.WriteHeader(int(status.Code))
	_ = json.NewEncoder(answer).Encode(status) // A status always encodes.
	return Reply{answer}
}

// Refuse answers with an error, and delivers nothing.
func Refuse(err *apierrors.StatusError) Fault {
	return func(func() Reply) Reply { return refusal(err) }
}

var (
	// Fail answers 500, and delivers nothing.
	Fail = Refuse(apierrors.NewInternalError(errors.New("the proxy failed the request")))
	// Throttle answers 429, and delivers nothing.
	Throttle = Refuse(apierrors.NewTooManyRequests("the proxy throttled the request", 1))
)

// LoseReply delivers the request and breaks the connection.
func LoseReply(deliver func() Reply) Reply {
	deliver()
	return Reply{}
}

// Late answers 504 at once, and delivers the request when land closes.
func Late(land <-chan struct{}) Fault {
	return func(deliver func() Reply) Reply {
		go func() {
			<-land
			deliver()
		}()
		return refusal(apierrors.NewTimeoutError("the proxy gave up waiting", 0))
	}
}

// Stall keeps the client waiting, and delivers the request when proceed closes.
func Stall(proceed <-chan struct{}) Fault {
	return func(deliver func() Reply) Reply {
		<-proceed
		return deliver()
	}
}

// Then delivers the request and calls act before the client hears of it, to kill or freeze it there.
func Then(act func()) Fault {
	return func(deliver func() Reply) Reply {
		defer act()
		return deliver()
	}
}
