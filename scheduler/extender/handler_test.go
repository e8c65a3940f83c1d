package extender

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// byName refuses nodes whose name starts with "full", and scores the others by the length of their name.
type byName struct{ err error }

func (s byName) Filter(_ context.Context, _ *corev1.Pod, nodes []string) ([]string, map[string]string, error) {
	offered, refused := []string{}, map[string]string{}
	for _, node := range nodes {
		if strings.HasPrefix(node, "full") {
			refused[node] = "no room"
		} else {
			offered = append(offered, node)
		}
	}
	return offered, refused, s.err
}

func (s byName) Prioritize(_ context.Context, _ *corev1.Pod, nodes []string) ([]int64, error) {
	scores := make([]int64, len(nodes))
	for i, node := range nodes {
		scores[i] = int64(len(node)) - 1
	}
	return scores, s.err
}

func (s byName) Bind(_ context.Context, pod types.NamespacedName, uid types.UID, node string) error {
	if strings.HasPrefix(node, "full") {
		return errors.New(pod.String() + " " + string(uid) + " does not fit " + node)
	}
	return s.err
}

const (
	somePod     = `"Pod":{"metadata":{"name":"p","uid":"u"}}`
	byNames     = `{` + somePod + `,"NodeNames":["a","full","ccc"]}`
	byNodes     = `{` + somePod + `,"Nodes":{"items":[{"metadata":{"name":"full"}},{"metadata":{"name":"bb"}}]}}`
	someBinding = `{"PodName":"p","PodNamespace":"ns","PodUID":"u","Node":"a"}`
)

func post(scheduler Scheduler, verb string, body io.Reader) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	NewHandler(scheduler).ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/"+verb, body))
	return answer
}

func TestAnswers(t *testing.T) {
	recovering := errors.New("still recovering")
	for _, test := range []struct {
		name, verb, body string
		err              error
		status           int
		want             string
	}{
		{"filter answers names with names", "filter", byNames, nil, 200,
			`{"Nodes":null,"NodeNames":["a","ccc"],"FailedNodes":null,"FailedAndUnresolvableNodes":{"full":"no room"},"Error":""}`},
		{"filter answers nodes with nodes", "filter", byNodes, nil, 200, `"items":[{"metadata":{"name":"bb"}`},
		{"filter that refuses all sends an empty list", "filter", `{` + somePod + `,"NodeNames":["full"]}`, nil, 200, `"NodeNames":[]`},
		{"filter reports a failure in the body and offers no node", "filter", byNames, recovering, 200,
			`{"Nodes":null,"NodeNames":null,"FailedNodes":null,"FailedAndUnresolvableNodes":null,"Error":"still recovering"}`},
		{"prioritize leaves zeroes out", "prioritize", byNames, nil, 200, `[{"Host":"full","Score":3},{"Host":"ccc","Score":2}]`},
		{"prioritize takes whole nodes", "prioritize", byNodes, nil, 200, `[{"Host":"full","Score":3},{"Host":"bb","Score":1}]`},
		{"prioritize has no room in its body for a failure", "prioritize", byNames, recovering, 503, "still recovering"},
		{"bind succeeds", "bind", someBinding, nil, 200, `{"Error":""}`},
		{"bind refuses in the body", "bind", strings.Replace(someBinding, `"a"`, `"full"`, 1), nil, 200, `{"Error":"ns/p u does not fit full"}`},
		{"bind needs a UID", "bind", `{"PodName":"p","PodNamespace":"ns","Node":"a"}`, nil, 400, "PodUID"},
		{"a call needs a pod", "filter", `{"NodeNames":[]}`, nil, 400, "needs a Pod"},
		{"a call needs nodes", "prioritize", `{` + somePod + `}`, nil, 400, "needs NodeNames or Nodes"},
		{"a call is one JSON value", "filter", byNames + "{}", nil, 400, "invalid character"},
		{"there is no preempt verb", "preempt", "{}", nil, 404, "not found"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := post(byName{test.err}, test.verb, strings.NewReader(test.body))
			if got.Code != test.status || !strings.Contains(got.Body.String(), test.want) {
				t.Errorf("got %d %s\nwant %d with %s", got.Code, got.Body, test.status, test.want)
			}
		})
	}
}

func TestOversizedCallIsRefused(t *testing.T) {
	atLimit := byNames + strings.Repeat(" ", MaxRequestBytes-len(byNames))
	if got := post(byName{}, "filter", strings.NewReader(atLimit)); got.Code != http.StatusOK {
		t.Errorf("at the limit: got %d %s", got.Code, got.Body)
	}
	for name, body := range map[string]io.Reader{
		"declared": strings.NewReader(atLimit + " "),
		"streamed": io.MultiReader(strings.NewReader(atLimit), strings.NewReader(" ")),
	} {
		got := post(byName{}, "filter", body)
		if got.Code != http.StatusRequestEntityTooLarge || !strings.Contains(got.Body.String(), "nodeCacheCapable") {
			t.Errorf("%s: got %d %s", name, got.Code, got.Body)
		}
	}
}

func FuzzCalls(f *testing.F) {
	for _, seed := range []string{byNames, byNodes, someBinding, "null", `{"Pod":null,"Nodes":{}}`, `{` + somePod + `,"Nodes":{}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, verb := range []string{"filter", "prioritize", "bind"} {
			got := post(byName{}, verb, strings.NewReader(body))
			answered := got.Code == http.StatusOK && json.Valid(got.Body.Bytes()) && json.Valid([]byte(body))
			explained := got.Code == http.StatusBadRequest && got.Body.Len() > 1
			if !answered && !explained {
				t.Errorf("%s: got %d %q", verb, got.Code, got.Body)
			}
		}
	})
}
