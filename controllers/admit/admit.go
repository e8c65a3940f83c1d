// Package admit asks the API server what it would make of a pod template. Admission can
// refuse a pod, and can change its size and placement, so nothing is charged or promised
// on a template's word alone. It also owns the one way that Bobbin sends a pod.
package admit

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/bobbin-dev/bobbin/controllers/pod"
)

const (
	// answerLifetime is short because admission may change. The ledger corrects itself from real pods in any case.
	answerLifetime = 30 * time.Second
	// refusalLifetime lets the many applications that wait for one ResourceQuota share their retries.
	refusalLifetime = time.Second
	maxAnswers      = 4096
)

// Admitter judges templates by dry runs, and shares one among templates that are alike.
type Admitter struct {
	client  kubernetes.Interface
	flights singleflight.Group
	answers *cache.LRUExpireCache
}

// New returns an Admitter that acts with the client's rights.
func New(client kubernetes.Interface) *Admitter {
	return &Admitter{client: client, answers: cache.NewLRUExpireCache(maxAnswers)}
}

// invalid words a fault that Bobbin found itself as the API server would.
func invalid(err error) error { return apierrors.NewBadRequest(err.Error()) }

// Admit returns what admission makes of a template in a namespace.
func (a *Admitter) Admit(ctx context.Context, namespace string, template *pod.Template) (*pod.Admitted, error) {
	fingerprint := template.Fingerprint()
	key := namespace + "/" + string(fingerprint[:])
	known, cached := a.answers.Get(key)
	if !cached {
		known, _, _ = a.flights.Do(key, func() (any, error) {
			admitted, err := a.dryRun(ctx, namespace, template)
			given := answer{admitted, err}
			if err == nil {
				a.answers.Add(key, given, answerLifetime)
			} else if apierrors.IsForbidden(err) {
				a.answers.Add(key, given, refusalLifetime)
			}
			return given, nil
		})
	}
	given := known.(answer)
	return given.admitted, given.err
}

// answer is the result of a dry run.
type answer struct {
	admitted *pod.Admitted
	err      error
}

func (a *Admitter) dryRun(ctx context.Context, namespace string, template *pod.Template) (*pod.Admitted, error) {
	manifest, err := template.Trial(namespace)
	if err != nil {
		return nil, invalid(err)
	}
	stored := &corev1.Pod{}
	if err := Create(a.client, manifest).Param("dryRun", metav1.DryRunAll).Do(ctx).Into(stored); err != nil {
		return nil, err
	}
	admitted, err := template.Admitted(stored)
	if err != nil {
		return nil, invalid(err)
	}
	return admitted, nil
}

// Create returns the request that creates a pod. A manifest with fields that we do not know
// goes as JSON under strict validation, so that a misspelt field is refused by name.
func Create(client kubernetes.Interface, manifest pod.Manifest) *rest.Request {
	request := client.CoreV1().RESTClient().Post().UseProtobufAsDefault().Namespace(manifest.Pod.Namespace).Resource("pods")
	if manifest.JSON == nil {
		return request.Body(manifest.Pod)
	}
	return request.Param("fieldValidation", metav1.FieldValidationStrict).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(manifest.JSON)
}
