// Package extender owns the HTTP edge through which a kube-scheduler consults Bobbin: the filter,
// prioritize and bind verbs, the server that admits only holders of a client certificate, and
// the EndpointSlice that leads callers to the leader. It keeps no state about pods or nodes.
package extender

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// MaxRequestBytes bounds a call. It holds 5,000 whole Nodes of ordinary size.
const MaxRequestBytes = 64 << 20

var errTooLarge = fmt.Errorf("a call holds at most %d bytes; set nodeCacheCapable to send node names only", MaxRequestBytes)

// Scheduler is the ledger as a kube-scheduler sees it. The pod may be anyone's. Its methods are
// called concurrently, and fail until the ledger has been rebuilt.
type Scheduler interface {
	// Filter returns the nodes to choose from, and if there are none says why for each, in a
	// message that stays the same from call to call. It charges nothing.
	Filter(ctx context.Context, pod *corev1.Pod, nodes []string) (offered []string, refused map[string]string, err error)
	// Prioritize returns a score from 0 to 10 for each node, in order.
	Prioritize(ctx context.Context, pod *corev1.Pod, nodes []string) ([]int64, error)
	// Bind checks that the pod still fits the node, charges it, and binds it. It can be repeated.
	Bind(ctx context.Context, pod types.NamespacedName, uid types.UID, node string) error
}

// NewHandler serves POST /filter, /prioritize and /bind. It does not authenticate: Server does.
func NewHandler(scheduler Scheduler) http.Handler {
	h := handler{scheduler}
	mux := http.NewServeMux()
	handle(mux, "filter", h.filter)
	handle(mux, "prioritize", h.prioritize)
	handle(mux, "bind", h.bind)
	return mux
}

type handler struct{ scheduler Scheduler }

// reply is a verb's answer. A kube-scheduler shows only the status code of any answer but 200,
// so filter and bind answer every well-formed call with 200 and put a failure in the body.
type reply[T any] struct {
	status int
	body   T
	err    error
}

func handle[Args, Result any](mux *http.ServeMux, verb string, answer func(context.Context, *Args) reply[Result]) {
	observe := observerOf(verb)
	mux.HandleFunc("POST /"+verb, func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		var args Args
		var out reply[Result]
		if out.status, out.err = decode(w, r, &args); out.err == nil {
			out = answer(r.Context(), &args)
		}
		observe(out.status, out.err, time.Since(start))
		if out.status != http.StatusOK {
			http.Error(w, out.err.Error(), out.status)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(out.body); err != nil {
			log.FromContext(r.Context()).V(1).Info("Extender reply not delivered", "verb", verb, "error", err)
		}
	})
}

func decode[Args any](w http.ResponseWriter, r *http.Request, args *Args) (status int, err error) {
	if r.ContentLength > MaxRequestBytes {
		return http.StatusRequestEntityTooLarge, errTooLarge
	}
	err = jsonv2.UnmarshalRead(http.MaxBytesReader(w, r.Body, MaxRequestBytes), args)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge, errTooLarge
	}
	if err != nil {
		return http.StatusBadRequest, fmt.Errorf("read call: %w", err)
	}
	return http.StatusOK, nil
}

func (h handler) filter(ctx context.Context, args *extenderv1.ExtenderArgs) (out reply[extenderv1.ExtenderFilterResult]) {
	names, err := candidates(args)
	if err != nil {
		out.status, out.err = http.StatusBadRequest, err
		return out
	}
	out.status = http.StatusOK
	offered, refused, err := h.scheduler.Filter(ctx, args.Pod, names)
	if err != nil {
		out.err, out.body.Error = err, err.Error()
		return out
	}
	// Unresolvable, because evicting a pod of lower priority would lift neither a hold nor a quota.
	out.body.FailedAndUnresolvableNodes = refused
	if args.NodeNames != nil {
		out.body.NodeNames = &offered
	} else {
		kept := sets.New(offered...)
		out.body.Nodes = &corev1.NodeList{Items: slices.DeleteFunc(args.Nodes.Items, func(n corev1.Node) bool { return !kept.Has(n.Name) })}
	}
	return out
}

func (h handler) prioritize(ctx context.Context, args *extenderv1.ExtenderArgs) (out reply[extenderv1.HostPriorityList]) {
	names, err := candidates(args)
	if err != nil {
		out.status, out.err = http.StatusBadRequest, err
		return out
	}
	scores, err := h.scheduler.Prioritize(ctx, args.Pod, names)
	if err != nil {
		out.status, out.err = http.StatusServiceUnavailable, err
		return out
	}
	out.status, out.body = http.StatusOK, extenderv1.HostPriorityList{}
	for i, score := range scores {
		// A node that is left out scores zero, and the scheduling loop waits for every byte.
		if score != extenderv1.MinExtenderPriority {
			out.body = append(out.body, extenderv1.HostPriority{Host: names[i], Score: score})
		}
	}
	return out
}

func (h handler) bind(ctx context.Context, args *extenderv1.ExtenderBindingArgs) (out reply[extenderv1.ExtenderBindingResult]) {
	if args.PodNamespace == "" || args.PodName == "" || args.PodUID == "" || args.Node == "" {
		out.status, out.err = http.StatusBadRequest, errors.New("a binding needs PodNamespace, PodName, PodUID and Node")
		return out
	}
	out.status = http.StatusOK
	pod := types.NamespacedName{Namespace: args.PodNamespace, Name: args.PodName}
	if out.err = h.scheduler.Bind(ctx, pod, args.PodUID, args.Node); out.err != nil {
		out.body.Error = out.err.Error()
	}
	return out
}

// candidates returns the names of the nodes on offer, in whichever form they came.
func candidates(args *extenderv1.ExtenderArgs) ([]string, error) {
	switch {
	case args.Pod == nil || args.Pod.UID == "":
		return nil, errors.New("the call needs a Pod with a UID")
	case args.NodeNames != nil:
		return *args.NodeNames, nil
	case args.Nodes == nil:
		return nil, errors.New("the call needs NodeNames or Nodes")
	}
	names := make([]string, len(args.Nodes.Items))
	for i := range args.Nodes.Items {
		names[i] = args.Nodes.Items[i].Name
	}
	return names, nil
}
