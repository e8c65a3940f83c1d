package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/bobbin-dev/bobbin/hack/sandbox"
)

// serve starts the page, and returns its address without the last slash.
func serve(t testing.TB, as sandbox.Identity) (*call, string) {
	t.Helper()
	c := prepare(t, as, "ui", "--port", "0").start().reaches(`^Serving http://127\.0\.0\.1:\d+/\n`)
	return c, strings.TrimSuffix(strings.Fields(c.stdout.String())[1], "/")
}

type answer struct {
	status       int
	policy, body string
}

// request names another host in the header, unless host is empty. It always connects to the address.
func request(t testing.TB, method, address, host string) answer {
	t.Helper()
	question, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	must(t, err)
	question.Host = host
	response, err := http.DefaultClient.Do(question)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return answer{response.StatusCode, response.Header.Get("Content-Security-Policy"), string(body)}
}

func get(t testing.TB, address string) string {
	t.Helper()
	got := request(t, http.MethodGet, address, "")
	if got.status != http.StatusOK {
		t.Fatalf("GET %s: %d\n%s", address, got.status, got.body)
	}
	return got.body
}

func TestUIServer(t *testing.T) {
	empty(t)
	markedApplication(t, "marked")
	manifests := []string{application("other/elsewhere", workers(1, "true")), queue("root.eng", "")}
	for i := range 60 {
		manifests = append(manifests, application(fmt.Sprintf("job-%02d", i), workers(1, "true")))
	}
	apply(t, manifests...)
	server, address := serve(t, cluster.Identity)

	t.Run("answers only to a loopback name", func(t *testing.T) {
		for host, want := range map[string]int{
			"localhost:9000": 200, "LOCALHOST": 200, "[::1]:9000": 200,
			"example.com": 403, "localhost.example.com": 403, "127.0.0.1.example.com:80": 403,
		} {
			got := request(t, http.MethodGet, address+"/applications", host)
			if got.status != want || strings.Contains(got.body, "job-") != (want == 200) {
				t.Errorf("host %s: status %d, want %d and applications only with 200", host, got.status, want)
			}
		}
	})
	t.Run("only reads, under a strict policy", func(t *testing.T) {
		if got := request(t, http.MethodPost, address+"/applications", ""); got.status != http.StatusMethodNotAllowed {
			t.Errorf("POST: status %d", got.status)
		}
		if policy := request(t, http.MethodGet, address, "").policy; !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("the policy is %q", policy)
		}
		for _, path := range []string{"/nothing", "/queues/root.none", "/applications/default/none", "/static/none.js", "/templates/parts.html"} {
			if got := request(t, http.MethodGet, address+path, ""); got.status != http.StatusNotFound {
				t.Errorf("%s: status %d", path, got.status)
			}
		}
	})
	t.Run("pages and searches", func(t *testing.T) {
		for query, want := range map[string]int{
			"": 50, "page=2": 12, "page=999": 12, "page=-1": 50, "page=x": 50, "q=JOB-1": 10, "q=other+else": 1, "state=failed": 1, "queue=root.eng": 0,
		} {
			if got := strings.Count(get(t, address+"/applications?"+query), `<a class="name"`); got != want {
				t.Errorf("?%s shows %d applications, want %d", query, got, want)
			}
		}
	})
	t.Run("keeps text as text", func(t *testing.T) {
		for _, path := range []string{"/applications/default/marked", "/applications?state=Failed", "/nodes?q=" + url.QueryEscape(`">`+marked)} {
			if body := get(t, address+path); strings.Contains(body, "<b id=") || !strings.Contains(body, "&lt;b id=marked&gt;") {
				t.Errorf("%s does not show the text as text:\n%s", path, body)
			}
		}
	})
	t.Run("follows changes", func(t *testing.T) {
		kubectl(t, "delete", "bapp", "marked")
		apply(t, queue("root.eng.fresh", ""))
		eventually(t, "the page to catch up", func() bool {
			return strings.Contains(get(t, address), "root.eng.fresh") && !strings.Contains(get(t, address+"/applications?state=Failed"), "marked")
		})
	})
	t.Run("shows a tenant the tenant's own", func(t *testing.T) {
		_, address := serve(t, tenant(t))
		if body := get(t, address+"/applications?page=2"); !strings.Contains(body, "job-") || strings.Contains(body, "elsewhere") ||
			!strings.Contains(body, "only those in default") {
			t.Errorf("the tenant sees:\n%s", body)
		}
		if body := get(t, address+"/nodes"); !strings.Contains(body, "You may not list nodes") {
			t.Errorf("the tenant sees:\n%s", body)
		}
	})
	bobbin(t, "ui", "--port", address[strings.LastIndexByte(address, ':')+1:]).exits(fault).says("--port chooses another")
	server.interrupt().succeeds()
}
