package cluster

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin/internal/view"
)

// leaseName is the Lease that the operator's leader renews.
const leaseName = "bobbin"

// Operator says whether the operator is alive, as far as its Lease shows.
func (c *Client) Operator(ctx context.Context) view.Operator {
	var lease coordinationv1.Lease
	key := client.ObjectKey{Namespace: c.OperatorNamespace, Name: leaseName}
	err := c.Get(ctx, key, &lease)
	if err == nil {
		if renewed := lease.Spec.RenewTime; renewed != nil {
			renewed.Time = c.clock.local(renewed.Time)
		}
		return view.OperatorOf(&lease)
	}
	// It may be installed elsewhere. Any tenant could make a Lease of that name, so that is only a hint.
	message := fmt.Sprintf("the lease %s cannot be read: %v", key, err)
	switch {
	case apierrors.IsForbidden(err):
		message = fmt.Sprintf("you may not read the lease %s", key)
	case apierrors.IsNotFound(err):
		message = fmt.Sprintf("there is no lease %s, as is usual without leader election", key)
		var others coordinationv1.LeaseList
		if c.List(ctx, &others, client.MatchingFields{metav1.ObjectNameField: leaseName}) == nil && len(others.Items) > 0 {
			message = fmt.Sprintf("there is no lease %s; try --operator-namespace=%s", key, others.Items[0].Namespace)
		}
	}
	return view.Operator{State: view.OperatorUnknown, Message: message}
}

// serverClock is a transport that learns from the API server's answers how far this machine's clock is from the cluster's.
type serverClock struct {
	next http.RoundTripper
	skew atomic.Int64
}

// local returns what this machine's clock showed at a time by the cluster's, to within about a second.
func (c *serverClock) local(t time.Time) time.Time { return t.Add(time.Duration(c.skew.Load())) }

func (c *serverClock) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		c.skew.Store(int64(time.Now().Truncate(time.Second).Sub(date)))
	}
	return response, nil
}
