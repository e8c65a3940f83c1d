package extender

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var requestDuration = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name:    "bobbin_extender_request_duration_seconds",
	Help:    "Time taken to answer a kube-scheduler, by verb and result (ok, failed or malformed).",
	Buckets: prometheus.ExponentialBuckets(0.0001, 4, 9),
}, []string{"verb", "result"})

// observerOf returns what records one verb's calls. Its series exist from the start, so that rates do.
func observerOf(verb string) func(status int, err error, took time.Duration) {
	ok := requestDuration.WithLabelValues(verb, "ok")
	failed := requestDuration.WithLabelValues(verb, "failed")
	malformed := requestDuration.WithLabelValues(verb, "malformed")
	return func(status int, err error, took time.Duration) {
		switch {
		case err == nil:
			ok.Observe(took.Seconds())
		case status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge:
			malformed.Observe(took.Seconds())
		default:
			failed.Observe(took.Seconds())
		}
	}
}
